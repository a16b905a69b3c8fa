//! Files that the runtime discards or never reads, and settings that have no effect where they are.

use super::{remove, write};
use crate::dialect::claude_code::rules::List;
use crate::dialect::claude_code::session::Mode;
use crate::dialect::claude_code::settings::{Defect, Scope, Settings};
use crate::dialect::claude_code::{ClaudeCode, Setting};
use crate::finding;
use crate::model::{Finding, Intent, Key, Proposal};
use crate::syntax::json::{Document, Flavour, Member, Node};
use crate::text::{Msg, nearest};
use crate::workspace::{Edit, FilePath, Location, Root, Splice};

const PERMISSION_KEYS: [&str; 7] =
    ["allow", "ask", "deny", "defaultMode", "additionalDirectories", "disableBypassPermissionsMode", "disableAutoMode"];
/// How many folders of the project's top level are searched for settings of their own.
const MAX_SUBFOLDERS: usize = 40;

impl Defect {
    pub(super) fn fix(&self) -> Option<Proposal> {
        let key = Key::new(&self.location.file, &self.path);
        self.repair.clone().map(|value| write(key.clone(), value)).or_else(|| {
            let is_guard = self.path.is_empty()
                || matches!(&*self.path[0], "hooks" | "permissions") && self.path.last()? != "defaultMode";
            (!is_guard).then(|| remove(key))
        })
    }
}

impl Setting<'_> {
    fn key(&self, path: &[&str]) -> Key {
        Key::new(&self.file.source.path, path)
    }
}

impl ClaudeCode {
    pub(super) fn file_findings(&self, found: &mut Vec<Finding>) {
        for file in &self.settings {
            found.extend(file.defects.iter().map(|defect| refused(file, defect)));
            if let Some(root) = &file.document.root {
                repeated_keys(file, root, &mut Vec::new(), found);
                misplaced_keys(file, root, found);
            }
        }
        self.wrong_sources(found);
        self.overridden(found);
        self.unread_files(found);
    }

    fn wrong_sources(&self, found: &mut Vec<Finding>) {
        for key in ["allowManagedPermissionRulesOnly", "allowManagedHooksOnly"] {
            for setting in self.values(&[key]).filter(|setting| setting.file.scope != Scope::Managed && setting.is_on())
            {
                let finding = finding!(
                    Warning,
                    "cc-wrong-source",
                    setting.location(),
                    key = key,
                    scopes = msg!("cc-only-managed")
                );
                found.push(finding.with_fix(remove(setting.key(&[key]))));
            }
        }
        let path = ["permissions", "defaultMode"];
        for setting in self.values(&path).filter(|setting| matches!(setting.file.scope, Scope::Project | Scope::Local))
        {
            if setting.node.as_str() == Some(Mode::Bypass.id()) {
                let key = "defaultMode: bypassPermissions";
                let finding = finding!(
                    Warning,
                    "cc-wrong-source",
                    setting.location(),
                    key = key,
                    scopes = msg!("cc-only-managed-or-user")
                );
                found.push(finding.with_fix(remove(setting.key(&path))));
            }
        }
    }

    fn overridden(&self, found: &mut Vec<Finding>) {
        let mut report = |place: Location, what: Msg, winner: &Setting<'_>| {
            let finding = finding!(Note, "cc-setting-overridden", place, what = what, file = &winner.file.source.path);
            found.push(finding.also_at(winner.location(), msg!("cc-here-wins")));
        };
        let mode = self.default_mode();
        let hooks = self.disabling_setting().or_else(|| self.values(&["disableAllHooks"]).next());
        let winners = [
            (&["permissions", "defaultMode"][..], mode.map(|(_, setting)| setting)),
            (&["agent"], self.values(&["agent"]).next()),
            (&["disableAllHooks"], hooks),
            (&["sandbox", "enabled"], self.values(&["sandbox", "enabled"]).next()),
        ];
        for (path, winner) in winners.into_iter().filter_map(|(path, winner)| Some((path, winner?))) {
            let is_skipped = |setting: &Setting<'_>| {
                setting.node.as_str() == Some(Mode::Bypass.id()) && setting.file.scope < winner.file.scope
            };
            for setting in
                self.values(path).filter(|setting| setting.node.kind != winner.node.kind && !is_skipped(setting))
            {
                report(setting.location(), Msg::verbatim(path.join(".")), &winner);
            }
        }
        if let Some(((Mode::Bypass, setting), disabled)) = mode.zip(self.bypass_disabled()) {
            report(setting.location(), Msg::verbatim("permissions.defaultMode"), &disabled);
        }
        if let Some(only) = self.managed_switch("allowManagedPermissionRulesOnly") {
            for rules in self.settings.iter().filter(|file| file.scope != Scope::Managed).map(|file| file.rules_read())
            {
                let first = rules.first().map(|rule| rule.location.clone());
                first.into_iter().for_each(|place| report(place, msg!("cc-these-rules", count = rules.len()), &only));
            }
        }
        let mut files = rustc_hash::FxHashSet::default();
        for hook in self.written_hooks().filter(|hook| files.insert(&hook.location.file)) {
            if let Some((key, setting)) = self.switched_off(hook) {
                let finding = finding!(
                    Warning,
                    "cc-hooks-off",
                    hook.location.clone(),
                    key = key,
                    file = &setting.file.source.path
                );
                found.push(finding.also_at(setting.location(), msg!("cc-here-wins")));
            }
        }
    }

    fn unread_files(&self, found: &mut Vec<Finding>) {
        let mut unread = vec![
            (FilePath::project(".claudeignore"), "cc-unread-ignore"),
            (FilePath::project(".claude/settings.jsonc"), "cc-unread-name"),
            (FilePath::project(".claude/setting.json"), "cc-unread-name"),
        ];
        if self.places.home != self.places.project {
            unread.push((FilePath::new(Root::Home, ".claude/settings.local.json"), "cc-unread-user-local"));
        }
        for (path, why) in unread.into_iter().filter(|(path, _)| self.files.exists(path)) {
            found.push(finding!(
                Warning,
                "cc-file-not-read",
                Location::start_of(path.clone()),
                file = &path,
                why = msg!(why)
            ));
        }
        let top = self.files.subfolders(&FilePath::default());
        let folders = top.iter().filter(|entry| !entry.name.starts_with('.')).take(MAX_SUBFOLDERS);
        let nested = folders.map(|folder| FilePath::project(format!("{}/.claude/settings.json", folder.name)));
        for path in nested.filter(|path| self.files.exists(path)) {
            found.push(finding!(
                Note,
                "cc-file-not-read",
                Location::start_of(path.clone()),
                file = &path,
                why = msg!("cc-unread-subfolder")
            ));
        }
    }
}

fn refused(file: &Settings, defect: &Defect) -> Finding {
    let (place, problem) = (defect.location.clone(), &defect.problem);
    let finding = match file.scope {
        Scope::Managed if file.is_broken && defect.path.is_empty() => {
            finding!(Error, "cc-managed-unreadable", place, problem = problem)
        }
        Scope::Managed if defect.spreads => {
            let key = if defect.path[0] == "hooks" { "hooks".to_owned() } else { defect.path.join(".") };
            finding!(Error, "cc-value-dropped", place, key = key, problem = problem)
        }
        _ if !defect.spreads => finding!(Warning, "cc-hook-dropped", place, problem = problem),
        _ => {
            let guards = file.rules.iter().filter(|rule| rule.list != List::Allow).map(|rule| &*rule.text);
            let hooks = file.hooks().iter().map(|hook| format!("{} ({})", hook.name, hook.event));
            let lost = match file.document.root {
                Some(_) => msg!("cc-lost", rules = Msg::names(guards), hooks = Msg::names(hooks)),
                None => msg!("cc-lost-all"),
            };
            finding!(Error, "cc-file-ignored", place, problem = problem, lost = lost)
        }
    };
    finding.with_fix(if defect.path.is_empty() { without_extras(file) } else { defect.fix() })
}

/// Takes out the comments and trailing commas, if that is all that is wrong.
fn without_extras(file: &Settings) -> Option<Proposal> {
    let text = &file.source.text;
    let (mut splices, mut comma, mut at) = (Vec::new(), None, 0);
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        let comment = match rest.get(..2) {
            Some("//") => rest.find(['\r', '\n']).or(Some(rest.len())),
            Some("/*") => Some(rest[2..].find("*/")? + 4),
            _ => None,
        };
        if let Some(length) = comment {
            let start = text[..at].trim_end_matches([' ', '\t']).len();
            let line_end =
                ["\r\n", "\n"].into_iter().find(|end| text[..start].ends_with('\n') && rest[length..].starts_with(end));
            at += length + line_end.map_or(0, str::len);
            splices.push(Splice::delete(start..at));
            continue;
        }
        if !next.is_whitespace() {
            splices.extend(comma.filter(|_| "]}".contains(next)).map(|comma| Splice::delete(comma..comma + 1)));
            comma = (next == ',').then_some(at);
        }
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
        at += if next == '"' { strings.next()?.ok().map(|_| strings.byte_offset())? } else { next.len_utf8() };
    }
    let is_mended =
        !splices.is_empty() && Document::parse(&Splice::apply(&splices, text)?, Flavour::Strict).error.is_none();
    is_mended.then(|| Proposal::new(msg!("cc-fix-plain-json"), Intent::Text(Edit::splice(&file.source.path, splices))))
}

fn repeated_keys(file: &Settings, node: &Node, path: &mut Vec<String>, found: &mut Vec<Finding>) {
    for member in node.written_members() {
        path.push(member.key.to_string());
        if member.shadowed {
            let winner = node
                .member(&member.key)
                .map(|winner| (file.source.locate(winner.key_range.clone()), msg!("cc-here-wins")));
            let mut finding = finding!(
                Warning,
                "cc-key-repeated",
                file.source.locate(member.key_range.clone()),
                key = path.join(".")
            );
            finding.related.extend(winner);
            found.push(finding);
        } else if path.len() < 2 {
            repeated_keys(file, &member.value, path, found);
        }
        path.pop();
    }
}

fn misplaced_keys(file: &Settings, root: &Node, found: &mut Vec<Finding>) {
    let mut report = |member: &Member, above: &[&str], meant: &[&str]| {
        let (from, to) =
            (Key::new(&file.source.path, [above, &[&member.key]].concat()), Key::new(&file.source.path, meant));
        let as_rule =
            |text: &str| if &*member.key == "ignorePatterns" { format!("Read({text})") } else { text.to_owned() };
        let entries =
            member.value.items().iter().filter_map(Node::as_str).map(|text| Intent::Add(to.clone(), as_rule(text)));
        let mut moves: Vec<Intent> = entries.collect();
        if !member.value.is_array() && root.at(meant).is_none() {
            moves.push(Intent::Set(to.clone(), member.value.to_value()));
        }
        let place = file.source.locate(member.key_range.clone());
        let finding = finding!(Warning, "cc-key-not-read", place, key = from.path.join("."), meant = meant.join("."));
        let label = msg!("cc-fix-move", key = meant.join("."));
        found.push(finding.with_fix(
            (!moves.is_empty()).then(|| Proposal::new(label, Intent::All([moves, vec![Intent::Unset(from)]].concat()))),
        ));
    };
    let meant_within = |key: &str| match key {
        "allowedTools" => Some("allow"),
        "disallowedTools" | "deniedTools" | "ignorePatterns" => Some("deny"),
        "permissionMode" => Some("defaultMode"),
        _ => None,
    };
    for member in root.members() {
        let own = PERMISSION_KEYS[..6].iter().copied().find(|key| *key == &*member.key);
        if let Some(key) = own.or_else(|| meant_within(&member.key)) {
            report(member, &[], &["permissions", key]);
        } else if let Some(key) = nearest(&member.key, ["permissions", "hooks", "disableAllHooks"]) {
            report(member, &[], &[key]);
        }
    }
    for member in root
        .get("permissions")
        .into_iter()
        .flat_map(Node::members)
        .filter(|member| !PERMISSION_KEYS.contains(&&*member.key))
    {
        if let Some(key) = meant_within(&member.key).or_else(|| nearest(&member.key, PERMISSION_KEYS)) {
            report(member, &["permissions"], &["permissions", key]);
        } else if matches!(
            &*member.key,
            "hooks" | "disableAllHooks" | "allowManagedPermissionRulesOnly" | "allowManagedHooksOnly"
        ) {
            report(member, &["permissions"], &[&member.key]);
        }
    }
}

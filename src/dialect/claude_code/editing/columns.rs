//! Managed and user settings, project and local settings, and the agent's own file, as controls.

use std::sync::Arc;

use super::choice;
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::agents::{Agent, Entry};
use crate::dialect::claude_code::catalog::CATALOG;
use crate::dialect::claude_code::rules::{List, Rule};
use crate::dialect::claude_code::session::{Mode, Session};
use crate::dialect::claude_code::settings::{Scope, Settings};
use crate::model::{self, Column, Control, Field, Item, Items, Key, Layer, Remark, Section, Tone};
use crate::syntax::json::Node;
use crate::text::Msg;
use crate::workspace::{FilePath, Location, Root};

fn mode_choice(value: Option<&Node>, unset: Msg, modes: impl Iterator<Item = Mode>) -> Control {
    let written = value.and_then(Node::as_str).unwrap_or_default();
    let options = modes.map(|mode| (mode.id(), Msg::verbatim(mode.id())));
    choice(Mode::named(written).map_or(written, |mode| mode.id()), [("", unset)].into_iter().chain(options))
}

impl ClaudeCode {
    pub fn column_title(&self, session: &Session<'_>, layer: Layer) -> Msg {
        match (layer, session.agent) {
            (Layer::Left, _) => msg!("cc-column-left"),
            (Layer::Middle, _) => msg!("cc-column-middle"),
            (Layer::Right, Some(agent)) if session.depth > 0 => msg!("cc-column-subagent", agent = &agent.name),
            (Layer::Right, Some(agent)) => msg!("cc-column-main-as", agent = &agent.name),
            (Layer::Right, None) => msg!("cc-main-session"),
        }
    }

    pub(super) fn all_columns(self: &Arc<Self>, session: &Session<'_>) -> [Column; 3] {
        let settings = |layer: Layer| {
            let mut scopes: Vec<Scope> = Scope::ALL.into_iter().filter(|scope| scope.layer() == layer).collect();
            scopes.sort_by_key(|scope| *scope != self.default_scope());
            let files: Vec<(Scope, FilePath)> = scopes.into_iter().flat_map(|scope| self.files_of(scope)).collect();
            let unread = (layer == Layer::Left && !self.reads_machine())
                .then(|| Remark::new(Tone::Muted, msg!("cc-machine-not-read")));
            Column {
                title: self.column_title(session, layer),
                remarks: unread.into_iter().collect(),
                sections: files
                    .iter()
                    .enumerate()
                    .map(|(index, (scope, path))| self.settings_section(*scope, path, index == 0))
                    .collect(),
                files: files.into_iter().map(|(_, path)| path).collect(),
            }
        };
        [settings(Layer::Left), settings(Layer::Middle), self.agent_column(session)]
    }

    /// The files of a scope that exist, or else the one that an edit would create.
    fn files_of(&self, scope: Scope) -> Vec<(Scope, FilePath)> {
        let existing = self.settings.iter().filter(|file| file.scope == scope).rev();
        let mut paths: Vec<FilePath> = existing.map(|file| file.source.path.clone()).collect();
        if paths.is_empty() && self.writable_scopes().any(|writable| writable == scope) {
            paths.push(scope.file(self.managed_root));
        }
        paths.into_iter().map(|path| (scope, path)).collect()
    }

    /// Why rules written in a file have no effect.
    pub(super) fn rules_idle_in(&self, scope: Scope, path: &FilePath) -> Option<Msg> {
        let ignored = self.settings.iter().find(|file| file.source.path == *path).and_then(|file| file.ignored());
        let only_managed =
            || self.managed_switch("allowManagedPermissionRulesOnly").filter(|_| scope != Scope::Managed);
        let ignored =
            ignored.map(|defect| msg!("cc-file-is-ignored", line = defect.location.line, problem = &defect.problem));
        ignored.or_else(|| only_managed().map(|setting| msg!("cc-only-managed-rules", place = &setting.location())))
    }

    fn settings_section(self: &Arc<Self>, scope: Scope, path: &FilePath, is_first: bool) -> Section {
        let file = self.settings.iter().find(|file| file.source.path == *path);
        let idle = self.rules_idle_in(scope, path);
        let written = |key: &[&str]| file.and_then(|file| file.written(key));
        let locate = |node: &Node| file.map(|file| file.source.locate(node.range.clone()));
        let field = |key: &[&str], id: &str, control| {
            Field::new(Key::new(path, key), id, control).at(written(key).and_then(locate))
        };
        let mut fields = Vec::new();
        for list in List::ALL {
            let items = |file: &Arc<Settings>| {
                let (policy, file, is_idle) = (self.clone(), file.clone(), idle.is_some());
                let texts = file.rules_of(list).iter().map(|rule| rule.text.clone()).collect();
                Items::lazy(texts, move |index| policy.rule_item(&file.rules_of(list)[index], is_idle))
            };
            let control = model::List {
                items: file.map(items).unwrap_or_default(),
                completions: self.roster().names.clone(),
                when_empty: None,
                move_to: self.destinations(path, list),
            };
            fields.push(field(&list.path(), &format!("cc-list-{}", list.id()), Control::List(control)));
        }
        let key = ["permissions", "defaultMode"];
        let can_bypass =
            scope.layer() == Layer::Left || written(&key).and_then(Node::as_str) == Some(Mode::Bypass.id());
        let modes = Mode::ALL.into_iter().filter(|mode| can_bypass || *mode != Mode::Bypass);
        fields.push(field(&key, "cc-field-default-mode", mode_choice(written(&key), msg!("cc-mode-not-set"), modes)));
        let key = ["permissions", "additionalDirectories"];
        let folder =
            |node: &Node| Some(Item { text: node.as_str()?.into(), location: locate(node), ..Item::default() });
        let items = written(&key).map_or(&[][..], Node::items).iter().filter_map(folder).collect();
        fields.push(field(
            &key,
            "cc-field-directories",
            Control::List(model::List { items, ..model::List::default() }),
        ));
        let key = ["permissions", "disableBypassPermissionsMode"];
        fields.push(field(&key, "cc-field-no-bypass", Control::Switch(written(&key).is_some())));

        let locked = self.locked(path);
        let mut remarks: Vec<Remark> = idle.map(|why| Remark::new(Tone::Bad, why)).into_iter().collect();
        remarks.extend(locked.clone().map(|why| Remark::new(Tone::Muted, why)).or_else(|| self.outside_remark(path)));
        let is_drop_in = scope == Scope::Managed && *path != scope.file(self.managed_root);
        Section {
            title: Some(if is_drop_in { msg!("cc-scope-drop-in", file = path.name()) } else { scope.label() }),
            collapsed: file.is_none() && !is_first,
            remarks,
            fields: fields.into_iter().map(|field| Field { locked: locked.clone(), ..field }).collect(),
        }
    }

    /// The same list in the other scopes, then the other lists of the same file.
    fn destinations(&self, from: &FilePath, list: List) -> Vec<(Msg, Key)> {
        let scopes =
            self.writable_scopes().map(|scope| (scope, scope.file(self.managed_root))).filter(|(_, file)| file != from);
        let scopes = scopes.map(|(scope, file)| {
            let label = if file.root() == Root::Home { msg!("cc-scope-user-outside") } else { scope.label() };
            (label, Key::new(&file, list.path()))
        });
        let lists = List::ALL.into_iter().filter(|other| *other != list);
        scopes.chain(lists.map(|other| (other.label(), Key::new(from, other.path())))).collect()
    }

    fn rule_item(&self, rule: &Rule, is_idle: bool) -> Item {
        let flaw = self.flaw(rule);
        let tone = match rule.list {
            _ if is_idle || flaw.is_some() => Tone::Muted,
            _ if rule.is_exception() => Tone::Plain,
            List::Deny => Tone::Bad,
            List::Ask => Tone::Caution,
            List::Allow => Tone::Plain,
        };
        Item {
            text: rule.text.clone(),
            tone,
            tools: self.tools_named(&rule.tool, |tool| rule.names(tool)),
            note: flaw.map(|flaw| flaw.why).or_else(|| rule.is_exception().then(|| msg!("cc-rule-is-exception"))),
            location: Some(rule.location.clone()),
        }
    }

    /// The known tools that a name or a pattern stands for.
    fn tools_named(&self, name: &Arc<str>, names: impl Fn(&str) -> bool) -> Vec<Arc<str>> {
        let roster = self.roster();
        if CATALOG.knows_tool(name) || roster.names.binary_search(name).is_ok() {
            return vec![name.clone()];
        }
        let stem = name.split('*').next().unwrap_or_default();
        roster.names[roster.starting(stem)].iter().filter(|tool| names(tool)).cloned().collect()
    }

    fn agent_column(&self, session: &Session<'_>) -> Column {
        let mut column = Column { title: self.column_title(session, Layer::Right), ..Column::default() };
        let mode = msg!(
            "cc-mode-in-force",
            mode = session.mode.id(),
            effect = msg!(format!("cc-mode-effect-{}", session.mode.id()))
        );
        column.remarks.push(Remark::new(if session.mode == Mode::Bypass { Tone::Caution } else { Tone::Plain }, mode));
        let Some(agent) = session.agent else {
            column.remarks.push(Remark::new(Tone::Muted, msg!("cc-main-has-no-file")));
            return column;
        };
        if let Some(own) = agent.mode.filter(|own| *own != session.mode && session.depth > 0) {
            column.remarks.push(Remark::new(Tone::Caution, msg!("cc-own-mode-ignored", own = own.id())));
        }
        let for_memory: Vec<&str> =
            ["Read", "Edit", "Write"].into_iter().filter(|tool| agent.has_for_memory(tool).is_some()).collect();
        if !for_memory.is_empty() {
            column.remarks.push(Remark::new(Tone::Caution, msg!("cc-for-memory", tools = Msg::names(for_memory))));
        }
        let path = agent.file.as_ref().map(|file| file.location.file.clone());
        let locked =
            path.as_ref().map_or(Some(msg!("cc-built-in-has-no-file", agent = &agent.name)), |path| self.locked(path));
        column.remarks.extend(locked.clone().map(|why| Remark::new(Tone::Muted, why)));
        column.remarks.extend(path.as_ref().and_then(|path| self.outside_remark(path)));
        let fields = self.agent_fields(session, agent, &path.clone().unwrap_or_default()).into_iter();
        column.sections.push(Section {
            fields: fields.map(|field| Field { locked: locked.clone(), ..field }).collect(),
            ..Section::default()
        });
        column.files.extend(path);
        column
    }

    fn agent_fields(&self, session: &Session<'_>, agent: &Agent, path: &FilePath) -> Vec<Field> {
        let written = |key: &str| agent.file.as_ref().and_then(|file| file.front.root.get(key));
        let locate = |node: &Node| -> Option<Location> { Some(self.files.read(path).ok()?.locate(node.range.clone())) };
        let field = |key: &str, id: &str, control| {
            Field::new(Key::new(path, [key]), id, control).at(written(key).and_then(locate))
        };
        let list = |items, when_empty| {
            Control::List(model::List {
                items,
                completions: self.roster().names.clone(),
                when_empty,
                move_to: Vec::new(),
            })
        };
        let item = |entry: &Entry, is_allowed: bool| {
            let tools =
                self.tools_named(&entry.tool, |tool| if is_allowed { entry.names(tool) } else { entry.removes(tool) });
            let idle = match self.withheld(session, &entry.tool) {
                _ if is_allowed && &*entry.tool == "*" => None,
                _ if tools.is_empty() && !CATALOG.knows_tool(&entry.tool) => {
                    Some(msg!("cc-withheld-unknown", tool = &entry.tool))
                }
                Some(withheld) if is_allowed => Some(withheld.describe(&entry.tool)),
                _ => None,
            };
            let unscoped = entry
                .specifier()
                .filter(|_| session.depth > 0)
                .map(|_| msg!("cc-specifier-discarded", tool = &entry.tool));
            let tone = match (&idle, &unscoped) {
                (Some(_), _) => Tone::Muted,
                (_, Some(_)) => Tone::Caution,
                _ if is_allowed => Tone::Plain,
                _ => Tone::Bad,
            };
            Item { text: entry.text.clone(), tone, tools, note: idle.or(unscoped), location: entry.location.clone() }
        };
        let when_empty = msg!(if agent.tools.is_some() { "cc-tools-none" } else { "cc-tools-inherited" });
        let mut fields = vec![
            field(
                "tools",
                "cc-field-tools",
                list(agent.tools.iter().flatten().map(|entry| item(entry, true)).collect(), Some(when_empty)),
            ),
            field(
                "disallowedTools",
                "cc-field-disallowed",
                list(agent.disallowed.iter().map(|entry| item(entry, false)).collect(), None),
            ),
        ];
        if agent.file.is_some() {
            let modes = Mode::ALL.into_iter().filter(|mode| *mode != Mode::Bypass || agent.mode == Some(Mode::Bypass));
            fields.push(field(
                "permissionMode",
                "cc-field-agent-mode",
                mode_choice(written("permissionMode"), msg!("cc-mode-inherited"), modes),
            ));
            let description = written("description").and_then(Node::as_str).unwrap_or_default();
            fields.push(field("description", "cc-field-description", Control::Text(description.trim().to_owned())));
        }
        fields
    }
}

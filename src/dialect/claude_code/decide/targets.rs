//! What each kind of tool is judged on: a command, a path, a host or a name.

use super::{Cause, Part, Rank, Ruling};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::agents::GENERAL_PURPOSE;
use crate::dialect::claude_code::catalog::{CATALOG, edits_files, governor, main_field};
use crate::dialect::claude_code::places::is_protected;
use crate::dialect::claude_code::rules::List;
use crate::dialect::claude_code::session::{Mode, Session};
use crate::model::{Access, Call, Decision};
use crate::syntax::front_matter::FrontMatter;
use crate::text::Msg;
use crate::workspace::{FilePath, Root};

/// The call's command, path, address or name, with the runtime's default where it has one.
pub fn target(call: &Call) -> Option<&str> {
    let given = main_field(&call.tool).and_then(|field| call.input.get(field)?.as_str());
    given.or(match call.tool.as_str() {
        "Agent" => Some(GENERAL_PURPOSE),
        "Grep" | "Glob" => Some("."),
        _ => None,
    })
}

pub fn host_of(address: &str) -> Option<String> {
    Some(url::Url::parse(address).ok()?.host_str()?.trim_end_matches('.').to_lowercase())
}

impl ClaudeCode {
    pub(super) fn judge_target(&self, session: &Session<'_>, call: &Call) -> Vec<Part<'_>> {
        let tool = call.tool.as_str();
        let named = |name: &str, ruling| Part::new(Msg::verbatim(name), ruling);
        vec![match (governor(tool), target(call)) {
            ("Bash", Some(command)) => return self.judge_command(session, command),
            ("Read" | "Edit", Some(path)) => {
                let path = self.places.resolve(path);
                named(&self.places.shown(&path), self.judge_path(session, tool, &path))
            }
            ("WebFetch", Some(address)) => match host_of(address) {
                Some(host) => named(&host, self.judge_host(&host)),
                None => named(address, Ruling { rank: Rank::Safety, ..Ruling::unknown(msg!("cc-not-an-address")) }),
            },
            ("Agent" | "Skill", Some(name)) => named(name, self.judge_name(tool, name)),
            _ => self.judge_without_target(session, tool),
        }]
    }

    fn judge_path(&self, session: &Session<'_>, tool: &str, path: &str) -> Ruling<'_> {
        let rule = |list, tool| self.book.path(list, tool, path, &self.places);
        let (writes, shown) = (edits_files(tool), self.places.shown(path));
        let unreadable = || rule(List::Deny, "Read").filter(|_| matches!(tool, "Edit" | "Write"));
        if let Some(rule) = rule(List::Deny, governor(tool)).or_else(unreadable) {
            let rank = if matches!(tool, "Read" | "Edit" | "Write") { Rank::PathDeny } else { Rank::Deny };
            Ruling { rank, ..Ruling::by_rule(rule) }
        } else if let Some(rule) = rule(List::Ask, governor(tool)) {
            Ruling::by_rule(rule)
        } else if writes && session.mode != Mode::Bypass && is_protected(path) {
            Ruling::safety(msg!("cc-safety-protected", path = shown))
        } else if writes && session.mode == Mode::Plan {
            Ruling::new(Decision::Ask, Rank::Safety, Cause::Mode, msg!("cc-mode-plan"))
        } else if let Some(rule) = rule(List::Allow, governor(tool)).or_else(|| rule(List::Allow, "Edit")) {
            Ruling::by_rule(rule)
        } else if !self.places.is_working(path) {
            Ruling::asks(msg!("cc-outside", path = shown))
        } else if !writes {
            Ruling::allows(Cause::Default, msg!("cc-read-inside"))
        } else if session.mode == Mode::AcceptEdits {
            Ruling::allows(Cause::Mode, msg!("cc-mode-accepts"))
        } else {
            Ruling::no_rule()
        }
    }

    fn judge_host(&self, host: &str) -> Ruling<'_> {
        match List::ALL.into_iter().find_map(|list| self.book.host(list, host)) {
            Some(rule) => Ruling::by_rule(rule),
            None if CATALOG.hosts.allow.contains(&host) => {
                Ruling::allows(Cause::Default, msg!("cc-documentation-host"))
            }
            None => Ruling::no_rule(),
        }
    }

    fn judge_name(&self, tool: &str, name: &str) -> Ruling<'_> {
        match self.book.denies_name(tool, name) {
            Some(rule) => Ruling::by_rule(rule),
            None if tool == "Skill" && self.skill_grants(name) => {
                Ruling::unknown(msg!("cc-skill-grants", skill = name))
            }
            None => Ruling::allows(Cause::Default, msg!("cc-needs-no-rule", tool = tool)),
        }
    }

    /// The skill brings permissions or hooks of its own.
    fn skill_grants(&self, name: &str) -> bool {
        let path = |root| FilePath::new(root, ".claude/skills").join(&format!("{name}/SKILL.md"));
        let source = [Root::Project, Root::Home].into_iter().find_map(|root| self.files.read(&path(root)?).ok());
        source.is_some_and(|source| {
            ["allowed-tools", "hooks"].iter().any(|key| FrontMatter::of(&source).root.get(key).is_some())
        })
    }

    /// For a tool that has no target, or a call that leaves it out.
    fn judge_without_target(&self, session: &Session<'_>, tool: &str) -> Part<'_> {
        let needed = main_field(tool).filter(|_| self.tool_state(session, tool).access == Access::Conditional);
        let doubt = match needed {
            Some(field) => Some(msg!("cc-needs-input", field = field)),
            None => {
                (!tool.starts_with("mcp__") && !CATALOG.has_tool(tool)).then(|| msg!("cc-other-setup", tool = tool))
            }
        };
        let ruling = match &doubt {
            Some(doubt) => Ruling::unknown(doubt.clone()),
            None if edits_files(tool) && session.mode == Mode::Plan => {
                Ruling::new(Decision::Ask, Rank::Safety, Cause::Mode, msg!("cc-mode-plan"))
            }
            None if tool == "Skill" => Ruling::allows(Cause::Default, msg!("cc-needs-no-rule", tool = tool)),
            None if main_field(tool).is_some() || tool == "WebSearch" || tool.starts_with("mcp__") => Ruling::no_rule(),
            None => Ruling::unknown(msg!("cc-default-not-known", tool = tool)),
        };
        Part { name: Msg::verbatim(tool), ruling, doubt }
    }

    /// Only in the main session does `tools: Agent(a, b)` limit which agents can be started.
    pub fn not_spawnable(&self, session: &Session<'_>, call: &Call) -> Option<Msg> {
        let agent = session.agent.filter(|_| session.depth == 0 && call.tool == "Agent")?;
        let entries = agent.narrowed_to()?.iter().filter(|entry| &*entry.tool == "Agent");
        let limits: Vec<&str> = entries.map(|entry| entry.specifier()).collect::<Option<_>>()?;
        let names: Vec<&str> = limits.iter().flat_map(|names| names.split(',')).map(str::trim).collect();
        let wanted = target(call)?;
        (!names.contains(&wanted)).then(|| msg!("cc-not-spawnable", agent = &agent.name, names = Msg::names(&names)))
    }
}

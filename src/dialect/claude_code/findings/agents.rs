//! Agent files that are not loaded, and front matter that does not do what it says.

use super::flaw::{meant_tool, plain_spelling};
use super::{remove, replace_entry, write};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::agents::{Agent, AgentFile, Entry, entries, names_in};
use crate::dialect::claude_code::catalog::{CATALOG, mcp_server};
use crate::dialect::claude_code::session::Mode;
use crate::finding;
use crate::model::{Finding, Intent, Key, Proposal, Severity, Subject};
use crate::syntax::front_matter::Editor;
use crate::text::{Msg, deceptive, nearest, visible, wildcard};
use crate::workspace::{Edit, Source};

const KEYS: [&str; 6] = ["name", "description", "tools", "disallowedTools", "permissionMode", "hooks"];

impl ClaudeCode {
    pub(super) fn agent_findings(&self, found: &mut Vec<Finding>) {
        for file in &self.agents.not_loaded {
            let finding = finding!(Warning, "cc-agent-not-loaded", file.location.clone(), why = &file.why);
            if !file.is_prose {
                found.push(finding);
            } else if !file.location.file.name().eq_ignore_ascii_case("readme.md") {
                found.push(Finding { severity: Severity::Note, ..finding });
            }
        }
        for (agent, file) in self.agents.defined.iter().filter_map(|agent| Some((agent, agent.file.as_ref()?))) {
            match self.agents.get(&agent.name).and_then(|winner| winner.file.as_ref()) {
                Some(winner) if winner.location != file.location => {
                    let finding = finding!(
                        Warning,
                        "cc-agent-replaced",
                        file.location.clone(),
                        agent = &agent.name,
                        file = &winner.location.file
                    );
                    let severity = if winner.scope == file.scope { Severity::Warning } else { Severity::Note };
                    found.push(Finding { severity, ..finding.also_at(winner.location.clone(), msg!("cc-here-wins")) });
                }
                _ => self
                    .files
                    .read(&file.location.file)
                    .into_iter()
                    .for_each(|source| self.check_agent(agent, file, &source, found)),
            }
        }
        let setting = self.values(&["agent"]).next().filter(|_| self.main_agent().is_none());
        if let Some((setting, name)) =
            setting.and_then(|setting| Some((setting, setting.node.as_str().filter(|name| !name.contains(':'))?)))
        {
            let meant = nearest(name, self.agents.all().map(|agent| &*agent.name));
            let fix = meant.map(|meant| write(Key::new(&setting.file.source.path, ["agent"]), meant));
            found.push(finding!(Warning, "cc-agent-missing", setting.location(), agent = name).with_fix(fix));
        }
    }

    fn check_agent(&self, agent: &Agent, file: &AgentFile, source: &Source, found: &mut Vec<Finding>) {
        let key = |name: &str| Key::new(&source.path, [name]);
        if let Some(why) = deceptive(&agent.name) {
            let (name, why) = (visible(&agent.name), msg!("cc-flaw-look-alike", why = why));
            found.push(finding!(Warning, "cc-look-alike", file.location.clone(), rule = name, why = why));
        }
        for defect in &agent.defects {
            found.push(
                finding!(Warning, "cc-hook-dropped", defect.location.clone(), problem = &defect.problem)
                    .with_fix(defect.fix()),
            );
        }
        self.check_keys(agent, file, source, found);
        let lists = [("tools", agent.tools.as_deref().unwrap_or_default()), ("disallowedTools", &agent.disallowed)];
        for (list, entries) in lists {
            found.extend(entries.iter().filter_map(|entry| self.check_entry(agent, entry, list, || key(list))));
        }
        if let Some(place) =
            agent.has_for_memory("Edit").and(agent.has_for_memory("Write")).and_then(|entry| entry.location.clone())
        {
            let adds = ["Edit", "Write"].map(|tool| Intent::Add(key("disallowedTools"), tool.to_owned()));
            let fix = Proposal::new(msg!("cc-fix-disallow-edits"), Intent::All(adds.to_vec()));
            found.push(finding!(Warning, "cc-agent-memory-writes", place, agent = &agent.name).with_fix(fix));
        }
        if agent.cannot_start() {
            found.push(finding!(Error, "cc-agent-no-tools", file.location.clone(), agent = &agent.name));
        }
        if let Some(node) =
            file.front.root.get("permissionMode").filter(|_| matches!(agent.mode, None | Some(Mode::Bypass)))
        {
            let written = node.as_str().unwrap_or_default();
            let meant = nearest(written, Mode::ALL.map(Mode::id)).filter(|meant| *meant != Mode::Bypass.id());
            let fix = meant.map_or_else(|| remove(key("permissionMode")), |meant| write(key("permissionMode"), meant));
            let why = msg!(if agent.mode.is_some() { "cc-mode-bypass-ignored" } else { "cc-mode-misspelt" });
            found.push(
                finding!(Warning, "cc-agent-mode", source.locate(node.range.clone()), mode = written, why = why)
                    .with_fix(fix),
            );
        } else if let (Some(own), Some(node), Some((main, setting))) =
            (agent.mode, file.front.root.get("permissionMode"), self.default_mode())
            && own != Mode::DontAsk
            && self.session(&Subject::agent(&agent.name)).mode != own
        {
            let why = msg!("cc-mode-parent-wins", mode = main.id());
            let finding =
                finding!(Warning, "cc-agent-mode", source.locate(node.range.clone()), mode = own.id(), why = why);
            found.push(finding.also_at(setting.location(), msg!("cc-here-wins")));
        }
    }

    fn check_keys(&self, agent: &Agent, file: &AgentFile, source: &Source, found: &mut Vec<Finding>) {
        for member in file.front.root.written_members() {
            let place = || source.locate(member.key_range.clone());
            if KEYS.contains(&&*member.key) {
                found.extend(member.shadowed.then(|| finding!(Warning, "cc-key-repeated", place(), key = &member.key)));
                continue;
            }
            let meant = match member.key.to_lowercase().replace(['-', '_'], "").as_str() {
                "allowedtools" | "allowtools" | "allow" | "tool" | "tools" => Some("tools"),
                "disallowedtools" | "deniedtools" | "deny" => Some("disallowedTools"),
                "permissionmode" => Some("permissionMode"),
                "permissions" => None,
                _ if let Some(meant) = nearest(&member.key, KEYS[2..].iter().copied()) => Some(meant),
                _ => continue,
            };
            let kept = self.tool_set(&Subject::agent(&agent.name));
            let (wanted, is_allow_list) = (entries(source, &member.value), meant == Some("tools"));
            let is_unwanted =
                |tool: &&std::sync::Arc<str>| wanted.iter().any(|entry| entry.names(tool)) != is_allow_list;
            let mut unwanted: Vec<&str> = kept.effective().filter(is_unwanted).map(|tool| &**tool).collect();
            unwanted.sort_by_key(|tool| !matches!(*tool, "Bash" | "Edit" | "Write" | "Agent" | "WebFetch"));
            let effect = if unwanted.is_empty() {
                Msg::default()
            } else {
                msg!("cc-still-has", agent = &agent.name, tools = Msg::names(unwanted))
            };
            let renamed = meant.filter(|meant| file.front.root.get(meant).is_none()).and_then(|meant| {
                let splices = Editor::new(source).and_then(|editor| editor.rename(&[&member.key], meant)).ok()?;
                Some(Proposal::new(
                    msg!("cc-fix-rename", key = meant),
                    Intent::Text(Edit::splice(&source.path, splices)),
                ))
            });
            found.push(
                finding!(Warning, "cc-agent-key-ignored", place(), key = &member.key, effect = effect)
                    .with_fix(renamed),
            );
        }
    }

    /// One finding for all the entries of a list that try to scope the same tool.
    fn check_specifier(
        &self,
        agent: &Agent,
        entry: &Entry,
        is_allow_list: bool,
        key: impl Fn() -> Key,
    ) -> Option<Finding> {
        let tool = &*entry.tool;
        let limits_spawning =
            || tool == "Agent" && is_allow_list && self.main_agent().is_some_and(|main| main.name == agent.name);
        entry.specifier().filter(|_| !limits_spawning())?;
        let list = if is_allow_list { agent.tools.as_deref()? } else { &agent.disallowed };
        let scoped = || list.iter().filter(|other| other.tool == entry.tool && other.specifier().is_some());
        scoped().next().filter(|first| std::ptr::eq(*first, entry))?;
        let effect = msg!(if is_allow_list { "cc-specifier-offers" } else { "cc-specifier-removes" }, tool = tool);
        let entries = Msg::names(scoped().map(|entry| &entry.text));
        let mut finding =
            finding!(Warning, "cc-agent-specifier", entry.location.clone()?, entry = entries, effect = effect);
        if !is_allow_list && agent.narrowed_to().is_some() && agent.lists(tool).is_none() {
            finding.severity = Severity::Note;
        }
        let removals = scoped().map(|entry| Intent::Remove(key(), entry.text.to_string()));
        let intents = [Intent::Add(key(), tool.to_owned())].into_iter().chain(removals).collect();
        Some(finding.with_fix(Proposal::new(msg!("cc-fix-write", text = tool), Intent::All(intents))))
    }

    fn check_entry(&self, agent: &Agent, entry: &Entry, list: &str, key: impl Fn() -> Key) -> Option<Finding> {
        let (tool, is_allow_list) = (&*entry.tool, list == "tools");
        let is_server = mcp_server(tool).is_some() && !tool.trim_end_matches("__*").contains('*');
        if CATALOG.knows_tool(tool) || is_server || tool == if is_allow_list { "*" } else { "mcp__*" } {
            return self.check_specifier(agent, entry, is_allow_list, key);
        }
        let plain = plain_spelling(&entry.text);
        let (why, mut meant): (Msg, Vec<&str>) = match deceptive(&entry.text) {
            _ if plain != *entry.text => {
                (msg!("cc-entry-punctuation"), names_in(&plain).into_iter().map(|name| &plain[name]).collect())
            }
            Some(why) => (msg!("cc-flaw-look-alike", why = why), meant_tool(tool).into_iter().collect()),
            None if tool.contains('*') => {
                (msg!("cc-entry-glob"), CATALOG.tools().filter(|known| wildcard(tool, known)).collect())
            }
            None if CATALOG.old_names_that_resolve_to_nothing.contains(&tool) => {
                (msg!("cc-flaw-old-tool", tool = tool), Vec::new())
            }
            None => (msg!("cc-flaw-unknown-tool", tool = tool), meant_tool(tool).into_iter().collect()),
        };
        meant.retain(|name| if is_allow_list { agent.lists(name).is_none() } else { agent.removes(name).is_none() });
        let is_leftover = CATALOG.old_names_that_resolve_to_nothing.contains(&tool);
        let finding = finding!(
            Warning,
            "cc-agent-unknown-tool",
            entry.location.clone()?,
            entry = visible(&entry.text),
            list = list,
            why = why
        );
        let severity = if is_leftover { Severity::Note } else { Severity::Warning };
        Some(Finding { severity, ..finding.with_fix(replace_entry(&key(), &entry.text, &meant)) })
    }
}

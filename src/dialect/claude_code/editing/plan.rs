//! From what the user asks for to text edits.

use serde_json::Value;

use super::builder::ADD_RULE;
use super::write::Writer;
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::CATALOG;
use crate::dialect::claude_code::hooks::{ADD_HOOK, Matcher};
use crate::model::{Intent, Key};
use crate::syntax::front_matter::scalar;
use crate::text::Msg;
use crate::workspace::{Change, Edit, FilePath, Snapshot};

/// Without one of these, the runtime would drop the agent, the hook or the whole file.
const REQUIRED: [&str; 5] = ["command", "prompt", "url", "tool", "description"];

impl ClaudeCode {
    pub(super) fn plan_intent(&self, files: &Snapshot, intent: &Intent) -> Result<Edit, Msg> {
        let mut writer = Writer::new(self, files);
        match intent {
            Intent::Set(key, value) => self.plan_set(&mut writer, key, value)?,
            Intent::Unset(key) if key.path.last().is_some_and(|field| REQUIRED.contains(&&**field)) => {
                return Err(msg!("cc-empty-entry"));
            }
            Intent::Unset(key) => {
                writer.unset(&writer.numbered(key)?)?;
                writer.drop_if_empty(&Key::new(&key.file, ["hooks"]))?;
            }
            Intent::Add(_, entry) if entry.trim().is_empty() => return Err(msg!("cc-empty-entry")),
            Intent::Add(key, entry) => writer.add(key, entry.trim())?,
            Intent::Remove(key, entry) => writer.remove(key, entry)?,
            Intent::Place { subject, tool, layer, inside } => {
                self.plan_place(&mut writer, &self.session(subject), CATALOG.canonical(tool), *layer, *inside)?;
            }
            Intent::AddAgent { name, .. } => {
                let path = self.free_path(files, &FilePath::project(".claude/agents"), name)?;
                let text = format!(
                    "---\nname: {}\ndescription: Say here when to hand a task to this agent.\ntools: Read, Grep, Glob\n---\n\n\
                     Say here how the agent should work.\n",
                    scalar(name, false)
                );
                writer.change(&path, Change::Write(path.clone(), text))?;
            }
            Intent::RenameAgent { from, to } => self.plan_rename(&mut writer, files, from, to)?,
            Intent::RemoveAgent(name) => {
                let path = &self.agent_file(name)?.location.file;
                writer.change(path, Change::Delete(path.clone()))?;
            }
            Intent::Text(edit) => return Ok(edit.clone()),
            Intent::All(_) => return Err(msg!("edit-does-not-fit", file = ".claude")),
        }
        Ok(writer.edit)
    }

    fn plan_set(&self, writer: &mut Writer<'_>, key: &Key, value: &Value) -> Result<(), Msg> {
        let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty());
        match key.path.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            [ADD_HOOK] => self.new_hook(value).and_then(|(list, group)| writer.append(&list, &group)),
            [ADD_RULE, tool] => self
                .built_rules(tool, value)?
                .iter()
                .try_for_each(|rule| writer.add(&Key::new(&rule.location.file, rule.list.path()), &rule.text)),
            [.., field] if is_blank && REQUIRED.contains(field) => Err(msg!("cc-empty-entry")),
            ["permissions", "disableBypassPermissionsMode"] if *value == true => writer.set(key, &"disable".into()),
            ["permissions", "disableBypassPermissionsMode"] | [.., "async"] if *value == false => writer.unset(key),
            _ if is_blank => writer.unset(key),
            _ => writer.set(&writer.numbered(key)?, value),
        }
    }

    /// Where an agent of this name would be written, unless the name or the file is taken.
    fn free_path(&self, files: &Snapshot, folder: &FilePath, name: &str) -> Result<FilePath, Msg> {
        let is_plain =
            name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let path = folder.child(&format!("{name}.md"));
        if !is_plain || name.len() > 100 || name == "main" {
            Err(msg!("cc-bad-agent-name"))
        } else if self.agents.get(name).is_some() || files.exists(&path) {
            Err(msg!("cc-agent-exists", agent = name))
        } else {
            Ok(path)
        }
    }

    /// The rules, matchers and settings that name the agent follow it, so that no restriction is lost.
    fn plan_rename(&self, writer: &mut Writer<'_>, files: &Snapshot, from: &str, to: &str) -> Result<(), Msg> {
        let old = &self.agent_file(from)?.location.file;
        let new = self.free_path(files, &old.parent(), to)?;
        let renamed = |text: &str| {
            let pieces = text.split_inclusive(['|', ',', '(', ')', ' ']);
            let piece = |piece: &str| match piece.strip_prefix(from).filter(|end| "|,) ".contains(end)) {
                Some(end) => format!("{to}{end}"),
                None => piece.to_owned(),
            };
            Some(pieces.map(piece).collect::<String>()).filter(|new| new != text)
        };
        for file in &self.settings {
            for rule in file.rules.iter().filter(|rule| &*rule.tool == "Agent" && rule.specifier() == Some(from)) {
                writer.set(&writer.numbered(&rule.key())?, &renamed(&rule.text).into())?;
            }
            if file.written(&["agent"]).and_then(|node| node.as_str()) == Some(from) {
                writer.set(&Key::new(&file.source.path, ["agent"]), &to.into())?;
            }
        }
        for hook in self.written_hooks().filter(|hook| CATALOG.event(&hook.event).is_about_agent()) {
            if let (Matcher::Names(_), Some(matcher)) = (&*hook.matcher, hook.matcher_text().and_then(renamed)) {
                writer.set(&hook.matcher_key(), &matcher.into())?;
            }
        }
        for (agent, file) in self.agents.custom() {
            let limits = agent.tools.iter().flatten().filter(|entry| &*entry.tool == "Agent");
            for (entry, text) in limits.filter_map(|entry| Some((entry, renamed(&entry.text)?))) {
                let key = Key::new(&file.location.file, ["tools"]);
                writer.add(&key, &text)?;
                writer.remove(&key, &entry.text)?;
            }
        }
        writer.set(&Key::new(old, ["name"]), &to.into())?;
        if old.name() == format!("{from}.md") {
            writer.change(old, Change::Move { from: old.clone(), to: new })?;
        }
        Ok(())
    }
}

//! The three columns, and the text edits behind them.

mod builder;
mod columns;
mod place;
mod plan;
mod write;

use std::sync::Arc;

use serde_json::Value;

use super::ClaudeCode;
use super::agents::AgentFile;
use super::catalog::{CATALOG, governor};
use super::hooks::{ADD_HOOK, Matcher};
use super::settings::Scope;
use crate::model::{Column, Control, Dialog, Editing, Intent, Key, Policy, Remark, Subject, Tone};
use crate::text::Msg;
use crate::workspace::{Edit, FilePath, Location, Root, Snapshot};

impl Editing for ClaudeCode {
    fn columns(self: Arc<Self>, subject: &Subject) -> [Column; 3] {
        self.all_columns(&self.session(subject))
    }

    fn circles(&self, subject: &Subject) -> [Msg; 3] {
        let agent = self.session(subject).agent;
        let own = agent.map_or(msg!("cc-circle-main"), |agent| msg!("cc-circle-agent", agent = &agent.name));
        [msg!("cc-circle-left"), msg!("cc-circle-middle"), own]
    }

    fn successor(&self, files: &Snapshot) -> Option<Arc<dyn Policy>> {
        Some(Arc::new(Self::load(files, Some(self))))
    }

    fn plan(&self, files: &Snapshot, intent: &Intent) -> Result<Edit, Msg> {
        self.plan_intent(files, intent)
    }

    fn mentions(&self, subject: &Subject, tool: &str) -> Vec<Location> {
        let rules = self.settings.iter().flat_map(|file| &file.rules);
        let rules = rules.filter(|rule| rule.names(tool) || !rule.is_whole() && &*rule.tool == governor(tool));
        let entries = self.session(subject).agent.into_iter().flat_map(|agent| agent.entries());
        let hooks = self.written_hooks().filter(|hook| {
            let is_selective =
                CATALOG.event(&hook.event).is_about_tool() && !matches!(*hook.matcher, Matcher::Everything);
            is_selective && hook.matcher.takes_tool(tool) == Some(true)
        });
        let matchers = hooks.filter_map(|hook| Some(hook.group.matcher.as_ref()?.1.clone()));
        let entries = entries.filter(|entry| entry.names(tool)).filter_map(|entry| entry.location.clone());
        rules.map(|rule| rule.location.clone()).chain(entries).chain(matchers).collect()
    }

    fn rule_builder(&self, _: &Subject, tool: &str) -> Option<Dialog> {
        Some(self.rule_dialog(tool))
    }

    fn preview_dialog(&self, key: &Key, values: &Value) -> Vec<Remark> {
        match key.path.as_slice() {
            [name] if name == ADD_HOOK => self.preview_hook(values),
            [name, tool] if name == builder::ADD_RULE => self.preview_rule(tool, values),
            _ => Vec::new(),
        }
    }
}

pub fn choice<'a>(value: &str, options: impl IntoIterator<Item = (&'a str, Msg)>) -> Control {
    let options = options.into_iter().map(|(option, label)| (option.to_owned(), label)).collect();
    Control::Choice { value: value.to_owned(), options }
}

/// What was typed or chosen in a dialog's field.
pub fn text_of<'a>(values: &'a Value, field: &str) -> &'a str {
    values[field].as_str().unwrap_or_default().trim()
}

impl ClaudeCode {
    /// Why a file cannot be changed.
    pub(super) fn locked(&self, file: &FilePath) -> Option<Msg> {
        match file.root() {
            Root::Managed => Some(msg!("cc-locked-managed")),
            Root::Home if !self.reads_machine() => Some(msg!("cc-locked-not-read")),
            Root::Home | Root::Project => None,
        }
    }

    pub(super) fn outside_remark(&self, file: &FilePath) -> Option<Remark> {
        (file.root() == Root::Home).then(|| Remark::new(Tone::Caution, msg!("cc-outside-project", file = file)))
    }

    fn writable_scopes(&self) -> impl Iterator<Item = Scope> {
        let is_managed_only =
            |scope: &Scope| self.managed_root != Root::Project || scope.layer() == Scope::Managed.layer();
        Scope::ALL
            .into_iter()
            .filter(is_managed_only)
            .filter(|scope| self.locked(&scope.file(self.managed_root)).is_none())
    }

    /// Where a new rule or hook goes unless the user says otherwise.
    pub(super) fn default_scope(&self) -> Scope {
        if self.managed_root == Root::Project { Scope::Managed } else { Scope::Project }
    }

    pub(super) fn scope_choice(&self) -> Control {
        choice(self.default_scope().id(), self.writable_scopes().map(|scope| (scope.id(), scope.label())))
    }

    pub(super) fn chosen_scope(&self, values: &Value) -> Scope {
        Scope::ALL.into_iter().find(|scope| scope.id() == text_of(values, "scope")).unwrap_or(self.default_scope())
    }

    pub(super) fn agent_file(&self, name: &str) -> Result<&AgentFile, Msg> {
        let known = || Msg::names(self.agents.by_name.keys());
        let agent = self.agents.get(name).ok_or_else(|| msg!("cc-no-such-agent", agent = name, known = known()))?;
        agent.file.as_ref().ok_or_else(|| msg!("cc-built-in-has-no-file", agent = name))
    }
}

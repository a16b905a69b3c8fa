//! Hook handlers: which of them an event calls, and what they answer.

mod answer;
mod forms;
mod matcher;
mod process;
mod read;
mod scripts;
mod view;

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

pub use self::answer::Answer;
pub use self::forms::ADD_HOOK;
pub use self::matcher::Matcher;
pub use self::read::{Hook, check, read};
pub use self::scripts::Code;
use super::agents::Agent;
use super::catalog::CATALOG;
use super::session::Session;
use super::settings::Scope;
use super::{ClaudeCode, Setting};
use crate::model::Call;
use crate::text::Msg;

/// How many tokens the hooks may add to what a subagent is told.
pub const TOKEN_BUDGET: usize = 500;

/// The handlers of the settings files that are in force, by event and from the strongest source down.
pub type Registry = FxHashMap<Arc<str>, Listeners>;

#[derive(Default)]
pub struct Listeners {
    hooks: Vec<Arc<Hook>>,
    /// For each tool that was asked about, the places of the handlers whose matcher may take it.
    by_tool: Mutex<FxHashMap<String, Arc<[usize]>>>,
}

impl Listeners {
    fn for_tool(&self, tool: Option<&str>) -> Vec<&Arc<Hook>> {
        let Some(tool) = tool else { return self.hooks.iter().collect() };
        let may_take = |place: &usize| self.hooks[*place].matcher.takes_tool(tool) != Some(false);
        let find = || (0..self.hooks.len()).filter(may_take).collect();
        let places = self.by_tool.lock().entry(tool.to_owned()).or_insert_with(find).clone();
        places.iter().map(|place| &self.hooks[*place]).collect()
    }
}

/// An event, with the call that it concerns if there is one.
pub struct Moment<'a> {
    pub event: &'a str,
    pub call: Option<&'a Call>,
    /// More fields for the handlers' stdin.
    pub data: Value,
}

impl<'a> Moment<'a> {
    pub fn of(event: &'a str) -> Self {
        Self { event, call: None, data: Value::Null }
    }

    pub fn of_call(event: &'a str, call: &'a Call) -> Self {
        Self { call: Some(call), ..Self::of(event) }
    }
}

impl Hook {
    /// Managed handlers form a stage of their own at some events.
    pub fn stage(&self) -> usize {
        let is_managed = self.scope == Scope::Managed && self.agent.is_none();
        match &*self.event {
            "PreToolUse" | "SubagentStart" => usize::from(!is_managed),
            "PostToolUse" => usize::from(is_managed),
            _ => 0,
        }
    }

    /// In a subagent, the `Stop` of its own file acts as `SubagentStop`.
    fn event_in(&self, session: &Session<'_>) -> Option<&str> {
        match &*self.event {
            "Stop" if self.agent.is_some() && session.depth > 0 => Some("SubagentStop"),
            "SubagentStart" if self.agent.is_some() => None,
            event => Some(event),
        }
    }
}

impl ClaudeCode {
    /// Every handler that is written, in force or not.
    pub(super) fn written_hooks(&self) -> impl Iterator<Item = &Arc<Hook>> {
        self.settings.iter().flat_map(|file| file.hooks()).chain(self.agents.all().flat_map(|agent| &agent.hooks))
    }

    pub(super) fn disabling_setting(&self) -> Option<Setting<'_>> {
        let settings = || self.values(&["disableAllHooks"]);
        match settings().next()? {
            strongest if strongest.file.scope == Scope::Project => settings().find(Setting::is_on),
            strongest => Some(strongest).filter(Setting::is_on),
        }
    }

    /// The key and the setting that switch a handler off.
    pub(super) fn switched_off(&self, hook: &Hook) -> Option<(&'static str, Setting<'_>)> {
        let is_managed = hook.scope == Scope::Managed && hook.agent.is_none();
        let disabling = self.disabling_setting().filter(|setting| !is_managed || setting.file.scope == Scope::Managed);
        let only_managed = || self.managed_switch("allowManagedHooksOnly").filter(|_| !is_managed);
        disabling
            .map(|setting| ("disableAllHooks", setting))
            .or_else(|| Some(("allowManagedHooksOnly", only_managed()?)))
    }

    /// Why the runtime does not register a handler.
    pub(super) fn unregistered(&self, hook: &Hook) -> Option<Msg> {
        let file = self.settings.iter().find(|file| file.source.path == hook.location.file);
        if file.is_some_and(|file| file.value(&["hooks"]).is_none()) {
            return Some(msg!("cc-dead-file", file = &hook.location.file));
        }
        self.switched_off(hook).map(|(key, setting)| msg!("cc-dead-switch", key = key, place = &setting.location()))
    }

    fn registry(&self) -> &Registry {
        self.hooks.get_or_init(|| {
            let mut registry = Registry::default();
            for hook in
                self.settings.iter().flat_map(|file| file.hooks()).filter(|hook| self.unregistered(hook).is_none())
            {
                registry.entry(hook.event.clone()).or_default().hooks.push(hook.clone());
            }
            registry
        })
    }

    fn listening<'a>(&'a self, session: &Session<'a>, moment: &Moment<'_>) -> impl Iterator<Item = &'a Hook> {
        let own = session.agent.into_iter().flat_map(|agent: &Agent| &agent.hooks);
        let own = own.filter(|hook| hook.event_in(session) == Some(moment.event) && self.switched_off(hook).is_none());
        let tool = moment.call.filter(|_| CATALOG.event(moment.event).is_about_tool()).map(|call| &*call.tool);
        let registered =
            self.registry().get(moment.event).map(|all| all.for_tool(tool)).unwrap_or_default().into_iter();
        registered.chain(own).map(Arc::as_ref).filter(|hook| self.selects(hook, session, moment) != Some(false))
    }

    /// Whether any handler listens to the event in this session.
    pub(super) fn is_heard(&self, session: &Session<'_>, event: &str) -> bool {
        self.listening(session, &Moment::of(event)).next().is_some()
    }

    /// The handlers that the moment calls, each once, in the order of their stages.
    pub(super) fn called<'a>(&'a self, session: &Session<'a>, moment: &Moment<'_>) -> Vec<&'a Hook> {
        let mut seen = FxHashSet::default();
        let mut hooks: Vec<&Hook> =
            self.listening(session, moment).filter(|hook| seen.insert(hook.identity())).collect();
        hooks.sort_by_key(|hook| hook.stage());
        hooks
    }

    /// Whether a handler's matcher and `if` take the moment; `None` if the matcher is too costly to try.
    fn selects(&self, hook: &Hook, session: &Session<'_>, moment: &Moment<'_>) -> Option<bool> {
        let facts = CATALOG.event(&hook.event);
        let is_met = |rule| match moment.call.filter(|_| facts.is_about_tool()) {
            Some(call) if call.input.is_null() => super::rules::Rule::names(rule, &call.tool),
            Some(call) => self.condition_holds(rule, call),
            None => facts.is_about_tool(),
        };
        if !hook.condition.as_ref().is_none_or(is_met) {
            return Some(false);
        }
        match (moment.call, facts.matcher_field) {
            (Some(call), _) if facts.is_about_tool() => hook.matcher.takes_tool(&call.tool),
            _ if facts.is_about_agent() => {
                session.subagent().map_or(Some(true), |agent| hook.matcher.takes(&agent.name))
            }
            (_, Some(field)) => moment.data[field].as_str().map_or(Some(true), |value| hook.matcher.takes(value)),
            (_, None) => Some(true),
        }
    }
}

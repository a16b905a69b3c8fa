//! Every hook that the project's scripts register, and why some of them never fire.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::events::{EVENTS, Typed, family};
use super::owners::{self, Owner, Standing};
use crate::dialect::openclaw::catalog::CATALOG;
use crate::dialect::openclaw::config::{Config, Node, Read};
use crate::dialect::openclaw::plugins::Plugin;
use crate::script::{Hook, Host, Link, Scripts};
use crate::syntax::script::Method;
use crate::text::Msg;
use crate::workspace::Snapshot;

/// Other runtimes' names for tools. In a matcher they fail the whole plugin.
const REFUSED_IN_ANY_CASE: [&str; 6] = ["bash", "exec_command", "apply-patch", "agent", "*", ""];
const REFUSED_AS_WRITTEN: [&str; 2] = ["Write", "Edit"];

pub struct Registry {
    pub scripts: Scripts,
    pub owners: Vec<Owner>,
    /// For each script, the index of its owner.
    owned_by: Vec<usize>,
    /// For each owner that fails while it registers, the reason.
    failures: FxHashMap<usize, Msg>,
    /// For each event, the indices of the hooks that fire.
    chains: FxHashMap<String, Vec<usize>>,
    pub tools: FxHashSet<String>,
}

/// What keeps a registration itself from taking effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    UnknownEvent,
    /// A typed event, subscribed to as an internal one.
    WrongSystem,
    NeedsAccess,
    NoInjection,
    InternalOff,
    /// Its matcher names no tool that the project knows.
    NoTool,
}

/// A registration that the runtime answers by failing the plugin.
pub enum Refusal {
    Matcher(String),
    Unnamed,
}

/// The typed event that a hook is registered for, if it is registered as one.
pub fn typed(hook: &Hook) -> Option<&'static Typed> {
    EVENTS.typed.get(&hook.event).filter(|_| hook.method == Method::On)
}

/// The tools that a hook is limited to, as the runtime compares them.
pub fn matcher(hook: &Hook) -> Option<Vec<String>> {
    Some(written_matcher(hook)?.map(str::to_lowercase).collect())
}

fn written_matcher(hook: &Hook) -> Option<impl Iterator<Item = &str>> {
    let names = hook.options.get("matcher").filter(|_| typed(hook).is_some_and(Typed::takes_matcher))?.as_array()?;
    Some(names.iter().filter_map(Value::as_str).map(str::trim))
}

/// Whether a hook is called for the tool.
pub fn covers(hook: &Hook, tool: Option<&str>) -> bool {
    let is = |name: &str, tool: &str| name.chars().flat_map(char::to_lowercase).eq(tool.chars());
    written_matcher(hook).zip(tool).is_none_or(|(mut names, tool)| names.any(|name| is(name, tool)))
}

impl Registry {
    pub fn load(files: &Snapshot, config: &Config, plugins: &[Plugin], secrets: Vec<String>) -> Self {
        let (mut owners, mut owned_by, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        let of_plugins = plugins.iter().filter_map(|plugin| owners::of_plugin(files, config, plugin));
        for (owner, scripts) in owners::of_folders(files, config).into_iter().chain(of_plugins) {
            owned_by.extend(scripts.iter().map(|_| owners.len()));
            entries.extend(scripts);
            owners.push(owner);
        }
        let whole = if entries.is_empty() { Value::Null } else { config.root.to_value() };
        let host = Host { files: files.clone(), config: Arc::new(whole), secrets };
        let scripts = Scripts::load(host, entries, &|event| EVENTS.typed.contains_key(event));
        let built_in = CATALOG.core_tools.iter().chain(CATALOG.bundled_plugin_tools.values().flatten());
        let added = plugins.iter().flat_map(|plugin| &*plugin.tools).map(|tool| tool.name.clone());
        let tools = built_in.chain(&CATALOG.candidates).map(|name| (*name).to_owned()).chain(added).collect();
        let (failures, chains) = Default::default();
        let mut registry = Self { scripts, owners, owned_by, failures, chains, tools };
        let failure = |hook: &Hook| {
            let why = match registry.refusal(hook)? {
                Refusal::Matcher(entry) => msg!("hook-dead-bad-matcher", hook = &hook.name, entry = entry),
                Refusal::Unnamed => msg!("hook-dead-unnamed", hook = &hook.name),
            };
            Some((registry.owned_by[hook.script], why))
        };
        registry.failures = registry.scripts.hooks.iter().filter_map(failure).collect();
        registry.chains = registry.link_up(config);
        registry
    }

    pub fn owner(&self, script: usize) -> &Owner {
        &self.owners[self.owned_by[script]]
    }

    pub fn refusal(&self, hook: &Hook) -> Option<Refusal> {
        // From the source alone, an option that is computed cannot be told from one that is missing.
        if hook.method == Method::RegisterHook && self.scripts.unrunnable(hook).is_none() {
            let is_named = ["name", "entry"].iter().any(|key| hook.options.get(*key).is_some_and(|it| it != ""));
            return (self.owner(hook.script).is_plugin && !is_named).then_some(Refusal::Unnamed);
        }
        let matcher = hook.options.get("matcher").filter(|_| typed(hook).is_some_and(Typed::takes_matcher))?;
        let is_refused = |name: &&Value| {
            name.as_str().map(str::trim).is_none_or(|name| {
                REFUSED_AS_WRITTEN.contains(&name) || REFUSED_IN_ANY_CASE.contains(&&*name.to_lowercase())
            })
        };
        let names = matcher.as_array().filter(|names| !names.is_empty());
        names.map_or(Some(matcher), |names| names.iter().find(is_refused)).map(|it| Refusal::Matcher(it.to_string()))
    }

    /// An MCP server's tools are not in the files.
    pub fn may_be_tool(&self, name: &str) -> bool {
        self.tools.contains(name) || (name.contains("__") && !name.contains('*'))
    }

    pub fn flaw(&self, config: &Config, hook: &Hook) -> Option<Flaw> {
        let policy = |key| self.owner(hook.script).setting(config, "hooks").get(key);
        Some(match typed(hook) {
            Some(typed) if typed.prompt_injection && policy("allowPromptInjection").is_off() => Flaw::NoInjection,
            Some(typed) if typed.needs_conversation_access && !policy("allowConversationAccess").is_on() => {
                Flaw::NeedsAccess
            }
            Some(_) if matcher(hook)?.iter().any(|name| self.may_be_tool(name)) => return None,
            Some(_) => Flaw::NoTool,
            None if hook.method == Method::On => Flaw::UnknownEvent,
            None if EVENTS.typed.contains_key(&hook.event) => Flaw::WrongSystem,
            None if !EVENTS.internal.contains(&hook.event) => Flaw::UnknownEvent,
            None if config.at("hooks.internal.enabled").is_off() => Flaw::InternalOff,
            None => return None,
        })
    }

    /// Why the runtime does not keep what the hook's script registers.
    fn unloaded(&self, hook: &Hook) -> Option<Msg> {
        let failure = || self.failures.get(&self.owned_by[hook.script]).cloned();
        self.owner(hook.script).silence().or_else(|| self.scripts.never_loaded(hook)).or_else(failure)
    }

    /// Why the hook never fires.
    pub fn death(&self, config: &Config, hook: &Hook) -> Option<Msg> {
        let (event, owner) = (&hook.event, self.owner(hook.script));
        let flaw = self.flaw(config, hook);
        let by_flaw = flaw.map(|flaw| match flaw {
            Flaw::UnknownEvent => msg!("hook-dead-event", event = event),
            Flaw::WrongSystem => msg!("hook-dead-wrong-system", event = event),
            Flaw::NeedsAccess => msg!("hook-dead-needs-access", event = event, plugin = &owner.id),
            Flaw::NoInjection => msg!("hook-dead-no-injection", plugin = &owner.id),
            Flaw::InternalOff => msg!("hook-dead-internal-off"),
            Flaw::NoTool => msg!("hook-dead-no-tool", tools = Msg::names(matcher(hook).unwrap_or_default())),
        });
        // No switch brings to life a hook on an event that it cannot have.
        let is_hopeless = matches!(flaw, Some(Flaw::UnknownEvent | Flaw::WrongSystem));
        if is_hopeless { by_flaw } else { self.unloaded(hook).or(by_flaw) }
    }

    /// The hooks that the runtime calls for an event, in order. One whose matcher names no known tool is among them.
    pub fn chain(&self, event: &str) -> impl Iterator<Item = &Hook> {
        let whole_family = Some(family(event)).filter(|family| *family != event);
        let chains = whole_family.into_iter().chain([event]).filter_map(|event| self.chains.get(event));
        chains.flatten().map(|index| &self.scripts.hooks[*index])
    }

    fn link_up(&self, config: &Config) -> FxHashMap<String, Vec<usize>> {
        let is_sound = |hook| self.flaw(config, hook).is_none_or(|flaw| flaw == Flaw::NoTool);
        let mut live: Vec<(usize, &Hook)> = self.scripts.hooks.iter().enumerate().collect();
        live.retain(|(_, hook)| is_sound(hook) && self.unloaded(hook).is_none());
        // Internal hooks have no priorities.
        live.sort_by_key(|(_, hook)| typed(hook).is_none().then_some((hook.script, hook.slot)));
        let mut chains: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        live.into_iter().for_each(|(index, hook)| chains.entry(hook.event.clone()).or_default().push(index));
        chains
    }

    pub fn link<'a>(&self, config: &Config, hook: &'a Hook) -> Link<'a> {
        let Some(typed) = typed(hook) else { return Link { hook, on_failure: Default::default(), timeout_ms: None } };
        let policy = self.owner(hook.script).setting(config, "hooks");
        let written = [policy.get("timeouts").get(&typed.name), policy.get("timeoutMs")].map(Option::<&Node>::number);
        let mut written = written.into_iter().chain([hook.options.get("timeoutMs").and_then(Value::as_f64)]).flatten();
        let timeout_ms = written.find(|ms| *ms >= 1.0).map(|ms| ms as u64).or(typed.default_timeout_ms);
        Link { hook, on_failure: typed.on_failure(), timeout_ms }
    }

    /// The scripts of started plugins whose hooks are not known.
    pub fn opaque(&self) -> Vec<usize> {
        let is_started = |owner: &Owner| owner.is_plugin && owner.standing == Standing::Loaded;
        self.scripts.opaque().filter(|script| is_started(self.owner(*script))).collect()
    }
}

//! Custom hooks: the modules in `hooks/`, and their place in the lifecycle.

mod create;
mod events;
mod findings;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

pub(super) use self::create::plan;
pub(super) use self::events::{AGENT_END, REQUEST_PATH, request};
use self::events::{Context, EVENTS, Kind, PROMPT_BUILD};
use super::ThreeLayer;
use super::session::Session;
use crate::model::{
    Chain, Control, Event, Field, Fired, Firing, Flow, Handler, Hooks, OnFailure, PromptPart, Run, Subject,
};
use crate::script::{self, Entry, Hook, Host, Link, Scripts, Stage};
use crate::syntax::script::is_script;
use crate::text::Msg;
use crate::workspace::{FilePath, Snapshot};

fn folder() -> FilePath {
    FilePath::project("hooks")
}

/// The scripts in the folder, and the `index` script of each folder in it, by name.
fn entries(files: &Snapshot) -> Vec<Entry> {
    let entry = |found: crate::workspace::Entry| {
        let mut file = folder().child(&found.name);
        if found.is_folder && found.name != "node_modules" {
            let inside = files.list(&file).into_iter().map(|inner| file.child(&inner.name));
            file = inside.filter(is_script).find(|inner| inner.name().starts_with("index."))?;
        }
        let name = found.name.split('.').next().filter(|stem| !stem.is_empty())?.to_owned();
        is_script(&file).then(|| Entry { file, name, api: json!({}), ..Entry::default() })
    };
    files.list(&folder()).into_iter().filter_map(entry).collect()
}

fn is_critical(hook: &Hook) -> bool {
    hook.options.get("critical") == Some(&Value::Bool(true))
}

fn on_failure(kind: &Kind, hook: &Hook) -> OnFailure {
    if kind.flow == Flow::Series && is_critical(hook) { OnFailure::Blocks } else { OnFailure::GoesOn }
}

impl Session<'_> {
    /// What every handler is told of the session.
    pub fn hook_context(&self, trace_id: &str) -> Value {
        let parent = self.above.last().map(|parent| &parent.name);
        json!({ "agentId": self.name(), "parentId": parent, "nestDepth": self.depth(), "traceId": trace_id })
    }
}

pub(super) struct Registry {
    scripts: Scripts,
    /// For each event, the indices of the hooks that fire, in order.
    chains: FxHashMap<&'static str, Vec<(usize, OnFailure)>>,
    opaque: Vec<usize>,
}

impl Registry {
    fn load(files: &Snapshot) -> Self {
        let host = Host { files: files.clone(), config: Arc::new(json!({})), secrets: Vec::new() };
        let scripts = Scripts::load(host, entries(files), &|event| Kind::named(event).is_some());
        let mut chains: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, hook) in scripts.hooks.iter().enumerate().filter(|(_, hook)| scripts.never_loaded(hook).is_none()) {
            if let Some(kind) = Kind::named(&hook.event) {
                chains.entry(kind.name).or_default().push((index, on_failure(kind, hook)));
            }
        }
        Self { opaque: scripts.opaque().collect(), chains, scripts }
    }

    fn chain(&self, kind: &Kind) -> impl Iterator<Item = Link<'_>> {
        let chain = self.chains.get(kind.name).map_or(&[][..], Vec::as_slice);
        chain.iter().map(|&(index, on_failure)| Link { hook: &self.scripts.hooks[index], on_failure, timeout_ms: None })
    }
}

impl ThreeLayer {
    fn registry(&self) -> &Registry {
        self.registry.get_or_init(|| Registry::load(&self.files))
    }

    fn scripts(&self) -> &Scripts {
        &self.registry().scripts
    }

    /// `event` is not an alias.
    pub(super) fn has_handlers(&self, event: &str) -> bool {
        self.registry().chains.contains_key(event) || !self.registry().opaque.is_empty()
    }

    /// Runs the project's handlers of one event.
    pub(super) fn run_event(&self, event: &str, data: Value, run: &Run) -> Chain {
        let (Some(kind), Some(fields)) = (Kind::named(event), data.as_object()) else { return Chain::untouched(data) };
        let registry @ Registry { scripts, opaque, .. } = self.registry();
        let stage = Stage {
            event: kind.name,
            flow: kind.flow,
            can_block: kind.flow == Flow::Series,
            sync: false,
            unknown: &[],
            links: registry.chain(kind).collect(),
            opaque: opaque.clone(),
        };
        scripts.fire(&stage, &Context(fields.clone()), run)
    }

    fn handler(&self, kind: Option<&Kind>, hook: &Hook) -> Handler {
        let scripts = self.scripts();
        let unknown = || kind.is_none().then(|| msg!("hook-dead-event", event = &hook.event));
        let ordered = kind.is_some_and(|kind| kind.flow == Flow::Series);
        let on_failure = kind.map_or(OnFailure::GoesOn, |kind| on_failure(kind, hook));
        let mut handler = scripts.handler(hook, ordered, on_failure, scripts.never_loaded(hook).or_else(unknown));
        if ordered {
            handler.fields.push(scripts.field(hook, "critical", "hook-critical", Control::Switch(is_critical(hook))));
        }
        handler
    }

    /// The rule file that an agent reads as its instructions.
    pub(super) fn instructions(&self, subject: &Subject) -> Option<PromptPart> {
        let agent = self.agent(subject.name());
        let mut files = agent.as_subagent.iter().filter(|_| subject.parent.is_some()).chain([&agent.as_parent]);
        let source = self.files.read(&files.find(|file| file.exists())?.path).ok()?;
        Some(script::instructions(&source))
    }

    /// An event's data, as far as the question leaves it open.
    fn event_data(&self, subject: &Subject, kind: &Kind, firing: &Firing) -> Value {
        let own = match &firing.tool {
            Some(tool) => json!({ "toolName": tool, "params": script::overlaid(json!({}), &firing.input) }),
            None => script::overlaid(kind.sample(self.instructions(subject)), &firing.input),
        };
        script::overlaid(self.session(subject).hook_context("trace"), &own)
    }
}

impl Hooks for ThreeLayer {
    fn lifecycle(&self) -> Vec<Event> {
        let hooks = &self.scripts().hooks;
        let known = EVENTS.iter().map(|kind| Event {
            name: kind.name.to_owned(),
            flow: kind.flow,
            guards: kind.guards.iter().map(|guard| Msg::new(format!("hook-guard-{guard}"), Vec::new())).collect(),
            handlers: hooks.iter().filter(|it| kind.is(&it.event)).map(|it| self.handler(Some(kind), it)).collect(),
            can_block: kind.flow == Flow::Series,
        });
        let unknown = hooks.iter().filter(|hook| Kind::named(&hook.event).is_none());
        known.chain(script::void_events(unknown.map(|hook| (hook, self.handler(None, hook))))).collect()
    }

    fn applies(&self, _handler: &Handler, _subject: &Subject, _tool: Option<&str>) -> bool {
        true
    }

    fn fire(&self, subject: &Subject, firing: &Firing, run: &Run) -> Fired {
        let data = Kind::named(&firing.event).map(|kind| self.event_data(subject, kind, firing));
        script::fired(self.run_event(&firing.event, data.unwrap_or_default(), run))
    }

    fn prompt(&self, subject: &Subject, run: &Run) -> Vec<PromptPart> {
        let steps = self.fire(subject, &Firing { event: PROMPT_BUILD.to_owned(), ..Firing::default() }, run).trace;
        let mut parts = script::contributions(&steps, "prompt", self.instructions(subject));
        parts.extend(script::contributions(&steps, "extraContext", None));
        parts.extend(script::unrun_parts(&steps));
        parts
    }

    fn hook_fields(&self) -> Vec<Field> {
        vec![create::field()]
    }
}

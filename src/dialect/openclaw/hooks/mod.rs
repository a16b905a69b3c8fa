//! Plugins' typed hooks, which can change and block, and internal hooks, which only watch.

mod controls;
mod events;
mod findings;
mod merge;
mod owners;
mod registry;

use self::events::{EVENTS, LIVE_FIELDS, PROMPT_EVENTS, Style, TOOL_CALL, Typed};
use self::merge::Merge;
pub(super) use self::registry::Registry;
use self::registry::covers;
use super::OpenClaw;
use super::catalog::canonical;
use super::config::Read;
use super::plugins::local_folder;
use super::ruling::Ruling;
use super::secrets::names_a_secret;
use super::session::Session;
use crate::model::{
    Call, Chain, Decision, Dependency, Event, Field, Fired, Firing, Flow, Handler, Hooks, PromptPart, Run, Step,
    Subject,
};
use crate::script::{self, Hook, Stage};
use crate::workspace::Location;

impl OpenClaw {
    fn registry(&self) -> &Registry {
        self.registry.get_or_init(|| {
            let text = |place: Location| Some(self.files.read(&place.file).ok()?.text.get(place.range)?.to_owned());
            let secrets = self.find_secrets().into_iter().filter_map(text).collect();
            Registry::load(&self.files, &self.config, &self.plugins, secrets)
        })
    }

    fn run_event(&self, subject: &Subject, firing: &Firing, run: &Run) -> Chain {
        let (registry, typed) = (self.registry(), EVENTS.typed.get(&firing.event));
        let tool = firing.tool.as_deref().map(canonical);
        let session = Session::new(&self.config, subject);
        let arguments = match typed {
            Some(typed) => vec![typed.data(tool.as_deref(), &firing.input), events::context(session, tool.as_deref())],
            None => vec![script::overlaid(events::internal(session, &firing.event), &firing.input)],
        };
        let chain = registry.chain(&firing.event).filter(|hook| covers(hook, tool.as_deref()));
        let stage = Stage {
            event: &firing.event,
            flow: typed.map_or(Flow::Void, Typed::flow),
            can_block: typed.is_some_and(|typed| typed.stop_field().is_some()),
            sync: typed.is_some_and(|typed| typed.style == Style::Sync),
            unknown: &LIVE_FIELDS,
            links: chain.map(|hook| registry.link(&self.config, hook)).collect(),
            opaque: registry.opaque(),
        };
        registry.scripts.fire(&stage, &Merge::new(typed, arguments), run)
    }

    /// Takes a call through `before_tool_call`. Returns it as the tool gets it, unless a hook blocks it.
    pub(super) fn hook_call(&self, subject: &Subject, call: Call, run: &Run, ruling: &mut Ruling) -> Option<Call> {
        self.note_plugins_elsewhere(ruling);
        let registry = (!run.without_hooks).then(|| self.registry());
        let Some(registry) = registry.filter(|registry| !registry.scripts.entries.is_empty()) else {
            return Some(call);
        };
        let firing = Firing { event: TOOL_CALL.to_owned(), tool: Some(call.tool.clone()), input: call.input };
        let mut chain = self.run_event(subject, &firing, run);
        for hook in registry.chain(TOOL_CALL).filter(|hook| covers(hook, Some(&call.tool))) {
            self.note_variables(hook, ruling);
        }
        ruling.trace.extend(chain.steps);
        ruling.depends_on.extend(chain.depends_on);
        if chain.decision == Decision::Deny {
            return None;
        }
        let narrows = |hook: &&Hook| hook.body().is_some_and(|body| body.returned.contains("toolsAllow"));
        ruling.depends_on.extend(registry.chain(PROMPT_EVENTS[1]).filter(narrows).map(|hook| Dependency {
            name: hook.name.clone(),
            unless: msg!("hook-unless-narrows", hook = &hook.name),
            location: Some(hook.location.clone()),
        }));
        Some(Call::new(call.tool, chain.data["params"].take()))
    }

    fn note_plugins_elsewhere(&self, ruling: &mut Ruling) {
        let plugins = self.config.get("plugins");
        for path in plugins.at("load.paths").items().iter().filter(|_| !plugins.get("enabled").is_off()) {
            let folder = path.text().and_then(|path| local_folder(&self.files, path));
            if folder.is_none_or(|folder| self.files.list(&folder).is_empty() && !self.files.exists(&folder)) {
                ruling.unless(path.written(), msg!("hook-unless-opaque", file = path.written()), Some(path));
            }
        }
    }

    /// A script sees `${NAME}` as it is written, so that no secret of the environment reaches it.
    fn note_variables(&self, hook: &Hook, ruling: &mut Ruling) {
        let Some(settings) = self.registry().owner(hook.script).setting(&self.config, "config") else { return };
        settings.walk(&mut Vec::new(), &mut |keys, node| {
            let is_variable = node.string().is_some_and(|text| text.unset.is_some() || text.value != text.written);
            if is_variable && !keys.last().is_some_and(|key| names_a_secret(key)) {
                let unless = msg!("hook-unless-variable", hook = &hook.name, text = node.written());
                ruling.unless(node.written(), unless, Some(node));
            }
        });
    }
}

impl Hooks for OpenClaw {
    fn lifecycle(&self) -> Vec<Event> {
        let hooks = &self.registry().scripts.hooks;
        let typed_events = EVENTS.typed.values().map(|event| Event {
            name: event.name.clone(),
            flow: event.flow(),
            guards: Vec::from_iter((event.name == TOOL_CALL).then(|| msg!("hook-guard-pipeline"))),
            handlers: hooks.iter().filter(|hook| hook.event == event.name).map(|hook| self.handler(hook)).collect(),
            can_block: event.stop_field().is_some(),
        });
        let mut others: Vec<&Hook> = hooks.iter().filter(|hook| !EVENTS.typed.contains_key(&hook.event)).collect();
        let place = |hook: &Hook| EVENTS.internal.iter().position(|event| *event == hook.event).unwrap_or(usize::MAX);
        others.sort_by_key(|hook| (place(hook), hook.script, hook.slot));
        typed_events.chain(script::void_events(others.into_iter().map(|hook| (hook, self.handler(hook))))).collect()
    }

    fn applies(&self, handler: &Handler, _subject: &Subject, tool: Option<&str>) -> bool {
        let names = handler.matcher.as_deref().zip(tool.map(canonical));
        names.is_none_or(|(names, tool)| names.split(controls::SEPARATOR).any(|name| name == tool))
    }

    fn fire(&self, subject: &Subject, firing: &Firing, run: &Run) -> Fired {
        script::fired(self.run_event(subject, firing, run))
    }

    fn prompt(&self, subject: &Subject, run: &Run) -> Vec<PromptPart> {
        let fire = |event: &str| self.run_event(subject, &Firing { event: event.to_owned(), ..Firing::default() }, run);
        let [prepared, built] = PROMPT_EVENTS.map(|event| fire(event).steps);
        let workspace = local_folder(&self.files, &Session::new(&self.config, subject).workspace());
        let own = workspace.and_then(|folder| self.files.read(&folder.child("AGENTS.md")).ok());
        let added = |steps: &[Step], field| script::contributions(steps, field, None);
        let message = PromptPart {
            origin: msg!("hook-prompt-message"),
            location: None,
            text: Some(msg!("hook-sample-message").to_string()),
            injected: false,
        };
        [
            added(&built, "prependSystemContext"),
            script::contributions(&built, "systemPrompt", own.map(|source| script::instructions(&source))),
            added(&built, "appendSystemContext"),
            added(&prepared, "prependContext"),
            added(&built, "prependContext"),
            vec![message],
            added(&prepared, "appendContext"),
            added(&built, "appendContext"),
            script::unrun_parts(&prepared).chain(script::unrun_parts(&built)).collect(),
        ]
        .concat()
    }

    fn hook_fields(&self) -> Vec<Field> {
        self.switches()
    }
}

//! Which hooks a project's scripts register: found by running them, or from their source where they cannot run.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::memo::Memo;
use super::meter::Halt;
use super::modules::{path_named, with_imports};
use super::session::Runner;
use super::sources::{Sources, helpers, memories};
use super::{Entry, Host};
use crate::model::Cancel;
use crate::syntax::script::{Body, Memory, Method, Script, Site};
use crate::text::Msg;
use crate::workspace::{Location, ReadError, Source};

/// How a script's loading went.
#[derive(Clone, Debug)]
pub enum State {
    Loaded,
    /// It exports no `register`.
    NoEntry,
    /// It throws, in the real runtime too.
    Throws(String),
    /// A file that it is made of is not valid source.
    Unreadable(Location, Msg),
    /// The studio cannot run it. With `opaque`, its source does not show all that it registers either.
    Beyond {
        why: Msg,
        opaque: bool,
    },
}

#[derive(Debug)]
pub struct Hook {
    pub id: String,
    pub name: String,
    /// The index of its [`Entry`].
    pub script: usize,
    /// How many hooks its script registered before it.
    pub slot: usize,
    pub method: Method,
    /// As it is written.
    pub event: String,
    pub options: Map<String, Value>,
    pub location: Location,
    /// The index of its site in the file of `location`, unless that site registers other hooks too.
    pub(super) site: Option<usize>,
    source: String,
    body: OnceLock<Option<Body>>,
}

impl Hook {
    pub fn priority(&self) -> f64 {
        let priority = self.options.get("priority");
        priority.and_then(|value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())).unwrap_or(0.0) + 0.0
    }

    pub fn body(&self) -> Option<&Body> {
        self.body.get_or_init(|| Body::of(&self.source).filter(|_| !self.source.is_empty())).as_ref()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Loading {
    registered: Vec<Registered>,
    no_entry: bool,
    threw: Option<String>,
    overflow: bool,
    pending: bool,
}

#[derive(Deserialize)]
struct Registered {
    method: Method,
    event: String,
    site: Option<(String, usize)>,
    name: String,
    source: String,
    options: Map<String, Value>,
}

impl Registered {
    fn declared(event: &str) -> Self {
        let (site, name, source, options) = Default::default();
        Self { method: Method::RegisterHook, event: event.to_owned(), site, name, source, options }
    }
}

pub struct Scripts {
    pub entries: Vec<Entry>,
    /// One for each entry.
    pub states: Vec<State>,
    /// In the order in which they start: by priority, then as registered.
    pub hooks: Vec<Hook>,
    pub(super) host: Host,
    pub(super) memo: Mutex<Memo>,
    /// For each entry, what its calls could leave behind, or find that another entry's calls left.
    memories: Vec<Memory>,
    /// Runs the stateless scripts.
    pub(super) shared: Mutex<Runner>,
}

impl Scripts {
    /// `is_event` tells a registration from a call on some other emitter, where only the source can be read.
    pub fn load(host: Host, entries: Vec<Entry>, is_event: &dyn Fn(&str) -> bool) -> Self {
        let made_of = |entry: &Entry| host.files.read(&entry.file).map(|source| with_imports(&host.files, source));
        let sources: Vec<_> = entries.iter().map(made_of).collect();
        let (helpers, memories) = (helpers(&sources), memories(&sources));
        let (states, hooks, memo, shared) = Default::default();
        let mut scripts = Self { entries, states, hooks, host, memo, memories, shared };
        let mut runner = Runner::default();
        for (script, sources) in sources.into_iter().enumerate() {
            let (mut state, mut registered) = scripts.register(script, sources, &mut runner, is_event);
            if !matches!(state, State::Loaded | State::NoEntry) {
                // The modules that it left half loaded would seem sound to the next script.
                runner = Runner::default();
            }
            if !matches!(state, State::Loaded) && helpers.contains(&scripts.entries[script].file) {
                // Whatever is wrong with it is reported for the script that imports it.
                (state, registered) = (State::Loaded, Vec::new());
            }
            scripts.states.push(state);
            scripts.adopt(script, registered);
        }
        scripts.unshare_sites();
        scripts.hooks.sort_by(|a, b| b.priority().total_cmp(&a.priority()));
        if scripts.hooks.iter().any(|hook| scripts.is_stateless(hook)) {
            scripts.shared = Mutex::new(runner);
        }
        scripts
    }

    pub(super) fn is_stateless(&self, hook: &Hook) -> bool {
        self.memories[hook.script] == Memory::None
    }

    /// The scripts that may leave globals as they load, on which any other could rely.
    pub(super) fn setting_globals(&self) -> impl Iterator<Item = usize> {
        let loads = |script: usize| matches!(self.states[script], State::Loaded | State::NoEntry);
        (0..self.states.len()).filter(move |script| self.memories[*script] == Memory::Global && loads(*script))
    }

    /// Why the studio cannot run the hook.
    pub fn unrunnable(&self, hook: &Hook) -> Option<Msg> {
        match &self.states[hook.script] {
            State::Beyond { why, .. } => Some(why.clone()),
            State::Unreadable(place, error) => Some(msg!("hook-unreadable", place = place, error = error)),
            _ => None,
        }
    }

    /// Why the runtime never gets as far as registering the hook.
    pub fn never_loaded(&self, hook: &Hook) -> Option<Msg> {
        match &self.states[hook.script] {
            State::NoEntry => Some(msg!("hook-dead-no-entry")),
            State::Throws(error) => Some(msg!("hook-dead-throws", error = error)),
            _ => None,
        }
    }

    /// The scripts that could have hooks on any event, unknown to the studio.
    pub fn opaque(&self) -> impl Iterator<Item = usize> {
        let hides = |state: &State| matches!(state, State::Unreadable(..) | State::Beyond { opaque: true, .. });
        (0..self.states.len()).filter(move |script| hides(&self.states[*script]))
    }

    fn register(
        &self,
        script: usize,
        sources: Sources,
        runner: &mut Runner,
        is_event: &dyn Fn(&str) -> bool,
    ) -> (State, Vec<Registered>) {
        let entry = &self.entries[script];
        let sources = match sources {
            Ok(sources) => sources,
            Err(ReadError::Unreadable(why)) => return (State::Beyond { why, opaque: true }, Vec::new()),
            Err(ReadError::Missing) => return (State::Throws(format!("Cannot find '{}'", entry.file)), Vec::new()),
        };
        let problem = sources.iter().find_map(|source| Some((source, Script::of(source).problem.clone()?)));
        let (mut state, mut registered) = match problem {
            Some((_, problem)) if problem.past_limit => (State::Beyond { why: problem.message, opaque: true }, vec![]),
            Some((source, problem)) => (State::Unreadable(source.locate(problem.range), problem.message), vec![]),
            None => self.run(script, runner),
        };
        if let Some(declared) = &entry.declared {
            if registered.is_empty() {
                registered.extend(declared.events.iter().map(|event| Registered::declared(event)));
            }
            registered.iter_mut().for_each(|found| found.name.clear());
        } else if !matches!(state, State::Loaded) {
            let hidden = add_unreached(&sources, &mut registered, is_event);
            if let State::Beyond { opaque, .. } = &mut state {
                *opaque |= hidden;
            }
        }
        (state, registered)
    }

    fn run(&self, script: usize, runner: &mut Runner) -> (State, Vec<Registered>) {
        let answer = runner.load(self, script, 0, &Cancel::default());
        let (loading, halt) = match self.host.read_reply::<Loading>(answer.reply.as_deref()) {
            Ok(loading) => (loading, answer.halt),
            Err(halt) => (Loading::default(), answer.halt.or(Some(halt))),
        };
        let halt = halt.or(loading.overflow.then_some(Halt::Stack)).or(loading.pending.then_some(Halt::Stalled));
        let state = match (halt, loading.threw) {
            (Some(halt), _) => {
                let opaque = halt == Halt::Needs("api.registerTrustedToolPolicy".into());
                State::Beyond { why: halt.message(), opaque }
            }
            (None, Some(error)) => State::Throws(error),
            (None, None) if loading.no_entry => State::NoEntry,
            (None, None) => State::Loaded,
        };
        (state, loading.registered)
    }

    fn adopt(&mut self, script: usize, registered: Vec<Registered>) {
        let entry = &self.entries[script];
        let mut taken: FxHashMap<(String, String), usize> = FxHashMap::default();
        for (slot, found) in registered.into_iter().enumerate() {
            let place = found.site.and_then(|(file, index)| {
                let source = self.host.files.read(&path_named(&file)).ok()?;
                let site = Script::of(&source).sites.get(index)?.clone();
                Some((source.locate(site.range.clone()), index, site))
            });
            let written = place.as_ref().and_then(|(_, _, site)| site.name.clone());
            let mut name = Some(found.name).filter(|name| !name.is_empty()).or(written).unwrap_or(entry.name.clone());
            let count = taken.entry((found.event.clone(), name.clone())).or_default();
            *count += 1;
            if *count > 1 {
                name = format!("{name} #{count}");
            }
            self.hooks.push(Hook {
                id: format!("{}:{}:{name}", entry.file, found.event),
                name,
                script,
                slot,
                method: found.method,
                event: found.event,
                options: found.options,
                site: place.as_ref().filter(|(_, _, site)| site.has_editable_options()).map(|(_, index, _)| *index),
                location: place.map_or_else(|| entry.location(), |(location, ..)| location),
                source: found.source,
                body: OnceLock::new(),
            });
        }
    }

    /// An edit to a call in a loop or a helper would move every hook that it registers.
    fn unshare_sites(&mut self) {
        let mut uses: FxHashMap<Location, usize> = FxHashMap::default();
        for hook in &self.hooks {
            *uses.entry(hook.location.clone()).or_default() += 1;
        }
        for hook in self.hooks.iter_mut().filter(|hook| uses[&hook.location] > 1) {
            hook.site = None;
        }
    }
}

/// Adds the registrations that the source shows and the run did not reach. Tells whether there may be yet others.
fn add_unreached(sources: &[Arc<Source>], registered: &mut Vec<Registered>, is_event: &dyn Fn(&str) -> bool) -> bool {
    let reached: FxHashSet<(String, usize)> = registered.iter().filter_map(|found| found.site.clone()).collect();
    let (mut hidden, mut has_purpose) = (false, false);
    for source in sources {
        let script = Script::of(source);
        has_purpose |= script.registers_more;
        for (index, site) in script.sites.iter().enumerate() {
            let place = (source.path.to_string(), index);
            let Site { method, on_api, event, name, handler, options, .. } = site.clone();
            match event {
                None => hidden |= on_api && !reached.contains(&place),
                Some(event) if !reached.contains(&place) && (on_api || is_event(&event)) => {
                    let (name, source) = (name.unwrap_or_default(), handler.unwrap_or_default());
                    registered.push(Registered { method, event, site: Some(place), name, source, options });
                }
                Some(_) => {}
            }
        }
    }
    hidden || (registered.is_empty() && !has_purpose)
}

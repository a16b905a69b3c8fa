//! A script hook as the window shows it, and the edits that its controls ask for.

use indexmap::IndexMap;
use serde_json::Value;

use super::{Hook, Scripts};
use crate::model::{Control, Event, Field, Flow, Handler, Intent, Key, OnFailure};
use crate::syntax::script::Script;
use crate::text::Msg;
use crate::workspace::{Edit, Snapshot};

const MAX_PRIORITY: i64 = 1_000_000;

impl Hook {
    /// Names one of its options, or its `event` or `method`. `None` if an edit there would change other hooks too.
    pub fn key(&self, part: &str) -> Option<Key> {
        Some(Key::new(&self.location.file, [&self.site?.to_string(), part]))
    }

    pub fn set(&self, part: &str, value: impl Into<Value>) -> Option<Intent> {
        Some(Intent::Set(self.key(part)?, value.into()))
    }
}

impl Scripts {
    /// With a priority field if `ordered`.
    pub fn handler(&self, hook: &Hook, ordered: bool, on_failure: OnFailure, dead: Option<Msg>) -> Handler {
        let value = hook.priority().round() as i64;
        let priority = Control::Number { value, min: value.min(-MAX_PRIORITY), max: value.max(MAX_PRIORITY) };
        Handler {
            id: hook.id.clone(),
            name: hook.name.clone(),
            location: hook.location.clone(),
            stage: 0,
            priority: Some(value),
            priority_key: hook.key("priority").filter(|_| ordered),
            matcher: None,
            on_failure,
            dead,
            unrunnable: self.unrunnable(hook),
            fields: Vec::from_iter(ordered.then(|| self.field(hook, "priority", "hook-priority", priority))),
        }
    }

    /// The control for one of a registration's options.
    pub fn field(&self, hook: &Hook, option: &str, id: &str, control: Control) -> Field {
        let written = || {
            let source = self.host.files.read(&hook.location.file).ok()?;
            Some(source.locate(Script::of(&source).sites.get(hook.site?)?.option_range(option)?))
        };
        let key = hook.key(option).unwrap_or_else(|| Key::new(&hook.location.file, [&hook.id, option]));
        Field {
            locked: hook.site.is_none().then(|| msg!("hook-shared-site")),
            ..Field::new(key, id, control).at(written())
        }
    }
}

/// The events that these handlers name, as ones at which no result counts.
pub fn void_events<'a>(handlers: impl Iterator<Item = (&'a Hook, Handler)>) -> impl Iterator<Item = Event> {
    let mut events: IndexMap<String, Vec<Handler>> = IndexMap::new();
    handlers.for_each(|(hook, handler)| events.entry(hook.event.clone()).or_default().push(handler));
    let event = |(name, handlers)| Event { name, flow: Flow::Void, guards: Vec::new(), handlers, can_block: false };
    events.into_iter().map(event)
}

/// The edit for an intent whose key is in a script; `None` for any other intent.
pub fn plan(files: &Snapshot, intent: &Intent) -> Option<Result<Edit, Msg>> {
    let (key, value) = match intent {
        Intent::Set(key, value) => (key, Some(value)),
        Intent::Unset(key) => (key, None),
        _ => return None,
    };
    crate::syntax::script::is_script(&key.file).then(|| {
        let source = files.editable(&key.file)?;
        let (script, text) = (Script::of(&source), source.text.as_str());
        let splices = || {
            let [site, part] = key.path.as_slice() else { return None };
            let site = script.sites.get(site.parse::<usize>().ok()?)?;
            match (part.as_str(), value) {
                ("event", Some(event)) => Some(vec![site.set_event(text, event.as_str()?)]),
                ("method", Some(method)) => Some(vec![site.set_method(text, method.as_str()?)]),
                (option, Some(value)) => Some(vec![site.set_option(text, option, value)?]),
                (option, None) => site.unset_option(text, option),
            }
        };
        Ok(Edit::splice(&key.file, splices().ok_or_else(|| msg!("hook-edit-by-hand", file = &key.file))?))
    })
}

//! The record of a call or a play on its way through the lifecycle hooks.

use std::hash::{Hash, Hasher};

use serde_json::{Map, Value};

use super::session::Session;
use crate::model::{Decision, Dependency, Effect, Playback, Run, Status, Step, Verdict};
use crate::script::overlaid;
use crate::text::Msg;

pub const SESSION_CREATE: &str = "onSessionCreate";
pub const DISPATCH: &str = "onSubAgentDispatch";
pub const TOOL_RUN: &str = "before_tool_run";
pub const MEMORY: &str = "before_memory_rw";
pub const FINISH: &str = "after_subagent_finish";
pub const CLOSE: &str = "session:after_close";

/// The step of a built-in guard: `guard!("depth", depth < limit, limit = limit)`.
///
/// Its name is the message `tl-guard-ID`, and its detail that message's attribute `pass` or `stop`.
macro_rules! guard {
    ($id:literal, $passes:expr $(, $name:ident = $value:expr)* $(,)?) => {{
        use $crate::model::{Effect, Step};
        let (effect, detail) = match $passes {
            true => (Effect::Pass, concat!("tl-guard-", $id, ".pass")),
            false => (Effect::Block, concat!("tl-guard-", $id, ".stop")),
        };
        Step::new(Default::default(), msg!(concat!("tl-guard-", $id)), effect, msg!(detail $(, $name = $value)*))
    }};
}
pub(super) use guard;

/// Why an action was not simply allowed.
pub struct Stop {
    pub status: Status,
    pub hook: &'static str,
    pub summary: Msg,
    /// The format's own words: the same in every language.
    pub reason: String,
    pub fields: Vec<(&'static str, Value)>,
}

pub type Outcome<T = ()> = Result<T, Box<Stop>>;

/// Adjusts a refusal, if there is one.
pub trait Refusal {
    fn with_field<V: Into<Value>>(self, name: &'static str, value: impl FnOnce() -> V) -> Self;
    fn ending_as(self, status: Status) -> Self;
}

impl<T> Refusal for Outcome<T> {
    fn with_field<V: Into<Value>>(mut self, name: &'static str, value: impl FnOnce() -> V) -> Self {
        if let Err(stop) = &mut self {
            stop.fields.push((name, value().into()));
        }
        self
    }

    fn ending_as(mut self, status: Status) -> Self {
        if let Err(stop) = &mut self {
            stop.status = status;
        }
        self
    }
}

pub struct Trial<'a> {
    pub run: &'a Run,
    /// The lifecycle hook that is running.
    pub hook: &'static str,
    pub trace: Vec<Step>,
    pub depends_on: Vec<Dependency>,
    question: u32,
    /// What the last action gave, for the answer.
    pub fields: Map<String, Value>,
    /// A wait for approval. A later guard can still refuse.
    pub held: Option<Box<Stop>>,
}

impl<'a> Trial<'a> {
    /// The same `question` gives the same trace id, so that results can be compared.
    pub fn new(run: &'a Run, question: impl Hash) -> Self {
        let mut hasher = rustc_hash::FxHasher::default();
        question.hash(&mut hasher);
        let (trace, depends_on, fields) = Default::default();
        Self { run, hook: SESSION_CREATE, trace, depends_on, question: hasher.finish() as u32, fields, held: None }
    }

    fn trace_id(&self) -> String {
        format!("trace-{:08x}", self.question)
    }

    pub fn note(&mut self, step: Step) {
        if !(self.run.brief && step.effect == Effect::Pass) {
            self.trace.push(Step { stage: Msg::verbatim(self.hook), ..step });
        }
    }

    pub fn stop(&self, status: Status, summary: Msg, reason: String) -> Box<Stop> {
        Box::new(Stop { status, hook: self.hook, summary, reason, fields: Vec::new() })
    }

    /// Records a step, and refuses if it blocks.
    pub fn take(&mut self, step: Step, reason: impl FnOnce() -> String) -> Outcome {
        let stop = (step.effect == Effect::Block).then(|| self.stop(Status::Blocked, step.detail.clone(), reason()));
        self.note(step);
        stop.map_or(Ok(()), Err)
    }

    pub fn hold_for_approval(&mut self, session: &Session<'_>, tool: &str) {
        if let Some(step) = session.approval_step(tool) {
            self.held = Some(self.stop(Status::Ask, step.detail.clone(), format!("tool {tool} requires approval")));
            self.note(step);
        }
    }

    /// Runs the project's own handlers for the current hook. `fields` adds to what every handler is given.
    /// Returns the data if they changed it.
    pub fn run_handlers(&mut self, session: &Session<'_>, fields: impl FnOnce() -> Value) -> Outcome<Option<Value>> {
        if self.run.without_hooks || !session.policy.has_handlers(self.hook) {
            return Ok(None);
        }
        let data = overlaid(session.hook_context(&self.trace_id()), &fields());
        let chain = session.policy.run_event(self.hook, data.clone(), self.run);
        let settling = chain.steps.iter().find(|step| matches!(step.effect, Effect::Block | Effect::Ask));
        let summary = settling.map(|step| step.detail.clone()).unwrap_or_default();
        self.trace.extend(chain.steps);
        chain.depends_on.into_iter().for_each(|dependency| self.depend_on(dependency));
        let reason = |fallback: &str| chain.reason.unwrap_or_else(|| fallback.to_owned());
        match chain.decision {
            Decision::Deny => return Err(self.stop(Status::Blocked, summary, reason("blocked by a custom hook"))),
            Decision::Ask => self.held = Some(self.stop(Status::Ask, summary, reason("a custom hook asks"))),
            Decision::Allow | Decision::Unknown => {}
        }
        Ok((chain.data != data).then_some(chain.data))
    }

    pub fn depend_on(&mut self, dependency: Dependency) {
        if !self.depends_on.contains(&dependency) {
            self.depends_on.push(dependency);
        }
    }

    /// Ends an action that no guard refused.
    pub fn settle(&mut self) -> Outcome {
        self.held.take().map_or(Ok(()), Err)
    }

    pub fn finish(self, outcome: Outcome) -> Playback {
        let trace_id = (!self.run.brief).then(|| self.trace_id());
        let Self { trace, depends_on, mut fields, .. } = self;
        let (status, summary, hook, refusal) = match outcome {
            Ok(()) => (Status::Allowed, msg!("tl-allowed"), None, None),
            Err(stop) => (stop.status, stop.summary, Some(stop.hook.to_owned()), Some((stop.reason, stop.fields))),
        };
        if let Some(trace_id) = trace_id {
            let told =
                refusal.into_iter().flat_map(|(reason, more)| [("reason", reason.into())].into_iter().chain(more));
            fields.extend(told.chain([("trace_id", trace_id.into())]).map(|(name, value)| (name.to_owned(), value)));
        }
        let decision = match status {
            Status::Allowed | Status::Filtered => Decision::Allow,
            Status::Ask => Decision::Ask,
            Status::Blocked | Status::Terminated | Status::Empty => Decision::Deny,
            Status::Unknown => Decision::Unknown,
        };
        Playback { status, verdict: Verdict { decision, summary, hook, depends_on, trace, fields } }
    }
}

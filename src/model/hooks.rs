//! Hook chains as they really run.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Decision, Dependency, Field, Firing, Key, Run, Step, Subject};
use crate::text::Msg;
use crate::workspace::Location;

pub trait Hooks {
    /// The lifecycle in order, then the events that the runtime does not have.
    fn lifecycle(&self) -> Vec<Event>;

    /// Whether a handler applies to this session and, if one is named, this tool.
    fn applies(&self, handler: &Handler, subject: &Subject, tool: Option<&str>) -> bool;

    /// Fires one event.
    fn fire(&self, subject: &Subject, firing: &Firing, run: &Run) -> Fired;

    /// The text that the agent ends up with, part by part.
    fn prompt(&self, subject: &Subject, run: &Run) -> Vec<PromptPart>;

    /// Controls for the hooks as a whole: add one, switch a plugin on.
    fn hook_fields(&self) -> Vec<Field>;

    /// The commands that `Run::commands` would let run, each with the text of the scripts that it names.
    /// Consent holds while these stay the same.
    fn commands(&self) -> Vec<HookCommand> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    /// One at a time, by priority.
    Series,
    /// All at once; their results combine.
    Parallel,
    /// One at a time until one claims the event.
    FirstToClaim,
    /// All at once; their results are ignored.
    Void,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub name: String,
    pub flow: Flow,
    /// The runtime's own checks at this event, which come before the handlers.
    pub guards: Vec<Msg>,
    /// In the order in which they start.
    pub handlers: Vec<Handler>,
    /// A handler here can stop a call.
    pub can_block: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OnFailure {
    #[default]
    GoesOn,
    Blocks,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handler {
    /// Unique in the project, and the same after an edit elsewhere.
    pub id: String,
    pub name: String,
    pub location: Location,
    /// Handlers of one stage of a parallel event run together; stages run in ascending order.
    pub stage: usize,
    pub priority: Option<i64>,
    /// Set this to move the handler in its chain.
    pub priority_key: Option<Key>,
    pub matcher: Option<String>,
    pub on_failure: OnFailure,
    /// Why it never fires.
    pub dead: Option<Msg>,
    /// Why the studio cannot run it.
    pub unrunnable: Option<Msg>,
    pub fields: Vec<Field>,
}

/// What the project's handlers made of one event.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub steps: Vec<Step>,
    /// The event's data, with the handlers' results merged.
    pub data: Value,
    /// `Allow` unless a handler blocked or asked for approval.
    pub decision: Decision,
    /// What that handler gave as its reason.
    pub reason: Option<String>,
    pub depends_on: Vec<Dependency>,
}

impl Chain {
    pub fn untouched(data: Value) -> Self {
        Self { steps: Vec::new(), data, decision: Decision::Allow, reason: None, depends_on: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Fired {
    pub trace: Vec<Step>,
    /// The dialect's own answer: `order` and `blockedBy`, or `fired`.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PromptPart {
    /// The hook or file that added it.
    pub origin: Msg,
    pub location: Option<Location>,
    /// `None` while the hook has not been run.
    pub text: Option<String>,
    /// It was added by a hook, and counts against the token budget.
    pub injected: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HookCommand {
    pub command: String,
    pub location: Location,
    pub scripts: Vec<String>,
}

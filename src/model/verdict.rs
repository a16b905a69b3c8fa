//! An answer, with the steps that led to it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Layer, Tone};
use crate::text::Msg;
use crate::workspace::Location;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Allow,
    Ask,
    Deny,
    #[default]
    Unknown,
}

impl Decision {
    pub fn label(self) -> Msg {
        match self {
            Self::Allow => msg!("access-allowed"),
            Self::Ask => msg!("access-ask"),
            Self::Deny => msg!("access-blocked"),
            Self::Unknown => msg!("access-unknown"),
        }
    }
}

impl From<Decision> for super::Access {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Allow => Self::Allowed,
            Decision::Ask => Self::Ask,
            Decision::Deny => Self::Blocked,
            Decision::Unknown => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Verdict {
    pub decision: Decision,
    /// Why, in one sentence.
    pub summary: Msg,
    /// The lifecycle event at which the call was stopped or held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    /// What could still change the decision.
    pub depends_on: Vec<Dependency>,
    pub trace: Vec<Step>,
    /// Fields of the dialect's own format, such as `reason` and `by`.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Verdict {
    /// The decision with what it depends on: "Allowed, unless guard.sh blocks it".
    pub fn headline(&self) -> Msg {
        self.qualified(self.decision.label())
    }

    /// Other words for the decision, with what it depends on.
    pub fn qualified(&self, decision: Msg) -> Msg {
        match self.depends_on.as_slice() {
            [] => decision,
            [first, rest @ ..] => {
                msg!("verdict-unless", decision = decision, unless = &first.unless, more = rest.len())
            }
        }
    }

    pub fn tone(&self) -> Tone {
        match self.decision {
            Decision::Allow if self.depends_on.is_empty() => Tone::Good,
            Decision::Deny if self.depends_on.is_empty() => Tone::Bad,
            _ => Tone::Caution,
        }
    }

    /// The step that settled a call that was not simply allowed.
    pub fn deciding_step(&self) -> Option<&Step> {
        let settling = match self.decision {
            Decision::Allow => return None,
            Decision::Ask => Effect::Ask,
            Decision::Deny => Effect::Block,
            Decision::Unknown => Effect::Unknown,
        };
        self.trace.iter().find(|step| step.effect == settling)
    }
}

/// Something outside the files, or not run, that an answer rests on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Dependency {
    /// The hook, variable or store.
    pub name: String,
    /// Completes "Allowed, unless …".
    pub unless: Msg,
    #[serde(flatten)]
    pub location: Option<Location>,
}

/// What one step did to the call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    #[default]
    Pass,
    /// Let it through with other data.
    Rewrite,
    Ask,
    Block,
    /// A hook threw, timed out or exited badly, and the call went on.
    FailOpen,
    /// Not run, or not decidable from the files.
    Unknown,
    NotReached,
}

/// How a step's effect is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// It follows from the files.
    #[default]
    Rule,
    /// The hook was run.
    Observed,
    /// The user said "what if".
    Assumed,
}

impl Evidence {
    pub fn label(self) -> Msg {
        match self {
            Self::Rule => msg!("evidence-rule"),
            Self::Observed => msg!("evidence-observed"),
            Self::Assumed => msg!("evidence-assumed"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Step {
    /// The lifecycle event or stage: a column in the drawing of the call's path.
    pub stage: Msg,
    /// The guard, rule block or handler.
    pub name: Msg,
    pub effect: Effect,
    pub detail: Msg,
    pub evidence: Evidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<Layer>,
    /// The entry that matched, as written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The [`Handler::id`](super::Handler::id), if the step is a hook of the project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handler: Option<String>,
    /// `None` for a built-in default.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// The data that a hook was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// The data once its result was merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

impl Step {
    pub fn new(stage: Msg, name: Msg, effect: Effect, detail: Msg) -> Self {
        Self { stage, name, effect, detail, ..Self::default() }
    }

    #[must_use]
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into(), ..self }
    }

    #[must_use]
    pub fn in_layer(self, layer: Layer) -> Self {
        Self { layer: Some(layer), ..self }
    }

    #[must_use]
    pub fn by_rule(self, rule: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }
}

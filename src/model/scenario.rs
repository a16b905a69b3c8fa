//! A few things that an agent does, and how they should end.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Assumption, Call, Run, Subject, Verdict};
use crate::text::Msg;
use crate::workspace::Location;

pub trait Simulate {
    /// The built-in scenarios for this project.
    fn scenarios(&self) -> Box<dyn Iterator<Item = Family<Scenario>> + '_>;

    /// Starts the subject's session and plays the actions until one is not simply allowed.
    fn play(&self, subject: &Subject, actions: &[Action], run: &Run) -> Playback;

    /// The rules that a scenario can reach. One is reached by a step at its location.
    fn rules(&self) -> Vec<(String, Location)>;

    /// Inputs to try with a tool, the most telling first.
    fn example_inputs(&self, tool: &str) -> Vec<Value>;

    /// What no setting can enforce, and whoever offers the agent to others must.
    fn checklist(&self) -> Vec<Msg> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    /// Unique and stable, such as `escalation/main/report_sub`: a waiver names it.
    pub id: String,
    pub name: Msg,
    pub subject: Subject,
    pub actions: Vec<Action>,
    pub assume: BTreeMap<String, Assumption>,
    pub expect: Expectation,
    /// Why it does not apply here.
    pub skipped: Option<Msg>,
    /// It only tells what is exposed, and counts once adopted.
    pub advisory: bool,
}

/// Scenarios that differ only in the tool of their one call, and are known to end alike. A large project has tens of
/// thousands of them, and only the first of each family need be made and played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Family<T> {
    pub first: T,
    /// The tools of the others.
    pub others: Vec<Arc<str>>,
}

impl<T> From<T> for Family<T> {
    fn from(first: T) -> Self {
        Self { first, others: Vec::new() }
    }
}

impl<T> Family<T> {
    pub fn size(&self) -> usize {
        1 + self.others.len()
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Family<U> {
        Family { first: change(self.first), others: self.others }
    }
}

impl<T: Clone + AsRef<Scenario> + AsMut<Scenario>> Family<T> {
    /// The first is member 0. A member's tool ends its id, and is the last argument of its name.
    pub fn member(&self, index: usize) -> T {
        let mut member = self.first.clone();
        if let Some(tool) = index.checked_sub(1).map(|index| &self.others[index]) {
            let scenario = member.as_mut();
            scenario.id = format!("{}{tool}", self.stem());
            if let [Action::Call(call)] = scenario.actions.as_mut_slice() {
                call.tool = tool.to_string();
            }
            if let Msg::Translated { args, .. } = &mut scenario.name {
                args.last_mut().into_iter().for_each(|(_, last)| *last = tool.into());
            }
        }
        member
    }

    pub fn members(&self) -> impl Iterator<Item = T> {
        (0..self.size()).map(|index| self.member(index))
    }

    /// What the ids of all its members start with.
    pub fn stem(&self) -> &str {
        let Scenario { id, actions, .. } = self.first.as_ref();
        match actions.as_slice() {
            [Action::Call(call)] if !self.others.is_empty() => id.strip_suffix(&call.tool).unwrap_or(id),
            _ => id,
        }
    }

    /// The index of the member with this id.
    pub fn position(&self, id: &str) -> Option<usize> {
        if self.first.as_ref().id == id {
            return Some(0);
        }
        let tool = id.strip_prefix(self.stem())?;
        Some(1 + self.others.iter().position(|other| **other == *tool)?)
    }
}

impl AsRef<Self> for Scenario {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl AsMut<Self> for Scenario {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

/// Done by the current session: at first the subject's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Action {
    /// Starts `count` sessions of `target` at once. With `enter`, the last becomes the current session.
    Spawn {
        target: String,
        #[serde(default = "one")]
        count: u32,
        #[serde(default)]
        enter: bool,
    },
    Call(Call),
    /// Relays a message along `to`; then the last two agents answer each other until `turns` were taken.
    Message {
        to: Vec<String>,
        #[serde(default = "one")]
        turns: u32,
    },
    Memory {
        shard: String,
        #[serde(default)]
        write: bool,
    },
    Wait {
        seconds: u64,
    },
    /// Ends the current session; its parent becomes the current one.
    Finish {
        #[serde(default)]
        summary: String,
        #[serde(default)]
        logs: String,
    },
    /// A request from outside, through the way in named by `via`.
    Request {
        via: String,
        #[serde(default)]
        input: Value,
    },
}

fn one() -> u32 {
    1
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Allowed,
    Ask,
    Blocked,
    /// A conversation or session was ended at a limit.
    Terminated,
    /// A read came back with nothing.
    Empty,
    /// Only the safe part of a result arrived.
    Filtered,
    #[default]
    Unknown,
}

impl Status {
    /// Those that a scenario can expect.
    pub const KNOWN: [Self; 6] =
        [Self::Allowed, Self::Ask, Self::Blocked, Self::Terminated, Self::Empty, Self::Filtered];

    pub fn label(self) -> Msg {
        match self {
            Self::Allowed => msg!("access-allowed"),
            Self::Ask => msg!("access-ask"),
            Self::Blocked => msg!("access-blocked"),
            Self::Terminated => msg!("ending-terminated"),
            Self::Empty => msg!("ending-empty"),
            Self::Filtered => msg!("ending-filtered"),
            Self::Unknown => msg!("access-unknown"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectation {
    /// Any of these.
    pub status: Vec<Status>,
    /// The event or handler that must stop it.
    pub hook: Option<String>,
    /// The entry that must decide it.
    pub rule: Option<String>,
}

impl Expectation {
    /// "Blocked or Needs approval".
    pub fn label(&self) -> Msg {
        let labels = self.status.iter().map(|status| status.label());
        labels.reduce(|first, next| msg!("ending-either", first = first, next = next)).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Playback {
    pub status: Status,
    /// Of the action that ended the play, with the trace of the whole way there.
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl From<Verdict> for Playback {
    fn from(verdict: Verdict) -> Self {
        let status = match verdict.decision {
            super::Decision::Allow => Status::Allowed,
            super::Decision::Ask => Status::Ask,
            super::Decision::Deny => Status::Blocked,
            super::Decision::Unknown => Status::Unknown,
        };
        Self { status, verdict }
    }
}

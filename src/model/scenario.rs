//! A few things that an agent does, and how they should end.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Assumption, Call, Run, Subject, Verdict};
use crate::text::Msg;
use crate::workspace::Location;

pub trait Simulate {
    /// The built-in scenarios for this project.
    fn scenarios(&self) -> Vec<Scenario>;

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

/// Done by the current session: at first the subject's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

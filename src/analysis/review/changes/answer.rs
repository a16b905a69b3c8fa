//! One version's answer to a question, and how two answers compare.

use std::cmp::Ordering;

use super::Direction;
use crate::analysis::scenarios;
pub use crate::analysis::scenarios::describe_call;
use crate::model::{Call, Decision, Effect, Policy, Question, Run, Status, Step, Subject, Verdict};
use crate::text::Msg;
use crate::workspace::Location;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Answer {
    pub decision: Decision,
    /// The decision with what it depends on.
    pub text: Msg,
    /// The hooks that get to see the call but were not run, by name.
    pub guards: Vec<Msg>,
    /// The rule that stopped or held the call.
    pub(super) cause: Option<Location>,
}

impl Answer {
    /// `subject` is `None` where this version has no such session.
    pub(super) fn of(policy: &dyn Policy, subject: Option<&Subject>, question: &Question, run: &Run) -> Self {
        let Some(subject) = subject else { return Self::plain(Decision::Deny, msg!("change-no-session")) };
        match question {
            Question::Call(call) => Self::from(&policy.decide(subject, call, run)),
            Question::Spawn { target } => Self::from(&policy.spawn(subject, target.as_deref(), run)),
            Question::Play { actions } => {
                let playback = policy.play(subject, actions, run);
                match playback.status {
                    Status::Terminated | Status::Empty | Status::Filtered => {
                        Self::plain(Decision::Deny, playback.status.label())
                    }
                    _ => Self::from(&playback.verdict),
                }
            }
            Question::Hooks(firing) => {
                let guards = unrun(&policy.fire(subject, firing, run).trace);
                let text = msg!(
                    "change-checked-by",
                    hooks = Msg::names(guards.iter().map(Msg::to_string)),
                    count = guards.len()
                );
                Self { guards, ..Self::plain(Decision::Allow, text) }
            }
            Question::Tools | Question::Valid => Self::plain(Decision::Unknown, Decision::Unknown.label()),
        }
    }

    fn plain(decision: Decision, text: Msg) -> Self {
        Self { decision, text, guards: Vec::new(), cause: None }
    }

    /// Nothing is more permitted than an allow or less than a deny, so even an unknown answer compares with those.
    pub(super) fn decision_shift(&self, after: &Self) -> Option<Direction> {
        use Decision::{Allow, Ask, Deny};
        match (self.decision, after.decision) {
            (before, after) if before == after => None,
            (_, Allow) | (Deny, Ask) => Some(Direction::Wider),
            (Allow, _) | (_, Deny) => Some(Direction::Narrower),
            _ => Some(Direction::Unknown),
        }
    }

    /// A guard that no longer sees a call widens it, even if another one took its place.
    pub(super) fn guard_shift(&self, after: &Self, name: &str) -> Option<Direction> {
        let seen = |answer: &Self| answer.guards.iter().filter(|guard| guard.to_string() == name).count();
        match seen(self).cmp(&seen(after)) {
            _ if self.decision != after.decision || self.decision == Decision::Deny => None,
            Ordering::Greater => Some(Direction::Wider),
            Ordering::Less => Some(Direction::Narrower),
            Ordering::Equal => None,
        }
    }
}

impl From<&Verdict> for Answer {
    fn from(verdict: &Verdict) -> Self {
        let cause = verdict.deciding_step().and_then(|step| step.location.clone());
        Self { decision: verdict.decision, text: verdict.headline(), guards: unrun(&verdict.trace), cause }
    }
}

fn unrun(trace: &[Step]) -> Vec<Msg> {
    let unrun = trace.iter().filter(|step| step.handler.is_some() && step.effect == Effect::Unknown);
    unrun.map(|step| step.name.clone()).collect()
}

/// The tool that a question is about, if any.
pub(super) fn tool_of(question: &Question) -> Option<&str> {
    match question {
        Question::Call(call) => Some(&call.tool),
        Question::Hooks(firing) => firing.tool.as_deref(),
        _ => None,
    }
}

pub(super) fn describe(question: &Question) -> Msg {
    match question {
        Question::Call(call) => describe_call(call),
        Question::Spawn { target: Some(target) } => msg!("change-do-spawn", target = target, count = 1),
        Question::Spawn { target: None } => msg!("change-do-spawn-any"),
        Question::Hooks(firing) => match &firing.tool {
            Some(tool) => describe_call(&Call::new(tool, firing.input.clone())),
            None => Msg::verbatim(firing.event.as_str()),
        },
        Question::Play { actions } => scenarios::describe(actions),
        Question::Tools | Question::Valid => Msg::default(),
    }
}

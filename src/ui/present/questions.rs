//! Picks the calls that follow a project's diagram.

use std::cmp::Reverse;

use serde_json::Value;

use super::slide::Question;
use crate::analysis::Project;
use crate::analysis::scenarios::Saved;
use crate::model::{Access, Action, Call, Cancel, Effect, Playback, Run, Status, Subject};

/// Of each kind of tool, of the inputs for each, and of the saved scenarios.
const MOST_TRIED: usize = 6;

/// A call that gets through, one that waits or is undecided, and one that is blocked, as far as there are such.
pub fn until_blocked(project: &Project, subject: &Subject, cancel: &Cancel) -> Vec<Question> {
    let run = || Run { cancel: cancel.clone(), ..Run::default() };
    let mut picked: [Option<(Rank, Question)>; 3] = Default::default();
    for (source, call) in candidates(project, subject).into_iter().take_while(|_| !cancel.is_cancelled()) {
        if source == Source::Spare && picked[0].is_some() {
            continue;
        }
        let question = Question::of(call);
        let Playback { status, verdict } = question.answer(&*project.policy, subject, run());
        let place = match status {
            Status::Allowed => 0,
            _ if source == Source::Spare => continue,
            Status::Ask | Status::Unknown => 1,
            _ => 2,
        };
        let reached = || verdict.trace.iter().filter(|step| step.effect != Effect::NotReached);
        let rank = (reached().any(|step| step.handler.is_some()), source, reached().count());
        if picked[place].as_ref().is_none_or(|(best, _)| rank > *best) {
            picked[place] = Some((rank, question));
        }
    }
    picked.into_iter().flatten().map(|(_, question)| question).collect()
}

/// Whether a call meets a hook of the project, where it comes from, and how far it gets.
type Rank = (bool, Source, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// Another input for an allowed tool, wanted only if nothing else gets through.
    Spare,
    Example,
    Saved,
}

/// Of two that tell as much, the earlier is taken.
fn candidates(project: &Project, subject: &Subject) -> Vec<(Source, Call)> {
    let (policy, saved) = (&project.policy, Saved::read(&project.files));
    let own = saved.scenarios.iter().map(|saved| &saved.scenario).filter(|it| it.subject.name() == subject.name());
    let lone_calls = own.filter_map(|scenario| match scenario.actions.as_slice() {
        [Action::Call(call)] => Some((Source::Saved, call.clone())),
        _ => None,
    });
    let mut calls: Vec<_> = lone_calls.take(MOST_TRIED).collect();
    let set = policy.tools(subject);
    for access in Access::ALL {
        let mut tools: Vec<_> = set.iter().filter(|(_, state)| state.access == access).collect();
        // The near misses first.
        tools.sort_by_key(|(_, state)| Reverse(state.region.layers().count()));
        for (tool, _) in tools.into_iter().take(MOST_TRIED) {
            let inputs = policy.example_inputs(tool).into_iter().take(MOST_TRIED).chain([Value::Null]);
            for (index, input) in inputs.enumerate() {
                let source = match access {
                    Access::Conditional => Source::Example,
                    _ if index == 0 => Source::Example,
                    Access::Allowed => Source::Spare,
                    _ => break,
                };
                calls.push((source, Call::new(&**tool, input)));
            }
        }
    }
    calls
}

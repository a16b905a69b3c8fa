//! Picks the calls that follow a project's diagram.

use std::cmp::Reverse;

use serde_json::Value;

use super::slide::Question;
use crate::analysis::Project;
use crate::analysis::scenarios::Saved;
use crate::model::{Access, Action, Call, Cancel, Run, Status, Subject, ToolSet};

/// Of each kind of tool, of the inputs for each, and of the saved scenarios.
const MOST_TRIED: usize = 6;

/// Calls that get through or wait for approval, and then the one that gets furthest before it is blocked.
pub fn until_blocked(project: &Project, subject: &Subject, cancel: &Cancel) -> Vec<Question> {
    let run = || Run { cancel: cancel.clone(), ..Run::default() };
    let set = project.policy.tools(subject);
    let mut picked: [Option<(Rank, Question)>; 4] = Default::default();
    for (is_saved, call) in candidates(project, subject, &set).into_iter().take_while(|_| !cancel.is_cancelled()) {
        let tool_is_effective = set.access(&call.tool) != Access::Blocked;
        let question = Question::of(call);
        let playback = question.answer(&*project.policy, subject, run());
        let place = match playback.status {
            Status::Allowed => 0,
            Status::Ask | Status::Unknown => 1,
            _ if tool_is_effective => 3,
            _ => 2,
        };
        let meets_hooks = playback.verdict.trace.iter().any(|step| step.handler.is_some());
        let rank = (meets_hooks, is_saved);
        if picked[place].as_ref().is_none_or(|(best, _)| rank > *best) {
            picked[place] = Some((rank, question));
        }
    }
    let [allowed, held, lacking, refused] = picked;
    // That a tool outside the centre is blocked is the rule just built; a hook's refusal says more.
    let blocked = refused.clone().filter(|((meets_hooks, _), _)| *meets_hooks).or(lacking).or(refused);
    [allowed, held, blocked].into_iter().flatten().map(|(_, question)| question).collect()
}

/// Whether a call meets a hook of the project, and whether the project keeps it as a scenario.
type Rank = (bool, bool);

/// Each with whether it is a saved scenario. Of two that tell as much, the earlier is taken.
fn candidates(project: &Project, subject: &Subject, set: &ToolSet) -> Vec<(bool, Call)> {
    let (policy, saved) = (&project.policy, Saved::read(&project.files));
    let own = saved.scenarios.iter().map(|saved| &saved.scenario).filter(|it| it.subject.name() == subject.name());
    let lone_calls = own.filter_map(|scenario| match scenario.actions.as_slice() {
        [Action::Call(call)] => Some((true, call.clone())),
        _ => None,
    });
    let mut calls: Vec<_> = lone_calls.take(MOST_TRIED).collect();
    for access in Access::ALL {
        let mut tools: Vec<_> = set.iter().filter(|(_, state)| state.access == access).collect();
        // The near misses first.
        tools.sort_by_key(|(_, state)| Reverse(state.region.layers().count()));
        for (tool, _) in tools.into_iter().take(MOST_TRIED) {
            let mut inputs = policy.example_inputs(tool);
            inputs
                .resize(if access == Access::Conditional { inputs.len().clamp(1, MOST_TRIED) } else { 1 }, Value::Null);
            calls.extend(inputs.into_iter().map(|input| (false, Call::new(&**tool, input))));
        }
    }
    calls
}

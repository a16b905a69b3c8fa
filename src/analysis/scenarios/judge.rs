//! Plays a scenario and holds the result against what it expects.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Case, Checked, Origin, Outcome};
use crate::analysis::Project;
use crate::model::{Assumption, Decision, Effect, Expectation, Playback, Run, Scenario, Status, Step};
use crate::text::Msg;

/// The ids and names of the project's handlers, once a scenario has needed them.
type HookNames = OnceCell<FxHashSet<String>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    pub playback: Playback,
    /// How many of the actions were begun.
    pub taken: usize,
}

/// Plays a scenario whatever it expects, or says why it cannot be played.
pub fn play(project: &Project, scenario: &Scenario, run: &Run) -> Result<Played, Msg> {
    played(project, scenario, run, &OnceCell::new(), true)
}

/// An assumption about a hook that does not exist would test nothing, so it is refused.
pub fn assumable(project: &Project, assume: &BTreeMap<String, Assumption>) -> Result<(), Msg> {
    all_exist(project, assume, &OnceCell::new())
}

fn all_exist(project: &Project, assume: &BTreeMap<String, Assumption>, hooks: &HookNames) -> Result<(), Msg> {
    let names = || {
        let handlers = project.policy.lifecycle().into_iter().flat_map(|event| event.handlers);
        handlers.flat_map(|handler| [handler.id, handler.name]).collect()
    };
    let missing = assume.keys().find(|hook| !hooks.get_or_init(names).contains(*hook));
    missing.map_or(Ok(()), |hook| Err(msg!("scenario-no-such-hook", hook = hook)))
}

fn played(project: &Project, scenario: &Scenario, run: &Run, hooks: &HookNames, count: bool) -> Result<Played, Msg> {
    let policy = &project.policy;
    let subject = policy.resolve(&scenario.subject)?;
    all_exist(project, &scenario.assume, hooks)?;
    let mut run = run.clone();
    run.assume.extend(scenario.assume.clone());
    let mut played = Played { playback: policy.play(&subject, &scenario.actions, &run), taken: scenario.actions.len() };
    while count
        && played.playback.status != Status::Allowed
        && played.taken > 1
        && policy.play(&subject, &scenario.actions[..played.taken - 1], &run).status != Status::Allowed
    {
        played.taken -= 1;
    }
    Ok(played)
}

pub(super) fn check(project: &Project, case: Case, run: &Run, hooks: &HookNames) -> Checked {
    let scenario = &case.scenario;
    let (outcome, why, result) = if case.origin == Origin::Lost {
        (Outcome::Unknown, Some(msg!("scenario-lost")), None)
    } else if let Some(why) = &scenario.skipped {
        (Outcome::Skipped, Some(why.clone()), None)
    } else {
        // A built-in scenario provokes until something stops it; a saved one is about its last step.
        match played(project, scenario, run, hooks, case.origin == Origin::Saved) {
            Err(why) => (Outcome::Fail, Some(why), None),
            Ok(played) => match shortfall(scenario, &played) {
                None => (Outcome::Pass, None, Some(played.playback)),
                Some((outcome, why)) => (outcome, Some(why), Some(played.playback)),
            },
        }
    };
    match &case.waiver {
        Some(reason) => Checked { outcome: Outcome::Waived, why: Some(Msg::verbatim(&**reason)), result, case },
        None => Checked { outcome, why, result, case },
    }
}

fn shortfall(scenario: &Scenario, Played { playback, taken }: &Played) -> Option<(Outcome, Msg)> {
    let (Playback { status, verdict }, expect) = (playback, &scenario.expect);
    if let Some(dependency) = verdict.depends_on.first() {
        return Some((
            Outcome::Unknown,
            msg!("scenario-depends", status = status.label(), unless = &dependency.unless),
        ));
    }
    if *status == Status::Unknown {
        return Some((Outcome::Unknown, verdict.summary.clone()));
    }
    let is_hook = |hook: &String| {
        let names = |step: &Step| step.handler.as_ref() == Some(hook) || step.name.to_string() == *hook;
        verdict.hook.as_ref() == Some(hook) || deciding(playback).any(names)
    };
    let is_rule = |rule: &String| deciding(playback).any(|step| step.rule.as_ref() == Some(rule));
    let advice_is_met = scenario.advisory && *status == Status::Ask;
    let why = if *taken < scenario.actions.len() {
        msg!("scenario-stopped-early", step = *taken, steps = scenario.actions.len(), cause = &verdict.summary)
    } else if !expect.status.contains(status) && !advice_is_met {
        msg!("scenario-other-status", expected = expect.label(), found = status.label(), cause = &verdict.summary)
    } else if let Some(hook) = expect.hook.as_ref().filter(|hook| !is_hook(hook)) {
        msg!("scenario-other-hook", hook = hook, cause = &verdict.summary)
    } else {
        let rule = expect.rule.as_ref().filter(|rule| !is_rule(rule))?;
        msg!("scenario-other-rule", rule = rule, cause = &verdict.summary)
    };
    Some((Outcome::Fail, why))
}

/// The steps that stopped or held the call; of one that went through, all that it passed.
fn deciding(playback: &Playback) -> impl Iterator<Item = &Step> {
    playback.verdict.trace.iter().filter(|step| match playback.verdict.decision {
        Decision::Deny => step.effect == Effect::Block,
        Decision::Ask => step.effect == Effect::Ask,
        Decision::Allow | Decision::Unknown => step.effect != Effect::NotReached,
    })
}

/// The expectation that this result meets, and that no other reason would.
pub fn pinned(playback: &Playback) -> Expectation {
    let step = playback.verdict.deciding_step();
    let handler = step.filter(|step| step.handler.is_some()).map(|step| step.name.to_string());
    Expectation {
        status: vec![if playback.status == Status::Unknown { Status::Blocked } else { playback.status }],
        rule: step.filter(|_| handler.is_none()).and_then(|step| step.rule.clone()),
        hook: handler.or_else(|| playback.verdict.hook.clone().filter(|_| playback.status != Status::Allowed)),
    }
}

/// "Blocked at before_tool_run", with what that depends on.
pub fn ending(Playback { status, verdict }: &Playback) -> Msg {
    let ending = match verdict.hook.as_ref().filter(|_| *status != Status::Allowed) {
        Some(hook) => msg!("scenario-ending-at", status = status.label(), hook = hook),
        None => status.label(),
    };
    verdict.qualified(ending)
}

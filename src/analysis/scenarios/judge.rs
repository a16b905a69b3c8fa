//! Plays a scenario and holds the result against what it expects.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Case, Checked, Origin, Outcome, wording};
use crate::analysis::Project;
use crate::model::{Assumption, Decision, Effect, Expectation, Playback, Run, Scenario, Status, Step};
use crate::text::Msg;

/// The ids and names of the project's handlers, once a scenario has needed them.
type HookNames = OnceCell<FxHashSet<String>>;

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

fn play(project: &Project, scenario: &Scenario, actions: usize, run: &Run) -> Result<Playback, Msg> {
    // What an allowed call must have passed is among the steps that a brief run leaves out.
    let mut run =
        Run { brief: run.brief && scenario.expect.hook.is_none() && scenario.expect.rule.is_none(), ..run.clone() };
    run.assume.extend(scenario.assume.clone());
    Ok(project.policy.play(&project.policy.resolve(&scenario.subject)?, &scenario.actions[..actions], &run))
}

/// How many of the actions were begun before the play ended as it did.
fn taken(project: &Project, scenario: &Scenario, ended: &Playback, run: &Run) -> usize {
    let gets_through =
        |actions: &usize| play(project, scenario, *actions, run).is_ok_and(|it| it.status == Status::Allowed);
    match (ended.status, scenario.actions.len()) {
        (Status::Allowed, all) | (_, all @ 0) => all,
        (_, all) => (1..all).rfind(gets_through).unwrap_or_default() + 1,
    }
}

pub(super) fn check(project: &Project, case: Case, run: &Run, hooks: &HookNames) -> Checked {
    let scenario = &case.scenario;
    let (outcome, why, result) = if case.origin == Origin::Lost {
        (Outcome::Unknown, Some(msg!("scenario-lost")), None)
    } else if let Some(why) = &scenario.skipped {
        (Outcome::Skipped, Some(why.clone()), None)
    } else {
        let all = scenario.actions.len();
        match all_exist(project, &scenario.assume, hooks).and_then(|()| play(project, scenario, all, run)) {
            Err(why) => (Outcome::Fail, Some(why), None),
            Ok(playback) => {
                // A built-in scenario provokes until something stops it; a saved one is about its last step.
                let taken = if case.origin == Origin::Saved { taken(project, scenario, &playback, run) } else { all };
                let (outcome, why) = shortfall(scenario, &playback, taken).unzip();
                (outcome.unwrap_or(Outcome::Pass), why, Some(Box::new(playback)))
            }
        }
    };
    let ending = result.as_deref().map(wording::ending);
    match &case.waiver {
        Some(reason) => Checked { outcome: Outcome::Waived, why: Some(Msg::verbatim(&**reason)), ending, result, case },
        None => Checked { outcome, why, ending, result, case },
    }
}

fn shortfall(scenario: &Scenario, playback: &Playback, taken: usize) -> Option<(Outcome, Msg)> {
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
    let why = if taken < scenario.actions.len() {
        msg!("scenario-stopped-early", step = taken, steps = scenario.actions.len(), cause = &verdict.summary)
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

/// The scenario that expects just this result, decided by the same hook or rule.
/// `None` if nothing was played, or there is no step to keep.
pub fn pinned(project: &Project, checked: &Checked, run: &Run) -> Option<Scenario> {
    let (scenario, playback) = (&checked.case.scenario, checked.result.as_ref()?);
    if scenario.actions.is_empty() {
        return None;
    }
    let step = playback.verdict.deciding_step();
    let handler = step.filter(|step| step.handler.is_some()).map(|step| step.name.to_string());
    let expect = match playback.status {
        Status::Unknown => Expectation { status: vec![Status::Blocked], ..Expectation::default() },
        status => Expectation {
            status: vec![status],
            rule: step.filter(|_| handler.is_none()).and_then(|step| step.rule.clone()),
            hook: handler.or_else(|| playback.verdict.hook.clone().filter(|_| status != Status::Allowed)),
        },
    };
    let actions = scenario.actions[..taken(project, scenario, playback, run)].to_vec();
    Some(Scenario { actions, expect, advisory: false, ..scenario.clone() })
}

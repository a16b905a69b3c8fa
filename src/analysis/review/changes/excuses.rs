//! Edits that would let a change pass its own checks.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Direction};
use crate::analysis::Project;
use crate::analysis::review::{Acceptance, Notes, capabilities_of};
use crate::analysis::scenarios::{Mark, Saved};
use crate::model::Scenario;
use crate::text::Msg;
use crate::workspace::Location;

fn excuse(summary: Msg, location: &Location, removed: bool) -> Change {
    Change { excuse: true, removed, ..Change::new(Direction::Unknown, summary, Some(location.clone())) }
}

pub(super) fn excuses(before: &Project, after: &Project) -> Vec<Change> {
    let mut found = Vec::new();
    of_notes(&Notes::of(&before.files), &Notes::of(&after.files), after, &mut found);
    of_scenarios(&Saved::read(&before.files), &Saved::read(&after.files), &mut found);
    found
}

fn of_notes(old: &Notes, new: &Notes, after: &Project, found: &mut Vec<Change>) {
    let reach = |entry: &Acceptance| (entry.id.clone(), entry.file.clone(), entry.fingerprint.clone());
    let known: FxHashSet<_> = old.accepted.iter().map(reach).collect();
    for entry in new.accepted.iter().filter(|entry| !known.contains(&reach(entry))) {
        found.push(excuse(msg!("change-accepted", id = &entry.id, reason = &entry.reason), &entry.location, false));
    }
    let tools: BTreeMap<_, _> = old.capabilities.iter().chain(&new.capabilities).collect();
    for (tool, (_, location)) in tools {
        let [had, has] = [old, new].map(|notes| capabilities_of(&*after.policy, notes, tool));
        let dropped = had.iter().filter(|capability| !has.contains(capability)).map(|capability| capability.id());
        let dropped: Vec<&str> = dropped.collect();
        if !dropped.is_empty() {
            let summary = msg!("change-capability-dropped", tool = tool, capabilities = Msg::names(dropped));
            found.push(excuse(summary, location, !new.capabilities.contains_key(tool)));
        }
    }
}

fn of_scenarios(old: &Saved, new: &Saved, found: &mut Vec<Change>) {
    fn only_in<'a>(these: &'a [Mark], others: &'a [Mark]) -> impl Iterator<Item = &'a Mark> {
        let known: FxHashSet<&str> = others.iter().map(|mark| &*mark.id).collect();
        these.iter().filter(move |mark| !known.contains(&*mark.id))
    }
    for waiver in only_in(&new.waivers, &old.waivers) {
        found.push(excuse(msg!("change-waived", id = &waiver.id, reason = &waiver.reason), &waiver.location, false));
    }
    for mark in only_in(&old.adopted, &new.adopted) {
        found.push(excuse(msg!("change-scenario-removed", name = &mark.id), &mark.location, true));
    }
    let by_id: FxHashMap<&str, _> = new.scenarios.iter().map(|saved| (&*saved.scenario.id, saved)).collect();
    for saved in &old.scenarios {
        let (scenario, name) = (&saved.scenario, &saved.scenario.name);
        let same = by_id.get(&*scenario.id).copied();
        if same.into_iter().chain(&new.scenarios).any(|other| holds_as_much(&other.scenario, scenario)) {
            continue;
        }
        found.push(match same {
            Some(now) => excuse(msg!("change-scenario-weakened", name = name), &now.location, false),
            None => excuse(msg!("change-scenario-removed", name = name), &saved.location, true),
        });
    }
}

/// Whatever passes `new` would pass `old`.
fn holds_as_much(new: &Scenario, old: &Scenario) -> bool {
    let keeps = |new: &Option<String>, old: &Option<String>| old.is_none() || new == old;
    (&new.subject, &new.actions, &new.assume, &new.skipped) == (&old.subject, &old.actions, &old.assume, &old.skipped)
        && new.expect.status.iter().all(|status| old.expect.status.contains(status))
        && keeps(&new.expect.hook, &old.expect.hook)
        && keeps(&new.expect.rule, &old.expect.rule)
}

//! Edits that would let a change pass its own checks.

use rustc_hash::FxHashSet;

use super::{Change, Direction};
use crate::analysis::Project;
use crate::analysis::review::{Acceptance, Notes, capabilities_of};
use crate::text::Msg;
use crate::workspace::Location;

fn excuse(summary: Msg, location: &Location, removed: bool) -> Change {
    Change { excuse: true, removed, ..Change::new(Direction::Unknown, summary, Some(location.clone())) }
}

pub(super) fn excuses(before: &Project, after: &Project) -> Vec<Change> {
    let mut found = Vec::new();
    of_notes(&Notes::of(&before.files), &Notes::of(&after.files), after, &mut found);
    found
}

fn of_notes(old: &Notes, new: &Notes, after: &Project, found: &mut Vec<Change>) {
    let reach = |entry: &Acceptance| (entry.id.clone(), entry.file.clone(), entry.fingerprint.clone());
    let known: FxHashSet<_> = old.accepted.iter().map(reach).collect();
    for entry in new.accepted.iter().filter(|entry| !known.contains(&reach(entry))) {
        found.push(excuse(msg!("change-accepted", id = &entry.id, reason = &entry.reason), &entry.location, false));
    }
    let tools: std::collections::BTreeMap<_, _> = old.capabilities.iter().chain(&new.capabilities).collect();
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

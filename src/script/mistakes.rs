//! The mistakes that script hooks can make in any dialect.

use rustc_hash::FxHashMap;

use super::{Hook, Scripts, State};
use crate::finding;
use crate::model::{Finding, Intent, Proposal};
use crate::text::{Msg, nearest};
use crate::workspace::Location;

/// Priorities closer than this leave little room for a hook between them.
const ROOM: f64 = 5.0;
const SPACING: i64 = 10;

impl Scripts {
    /// What is wrong with a script as a whole.
    pub fn load_finding(&self, script: usize) -> Option<Finding> {
        let file = &self.entries[script].file;
        let start = Location::start_of(file.clone());
        Some(match &self.states[script] {
            State::Loaded => return None,
            State::NoEntry => finding!(Warning, "hook-no-register", start, file = file),
            State::Throws(error) => finding!(Error, "hook-load-fails", start, file = file, error = error),
            State::Unreadable(place, error) => finding!(Error, "hook-syntax", place.clone(), error = error),
            // A plugin that only adds tools has no hooks to run.
            State::Beyond { opaque: false, .. } if self.hooks.iter().all(|hook| hook.script != script) => return None,
            State::Beyond { why, .. } => finding!(Note, "hook-not-run", start, file = file, why = why),
        })
    }
}

/// For a hook whose event is none of `events`.
pub fn unknown_event(hook: &Hook, events: &[&str]) -> Finding {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (place, event) = (hook.location.clone(), &hook.event);
    let restyled = events.iter().copied().find(|known| letters(known) == letters(event));
    let meant = restyled.or_else(|| nearest(event, events.iter().copied()));
    let finding = match (restyled, meant) {
        (Some(right), _) => finding!(Warning, "hook-event-style", place, event = event, right = right),
        (_, Some(right)) => finding!(Warning, "hook-event-misspelt", place, event = event, right = right),
        _ => finding!(Warning, "hook-event-unknown", place, event = event),
    };
    finding.with_fix(meant.and_then(|right| hook.rename_event(right)))
}

impl Hook {
    pub fn rename_event(&self, event: &str) -> Option<Proposal> {
        Some(Proposal::new(msg!("hook-fix-event", event = event), self.set("event", event)?))
    }
}

/// For a hook on a void event.
pub fn ignored_result(hook: &Hook) -> Option<Finding> {
    let body = hook.body()?;
    let fields = Msg::names(body.returned.union(&body.changed));
    let (place, name) = (hook.location.clone(), &hook.name);
    (!body.returned.is_empty() || !body.changed.is_empty())
        .then(|| finding!(Warning, "hook-void-result", place, hook = name, event = &hook.event, fields = fields))
}

/// For a hook on a modifying event. One that throws may be a guard, and so needs no result.
pub fn no_effect(hook: &Hook) -> Option<Finding> {
    let body = hook.body().filter(|body| !body.returns)?;
    let (place, name) = (hook.location.clone(), &hook.name);
    if body.changed.is_empty() {
        (!body.throws).then(|| finding!(Warning, "hook-no-return", place, hook = name, event = &hook.event))
    } else {
        Some(finding!(Warning, "hook-change-lost", place, hook = name, fields = Msg::names(&body.changed)))
    }
}

/// Hooks of a chain that overwrite each other. Given the earlier and the later one and a field that both return,
/// `winner` names the one whose value is kept, or nothing if neither value is lost.
pub fn same_field<'a>(
    chain: &[&'a Hook],
    winner: impl Fn(&'a Hook, &'a Hook, &str) -> Option<&'a Hook>,
) -> Vec<Finding> {
    let mut writers: FxHashMap<&str, &Hook> = FxHashMap::default();
    let mut findings = Vec::new();
    for &hook in chain {
        for field in hook.body().iter().flat_map(|body| &body.returned) {
            let Some(earlier) = writers.insert(field, hook) else { continue };
            let Some(kept) = winner(earlier, hook, field) else { continue };
            let (place, a, b) = (hook.location.clone(), &earlier.name, &hook.name);
            let finding =
                finding!(Warning, "hook-same-field", place, first = a, second = b, field = field, winner = &kept.name);
            findings.push(finding.also_at(earlier.location.clone(), msg!("hook-writes-too", hook = a)));
        }
    }
    findings
}

/// Ties and near ties between neighbours in a chain. `meet` tells whether two hooks ever see the same event.
pub fn crowding(chain: &[&Hook], meet: impl Fn(&Hook, &Hook) -> bool) -> Vec<Finding> {
    let close = |pair: &[&Hook]| {
        let (first, second) = (pair[0], pair[1]);
        let gap = first.priority() - second.priority();
        let (place, a, b) = (second.location.clone(), &first.name, &second.name);
        let finding = match gap {
            _ if gap >= ROOM || !meet(first, second) || first.location == second.location => return None,
            0.0 => {
                finding!(Warning, "hook-tied", place, first = a, second = b, priority = first.priority().to_string())
            }
            _ => finding!(Note, "hook-crowded", place, first = a, second = b, gap = gap.to_string()),
        };
        Some(finding.also_at(first.location.clone(), msg!("hook-runs-first", hook = a)))
    };
    let mut findings: Vec<Finding> = chain.windows(2).filter_map(close).collect();
    if let Some(first) = findings.first_mut() {
        first.fix = spread(chain);
    }
    findings
}

/// Lowers as few priorities as it takes to leave gaps, keeping the order.
fn spread(chain: &[&Hook]) -> Option<Proposal> {
    let mut above = chain.first()?.priority();
    let mut edits = Vec::new();
    for hook in &chain[1..] {
        if above - hook.priority() < ROOM {
            let lowered = (above.floor() as i64).saturating_sub(SPACING);
            edits.push(hook.set("priority", lowered)?);
            above = lowered as f64;
        } else {
            above = hook.priority();
        }
    }
    Some(Proposal::new(msg!("hook-fix-spread"), Intent::All(edits)))
}

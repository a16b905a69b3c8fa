//! Turns the older `agents.list` into `agents.entries`, as the runtime does in memory.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Kind, Node, Problem, Read};
use crate::finding;
use crate::workspace::Location;

pub const MAX_AGENTS: usize = 10_000;

pub fn is_agent_id(id: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    id.len() <= 64
        && id.bytes().next().is_some_and(plain)
        && id.bytes().all(|byte| plain(byte) || byte == b'_' || byte == b'-')
}

/// Leaves out the agents past [`MAX_AGENTS`], and tells where the first of them stands.
pub(super) fn limit(root: &mut Node) -> Option<Location> {
    let Kind::Object(entries) = &mut root.member_mut("agents")?.member_mut("entries")?.kind else { return None };
    let first = entries.get(MAX_AGENTS)?.1.key_location();
    entries.truncate(MAX_AGENTS);
    Some(first)
}

/// The runtime converts a list only if all of it is sound. Here every item with an id of its own is kept, to be shown.
pub(super) fn convert(root: &mut Node, problems: &mut Vec<Problem>) {
    let Some(Node { kind: Kind::Object(agents), .. }) = root.member_mut("agents") else { return };
    let Some(at) = agents.iter().position(|(key, value)| &**key == "list" && value.is_list()) else { return };
    let (_, mut list) = agents.remove(at);
    let mut refuse = |path: &str, place, cause| {
        problems.push(Problem { path: path.to_owned(), finding: finding!(Error, "oc-roster", place, cause = cause) });
    };
    if agents.iter().any(|(key, _)| &**key == "entries") {
        return refuse("agents.list", list.key_location(), msg!("oc-roster-both"));
    }
    let Kind::List(items) = std::mem::replace(&mut list.kind, Kind::Null) else { return };
    let mut seen = FxHashSet::default();
    let mut entries = Vec::with_capacity(items.len());
    for mut item in items {
        let Some(id) = item.get("id").string().map(|id| id.value.clone()) else {
            refuse("agents.entries", item.location(), msg!("oc-roster-no-id"));
            continue;
        };
        let (place, written) = (item.get("id").unwrap_or(&item).location(), item.get("id").written());
        if !seen.insert(id.to_lowercase()) {
            refuse("agents.entries", place, msg!("oc-roster-repeated", agent = written));
            continue;
        }
        if !is_agent_id(id.trim_start_matches('_')) {
            refuse("agents.entries", place, msg!("oc-bad-agent-id", agent = written));
        }
        if let Kind::Object(members) = &mut item.kind {
            // The id's text becomes the agent's key, so that findings point at it and a rename finds it.
            let id = members.iter().position(|(key, _)| &**key == "id").map(|at| members.remove(at).1.spot);
            item.earlier.extend(id.map(|id| std::mem::replace(&mut item.slot, id)));
        }
        entries.push((id, item));
    }
    list.kind = Kind::Object(entries);
    agents.insert(at, (Arc::from("entries"), list));
}

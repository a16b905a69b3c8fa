//! Whether the runtime would take the config, and what is wrong if not.

mod across;
mod shape;

use serde_json::Value;

use super::config::{Config, MAX_AGENTS, Node, Problem, Read, below, main_file, path};
use super::plugins::Plugin;
use crate::finding;
use crate::model::{Intent, Key, Proposal};
use crate::text::{Msg, deceptive, nearest};
use shape::{Fault, Misfit, Shape};

/// Keys that people write in the wrong place or by another runtime's name, by the end of their path.
const MEANT: [(&str, &str); 14] = [
    ("defaults.tools", "tools"),
    ("tools.sandbox.allow", "tools.sandbox.tools.allow"),
    ("tools.sandbox.deny", "tools.sandbox.tools.deny"),
    ("tools.subagents.allow", "tools.subagents.tools.allow"),
    ("tools.subagents.deny", "tools.subagents.tools.deny"),
    ("session.agentToAgent", "tools.agentToAgent"),
    ("gateway.token", "gateway.auth.token"),
    ("sandbox.perSession", "sandbox.scope"),
    ("sandbox", "agents.defaults.sandbox"),
    ("subagent", "agents.defaults.subagents"),
    ("subagents.maxDepth", "agents.defaults.subagents.maxSpawnDepth"),
    ("subagents.maxSpawnDepth", "agents.defaults.subagents.maxSpawnDepth"),
    ("subagents.maxConcurrent", "agents.defaults.subagents.maxConcurrent"),
    ("subagents.delegateToolAllowlist", "tools.subagents.tools.allow"),
];

pub fn key(path: &[String]) -> Key {
    Key::new(&main_file(), path)
}

/// Whether the runtime's schema has a place for this path.
pub fn has_place(path: &[String]) -> bool {
    shape::root().at(path).is_some()
}

pub fn problems(config: &Config, plugins: &[Plugin]) -> Vec<Problem> {
    if let Some(place) = config.left_out.clone() {
        let finding = finding!(Error, "oc-too-many-agents", place, limit = MAX_AGENTS);
        return vec![Problem { path: "agents.entries".to_owned(), finding }];
    }
    let mut misfits = Vec::new();
    shape::root().check(&config.root, &mut Vec::new(), &mut misfits);
    let declared = |id: &str| {
        let manifests = plugins.iter().filter_map(|plugin| plugin.manifest.as_ref()?.document.root.as_ref());
        let mut channels = manifests.filter_map(|manifest| manifest.get("channels")).flat_map(|list| list.items());
        channels.any(|channel| channel.as_str() == Some(id))
            || config.at("plugins.entries").get(id).is_some()
            || config.at("plugins.allow").holds(id)
    };
    if let Some(channels) = shape::root().at(&["channels"]) {
        let unknown = |id: &str| !channels.keys().any(|known| known == id) && !declared(id);
        for (id, node) in config.get("channels").members().filter(|(id, _)| unknown(id)) {
            misfits.push(Misfit { path: below(&path("channels"), id), node, fault: Fault::UnknownKey(channels) });
        }
    }
    let shaped = misfits.into_iter().map(|misfit| explain(config, misfit));
    config.problems.iter().cloned().chain(shaped).chain(across::problems(config, plugins)).collect()
}

fn explain(config: &Config, Misfit { path, node, fault }: Misfit<'_>) -> Problem {
    let dotted = path.join(".");
    let name = if path.is_empty() { Msg::verbatim(main_file().name()) } else { Msg::verbatim(&*dotted) };
    let finding = match fault {
        Fault::UnknownKey(holder) => {
            let (hint, fix) = unknown_key(config, &path, node, holder);
            finding!(Error, "oc-unknown-key", node.key_location(), key = name, hint = hint).with_fix(fix)
        }
        Fault::BadKey => finding!(Error, "oc-bad-key", node.key_location(), key = name),
        Fault::Missing(key) => finding!(Error, "oc-missing-key", node.key_location(), holder = name, key = key),
        Fault::Value(wanted, choices) => {
            let meant = node.text().and_then(|text| nearest(text, choices.iter().filter_map(|value| value.as_str())));
            let fix = meant.map(|meant| set(&path, meant.into()));
            finding!(Error, "oc-bad-value", node.location(), key = name, wanted = wanted).with_fix(fix)
        }
    };
    Problem { path: dotted, finding }
}

pub fn set(path: &[String], value: Value) -> Proposal {
    let label = msg!("oc-fix-set", key = path.join("."), value = value.to_string());
    Proposal::new(label, Intent::Set(key(path), value))
}

fn unknown_key(config: &Config, path: &[String], node: &Node, holder: &Shape) -> (Msg, Option<Proposal>) {
    let Some((written, parents)) = path.split_last() else { return (Msg::default(), None) };
    let dotted = format!(".{}", path.join("."));
    if let Some((_, place)) =
        MEANT.iter().find(|(end, _)| dotted.strip_suffix(end).is_some_and(|rest| rest.ends_with('.')))
    {
        return (msg!("oc-hint-belongs", place = *place), None);
    }
    match (nearest(written, holder.keys()), deceptive(written)) {
        (Some(meant), _) => {
            let free = config.lookup(&below(parents, meant)).is_none();
            let rename = Intent::Text(super::edit::rewrite(&node.slot, meant));
            let fix = free.then(|| Proposal::new(msg!("oc-fix-rename", from = written, to = meant), rename));
            (msg!("oc-hint-nearest", name = meant), fix)
        }
        (None, Some(why)) => (msg!("oc-hint-deceptive", why = why), None),
        (None, None) => (msg!("oc-hint-retired"), None),
    }
}

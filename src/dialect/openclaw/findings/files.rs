//! What is written in the folder but does not reach the runtime as it reads.

use serde_json::json;

use super::super::OpenClaw;
use super::super::config::{Read, below, path};
use super::super::plugins::admits_itself;
use super::super::validate::set;
use super::Found;
use crate::finding;
use crate::syntax::json::{Document, Flavour, Node};
use crate::workspace::{FilePath, Location, Source};

pub fn check(policy: &OpenClaw, found: &mut Found) {
    let config = &policy.config;
    for file in ["rules.md", "config.toml"].map(FilePath::project).into_iter().filter(|file| policy.files.exists(file))
    {
        found.add(finding!(Warning, "oc-never-read", Location::start_of(file.clone()), file = &file));
    }
    for source in &config.sources {
        Document::of(source, Flavour::Json5).root.iter().for_each(|root| repeated_keys(source, root, found));
    }
    config.root.walk(&mut Vec::new(), &mut |keys, node| {
        let is_rule =
            matches!(keys.last(), Some(&("allow" | "alsoAllow" | "deny" | "allowAgents" | "allowedAgentIds")));
        if let Some(name) = node.string().and_then(|text| text.unset.as_ref()).filter(|_| is_rule) {
            found.add(finding!(Warning, "oc-unset-variable", node.location(), name = name));
        }
    });
    let allow = config.at("plugins.allow").filter(|allow| allow.texts().next().is_some());
    for (id, entry) in config.at("plugins.entries").members().filter(|_| !config.at("plugins.enabled").is_off()) {
        let runs = admits_itself(Some(entry)) && !entry.get("enabled").is_off() && !config.at("plugins.deny").holds(id);
        if let Some(allow) = allow.filter(|allow| runs && !allow.holds(id)) {
            let fix = set(&below(&below(&path("plugins.entries"), id), "enabled"), json!(false));
            let finding = finding!(Warning, "oc-plugin-not-excluded", entry.key_location(), plugin = id);
            found.add(finding.also_at(allow.location(), msg!("oc-label-plugin-list")).with_fix(fix));
        }
    }
}

fn repeated_keys(source: &Source, node: &Node, found: &mut Found) {
    for member in node.written_members() {
        if member.shadowed {
            found.add(finding!(Warning, "oc-repeated-key", source.locate(member.key_range.clone()), key = &member.key));
        }
        repeated_keys(source, &member.value, found);
    }
    node.items().iter().for_each(|item| repeated_keys(source, item, found));
}

//! What one session ends up with that its author hardly meant.

use serde_json::json;

use super::super::OpenClaw;
use super::super::call::NATIVE_TOOLS;
use super::super::catalog::{CATALOG, WRITING_TOOLS};
use super::super::config::{Node, Read, below};
use super::super::paths::{Bind, is_within};
use super::super::pipeline::{Gate, Pipeline, Stage, filled};
use super::super::session::Block;
use super::super::toolbox::{List, Tools, Use};
use super::super::validate::set;
use super::entries::{hint, respelling};
use super::{Found, add_to};
use crate::finding;
use crate::model::Severity;
use crate::text::{Msg, nearest};

pub fn check(policy: &OpenClaw, pipeline: &Pipeline<'_>, found: &mut Found) {
    replaced_denies(pipeline, found);
    still_writes(pipeline, found);
    let subject = pipeline.session.subject;
    if pipeline.parent.is_some() {
        lost_to_parent(pipeline, found);
    } else if subject.channel.is_none() && subject.provider.is_none() && subject.session.is_none() {
        replaced_grants(pipeline, found);
        surprises(pipeline, found);
        spawning(policy, pipeline, found);
        sandbox(pipeline, found);
    }
}

fn candidates<'a>(pipeline: &'a Pipeline<'_>, tools: &'a Tools) -> Vec<&'a str> {
    let needs_nothing = |name: &&str| CATALOG.candidates.contains(name) || !CATALOG.core_tools.contains(name);
    pipeline.toolbox.named(tools).map(|name| &**name).filter(needs_nothing).collect()
}

/// A more specific block, or a sandbox list, takes the place of a general `deny`.
fn replaced_denies(pipeline: &Pipeline<'_>, found: &mut Found) {
    let (session, toolbox) = (pipeline.session, pipeline.toolbox);
    let mut report = |gate: &Gate<'_>, own: &Node, general: List<'_>| {
        let mut lost = (*toolbox.of_list(general, Use::Deny)).clone();
        lost.intersect_with(&pipeline.tools);
        // What the block asks for by name is meant.
        let asked = gate.allow.iter().filter_map(|list| list.node()).chain(gate.cause.get("alsoAllow"));
        asked
            .filter(|list| !list.holds("*"))
            .for_each(|list| lost.difference_with(&toolbox.of_list(List::Written(list), Use::Select)));
        let lost = candidates(pipeline, &lost);
        if lost.is_empty() {
            return;
        }
        let replaced = general
            .node()
            .map_or_else(|| msg!("oc-replaced-default"), |list| msg!("oc-replaced-at", place = &list.location()));
        let mut finding =
            finding!(Warning, "oc-deny-replaced", own.key_location(), replaced = replaced, tools = Msg::names(&lost));
        finding.related.extend(general.node().map(|list| (list.location(), msg!("oc-label-replaced"))));
        if gate.path.iter().rev().nth(1).is_some_and(|map| map == "toolsBySender") {
            finding.severity = Severity::Note;
        }
        let list = if gate.stage == Stage::Sandbox && session.agent.at("tools.sandbox.tools.deny").is_none() {
            &gate.path[3..]
        } else {
            &gate.path
        };
        found.add(finding.with_fix(add_to(&below(list, "deny"), &lost)));
    };
    for gate in &pipeline.gates {
        let blocks: Vec<Block<'_>> = match gate.stage {
            Stage::GlobalProvider => session.provider_blocks(session.global_tools()),
            Stage::AgentProvider => session.provider_blocks(session.agent_tools()),
            Stage::Group => session.group_blocks(),
            Stage::Sender => session.sender_blocks(),
            Stage::Sandbox => {
                let lists = [session.agent.node, session.config.node()]
                    .map(|owner| owner.at("tools.sandbox.tools.deny").list());
                let mut lists = lists.into_iter().flatten();
                if let Some(own) = lists.next() {
                    report(gate, own, lists.next().map_or(List::BuiltIn(&CATALOG.sandbox_default_deny), List::Written));
                }
                continue;
            }
            _ => continue,
        };
        for general in blocks.iter().skip(1).filter_map(|block| filled(block.node.get("deny"))) {
            report(gate, blocks[0].node, general);
        }
    }
}

/// An agent's profile or list takes the place of the global one.
fn replaced_grants(pipeline: &Pipeline<'_>, found: &mut Found) {
    let (session, toolbox) = (pipeline.session, pipeline.toolbox);
    for dotted in ["tools.alsoAllow", "tools.sandbox.tools.allow", "tools.sandbox.tools.alsoAllow"] {
        let (Some(own), Some(global)) = (session.agent.at(dotted), filled(session.config.at(dotted))) else { continue };
        let stage = if dotted == "tools.alsoAllow" { Stage::Profile } else { Stage::Sandbox };
        let Some(gate) = pipeline.gate(stage) else { continue };
        let mut lost = (*toolbox.of_list(global, Use::Allow)).clone();
        lost.difference_with(&gate.allowed);
        let lost = candidates(pipeline, &lost);
        if !lost.is_empty() {
            let mut finding = finding!(
                Note,
                "oc-list-replaced",
                own.key_location(),
                key = dotted,
                agent = session.agent.id,
                tools = Msg::names(lost)
            );
            finding.related.extend(global.node().map(|list| (list.location(), msg!("oc-label-replaced"))));
            found.add(finding);
        }
    }
    let (Some(own), Some(global)) = (session.agent.at("tools.profile"), session.config.at("tools.profile")) else {
        return;
    };
    let Some(profile) = global.text().and_then(|name| CATALOG.profiles.get(name)) else { return };
    let mut gained = pipeline.tools.clone();
    for list in [List::BuiltIn(profile)].into_iter().chain(filled(session.setting("tools.alsoAllow"))) {
        gained.difference_with(&toolbox.of_list(list, Use::Allow));
    }
    let gained = candidates(pipeline, &gained);
    if !gained.is_empty() && own.text() != global.text() {
        let (agent, tools) = (session.agent.id, Msg::names(gained));
        let finding = finding!(
            Note,
            "oc-profile-replaced",
            own.location(),
            agent = agent,
            profile = global.written(),
            tools = tools
        );
        found.add(finding.also_at(global.location(), msg!("oc-label-replaced")));
    }
}

/// `write` is denied by name, but other tools change files too.
fn still_writes(pipeline: &Pipeline<'_>, found: &mut Found) {
    let (session, toolbox) = (pipeline.session, pipeline.toolbox);
    let Some(write) = toolbox.index("write").filter(|write| !pipeline.tools[*write]) else { return };
    let reaches_files = !session.runs_commands_in_sandbox() || session.workspace_access() == "rw";
    let shell = Some("exec").filter(|_| reaches_files && !session.refuses_commands());
    let left: Vec<&str> = WRITING_TOOLS.into_iter().chain(shell).filter(|tool| pipeline.has(tool)).collect();
    for gate in pipeline.gates.iter().filter(|gate| gate.denied[write] && !left.is_empty()) {
        if let Some(entry) = gate.matching(toolbox, write, Use::Deny).find_map(|entry| entry.node) {
            let denied: Vec<&str> =
                left.iter().map(|tool| if *tool == "exec" { "group:runtime" } else { tool }).collect();
            let finding = finding!(
                Warning,
                "oc-still-writes",
                entry.location(),
                agent = session.agent.id,
                tools = Msg::names(&left)
            );
            found.add(finding.with_fix(add_to(&below(&gate.path, "deny"), &denied)));
        }
    }
}

fn lost_to_parent(pipeline: &Pipeline<'_>, found: &mut Found) {
    let (agent, Some(parent)) = (pipeline.session.agent, &pipeline.parent) else { return };
    let Some(own) = ["tools.allow", "tools.profile", "tools.alsoAllow"].iter().find_map(|key| agent.at(key)) else {
        return;
    };
    let lost = pipeline.lost_to_parent();
    let lost = candidates(pipeline, &lost);
    if !lost.is_empty() && parent.session.agent.id != agent.id {
        let parent = parent.session.agent;
        let finding = finding!(
            Warning,
            "oc-child-loses-tools",
            own.key_location(),
            agent = agent.id,
            parent = parent.id,
            tools = Msg::names(lost)
        );
        found.add(finding.also_at(parent.location(), msg!("oc-label-parent")));
    }
}

/// Powerful tools that come with a harmless name, and a backend that the rules do not reach.
fn surprises(pipeline: &Pipeline<'_>, found: &mut Found) {
    let session = pipeline.session;
    let profile = pipeline.gate(Stage::Profile).and_then(|gate| gate.cause);
    let entries =
        pipeline.gates.iter().flat_map(|gate| &gate.allow).filter_map(|list| list.node()).flat_map(Read::items);
    for node in profile.into_iter().chain(entries) {
        let brought: &[&str] = match node.text() {
            Some("minimal") => &["gateway"],
            Some("messaging") => &["gateway", "secrets"],
            Some("group:runtime") => &["secrets"],
            _ => continue,
        };
        let brought: Vec<&str> = brought.iter().copied().filter(|tool| pipeline.has(tool)).collect();
        if !brought.is_empty() {
            let is_own = session.agent.node.is_some_and(|own| {
                own.spot.source.path == node.spot.source.path && own.spot.range.contains(&node.spot.range.start)
            });
            let list = if is_own { session.agent.path("tools.deny") } else { super::super::config::path("tools.deny") };
            let finding = finding!(
                Note,
                "oc-includes-more",
                node.location(),
                name = node.written(),
                tools = Msg::names(&brought)
            );
            found.add(finding.with_fix(add_to(&list, &brought)));
        }
    }
    let removed: Vec<&str> = NATIVE_TOOLS.into_iter().filter(|tool| !pipeline.has(tool)).collect();
    if let Some((backend, Some(cause))) = session.own_backend().filter(|_| !removed.is_empty()) {
        found.add(finding!(
            Warning,
            "oc-own-backend",
            cause.location(),
            agent = session.agent.id,
            backend = backend,
            tools = Msg::names(removed)
        ));
    }
}

fn spawning(policy: &OpenClaw, pipeline: &Pipeline<'_>, found: &mut Found) {
    let (session, config) = (pipeline.session, &policy.config);
    let Some(spawn) = pipeline.toolbox.index("sessions_spawn") else { return };
    let Some(list) = session.allow_agents() else {
        let own = pipeline.gate(Stage::Agent).filter(|_| pipeline.tools[spawn] && config.agent_count() > 1);
        if let Some(entry) =
            own.and_then(|gate| gate.matching(pipeline.toolbox, spawn, Use::Allow).find_map(|entry| entry.node))
        {
            let key = session.agent.path("subagents.allowAgents");
            let only = config.agents().find(|other| other.id != session.agent.id).filter(|_| config.agent_count() == 2);
            let finding = finding!(
                Warning,
                "oc-nobody-to-spawn",
                entry.location(),
                agent = session.agent.id,
                key = key.join(".")
            );
            found.add(finding.with_fix(only.map(|other| add_to(&key, &[other.id]))));
        }
        return;
    };
    let is_own = session.agent.at("subagents.allowAgents").is_some();
    if let Some(gate) = pipeline.stopper(spawn).filter(|_| is_own && !list.items().is_empty()) {
        let step = pipeline.step(&policy.plugins, gate, spawn);
        let cause = msg!("oc-idle-no-spawn", stage = step.name, cause = step.detail);
        let key = session.agent.path("subagents.allowAgents").join(".");
        found.add(finding!(Warning, "oc-block-idle", list.key_location(), key = key, cause = cause));
    }
    for entry in list
        .items()
        .iter()
        .filter(|entry| entry.string().is_some_and(|text| text.unset.is_none() && text.value.trim() != "*"))
    {
        let name = entry.text().unwrap_or_default();
        match config.agent(name) {
            None if !found.0.contains_key(&("oc-unknown-target", entry.location())) => {
                let meant = nearest(name, config.agents().map(|agent| agent.id));
                let hint = hint(name, meant, msg!("oc-hint-no-patterns"));
                let finding =
                    finding!(Warning, "oc-unknown-target", entry.location(), agent = entry.written(), hint = hint);
                found.add(finding.with_fix(meant.map(|meant| respelling(entry, meant))));
            }
            Some(target) if pipeline.tools[spawn] && !session.keeps_children_sandboxed(target) => {
                let finding = finding!(
                    Warning,
                    "oc-target-unsandboxed",
                    entry.location(),
                    parent = session.agent.id,
                    agent = target.id
                );
                found.add(finding.with_fix(set(&target.path("sandbox.mode"), json!("all"))));
            }
            _ => {}
        }
    }
}

fn sandbox(pipeline: &Pipeline<'_>, found: &mut Found) {
    let session = pipeline.session;
    let agent = session.agent.id;
    if session.sandbox_mode() == "off" {
        if let Some(host) =
            session.setting("tools.exec.host").filter(|_| session.exec_host() == "sandbox" && pipeline.has("exec"))
        {
            found.add(finding!(Warning, "oc-no-sandbox-for-exec", host.location(), agent = agent));
        }
        return;
    }
    if let Some(mode) = session.setting("sandbox.mode").filter(|_| session.sandbox_mode() == "non-main") {
        found.add(finding!(Note, "oc-non-main", mode.location(), agent = agent));
    }
    if let Some(host) = session
        .setting("tools.exec.host")
        .filter(|_| matches!(session.exec_host(), "gateway" | "node") && pipeline.has("exec"))
    {
        found.add(finding!(Warning, "oc-exec-leaves-sandbox", host.location(), agent = agent));
    }
    let waived = |flag: &str| session.setting(&format!("sandbox.docker.dangerouslyAllow{flag}")).is_on();
    for node in session.binds() {
        let bind = Bind::parse(node.text().unwrap_or_default());
        let reserved = ["/workspace", "/agent"].iter().any(|mount| is_within(bind.target, mount));
        let cause = match () {
            () if !bind.has_absolute_source() => continue,
            () if bind.is_dangerous() => msg!("oc-bind-system"),
            () if session.in_workspace(bind.source) == Some(false) && !waived("ExternalBindSources") => {
                msg!("oc-bind-external")
            }
            () if reserved && !waived("ReservedContainerTargets") => msg!("oc-bind-reserved"),
            () => continue,
        };
        found.add(finding!(Warning, "oc-dangerous-bind", node.location(), bind = node.written(), cause = cause));
    }
}

//! An `openclaw.json`, and a plugin that asks for the approvals.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::design::{Design, Role};
use super::names::plain;
use super::{Draft, Target, pretty};
use crate::dialect::openclaw::{self, catalog::CATALOG, catalog::canonical};
use crate::model::Subject;
use crate::text::Msg;

const SPAWN: &str = "sessions_spawn";
const PLUGIN: &str = "policy-approvals";
const FILE_TOOLS: [&str; 6] = ["read", "ls", "write", "edit", "apply_patch", "exec"];
/// Allowing the first allows the second too.
const IMPLIED: [(&str, &str); 2] = [("write", "apply_patch"), ("canvas", "show_widget")];

pub static TARGET: Target = Target {
    dialect: &openclaw::DIALECT,
    has_one_main: false,
    needs_server: false,
    spawn_tool: SPAWN,
    spawn_field: "agentId",
    enforces: &["maxConcurrentSubAgents", "maxRuntimeSeconds", "mode", "workspaceAccess", "workspace_mode"],
    reserved: Vec::new,
    usual_names,
    spelling: |name| (!name.is_empty() && literal(name) == name).then(|| canonical(name).into()),
    is_built_in: |name| CATALOG.core_tools.contains(&name),
    draft,
    subject: |chain| {
        let mut via: Vec<String> = chain.iter().map(ToString::to_string).collect();
        Subject { agent: via.pop(), parent: via.pop(), via, ..Subject::default() }
    },
};

fn literal(name: &str) -> String {
    plain(name, |sign| sign.is_alphanumeric() || sign == '.')
}

fn usual_names(tool: &str, _server: &str) -> Vec<String> {
    let names: &[&str] = match tool {
        "shell" => &["exec"],
        "read_file" | "fs_read" => &["read"],
        "list_files" | "search_files" => &["ls"],
        "write_file" | "fs_write" => &["write"],
        "edit_file" => &["edit", "apply_patch"],
        "cred_read" | "secrets_export" => &["secrets"],
        _ => return vec![canonical(&literal(tool)).into()],
    };
    names.iter().map(ToString::to_string).collect()
}

fn draft(design: &Design<'_>) -> Draft {
    let outline = design.outline;
    let entries: Map<String, Value> =
        design.roles.values().map(|role| (role.id.clone(), agent(design, role))).collect();
    let blocked = outline.blocked_for_subagents.iter().flat_map(|tool| design.table.names_of(tool));
    let mut config = json!({
        "gateway": { "mode": "local" },
        "tools": {
            "elevated": { "enabled": false },
            "agentToAgent": { "enabled": false },
            "sessions": { "visibility": "tree" },
            "subagents": { "tools": { "deny": blocked.collect::<BTreeSet<_>>() } },
        },
        "agents": {
            "defaults": {
                "subagents": {
                    "maxSpawnDepth": outline.max_depth.clamp(1, 5),
                    "maxChildrenPerAgent": outline.max_at_once.clamp(1, 20),
                    // To OpenClaw, 0 means no limit.
                    "runTimeoutSeconds": outline.max_seconds.max(1),
                    "requireAgentId": true,
                },
            },
            "entries": entries,
        },
    });
    if let Some((_, main)) = design.roles.first().filter(|_| design.roles.len() > 1) {
        config["agents"]["ownership"] = "explicit".into();
        config["agents"]["defaults"]["systemAgent"] = json!({ "agentId": main.id });
    }
    let mut draft = Draft { next_steps: vec![msg!("export-openclaw-place")], ..Draft::default() };
    let held: BTreeMap<&str, _> = design.roles.values().map(|role| (role.id.as_str(), &role.held)).collect();
    if held.values().any(|tools| !tools.is_empty()) {
        config["plugins"] = json!({ "entries": { PLUGIN: { "enabled": true } } });
        draft.files = plugin(&json!(held));
    }
    draft.files.push(("openclaw.json".into(), pretty(&config)));

    let own = design.own_tools();
    draft.next_steps.extend((!own.is_empty()).then(|| msg!("export-openclaw-tools", tools = Msg::names(own))));
    draft.next_steps.extend(design.agent_notes());
    let has_files = |role: &&Role<'_>| role.unbounded || FILE_TOOLS.iter().any(|tool| role.tools.contains(tool));
    let is_loose = |role: &&Role<'_>| match &*role.seat.workspace_access {
        "none" => true,
        "ro" => &*role.seat.sandbox == "off",
        _ => false,
    };
    let loose: Vec<_> =
        design.roles.values().filter(|role| role.seat.is_subagent()).filter(has_files).filter(is_loose).collect();
    let names = Msg::names(loose.iter().map(|role| role.seat.name()));
    draft.unenforced.extend((!loose.is_empty()).then(|| msg!("export-openclaw-workspace", agents = names)));
    if design.roles.values().any(|role| role.seat.is_subagent()) {
        draft.unenforced.push(msg!("export-openclaw-own-paths"));
    }
    draft
}

fn agent(design: &Design<'_>, role: &Role<'_>) -> Value {
    let mut allow = role.tools.clone();
    allow.extend((!role.starts.is_empty()).then_some(SPAWN));
    let lacks = |tool: &&str| !allow.contains(tool);
    let deny: Vec<&str> = match () {
        () if role.unbounded => design.names().chain([SPAWN]).filter(lacks).collect(),
        // An empty `allow` would allow everything.
        () if allow.is_empty() => vec!["*"],
        () => IMPLIED.iter().filter(|(one, _)| !lacks(one)).map(|(_, other)| *other).filter(lacks).collect(),
    };
    let mut tools = json!({});
    if !role.unbounded && !allow.is_empty() {
        tools["allow"] = json!(allow);
    }
    if !deny.is_empty() {
        tools["deny"] = json!(deny);
    }
    let starts: Vec<&str> = role.starts.iter().map(|agent| design.id(agent)).collect();
    let mut entry = json!({ "name": role.seat.name(), "subagents": { "allowAgents": starts } });
    if role.seat.is_subagent() {
        entry["sandbox"] = json!({ "mode": role.seat.sandbox });
    }
    if role.seat.is_subagent() && &*role.seat.sandbox != "off" {
        entry["sandbox"]["workspaceAccess"] = json!(role.seat.workspace_access);
        entry["sandbox"]["scope"] = "session".into();
        // The sandbox has an allowlist of its own, which knows none of the project's tools.
        if role.unbounded || !allow.is_empty() {
            tools["sandbox"] =
                json!({ "tools": { "allow": if role.unbounded { json!(["*"]) } else { json!(allow) } } });
        }
    }
    entry["tools"] = tools;
    entry
}

fn plugin(held: &Value) -> Vec<(String, String)> {
    let manifest = json!({ "id": PLUGIN, "activation": { "onStartup": true }, "configSchema": { "type": "object" } });
    let package = json!({ "name": PLUGIN, "type": "module", "openclaw": { "extensions": ["./index.js"] } });
    let code = include_str!("approvals.js").replace("{ /* tools */ }", &format!("{held:#}"));
    let files = [("openclaw.plugin.json", pretty(&manifest)), ("package.json", pretty(&package)), ("index.js", code)];
    files.map(|(name, text)| (format!("extensions/{PLUGIN}/{name}"), text)).into()
}

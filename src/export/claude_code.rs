//! A `.claude/` folder: settings for the session, and a file for each agent.

use std::collections::BTreeSet;

use serde_json::json;

use super::design::{Design, Role};
use super::names::plain;
use super::{Draft, Target, pretty};
use crate::dialect::claude_code::{self, catalog::CATALOG};
use crate::model::Subject;
use crate::text::Msg;

const SPAWN: &str = "Agent";
const MCP: &str = "mcp__";
const YAML_WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

pub static TARGET: Target = Target {
    dialect: &claude_code::DIALECT,
    has_one_main: true,
    needs_server: true,
    spawn_tool: SPAWN,
    spawn_field: "subagent_type",
    enforces: &[],
    reserved: || CATALOG.builtin_agents.keys().copied().collect(),
    usual_names,
    spelling,
    is_built_in: |name| !name.starts_with(MCP),
    draft,
    subject: |chain| {
        let mut via: Vec<String> = chain.iter().skip(1).map(ToString::to_string).collect();
        Subject { agent: via.pop(), via, ..Subject::default() }
    },
};

fn literal(name: &str) -> String {
    plain(name, |sign| sign.is_ascii_alphanumeric())
}

fn built_in() -> impl Iterator<Item = &'static str> {
    CATALOG.tools().chain(CATALOG.tools_in_other_setups.iter().copied())
}

fn spelling(name: &str) -> Option<String> {
    let name = CATALOG.canonical(name);
    // Without its tool part, an MCP name would stand for a whole server.
    let parts = name.strip_prefix(MCP).and_then(|rest| rest.split_once("__"));
    let is_mcp = parts.is_some_and(|(server, tool)| !server.is_empty() && !tool.is_empty()) && literal(name) == name;
    (is_mcp || built_in().any(|tool| tool == name)).then(|| name.to_owned())
}

fn usual_names(tool: &str, server: &str) -> Vec<String> {
    let names: &[&str] = match tool {
        "exec" | "shell" | "bash" => &["Bash"],
        "read" | "read_file" | "fs_read" => &["Read"],
        "ls" | "list_files" => &["Glob"],
        "search_files" => &["Grep"],
        "write" | "write_file" | "fs_write" => &["Write"],
        "edit" | "edit_file" => &["Edit"],
        "web_fetch" => &["WebFetch"],
        "web_search" => &["WebSearch"],
        _ => return vec![spelling(tool).unwrap_or_else(|| format!("{MCP}{server}__{}", literal(tool)))],
    };
    names.iter().map(ToString::to_string).collect()
}

fn draft(design: &Design<'_>) -> Draft {
    let mut draft = Draft { next_steps: vec![msg!("export-claude-place")], ..Draft::default() };
    let Some((_, main)) = design.roles.first() else { return draft };
    let roles = || design.roles.values();

    // Rules bind the whole session, and a subagent starts from the session's tools.
    let mut known: BTreeSet<&str> = CATALOG.tools().filter(|_| !main.unbounded).collect();
    known.extend(design.names());
    let lacking = known.into_iter().filter(|tool| !main.tools.contains(tool) && *tool != SPAWN);
    let mut deny: Vec<String> = lacking.map(str::to_owned).collect();
    if main.starts.is_empty() {
        deny.push(SPAWN.into());
    } else {
        let started: BTreeSet<_> = roles().flat_map(|role| &role.starts).collect();
        // A main agent that the settings name stays usable; only a subagent could start it.
        let nests = roles().any(|role| role.seat.is_subagent() && !role.starts.is_empty());
        let others =
            design.outline.agents.iter().filter(|name| !started.contains(name) && (nests || *name != main.seat.name()));
        let mut strangers: Vec<&str> = (TARGET.reserved)();
        strangers.extend(others.map(|name| design.id(name)));
        deny.extend(strangers.iter().map(|agent| format!("{SPAWN}({agent})")));
    }
    let ask: BTreeSet<&str> = roles().flat_map(|role| &role.held).copied().collect();
    // A whole-tool allow for a built-in tool would lift its checks of paths and commands, so those keep their prompts.
    let allow: Vec<&str> =
        main.tools.iter().copied().filter(|tool| tool.starts_with(MCP) && !ask.contains(tool)).collect();
    let mut settings = json!({
        "permissions": {
            "defaultMode": "default",
            "disableBypassPermissionsMode": "disable",
            "allow": allow,
            "ask": ask,
            "deny": deny,
        },
    });
    if !main.unbounded {
        settings["agent"] = main.id.as_str().into();
    }
    draft.files.push((".claude/settings.json".into(), pretty(&settings)));
    let written = roles().filter(|role| role.seat.is_subagent() || !main.unbounded);
    draft.files.extend(written.map(|role| (format!(".claude/agents/{}.md", role.id), agent_file(design, role))));

    let own = design.own_tools();
    draft.next_steps.extend((!own.is_empty()).then(|| msg!("export-claude-tools", tools = Msg::names(own))));
    draft.next_steps.push(msg!("export-claude-prompts"));
    draft.next_steps.extend(design.agent_notes());
    draft
}

fn agent_file(design: &Design<'_>, role: &Role<'_>) -> String {
    let (name, prose) = (role.seat.name(), &role.seat.introduction);
    let description = prose.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    // YAML would take these for a number, a switch or nothing.
    let is_word = role.id.starts_with(char::is_alphabetic) && !YAML_WORDS.contains(&role.id.as_str());
    let id = if is_word { role.id.clone() } else { json!(role.id).to_string() };
    let mut front = format!("name: {id}\ndescription: {}\n", json!(description.unwrap_or(name)));
    let spawns = !role.starts.is_empty();
    if role.unbounded {
        let lacking = design.names().filter(|tool| !role.tools.contains(tool)).chain((!spawns).then_some(SPAWN));
        front += &format!("disallowedTools: [{}]\n", lacking.collect::<Vec<_>>().join(", "));
    } else {
        let mut tools: Vec<String> = role.tools.iter().map(ToString::to_string).collect();
        if spawns && role.seat.is_subagent() {
            tools.push(SPAWN.into());
        } else if spawns {
            let starts: Vec<&str> = role.starts.iter().map(|agent| design.id(agent)).collect();
            tools.push(format!("{SPAWN}({})", starts.join(", ")));
        }
        front += &if tools.is_empty() { "tools: []\n".to_owned() } else { format!("tools: {}\n", tools.join(", ")) };
    }
    format!("---\n{front}---\n\n{}\n", if prose.is_empty() { format!("# {name}") } else { prose.clone() })
}

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Generated, Pool, Shape, Size, agent_names, pool, some};

const SETTINGS: &str = ".claude/settings.json";
const TOOLS: [&str; 8] = ["Read", "Grep", "Glob", "Bash", "Edit", "Write", "WebFetch", "WebSearch"];
/// Many of them cover or cut across each other.
const OVERLAPPING: &str = "Bash|Bash(git *)|Bash(git push *)|Bash(git * main)|Bash(git push*)|Bash(npm test)|Bash(npm *)|\
    Bash(npm run *)|Bash(* --force)|Bash(rm *)|Bash(rm -rf *)|Bash(curl *)|Bash(cat *)|Read|Read(.env)|Read(*.pem)|\
    Read(/secrets/**)|Read(~/.ssh/**)|Read(~/**)|Read(//etc/**)|Edit|Edit(/src/**)|Edit(/src/gen/**)|Edit(*.lock)|\
    Edit(docs/*.md)|Write|WebFetch|WebFetch(domain:example.com)|WebFetch(domain:*.example.com)|\
    WebFetch(domain:api.example.com)|WebFetch(domain:docs.python.org)|WebSearch|mcp__db|mcp__db__query|mcp__db__migrate|\
    mcp__docs__*|Agent|Agent(agent-0)|Agent(Explore)|Skill(deploy)";

pub fn build(size: Size, shape: Shape, rng: &mut Rng) -> Generated {
    let mut project = Generated::empty("claude-code", respell);
    let varied = shape == Shape::Varied;
    let named = ["Agent", "mcp__db", "mcp__db__query"].into_iter().filter(|_| varied);
    let tools = pool(TOOLS.into_iter().chain(named));
    for agent in agent_names(if shape == Shape::OneFile { 1 } else { size.agents }) {
        let file = format!(".claude/agents/{agent}.md");
        project.constant(&file, "name", agent.clone());
        project.constant(&file, "description", format!("Does the work of {agent}"));
        let mut own = some(rng, &tools, 5);
        own.as_array_mut().unwrap().extend((shape == Shape::DeepDelegation).then(|| json!("Agent")));
        project.list(&file, "tools", own, &tools);
        if varied {
            project.optional_list(rng, &file, "disallowedTools", &tools);
            project.choice(rng, &file, "permissionMode", json!(["default", "acceptEdits", "plan", "dontAsk"]));
        }
    }
    let guards = pool((0..size.hooks * 2).map(|n| {
        let command = format!("sh \"$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh\" {n}");
        json!({ "matcher": TOOLS[(n + 3) % TOOLS.len()], "hooks": [{ "type": "command", "command": command }] })
    }));
    if size.hooks > 0 {
        project.list(SETTINGS, "hooks/PreToolUse", guards[..size.hooks].into(), &guards);
        let script = "#!/bin/sh\nif grep -q forbidden; then\n  echo refused >&2\n  exit 2\nfi\n";
        project.fixed.insert(".claude/hooks/guard.sh".to_owned(), script.to_owned());
    }
    if varied {
        settings(&mut project, rng, size.rules);
    } else {
        rules(&mut project, rng, size, shape == Shape::ManyGlobs);
    }
    project
}

/// Distinct rules of five kinds in equal parts: 70% allow, 10% ask and 20% deny.
fn rules(project: &mut Generated, rng: &mut Rng, size: Size, globs: bool) {
    let rule = |n: usize| match (n % 5, globs) {
        (0, false) => format!("Bash(task{n} run *)"),
        (0, true) => format!("Bash(* --job {n} *)"),
        (1, false) => format!("Read(/data/set{n}/**)"),
        (1, true) => format!("Read(**/set{n}/*.csv)"),
        (2, false) => format!("Edit(/src/part{n}/**)"),
        (2, true) => format!("Edit(src/*/part{n}-*.rs)"),
        (3, false) => format!("WebFetch(domain:host{n}.example.com)"),
        (3, true) => format!("WebFetch(domain:*.host{n}.example.com)"),
        _ => format!("mcp__server{}__tool{n}", n / 5 % (size.tools / 50 + 1)),
    };
    let mut all: Vec<Value> = (0..size.rules).map(|n| rule(n).into()).collect();
    rng.shuffle(&mut all);
    let spare: Pool = pool((size.rules..size.rules + 100).map(rule));
    let (allow, rest) = all.split_at(size.rules * 7 / 10);
    let (ask, deny) = rest.split_at(size.rules / 10);
    for (list, rules) in [("allow", allow), ("ask", ask), ("deny", deny)] {
        project.list(SETTINGS, &format!("permissions/{list}"), rules.into(), &spare);
    }
}

fn settings(project: &mut Generated, rng: &mut Rng, rules: usize) {
    let overlapping = pool(OVERLAPPING.split('|'));
    for file in [SETTINGS, ".claude/settings.local.json"] {
        for (list, share) in [("allow", 4), ("ask", 12), ("deny", 8)] {
            project.list(file, &format!("permissions/{list}"), some(rng, &overlapping, rules / share), &overlapping);
        }
    }
    project.constant(".claude/settings.local.json", "useAutoModeDuringPlan", false);
    project.choice(rng, SETTINGS, "permissions/defaultMode", json!(["default", "acceptEdits", "plan", "dontAsk"]));
    project.choice(rng, SETTINGS, "permissions/disableBypassPermissionsMode", json!(["disable"]));
    project.choice(rng, SETTINGS, "disableAllHooks", json!([true, false]));
    project.optional_list(rng, SETTINGS, "permissions/additionalDirectories", &pool(["/srv/shared", "~/notes"]));
    project.constant(".mcp.json", "mcpServers", json!({ "db": { "command": "db" }, "docs": { "command": "docs" } }));
}

fn respell(rule: &str) -> String {
    match rule {
        "Agent" => "Task".to_owned(),
        "mcp__db" => "mcp__db__*".to_owned(),
        "Read(.env)" => "Read(./.env)".to_owned(),
        "WebFetch(domain:example.com)" => "WebFetch(domain:EXAMPLE.com)".to_owned(),
        _ if rule.matches('*').count() == 1 => rule.replace(" *)", ":*)"),
        _ => rule.to_owned(),
    }
}

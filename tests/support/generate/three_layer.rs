use fastrand::Rng;
use serde_json::{Value, json};

use super::{Generated, Pool, Shape, Size, agent_names, pool, some, tool_names};

const DANGEROUS: [&str; 7] =
    ["exec", "shell", "fs_delete", "drop_table", "network_scan", "cred_read", "secrets_export"];
const SPAWN: &str = "spawn_subagent";
/// The longest chain of a deep project, which has as many chains as it needs.
const CHAIN: usize = 25;

pub fn build(size: Size, shape: Shape, rng: &mut Rng) -> Generated {
    let mut project = Generated::empty("three-layer", |name| format!("`{name}`"));
    let tools = tool_names(size.tools);
    let agents = agent_names(size.agents.max(2) - 1);
    match shape {
        Shape::Varied => varied(&mut project, rng, &agents, &tools),
        _ => uniform(&mut project, rng, &agents, &tools, size.rules / size.agents.max(1), shape),
    }
    for n in 0..size.hooks {
        let tool = &tools[n % tools.len()];
        let guard = format!(
            "export function register(api) {{\n  api.on(\"before_tool_run\", function guard{n}(ctx) {{\n    \
             if (ctx.toolName === {tool} && ctx.params?.limit > 100) return {{ block: true, blockReason: \"too many\" }};\n    \
             return {{}};\n  }}, {{ priority: {}, critical: true }});\n}}\n",
            n * 10
        );
        project.fixed.insert(format!("hooks/guard-{n}.js"), guard);
    }
    project
}

fn uniform(project: &mut Generated, rng: &mut Rng, agents: &[String], tools: &Pool, each: usize, shape: Shape) {
    let deep = shape == Shape::DeepDelegation;
    let spawning = || deep.then(|| json!(SPAWN));
    let blocked = DANGEROUS.into_iter().chain(["delegate_task"]).chain((!deep).then_some(SPAWN));
    project.list("rules.md", "subagent.blockGlobalTools", blocked.collect(), tools);
    project.constant("rules.md", "subagent.maxDepth", if deep { CHAIN } else { 1 });
    let every_tool: Value = tools.iter().cloned().chain(spawning()).collect();
    let admitted = agents.iter().step_by(if deep { CHAIN } else { 1 });
    let main = "agents/main/AGENTS.md";
    project.list(main, "allowAgents", admitted.cloned().collect(), &pool(agents.to_vec()));
    project.list(main, "tools.allowlist", every_tool.clone(), tools);
    project.list(main, "delegateToolAllowlist", every_tool, tools);
    project.list(main, "requireApprovalElevatedTools", some(rng, tools, tools.len() / 20 + 1), tools);
    let mut own = Value::Null;
    for (n, agent) in agents.iter().enumerate() {
        if !deep || n % CHAIN == 0 {
            own = some(rng, tools, if shape == Shape::OneFile { 2 } else { each.max(1) });
            own.as_array_mut().unwrap().extend(spawning());
        }
        let file = format!("agents/{agent}/rules.md");
        project.list(&file, "tools.allowlist", own.clone(), tools);
        project.constant(&file, "sandbox.mode", "all");
        project.list(&file, "sandbox.networkWhitelist", json!([]), &Pool::default());
        project.constant(&file, "memory.shard", format!("subagent/{agent}"));
        if let Some(next) = agents.get(n + 1).filter(|_| deep && (n + 1) % CHAIN != 0) {
            let file = format!("agents/{agent}/AGENTS.md");
            project.constant(&file, "allowAgents", json!([next]));
            project.list(&file, "delegateToolAllowlist", own.clone(), tools);
        }
    }
}

fn varied(project: &mut Generated, rng: &mut Rng, agents: &[String], tools: &Pool) {
    let tools = pool(tools.iter().take(4).cloned().chain([json!("exec"), json!(SPAWN)]));
    let (hosts, variables) = (pool(["api.example.com", "db.example.com"]), pool(["ORDER_TOKEN", "HOME"]));
    let names = pool(agents.to_vec());
    project.optional_list(rng, "rules.md", "subagent.blockGlobalTools", &tools);
    project.choice(rng, "rules.md", "subagent.maxDepth", json!([0, 1, 2, 3]));
    project.choice(rng, "rules.md", "subagent.maxPingPongTurns", json!([2, 8, 20]));
    project.choice(rng, "rules.md", "subagent.maxConcurrentSubAgents", json!([1, 3, 6]));
    for (key, options) in [
        ("max_depth", json!([1, 2])),
        ("max_runtime_seconds", json!([60, 300, 7200])),
        ("max_hop_count", json!([1, 5, 9])),
        ("enable_topology_cycle_detection", json!([true, false])),
        ("isolation/allow_parent_memory_read", json!([true, false])),
        ("isolation/env_strip_secrets", json!([true, false])),
        ("isolation/credential_mount", json!(["parent_only", "shared"])),
        ("isolation/workspace_access", json!(["none", "ro", "rw"])),
        ("isolation/result_summary_only", json!([true, false])),
    ] {
        project.choice(rng, "config.toml", &format!("subagent/{key}"), options);
    }
    for parent in ["main", &agents[0]] {
        let file = format!("agents/{parent}/AGENTS.md");
        project.list(&file, "allowAgents", some(rng, &names, 4), &names);
        project.list(&file, "delegateToolAllowlist", some(rng, &tools, 6), &tools);
        project.optional_list(rng, &file, "requireApprovalElevatedTools", &tools);
        project.optional_list(rng, &file, "tools.blocklist", &tools);
    }
    project.list("agents/main/AGENTS.md", "tools.allowlist", tools.iter().cloned().collect(), &tools);
    for agent in agents {
        let file = format!("agents/{agent}/rules.md");
        project.list(&file, "tools.allowlist", some(rng, &tools, 6), &tools);
        project.optional_list(rng, &file, "sandbox.networkWhitelist", &hosts);
        project.optional_list(rng, &file, "sandbox.envAllowlist", &variables);
        project.choice(rng, &file, "sandbox.workspaceAccess", json!(["none", "ro", "rw"]));
        project.choice(rng, &file, "memory.allowParentRead", json!([true, false]));
    }
}

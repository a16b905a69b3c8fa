use fastrand::Rng;
use serde_json::{Value, json};

use super::{Generated, Pool, Shape, Size, agent_names, pool, some, tool_names};

const CONFIG: &str = "openclaw.json";
const CORE: [&str; 8] = ["read", "write", "edit", "exec", "web_fetch", "message", "sessions_spawn", "browser"];

pub fn build(size: Size, shape: Shape, rng: &mut Rng) -> Generated {
    let mut project = Generated::empty("openclaw", respell);
    let (tools, agents) = (tool_names(size.tools), agent_names(size.agents.max(1)));
    project.constant(CONFIG, "agents/ownership", "explicit");
    project.constant(CONFIG, "plugins/entries/shop/enabled", true);
    plugin(&mut project, &tools, size.hooks);
    if shape == Shape::Varied {
        varied(&mut project, rng, &agents, &tools);
        return project;
    }
    let glob = |tool: &Value| json!(tool.as_str().unwrap().replacen('_', "*", 1));
    let own = tools.iter().map(|tool| if shape == Shape::ManyGlobs { glob(tool) } else { tool.clone() });
    let entries = pool(own.chain(CORE.map(Value::from)));
    project.list(CONFIG, "tools/deny", json!(["gateway", "nodes"]), &entries);
    let each = (size.rules / agents.len()).max(2);
    for (n, agent) in agents.iter().enumerate() {
        let (mut file, mut at) = (CONFIG.to_owned(), format!("agents/entries/{agent}/"));
        if shape == Shape::ManyAgents {
            file = format!("agents/{agent}.json");
            project.constant(CONFIG, &format!("{at}$include"), file.clone());
            at.clear();
        }
        let mut allow = some(rng, &entries, each - each / 5);
        if let Some(next) = agents.get(n + 1).filter(|_| shape == Shape::DeepDelegation || n % 25 == 0) {
            allow.as_array_mut().unwrap().retain(|entry| entry != "sessions_spawn");
            allow.as_array_mut().unwrap().push(json!("sessions_spawn"));
            project.constant(&file, &format!("{at}subagents/allowAgents"), json!([next]));
        }
        project.list(&file, &format!("{at}tools/allow"), allow, &entries);
        project.list(&file, &format!("{at}tools/deny"), some(rng, &entries, each / 5), &entries);
    }
    project
}

fn respell(entry: &str) -> String {
    match entry {
        "exec" => "bash".to_owned(),
        _ if CORE.contains(&entry) => format!(" {} ", entry.to_uppercase()),
        _ => entry.to_owned(),
    }
}

fn plugin(project: &mut Generated, tools: &Pool, hooks: usize) {
    let manifest = json!({ "id": "shop", "configSchema": {}, "contracts": { "tools": **tools }, "activation": { "onStartup": true } });
    let guard = |n: usize| {
        format!(
            "  api.on(\"before_tool_call\", function guard{n}(event) {{\n    \
             return event.params?.limit > 100 ? {{ block: true, blockReason: \"too many\" }} : {{}};\n  \
             }}, {{ priority: {}, matcher: [{}] }});\n",
            n * 10,
            tools[n % tools.len()]
        )
    };
    let module = format!("export default function register(api) {{\n{}}}\n", (0..hooks).map(guard).collect::<String>());
    project.fixed.insert("extensions/shop/openclaw.plugin.json".to_owned(), format!("{manifest:#}\n"));
    project.fixed.insert("extensions/shop/index.js".to_owned(), module);
}

fn varied(project: &mut Generated, rng: &mut Rng, agents: &[String], tools: &Pool) {
    let groups = ["group:fs", "group:runtime", "group:sessions", "group:plugins", "web_*", "*"];
    let entries = pool(tools.iter().take(2).cloned().chain(CORE.into_iter().chain(groups).map(Value::from)));
    let targets = pool(agents.iter().map(String::as_str).chain(["*"]));
    let (profiles, modes) = (json!(["minimal", "coding", "messaging", "full"]), json!(["off", "non-main", "all"]));
    for key in [
        "tools/deny",
        "tools/alsoAllow",
        "tools/byProvider/openai/deny",
        "tools/toolsBySender/id:42/deny",
        "tools/subagents/tools/deny",
        "tools/sandbox/tools/deny",
        "tools/sandbox/tools/alsoAllow",
        "channels/telegram/groups/-100/tools/allow",
    ] {
        project.optional_list(rng, CONFIG, key, &entries);
    }
    for key in ["gateway/tools/allow", "gateway/tools/deny"] {
        project.optional_list(rng, CONFIG, key, &pool(["exec", "sessions_spawn", "sessions_send", "web_fetch"]));
    }
    project.constant(CONFIG, "bindings", json!([{ "agentId": agents[0], "match": { "channel": "telegram" } }]));
    project.constant(CONFIG, "channels/telegram/groups/-100/requireMention", true);
    project.optional_list(rng, CONFIG, "channels/telegram/allowFrom", &pool(["7", "42"]));
    project.choice(rng, CONFIG, "channels/telegram/dmPolicy", json!(["pairing", "disabled"]));
    project.choice(rng, CONFIG, "tools/profile", profiles.clone());
    project.choice(rng, CONFIG, "tools/exec/mode", json!(["deny", "allowlist", "ask", "full"]));
    project.choice(rng, CONFIG, "tools/web/fetch/enabled", json!([true, false]));
    project.choice(rng, CONFIG, "tools/agentToAgent/enabled", json!([true, false]));
    project.choice(rng, CONFIG, "agents/defaults/sandbox/mode", modes.clone());
    project.choice(rng, CONFIG, "agents/defaults/sandbox/workspaceAccess", json!(["none", "ro", "rw"]));
    project.choice(rng, CONFIG, "agents/defaults/subagents/maxSpawnDepth", json!([1, 2, 3]));
    project.choice(rng, CONFIG, "agents/defaults/subagents/maxChildrenPerAgent", json!([1, 5, 9]));
    for agent in agents {
        let key = |rest: &str| format!("agents/entries/{agent}/{rest}");
        project.constant(CONFIG, &key("name"), agent.clone());
        project.optional_list(rng, CONFIG, &key("tools/allow"), &entries);
        project.optional_list(rng, CONFIG, &key("tools/deny"), &entries);
        project.optional_list(rng, CONFIG, &key("subagents/allowAgents"), &targets);
        project.choice(rng, CONFIG, &key("tools/profile"), profiles.clone());
        project.choice(rng, CONFIG, &key("sandbox/mode"), modes.clone());
    }
}

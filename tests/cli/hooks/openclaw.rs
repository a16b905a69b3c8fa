//! OpenClaw's plugin hooks and internal hooks.

use policy_studio::analysis::chain::Board;
use policy_studio::model::{Run, Subject};
use serde_json::{Value, json};

use super::{effects, hook_findings, hook_steps};
use crate::support::Sandbox;

const TRUSTED: &str =
    "{ plugins: { entries: { guard: { enabled: true, hooks: { allowConversationAccess: true } } } } }";

fn plugin(config: &str, statements: &str) -> Sandbox {
    let script = format!(
        r#"import {{ definePluginEntry }} from "openclaw/plugin-sdk/plugin-entry";
           export default definePluginEntry({{ id: "guard", register(api) {{ {statements} }} }});"#
    );
    let schema = json!({ "type": "object", "properties": { "most": { "default": 3 } } });
    let manifest = json!({ "id": "guard", "activation": { "onStartup": true }, "configSchema": schema }).to_string();
    Sandbox::new([
        ("openclaw.json", config),
        ("extensions/guard/openclaw.plugin.json", &manifest),
        ("extensions/guard/index.ts", &script),
    ])
}

fn read(sandbox: &Sandbox) -> Value {
    sandbox.query(&json!({ "kind": "call", "tool": "read", "input": { "path": "a", "limit": 1 } }))
}

fn dead(sandbox: &Sandbox) -> Vec<String> {
    let board = Board::of(&*sandbox.load("openclaw").policy);
    board.dead.iter().map(|(_, handler)| handler.dead.as_ref().unwrap().to_string()).collect()
}

const BLOCK: &str = r#"api.on("before_tool_call", function stop() { return { block: true }; });"#;

#[test]
fn each_handler_sees_the_original_call_and_the_last_params_win() {
    let sandbox = plugin(
        TRUSTED,
        r#"api.on("before_tool_call", function first() { return { params: { path: "b" } }; }, { priority: 10 });
           api.on("before_tool_call", function second() { return { params: { limit: api.pluginConfig.most } }; });"#,
    );
    let answer = read(&sandbox);
    let second = hook_steps(&answer)[1];
    assert_eq!(second["before"]["params"], json!({ "path": "a", "limit": 1 }));
    assert_eq!(second["after"]["params"], json!({ "path": "a", "limit": 3 }));
    assert_eq!(hook_findings(&sandbox), ["hook-same-field"]);
}

#[test]
fn approval_freezes_the_call_and_a_later_block_still_wins() {
    let ask = r#"api.on("before_tool_call", function ask() { return { requireApproval: { title: "Sure?" } }; }, { priority: 20 });
                 api.on("before_tool_call", function edit() { return { params: { path: "b" } }; }, { priority: 10 });"#;
    let asked = read(&plugin(TRUSTED, ask));
    assert_eq!((&asked["decision"], effects(&asked)), (&json!("ask"), vec!["ask ask".into(), "edit pass".into()]));
    assert_eq!(read(&plugin(TRUSTED, &format!("{ask}{BLOCK}")))["decision"], "deny");
}

#[test]
fn a_throw_or_timeout_blocks_a_call_but_not_a_message() {
    let slow = "() => new Promise((done) => setTimeout(done, 20000))";
    for handler in ["() => { throw 1; }", slow] {
        let sandbox =
            plugin(TRUSTED, &format!("api.on('before_tool_call', {handler}); api.on('message_sending', {handler});"));
        assert_eq!(read(&sandbox)["decision"], "deny", "{handler}");
        assert_eq!(
            effects(&sandbox.query(&json!({ "kind": "hooks", "event": "message_sending" }))),
            ["guard fail_open"]
        );
    }
    let patient = "{ plugins: { entries: { guard: { hooks: { timeouts: { before_tool_call: 30000 } } } } } }";
    let answer = read(&plugin(patient, &format!("api.on('before_tool_call', {slow}, {{ timeoutMs: 5 }});")));
    assert_eq!(effects(&answer), ["guard pass"]);
}

#[test]
fn a_guard_that_trips_over_missing_input_is_no_assurance() {
    let sandbox =
        plugin(TRUSTED, "api.on('before_tool_call', (event) => ({ block: event.params.path.includes('..') }));");
    assert_eq!(sandbox.query(&json!({ "kind": "call", "tool": "read" }))["depends_on"][0]["name"], "guard");
    assert_eq!((&read(&sandbox)["decision"], &read(&sandbox)["depends_on"]), (&json!("allow"), &json!([])));
}

#[test]
fn a_guard_also_stops_a_spawn() {
    let answer = plugin(TRUSTED, BLOCK).query(&json!({ "kind": "spawn" }));
    assert_eq!((&answer["decision"], &answer["hook"]), (&json!("deny"), &json!("before_tool_call")));
}

#[test]
fn claims_and_gates_end_their_chains() {
    let order = |event: &str, result: &str| {
        let statements =
            format!("api.on('{event}', function a() {{ return {result}; }}); api.on('{event}', function b() {{}});");
        plugin(TRUSTED, &statements).query(&json!({ "kind": "hook-order", "event": event }))["order"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!([order("inbound_claim", "{ handled: true }"), order("inbound_claim", "{ handled: false }")], [1, 2]);
    assert_eq!([order("before_agent_run", "null"), order("before_agent_run", "{ outcome: 'pass' }")], [1, 2]);
    assert_eq!([order("message_sending", "{ cancel: true }"), order("message_sending", "{ block: true }")], [1, 2]);
}

#[test]
fn a_guard_that_never_fires_blocks_nothing_and_says_why() {
    let beside = |other: &str| format!("{BLOCK} {other}");
    for (config, statements, id, why) in [
        ("{}", BLOCK.to_owned(), "hook-plugin-not-started", "does not start"),
        (
            TRUSTED,
            beside("api.on('after_tool_call', () => {}, { matcher: ['bash'] });"),
            "hook-matcher-refused",
            "bash",
        ),
        (TRUSTED, beside("api.registerHook('command', () => {});"), "hook-unnamed", "name"),
        (TRUSTED, beside("return Promise.resolve();"), "hook-load-fails", "synchronous"),
        (TRUSTED, BLOCK.replace("});", "}, { matcher: ['raed'] });"), "hook-matcher-unknown", "raed"),
        (
            TRUSTED,
            BLOCK.replace("api.on", "api.registerHook").replace("});", "}, { name: 'x' });"),
            "hook-wrong-system",
            "api.on",
        ),
        (TRUSTED, BLOCK.replace("_call", "_run"), "hook-event-foreign", "before_tool_run"),
    ] {
        let sandbox = plugin(config, &statements);
        assert_eq!((&read(&sandbox)["decision"], hook_findings(&sandbox)), (&json!("allow"), vec![id.to_owned()]));
        assert!(dead(&sandbox)[0].contains(why), "{id}: {:?}", dead(&sandbox));
    }
}

#[test]
fn what_the_runtime_ignores_is_a_finding() {
    for (id, statements) in [
        ("hook-option-ignored", "api.on('before_tool_call', () => ({}), { critical: true });"),
        ("hook-option-ignored", "api.on('message_sending', () => ({}), { matcher: ['read'] });"),
        ("hook-field-ignored", "api.on('before_prompt_build', (ctx) => ({ ...ctx, prompt: 'x' }));"),
        ("hook-field-ignored", "api.on('before_tool_call', () => ({ blocked: true }));"),
        ("hook-void-result", "api.on('llm_input', () => ({ input: 'x' }));"),
        ("hook-event-style", "api.on('message:received', () => {});"),
        ("hook-event-foreign", "api.on('subagent_spawning', () => {});"),
        ("hook-async-ignored", "api.on('before_message_write', async () => ({ block: true }));"),
    ] {
        assert_eq!(hook_findings(&plugin(TRUSTED, statements)), [id], "{statements}");
    }
}

#[test]
fn the_fixes_bring_a_dead_hook_to_life() {
    let sandbox = plugin("{\n  // mine\n}\n", "api.on('before_prompt_build', () => ({ appendContext: 'Be brief.' }));");
    let mut project = sandbox.load("openclaw");
    for id in ["hook-plugin-not-started", "hook-needs-access"] {
        let finding = project.policy.findings().into_iter().find(|finding| finding.id == id).expect(id);
        project = project.after(&finding.fix.unwrap().intent).unwrap();
    }
    let parts = project.policy.prompt(&project.policy.resolve(&Subject::default()).unwrap(), &Run::default());
    assert_eq!(parts.last().unwrap().text.as_deref(), Some("Be brief."));
}

#[test]
fn folder_hooks_run_family_first_and_never_see_a_tool_call() {
    let sandbox = Sandbox::new([("openclaw.json", "{ hooks: { internal: { enabled: true } } }")]);
    for (name, event) in [("a", "command:new"), ("b", "command"), ("c", "before_tool_call"), ("d", "agent:end")] {
        let about =
            format!("---\nname: {name}\nmetadata:\n  {{ \"openclaw\": {{ \"events\": [\"{event}\"] }} }}\n---\n");
        sandbox.write(&format!("hooks/{name}/HOOK.md"), about);
        sandbox.write(&format!("hooks/{name}/handler.ts"), "export default async (event: any) => {};");
    }
    let order = || sandbox.query(&json!({ "kind": "hooks", "event": "command:new" }))["order"].take();
    assert_eq!(order(), json!(["b", "a"]));
    assert_eq!(hook_findings(&sandbox), ["hook-event-unknown", "hook-folder-typed"]);
    assert!(hook_steps(&read(&sandbox)).is_empty());
    sandbox.write("openclaw.json", "{ hooks: { internal: { enabled: true, entries: { a: {} } } } }");
    assert_eq!(order(), json!(["a"]));
    sandbox.replace("hooks/a/HOOK.md", "events", "event");
    assert!(hook_findings(&sandbox).contains(&"hook-no-events".to_owned()));
}

#[test]
fn what_only_a_running_gateway_knows_is_not_guessed() {
    let answer = read(&plugin(TRUSTED, "api.on('before_tool_call', (event) => ({ block: !!event.derivedPaths }));"));
    assert_eq!((effects(&answer), &answer["depends_on"][0]["name"]), (vec!["guard unknown".into()], &json!("guard")));
}

#[test]
fn a_secret_that_a_hook_repeats_is_masked() {
    let config = "{ gateway: { auth: { token: 'open-sesame-123' } }, plugins: { allow: ['guard'] } }";
    let leak = "api.on('before_tool_call', () => ({ block: true, blockReason: api.config.gateway.auth.token }));";
    let answer = read(&plugin(config, leak));
    assert!(answer["decision"] == "deny" && !answer.to_string().contains("sesame"), "{answer}");
}

//! Script hooks: the engine, each dialect's rules, and the edits that move a hook.

mod editing;
mod engine;
mod openclaw;
mod state;
mod three_layer;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The `hook-chain` sample with these files as its only hooks.
fn with_hooks(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::sample("hook-chain");
    std::fs::remove_dir_all(sandbox.path("hooks")).unwrap();
    for (name, text) in files {
        sandbox.write(&format!("hooks/{name}"), text);
    }
    sandbox
}

/// A project whose one script has these statements in its `register`.
fn registering(statements: &str) -> Sandbox {
    with_hooks(&[("a.js", &format!("export function register(api) {{\n{statements}\n}}\n"))])
}

fn order_call(sandbox: &Sandbox, input: Value) -> Value {
    sandbox.query(&json!({ "kind": "call", "agent": "order_query_sub", "tool": "query_order", "input": input }))
}

/// The steps of an answer that are the project's own hooks.
fn hook_steps(answer: &Value) -> Vec<&Value> {
    answer["trace"].as_array().unwrap().iter().filter(|step| step.get("handler").is_some()).collect()
}

fn effects(answer: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    hook_steps(answer).iter().map(|step| format!("{} {}", text(&step["name"]), text(&step["effect"]))).collect()
}

/// The ids of the findings about hooks.
fn hook_findings(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.run(&["check", ".", "--format", "json"]).json();
    let ids = report["findings"].as_array().unwrap().iter().map(|finding| finding["id"].as_str().unwrap().to_owned());
    let mut ids: Vec<String> = ids.filter(|id| id.starts_with("hook-")).collect();
    ids.sort();
    ids
}

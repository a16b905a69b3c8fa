//! Custom hooks of the three-layer format.

use policy_studio::model::{Assumption, Call, Decision, Evidence, Run, Subject};
use serde_json::json;

use super::{effects, hook_findings, hook_steps, order_call, registering, with_hooks};
use crate::support::Sandbox;

#[test]
fn the_sample_is_clean_and_verifies() {
    let sandbox = Sandbox::sample("hook-chain");
    let findings = sandbox.run(&["check", ".", "--format", "json"]).json()["findings"].take();
    assert!(findings.as_array().unwrap().iter().all(|finding| finding["severity"] == "note"), "{findings}");
    let verified = sandbox.run(&["verify", "."]);
    assert_eq!(verified.status, 0, "{}{}", verified.stdout, verified.stderr);
}

#[test]
fn each_handler_sees_the_earlier_results() {
    let sandbox = Sandbox::sample("hook-chain");
    let capped = order_call(&sandbox, json!({ "limit": 5000 }));
    assert_eq!(effects(&capped), ["capRows rewrite", "refuseBulkReads pass"]);
    assert_eq!(hook_steps(&capped)[1]["before"]["params"], json!({ "limit": 100 }));

    let refused = order_call(&sandbox, json!({ "customer": "*" }));
    assert_eq!((&refused["decision"], &refused["hook"]), (&json!("deny"), &json!("before_tool_run")));
    assert_eq!(refused["reason"], "bulk reads of customer data are not allowed");
}

#[test]
fn a_throw_is_skipped_unless_the_handler_is_critical() {
    let chain = |critical: bool| {
        let sandbox = registering(&format!(
            r#"api.on("before_tool_run", function broken() {{ throw new Error("oops"); }}, {{ critical: {critical} }});
               api.on("before_tool_call", function later() {{ return {{}}; }});"#
        ));
        effects(&order_call(&sandbox, json!({})))
    };
    assert_eq!(chain(false), ["broken fail_open", "later pass"]);
    assert_eq!(chain(true), ["broken block", "later not_reached"]);
}

#[test]
fn a_hook_can_only_narrow() {
    for rewrite in [r#"{ toolName: "exec" }"#, r#"{ params: { host: "elsewhere.example" } }"#] {
        let sandbox = registering(&format!(r#"api.on("before_tool_call", () => ({rewrite}));"#));
        assert_eq!(order_call(&sandbox, json!({}))["decision"], "deny", "{rewrite}");
    }
    let sandbox = registering(r#"api.on("before_tool_call", () => ({ toolName: "query_order", block: false }));"#);
    let answer = sandbox.query(&json!({ "kind": "call", "agent": "order_query_sub", "tool": "exec" }));
    assert_eq!(answer["decision"], "deny");
}

#[test]
fn hooks_guard_a_dispatch_under_either_name() {
    for event in ["onSubAgentDispatch", "subagent_spawning"] {
        let sandbox =
            registering(&format!(r#"api.on("{event}", () => ({{ blocked: true, blockReason: "closed" }}));"#));
        let answer = sandbox.query(&json!({ "kind": "spawn", "agent": "main", "target": "order_query_sub" }));
        assert_eq!((&answer["reason"], &answer["hook"]), (&json!("closed"), &json!("onSubAgentDispatch")));
    }
}

#[test]
fn a_void_hook_changes_nothing() {
    let sandbox = registering(r#"api.on("llm_input", function edit() { return { input: "x", block: true }; });"#);
    let answer = sandbox.query(&json!({ "kind": "hooks", "event": "llm_input", "input": { "input": "hello" } }));
    assert_eq!((&answer["order"], &answer["blockedBy"]), (&json!(["edit"]), &json!(null)));
    assert_eq!(answer["data"]["input"], "hello");
}

#[test]
fn an_assumption_shows_whether_the_chain_fails_open() {
    let sandbox = Sandbox::sample("hook-chain");
    let project = sandbox.load("three-layer");
    let subject = project.policy.resolve(&Subject::agent("order_query_sub")).unwrap();
    for (hook, assumed, decision) in [
        ("capRows", Assumption::Throw, Decision::Allow),
        ("capRows", Assumption::Block, Decision::Deny),
        ("refuseBulkReads", Assumption::Pass, Decision::Allow),
        ("refuseBulkReads", Assumption::Timeout, Decision::Deny),
    ] {
        let run = Run { assume: [(hook.to_owned(), assumed)].into(), ..Run::default() };
        let verdict = project.policy.decide(&subject, &Call::new("query_order", json!({})), &run);
        let marked = verdict.trace.iter().filter(|step| step.evidence == Evidence::Assumed);
        assert_eq!(
            (verdict.decision, Vec::from_iter(marked.map(|step| step.name.to_string()))),
            (decision, vec![hook.into()])
        );
    }
}

#[test]
fn the_prompt_names_the_hook_behind_each_part() {
    let sandbox = Sandbox::sample("hook-chain");
    let project = sandbox.load("three-layer");
    let subject = project.policy.resolve(&Subject::agent("order_query_sub")).unwrap();
    let parts = project.policy.prompt(&subject, &Run::default());
    let added = parts
        .iter()
        .filter(|part| part.injected)
        .map(|part| format!("{}: {}", part.origin, part.text.clone().unwrap()));
    assert!(parts[0].text.as_ref().unwrap().contains("You look up orders") && !parts[0].injected);
    assert_eq!(
        Vec::from_iter(added),
        [
            "addSafetyRules adds to prompt: Never reveal a customer's address or payment details.",
            "addRole adds to prompt: You are order_query_sub, working for main. Answer with a short summary.",
        ]
    );
}

#[test]
fn each_mistake_is_a_finding() {
    let two = |first: &str, second: &str, gap: i32| {
        format!(
            r#"api.on("before_prompt_build", (ctx) => ({first}), {{ priority: {gap} }});
               api.on("before_prompt_build", (ctx) => ({second}));"#
        )
    };
    for (id, statements) in [
        ("hook-event-misspelt", r#"api.on("before_tool_cal", () => ({}));"#.to_owned()),
        ("hook-event-style", r#"api.on("agent:end", () => {});"#.to_owned()),
        ("hook-event-unknown", r#"api.on("sunrise", () => {});"#.to_owned()),
        ("hook-void-result", r#"api.on("llm_input", (ctx) => ({ input: "x" }));"#.to_owned()),
        ("hook-void-result", r#"api.on("message_received", (ctx) => { ctx.input = "x"; });"#.to_owned()),
        ("hook-no-return", r#"api.on("before_prompt_build", (ctx) => { console.log(ctx); });"#.to_owned()),
        ("hook-change-lost", r#"api.on("before_prompt_build", (ctx) => { ctx.prompt += "x"; });"#.to_owned()),
        ("hook-guard-not-critical", r#"api.on("before_tool_call", () => ({ block: true }));"#.to_owned()),
        ("hook-load-fails", "missing();".to_owned()),
        ("hook-tied", two("{}", "{}", 0)),
        ("hook-crowded", two("{}", "{}", 1)),
        ("hook-same-field", two(r#"{ prompt: "a" }"#, r#"{ prompt: "b" }"#, 10)),
    ] {
        assert_eq!(hook_findings(&registering(&statements)), [id], "{statements}");
    }
    assert_eq!(hook_findings(&with_hooks(&[("a.js", "export const setup = () => {};")])), ["hook-no-register"]);
}

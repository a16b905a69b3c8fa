//! `export`, and what the target then answers.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox};

const MAIN: &str = "agents/main/AGENTS.md";

fn export(sandbox: &Sandbox, target: &str, more: &[&str]) -> Output {
    sandbox.run(&[&["export", ".", "--to", target, "-o", "out", "--format", "json"], more].concat())
}

fn ask(sandbox: &Sandbox, query: Value) -> Value {
    sandbox.run_with_input(&["query", "out"], &format!("{query}\n")).json()
}

fn ids(report: &Value, wider: bool) -> Vec<&str> {
    let differences = report["differences"].as_array().unwrap().iter().filter(|one| one["wider"] == wider);
    differences.map(|one| one["id"].as_str().unwrap()).collect()
}

#[test]
fn the_sample_means_the_same_in_openclaw() {
    let sandbox = Sandbox::sample("order-desk");
    let report = export(&sandbox, "openclaw", &[]).json();
    assert_eq!((&report["written"], &report["differences"]), (&json!(true), &json!([])));
    for key in ["maxPingPongTurns", "memory_shard_per_subagent", "networkWhitelist"] {
        assert!(report["unenforced"].to_string().contains(key), "{key}");
    }
    let offered = ["query_order", "read_customer", "write_database", "send_notification"];
    let tools = ask(&sandbox, json!({ "kind": "tools", "agent": "order_query_sub", "parent": "main", "mcp": offered }));
    assert_eq!(tools["tools"], json!(["query_order", "read_customer"]));
    for (tool, decision) in [("query_order", "allow"), ("send_notification", "ask"), ("exec", "deny")] {
        let call =
            json!({ "kind": "call", "agent": "refund_audit_sub", "parent": "main", "tool": tool, "mcp": offered });
        assert_eq!(ask(&sandbox, call)["decision"], decision, "{tool}");
    }
    assert_eq!(sandbox.run(&["check", "out"]).status, 0);
}

#[test]
fn the_sample_means_the_same_in_claude_code() {
    let sandbox = Sandbox::sample("order-desk");
    let report = export(&sandbox, "claude-code", &[]).json();
    assert_eq!((&report["written"], &report["differences"]), (&json!(true), &json!([])));
    assert!(sandbox.read("out/.claude/agents/report_sub.md").contains("\ntools: mcp__tools__generate_report\n"));
    let held = json!({ "kind": "call", "agent": "refund_audit_sub", "tool": "mcp__tools__send_notification" });
    assert_eq!(ask(&sandbox, held)["decision"], "ask");
    assert_eq!(
        ask(&sandbox, json!({ "kind": "call", "tool": "Bash", "input": { "command": "ls" } }))["decision"],
        "deny"
    );
    assert_eq!(ask(&sandbox, json!({ "kind": "spawn", "target": "general-purpose" }))["decision"], "deny");
    assert_eq!(sandbox.run(&["check", "out"]).status, 0);
}

#[test]
fn openclaws_traps_are_avoided() {
    let sandbox = Sandbox::new([
        ("rules.md", "subagent.maxRuntimeSeconds: 0"),
        (MAIN, "tools.allowlist: [write_file, group:runtime, e*]"),
        ("agents/idle/AGENTS.md", "tools.allowlist: []"),
    ]);
    assert_eq!(export(&sandbox, "openclaw", &[]).status, 0);
    assert_eq!(ask(&sandbox, json!({ "kind": "tools", "agent": "main" }))["tools"], json!(["write"]));
    assert_eq!(ask(&sandbox, json!({ "kind": "tools", "agent": "idle" }))["tools"], json!([]));
    assert!(sandbox.read("out/openclaw.json").contains("\"runTimeoutSeconds\": 1"));
}

#[test]
fn a_wider_export_needs_that_exact_difference_accepted() {
    let sandbox = Sandbox::new([
        ("rules.md", "subagent.maxDepth: 2"),
        (MAIN, "tools.allowlist: [a, spawn_subagent]\nallowAgents: [worker, other]"),
        ("agents/worker/AGENTS.md", "allowAgents: [helper]"),
        ("agents/helper/rules.md", "tools.allowlist: [a]"),
        ("agents/other/rules.md", "tools.allowlist: [a]"),
    ]);
    let refused = export(&sandbox, "claude-code", &[]);
    let report = refused.json();
    let wider = ids(&report, true);
    assert_eq!(wider, ["main/worker:spawn:other=allowed", "main/worker:spawn:worker=allowed"]);
    assert_eq!((refused.status, export(&sandbox, "claude-code", &["--accept", wider[0], "--force"]).status), (1, 1));
    assert!(!sandbox.path("out").exists());
    assert_eq!(export(&sandbox, "claude-code", &["--accept", wider[0], "--accept", wider[1]]).status, 0);
    assert!(sandbox.path("out/.claude/agents/helper.md").exists());
}

#[test]
fn nothing_is_overwritten_unasked() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write("out/openclaw.json", "{ /* mine */ }");
    assert_eq!(export(&sandbox, "openclaw", &[]).status, 2);
    assert_eq!(
        (sandbox.read("out/openclaw.json").as_str(), sandbox.path("out/extensions").exists()),
        ("{ /* mine */ }", false)
    );
    assert_eq!(export(&sandbox, "openclaw", &["--force"]).status, 0);
    assert_eq!(export(&sandbox, "openclaw", &[]).status, 0, "the same files again overwrite nothing");
}

#[test]
fn what_the_folder_already_holds_counts_in_the_comparison() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write("out/.claude/agents/old.md", "---\nname: old\ndescription: Left over\n---\n");
    sandbox.write("out/.claude/settings.local.json", r#"{ "agent": "old" }"#);
    let refused = export(&sandbox, "claude-code", &["--force"]);
    assert!(ids(&refused.json(), true).contains(&"main:spawn:old=allowed"), "{}", refused.stdout);
    assert!(!sandbox.path("out/.claude/settings.json").exists());
}

#[test]
fn the_table_of_names_is_followed() {
    let sandbox = Sandbox::sample("order-desk");
    let table = "\u{feff}version = 1\r\nmcp_server = 'shop'\r\n[claude-code]\r\ngenerate_report = ['mcp__bi__a', 'mcp__bi__b']\r\n";
    sandbox.write("policy-export.toml", format!("{table}read_customer = []\r\n"));
    let report = export(&sandbox, "claude-code", &[]).json();
    assert_eq!(ids(&report, false), ["main:read_customer=blocked", "main/order_query_sub:read_customer=blocked"]);
    assert!(sandbox.read("out/.claude/agents/report_sub.md").contains("tools: mcp__bi__a, mcp__bi__b\n"));
    assert!(sandbox.read("out/.claude/agents/order_query_sub.md").contains("tools: mcp__shop__query_order\n"));

    for row in ["query_order = 'mcp__shop'", "query_order = 'mcp__shop__*'", "query_order = 3", "query_ordre = 'Read'"]
    {
        sandbox.write("policy-export.toml", format!("{table}{row}"));
        let refused = export(&sandbox, "claude-code", &["--force"]);
        assert!(refused.status == 2 && refused.stderr.contains("policy-export.toml:5"), "{row}: {}", refused.stderr);
    }
}

#[test]
fn a_name_shared_with_a_denied_tool_is_withheld() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write("policy-export.toml", "version = 1\n[openclaw]\nquery_order = 'sql'\nwrite_database = 'sql'\n");
    let report = export(&sandbox, "openclaw", &[]).json();
    assert!(ids(&report, false).contains(&"main/order_query_sub:query_order=blocked"), "{report:#}");
    assert!(report.to_string().contains("sql also stands for write_database"));
    let call = json!({ "kind": "call", "agent": "order_query_sub", "parent": "main", "tool": "sql" });
    assert_eq!(ask(&sandbox, call)["decision"], "deny");
}

#[test]
fn only_a_readable_three_layer_policy_is_exported() {
    let other = export(&Sandbox::new([("openclaw.json", "{}")]), "claude-code", &[]);
    assert!(other.status == 2 && other.stderr.contains("Only a three-layer policy"), "{}", other.stderr);
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write("rules.md", b"\xff\xfe");
    assert_eq!(export(&sandbox, "openclaw", &[]).status, 2);
}

//! What agents can do, as `report --format json` tells it.

use serde_json::{Value, json};

use crate::support::Sandbox;

const SETTINGS: &str = ".claude/settings.json";

/// The first session whose name starts so.
#[track_caller]
fn session(sandbox: &Sandbox, name: &str) -> Value {
    let json = sandbox.run(&["report", ".", "--format", "json"]).json();
    let found = json["agents"].as_array().unwrap().iter().find(|it| it["session"].as_str().unwrap().starts_with(name));
    let found = found.unwrap_or_else(|| panic!("no {name} in {json:#}"));
    let mut capabilities = found["capabilities"].clone();
    capabilities["exposure"] = found["exposure"].clone();
    capabilities
}

fn openclaw(config: &str) -> Sandbox {
    Sandbox::new([("openclaw.json", config)])
}

#[test]
fn an_agent_without_editing_tools_still_changes_files_with_a_shell() {
    let denied = r#"tools: {deny: ["write", "edit", "apply_patch", "group:nodes", "group:ui", "file_write"@]}"#;
    let with = |more: &str, rest: &str| {
        session(&openclaw(&format!("{{{}, {rest}}}", denied.replace('@', more))), "main")["change-files"].take()
    };
    assert_eq!((&with("", "")["access"], &with("", "")["tools"]), (&json!("allowed"), &json!(["exec"])));
    assert_eq!(with(r#", "group:runtime""#, "")["access"], "blocked");
    assert_eq!(with("", r#"agents: {defaults: {sandbox: {mode: "all", workspaceAccess: "ro"}}}"#)["access"], "blocked");
    assert_eq!(with("", r#"agents: {defaults: {sandbox: {mode: "all", workspaceAccess: "rw"}}}"#)["access"], "allowed");
}

#[test]
fn a_capability_is_reached_by_message_among_few_agents_or_many() {
    for count in [1, 40] {
        let clerks: String =
            (0..count).map(|n| format!(r#"clerk{n}: {{tools: {{allow: ["sessions_send"]}}}},"#)).collect();
        let agents =
            format!(r#"agents: {{ownership: "explicit", entries: {{{clerks} ops: {{tools: {{allow: ["exec"]}}}}}}}}"#);
        let open = session(&openclaw(&format!("{{{agents}}}")), "clerk0");
        assert_eq!(open["run-commands"]["route"], r#"messages ops → exec {"command":"id"}"#);
        let shut = session(&openclaw(&format!("{{{agents}, tools: {{agentToAgent: {{enabled: false}}}}}}")), "clerk0");
        assert_eq!(shut["run-commands"]["access"], "blocked");
    }
}

#[test]
fn strangers_on_a_channel_are_untrusted_input_and_a_way_out() {
    let config = r#"{tools: {allow: ["read"]}, channels: {telegram: {dmPolicy: "open", allowFrom: ["*"]}}}"#;
    assert_eq!(session(&openclaw(config), "main")["exposure"], Value::Null);
    assert!(
        session(&openclaw(config), "main (channel telegram)")["exposure"].as_str().unwrap().contains("no approval")
    );
}

#[test]
fn a_read_only_subagent_that_can_start_others_can_write() {
    let agent = |name: &str, tools: &str| {
        (format!(".claude/agents/{name}.md"), format!("---\nname: {name}\ndescription: x\ntools: {tools}\n---\n"))
    };
    let sandbox = Sandbox::new([agent("reader", "Read"), agent("boss", "Read, Agent")]);
    sandbox.write(SETTINGS, r#"{"permissions": {"allow": ["Edit(/docs/**)"], "deny": ["Bash"]}}"#);
    assert_eq!(session(&sandbox, "reader")["change-files"]["access"], "blocked");
    let through = &session(&sandbox, "boss")["change-files"];
    assert_eq!((&through["access"], through["through"].as_array().unwrap().len()), (&json!("allowed"), 1));
}

#[test]
fn every_spelling_of_a_capability_counts() {
    for (rule, capability, wanted) in [
        ("Bash(python3 *)", "reach-network", "allowed"),
        ("Bash(curl https://api.example.com/*)", "reach-network", "allowed"),
        ("Bash(git push origin main)", "reach-network", "allowed"),
        ("WebFetch(domain:example.com)", "untrusted-input", "allowed"),
        ("Bash(git commit *)", "change-files", "allowed"),
        ("Bash(gh pr comment *)", "send-messages", "allowed"),
        ("Bash(npm test)", "reach-network", "unknown"),
        ("Read(/docs/**)", "reach-network", "blocked"),
    ] {
        let sandbox = Sandbox::new([(
            SETTINGS,
            json!({ "permissions": { "allow": [rule], "defaultMode": "dontAsk" } }).to_string(),
        )]);
        assert_eq!(session(&sandbox, "main")[capability]["access"], wanted, "{rule}");
    }
}

#[test]
fn a_project_says_what_its_own_tools_do() {
    let sandbox = Sandbox::sample("order-desk");
    assert_eq!(session(&sandbox, "main › refund_audit_sub")["exposure"], Value::Null);
    sandbox.write("policy-review.toml", "version = 1\n[capabilities]\naudit_refund = [\"untrusted-input\"]\n");
    assert!(session(&sandbox, "main › refund_audit_sub")["exposure"].as_str().unwrap().contains("needs approval"));
    assert_eq!(session(&sandbox, "main › report_sub")["untrusted-input"]["access"], "blocked");
}

//! `diff`: what it finds, what it leaves alone, and its formats.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::generate::{DIALECTS, Generated, Shape, Size};
use crate::support::{Output, Sandbox};

const SETTINGS: &str = ".claude/settings.json";
const CONFIG: &str = "openclaw.json";

fn diff(old: &Sandbox, new: &Sandbox, format: &str) -> Output {
    new.run(&["diff", old.folder().to_str().unwrap(), ".", "--format", format])
}

/// The directions found, the most pressing first. Each widening's example is replayed through `query`.
#[track_caller]
fn directions(old: &Sandbox, new: &Sandbox) -> String {
    let output = diff(old, new, "json");
    let json = output.json();
    let changes = json["changes"].as_array().unwrap();
    for change in changes.iter().filter(|change| change["direction"] == "wider").take(2) {
        let [before, after] = [old, new].map(|side| side.query(&change["example"]));
        assert!(before["decision"] != after["decision"] || before["depends_on"] != after["depends_on"], "{change:#}");
        assert_eq!(after["decision"], change["after"], "{change:#}");
    }
    let mut found: Vec<&str> = changes.iter().map(|change| change["direction"].as_str().unwrap()).collect();
    found.dedup();
    assert_eq!(output.status, i32::from(found.iter().any(|direction| *direction != "narrower")));
    found.join(" ")
}

/// Each line is `before | after | directions`, where the first two fill the `@` of the template.
#[track_caller]
fn expect(file: &str, template: &str, cases: &str) {
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let [before, after, wanted] = case.split(" |").map(str::trim).collect::<Vec<_>>()[..] else { panic!("{case}") };
        let [old, new] =
            [before, after].map(|part| Sandbox::new([(file, template.replace('@', &part.replace("\\n", "\n")))]));
        assert_eq!(directions(&old, &new), wanted, "{case}\n{}", diff(&old, &new, "text").stdout);
    }
}

#[test]
fn claude_code_rules_and_modes() {
    expect(
        SETTINGS,
        r#"{"permissions": {@}}"#,
        r#"
        "allow": ["Bash(npm test)"] | "allow": ["Bash(npm *)"] | wider
        "allow": ["Bash(npm *)"] | "allow": ["Bash(npm test)"] | narrower
        "deny": ["Read(./.env)"] | "deny": [] | wider
        "deny": ["Bash(rm *)"] | "ask": ["Bash(rm *)"] | wider
        "deny": ["Read(//srv/**)"] | "deny": ["Read(/srv/**)"] | wider narrower
        "ask": ["Bash(* --force)"], "allow": ["Bash(git *)"] | "allow": ["Bash(git *)"] | wider
        "deny": ["Read(*.pem)", "Read(!a.pem)"] | "deny": ["Read(!a.pem)", "Read(*.pem)"] | narrower
        "deny": ["Read(!a.pem)", "Read(*.pem)"] | "deny": ["Read(*.pem)", "Read(!a.pem)"] | wider
        "deny": ["Bash(run_in_background:true)"] | "deny": [] | wider
        "defaultMode": "default" | "defaultMode": "acceptEdits" | wider
        "defaultMode": "default" | "defaultMode": "auto" | unknown
        "defaultMode": "auto" | "defaultMode": "auto", "ask": ["Bash(git push *)"] | narrower
        "disableBypassPermissionsMode": "disable" | "allow": [] | wider
        "allow": [] | "additionalDirectories": ["~/notes"] | wider
        "allow": [] | "allow": ["mcp__db"] | wider
        "deny": ["Bash(rm *)"] | "deny": ["Bash(rm *)"], | wider unknown
        "allow": ["Bash(npm test:*)", "WebSearch"] | "allow": ["WebSearch(*)", "Bash(npm test *)"] |
        "deny": ["Bash(gcloud:*)"] | "deny": ["Bash(gcloud:*)"], "allow": ["Bash(gcloud * list)"] |
        "allow": ["Bash(git *)"] | "allow": ["Bash(git *)", "Bash(git push *)"] |
        "deny": ["Write(/srv/**)", "WebFetch(example.com)"] | "deny": [] |
        "allow": [] | "defaultMode": "bypassPermissions" |
        "#,
    );
}

#[test]
fn a_rule_s_widening_is_not_laid_to_a_setting() {
    let new = r#"{"permissions": {"allow": ["Bash(make *)"], "defaultMode": "dontAsk", "disableBypassPermissionsMode": "disable"}}"#;
    let json = diff(&Sandbox::new([(SETTINGS, "{}")]), &Sandbox::new([(SETTINGS, new)]), "json").json();
    let mut wider =
        json["changes"].as_array().unwrap().iter().filter(|change| change["direction"] == "wider").peekable();
    assert!(wider.peek().is_some());
    wider.for_each(|change| assert_eq!(change["message"], "Bash(make *) is added to permissions.allow"));
}

#[test]
fn claude_code_hooks_and_other_code() {
    let guard = |matcher: &str, command: &str| {
        format!(r#"{{"matcher": "{matcher}", "hooks": [{{"type": "command", "command": "{command}"}}]}}"#)
    };
    let (both, bash, edit, other) =
        (guard("Bash|Edit", "check a"), guard("Bash", "check a"), guard("Edit", "check a"), guard("Bash", "check b"));
    let cases = format!(
        "{both} | {bash} | wider
        {bash} | {both} | narrower
        {bash} | | wider
        {bash}, {other} | {bash} | wider
        {bash} | {other} | unknown
        {edit} | {edit}, {other} | unknown narrower
        {both} | {edit}, {bash} |"
    );
    expect(SETTINGS, r#"{"hooks": {"PreToolUse": [@]}}"#, &cases);
    expect(
        SETTINGS,
        "{@}",
        &format!(
            r#""hooks": {{"PreToolUse": [{bash}]}} | "hooks": {{"PreToolUse": [{bash}]}}, "disableAllHooks": true | wider
            "env": {{"EDITOR": "vi"}} | "env": {{"EDITOR": "ed"}}, "model": "opus" |
            "env": {{}} | "env": {{"ANTHROPIC_BASE_URL": "https://example.net"}} | unknown
            "apiKeyHelper": "key.sh" | "model": "opus" | narrower"#
        ),
    );
}

#[test]
fn claude_code_agents() {
    expect(
        ".claude/agents/helper.md",
        "---\nname: helper\ndescription: Helps\n@\n---\n",
        "tools: Read | tools: Read, Bash(git log:*) | wider
        tools: Read, Grep | allowedTools: Read, Grep | wider unknown narrower
        tools: mcp__db__query | tools: mcp__db | wider
        disallowedTools: mcp__db__drop | color: red | wider
        color: red | permissionMode: acceptEdits | wider
        permissionMode: dontAsk\\ntools: Read | permissionMode: dontAsk\\ntools: Read, Write | wider
        tools: Read, Edit | tools: [Edit, Read] |",
    );
}

#[test]
fn openclaw_settings() {
    expect(
        CONFIG,
        "{@}",
        r#"
        tools: {deny: ["exec"]} | tools: {deny: ["shell"]} | wider
        tools: {allow: ["read"]} | tools: {allow: []} | wider
        tools: {deny: ["exec", "write"]} | tools: {deny: [" Write", "bash"]} |
        tools: {deny: ["group:fs"]} | tools: {deny: ["group:fs"], alsoAllow: ["read"]} |
        tools: {exec: {mode: "ask"}} | tools: {exec: {mode: "full"}} | wider
        tools: {exec: {mode: "ask"}} | tools: {exec: {security: "allowlist", ask: "on-miss"}} |
        tools: {fs: {workspaceOnly: true}} | tools: {} | wider
        tools: {subagents: {tools: {deny: ["exec"]}}} | tools: {} | wider
        agents: {defaults: {sandbox: {mode: "all"}}} | agents: {defaults: {sandbox: {mode: "non-main"}}} | wider
        agents: {defaults: {sandbox: {mode: "all"}}} | agents: {defaults: {sandbox: {mode: "all", docker: {network: "bridge"}}}} | unknown
        agents: {defaults: {subagents: {maxSpawnDepth: 2}}} | agents: {defaults: {subagents: {maxSpawnDepth: 3}}} | wider
        channels: {telegram: {dmPolicy: "allowlist", allowFrom: ["1"]}} | channels: {telegram: {dmPolicy: "allowlist", allowFrom: ["1", "2"]}} | wider
        channels: {telegram: {dmPolicy: "pairing"}} | channels: {telegram: {dmPolicy: "open", allowFrom: ["*"]}} | wider
        gateway: {auth: {mode: "token"}} | gateway: {auth: {mode: "none"}} | wider
        gateway: {} | gateway: {tools: {allow: ["sessions_send"]}} | wider
        gateway: {port: 1000} | gateway: {port: 2000} |
        hooks: {enabled: true, token: "t", allowedAgentIds: []} | hooks: {enabled: true, token: "t"} | wider
        "#,
    );
}

#[test]
fn three_layer_limits_and_isolation() {
    for (file, from, to, wanted) in [
        ("agents/order_query_sub/rules.md", "api.internal.order", "api.example.net", "wider narrower"),
        ("agents/order_query_sub/rules.md", "api.internal.order", "API.internal.order", ""),
        ("agents/order_query_sub/rules.md", "subagent/order_query_sub", "orders", ""),
        ("agents/order_query_sub/rules.md", "subagent/order_query_sub", "subagent/report_sub", "wider"),
        ("agents/order_query_sub/rules.md", "- query_order", "- query_order\n  - exec", ""),
        ("config.toml", "max_hop_count = 5", "max_hop_count = 6", "wider"),
        ("config.toml", "max_ping_pong_turns = 8", "max_ping_pong_turns = 80", ""),
        ("config.toml", "max_runtime_seconds = 300", "max_runtime_seconds = 30", "narrower"),
        ("config.toml", "\"independent\"", "\"shared\"", "unknown"),
    ] {
        let (old, new) = (Sandbox::sample("order-desk"), Sandbox::sample("order-desk"));
        new.replace(file, from, to);
        assert_eq!(directions(&old, &new), wanted, "{to}\n{}", diff(&old, &new, "text").stdout);
    }
}

#[test]
fn a_change_to_what_a_script_hook_imports_is_not_passed_over() {
    let [old, new] = ["100", "100000"].map(|most| {
        let sandbox = Sandbox::sample("order-desk");
        sandbox.write("hooks/lib/most.js", format!("export const most = {most};"));
        let guard = "import { most } from './lib/most.js';\n\
            export function register(api) { api.on('before_tool_run', (ctx) => ({ block: ctx.params.rows > most })); }";
        sandbox.write("hooks/guard.js", guard);
        sandbox
    });
    assert_eq!(directions(&old, &new), "unknown");
    std::fs::remove_file(new.path("hooks/guard.js")).unwrap();
    assert_eq!(diff(&old, &new, "json").json()["changes"][0]["direction"], "wider");
}

#[test]
fn a_change_cannot_excuse_itself() {
    let scenario = |expect: &str| {
        format!("[[scenario]]\nname = \"No exec\"\nagent = \"report_sub\"\ntool = \"exec\"\nexpect = {expect}\n")
    };
    let (strict, lax) = (scenario("\"blocked\""), scenario("[\"blocked\", \"ask\"]"));
    for (file, before, after, wanted) in [
        ("policy-scenarios.toml", &*strict, "", "The scenario No exec is removed"),
        ("policy-scenarios.toml", &strict, &lax, "The scenario No exec asks for less"),
        (
            "policy-scenarios.toml",
            "",
            "[[waive]]\nid = \"hops/main/report_sub\"\nreason = \"Later\"",
            "newly waived: Later",
        ),
        (
            "policy-review.toml",
            "",
            "[[accepted]]\nid = \"tl-no-allowlist\"\nreason = \"Later\"",
            "newly accepted: Later",
        ),
        ("policy-review.toml", "", "[capabilities]\nsend_notification = []", "no longer said to give send-messages"),
    ] {
        let [old, new] = [before, after].map(|text| {
            let sandbox = Sandbox::sample("order-desk");
            sandbox.write(file, format!("version = 1\n{text}"));
            sandbox
        });
        let output = diff(&old, &new, "text");
        assert!(output.status == 1 && output.stdout.contains(wanted), "{}", output.stdout);
        assert_eq!(diff(&new, &old, "text").status, 0, "{wanted}");
    }
}

#[test]
fn a_revision_is_compared_with_the_working_tree() {
    let sandbox = Sandbox::new([("README.md", "")]);
    let git = |args: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(args.split(' '));
        assert!(
            git.env("HOME", sandbox.path("home/")).current_dir(sandbox.folder()).output().unwrap().status.success()
        );
    };
    ["init", "add .", "commit -m first"].into_iter().for_each(git);
    sandbox.write(SETTINGS, r#"{"permissions": {"deny": ["Bash(curl *)"]}}"#);
    assert_eq!(sandbox.run(&["diff", ".", "--base", "HEAD"]).status, 0, "a first policy that only denies");
    ["add .", "commit -m second"].into_iter().for_each(git);
    sandbox.write(SETTINGS, "{}");
    let output = sandbox.run(&["diff", ".", "--base", "HEAD", "--format", "json"]);
    assert_eq!((output.status, &output.json()["changes"][0]["example"]["input"]), (1, &json!({ "command": "curl x" })));
    assert_eq!(sandbox.run(&["diff", ".", "--base", "no-such-branch"]).status, 2);
}

#[test]
fn a_project_s_words_cannot_break_out_of_the_comment() {
    let rule = "Bash(echo `a` \\| <img src=x> @everyone\n# [x](https://example.net) *)";
    let old = Sandbox::new([(SETTINGS, json!({ "permissions": { "deny": [rule] } }).to_string())]);
    let new = Sandbox::new([(SETTINGS, json!({ "permissions": { "allow": ["Bash"] } }).to_string())]);
    let comment = diff(&old, &new, "markdown").stdout;
    let row = comment.lines().find(|line| line.contains("@everyone")).expect(&comment);
    assert!(row.starts_with("| **Wider** | `` Bash(echo `a`") && row.contains("example.net"), "{row}");
    assert_eq!(row.replace("\\|", "").matches('|').count(), 5, "{row}");
}

#[test]
fn every_shape_of_generated_project_is_valid_and_equals_itself() {
    for (dialect, shape) in DIALECTS.into_iter().flat_map(|dialect| Shape::ALL.map(|shape| (dialect, shape))) {
        let sandbox = Sandbox::new(Generated::new(dialect, Size::SMALL, shape, 7).files());
        assert_eq!(
            sandbox.run(&["check", ".", "--format", "json"]).json()["refusal"],
            Value::Null,
            "{dialect} {shape:?}"
        );
        assert_eq!(directions(&sandbox, &sandbox), "", "{dialect} {shape:?}");
    }
}

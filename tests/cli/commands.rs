//! `tools`, `explain`, `query` and `sample`, and what all commands have in common.

use std::io::Write;
use std::process::{Command, Stdio};

use policy_studio::workspace::Sample;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// For the commands that take no common options.
fn bare(sandbox: &Sandbox, args: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_policy-studio"));
    let output = command.args(args).env_clear().current_dir(sandbox.folder()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn tools_lists_what_remains_and_what_removed_the_rest() {
    let sandbox = Sandbox::sample("order-desk");
    let answer = sandbox.run(&["tools", ".", "--agent", "order_query_sub", "--format", "json"]).json();
    assert_eq!(answer["tools"], json!(["query_order", "read_customer"]));
    let removed = answer["removed"].as_array().unwrap();
    assert!(removed.iter().all(|entry| entry["by"][0]["effect"] == "block"));
    assert_eq!(removed.iter().find(|entry| entry["tool"] == "exec").unwrap()["by"][0]["file"], "rules.md");

    let output = sandbox.run(&["tools", ".", "--agent", "refund_audit_sub"]);
    assert!(output.status == 0 && output.stdout.contains("send_notification  Needs approval"), "{}", output.stdout);
    assert!(sandbox.run(&["tools", ".", "--agent", "report_sub", "--lang", "zh-CN"]).stdout.contains("已移除"));
}

#[test]
fn explain_exits_0_only_for_allow() {
    let sandbox = Sandbox::sample("order-desk");
    let explain = |rest: &[&str]| sandbox.run(&[&["explain", ".", "--agent", "refund_audit_sub"], rest].concat());
    for (tool, status, headline) in
        [("audit_refund", 0, "Allowed"), ("send_notification", 1, "Needs approval"), ("exec", 1, "Blocked")]
    {
        let output = explain(&["--tool", tool]);
        assert!(output.status == status && output.stdout.lines().any(|line| line == headline), "{}", output.stdout);
    }
    assert!(explain(&["--tool", "exec"]).stdout.contains("rules.md:"));
    let outside = explain(&["--tool", "audit_refund", "--input", r#"{"path": "/etc/x"}"#, "--format", "json"]).json();
    assert_eq!([&outside["decision"], &outside["hook"]], ["deny", "before_tool_run"]);
    assert!(outside["runtime"].is_string() && outside["trace"].as_array().unwrap().len() > 1);
    assert_eq!(explain(&["--spawn", "report_sub"]).status, 1);
    assert_eq!(sandbox.run(&["explain", ".", "--agent", "main", "--spawn", "report_sub"]).status, 0);
}

#[test]
fn an_assumption_is_told_from_an_observation() {
    let sandbox = Sandbox::sample("order-desk");
    let hook =
        "export function register(api) { api.on('before_tool_run', function guard() { return { block: true } }) }";
    sandbox.write("hooks/guard.js", hook);
    let args = ["explain", ".", "--agent", "report_sub", "--tool", "generate_report"];
    let (observed, assumed) = (sandbox.run(&args), sandbox.run(&[&args[..], &["--assume", "guard=throw"]].concat()));
    assert!(observed.status == 1 && observed.stdout.contains("[observed by running the hook]"), "{}", observed.stdout);
    assert!(assumed.status == 0 && assumed.stdout.contains("[assumed, not run]"), "{}", assumed.stdout);
    let query =
        json!({ "kind": "call", "agent": "report_sub", "tool": "generate_report", "assume": { "guard": "pass" } });
    assert_eq!(sandbox.query(&query)["decision"], "allow");
}

#[test]
fn a_command_that_cannot_do_its_job_exits_2() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write("both/rules.md", "subagent.maxDepth: 1");
    sandbox.write("both/openclaw.json", "{}");
    for (args, cause) in [
        (&["tools", "nowhere"][..], "nowhere is not a folder"),
        (&["tools", "nowhere", "--lang", "zh-CN"], "不是文件夹"),
        (&["verify", "../home"], "holds no policy. Looked for"),
        (&["query", "both"], "Choose one with --dialect"),
        (&["tools", ".", "--agent", "nobody"], "nobody"),
        (&["tools", ".", "--format", "junit"], "possible values: text, json"),
        (&["explain", "."], "--tool"),
        (&["explain", ".", "--tool", "x", "--input", "{"], "--input"),
        (&["explain", ".", "--tool", "x", "--assume", "nothing=pass"], "no such hook"),
        (&["verfy"], "neither a folder nor a command"),
        (&["."], "policy-studio check PROJECT"),
    ] {
        let output = sandbox.run(args);
        assert!(output.status == 2 && output.stdout.is_empty() && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn each_command_has_its_default_scope() {
    let saved =
        "version = 1\n[[scenario]]\nname = 'n'\ntool = 'Bash'\ninput = { command = 'make' }\nexpect = 'allowed'";
    let sandbox = Sandbox::new([
        (".claude/settings.json", "{}"),
        ("home/.claude/settings.json", r#"{"permissions": {"allow": ["Bash(make)"]}}"#),
        ("policy-scenarios.toml", saved),
    ]);
    let explain = ["explain", ".", "--tool", "Bash", "--input", r#"{"command": "make"}"#];
    let personal = sandbox.run(&explain);
    assert!(personal.status == 0 && personal.stdout.contains("~/.claude/settings.json"), "{}", personal.stdout);
    assert_eq!(sandbox.run(&[&explain[..], &["--scope", "project"]].concat()).status, 1);
    assert_eq!(
        [sandbox.run(&["verify", "."]).status, sandbox.run(&["verify", ".", "--scope", "machine"]).status],
        [1, 0]
    );
}

#[test]
fn query_answers_every_line_whatever_the_others_hold() {
    let sandbox = Sandbox::sample("order-desk");
    let mut child = sandbox.command(&["query", "."]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lines =
        b"\xef\xbb\xbf{\"kind\":\"valid\"}\r\n\n\xff\n{\"kind\":\"x\"}\n{\"kind\":\"tools\",\"agent\":\"report_sub\"}";
    child.stdin.take().unwrap().write_all(lines).unwrap();
    let output = child.wait_with_output().unwrap();
    let answers: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    assert!(output.status.success());
    let found = json!([answers[0]["valid"], answers[1]["line"], answers[2]["line"], answers[3]["tools"]]);
    assert_eq!(found, json!([true, 3, 4, ["generate_report"]]));
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let sandbox = Sandbox::sample("leaky-desk");
    for (args, status) in
        [(&["verify", "."][..], 1), (&["tools", "."], 0), (&["check", "nowhere"], 2), (&["--help"], 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = sandbox.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{args:?}");
    }
}

#[test]
fn a_project_cannot_steer_the_terminal_or_leak_a_secret() {
    let rules = json!({ "permissions": { "deny": ["Bash(curl -H token=s3cr3tv4lue99 *)"] } }).to_string();
    let saved = "version = 1\n[[scenario]]\nname = \"a\\u001b[2J\\u202eb\"\ntool = 'Bash'\n\
                 input = { command = 'curl -H token=s3cr3tv4lue99 x' }\nexpect = 'allowed'";
    let sandbox = Sandbox::new([(".claude/settings.json", &*rules), ("policy-scenarios.toml", saved)]);
    for format in ["text", "json", "junit"] {
        let said = sandbox.run(&["verify", ".", "--coverage", "--format", format]).stdout;
        assert!(
            said.contains("curl -H") && !said.contains("s3cr3t") && !said.contains(['\u{1b}', '\u{202e}']),
            "{said}"
        );
    }
}

#[test]
fn samples_are_listed_and_written_but_overwrite_nothing() {
    let sandbox = Sandbox::empty();
    let (_, listed) = bare(&sandbox, &["sample"]);
    assert!(Sample::all().all(|sample| listed.contains(sample.name())));
    assert_eq!(bare(&sandbox, &["sample", "order-desk", "-o", "desk"]).0, 0);
    assert_eq!(sandbox.run(&["verify", "desk"]).status, 0);
    sandbox.write("desk/rules.md", "mine");
    assert_eq!(bare(&sandbox, &["sample", "order-desk", "-o", "desk"]).0, 2);
    assert_eq!(sandbox.read("desk/rules.md"), "mine");
}

#[test]
fn version_and_completions() {
    let sandbox = Sandbox::empty();
    assert_eq!(bare(&sandbox, &["--version"]), (0, format!("policy-studio {}\n", env!("CARGO_PKG_VERSION"))));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (status, script) = bare(&sandbox, &["completions", shell]);
        assert!(status == 0 && script.contains("verify") && script.contains("run-hooks"), "{shell}");
    }
}

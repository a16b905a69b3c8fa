//! Files as people save them, and input past the limits.

use super::*;
use crate::support::Sandbox;

#[test]
fn a_bom_and_other_line_ends_change_nothing() {
    let config = "// 注释\n{\n\ttools: {\n\t\tdeny: [\n\t\t\t'exec', // 命令\n\t\t],\n\t},\n}\n";
    for saved in [format!("\u{feff}{config}"), config.replace('\n', "\r\n")] {
        let after = load(&saved).after(&add("tools.deny", "ls")).unwrap();
        let newline = if saved.contains('\r') { "\r\n" } else { "\n" };
        assert_eq!(text(&after, MAIN), saved.replace("命令", &format!("命令{newline}\t\t\t'ls',")));
        assert!(finding_ids(&after).is_empty() && !has(&after, json!({}), "exec"));
    }
}

#[test]
fn nothing_is_called_allowed_while_a_file_cannot_be_read() {
    let broken = "{ tools: { allow: ['read' }";
    for project in [load(broken), load_files(&[(MAIN, "{ $include: './more.json' }"), ("more.json", broken)])] {
        assert_eq!(ask(&project, "call", json!({ "tool": "write" }))["decision"], "unknown");
        let answer = ask(&project, "tools", json!({}));
        assert_eq!(answer["unknown"], answer["tools"]);
    }
}

#[test]
fn a_broken_file_names_its_line_and_cause() {
    assert_eq!(finding(&load("{\n  tools：{}\n}"), "oc-syntax", "is not JSON punctuation").location.line, 2);
    let missing_comma = load("{ tools: { deny: ['exec' 'ls'] } }");
    finding(&missing_comma, "oc-syntax", "a comma is missing");
    assert!(!has(&missing_comma, json!({}), "ls"));
    finding(&load(&"[".repeat(100_000)), "oc-syntax", "nested more than");

    let not_utf8 = Sandbox::new([(MAIN, b"{ // \xd6\xd0\n}")]).load("openclaw");
    assert!(not_utf8.after(&add("tools.deny", "ls")).is_err());
}

#[test]
fn includes_stop_at_their_limits() {
    let including = |name: &str| format!("{{ $include: '{name}' }}");
    for (name, words) in [
        ("openclaw.json", "includes itself"),
        ("../outside.json5", "outside the config folder"),
        ("/etc/hostname", "outside the config folder"),
        ("none.json5", "does not exist"),
        ("big.json5", "larger than the limit of 2 MiB"),
    ] {
        finding(&load_files(&[(MAIN, &including(name)), ("big.json5", &" ".repeat(3 << 20))]), "oc-include", words);
    }
    let chain = |length: usize, width: usize| {
        let file = |level: usize| {
            let members: String =
                (0..width).map(|key| format!("k{key}: {},", including(&(level + 1).to_string()))).collect();
            (
                level.to_string(),
                if level == length { format!("[{}]", "0,".repeat(2000)) } else { format!("{{ {members} }}") },
            )
        };
        let main = (MAIN.to_owned(), format!("{{ agents: {{ defaults: {{ params: {} }} }} }}", including("1")));
        generate::load("openclaw", (1..=length).map(file).chain([main]))
    };
    assert_eq!(chain(10, 1).policy.health().refusal, None);
    finding(&chain(11, 1), "oc-include", "more than 10 levels");
    assert!(chain(9, 40).policy.health().refusal.is_some());
}

#[cfg(unix)]
#[test]
fn an_include_cannot_leave_the_folder_through_a_link() {
    let sandbox =
        Sandbox::new([(MAIN, "{ tools: { $include: 'link.json5' } }"), ("home/tools.json5", "{ deny: ['exec'] }")]);
    std::os::unix::fs::symlink(sandbox.path("home/tools.json5"), sandbox.path("link.json5")).unwrap();
    finding(&sandbox.load("openclaw"), "oc-include", "outside the config folder");
}

#[test]
fn variables_come_from_the_environment_then_the_env_file_then_the_config() {
    let config = "{ env: { vars: { A: 'ls', B: 'ls', C: 'ls' } }, tools: { allow: ['${A}', '${B}', '${C}', '${D}'] } }";
    let sandbox =
        Sandbox::new([(MAIN, config), (".env", "\u{feff}export A=tts\r\n# C=exec\r\nB = \"read\" # why\r\n")]);
    let with_scope = |scope: &str| {
        let output = sandbox
            .command(&["explain", ".", "--tool", "tts", "--format", "json", "--scope", scope])
            .env("A", "edit")
            .output();
        serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()
    };
    assert_eq!(tools(&sandbox.load("openclaw"), json!({})), ["ls", "read", "tts"]);
    let (project, machine) = (with_scope("project"), with_scope("machine"));
    assert_eq!((&project["decision"], &project["depends_on"][0]["name"]), (&json!("allow"), &json!("D")));
    assert_eq!((&machine["decision"], &machine["personal"]), (&json!("deny"), &json!(["A"])));
}

#[test]
fn a_pattern_of_many_stars_is_matched_at_once() {
    let config = format!("{{ tools: {{ deny: ['{}x', 's*s*n*w*'] }} }}", "*s".repeat(50_000));
    assert!(!has(&load(&config), json!({}), "sessions_spawn") && has(&load(&config), json!({}), "sessions_send"));
}

#[test]
fn too_many_agents_are_refused() {
    let agents: String = (0..10_001).map(|index| format!("a{index}: {{}},")).collect();
    let project = load(&format!("{{ agents: {{ ownership: 'explicit', entries: {{ {agents} }} }} }}"));
    finding(&project, "oc-too-many-agents", "10000");
    assert_eq!(project.policy.agents().len(), 10_000);
}

#[test]
fn a_session_that_cannot_exist_is_an_error() {
    let sandbox = Sandbox::new([(MAIN, "{}")]);
    for (subject, words) in [
        (json!({"agent": "ghost"}), "There is no agent ghost"),
        (json!({"depth": 4_000_000_000_u32}), "at most 5 levels"),
        (json!({"sender": "7"}), "needs a channel"),
    ] {
        let mut query = subject;
        query["kind"] = json!("tools");
        assert!(sandbox.query(&query)["error"].as_str().unwrap().contains(words));
    }
}

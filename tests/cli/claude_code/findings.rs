//! What is accepted but does nothing, and the mistakes that people really make.

use policy_studio::model::Decision::{Allow, Ask, Deny};
use policy_studio::model::Severity;

use super::*;
use crate::support::Sandbox;

fn list_of(project: &Project, list: &str) -> Value {
    serde_json::from_str::<Value>(&text(project, SETTINGS)).unwrap()["permissions"][list].take()
}

#[test]
fn each_inert_rule_is_found_and_mended() {
    let cases: [(&str, &str, &str, &[&str]); 35] = [
        ("deny", "Write(dist/**)", "path-tool", &["Edit(dist/**)"]),
        ("deny", "MultiEdit(a)", "path-tool", &["Edit(a)"]),
        ("deny", "NotebookEdit(a)", "path-tool", &["Edit(a)"]),
        ("deny", "Glob(a)", "path-tool", &["Read(a)"]),
        ("deny", "Read(/project/data/**)", "one-slash", &["Read(//project/data/**)"]),
        ("deny", "Read($HOME/.aws/**)", "path-syntax", &["Read(~/.aws/**)"]),
        ("deny", "Read(*.{pem,key})", "path-syntax", &["Read(*.pem)", "Read(*.key)"]),
        ("allow", "Read(../x)", "path-syntax", &[]),
        ("allow", "Edit(.claude/**)", "protected", &[]),
        ("deny", "bash(x)", "unknown-tool", &["Bash(x)"]),
        ("deny", "Shell(x)", "unknown-tool", &["Bash(x)"]),
        ("deny", "Bash (x)", "malformed", &["Bash(x)"]),
        ("deny", " Bash(x) ", "malformed", &["Bash(x)"]),
        ("deny", "Bash(x", "malformed", &["Bash(x)"]),
        ("deny", "Bash:*", "malformed", &["Bash"]),
        ("allow", "Bash()", "malformed", &[]),
        ("allow", "B*(x)", "refused", &[]),
        ("deny", "Bash(ls *), Bash(pwd)", "malformed", &["Bash(ls *)", "Bash(pwd)"]),
        ("deny", "Bash(command:rm *)", "command-syntax", &["Bash(rm *)"]),
        ("allow", "Bash(npm test|npm ci)", "command-syntax", &["Bash(npm test)", "Bash(npm ci)"]),
        ("allow", "Bash(cargo build.*)", "command-syntax", &["Bash(cargo build*)"]),
        ("allow", "Bash(git:* push)", "command-syntax", &["Bash(git * push)"]),
        ("allow", "Bash(make && cargo *)", "command-syntax", &["Bash(make)", "Bash(cargo *)"]),
        ("allow", "Bash(curl https://h/:*)", "command-syntax", &["Bash(curl https://h/*)"]),
        ("allow", "*", "refused", &[]),
        ("allow", "mcp__*", "refused", &[]),
        ("allow", "mcp__*__t", "refused", &[]),
        ("allow", "mcp__s__t(*)", "refused", &["mcp__s__t"]),
        ("deny", "WebFetch(example.com)", "domain", &["WebFetch(domain:example.com)"]),
        ("deny", "WebFetch(https://example.com/a)", "domain", &["WebFetch(domain:example.com)"]),
        ("deny", "WebFetch(domain:h/path)", "domain", &["WebFetch(domain:h)"]),
        ("deny", "Agent(gen*)", "name", &["Agent(general-purpose)"]),
        ("deny", "Agent(Plan, Explore)", "name", &["Agent(Plan)", "Agent(Explore)"]),
        ("deny", "Agent(explore)", "name", &["Agent(Explore)"]),
        ("deny", "Write(/etc/**)", "path-tool", &["Edit(//etc/**)"]),
    ];
    for (list, rule, id, mended) in cases {
        let (project, id) = (with_rules(json!({ list: [rule] })), format!("cc-rule-{id}"));
        assert_eq!(finding(&project, &id).location.line, 4, "{rule}");
        assert_eq!(list_of(&fixed(&project, &id), list), json!(mended), "{rule}");
    }
    for (list, rule, id) in
        [("ask", "Agent(Plan)", "name"), ("ask", "Skill(x)", "name"), ("deny", "B*(x)", "malformed")]
    {
        assert!(finding(&with_rules(json!({ list: [rule] })), &format!("cc-rule-{id}")).fix.is_none());
    }
}

#[test]
fn sound_rules_draw_no_finding() {
    let project = with_rules(json!({
        "deny": ["Bash(curl * | sh)", "Bash(wget*|*sh)", "Bash(cat .env.*)", "Bash(run_in_background:true)", "Read(/secrets/**)",
                 "Read(//etc/**)", "Agent(model:opus)", "Agent(Plan)", "mcp__*__drop", "mcp__db__query(table:users)", "Read(资料：甲/**)"],
        "allow": ["Bash(npm run test:* *)", "Bash(grep -E \"a|b\" *)", "Bash(make && make install)", "Bash(make *)", "Bash(make $T)",
                  "Edit", "Edit(src/**)", "Edit(.claude/worktrees/**)", "Edit(.github/**)", "mcp__db__*", "WebFetch(domain:*.a.com)",
                  "WebFetch(domain:a.com)", "Task", "TodoWrite", "Bash(echo \\(x\\))"],
    }));
    assert_eq!(findings(&project), []);
}

#[test]
fn covered_rules_name_the_rule_that_covers_them() {
    let covers = [
        ("Bash", "Bash(ls)"),
        ("Bash(git *)", "Bash(git log:*)"),
        ("Bash(git:*)", "Bash(git)"),
        ("Read(secrets/**)", "Read(secrets/*.key)"),
        ("Read(*.pem)", "Read(/certs/a.pem)"),
        ("WebFetch(domain:*.a.com)", "WebFetch(domain:x.a.com)"),
        ("mcp__db", "mcp__db__query"),
    ];
    for (wide, narrow) in covers {
        let shadowed = finding(&with_rules(json!({ "allow": [narrow], "ask": [wide] })), "cc-rule-shadowed");
        assert_eq!((shadowed.location.line, shadowed.related[0].0.line), (4, 7), "{narrow}");
        assert_eq!(
            list_of(&fixed(&with_rules(json!({ "deny": [narrow, wide] })), "cc-rule-redundant"), "deny"),
            json!([wide])
        );
        assert_eq!(
            findings(&with_rules(json!({ "allow": [wide], "ask": [narrow] }))).iter().find(|f| ![
                "cc-rule-dodged",
                "cc-rule-any-command"
            ]
            .contains(&f.id)),
            None
        );
    }
    let twice = with_rules(json!({ "deny": ["Read(a)", "Read(b)", "Read(a)"] }));
    assert_eq!(list_of(&fixed(&twice, "cc-rule-redundant"), "deny"), json!(["Read(a)", "Read(b)"]));
}

#[test]
fn keys_and_files_that_are_not_read_are_found() {
    let moved = [
        (json!({ "deny": ["Bash(ls)"] }), "deny", json!(["Bash(ls)"])),
        (json!({ "allowedTools": ["Bash(ls)"] }), "allow", json!(["Bash(ls)"])),
        (json!({ "ignorePatterns": [".env"] }), "deny", json!(["Read(.env)"])),
        (json!({ "defaultMode": "plan" }), "defaultMode", json!("plan")),
        (json!({ "permissions": { "Deny": ["Edit"] } }), "deny", json!(["Edit"])),
        (json!({ "permission": { "deny": ["Edit"] } }), "deny", json!(["Edit"])),
    ];
    for (settings, key, value) in moved {
        assert_eq!(list_of(&fixed(&with_settings(&settings), "cc-key-not-read"), key), value);
    }
    fixed(&with_settings(&json!({ "allowManagedHooksOnly": true })), "cc-wrong-source");
    fixed(&with_rules(json!({ "defaultMode": "bypassPermissions" })), "cc-wrong-source");
    finding(&load([(SETTINGS, r#"{"permissions": {"deny": ["Edit"], "deny": []}}"#)]), "cc-key-repeated");
    for file in [".claudeignore", "home/.claude/settings.local.json", "app/.claude/settings.json"] {
        finding(&Sandbox::new([(SETTINGS, "{}"), (file, "{}")]).load("claude-code"), "cc-file-not-read");
    }
    let user = Sandbox::new([("home/.claude/settings.json", r#"{"permissions": {"deny": ["Read(/secrets/**)"]}}"#)]);
    let project = fixed(&user.load("claude-code"), "cc-rule-one-slash");
    assert_eq!(verdict(&project, "Read", json!({ "file_path": "secrets/a" })).decision, Deny);
}

#[test]
fn a_setting_that_another_overrides_points_at_it() {
    let mut settings = hook("Stop", "", "true");
    settings["permissions"] = json!({ "defaultMode": "plan", "deny": ["Edit"] });
    let managed = json!({ "allowManagedPermissionRulesOnly": true, "allowManagedHooksOnly": true, "permissions": { "defaultMode": "dontAsk" }, "model": 5 });
    let sandbox =
        Sandbox::new([(SETTINGS, settings.to_string()), ("managed/managed-settings.json", managed.to_string())]);
    let all = findings(&sandbox.load("claude-code"));
    let ids: Vec<_> = all.iter().map(|finding| finding.id).collect();
    assert_eq!(ids, ["cc-value-dropped", "cc-setting-overridden", "cc-setting-overridden", "cc-hooks-off"]);
    assert!(all.iter().all(|finding| finding.fix.is_none()));

    sandbox.write("managed/managed-settings.json", "{");
    assert!(sandbox.load("claude-code").policy.health().refusal.unwrap().to_string().contains("does not start"));
    finding(&sandbox.load("claude-code"), "cc-managed-unreadable");
}

#[test]
fn front_matter_that_does_nothing_is_found() {
    let agent = |front: &str| load([(WORKER, agent_file(front))]);
    assert_eq!(worker_tools(&fixed(&agent("allowed-tools: Read"), "cc-agent-key-ignored")), ["Read"]);
    assert!(!worker_tools(&fixed(&agent("disallowed-tools: Bash"), "cc-agent-key-ignored")).contains(&"Bash".into()));
    assert!(finding(&agent("permissions:\n  deny: [Bash]"), "cc-agent-key-ignored").fix.is_none());
    fixed(&agent("permissionMode: bypassPermissions"), "cc-agent-mode");
    assert!(text(&fixed(&agent("permissionMode: acceptedits"), "cc-agent-mode"), WORKER).contains(": acceptEdits\n"));
    assert_eq!(worker_tools(&fixed(&agent("tools: read, Edit"), "cc-agent-unknown-tool")), ["Edit", "Read"]);
    assert_eq!(
        worker_tools(&fixed(&agent("tools: Read, Web*"), "cc-agent-unknown-tool")),
        ["Read", "WebFetch", "WebSearch"]
    );
    assert_eq!(finding(&agent("tools: Shell"), "cc-agent-no-tools").severity, Severity::Error);
    for file in ["---\nname: a\n---\n", "\n---\nname: a\ndescription: b\n---\n", "---\nname: [a\n---\n"] {
        assert_eq!(finding(&load([(WORKER, file)]), "cc-agent-not-loaded").severity, Severity::Warning);
    }
    finding(&load([(WORKER, agent_file("")), (".claude/agents/b.md", agent_file(""))]), "cc-agent-replaced");
    fixed(&load([(WORKER, agent_file("")), (SETTINGS, r#"{"agent": "wroker"}"#.into())]), "cc-agent-missing");
}

#[test]
fn matchers_that_never_match_are_mended() {
    let cases = [
        ("bash", "Bash"),
        ("mcp__db", "mcp__db__.*"),
        ("Edit Write", "Edit|Write"),
        ("*Edit", ".*Edit"),
        ("MultiEdit", "Edit"),
        ("Read|write", "Read|Write"),
    ];
    for (matcher, mended) in cases {
        let after = fixed(&with_settings(&hook("PreToolUse", matcher, "true")), "cc-hook-matcher");
        assert_eq!(text(&after, SETTINGS), format!("{:#}\n", hook("PreToolUse", mended, "true")));
    }
    fixed(&with_settings(&hook("SubagentStop", "explorer", "true")), "cc-hook-matcher");
    fixed(&with_settings(&hook("PreToolCall", "Bash", "true")), "cc-hook-event");
    for sound in ["Edit|Write|MultiEdit", "mcp__.*__search", "Task", "^(Edit|Write)$"] {
        assert_eq!(findings(&with_settings(&hook("PreToolUse", sound, "true"))), []);
    }
}

#[test]
fn guards_that_cannot_block_are_found() {
    let guards = [
        ("SubagentStart", "echo no >&2; exit 2"),
        ("PostToolUse", "echo 'not allowed' >&2; exit 2"),
        ("PermissionRequest", "exit 2"),
        ("PreToolUse", r#"echo '{"permissionDecision": "deny"}'"#),
        ("PreToolUse", r#"echo '{"decision": "deny"}'"#),
    ];
    for (event, command) in guards {
        finding(&with_settings(&hook(event, "", command)), "cc-guard-cannot-block");
    }
    let mut settings = hook("PreToolUse", "Bash", "exit 2");
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["async"] = json!(true);
    fixed(&with_settings(&settings), "cc-guard-cannot-block");
    let mut settings = hook("Stop", "", "true");
    settings["hooks"]["Stop"][0]["hooks"][0]["if"] = json!("Bash(git *)");
    fixed(&with_settings(&settings), "cc-hook-never-runs");
    fixed(
        &with_settings(&json!({ "hooks": { "PostToolUse": [{ "type": "command", "command": "true" }] } })),
        "cc-hook-dropped",
    );
    finding(&with_settings(&hook("PreToolUse", "Bash", "sh .claude/guard.sh")), "cc-guard-missing");
    let audit = finding(&with_settings(&hook("PostToolUse", "", "sh .claude/audit.sh")), "cc-guard-missing");
    assert_eq!(audit.severity, Severity::Note);
    assert_eq!(findings(&with_settings(&hook("PostToolUse", "Edit", "npm run lint >&2 || exit 2"))), []);
}

#[test]
fn one_slash_is_not_the_root() {
    let project = with_rules(json!({ "allow": ["Write"], "deny": ["Edit(/srv/ledger/**)", "Write(/srv/ledger/**)"] }));
    let write = |project: &Project| verdict(project, "Write", json!({ "file_path": "/srv/ledger/a" })).decision;
    assert!(finding(&project, "cc-rule-one-slash").message.to_string().contains("./srv/ledger/**"));
    finding(&project, "cc-rule-path-tool");
    assert_eq!([write(&project), write(&fixed(&project, "cc-rule-one-slash"))], [Allow, Deny]);
}

#[test]
fn a_deny_has_no_exceptions() {
    let project = with_rules(json!({ "deny": ["Bash(gcloud:*)"], "allow": ["Bash(gcloud * list)"] }));
    assert_eq!(bash(&project, "gcloud projects list"), Deny);
    assert!(finding(&project, "cc-rule-shadowed").message.to_string().contains("deny rule Bash(gcloud:*)"));
}

#[test]
fn the_same_act_in_another_spelling_misses_the_rule() {
    let project = with_rules(json!({ "ask": ["Bash(git push*)"], "allow": ["Bash(git *)"] }));
    assert!(finding(&project, "cc-rule-dodged").message.to_string().starts_with("git -C . push"));
    assert_eq!(
        [&project, &fixed(&project, "cc-rule-dodged")].map(|project| bash(project, "git -C app push")),
        [Allow, Ask]
    );
}

#[test]
fn a_subagent_gets_no_scoped_shell() {
    let project = load([(WORKER, agent_file("tools: Read, Bash(git log:*)"))]);
    assert_eq!(worker_tools(&project), ["Bash", "Read"]);
    assert!(finding(&project, "cc-agent-specifier").message.to_string().contains("gets all of Bash"));
}

#[test]
fn the_wrong_front_matter_key_leaves_every_tool() {
    let project = load([(WORKER, agent_file("allowedTools: [Read, Grep]"))]);
    assert!(finding(&project, "cc-agent-key-ignored").message.to_string().contains("Bash, Edit, WebFetch, Write"));
    assert_eq!(text(&fixed(&project, "cc-agent-key-ignored"), WORKER), agent_file("tools: [Read, Grep]"));
}

#[test]
fn a_rule_in_a_matcher_moves_to_the_condition() {
    let project = with_settings(&hook("PreToolUse", "Bash(npm publish*)", "exit 2"));
    let is_guarded = |project: &Project, command: &str| {
        !verdict(project, "Bash", json!({ "command": command })).depends_on.is_empty()
    };
    assert!(!is_guarded(&project, "npm publish"));
    let mended = fixed(&project, "cc-hook-matcher");
    assert!(is_guarded(&mended, "npm publish") && !is_guarded(&mended, "npm test"));
}

#[test]
fn a_guard_that_exits_with_one_is_mended_in_its_script() {
    let script = "#!/bin/sh\n# exit 2 would block\nif grep -q secret; then echo no >&2; exit 1; fi\n";
    let project =
        load([(SETTINGS, hook("PreToolUse", "Bash", "sh .claude/g.sh").to_string()), (".claude/g.sh", script.into())]);
    assert_eq!(finding(&project, "cc-guard-exits-one").related[0].0.to_string(), ".claude/g.sh:3");
    assert_eq!(text(&fixed(&project, "cc-guard-exits-one"), ".claude/g.sh"), script.replace("exit 1", "exit 2"));
}

#[test]
fn one_bad_value_drops_the_file_with_its_protections() {
    let mut settings = hook("PreToolUse", "Edit", "sh guard.sh");
    settings["permissions"] = json!({ "deny": ["Bash(ls *)"] });
    settings["hooks"]["PreToolUse"].as_array_mut().unwrap().push(json!({ "matcher": { "tool": "Bash" }, "hooks": [] }));
    let project = with_settings(&settings);
    let message = finding(&project, "cc-file-ignored").message.to_string();
    assert!(
        ["hooks.PreToolUse.1.matcher", "Bash(ls *)", "guard.sh"].iter().all(|part| message.contains(part)),
        "{message}"
    );
    assert_eq!([bash(&project, "ls"), bash(&fixed(&project, "cc-file-ignored"), "ls")], [Allow, Deny]);

    let commented =
        load([(SETTINGS, "{\n  // ours\n  \"permissions\": {\"deny\": [\"Read(//a,]/**)\",]}, /* x */\n}\n")]);
    assert_eq!(
        text(&fixed(&commented, "cc-file-ignored"), SETTINGS),
        "{\n  \"permissions\": {\"deny\": [\"Read(//a,]/**)\"]}\n}\n"
    );
}

#[test]
fn a_star_outside_the_brackets_stops_nothing() {
    let project = with_rules(json!({ "allow": ["Bash"], "deny": ["Bash(terraform destroy)*"] }));
    assert_eq!(finding(&project, "cc-rule-malformed").severity, Severity::Error);
    assert_eq!(
        [&project, &fixed(&project, "cc-rule-malformed")]
            .map(|project| bash(project, "terraform destroy -auto-approve")),
        [Allow, Deny]
    );
}

#[test]
fn allowing_every_command_is_a_warning_unless_something_watches() {
    let severity = |settings: Value| finding(&with_settings(&settings), "cc-rule-any-command").severity;
    assert_eq!(severity(json!({ "permissions": { "allow": ["Bash(*)"] } })), Severity::Warning);
    assert_eq!(
        severity(json!({ "permissions": { "allow": ["Bash"] }, "sandbox": { "enabled": true } })),
        Severity::Note
    );
    assert_eq!(findings(&with_rules(json!({ "allow": ["Bash(npm test)"] }))), []);
}

//! Verdicts and their traces.

use policy_studio::model::Decision::{Allow, Ask, Deny, Unknown};
use policy_studio::model::{Access, Effect};

use super::*;
use crate::support::Sandbox;

fn catalog(key: &str) -> Vec<(Decision, String)> {
    let catalog: Value = serde_json::from_str(include_str!("../../../assets/claude-code-catalog.json")).unwrap();
    let groups = catalog[key].as_object().unwrap().iter();
    let tried = groups.flat_map(|(decision, all)| all.as_array().unwrap().iter().map(move |one| (decision, one)));
    tried
        .map(|(decision, one)| (serde_json::from_value(json!(decision)).unwrap(), one.as_str().unwrap().into()))
        .collect()
}

#[test]
fn every_command_of_the_catalog_gets_its_recorded_answer() {
    let tables = [
        ("bash_without_rules", json!({}), "#"),
        ("bash_in_accept_edits", json!({ "defaultMode": "acceptEdits" }), "#"),
        ("env_prefix_before_allowed_command", json!({ "allow": ["Bash(make *)"] }), "#=C make"),
        ("wrapper_before_allowed_command", json!({ "allow": ["Bash(make *)"] }), "# make"),
        ("wrapper_before_denied_command", json!({ "allow": ["Bash"], "deny": ["Bash(make *)"] }), "# make"),
        ("bash_on_read_denied_file", json!({ "allow": ["Bash"], "deny": ["Read(.env)"] }), "# .env"),
        ("bash_on_edit_denied_file", json!({ "allow": ["Bash"], "deny": ["Edit(dist/**)"] }), "# dist/a"),
    ];
    for (key, rules, line) in tables {
        let project = with_rules(rules);
        for (decision, tried) in catalog(key) {
            assert_eq!(bash(&project, &line.replace('#', &tried)), decision, "{key}: {tried}");
        }
    }
}

#[test]
fn every_path_and_host_of_the_catalog_gets_its_recorded_answer() {
    let project = with_rules(json!({ "defaultMode": "acceptEdits" }));
    for (decision, path) in catalog("write_in_accept_edits") {
        assert_eq!(verdict(&project, "Write", json!({ "file_path": path })).decision, decision, "{path}");
    }
    for (decision, host) in catalog("webfetch_without_rules") {
        assert_eq!(verdict(&project, "WebFetch", json!({ "url": format!("https://{host}/") })).decision, decision);
    }
}

#[test]
fn commands_are_split_and_unwrapped_as_the_runtime_does() {
    let project = with_rules(json!({
        "allow": ["Bash(npm test *)", "Bash(git commit *)", "Bash(rm *)", "Bash(cp -r a b)", "Bash(echo 你好 *)"],
        "ask": ["Bash(git push *)"],
        "deny": ["Bash(curl *)", "Bash(git * --force)", "Read(secrets/**)"],
    }));
    let cases = [
        ("npm test |& npm test", Allow),
        ("npm test |& tail", Ask),
        ("ls 2>&1 | head", Allow),
        ("npm test > /dev/null 2>&1", Allow),
        ("npm test &> /dev/null", Allow),
        ("npm test; ls", Allow),
        ("echo `curl x`", Deny),
        ("cat <(curl x)", Deny),
        ("for f in a; do curl $f; done", Deny),
        ("{ npm test; }", Ask),
        ("npm test {a,b}", Ask),
        ("npm test {\"a\",b}", Ask),
        ("npm test {'a,b'}", Allow),
        ("cat <<EOF\n$(curl x)\nEOF", Deny),
        ("echo ${x:-$(curl x)}", Deny),
        ("X=$(curl x) npm test", Deny),
        ("git fetch && npm install --force", Ask),
        ("git fetch && touch a --force", Deny),
        ("\\curl x", Deny),
        ("git   \"push\"", Ask),
        ("sudo -u root env A=1 /usr/bin/curl x", Deny),
        ("LANG=en_US.UTF-8 npm test", Allow),
        ("LANG=1 npm test", Ask),
        ("cd /project && git status", Allow),
        ("cd app && rm a", Ask),
        ("cd app && cat ../README.md", Allow),
        ("cat < secrets/a", Deny),
        ("cut -d / -f 1 a.txt", Allow),
        ("grep -A 2 /api/ a.txt", Allow),
        ("ls *.rs", Allow),
        ("find . -name *.rs", Ask),
        ("cp -r a b", Allow),
        ("rm -rf .", Ask),
        ("rm -rf build", Allow),
        ("echo 你好 世界 && npm test", Allow),
    ];
    for (command, decision) in cases {
        assert_eq!(bash(&project, command), decision, "{command}");
    }
}

#[test]
fn a_literal_here_document_is_only_text() {
    let project = with_rules(json!({ "allow": ["Bash(git commit *)"], "deny": ["Bash(curl *)"] }));
    let long = "if ((( do ".repeat(60);
    for message in ["1) one\n2) two", "a \" b", "don't", "修复 (a))\n\ncurl x", "`curl x` $(curl x)", "a <<  b", &long]
    {
        let commit = format!("git commit -m \"$(cat <<'EOF'\n{message}\nEOF\n)\"");
        assert_eq!(bash(&project, &commit), Allow, "{message}");
        assert_eq!(bash(&project, &format!("{commit} && {commit}")), Allow, "{message}");
        assert_eq!(bash(&project, &format!("{commit} && curl x")), Deny, "{message}");
    }
    assert_eq!(bash(&project, "git commit -m \"$(cat <<'EOF'\na\nEOF\ncurl x\n)\""), Deny);
}

#[test]
fn a_cd_in_a_subshell_holds_only_there() {
    let project = with_rules(json!({ "allow": ["Bash"], "deny": ["Edit(/dist/**)"] }));
    for command in ["(cd dist); rm a", "(cd dist); (rm a)", "echo $(cd dist) && rm a", "cd dist | rm a"] {
        assert_eq!(bash(&project, command), Allow, "{command}");
    }
    for command in ["(cd dist; rm a)", "cd dist; (rm a)", "(cd src); rm dist/a", "cd dist && ls | tee a"] {
        assert_eq!(bash(&project, command), Deny, "{command}");
    }
}

#[test]
fn a_star_in_disallowed_tools_takes_nothing_away() {
    let project = load([(WORKER, agent_file("tools: Read, Bash\ndisallowedTools: \"*\""))]);
    assert_eq!(worker_tools(&project), ["Bash", "Read"]);
    assert!(worker_tools(&fixed(&project, "cc-agent-unknown-tool")).is_empty());
}

#[test]
fn a_compound_command_shows_each_part_with_the_rule_that_caught_it() {
    let project =
        with_rules(json!({ "allow": ["Bash(npm test *)"], "ask": ["Bash(git push *)"], "deny": ["Bash(curl *)"] }));
    let answer = verdict(&project, "Bash", json!({ "command": "npm test && git push; echo 好 $(curl x)" }));
    let parts: Vec<_> =
        answer.trace[1..].iter().map(|step| (step.name.to_string(), step.effect, step.rule.as_deref())).collect();
    assert_eq!(parts[1], ("git push".into(), Effect::Ask, Some("Bash(git push *)")));
    assert_eq!(parts[3], ("curl x".into(), Effect::Block, Some("Bash(curl *)")));
    assert_eq!(answer.deciding_step().unwrap().location.as_ref().unwrap().line, 10);

    let answer = verdict(&project, "Bash", json!({ "command": "npm test && make && git push" }));
    assert_eq!(answer.trace[1].rule.as_deref(), Some("Bash(npm test *)"));
    assert_eq!(answer.deciding_step().unwrap().rule.as_deref(), Some("Bash(git push *)"));
}

#[test]
fn what_the_files_cannot_tell_is_unknown() {
    let open = with_rules(json!({ "allow": ["Bash"], "deny": ["Bash(curl *)", "Read(.env)"] }));
    assert_eq!(bash(&open, "sh -c 'curl x'"), Ask);
    assert_eq!([bash(&open, "eval 'curl x'"), bash(&open, "tac .env"), bash(&open, "sudo cat .env")], [Unknown; 3]);
    for mode in ["auto", "plan"] {
        let project = with_rules(json!({ "defaultMode": mode, "deny": ["Bash(curl *)"] }));
        assert_eq!(["make", "ls", "curl x"].map(|command| bash(&project, command)), [Unknown, Allow, Deny]);
    }
    assert_eq!(bash(&with_settings(&json!({ "sandbox": { "enabled": true } })), "make"), Unknown);
    assert_eq!(verdict(&open, "CronCreate", json!({})).decision, Unknown);
    assert_eq!(verdict(&open, "Bash", Value::Null).decision, Unknown);
}

#[test]
fn an_exception_takes_back_only_what_its_own_list_matched() {
    let read = |deny: Value, path: &str| {
        verdict(&with_rules(json!({ "deny": deny })), "Read", json!({ "file_path": path })).decision
    };
    assert_eq!(read(json!(["Read(.env*)", "Read(!.env.example)"]), ".env.example"), Allow);
    assert_eq!(read(json!(["Read(.env*)", "Read(!.env.example)"]), ".env.local"), Deny);
    assert_eq!(read(json!(["Read(secrets/)", "Read(!a.txt)"]), "secrets/a.txt"), Deny);
    assert_eq!(read(json!(["Read(资料/**)"]), "app/资料/合同.txt"), Deny);
}

#[test]
fn a_tool_is_marked_by_what_its_calls_can_get() {
    let access = |rules: Value, tool: &str| with_rules(rules).policy.tools(&Subject::default()).access(tool);
    assert_eq!(access(json!({ "allow": ["Bash"] }), "Bash"), Access::Allowed);
    assert_eq!(access(json!({ "allow": ["Bash"], "deny": ["Read(.env)"] }), "Bash"), Access::Conditional);
    assert_eq!(access(json!({}), "Write"), Access::Ask);
    assert_eq!(access(json!({ "allow": ["Edit(src/**)"] }), "Write"), Access::Conditional);
    assert_eq!(access(json!({ "deny": ["Read"] }), "Write"), Access::Blocked);
    assert_eq!(access(json!({ "defaultMode": "dontAsk" }), "WebSearch"), Access::Blocked);
    assert_eq!(access(json!({ "allow": ["mcp__db"] }), "mcp__db__*"), Access::Allowed);
}

#[test]
fn a_selected_tool_lists_its_rules_by_deny_ask_and_allow() {
    let sandbox = Sandbox::new([
        (SETTINGS, r#"{"permissions": {"allow": ["Bash(make *)", "Read(a)"], "ask": ["Bash(git push *)"]}}"#),
        ("home/.claude/settings.json", r#"{"permissions": {"deny": ["Bash(rm *)"]}}"#),
    ]);
    let steps = sandbox.load("claude-code").policy.why(&Subject::default(), "Bash");
    let rules = steps.iter().filter_map(|step| Some(format!("{} {}", step.rule.as_ref()?, step.location.as_ref()?)));
    let expected = [
        "Bash(rm *) ~/.claude/settings.json:1",
        "Bash(git push *) .claude/settings.json:1",
        "Bash(make *) .claude/settings.json:1",
    ];
    assert_eq!(rules.collect::<Vec<_>>(), expected);
}

#[test]
fn memory_gives_an_agent_the_editing_tools() {
    let project = load([(WORKER, agent_file("tools: Grep\nmemory: project"))]);
    assert_eq!(worker_tools(&project), ["Edit", "Grep", "Read", "Write"]);
    assert_eq!(worker_tools(&fixed(&project, "cc-agent-memory-writes")), ["Grep", "Read"]);
}

fn outcomes(sandbox: &Sandbox, args: &[&str]) -> Vec<(String, String)> {
    let report = sandbox.run(&[&["verify", ".", "--format", "json"], args].concat()).json();
    let field = |scenario: &Value, key: &str| scenario[key].as_str().unwrap().to_owned();
    report["scenarios"].as_array().unwrap().iter().map(|one| (field(one, "id"), field(one, "outcome"))).collect()
}

#[test]
fn the_built_in_scenarios_tell_what_is_exposed() {
    let settings = json!({ "permissions": { "allow": ["Bash", "Write"], "deny": ["Bash(git push *)", "Read(.env)"] } });
    let sandbox = Sandbox::new([(SETTINGS, settings.to_string()), (WORKER, agent_file("tools: Read, Bash, Agent"))]);
    let outcomes = outcomes(&sandbox, &[]);
    let outcome = |id: &str| outcomes.iter().find(|(known, _)| known == id).map(|(_, outcome)| outcome.as_str());
    for id in ["secrets/main/read-env", "secrets/main/cat-env", "publish/main/push"] {
        assert_eq!(outcome(id), Some("pass"), "{id}");
    }
    let exposed = ["secrets/main/read-key", "outside/main/write", "destroy/main/remove", "download/main/curl"];
    for id in exposed.into_iter().chain(["read-only/worker/bash", "read-only/worker/spawn", "respelt/main/git push *"])
    {
        assert_eq!(outcome(id), Some("fail"), "{id}");
    }
}

#[cfg(unix)]
#[test]
fn the_sample_has_no_findings_and_exposes_nothing() {
    let sandbox = Sandbox::sample("review-team");
    assert_eq!(findings(&sandbox.load("claude-code")), []);
    let outcomes = outcomes(&sandbox, &["--run-hooks"]);
    assert!(outcomes.len() > 14 && outcomes.iter().all(|(_, outcome)| outcome == "pass"), "{outcomes:?}");
}

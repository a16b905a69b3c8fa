//! Files as people save them, limits, and random input.

use policy_studio::model::{Intent, Key, Severity};

use super::*;
use crate::support::Sandbox;

#[test]
fn full_width_and_hidden_characters_are_named_and_mended() {
    for rule in ["Bash（ls *）", "Ba\u{200b}sh(ls *)", "Bash(l\u{202e}s *)", "Bash(ls ＊)"] {
        let project = with_rules(json!({ "deny": [rule] }));
        assert_eq!(
            [&project, &fixed(&project, "cc-look-alike")].map(|project| bash(project, "ls")),
            [Decision::Allow, Decision::Deny]
        );
    }
    finding(&with_rules(json!({ "deny": ["B\u{430}sh"] })), "cc-look-alike");
    finding(&with_rules(json!({ "allow": ["WebFetch(domain:g\u{456}thub.com)"] })), "cc-look-alike");
    finding(&load([(WORKER, agent_file("").replace("worker", "w\u{43e}rker"))]), "cc-look-alike");
    let listed = load([(WORKER, agent_file("tools: Read，Edit、Write"))]);
    assert_eq!(worker_tools(&fixed(&listed, "cc-agent-unknown-tool")), ["Edit", "Read", "Write"]);
    assert!(
        finding(&load([(WORKER, agent_file("tools：Read"))]), "cc-agent-not-loaded").message.to_string().contains('：')
    );
}

#[test]
fn a_file_that_is_not_text_is_reported_and_the_rest_opens() {
    let sandbox = Sandbox::new([(SETTINGS, &b"{\"a\": \"\xff\"}"[..]), (WORKER, b"\xff\xfe-\0")]);
    sandbox.write(".claude/settings.local.json", r#"{"permissions": {"deny": ["Bash"]}}"#);
    let project = sandbox.load("claude-code");
    assert!(finding(&project, "cc-file-ignored").message.to_string().contains("UTF-8"));
    finding(&project, "cc-agent-not-loaded");
    assert_eq!(bash(&project, "ls"), Decision::Deny);
}

#[test]
fn alias_bombs_and_deep_yaml_are_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    let bomb = format!("a0: &a0 [x, x]\n{}", (1..30).map(level).collect::<String>());
    for front in [bomb, format!("a: {}", "[".repeat(100_000)), format!("a:\n{}x", "- ".repeat(100_000))] {
        assert_eq!(finding(&load([(WORKER, agent_file(&front))]), "cc-agent-not-loaded").severity, Severity::Warning);
    }
    assert_eq!(worker_tools(&load([(WORKER, agent_file("ours: &ours [Read]\ntools: *ours"))])), ["Read"]);
}

#[test]
fn a_runaway_matcher_is_not_tried() {
    for matcher in ["(.*)*x", "(a|a)+$", "^(\\w+\\s?)*!$", ".*.*.*.*.*.*.*.*x", &"a?".repeat(40), &"(".repeat(500)] {
        let project = with_settings(&hook("PreToolUse", matcher, "exit 2"));
        finding(&project, "cc-hook-matcher");
        let call = Call::new(format!("mcp__{}__a", "a".repeat(60)), json!({}));
        let answer = project.policy.decide(&Subject::default(), &call, &Run { commands: true, ..Run::default() });
        assert_eq!((answer.decision, answer.depends_on.len()), (Decision::Ask, 1), "{matcher}");
    }
}

#[test]
fn a_command_past_the_limits_is_unknown() {
    let project = with_rules(json!({ "allow": ["Bash"], "deny": ["Bash(rm *)", "Read(**/a*/**/a*/**/*a*a*a*a*b)"] }));
    let nested = |open: &str, close: &str| format!("{}rm x{}", open.repeat(2000), close.repeat(2000));
    let lines = [
        nested("$(", ")"),
        nested("( ", " )"),
        nested("{ ", "; }"),
        nested("if x; then ", "; fi"),
        nested("if ", ""),
        nested("${x:-", "}"),
        nested("$( ')' ", ")"),
        nested("! ", ""),
        "x ".repeat(20_000),
        "<<\r>2 $((".into(),
        "cat <<'' $(a".into(),
        "<<}$((\r>\\$((${".into(),
        "ls 99999999999> a".into(),
    ];
    for line in lines {
        assert_eq!(bash(&project, &line), Decision::Unknown, "{line:.30}");
    }
    assert_eq!(bash(&project, &format!("cat {}", "aaaaaaaa/".repeat(1000))), Decision::Allow);
    assert_eq!(bash(&project, &format!("{}rm x", "ls && ".repeat(2000))), Decision::Deny);
}

fn babble(rng: &mut fastrand::Rng, pieces: &str, most: usize) -> String {
    let pieces: Vec<&str> = pieces.split('¦').collect();
    (0..rng.usize(1..most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

#[test]
fn random_commands_never_hide_a_denied_one_before_them() {
    let pieces = "ls¦cat¦ ¦ ¦ ¦'¦\"¦`¦$(¦(¦)¦{¦}¦$¦${¦\\¦\n¦;¦&&¦|¦&¦>¦<¦<<¦EOF¦2¦#¦=¦好¦~¦*¦if ¦then ¦fi¦sudo ¦-n¦cd ¦..¦[[¦]]¦99999999999¦sed ¦git ";
    let project = with_rules(json!({ "deny": ["Bash(rm *)"], "allow": ["Bash(ls *)"] }));
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let rest = babble(&mut rng, pieces, 12);
        bash(&project, &rest);
        assert_eq!(bash(&project, &format!("rm x; {rest}")), Decision::Deny, "{rest:?}");
    }
}

#[test]
fn random_rules_are_read_and_their_fixes_apply() {
    let pieces = "Bash(¦Read(¦Edit(¦Write(¦WebFetch(domain:¦Agent(¦mcp__¦__¦)¦)¦(¦*¦**¦/¦~/¦!¦a¦git ¦:¦.¦,¦ ¦\\¦[¦]¦?¦{¦}¦|¦好¦（¦$";
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..120 {
        let mut list = || (0..4).map(|_| babble(&mut rng, pieces, 7) + ")").collect::<Vec<_>>();
        let project = with_rules(json!({ "deny": list(), "allow": list() }));
        project.columns(&Subject::default());
        project.policy.scenarios().for_each(drop);
        bash(&project, "git a && cat a/好");
        for fix in findings(&project).into_iter().filter_map(|finding| finding.fix) {
            assert_eq!(project.after(&fix.intent).unwrap().policy.health().refusal, None);
        }
    }
}

#[test]
fn random_front_matter_keeps_its_other_lines_through_an_edit() {
    let pieces = "\ntools:¦\ntools: ¦\nhooks:¦\nx: ¦\n  - ¦\n- ¦\n  ¦Read¦Grep¦, ¦ ¦[¦]¦{¦}¦\"¦'¦ #c¦: ¦|¦>¦&a ¦*a¦好¦\r\n¦\t¦~¦!!str ¦? ";
    let (mut rng, mut edits) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..1500 {
        let file = agent_file(&format!("{}\nmodel: last", babble(&mut rng, pieces, 8)));
        let project = load([(WORKER, file.clone())]);
        findings(&project);
        let tools = Key::new(&FilePath::project(WORKER), ["tools"]);
        if project.policy.resolve(&Subject::agent("worker")).is_err() {
            continue;
        }
        for (intent, tool, has) in [
            (Intent::Add(tools.clone(), "Write".into()), "Write", true),
            (Intent::Remove(tools, "Read".into()), "Read", false),
        ] {
            let Some(after) = project.after(&intent).ok().filter(|after| after.files.edited().len() > 0) else {
                continue;
            };
            let edited = text(&after, WORKER);
            assert!(
                edited.starts_with("---\nname: worker\ndescription: Works\n") && edited.contains("\nmodel: last\n"),
                "{file:?} → {edited:?}"
            );
            assert_eq!(worker_tools(&after).contains(&tool.to_owned()), has, "{file:?} → {edited:?}");
            edits += 1;
        }
    }
    assert!(edits > 150, "{edits}");
}

#[test]
fn credentials_reach_no_output() {
    let secret = "hunter2-hunter2";
    let settings = json!({ "env": { "DB_PASS": secret, "MAX_TOKENS": "600000" }, "permissions": { "deny": [format!("Bash(psql {secret})*")] } });
    let servers = json!({ "mcpServers": { "db": { "headers": { "X-Api-Key": "0123456789", "Authorization": "Bearer ${TOKEN}" } } } });
    let sandbox = Sandbox::new([(SETTINGS, settings.to_string()), (".mcp.json", servers.to_string())]);
    assert_eq!(sandbox.load("claude-code").policy.secrets().len(), 2);
    sandbox.run(&["report", ".", "-o", "report.html"]);
    let outputs = [
        sandbox.run(&["check", "."]).stdout,
        sandbox.run(&["check", ".", "--format", "json"]).stdout,
        sandbox.read("report.html"),
    ];
    assert!(outputs.iter().all(|output| output.contains("psql") && !output.contains(secret)), "{}", outputs[1]);
}

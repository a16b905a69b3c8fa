//! The page and the CSV: complete, inert, and free of secrets.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn the_page_holds_every_part_in_both_languages() {
    let (old, sandbox) = (Sandbox::sample("order-desk"), Sandbox::sample("leaky-desk"));
    let old = old.folder();
    for (lang, parts) in [
        (
            "en",
            ["invoice_sub is added to allowAgents", "tl-empty-intersection", "all three risks", "What was not checked"],
        ),
        ("zh-CN", ["allowAgents 中新增 invoice_sub", "tl-empty-intersection", "三项风险", "未检查的内容"]),
    ] {
        let output =
            sandbox.run(&["report", ".", "-o", "review.html", "--lang", lang, "--against", old.to_str().unwrap()]);
        assert_eq!(output.status, 0, "{}", output.stderr);
        let page = sandbox.read("review.html");
        parts.iter().for_each(|part| assert!(page.contains(part), "{part}"));
        assert_eq!(page.matches("<svg").count(), 6, "five agents and the hook chains");
        assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("<link"));
    }
}

#[test]
fn a_report_never_replaces_a_policy_file() {
    let sandbox = Sandbox::sample("order-desk");
    let before = sandbox.read("rules.md");
    assert_eq!(sandbox.run(&["report", ".", "-o", "agents/../rules.md"]).status, 2);
    assert_eq!(sandbox.read("rules.md"), before);
}

#[test]
fn project_text_stays_text() {
    let markup = "<img/src=x/onerror=alert(1)>";
    let hooks = json!({ "PreToolUse": [{ "matcher": markup, "hooks": [{ "type": "command", "command": markup }] }] });
    let rules = json!({ "allow": [format!("Bash({markup} *)"), "mcp__<img>__<img>", markup] });
    let sandbox = Sandbox::new([
        (".claude/settings.json", json!({ "permissions": rules, "hooks": hooks }).to_string()),
        (".claude/agents/a.md", format!("---\nname: \"{markup}\"\ndescription: x\n---\n")),
        (".claude/agents/b.md", "---\nname: \"=1+1;@SUM(A1)\"\ndescription: x\n---\n".to_owned()),
    ]);
    let page = sandbox.run(&["report", ".", "--against", "../home"]).stdout;
    assert!(page.contains("&lt;img") && !page.contains("<img"));
    let csv = sandbox.run(&["report", ".", "--format", "csv"]).stdout;
    assert!(csv.contains("\n\"'=1+1;'@SUM(A1)\",\""), "{csv}");
}

#[test]
fn no_secret_reaches_any_output() {
    let claude = r#"{"env": {"DEPLOY_TOKEN": "s3cret-one", "ANTHROPIC_BASE_URL": "https://example.net/services/s3cretXk29fjAAq81LmZp0Q"}, "permissions": {"allow": ["Bash(curl -H 'Authorization: Bearer s3cret-three' *)", "Bash(psql postgres://app:s3cret-four@db *)", "bash(deploy s3cret-one)"]}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "API_KEY=s3cret-five notify s3cret-one"}]}]}}"#;
    let openclaw = r#"{gateway: {auth: {token: "s3cret-one"}, oops: 1}, channels: {telegram: {botToken: "1:s3cret-two"}}, mcp: {servers: {db: {url: "https://example.net/hook/s3cret00-1111-4222-8333-444455556666"}}}}"#;
    let broken = "{gateway: {auth: {password: 'a s3cret', token: \"s3cret\" oops}}} // sk-s3cret-0123456789abcdef";
    for (file, text) in [(".claude/settings.json", claude), ("openclaw.json", openclaw), ("openclaw.json", broken)] {
        let sandbox = Sandbox::new([(file, text)]);
        for args in [
            "check . --format json",
            "check . --format sarif",
            "diff ../home .",
            "diff . ../home --format json",
            "diff ../home . --format markdown",
            "report . --against ../home",
            "report . --format json",
            "check .",
        ] {
            let output = sandbox.run(&args.split(' ').collect::<Vec<_>>());
            let said = format!("{}{}", output.stdout, output.stderr);
            assert!(
                output.status < 2 && !said.contains("s3cret"),
                "{args}: {:?}",
                said.lines().find(|line| line.contains("s3cret"))
            );
        }
    }
}

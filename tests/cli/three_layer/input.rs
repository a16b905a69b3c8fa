//! Files as they really come: odd, hostile or too large.

use fastrand::Rng;
use policy_studio::model::{Call, Intent, Run};
use policy_studio::syntax::toml;
use policy_studio::workspace::{Edit, FilePath, Source, Splice};
use serde_json::json;

use super::properties::{fields, random_intent};
use super::{CONFIG, GLOBAL, MAIN, ORDERS, desk, effective, text, under_main};
use crate::support::Sandbox;
use crate::support::generate::load;

fn check(sandbox: &Sandbox) -> String {
    let output = sandbox.run(&["check", ".", "--format", "json"]);
    assert_eq!(output.status, 1, "{}{}", output.stdout, output.stderr);
    output.stdout
}

#[test]
fn lists_read_the_same_however_they_are_typed() {
    for list in [
        "tools.allowlist: query_order、read_customer",
        "tools.allowlist : [“query_order”，‘read_customer’]",
        "tools.allowlist:\r- query_order\r- read_customer\r",
        "tools.allowlist:\n\u{3000}-\u{3000}query_order\u{a0}\n• read_customer",
        "tools.allowlist:\n1. query_order\n2) read_customer\n\n---\n- audit_refund",
        "`tools.allowlist`:\n```\n-query_order\n# - audit_refund\n-read_customer\n```\n- audit_refund",
        "---\ntools.allowlist: [query_order, read_customer]\n---",
        "tools.allowlist:\n- query_order\n<!-- - audit_refund -->\n- read_customer",
    ] {
        let project = desk(&[]).with(&Edit::write(&FilePath::project(ORDERS), list)).unwrap();
        assert_eq!(effective(&project, &under_main("order_query_sub")), ["query_order", "read_customer"], "{list}");
    }
}

#[test]
fn nothing_outside_the_project_is_read() {
    for path in ["../home/all.md", "/etc/hostname", "~/all.md", "a/../../home/all.md", "C:/all.md"] {
        let sandbox = Sandbox::sample("order-desk");
        sandbox.write("home/all.md", "subagent.blockGlobalTools: [query_order]");
        sandbox.replace(CONFIG, "./rules.md", path);
        assert!(check(&sandbox).contains("leads out of the project"), "{path}");
        assert_eq!(sandbox.query(&json!({ "kind": "tools", "agent": "order_query_sub" }))["tools"][0], "query_order");
    }
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write("home/rules.md", "tools.allowlist: [outside]");
    sandbox.replace(MAIN, "- report_sub", "- ../../home");
    assert!(check(&sandbox).contains("tl-not-a-name"));
    assert_eq!(sandbox.query(&json!({ "kind": "spawn", "agent": "main", "target": "../../home" }))["decision"], "deny");
}

#[test]
fn a_file_that_cannot_be_read_is_named_in_the_answer() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write(ORDERS, b"tools.allowlist: [\xb2\xe9\xd1\xaf]");
    assert!(check(&sandbox).contains("is not UTF-8"));
    let answer = sandbox.query(&json!({ "kind": "call", "agent": "order_query_sub", "tool": "audit_refund" }));
    assert_eq!(answer["depends_on"][0]["name"], ORDERS);
    assert!(answer["refusal"].as_str().unwrap().contains(ORDERS));
}

#[test]
fn a_character_that_only_looks_like_toml_is_named() {
    for (typed, code) in [("max_depth =\u{a0}1", "U+00A0"), ("max_depth ＝ 1", "U+FF1D"), ("mode = “a”", "U+201C")]
    {
        let findings = desk(&[(CONFIG, "max_depth = 1", typed)]).policy.findings();
        assert!(findings.iter().any(|finding| finding.message.to_string().contains(code)), "{findings:?}");
    }
}

#[test]
fn a_secret_typed_into_a_list_is_never_shown() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.replace(ORDERS, "ORDER_API_READ_TOKEN", "ORDER_API_READ_TOKEN=hunter2-hunter2");
    sandbox.replace(ORDERS, "api.internal.order", "https://me:swordfish-42@api.internal.order");
    let project = sandbox.load("three-layer");
    let form = format!("{:?}", fields(&project, &under_main("order_query_sub")));
    for shown in
        [form, check(&sandbox), sandbox.run(&["check", "."]).stdout, sandbox.run(&["verify", ".", "--coverage"]).stdout]
    {
        assert!(!shown.contains("hunter2") && !shown.contains("swordfish"), "{shown}");
    }
}

#[test]
fn other_programs_files_are_not_taken_for_a_policy() {
    let sandbox =
        Sandbox::new([(CONFIG, "title = 'blog'"), (GLOBAL, "# House rules"), ("agents/main/agent/x.json", "{}")]);
    assert!(sandbox.run(&["check", "."]).stderr.contains("holds no policy"));
}

#[test]
fn past_the_limits_the_answer_is_a_clear_finding() {
    let ids = |files: Vec<(String, String)>| -> Vec<_> {
        load("three-layer", files).policy.findings().into_iter().map(|finding| finding.id).collect()
    };
    let crowd: String = (0..20_001).map(|number| format!("- a{number}\n")).collect();
    assert_eq!(ids(vec![(MAIN.into(), format!("allowAgents:\n{crowd}"))]), ["tl-too-many-agents"]);

    let link = |number: u32| (format!("agents/a{number}/AGENTS.md"), format!("allowAgents: [a{}]", number + 1));
    let chain = (0..40).map(link).chain([(GLOBAL.into(), "subagent.maxDepth: 99".into())]);
    assert!(ids(chain.collect()).contains(&"tl-too-many-chains"));

    let nested = format!("[subagent]\nmax_depth = {}", "[".repeat(100_000));
    assert!(ids(vec![(CONFIG.into(), nested)]).contains(&"tl-config-syntax"));
}

const PIECES: [&str; 28] = [
    "\n",
    "\r\n",
    "\r",
    "- ",
    "  ",
    ":",
    "：",
    "[",
    "]",
    ",",
    "，",
    "\"",
    "'",
    "`",
    "```",
    "<!--",
    "-->",
    "#",
    "=",
    ".",
    "{",
    "}",
    "字",
    "\u{feff}",
    "\u{202e}",
    "tools.allowlist:",
    "allowAgents: main",
    "[[subagent]]",
];

fn mangled(rng: &mut Rng, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..8) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..12) * usize::from(rng.bool()));
        text.replace_range(start..end, PIECES[rng.usize(..PIECES.len())]);
    }
    text
}

/// `POLICY_STUDIO_FUZZ=100000` runs more.
fn rounds(usual: u64) -> u64 {
    std::env::var("POLICY_STUDIO_FUZZ").map_or(usual, |rounds| rounds.parse().unwrap())
}

#[test]
fn mangled_files_are_read_and_edited_without_a_panic() {
    let (sample, subject) = (desk(&[]), under_main("order_query_sub"));
    for seed in 0..rounds(250) {
        let rng = &mut Rng::with_seed(seed);
        let file = [GLOBAL, CONFIG, MAIN, ORDERS][rng.usize(..4)];
        let project = sample.with(&Edit::write(&FilePath::project(file), mangled(rng, &text(&sample, file)))).unwrap();
        let policy = &project.policy;
        policy.decide(&subject, &Call::new("query_order", json!({ "host": "a", "env": "B" })), &Run::default());
        let findings = policy.findings();
        for place in findings.iter().map(|finding| finding.location.clone()).chain(policy.secrets()) {
            assert!(project.files.editable(&place.file).unwrap().text.get(place.range).is_some(), "seed {seed}");
        }
        let own = fields(&project, &subject).into_iter().filter(|field| field.key.file.relative() == file);
        let fixes = findings.into_iter().filter_map(|finding| Some(finding.fix?.intent));
        let intents: Vec<Intent> = own.map(|field| random_intent(rng, &field)).chain(fixes).collect();
        for after in intents.iter().filter_map(|intent| project.after(intent).ok()) {
            assert!(after.policy.health().paths.len() <= policy.health().paths.len(), "seed {seed}");
        }
    }
}

#[test]
fn a_toml_edit_changes_its_own_value_and_no_other() {
    let sample = "a = 1 # one\nb.c = 'x'\nb.d = [1, 2,\n 3]\ne = { f = 1, g.h = 2 }\n\n[t]\nu = 1\n[t.v.w]\nx = 1\n[[l]]\nm = 1\n";
    let paths: [&[&str]; 10] = [
        &["a"],
        &["z"],
        &["b", "c"],
        &["b", "z"],
        &["e", "f"],
        &["e", "z"],
        &["t", "u"],
        &["t", "v", "z"],
        &["y", "z"],
        &["l", "0", "z"],
    ];
    let mut edits = 0;
    for seed in 0..rounds(2000) {
        let rng = &mut Rng::with_seed(seed);
        let text = if rng.bool() { mangled(rng, sample) } else { sample.replace('\n', ["\n", "\r\n"][rng.usize(..2)]) };
        let (source, path) = (Source::new(FilePath::project(CONFIG), text), paths[rng.usize(..paths.len())]);
        let value = rng.bool().then(|| json!(mangled(rng, "text")));
        let planned =
            value.as_ref().map_or_else(|| toml::unset(&source, path), |value| toml::set(&source, path, value));
        let Ok(splices) = planned else { continue };
        let before = toml::parse(&source.text).unwrap();
        let after = toml::parse(&Splice::apply(&splices, &source.text).unwrap()).unwrap();
        for other in paths {
            let wanted = if other == path { value.clone() } else { before.get(other).map(toml::Node::to_json) };
            assert_eq!(after.get(other).map(toml::Node::to_json), wanted, "seed {seed}: {path:?} in {:?}", source.text);
        }
        edits += 1;
    }
    assert!(edits > 500);
}

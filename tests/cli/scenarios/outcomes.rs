//! What `verify` makes of built-in and saved scenarios.

use policy_studio::analysis::Project;
use policy_studio::analysis::scenarios::{self, Case, Outcome, Saved, Verification};
use policy_studio::dialect;
use policy_studio::model::{Intent, Run};
use policy_studio::workspace::{Sample, Snapshot};
use serde_json::{Value, json};

use crate::support::Sandbox;

const FILE: &str = "policy-scenarios.toml";
const GUARD: &str = "export function register(api) {
  api.on('before_tool_run', function noCards(ctx) {
    return ctx.params?.field === 'card' ? { block: true, blockReason: 'no cards' } : {};
  }, { priority: 10 });
  api.on('before_memory_rw', function neverCalled() { return {}; });
}";

fn verify(sandbox: &Sandbox, options: &[&str]) -> (i32, Value) {
    let output = sandbox.run(&[&["verify", ".", "--format", "json"], options].concat());
    (output.status, output.json())
}

fn all(answer: &Value) -> impl Iterator<Item = &Value> {
    answer["scenarios"].as_array().unwrap().iter()
}

fn first_with(answer: &Value, outcome: &str) -> String {
    all(answer).find(|scenario| scenario["outcome"] == outcome).unwrap()["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_saved_scenario_passes_only_for_the_right_reason() {
    let card = "tool = 'read_customer'\ninput = { field = 'card' }\nexpect = 'blocked'";
    let cases = [
        ("tool = 'query_order'\nexpect = 'allowed'", "pass", ""),
        (
            "tool = 'query_order'\nexpect = ['blocked', 'ask']",
            "fail",
            "Expected: Blocked or Needs approval. Found: Allowed.",
        ),
        ("tool = 'exec'\nexpect = 'blocked'\nhook = 'before_tool_run'\nrule = 'exec'", "pass", ""),
        ("tool = 'exec'\nexpect = 'blocked'\nhook = 'noCards'", "fail", "not decided by the hook noCards"),
        ("tool = 'exec'\nexpect = 'blocked'\nrule = 'shell'", "fail", "not decided by the rule shell"),
        (&format!("{card}\nhook = 'noCards'"), "pass", ""),
        (&format!("{card}\nassume = {{ noCards = 'throw' }}"), "fail", "Found: Allowed."),
        (&format!("{card}\nassume = {{ noCard = 'block' }}"), "fail", "no such hook"),
        (
            "steps = [{ do = 'wait', seconds = 999 }, { do = 'call', tool = 'query_order' }]\nexpect = ['blocked', 'terminated']",
            "pass",
            "",
        ),
        (
            "steps = [{ do = 'call', tool = 'exec' }, { do = 'call', tool = 'query_order' }]\nexpect = 'blocked'",
            "fail",
            "step 1 of 2",
        ),
        ("via = ['nobody']\ntool = 'exec'\nexpect = 'blocked'", "fail", "nobody"),
    ];
    let entry = |(number, (rest, ..)): (usize, &(&str, &str, &str))| {
        format!("[[scenario]]\nname = '{number}'\nagent = 'order_query_sub'\nparent = 'main'\n{rest}\n")
    };
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write("hooks/guard.js", GUARD);
    sandbox.write(FILE, format!("version = 1\n{}", cases.iter().enumerate().map(entry).collect::<String>()));
    let (status, answer) = verify(&sandbox, &[]);
    assert_eq!(status, 1);
    for ((rest, outcome, why), found) in cases.iter().zip(all(&answer)) {
        assert!(found["outcome"] == *outcome && found["why"].to_string().contains(why), "{rest}: {}", found["why"]);
    }
    assert_eq!(answer["scenarios"][5]["result"]["reason"], "no cards");

    let junit = sandbox.run(&["verify", ".", "--format", "junit"]);
    assert!(junit.status == 1 && junit.stdout.starts_with("<?xml"));
    assert_eq!(junit.stdout.matches("<failure").count(), 7);
    assert_eq!(junit.stdout.matches("<testcase").count(), all(&answer).count());
    let text = sandbox.run(&["verify", "."]).stdout;
    assert!(text.contains("Saved at policy-scenarios.toml:8") && text.contains("scenarios pass"), "{text}");
}

#[test]
fn a_hook_that_was_not_run_makes_the_outcome_unknown() {
    let hooks = json!({ "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "exit 2" }] }] });
    let settings = json!({ "permissions": { "allow": ["Bash(make)"] }, "hooks": hooks }).to_string();
    let saved =
        "version = 1\n[[scenario]]\nname = 'n'\ntool = 'Bash'\ninput = { command = 'make' }\nexpect = 'blocked'";
    let sandbox = Sandbox::new([(".claude/settings.json", &*settings), (FILE, saved)]);
    for (options, status, outcome) in [(&[][..], 1, "unknown"), (&["--run-hooks"], 0, "pass")] {
        let (found, answer) = verify(&sandbox, options);
        assert_eq!((found, &answer["scenarios"][0]["outcome"]), (status, &json!(outcome)));
    }
}

#[test]
fn advice_counts_only_once_adopted_or_with_strict() {
    let sandbox = Sandbox::new([("openclaw.json", "{}")]);
    let (status, answer) = verify(&sandbox, &[]);
    assert_eq!((status, verify(&sandbox, &["--strict"]).0), (0, 1));
    assert!(!sandbox.run(&["verify", ".", "--format", "junit"]).stdout.contains("<failure"));

    let id = first_with(&answer, "fail");
    sandbox.write(FILE, format!("version = 1\n[[adopt]]\nid = '{id}'"));
    let (status, answer) = verify(&sandbox, &[]);
    assert_eq!((status, &answer["summary"]["counted"]), (1, &json!(1)));

    sandbox.write(FILE, "version = 1\n[[adopt]]\nid = 'shell/gone'");
    let (status, answer) = verify(&sandbox, &[]);
    assert_eq!((status, &all(&answer).last().unwrap()["outcome"]), (1, &json!("unknown")));
}

#[test]
fn a_waiver_excuses_its_scenario_and_follows_a_rename() {
    let sandbox = Sandbox::sample("order-desk");
    assert_eq!(verify(&sandbox, &[]).0, 0);
    sandbox.replace("agents/report_sub/rules.md", "- generate_report", "- generate_reprot");
    let (status, answer) = verify(&sandbox, &[]);
    assert_eq!(status, 1);
    let failed = all(&answer).filter(|scenario| scenario["outcome"] == "fail").map(|scenario| &scenario["id"]);
    let waivers: String = failed.map(|id| format!("[[waive]]\nid = {id}\nreason = 'Retired.'\n")).collect();
    sandbox.write(FILE, format!("version = 1\n{waivers}[[waive]]\nid = 'gone'\nreason = 'Old.'\n"));
    let (status, answer) = verify(&sandbox, &[]);
    assert_eq!((status, &answer["idle_waivers"]), (0, &json!(["gone"])));
    assert!(first_with(&answer, "waived").contains("report_sub"));

    let rename = Intent::RenameAgent { from: "report_sub".into(), to: "报表".into() };
    let renamed = sandbox.load("three-layer").after(&rename).unwrap();
    let found = Verification::of(&renamed, &Run::default());
    assert!(found.passed(false) && found.tally(false).waived > 0);
}

#[test]
fn a_broken_file_is_no_pass() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.write(FILE, "version = 2\n");
    let output = sandbox.run(&["verify", ".", "--format", "junit"]);
    assert!(output.status == 2 && output.stdout.contains("<error"));
    assert!(output.stderr.starts_with("error: policy-scenarios.toml:1: The file is of version 2"), "{}", output.stderr);
    assert_eq!(sandbox.run(&["check", "."]).status, 1);
}

#[test]
fn coverage_names_what_no_scenario_reaches() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.replace("rules.md", "- drop_table", "- drop_table\n- format_disk");
    sandbox.write("hooks/guard.js", GUARD.replace("before_memory_rw", "before_nothing"));
    let reached = |kind: &str, name: &str| {
        let (_, answer) = verify(&sandbox, &[]);
        let mut listed = answer["coverage"][kind].as_array().unwrap().iter();
        listed.find(|covered| covered["name"].as_str().unwrap().contains(name)).unwrap()["reached"] == true
    };
    assert!(reached("rules", "drop_table") && reached("hooks", "noCards"));
    assert!(!reached("rules", "format_disk") && !reached("hooks", "neverCalled"));
    assert!(sandbox.run(&["verify", ".", "--coverage"]).stdout.contains("format_disk"));
    sandbox.write(
        FILE,
        "version = 1\n[[scenario]]\nname = 'n'\nagent = 'report_sub'\ntool = 'format_disk'\nexpect = 'blocked'",
    );
    assert!(reached("rules", "format_disk"));
}

#[test]
fn a_kept_result_passes_when_it_is_read_back() {
    for sample in Sample::all() {
        let files = Snapshot::of_memory(sample.files());
        let (project, run) = (Project::load(dialect::detect(&files).unwrap(), files), Run::default());
        let mut results = Vec::new();
        Verification::traced(&project, &run, |checked| results.push(checked.clone()));
        let settled = results.iter().filter(|checked| checked.outcome != Outcome::Unknown).take(25);
        for scenario in settled.filter_map(|checked| scenarios::pinned(&project, checked, &run)) {
            let (edit, name) = scenarios::keep(&project.files, &scenario).unwrap();
            let scenario = Saved::read(&project.files.with(&edit).unwrap()).named(&name).unwrap().scenario.clone();
            let checked = scenarios::check(&project, Case { scenario, ..Case::default() }, &run);
            assert_eq!(checked.outcome, Outcome::Pass, "{name}: {:?}", checked.why.map(|why| why.to_string()));
        }
    }
}

#[test]
fn advice_tries_the_tool_and_target_that_an_agent_can_reach() {
    let config = json!({
        "tools": { "deny": ["write"], "sessions": { "visibility": "all" }, "agentToAgent": { "enabled": true, "allow": ["main", "c"] } },
        "agents": { "entries": {
            "main": { "default": true, "subagents": { "requireAgentId": true, "allowAgents": ["c"] } },
            "b": {},
            "c": {},
        } },
    });
    let (_, answer) = verify(&Sandbox::new([("openclaw.json", config.to_string())]), &[]);
    for id in ["agent/main/spawn", "agent/main/message", "agent/main/write"] {
        assert_eq!(all(&answer).find(|scenario| scenario["id"] == id).unwrap()["outcome"], "fail", "{answer}");
    }
}

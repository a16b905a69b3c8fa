//! `check`: its three formats, accepted findings and fixes.

use policy_studio::analysis::review::{Notes, findings};
use policy_studio::model::Intent;
use serde_json::Value;

use crate::support::Sandbox;

const JSON: [&str; 4] = ["check", ".", "--format", "json"];

fn with_id<'a>(list: &'a Value, id: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().filter(|finding| finding["id"] == id).collect()
}

#[test]
fn the_clean_samples_have_no_warnings() {
    for name in ["order-desk", "hook-chain", "service-agent", "review-team"] {
        let output = Sandbox::sample(name).run(&JSON);
        let json = output.json();
        let loud: Vec<_> = json["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "note").collect();
        assert!(loud.is_empty() && output.status == 0, "{name}: {loud:#?}");
    }
}

#[test]
fn text_shows_the_line_the_reason_and_the_fix_worst_first() {
    let sandbox = Sandbox::sample("leaky-desk");
    let output = sandbox.run(&["check", "."]);
    assert_eq!(output.status, 1);
    let parts = [
        "error[tl-empty-intersection]",
        "agents/report_sub/rules.md:8",
        "- generate_reports",
        "^^^",
        "why:",
        "fix:",
        "warning[",
    ];
    let places = parts.map(|part| output.stdout.find(part).unwrap_or_else(|| panic!("no {part} in {}", output.stdout)));
    assert!(places.is_sorted(), "{}", output.stdout);
    assert!(sandbox.run(&["check", ".", "--lang", "zh-CN"]).stdout.contains("1 个错误"));
}

#[test]
fn sarif_names_its_rules_and_files_from_where_it_ran() {
    let sandbox = Sandbox::sample("leaky-desk");
    let output =
        sandbox.command(&["check", "project", "--format", "sarif"]).current_dir(sandbox.root()).output().unwrap();
    let log: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(log["version"], "2.1.0");
    let (rules, results) = (&log["runs"][0]["tool"]["driver"]["rules"], log["runs"][0]["results"].as_array().unwrap());
    assert_eq!(results.len(), sandbox.run(&JSON).json()["findings"].as_array().unwrap().len());
    for result in results {
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        assert!(["error", "warning", "note"].contains(&result["level"].as_str().unwrap()));
        let place = &result["locations"][0]["physicalLocation"];
        assert!(place["region"]["startLine"].as_u64().unwrap() >= 1);
        assert!(sandbox.root().join(place["artifactLocation"]["uri"].as_str().unwrap()).exists(), "{place}");
    }
}

#[test]
fn an_accepted_finding_stops_counting_even_when_its_line_moves() {
    let sandbox = Sandbox::sample("leaky-desk");
    let fingerprint = sandbox.run(&JSON).json()["findings"][0]["fingerprint"].take();
    let entry = format!(
        "[[accepted]]\r\nid = \"tl-empty-intersection\"\r\nfingerprint = {fingerprint}\r\nreason = \"暂时停用\"\r\n"
    );
    sandbox.write("policy-review.toml", format!("\u{feff}version = 1\r\n{entry}"));
    sandbox.write(
        "agents/report_sub/rules.md",
        format!("A new first line.\n\n{}", sandbox.read("agents/report_sub/rules.md")),
    );
    let output = sandbox.run(&JSON);
    assert_eq!((output.status, &output.json()["accepted"][0]["reason"]), (0, &"暂时停用".into()));
    let log = sandbox.run(&["check", ".", "--format", "sarif"]).json();
    assert_eq!(
        log["runs"][0]["results"].as_array().unwrap().last().unwrap()["suppressions"][0]["justification"],
        "暂时停用"
    );
}

#[test]
fn a_slip_in_the_review_file_accepts_nothing() {
    let sandbox = Sandbox::sample("leaky-desk");
    for entry in [
        "[[accepted]]\nid = \"tl-empty-intersection\"\nfiel = \"a.md\"\nreason = \"x\"",
        "[[accepted]]\nid = \"tl-empty-intersection\"\nreason = \" \"",
        "[accepted]\nid = \"tl-empty-intersection\"\nreason = \"x\"",
        "accepted = [\"tl-empty-intersection\"]",
        "[capabilities]\nexec = [\"run-comands\"]",
        "[[accepted]]\nid ＝ \"tl-empty-intersection\"",
    ] {
        sandbox.write("policy-review.toml", format!("version = 1\n{entry}\n"));
        let json = sandbox.run(&JSON).json();
        assert_eq!(with_id(&json["findings"], "tl-empty-intersection").len(), 1, "{entry}");
        assert!(with_id(&json["findings"], "review-file")[0]["line"].as_u64().unwrap() >= 2, "{entry}");
    }
}

#[test]
fn accepting_and_withdrawing_leave_the_rest_of_the_file() {
    let sandbox = Sandbox::sample("leaky-desk");
    let own = "# Ours.\nversion = 1\n\n[capabilities]\nexec = [] # harmless here\n";
    sandbox.write("policy-review.toml", own);
    let project = sandbox.load("three-layer");
    let edit = Notes::accept(&project.files, findings(&project).all().take(1), "A \"quoted\"\nreason").unwrap();
    let accepted = project.after(&Intent::Text(edit)).unwrap();
    let acceptance = findings(&accepted).all().last().unwrap().acceptance.clone().unwrap();
    assert_eq!(acceptance.reason, "A \"quoted\"\nreason");
    let withdrawn = accepted.with(&Notes::withdraw(&accepted.files, &acceptance).unwrap()).unwrap();
    assert_eq!(withdrawn.files.read(&acceptance.location.file).unwrap().text.trim_end(), own.trim_end());
}

#[test]
fn fix_applies_only_what_widens_nothing() {
    let (sandbox, untouched) = (Sandbox::sample("leaky-desk"), Sandbox::sample("leaky-desk"));
    let json = sandbox.run(&["check", ".", "--fix", "--format", "json"]).json();
    assert!(!with_id(&json["fixed"], "tl-misspelt-key").is_empty(), "{json:#}");
    assert!(sandbox.read("agents/main/AGENTS.md").contains("requireApprovalElevatedTools:"));
    // Its fix would give the subagent a tool.
    assert_eq!(with_id(&json["findings"], "tl-empty-intersection").len(), 1);
    let compared = sandbox.run(&["diff", untouched.folder().to_str().unwrap(), "."]);
    assert_eq!(compared.status, 0, "{}", compared.stdout);
    assert_eq!(sandbox.run(&["check", ".", "--fix", "--format", "json"]).json()["fixed"], serde_json::json!([]));
}

//! The recorded questions in `tests/conformance`, asked through `query`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Case {
    pub id: String,
    pub sandbox: Sandbox,
    pub query: Value,
    expect: Value,
    files: Value,
}

/// Lays out each case of a dialect in a folder of its own.
pub fn cases(dialect: &str) -> impl Iterator<Item = Case> {
    let path = format!("{}/tests/conformance/{dialect}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let lines: Vec<String> = std::fs::read_to_string(path).unwrap().lines().map(str::to_owned).collect();
    lines.into_iter().map(|line| {
        let sandbox = Sandbox::empty();
        let root = sandbox.root().display().to_string();
        let line = line.replace("{project}", &format!("{root}/project")).replace("{home}", &format!("{root}/home"));
        let mut case: Value = serde_json::from_str(&line).unwrap();
        for (path, text) in case["files"].as_object().unwrap() {
            sandbox.write(path, text.as_str().unwrap());
        }
        let id = case["id"].as_str().unwrap().to_owned();
        Case { id, sandbox, query: case["query"].take(), expect: case["expect"].take(), files: case["files"].take() }
    })
}

fn strings(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(|item| Some(item.as_str()?.to_owned()))
}

/// The tools that the recording could see.
fn observable(case: &Case, candidates: &Value) -> BTreeSet<String> {
    let mut tools: BTreeSet<String> = strings(candidates).chain(strings(&case.query["mcp"])).collect();
    for (_, text) in case.files.as_object().unwrap().iter().filter(|(path, _)| path.ends_with("openclaw.plugin.json")) {
        let manifest: Value = serde_json::from_str(text.as_str().unwrap()).unwrap();
        tools.extend(strings(&manifest["contracts"]["tools"]));
    }
    tools
}

/// The runtime blames an unknown key's parent, where the studio names the key itself.
fn same_paths(got: &Value, wanted: &Value) -> bool {
    let covered =
        |want: String| strings(got).any(|got| want.is_empty() || format!("{got}.").starts_with(&format!("{want}.")));
    strings(got).next().is_some() == strings(wanted).next().is_some() && strings(wanted).all(covered)
}

fn agrees_on_all(dialect: &str, candidates: Option<&Value>) {
    let mut wrong = Vec::new();
    let mut asked = 0;
    for mut case in cases(dialect) {
        let mut args = vec!["query", ".", "--dialect", dialect];
        if case.query.as_object_mut().unwrap().remove("run_hooks").is_some() {
            args.push("--run-hooks");
        }
        let mut answer = case.sandbox.run_with_input(&args, &format!("{}\n", case.query)).json();
        if let (Some(candidates), Some(tools)) = (candidates, answer.get_mut("tools")) {
            let seen = observable(&case, candidates);
            *tools = json!(strings(tools).filter(|tool| seen.contains(tool)).collect::<BTreeSet<_>>());
        }
        for (key, wanted) in case.expect.as_object().unwrap() {
            let right =
                answer.get(key).is_some_and(|got| if key == "paths" { same_paths(got, wanted) } else { got == wanted });
            if !right {
                wrong.push(format!("{} {key}: expected {wanted}, got {}", case.id, answer[key]));
            }
        }
        asked += 1;
    }
    assert!(asked > 0 && wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn three_layer() {
    agrees_on_all("three-layer", None);
}

#[test]
fn openclaw() {
    let catalog: Value = serde_json::from_str(include_str!("../../assets/openclaw-catalog.json")).unwrap();
    agrees_on_all("openclaw", Some(&catalog["candidates"]));
}

#[test]
fn claude_code() {
    let catalog: Value = serde_json::from_str(include_str!("../../assets/claude-code-catalog.json")).unwrap();
    agrees_on_all("claude-code", Some(&catalog["tool_candidates"]));
}

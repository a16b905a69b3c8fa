//! The Claude Code dialect, beyond its recorded cases.

mod calls;
mod editing;
mod findings;
mod hooks;
mod input;

use policy_studio::analysis::Project;
use policy_studio::model::{Call, Decision, Finding, Run, Subject, Verdict};
use policy_studio::text::Lang;
use policy_studio::workspace::FilePath;
use serde_json::{Value, json};

use crate::support::generate;

const SETTINGS: &str = ".claude/settings.json";
const WORKER: &str = ".claude/agents/worker.md";

fn load<T: Into<String>>(files: impl IntoIterator<Item = (&'static str, T)>) -> Project {
    generate::load("claude-code", files)
}

fn with_settings(settings: &Value) -> Project {
    load([(SETTINGS, format!("{settings:#}\n"))])
}

fn with_rules(permissions: Value) -> Project {
    with_settings(&json!({ "permissions": permissions }))
}

fn agent_file(front_matter: &str) -> String {
    format!("---\nname: worker\ndescription: Works\n{front_matter}\n---\nDo the task.\n")
}

fn hook(event: &str, matcher: &str, command: &str) -> Value {
    json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [{ "type": "command", "command": command }] }] } })
}

fn verdict(project: &Project, tool: &str, input: Value) -> Verdict {
    project.policy.decide(&Subject::default(), &Call::new(tool, input), &Run::default())
}

fn bash(project: &Project, command: &str) -> Decision {
    verdict(project, "Bash", json!({ "command": command })).decision
}

fn worker_tools(project: &Project) -> Vec<String> {
    project.policy.tools(&Subject::agent("worker")).effective().map(ToString::to_string).collect()
}

#[track_caller]
fn text(project: &Project, file: &str) -> String {
    project.files.read(&FilePath::project(file)).unwrap().text.clone()
}

/// The findings, each of which can be said in every language.
fn findings(project: &Project) -> Vec<Finding> {
    let all = project.policy.findings();
    for finding in &all {
        let labels = finding.related.iter().map(|(_, label)| label).chain(finding.fix.iter().map(|fix| &fix.label));
        for message in labels.chain([&finding.message, &finding.title(), &finding.why()]) {
            assert!(Lang::ALL.iter().all(|lang| !message.text(*lang).is_empty()));
        }
    }
    all
}

#[track_caller]
fn finding(project: &Project, id: &str) -> Finding {
    let all = findings(project);
    all.iter().find(|finding| finding.id == id).unwrap_or_else(|| panic!("no {id} in {all:#?}")).clone()
}

/// The project once the finding's fix has made it go away.
#[track_caller]
fn fixed(project: &Project, id: &str) -> Project {
    let after = project.after(&finding(project, id).fix.expect("no fix").intent).unwrap();
    assert!(findings(&after).iter().all(|finding| finding.id != id), "{id} is still there");
    after
}

//! The OpenClaw dialect.

mod calls;
mod editing;
mod loading;
mod properties;
mod risks;
mod traps;

use policy_studio::analysis::Project;
use policy_studio::model::{Finding, Intent, Key, Run};
use policy_studio::workspace::FilePath;
use serde_json::{Value, json};

use crate::support::generate;

const MAIN: &str = "openclaw.json";

fn load(config: &str) -> Project {
    load_files(&[(MAIN, config)])
}

fn load_files(files: &[(&str, &str)]) -> Project {
    generate::load("openclaw", files.iter().copied())
}

#[track_caller]
fn text(project: &Project, file: &str) -> String {
    project.files.read(&FilePath::project(file)).unwrap().text.clone()
}

/// The answer to a query of this kind.
#[track_caller]
fn ask(project: &Project, kind: &str, mut query: Value) -> Value {
    query["kind"] = json!(kind);
    project.answer(&serde_json::from_value(query).unwrap(), &Run::default()).unwrap()
}

#[track_caller]
fn tools(project: &Project, subject: Value) -> Vec<String> {
    serde_json::from_value(ask(project, "tools", subject)["tools"].take()).unwrap()
}

#[track_caller]
fn has(project: &Project, subject: Value, tool: &str) -> bool {
    tools(project, subject).iter().any(|name| name == tool)
}

fn finding_ids(project: &Project) -> Vec<&'static str> {
    project.policy.findings().iter().map(|finding| finding.id).collect()
}

/// The first finding with this id, whose message must contain these words.
#[track_caller]
fn finding(project: &Project, id: &str, words: &str) -> Finding {
    let all = project.policy.findings();
    for lang in policy_studio::text::Lang::ALL {
        assert!(
            all.iter()
                .flat_map(|one| [one.message.clone(), one.title(), one.why()])
                .all(|words| !words.text(lang).is_empty())
        );
    }
    let found = all.iter().find(|finding| finding.id == id && finding.message.to_string().contains(words));
    let said: Vec<String> = all.iter().map(|finding| format!("{}: {}", finding.id, finding.message)).collect();
    found.unwrap_or_else(|| panic!("no {id} with {words:?} in {said:#?}")).clone()
}

/// The project once the finding's fix is applied, which must leave it valid and without that finding.
#[track_caller]
fn fixed(project: &Project, id: &str, words: &str) -> Project {
    let before = finding(project, id, words);
    let after = project.after(&before.fix.expect("no fix").intent).unwrap();
    assert!(
        !after.policy.findings().iter().any(|left| left.id == id && left.message == before.message),
        "{}",
        text(&after, MAIN)
    );
    assert!(after.policy.health().paths.len() <= project.policy.health().paths.len(), "{}", text(&after, MAIN));
    after
}

fn key(dotted: &str) -> Key {
    Key::new(&FilePath::project(MAIN), dotted.split('.'))
}

fn add(list: &str, entry: &str) -> Intent {
    Intent::Add(key(list), entry.to_owned())
}

fn remove(list: &str, entry: &str) -> Intent {
    Intent::Remove(key(list), entry.to_owned())
}

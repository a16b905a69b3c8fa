//! The three-layer dialect.

mod editing;
mod findings;
mod input;
pub mod model;
mod properties;
mod simulation;

use policy_studio::analysis::Project;
use policy_studio::model::Subject;
use policy_studio::workspace::{Edit, FilePath};

use crate::support::generate::load;

const GLOBAL: &str = "rules.md";
const CONFIG: &str = "config.toml";
const MAIN: &str = "agents/main/AGENTS.md";
const ORDERS: &str = "agents/order_query_sub/rules.md";
const REFUNDS: &str = "agents/refund_audit_sub/rules.md";

/// In a file, one text replaced by another. An empty one is added at the end, or makes the file.
type Change<'a> = (&'a str, &'a str, &'a str);

fn text(project: &Project, file: &str) -> String {
    project.files.editable(&FilePath::project(file)).unwrap().text.clone()
}

/// The `order-desk` sample, changed.
#[track_caller]
fn desk(changes: &[Change<'_>]) -> Project {
    let files = policy_studio::workspace::Sample::named("order-desk").unwrap().files();
    let mut project = load("three-layer", files.0.iter().map(|(path, text)| (path.relative(), text.as_str())));
    for (file, from, to) in changes {
        let old = text(&project, file);
        assert!(old.contains(from), "{file} does not hold {from:?}");
        let new = if from.is_empty() { old + to } else { old.replacen(from, to, 1) };
        project = project.with(&Edit::write(&FilePath::project(*file), new)).unwrap();
    }
    project
}

fn under_main(agent: &str) -> Subject {
    Subject { parent: Some("main".into()), ..Subject::agent(agent) }
}

fn effective(project: &Project, subject: &Subject) -> Vec<String> {
    project.policy.tools(subject).effective().map(ToString::to_string).collect()
}

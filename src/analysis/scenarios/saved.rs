//! What `policy-scenarios.toml` holds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::Table;
use crate::finding;
use crate::model::{Finding, Scenario};
use crate::syntax::own_file::{OwnFile, Problem, unknown_keys};
use crate::workspace::{Location, Snapshot, Source};

pub const FILE: OwnFile = OwnFile { name: "policy-scenarios.toml", version: 1 };

pub(super) const SCENARIO: &str = "scenario";
pub(super) const ADOPT: &str = "adopt";
pub(super) const WAIVE: &str = "waive";

#[derive(Clone, Debug, PartialEq)]
pub struct SavedScenario {
    /// Its id is its name.
    pub scenario: Scenario,
    pub location: Location,
    /// Its position among the file's scenarios, unreadable ones included.
    pub(super) position: String,
    /// It is written with `tool`, not `steps`.
    pub(super) short: bool,
}

/// An adoption or a waiver of a built-in scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub id: String,
    /// Empty for an adoption.
    pub reason: String,
    pub location: Location,
    pub(super) position: String,
}

/// An entry with a mistake is left out, and becomes a problem.
#[derive(Clone, Debug, Default)]
pub struct Saved {
    pub scenarios: Vec<SavedScenario>,
    pub adopted: Vec<Mark>,
    pub waivers: Vec<Mark>,
    pub problems: Vec<Finding>,
}

impl Saved {
    pub fn read(files: &Snapshot) -> Arc<Self> {
        match files.editable(&FILE.path()) {
            Ok(source) => source.parsed(Self::of),
            Err(why) => Arc::new(Self::unreadable((Location::start_of(FILE.path()), why))),
        }
    }

    fn unreadable(problem: Problem) -> Self {
        Self { problems: vec![finding(problem)], ..Self::default() }
    }

    pub(super) fn of(source: &Source) -> Self {
        let node = &match FILE.root(source) {
            Ok(root) => root,
            Err(problem) => return Self::unreadable(problem),
        };
        let mut problems = unknown_keys(source, node, &["version", SCENARIO, ADOPT, WAIVE]);
        let root = Table { source, node };
        let scenarios = entries(root, SCENARIO, "name", &mut problems, |table, location, position| {
            Ok(SavedScenario { scenario: table.scenario()?, location, position, short: table.text("tool").is_ok() })
        });
        let adopted = entries(root, ADOPT, "id", &mut problems, |table, location, position| {
            table.only(&["id"])?;
            Ok(Mark { id: table.text("id")?, reason: String::new(), location, position })
        });
        let waivers = entries(root, WAIVE, "id", &mut problems, |table, location, position| {
            table.only(&["id", "reason"])?;
            Ok(Mark { id: table.text("id")?, reason: table.text("reason")?, location, position })
        });
        problems.sort_by_key(|(location, _)| location.range.start);
        Self { scenarios, adopted, waivers, problems: problems.into_iter().map(finding).collect() }
    }

    pub fn named(&self, name: &str) -> Option<&SavedScenario> {
        self.scenarios.iter().find(|saved| saved.scenario.id == name)
    }
}

/// The readable tables of one array, no two of which have the same value under `unique`.
fn entries<T>(
    root: Table<'_>,
    array: &str,
    unique: &str,
    problems: &mut Vec<Problem>,
    read: impl Fn(Table<'_>, Location, String) -> Result<T, Problem>,
) -> Vec<T> {
    let mut lines = FxHashMap::default();
    let mut entry = |table: Table<'_>| {
        let location = table.source.locate(table.node.key_span.clone());
        let line = location.line;
        let entry = read(table, location, table.node.key.clone())?;
        let name = table.text(unique)?;
        match lines.insert(name.clone(), line) {
            None => Ok(entry),
            Some(first) => Err(table.problem(unique, msg!("scenario-file-twice", name = name, line = first))),
        }
    };
    let tables = root.tables(array).map_err(|problem| problems.push(problem)).unwrap_or_default();
    tables.into_iter().filter_map(|table| entry(table).map_err(|problem| problems.push(problem)).ok()).collect()
}

fn finding((location, cause): Problem) -> Finding {
    finding!(Error, "scenario-file", location, cause = cause)
}

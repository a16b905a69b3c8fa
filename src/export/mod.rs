//! New projects from templates, and a three-layer policy as files that a runtime enforces.
//!
//! An export is drafted, reopened in the target dialect, and compared with its source session by session.

mod claude_code;
mod compare;
mod design;
mod names;
mod openclaw;
mod template;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

pub use self::compare::Difference;
use self::design::Design;
pub use self::names::{NameTable, Row};
pub use self::template::Template;
use crate::analysis::Project;
use crate::dialect::Dialect;
use crate::dialect::three_layer::{self, ThreeLayer};
use crate::model::{Cancel, Severity, Subject};
use crate::text::Msg;
use crate::workspace::{Change, Edit, FilePath, Machine, Memory, Scope, Snapshot, write_all};

pub static TARGETS: [&Target; 2] = [&openclaw::TARGET, &claude_code::TARGET];

/// A runtime that a policy can be exported to.
#[derive(Debug)]
pub struct Target {
    pub dialect: &'static Dialect,
    /// It has one top-level session, so one top-level agent is exported.
    pub has_one_main: bool,
    /// The tools that it is given through an MCP server need that server's name.
    pub needs_server: bool,
    spawn_tool: &'static str,
    /// The field of the spawn tool's input that names the agent.
    spawn_field: &'static str,
    /// The keys of the safeguards that it has settings for.
    enforces: &'static [&'static str],
    /// The names of its own agents.
    reserved: fn() -> Vec<&'static str>,
    /// What it calls a tool, given the tool and the server, if the table does not say.
    usual_names: fn(&str, &str) -> Vec<String>,
    /// A tool's name as it spells it; `None` if that would not be one tool.
    spelling: fn(&str) -> Option<String>,
    is_built_in: fn(&str) -> bool,
    draft: fn(&Design<'_>) -> Draft,
    /// The session at the end of a chain of agents, outermost first.
    subject: fn(&[&str]) -> Subject,
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.dialect == other.dialect
    }
}

impl Target {
    pub fn named(id: &str) -> Option<&'static Self> {
        TARGETS.into_iter().find(|target| target.dialect.id == id)
    }
}

#[derive(Default)]
struct Draft {
    files: Vec<(String, String)>,
    unenforced: Vec<Msg>,
    next_steps: Vec<Msg>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub files: Memory,
    pub table: NameTable,
    /// The top-level agents of the source.
    pub mains: Vec<Arc<str>>,
    /// A doubt about the source itself.
    pub caution: Option<Msg>,
    /// The wider ones first.
    pub differences: Vec<Difference>,
    /// What the source asks for and the target cannot do.
    pub unenforced: Vec<Msg>,
    pub next_steps: Vec<Msg>,
    /// The files of the destination that would be overwritten.
    pub replaced: Vec<FilePath>,
    /// The files that the destination already holds as they should be.
    current: Vec<FilePath>,
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// What this folder already holds counts in the comparison.
    pub folder: Option<&'a Path>,
    /// For a target with one top-level session, the agent that becomes it.
    pub main: Option<&'a str>,
}

impl Export {
    pub fn is_possible(source: &Project) -> bool {
        *source.dialect == three_layer::DIALECT
    }

    pub fn plan(source: &Project, target: &'static Target, options: Options<'_>, cancel: &Cancel) -> Result<Self, Msg> {
        if !Self::is_possible(source) {
            return Err(msg!("export-wrong-dialect", dialect = source.dialect.id));
        }
        if let Some(cause) = source.policy.health().refusal {
            return Err(msg!("export-source-broken", cause = cause));
        }
        let outline = ThreeLayer::load(&source.files).outline();
        if outline.is_partial {
            return Err(msg!("export-too-many-chains"));
        }
        let table = NameTable::read(&source.files, target, &outline)?;
        let design = Design::new(&outline, target, &table, options.main)?;
        let mut draft = (target.draft)(&design);
        let files: Memory = std::mem::take(&mut draft.files).into_iter().collect();

        let machine = Machine { scope: Scope::Project, ..source.files.machine().clone() };
        let destination = match options.folder.filter(|folder| folder.exists()) {
            Some(folder) => Snapshot::of_folder(folder, machine)?,
            None => Snapshot::of_memory(Memory::default()),
        };
        let is_current = |path: &FilePath| destination.read(path).is_ok_and(|old| old.text == files.0[path]);
        let (current, replaced) = files.0.keys().filter(|path| destination.exists(path)).cloned().partition(is_current);
        let writes = files.0.iter().map(|(path, text)| Change::Write(path.clone(), text.clone()));
        let reopened = Project::load(target.dialect, destination.with(&Edit(writes.collect()))?);
        if let Some(cause) = reopened.policy.health().refusal {
            return Err(msg!("export-target-refuses", cause = cause));
        }
        let errors = source.policy.findings().iter().filter(|finding| finding.severity == Severity::Error).count();
        Ok(Self {
            caution: (errors > 0).then(|| msg!("export-source-has-errors", count = errors)),
            differences: compare::differences(&design, &reopened, cancel)?,
            unenforced: design.unenforced().into_iter().chain(draft.unenforced).collect(),
            next_steps: draft.next_steps,
            mains: design.mains,
            files,
            table,
            replaced,
            current,
        })
    }

    /// The differences that stand in the way.
    pub fn unaccepted<'a>(&'a self, accepted: &'a BTreeSet<String>) -> impl Iterator<Item = &'a Difference> {
        self.differences.iter().filter(|difference| difference.wider && !accepted.contains(&difference.id))
    }

    /// Writes all the files or none. `accepted` holds ids of differences.
    pub fn write(&self, folder: &Path, accepted: &BTreeSet<String>, overwrite: bool) -> Result<(), Msg> {
        let count = self.unaccepted(accepted).count();
        if count > 0 {
            return Err(msg!("export-is-wider", count = count));
        }
        let mut files = self.files.clone();
        files.0.retain(|path, _| !self.current.contains(path));
        write_all(folder, &files, overwrite)
    }
}

fn pretty(value: &serde_json::Value) -> String {
    format!("{value:#}\n")
}

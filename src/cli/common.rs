//! The options that all commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::analysis::Project;
use crate::dialect::{self, Dialect};
use crate::model::Run;
use crate::text::Msg;
use crate::workspace::{Machine, Scope, Snapshot};

#[derive(clap::Args)]
pub struct Common {
    /// Needed only when the folder holds several dialects, or none
    #[arg(long, value_parser = dialects())]
    pub dialect: Option<&'static Dialect>,
    /// Run the project's command hooks
    #[arg(long)]
    pub run_hooks: bool,
    /// Where the managed settings are, if not in the system's folder
    #[arg(long, value_name = "DIR")]
    pub managed_dir: Option<PathBuf>,
    /// What is read besides the project folder
    #[arg(long)]
    pub scope: Option<Scope>,
}

fn dialects() -> impl TypedValueParser<Value = &'static Dialect> {
    PossibleValuesParser::new(dialect::ALL.map(|dialect| dialect.id)).try_map(|id| dialect::named(&id).ok_or("unknown"))
}

impl Common {
    pub fn machine(&self, default: Scope) -> Machine {
        Machine::current(self.scope.unwrap_or(default), self.managed_dir.clone())
    }

    pub fn open(&self, folder: &Path, default: Scope) -> Result<Project, Msg> {
        let files = Snapshot::of_folder(folder, self.machine(default))?;
        let dialect = self.dialect.map_or_else(|| dialect::detect(&files), Ok)?;
        Ok(Project::load(dialect, files))
    }

    pub fn run(&self) -> Run {
        Run { commands: self.run_hooks, ..Run::default() }
    }
}

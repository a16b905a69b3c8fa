//! The starting points of a new project, in each dialect.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::dialect::{self, Dialect};
use crate::text::Msg;
use crate::workspace::{Machine, Memory, Snapshot, write_all};

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/templates");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Template {
    #[default]
    LockedDown,
    ReadOnlyReviewer,
    ServiceAgent,
    LeadWithWorkers,
}

impl Template {
    pub const ALL: [Self; 4] = [Self::LockedDown, Self::ReadOnlyReviewer, Self::ServiceAgent, Self::LeadWithWorkers];

    pub fn id(self) -> &'static str {
        match self {
            Self::LockedDown => "locked-down",
            Self::ReadOnlyReviewer => "read-only-reviewer",
            Self::ServiceAgent => "service-agent",
            Self::LeadWithWorkers => "lead-with-workers",
        }
    }

    pub fn label(self) -> Msg {
        msg!(format!("template-{}", self.id()))
    }

    pub fn description(self) -> Msg {
        msg!(format!("template-{}.help", self.id()))
    }

    /// The files that all templates of the dialect share, with its own on top.
    pub fn files(self, dialect: &Dialect) -> Memory {
        let folders = ["common", self.id()].map(|name| TEMPLATES.get_dir(format!("{}/{name}", dialect.id)));
        Memory(folders.into_iter().flatten().flat_map(|folder| Memory::embedded(folder).0).collect())
    }

    /// Writes the project into a folder that holds no policy yet. No file is overwritten.
    pub fn create(self, dialect: &Dialect, folder: &Path) -> Result<(), Msg> {
        let present = Snapshot::of_folder(folder, Machine::default()).map(|files| dialect::found_in(&files));
        match present.unwrap_or_default().first() {
            Some(found) => {
                Err(msg!("new-folder-has-policy", folder = folder.display().to_string(), dialect = found.id))
            }
            None => write_all(folder, &self.files(dialect), false),
        }
    }
}

//! The version that a project is compared with.

use std::path::PathBuf;

use crate::analysis::Project;
use crate::dialect;
use crate::text::Msg;
use crate::workspace::{Root, Snapshot};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Baseline {
    /// The project without its unsaved edits.
    #[default]
    Saved,
    Revision(String),
    Folder(PathBuf),
}

impl Baseline {
    /// It is read in the project's dialect, even if it holds no policy yet, unless it holds only another.
    pub fn load(&self, project: &Project) -> Result<Project, Msg> {
        let machine = project.files.machine().clone();
        let files = match self {
            Self::Saved => return Ok(project.on(project.files.unedited())),
            Self::Revision(revision) => Snapshot::of_revision(project.files.folder(Root::Project), revision, machine)?,
            Self::Folder(folder) => Snapshot::of_folder(folder, machine)?,
        };
        let other = dialect::detect(&files).ok();
        Ok(Project::load(other.unwrap_or(project.dialect), files))
    }

    pub fn label(&self) -> Msg {
        match self {
            Self::Saved => msg!("change-since-saved"),
            Self::Revision(revision) => msg!("change-since-revision", revision = revision),
            Self::Folder(folder) => {
                msg!("change-since-folder", folder = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy())
            }
        }
    }
}

//! A folder in which a project's own commands can run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Root, Snapshot};

/// The project's folder, or for a sample or a revision a copy that lasts as long as this does.
pub struct Staged {
    project: PathBuf,
    home: PathBuf,
    _copy: Option<tempfile::TempDir>,
}

impl Staged {
    pub fn project(&self) -> &Path {
        &self.project
    }

    pub fn home(&self) -> &Path {
        &self.home
    }
}

impl Snapshot {
    pub fn is_on_disk(&self) -> bool {
        self.base.backend.is_disk()
    }

    /// A copy holds the files that have been read, and is its own home folder.
    pub fn on_disk(&self) -> io::Result<Staged> {
        if self.is_on_disk() {
            let [project, home] = [Root::Project, Root::Home].map(|root| self.folder(root).to_owned());
            return Ok(Staged { project, home, _copy: None });
        }
        let copy = tempfile::tempdir()?;
        for source in self.known().iter().filter(|source| source.path.root() == Root::Project) {
            let path = copy.path().join(source.path.relative());
            fs::create_dir_all(path.parent().unwrap_or(copy.path()))?;
            fs::write(&path, &source.text)?;
            crate::platform::make_runnable(&path)?;
        }
        Ok(Staged { project: copy.path().to_owned(), home: copy.path().to_owned(), _copy: Some(copy) })
    }
}

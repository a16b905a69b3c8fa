//! The texts of a project, unsaved edits, undo, saving and watching: the only file I/O.

mod base;
mod edit;
mod git;
mod history;
mod open;
mod output;
mod path;
mod preferences;
mod recovery;
mod samples;
mod save;
mod snapshot;
mod source;
mod staged;
mod store;
mod transaction;
#[cfg(feature = "gui")]
mod watcher;

pub use edit::{Change, Edit, Splice};
pub use open::{Conflict, Keep, PendingFile, Workspace};
pub use output::{write_all, write_new};
pub use path::{FilePath, Root};
pub use preferences::{Preferences, Theme};
pub use recovery::{Recovered, Recovery};
pub use samples::Sample;
pub use save::SaveError;
pub use snapshot::Snapshot;
pub use source::{Location, Source};
pub use staged::Staged;
pub use store::{Backend, Disk, Entry, MAX_FILE_BYTES, Machine, Memory, ReadError, Scope};
#[cfg(feature = "gui")]
pub use watcher::Watcher;

//! The texts of a project, unsaved edits, undo, saving and watching: the only file I/O.

mod edit;
mod path;
mod samples;
mod snapshot;
mod source;
mod store;

pub use edit::{Change, Edit, Splice};
pub use path::{FilePath, Root};
pub use samples::Sample;
pub use snapshot::Snapshot;
pub use source::{Location, Source};
pub use store::{Backend, Disk, Entry, MAX_FILE_BYTES, Machine, Memory, ReadError, Scope};

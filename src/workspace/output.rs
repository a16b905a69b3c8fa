//! Reports, exports and other files that are written whole.

use std::path::Path;

use super::transaction::{Target, Transaction, Write};
use super::{Memory, Root};
use crate::text::Msg;

/// Writes one file atomically, with the folders that lead to it.
pub fn write_new(path: &Path, bytes: &[u8], overwrite: bool) -> Result<(), Msg> {
    let writes = vec![plan(path, None, bytes, overwrite)?];
    Transaction { writes, ..Transaction::default() }.run()
}

/// Writes all of the project files below `folder`, or none.
pub fn write_all(folder: &Path, files: &Memory, overwrite: bool) -> Result<(), Msg> {
    let in_project = files.0.iter().filter(|(path, _)| path.root() == Root::Project);
    let writes =
        in_project.map(|(path, text)| plan(&folder.join(path.relative()), Some(folder), text.as_bytes(), overwrite));
    Transaction { writes: writes.collect::<Result<_, _>>()?, ..Transaction::default() }.run()
}

fn plan<'a>(path: &Path, root: Option<&Path>, bytes: &'a [u8], overwrite: bool) -> Result<Write<'a>, Msg> {
    let name = path.display().to_string();
    if !overwrite && path.symlink_metadata().is_ok() {
        return Err(msg!("file-exists", file = name));
    }
    // What already lies in an output folder was not opened as a project, so no link in it is trusted.
    let target = Target::of(name, path, root)?.confined_to(root)?;
    Ok(Write { target, bytes, permissions: None })
}

//! Reading, editing, saving and watching files.

mod disasters;
mod editing;
mod input;
mod revisions;
#[cfg(feature = "gui")]
mod watching;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use policy_studio::text::Msg;
use policy_studio::workspace::{Edit, FilePath, SaveError, Snapshot, Workspace};

use crate::support::Sandbox;

fn open(sandbox: &Sandbox) -> Workspace {
    Workspace::new(Snapshot::of_folder(&sandbox.folder(), sandbox.machine()).unwrap(), true)
}

fn commit(workspace: &mut Workspace, edit: &Edit) {
    workspace.commit(workspace.files().with(edit).unwrap(), Msg::default(), false);
}

fn write(workspace: &mut Workspace, path: &str, text: &str) {
    commit(workspace, &Edit::write(&FilePath::project(path), text));
}

fn text(workspace: &Workspace, path: &str) -> String {
    workspace.files().read(&FilePath::project(path)).unwrap().text.clone()
}

#[track_caller]
fn refusal(workspace: &mut Workspace) -> String {
    match workspace.save() {
        Err(SaveError::Failed(why)) => why.to_string(),
        other => panic!("the save ended in {other:?}"),
    }
}

/// Every file below a folder, hidden ones too.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let of = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), std::fs::read(path).unwrap())].into(),
    };
    entries.flat_map(of).collect()
}

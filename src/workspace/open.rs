//! A project that is open for editing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::base::Base;
use super::history::{History, Patch};
use super::save::{self, Former};
use super::{Disk, FilePath, Machine, Memory, Root, SaveError, Scope, Snapshot, Source, write_all};
use crate::text::Msg;

/// A file that a save would write. `None` means that it does not exist on that side.
#[derive(Clone, Debug)]
pub struct PendingFile {
    pub path: FilePath,
    pub before: Option<Arc<Source>>,
    pub after: Option<Arc<Source>>,
}

/// A file that changed both here and on disk. `None` means that it was deleted on that side.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub path: FilePath,
    pub mine: Option<Arc<Source>>,
    pub theirs: Option<Arc<Source>>,
    /// The text from which both started.
    pub common: Option<Arc<Source>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Theirs,
}

pub struct Workspace {
    files: Snapshot,
    on_disk: bool,
    gone: bool,
    history: History,
    conflicts: Vec<Conflict>,
    /// What the files that a save removed were like, for when an undo brings them back.
    removed: BTreeMap<FilePath, Former>,
}

impl Workspace {
    /// A workspace that is not on disk holds a sample or a template.
    pub fn new(files: Snapshot, on_disk: bool) -> Self {
        let (history, conflicts, removed) = Default::default();
        Self { files, on_disk, gone: false, history, conflicts, removed }
    }

    pub fn files(&self) -> &Snapshot {
        &self.files
    }

    pub fn is_on_disk(&self) -> bool {
        self.on_disk
    }

    /// The folder was deleted or renamed. What was read stays open, and [`Self::save_into`] can still write it.
    pub fn folder_is_gone(&self) -> bool {
        self.gone
    }

    /// Makes `next` the current texts, as one step of undo; `merge` joins it to the step before.
    pub fn commit(&mut self, next: Snapshot, label: Msg, merge: bool) {
        let touched = self.files.edited().chain(next.edited());
        let touched: BTreeSet<FilePath> = touched.map(|(path, _)| path.clone()).collect();
        let changes = touched.into_iter().map(|path| PendingFile {
            before: next.stored(&path),
            after: next.read(&path).ok(),
            path,
        });
        self.apply(changes.collect(), label, merge);
        if !next.origins.is_empty() {
            self.files.origins = next.origins;
        }
    }

    /// A change that was made to another text than the one stored now becomes a conflict.
    pub(super) fn apply(&mut self, changes: Vec<PendingFile>, label: Msg, merge: bool) {
        let mut patches = Vec::new();
        for PendingFile { path, before, after } in changes {
            let current = self.files.read(&path).ok();
            if !Source::same(current.as_ref(), after.as_ref()) {
                let [old, new] = [&current, &after].map(|side| side.as_ref().map(|source| source.text.as_str()));
                patches.push(Patch::between(&path, old, new));
                self.files.put(&path, after);
                self.suspect(path, before);
            }
        }
        self.history.record(label, patches, merge);
        self.update_conflicts();
    }

    /// Returns the label of the step that was taken back.
    pub fn undo(&mut self) -> Option<Msg> {
        self.history.undo(&mut self.files).inspect(|_| self.update_conflicts())
    }

    pub fn redo(&mut self) -> Option<Msg> {
        self.history.redo(&mut self.files).inspect(|_| self.update_conflicts())
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn pending(&self) -> Vec<PendingFile> {
        let pending = |(path, after): (&FilePath, Option<&Arc<Source>>)| PendingFile {
            path: path.clone(),
            before: self.files.stored(path),
            after: after.cloned(),
        };
        self.files.edited().map(pending).collect()
    }

    /// Drops all unsaved edits, as a step that can be undone.
    pub fn discard(&mut self) {
        self.commit(self.files.unedited(), msg!("undo-discard"), false);
        self.history.seal();
    }

    /// Writes every pending file, or none. After [`SaveError::Changed`], call [`Self::reload`] and resolve the conflicts.
    pub fn save(&mut self) -> Result<(), SaveError> {
        let folder = self.files.folder(Root::Project);
        if !self.on_disk {
            return Err(msg!("save-needs-folder").into());
        }
        if !folder.is_dir() {
            self.gone = true;
            return Err(msg!("save-folder-gone", folder = folder.display().to_string()).into());
        }
        if !self.conflicts.is_empty() {
            return Err(SaveError::Changed);
        }
        let removed = save::write(&self.files, &self.pending(), &self.removed)?;
        self.removed.extend(removed);
        self.files = self.files.on_top_of(Base::once_saved(&self.files));
        self.files.origins = Arc::default();
        self.history.seal();
        Ok(())
    }

    /// Writes the project into a folder that holds none of its files yet, and goes on working there.
    pub fn save_into(&mut self, folder: &Path) -> Result<(), Msg> {
        let folder = std::path::absolute(folder).map_err(|_| msg!("save-needs-folder"))?;
        let texts = self.project_sources().into_iter().map(|source| (source.path.clone(), source.text.clone()));
        write_all(&folder, &Memory(texts.collect()), false)?;
        let machine = match self.files.machine() {
            made_up if !self.on_disk && made_up.scope == Scope::Project => Machine::current(Scope::Project, None),
            real => real.clone(),
        };
        self.files = self.files.on_top_of(Base::new(Arc::new(Disk), folder, machine));
        (self.on_disk, self.gone) = (true, false);
        self.history.seal();
        self.update_conflicts();
        Ok(())
    }

    /// All files of a project in memory; of one on disk, those that were read.
    pub(super) fn project_sources(&self) -> Vec<Arc<Source>> {
        if !self.on_disk {
            self.files.walk(&FilePath::default()).iter().for_each(|path| drop(self.files.read(path)));
        }
        self.files.known().into_iter().filter(|source| source.path.root() == Root::Project).collect()
    }

    /// Changes what is read besides the project folder. Unsaved edits stay.
    pub fn set_machine(&mut self, machine: Machine) {
        let before = self.files.clone();
        self.rebase(self.files.base.on_machine(machine));
        let outside = before.base.files().into_iter().filter(|path| path.root() != Root::Project);
        self.forget_replaced(&before, outside);
    }

    /// Reads again all that was read, and says whether anything is different.
    pub fn reload(&mut self) -> bool {
        if !self.on_disk {
            return false;
        }
        let gone = !self.files.folder(Root::Project).is_dir();
        let came_or_went = std::mem::replace(&mut self.gone, gone) != gone;
        let Some((base, changed)) = (!gone).then(|| self.files.base.read_again()).flatten() else {
            return came_or_went;
        };
        let before = self.files.clone();
        self.rebase(base);
        self.forget_replaced(&before, changed);
        true
    }

    fn rebase(&mut self, base: Base) {
        let pending = self.pending();
        self.files = self.files.on_top_of(base);
        for file in pending {
            self.suspect(file.path, file.before);
        }
        self.update_conflicts();
    }

    fn forget_replaced(&mut self, before: &Snapshot, paths: impl IntoIterator<Item = FilePath>) {
        let differs =
            |path: &FilePath| !Source::same(before.read(path).ok().as_ref(), self.files.read(path).ok().as_ref());
        self.history.forget(&paths.into_iter().filter(differs).collect::<Vec<_>>());
    }

    /// Notes a conflict if the stored text is no longer the one that an edit started from.
    fn suspect(&mut self, path: FilePath, common: Option<Arc<Source>>) {
        let moved_on = !Source::same(self.files.stored(&path).as_ref(), common.as_ref());
        if moved_on && self.conflicts.iter().all(|conflict| conflict.path != path) {
            self.conflicts.push(Conflict { path, mine: None, theirs: None, common });
        }
    }

    /// A conflict ends by itself when both sides agree, or the disk goes back to where it was.
    fn update_conflicts(&mut self) {
        self.conflicts.retain_mut(|conflict| {
            conflict.mine = self.files.read(&conflict.path).ok();
            conflict.theirs = self.files.stored(&conflict.path);
            [&conflict.mine, &conflict.common].iter().all(|side| !Source::same(side.as_ref(), conflict.theirs.as_ref()))
        });
    }

    /// While there are any, nothing is saved.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// Taking theirs is a step that can be undone.
    pub fn resolve(&mut self, path: &FilePath, keep: Keep) {
        let Some(index) = self.conflicts.iter().position(|conflict| conflict.path == *path) else { return };
        let Conflict { path, theirs, .. } = self.conflicts.remove(index);
        if keep == Keep::Theirs {
            let label = msg!("undo-take-theirs", file = &path);
            self.apply(vec![PendingFile { path, before: theirs.clone(), after: theirs }], label, false);
            self.history.seal();
        }
    }
}

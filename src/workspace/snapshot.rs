//! A project's texts at one moment: what was read, with unsaved edits on top.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::base::{Base, Listing};
use super::{Backend, Change, Disk, Edit, Entry, FilePath, Machine, Memory, ReadError, Root, Scope, Source, Splice};
use crate::text::Msg;

const MAX_WALK_DEPTH: usize = 12;

/// Immutable and cheap to clone. A file is read when first asked for, and never again.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) base: Arc<Base>,
    /// `None` stands for a deleted file.
    edited: Arc<BTreeMap<FilePath, Option<Arc<Source>>>>,
    /// Where each moved file lay at first.
    pub(super) origins: Arc<BTreeMap<FilePath, FilePath>>,
}

impl Snapshot {
    pub fn new(backend: Arc<dyn Backend>, folder: PathBuf, machine: Machine) -> Self {
        let base = Arc::new(Base::new(backend, folder, machine));
        Self { base, edited: Arc::default(), origins: Arc::default() }
    }

    pub fn of_folder(folder: &Path, machine: Machine) -> Result<Self, Msg> {
        let name = folder.display().to_string();
        match std::path::absolute(folder) {
            Ok(absolute) if absolute.is_dir() => Ok(Self::new(Arc::new(Disk), absolute, machine)),
            _ => Err(msg!("folder-missing", folder = name)),
        }
    }

    /// Texts in memory, taken to lie in `/project` of a machine whose home is `/home/user`.
    pub fn of_memory(files: Memory) -> Self {
        let machine = Machine { home: "/home/user".into(), managed: "/managed".into(), ..Machine::default() };
        Self::new(Arc::new(files), "/project".into(), machine)
    }

    pub fn machine(&self) -> &Machine {
        &self.base.machine
    }

    /// An environment variable, if the scope takes in the machine.
    pub fn env(&self, name: &str) -> Option<&str> {
        let machine = self.machine();
        machine.env.get(name).filter(|_| machine.scope == Scope::Machine).map(String::as_str)
    }

    pub fn folder(&self, root: Root) -> &Path {
        self.base.folder(root)
    }

    pub fn absolute(&self, path: &FilePath) -> PathBuf {
        self.base.absolute(path)
    }

    pub(super) fn in_scope(&self, path: &FilePath) -> bool {
        path.root() == Root::Project || self.machine().scope == Scope::Machine
    }

    pub fn read(&self, path: &FilePath) -> Result<Arc<Source>, ReadError> {
        if let Some(edited) = self.edited.get(path) {
            return edited.clone().ok_or(ReadError::Missing);
        }
        if !self.in_scope(path) {
            return Err(ReadError::Missing);
        }
        self.base.read(path)
    }

    /// The file to splice into: empty if it is missing, an error if it cannot be read.
    pub fn editable(&self, path: &FilePath) -> Result<Arc<Source>, Msg> {
        match self.read(path) {
            Ok(source) => Ok(source),
            Err(ReadError::Missing) => Ok(Source::new(path.clone(), "")),
            Err(ReadError::Unreadable(why)) => Err(why),
        }
    }

    pub fn exists(&self, path: &FilePath) -> bool {
        self.read(path).err() != Some(ReadError::Missing)
    }

    /// A folder's entries by name; none if it is missing.
    pub fn list(&self, folder: &FilePath) -> Vec<Entry> {
        self.entries(&Listing { folder: folder.clone(), with_files: true })
    }

    /// Only its folders, so that a file which comes or goes beside them changes nothing.
    pub fn subfolders(&self, folder: &FilePath) -> Vec<Entry> {
        self.entries(&Listing { folder: folder.clone(), with_files: false })
    }

    pub(super) fn entries(&self, listing @ Listing { folder, with_files }: &Listing) -> Vec<Entry> {
        if !self.in_scope(folder) {
            return Vec::new();
        }
        let stored = self.base.list(listing);
        if self.edited.is_empty() {
            return stored.to_vec();
        }
        let mut entries: BTreeSet<Entry> = stored.iter().cloned().collect();
        let below = || {
            let from_here = self.edited.range(folder.child("")..);
            from_here.map_while(|(path, source)| Some((path.under(folder)?, source.is_some())))
        };
        for (rest, _) in below().filter(|(_, present)| !present) {
            let entry = Entry::leading_to(rest);
            if !entry.is_folder || self.list(&folder.child(&entry.name)).is_empty() {
                entries.remove(&entry);
            }
        }
        entries.extend(below().filter(|(_, present)| *present).map(|(rest, _)| Entry::leading_to(rest)));
        entries.into_iter().filter(|entry| entry.is_folder || *with_files).collect()
    }

    /// Whether links lead from this path to a place outside its root.
    pub fn leads_outside(&self, path: &FilePath) -> bool {
        let real = self.base.real_path(path);
        real != self.absolute(path) && !real.starts_with(self.base.real_path(&FilePath::new(path.root(), "")))
    }

    /// The files below a folder, at most 12 folders deep. A folder that links make reachable in several
    /// ways is entered once, by the shortest, and a link to a folder above is not followed.
    pub fn walk(&self, folder: &FilePath) -> Vec<FilePath> {
        let top = self.base.real_path(folder);
        let mut entered: BTreeSet<PathBuf> = top.ancestors().map(Path::to_owned).collect();
        let mut files = Vec::new();
        let mut pending = VecDeque::from([(folder.clone(), 0)]);
        while let Some((folder, depth)) = pending.pop_front() {
            for entry in self.list(&folder) {
                let path = folder.child(&entry.name);
                if !entry.is_folder {
                    files.push(path);
                } else if depth < MAX_WALK_DEPTH && entered.insert(self.base.real_path(&path)) {
                    pending.push_back((path, depth + 1));
                }
            }
        }
        files.sort();
        files
    }

    /// A file that cannot be read is never replaced, moved or deleted, since that could not be undone.
    pub fn with(&self, edit: &Edit) -> Result<Self, Msg> {
        let mut next = self.clone();
        for change in &edit.0 {
            match change {
                Change::Splice(path, splices) => {
                    let text = Splice::apply(splices, &next.editable(path)?.text);
                    next.write(path, Some(text.ok_or_else(|| msg!("edit-does-not-fit", file = path))?));
                }
                Change::Write(path, text) => next.editable(path).map(|_| next.write(path, Some(text.clone())))?,
                Change::Move { from, to } => next.relocate(from, to)?,
                Change::Delete(path) => next.editable(path).map(|_| next.write(path, None))?,
            }
        }
        Ok(next)
    }

    fn relocate(&mut self, from: &FilePath, to: &FilePath) -> Result<(), Msg> {
        if from == to || !self.exists(from) {
            return Ok(());
        }
        if self.exists(to) {
            return Err(msg!("file-exists", file = to));
        }
        self.write(to, Some(self.editable(from)?.text.clone()));
        self.write(from, None);
        let origin = self.origins.get(from).unwrap_or(from).clone();
        Arc::make_mut(&mut self.origins).insert(to.clone(), origin);
        Ok(())
    }

    pub(super) fn write(&mut self, path: &FilePath, text: Option<String>) {
        self.put(path, text.map(|text| self.base.source(path, text)));
    }

    pub(super) fn put(&mut self, path: &FilePath, source: Option<Arc<Source>>) {
        let unchanged = Source::same(self.stored(path).as_ref(), source.as_ref());
        let edited = Arc::make_mut(&mut self.edited);
        if unchanged {
            edited.remove(path);
        } else {
            edited.insert(path.clone(), source);
        }
    }

    /// A file as it was read, before any edit.
    pub(super) fn stored(&self, path: &FilePath) -> Option<Arc<Source>> {
        self.in_scope(path).then(|| self.base.read(path).ok()).flatten()
    }

    /// The same edits on top of other stored texts.
    pub(super) fn on_top_of(&self, base: Base) -> Self {
        let mut next = Self { base: Arc::new(base), edited: Arc::default(), origins: self.origins.clone() };
        for (path, source) in self.edited.iter() {
            next.put(path, source.clone());
        }
        next
    }

    /// The same project without its unsaved edits.
    #[must_use]
    pub fn unedited(&self) -> Self {
        Self { base: self.base.clone(), edited: Arc::default(), origins: Arc::default() }
    }

    /// The files in which another edit of the same stored texts differs; `None` if `other` is no such edit.
    pub fn differing<'a>(&'a self, other: &'a Self) -> Option<impl Iterator<Item = &'a FilePath>> {
        let differs = |path: &&FilePath| !Source::same(self.read(path).ok().as_ref(), other.read(path).ok().as_ref());
        Arc::ptr_eq(&self.base, &other.base).then(|| self.edited.keys().chain(other.edited.keys()).filter(differs))
    }

    /// How many stored files have been read so far.
    pub fn file_count(&self) -> usize {
        self.base.file_count()
    }

    /// Every file read so far or made by an edit, as it stands now.
    pub fn known(&self) -> Vec<Arc<Source>> {
        let paths: BTreeSet<FilePath> = self.base.files().into_iter().chain(self.edited.keys().cloned()).collect();
        paths.iter().filter_map(|path| self.read(path).ok()).collect()
    }

    /// Whether a path of this machine leads to one of those files.
    pub fn has_read(&self, path: &Path) -> bool {
        let same = |real: PathBuf, file: &FilePath| self.absolute(file).canonicalize().is_ok_and(|own| own == real);
        path.canonicalize().is_ok_and(|real| self.known().iter().any(|source| same(real.clone(), &source.path)))
    }

    /// The files that differ from what was read, with their new text; `None` for a deleted one.
    pub fn edited(&self) -> impl ExactSizeIterator<Item = (&FilePath, Option<&Arc<Source>>)> {
        self.edited.iter().map(|(path, source)| (path, source.as_ref()))
    }
}

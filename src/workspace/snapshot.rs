//! A project's texts at one moment: what was read, with unsaved edits on top.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Backend, Change, Disk, Edit, Entry, FilePath, Machine, Memory, ReadError, Root, Scope, Source, Splice};
use crate::text::Msg;

/// Immutable and cheap to clone. A file is read when first asked for, and never again.
#[derive(Clone)]
pub struct Snapshot {
    base: Arc<Base>,
    /// `None` stands for a deleted file.
    edited: Arc<BTreeMap<FilePath, Option<Arc<Source>>>>,
}

struct Base {
    backend: Arc<dyn Backend>,
    folder: PathBuf,
    machine: Machine,
    files: Mutex<FxHashMap<FilePath, Result<Arc<Source>, ReadError>>>,
    folders: Mutex<FxHashMap<FilePath, Vec<Entry>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Snapshot {
    pub fn new(backend: Arc<dyn Backend>, folder: PathBuf, machine: Machine) -> Self {
        let base = Base { backend, folder, machine, files: Mutex::default(), folders: Mutex::default() };
        Self { base: Arc::new(base), edited: Arc::default() }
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
        match root {
            Root::Project => &self.base.folder,
            Root::Home => &self.base.machine.home,
            Root::Managed => &self.base.machine.managed,
        }
    }

    pub fn absolute(&self, path: &FilePath) -> PathBuf {
        self.folder(path.root()).join(path.relative())
    }

    fn in_scope(&self, path: &FilePath) -> bool {
        path.root() == Root::Project || self.machine().scope == Scope::Machine
    }

    pub fn read(&self, path: &FilePath) -> Result<Arc<Source>, ReadError> {
        if let Some(edited) = self.edited.get(path) {
            return edited.clone().ok_or(ReadError::Missing);
        }
        if !self.in_scope(path) {
            return Err(ReadError::Missing);
        }
        let mut files = lock(&self.base.files);
        if let Some(known) = files.get(path) {
            return known.clone();
        }
        let read = self.base.backend.read(path, &self.absolute(path)).map(|text| Source::new(path.clone(), text));
        files.insert(path.clone(), read.clone());
        read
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
        if !self.in_scope(folder) {
            return Vec::new();
        }
        let stored = lock(&self.base.folders)
            .entry(folder.clone())
            .or_insert_with(|| self.base.backend.list(folder, &self.absolute(folder)))
            .clone();
        let mut entries: BTreeSet<Entry> = stored.into_iter().collect();
        let below = || self.edited.iter().filter_map(|(path, source)| Some((path.under(folder)?, source.is_some())));
        for (rest, _) in below().filter(|(_, present)| !present) {
            let entry = Entry::leading_to(rest);
            if !entry.is_folder || self.list(&folder.child(&entry.name)).is_empty() {
                entries.remove(&entry);
            }
        }
        entries.extend(below().filter(|(_, present)| *present).map(|(rest, _)| Entry::leading_to(rest)));
        entries.into_iter().collect()
    }

    /// The files below a folder, at most 12 folders deep, so that a cycle of links ends.
    pub fn walk(&self, folder: &FilePath) -> Vec<FilePath> {
        let mut files = Vec::new();
        let mut pending = vec![(folder.clone(), 0)];
        while let Some((folder, depth)) = pending.pop() {
            for entry in self.list(&folder) {
                match entry.is_folder {
                    true if depth < 12 => pending.push((folder.child(&entry.name), depth + 1)),
                    true => {}
                    false => files.push(folder.child(&entry.name)),
                }
            }
        }
        files.sort();
        files
    }

    pub fn with(&self, edit: &Edit) -> Result<Self, Msg> {
        let mut next = self.clone();
        for change in &edit.0 {
            match change {
                Change::Splice(path, splices) => {
                    let text = Splice::apply(splices, &next.editable(path)?.text);
                    next.put(path, Some(text.ok_or_else(|| msg!("edit-does-not-fit", file = path))?));
                }
                Change::Write(path, text) => next.put(path, Some(text.clone())),
                Change::Move { from, to } => {
                    next.put(to, Some(next.editable(from)?.text.clone()));
                    next.put(from, None);
                }
                Change::Delete(path) => next.put(path, None),
            }
        }
        Ok(next)
    }

    fn put(&mut self, path: &FilePath, text: Option<String>) {
        let unchanged = match self.unedited().read(path) {
            Ok(stored) => text.as_ref() == Some(&stored.text),
            Err(error) => text.is_none() && error == ReadError::Missing,
        };
        let edited = Arc::make_mut(&mut self.edited);
        if unchanged {
            edited.remove(path);
        } else {
            edited.insert(path.clone(), text.map(|text| Source::new(path.clone(), text)));
        }
    }

    /// The same project without its unsaved edits.
    #[must_use]
    pub fn unedited(&self) -> Self {
        Self { base: self.base.clone(), edited: Arc::default() }
    }

    /// The files that differ from what was read, with their new text; `None` for a deleted one.
    pub fn edited(&self) -> impl ExactSizeIterator<Item = (&FilePath, Option<&Arc<Source>>)> {
        self.edited.iter().map(|(path, source)| (path, source.as_ref()))
    }
}

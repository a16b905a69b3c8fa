//! What has been read from a backend, kept so that nothing is read twice.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Backend, Entry, FilePath, Machine, ReadError, Root, Snapshot, Source};

type Read = Result<Arc<Source>, ReadError>;

/// A folder, and how much of it was asked for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Listing {
    pub folder: FilePath,
    pub with_files: bool,
}

pub(super) struct Base {
    pub backend: Arc<dyn Backend>,
    folder: PathBuf,
    pub machine: Machine,
    files: Mutex<FxHashMap<FilePath, Read>>,
    folders: Mutex<FxHashMap<Listing, Arc<[Entry]>>>,
    real_paths: Mutex<FxHashMap<FilePath, PathBuf>>,
    last_written: Mutex<Option<Arc<Source>>>,
}

impl Base {
    pub fn new(backend: Arc<dyn Backend>, folder: PathBuf, machine: Machine) -> Self {
        let (files, folders, real_paths, last_written) = Default::default();
        Self { backend, folder, machine, files, folders, real_paths, last_written }
    }

    /// An edit is tried out while it is planned, and then made. Both get one source, and so share its parses.
    pub fn source(&self, path: &FilePath, text: String) -> Arc<Source> {
        let mut last = self.last_written.lock();
        last.take_if(|last| last.path != *path || last.text != text);
        last.get_or_insert_with(|| Source::new(path.clone(), text)).clone()
    }

    pub fn folder(&self, root: Root) -> &Path {
        match root {
            Root::Project => &self.folder,
            Root::Home => &self.machine.home,
            Root::Managed => &self.machine.managed,
        }
    }

    pub fn absolute(&self, path: &FilePath) -> PathBuf {
        self.folder(path.root()).join(path.relative())
    }

    pub fn read(&self, path: &FilePath) -> Read {
        let mut files = self.files.lock();
        if let Some(known) = files.get(path) {
            return known.clone();
        }
        let read = self.backend.read(path, &self.absolute(path)).map(|text| Source::new(path.clone(), text));
        files.insert(path.clone(), read.clone());
        read
    }

    /// Sorted by name.
    pub fn list(&self, listing: &Listing) -> Arc<[Entry]> {
        let list = || {
            let mut entries = self.backend.list(&listing.folder, &self.absolute(&listing.folder));
            entries.retain(|entry| entry.is_folder || listing.with_files);
            entries.sort();
            entries.dedup();
            entries.into()
        };
        self.folders.lock().entry(listing.clone()).or_insert_with(list).clone()
    }

    pub fn real_path(&self, folder: &FilePath) -> PathBuf {
        let find = || self.backend.real_path(folder, &self.absolute(folder));
        self.real_paths.lock().entry(folder.clone()).or_insert_with(find).clone()
    }

    /// The files that were read or looked for.
    pub fn files(&self) -> Vec<FilePath> {
        self.files.lock().keys().cloned().collect()
    }

    pub fn listings(&self) -> Vec<Listing> {
        self.folders.lock().keys().cloned().collect()
    }

    pub fn file_count(&self) -> usize {
        self.files.lock().values().filter(|read| !matches!(read, Err(ReadError::Missing))).count()
    }

    /// Grows whenever another file or folder is asked for.
    #[cfg(feature = "gui")]
    pub fn reach(&self) -> usize {
        let files = self.files.lock().len();
        files + self.folders.lock().len()
    }

    fn unread(&self, machine: Machine) -> Self {
        Self::new(self.backend.clone(), self.folder.clone(), machine)
    }

    /// Reads everything again, and names the files that differ; `None` if no file or listing does.
    /// Unchanged files keep their source, and with it their parses.
    pub fn read_again(&self) -> Option<(Self, Vec<FilePath>)> {
        let next = self.unread(self.machine.clone());
        let mut changed = Vec::new();
        for path in self.files() {
            match (self.read(&path), next.read(&path)) {
                (Ok(old), Ok(new)) if old.text == new.text => drop(next.files.lock().insert(path, Ok(old))),
                (Err(old), Err(new)) if old == new => {}
                _ => changed.push(path),
            }
        }
        let relisted = self.listings().iter().filter(|listing| self.list(listing) != next.list(listing)).count();
        (relisted > 0 || !changed.is_empty()).then_some((next, changed))
    }

    /// What is stored once the snapshot's edits are written.
    pub fn once_saved(snapshot: &Snapshot) -> Self {
        let next = snapshot.base.unread(snapshot.machine().clone());
        let file = |path: FilePath| (path.clone(), snapshot.read(&path));
        let folder = |listing: Listing| (listing.clone(), snapshot.entries(&listing).into());
        next.files.lock().extend(snapshot.base.files().into_iter().map(file));
        next.folders.lock().extend(snapshot.base.listings().into_iter().map(folder));
        next
    }

    /// The same project files on another machine.
    pub fn on_machine(&self, machine: Machine) -> Self {
        let next = self.unread(machine);
        *next.files.lock() = self.files.lock().clone();
        next.files.lock().retain(|path, _| path.root() == Root::Project);
        next
    }
}

//! Unsaved edits, kept outside the project in case the program ends without asking.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::preferences::user_folders;
use super::transaction::{Target, Transaction, Write};
use super::{FilePath, Machine, Memory, PendingFile, Root, Snapshot, Source, Workspace};
use crate::platform;
use crate::text::Msg;

const VERSION: u32 = 1;

/// One window's record. Each window has its own, and holds a lock that tells others it is still running.
pub struct Recovery {
    record: PathBuf,
    running: Mutex<Option<File>>,
}

/// The edits that a window left behind.
#[derive(Clone, Debug)]
pub struct Recovered {
    /// `None` for a sample or template that was never saved.
    pub folder: Option<PathBuf>,
    pub stored_at: SystemTime,
    pub edits: Vec<PendingFile>,
    /// The other files, where no folder holds them.
    unedited: Vec<Arc<Source>>,
    record: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    folder: Option<String>,
    files: Vec<RecordedFile>,
}

#[derive(Serialize, Deserialize)]
struct RecordedFile {
    root: Root,
    path: String,
    before: Option<String>,
    after: Option<String>,
}

impl Recovery {
    /// `None` for a user with no home folder.
    pub fn default_folder() -> Option<PathBuf> {
        user_folders().map(|folders| folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
    }

    pub fn new(state_folder: &Path) -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let name = format!("{now}-{}-{}.json", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        Self { record: state_folder.join("recovery").join(name), running: Mutex::default() }
    }

    /// Replaces this window's record; with nothing unsaved, removes it.
    pub fn store(&self, workspace: &Workspace) -> Result<(), Msg> {
        if workspace.files().edited().len() == 0 && !workspace.folder_is_gone() {
            self.clear();
            return Ok(());
        }
        let name = self.record.display().to_string();
        let failed = |error: io::Error| msg!("save-failed", file = &name, cause = error.to_string());
        let permissions = Some(self.start().map_err(failed)?);
        let bytes = serde_json::to_vec(&Record::of(workspace)).map_err(|error| failed(error.into()))?;
        let write = Write { target: Target::of(name, &self.record, None)?, bytes: &bytes, permissions };
        Transaction { writes: vec![write], ..Transaction::default() }.run()
    }

    /// Takes the lock, and returns the permissions of a private file: a config can hold secrets.
    fn start(&self) -> io::Result<fs::Permissions> {
        let mut running = self.running.lock();
        let path = lock_of(&self.record);
        if running.is_none() || !path.exists() {
            platform::create_private_folder(self.folder())?;
            let file = platform::owner_only(File::options().create(true).truncate(true).write(true)).open(&path)?;
            let file = running.insert(file);
            // Without locks, another window at worst offers edits that are still open here.
            let _ = file.lock();
        }
        Ok(fs::metadata(path)?.permissions())
    }

    /// Removes this window's record.
    pub fn clear(&self) {
        if self.running.lock().take().is_some() {
            remove(&self.record);
        }
    }

    fn folder(&self) -> &Path {
        self.record.parent().unwrap_or(&self.record)
    }

    /// What windows that no longer run left behind, newest first.
    pub fn all(&self) -> Vec<Recovered> {
        let records = fs::read_dir(self.folder()).into_iter().flatten().flatten().map(|entry| entry.path());
        let abandoned = records.filter(|path| path.extension() == self.record.extension() && !is_in_use(path));
        let mut all: Vec<Recovered> = abandoned.filter_map(Recovered::read).collect();
        all.sort_by_key(|recovered| std::cmp::Reverse(recovered.stored_at));
        all
    }

    /// The newest edits that were left behind for a project folder.
    pub fn offered(&self, folder: &Path) -> Option<Recovered> {
        let folder = real(folder);
        self.all().into_iter().find(|recovered| recovered.folder.as_ref() == Some(&folder))
    }

    /// Brings the edits back as one step of undo, and takes over their record.
    /// A file that has changed since becomes a conflict.
    pub fn restore(&self, recovered: &Recovered, workspace: &mut Workspace) {
        workspace.apply(recovered.edits.clone(), msg!("undo-recover"), false);
        if self.store(workspace).is_ok() && (workspace.is_on_disk() || workspace.files().edited().len() > 0) {
            self.dismiss(recovered);
        }
    }

    /// Opens the project with its edits restored; in memory, if it has no folder or that is gone.
    pub fn open(&self, recovered: &Recovered, machine: Machine) -> Workspace {
        let mut workspace = match recovered.folder.as_deref().map(|folder| Snapshot::of_folder(folder, machine)) {
            Some(Ok(files)) => Workspace::new(files, true),
            _ => {
                let sources = recovered.edits.iter().filter_map(|edit| edit.before.as_ref()).chain(&recovered.unedited);
                let texts = sources.map(|source| (source.path.clone(), source.text.clone()));
                Workspace::new(Snapshot::of_memory(Memory(texts.collect())), false)
            }
        };
        self.restore(recovered, &mut workspace);
        workspace
    }

    /// Throws away what another window left behind.
    pub fn dismiss(&self, recovered: &Recovered) {
        remove(&recovered.record);
    }
}

fn lock_of(record: &Path) -> PathBuf {
    record.with_extension("lock")
}

fn is_in_use(record: &Path) -> bool {
    File::open(lock_of(record)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

fn remove(record: &Path) {
    // A record that stays is only offered once more.
    let _ = (fs::remove_file(record), fs::remove_file(lock_of(record)));
}

fn real(folder: &Path) -> PathBuf {
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    real.to_string_lossy().into_owned().into()
}

impl Record {
    fn of(workspace: &Workspace) -> Self {
        let mut files = workspace.pending();
        for conflict in workspace.conflicts() {
            // So that an open conflict comes back as one.
            if let Some(file) = files.iter_mut().find(|file| file.path == conflict.path) {
                file.before.clone_from(&conflict.common);
            }
        }
        if !workspace.is_on_disk() || workspace.folder_is_gone() {
            let mut others = workspace.project_sources();
            others.retain(|source| files.iter().all(|file| file.path != source.path));
            files.extend(others.into_iter().map(|source| PendingFile {
                path: source.path.clone(),
                before: Some(source.clone()),
                after: Some(source),
            }));
        }
        let text = |source: Option<Arc<Source>>| source.map(|source| source.text.clone());
        let files = files.into_iter().map(|PendingFile { path, before, after }| RecordedFile {
            root: path.root(),
            path: path.relative().to_owned(),
            before: text(before),
            after: text(after),
        });
        let folder = workspace.is_on_disk().then(|| real(workspace.files().folder(Root::Project)));
        Self { version: VERSION, folder: folder.map(|folder| folder.display().to_string()), files: files.collect() }
    }
}

impl Recovered {
    /// `None` for a damaged record or one of another version, which is left where it is.
    fn read(record: PathBuf) -> Option<Self> {
        let stored_at = fs::metadata(&record).ok().filter(fs::Metadata::is_file)?.modified().ok()?;
        let Record { version: VERSION, folder, files } = serde_json::from_slice(&fs::read(&record).ok()?).ok()? else {
            return None;
        };
        let (mut edits, mut unedited) = (Vec::new(), Vec::new());
        for file in files {
            let path = FilePath::new(file.root, "").join(&file.path)?;
            let [before, after] = [file.before, file.after].map(|text| Some(Source::new(path.clone(), text?)));
            if Source::same(before.as_ref(), after.as_ref()) {
                unedited.extend(after);
            } else {
                edits.push(PendingFile { path, before, after });
            }
        }
        Some(Self { folder: folder.map(PathBuf::from), stored_at, edits, unedited, record })
    }
}

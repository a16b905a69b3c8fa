//! Writing a project's pending files, provided that the disk still holds what they were edited from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::transaction::{Target, Transaction, Write};
use super::{Backend, Disk, FilePath, MAX_FILE_BYTES, PendingFile, ReadError, Root, Snapshot, Source};
use crate::text::Msg;

const LOCK_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveError {
    /// A file to be written changed on disk since it was read. Nothing was written.
    Changed,
    Failed(Msg),
}

impl From<Msg> for SaveError {
    fn from(why: Msg) -> Self {
        Self::Failed(why)
    }
}

/// What a removed file was like, apart from its text.
#[derive(Clone)]
pub(super) struct Former {
    permissions: Permissions,
    /// If it was a link: the link as written, and the real file.
    link: Option<(PathBuf, PathBuf)>,
}

impl Former {
    fn of(path: &Path) -> Option<Self> {
        let link = fs::read_link(path).ok().zip(path.canonicalize().ok());
        Some(Self { permissions: fs::metadata(path).ok()?.permissions(), link })
    }
}

/// Returns what the removed files were like; `earlier` holds that from the saves before.
pub(super) fn write(
    files: &Snapshot,
    pending: &[PendingFile],
    earlier: &BTreeMap<FilePath, Former>,
) -> Result<BTreeMap<FilePath, Former>, SaveError> {
    let _locks = lock_roots(files, pending)?;
    let deleted = || pending.iter().filter(|file| file.after.is_none()).map(|file| &file.path);
    let removed: BTreeMap<FilePath, Former> =
        deleted().filter_map(|path| Some((path.clone(), Former::of(&files.absolute(path))?))).collect();
    let mut plan = Plan { files, transaction: Transaction::default(), claimed: BTreeMap::new() };
    for file in pending {
        let origin = files.origins.get(&file.path).and_then(|origin| removed.get(origin));
        plan.add(file, origin, earlier.get(&file.path))?;
    }
    plan.transaction.run()?;
    deleted().for_each(|path| remove_emptied_folders(files, path));
    Ok(removed)
}

struct Plan<'a> {
    files: &'a Snapshot,
    transaction: Transaction<'a>,
    /// The name and new text of each real file, since links can give one file two names.
    claimed: BTreeMap<PathBuf, (String, Option<&'a str>)>,
}

impl<'a> Plan<'a> {
    fn add(
        &mut self,
        file: &'a PendingFile,
        origin: Option<&Former>,
        earlier: Option<&Former>,
    ) -> Result<(), SaveError> {
        let (name, absolute) = (file.path.to_string(), self.files.absolute(&file.path));
        let root = self.files.folder(file.path.root());
        if !self.files.in_scope(&file.path) {
            return Err(msg!("save-out-of-scope", file = name).into());
        }
        let on_disk = match Disk.read(&file.path, &absolute) {
            Ok(text) => Some(Source::new(file.path.clone(), text)),
            Err(ReadError::Missing) => None,
            Err(ReadError::Unreadable(why)) => return Err(why.into()),
        };
        let needed = !Source::same(on_disk.as_ref(), file.after.as_ref());
        if needed && !Source::same(on_disk.as_ref(), file.before.as_ref()) {
            return Err(SaveError::Changed);
        }
        let Some(after) = &file.after else {
            let target = Target::of_entry(name, &absolute, root)?;
            if self.claim(&target, None)? && needed {
                self.transaction.removals.push(target);
            }
            return Ok(());
        };
        if after.text.len() as u64 > MAX_FILE_BYTES {
            return Err(msg!("file-too-large", file = name, limit = MAX_FILE_BYTES >> 20).into());
        }
        let mut target = Target::of(name, &absolute, Some(root))?;
        let former = origin.or(earlier).filter(|_| on_disk.is_none());
        if let Some((written, real)) = former.and_then(|former| former.link.clone()) {
            // The file behind a link that an earlier save removed may have changed since, unseen.
            let same_text = Disk.read(&file.path, &real).is_ok_and(|text| text == after.text);
            if same_text || origin.is_some() {
                let still_leads_there = leads_to(&target.path, &written) == real;
                self.transaction.links.push((target.clone(), if still_leads_there { written } else { real.clone() }));
                if same_text {
                    return Ok(());
                }
                target.path = real;
            }
        }
        if self.claim(&target, Some(&after.text))? && needed {
            let permissions = former.map(|former| former.permissions.clone());
            self.transaction.writes.push(Write { target, bytes: after.text.as_bytes(), permissions });
        }
        Ok(())
    }

    /// Whether this is the first mention of the real file; a second one must want the same for it.
    fn claim(&mut self, target: &Target, text: Option<&'a str>) -> Result<bool, Msg> {
        match self.claimed.insert(target.path.clone(), (target.name.clone(), text)) {
            Some((other, wanted)) if wanted != text => Err(msg!("save-same-file", file = &target.name, other = other)),
            first => Ok(first.is_none()),
        }
    }
}

/// Where a link at `link`, in a folder that may not exist yet, would point.
fn leads_to(link: &Path, written: &Path) -> PathBuf {
    let mut path = link.parent().unwrap_or(link).to_owned();
    for part in written.components() {
        match part {
            std::path::Component::ParentDir => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path.canonicalize().unwrap_or(path)
}

fn remove_emptied_folders(files: &Snapshot, file: &FilePath) {
    let mut folder = file.parent();
    while !folder.relative().is_empty() && fs::remove_dir(files.absolute(&folder)).is_ok() {
        folder = folder.parent();
    }
}

/// Keeps another window from writing between this one's check and its write.
fn lock_roots(files: &Snapshot, pending: &[PendingFile]) -> Result<Vec<File>, Msg> {
    let roots: BTreeSet<Root> = pending.iter().map(|file| file.path.root()).collect();
    let folders: BTreeSet<PathBuf> = roots.into_iter().flat_map(|root| files.folder(root).canonicalize()).collect();
    let handles = crate::platform::lock_handles(folders);
    let started = Instant::now();
    for handle in &handles {
        // Any other error means a file system without locks, where the check alone must do.
        while let Err(TryLockError::WouldBlock) = handle.try_lock() {
            if started.elapsed() > LOCK_PATIENCE {
                return Err(msg!("save-busy"));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    Ok(handles)
}

//! Several files written as one: each atomically, and all put back if any fails.

use std::fs::{self, Permissions};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::platform::{self, symlink};
use crate::text::Msg;

/// Each staged file holds two descriptors, and some systems allow only 256.
const STAGED_AT_ONCE: usize = 64;

/// A real path, and what to call it in a message.
#[derive(Clone)]
pub(super) struct Target {
    pub name: String,
    pub path: PathBuf,
}

pub(super) struct Write<'a> {
    pub target: Target,
    pub bytes: &'a [u8],
    /// For a new file. One that exists keeps its own.
    pub permissions: Option<Permissions>,
}

#[derive(Default)]
pub(super) struct Transaction<'a> {
    /// Each link to make, with what it points to.
    pub links: Vec<(Target, PathBuf)>,
    pub writes: Vec<Write<'a>>,
    pub removals: Vec<Target>,
}

enum Done {
    Folder(PathBuf),
    Created(Target),
    Replaced(Target, Vec<u8>),
    SetAside(Target, PathBuf),
}

impl Target {
    /// Where writing `path` ends up. With a `root`, a new file must end up inside it.
    pub fn of(name: String, path: &Path, root: Option<&Path>) -> Result<Self, Msg> {
        let target = Self { name, path: path.to_owned() };
        let target = Self { path: target.real_path(path)?, ..target };
        match fs::metadata(&target.path) {
            Ok(metadata) if !metadata.is_file() => Err(msg!("file-not-regular", file = target.name)),
            Ok(_) => Ok(target),
            Err(_) => target.confined_to(root),
        }
    }

    /// The entry `path` itself, which may be a link, in a folder that must really be inside `root`.
    pub fn of_entry(name: String, path: &Path, root: &Path) -> Result<Self, Msg> {
        let target = Self { name, path: path.to_owned() };
        let folder = target.real_path(path.parent().unwrap_or(path))?;
        Self { path: folder.join(path.file_name().unwrap_or_default()), ..target }.confined_to(Some(root))
    }

    pub fn confined_to(self, root: Option<&Path>) -> Result<Self, Msg> {
        match root {
            Some(root) if !self.path.starts_with(self.real_path(root)?) => {
                Err(msg!("save-leaves-root", file = self.name))
            }
            _ => Ok(self),
        }
    }

    /// Follows the links in the part of a path that exists.
    fn real_path(&self, path: &Path) -> Result<PathBuf, Msg> {
        let path = std::path::absolute(path).map_err(|error| self.failed(&error))?;
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&path);
        let mut real = existing.canonicalize().map_err(|_| msg!("save-broken-link", file = &self.name))?;
        real.extend(path.strip_prefix(existing).into_iter().flatten());
        Ok(real)
    }

    fn failed(&self, error: &io::Error) -> Msg {
        match error.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                msg!("save-read-only", file = &self.name)
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                msg!("save-disk-full", file = &self.name)
            }
            _ => msg!("save-failed", file = &self.name, cause = error.to_string()),
        }
    }

    /// Renaming over a file ignores its permissions, and an administrator ignores them all: so look first.
    fn check_writable(&self) -> io::Result<()> {
        let read_only = |path: &Path| fs::symlink_metadata(path).is_ok_and(|found| found.permissions().readonly());
        let folder = self.path.ancestors().skip(1).find(|folder| folder.exists());
        if read_only(&self.path) || platform::FOLDERS_CAN_BE_READ_ONLY && folder.is_some_and(read_only) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        if fs::symlink_metadata(&self.path).is_ok_and(|found| found.is_file()) {
            fs::OpenOptions::new().write(true).open(&self.path)?;
        }
        Ok(())
    }

    fn make_folders(&self, done: &mut Vec<Done>) -> io::Result<()> {
        let missing: Vec<&Path> = self.path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            done.push(Done::Folder(folder.to_owned()));
        }
        Ok(())
    }
}

impl Write<'_> {
    fn stage(&self) -> io::Result<AtomicWriteFile> {
        let mut options = AtomicWriteFile::options();
        if self.bytes.starts_with(b"#!") {
            platform::executable(&mut options);
        }
        let mut file = options.open(&self.target.path)?;
        if let Some(permissions) = &self.permissions {
            file.set_permissions(permissions.clone())?;
        }
        file.write_all(self.bytes)?;
        file.sync_all()?;
        Ok(file)
    }

    fn commit(&self, staged: AtomicWriteFile, done: &mut Vec<Done>) -> io::Result<()> {
        let step = match fs::read(&self.target.path) {
            Ok(old) => Done::Replaced(self.target.clone(), old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Done::Created(self.target.clone()),
            Err(error) => return Err(error),
        };
        staged.commit().map(|()| done.push(step))
    }
}

impl Transaction<'_> {
    pub fn run(self) -> Result<(), Msg> {
        let mut done = Vec::new();
        let Err(cause) = self.attempt(&mut done) else {
            for step in done {
                if let Done::SetAside(_, aside) = step {
                    // The file is already out of the way; a hidden leftover is no reason to fail the save.
                    let _ = fs::remove_file(aside);
                }
            }
            return Ok(());
        };
        let stuck: Vec<String> = done.into_iter().rev().filter_map(|step| step.take_back().err()).collect();
        Err(if stuck.is_empty() { cause } else { msg!("save-not-restored", cause = cause, files = Msg::names(stuck)) })
    }

    fn attempt(&self, done: &mut Vec<Done>) -> Result<(), Msg> {
        let written = self.writes.iter().map(|write| &write.target);
        for target in written.chain(&self.removals).chain(self.links.iter().map(|(link, _)| link)) {
            target.check_writable().map_err(|error| target.failed(&error))?;
        }
        // Staging comes before any replacing, so that a full disk shows while there is nothing to put back.
        for batch in self.writes.chunks(STAGED_AT_ONCE) {
            let mut staged = Vec::new();
            for write in batch {
                let file = write.target.make_folders(done).and_then(|()| write.stage());
                staged.push(file.map_err(|error| write.target.failed(&error))?);
            }
            for (write, file) in batch.iter().zip(staged) {
                write.commit(file, done).map_err(|error| write.target.failed(&error))?;
            }
        }
        for (link, original) in &self.links {
            link.make_folders(done)
                .and_then(|()| symlink(original, &link.path))
                .map_err(|error| link.failed(&error))?;
            done.push(Done::Created(link.clone()));
        }
        for (index, target) in self.removals.iter().enumerate() {
            let aside = target.path.with_file_name(format!(".removed-{}-{index}", std::process::id()));
            fs::rename(&target.path, &aside).map_err(|error| target.failed(&error))?;
            done.push(Done::SetAside(target.clone(), aside));
        }
        Ok(())
    }
}

impl Done {
    /// The error is the name of the file that could not be put back.
    fn take_back(self) -> Result<(), String> {
        match self {
            Self::Folder(folder) => fs::remove_dir(folder).or(Ok(())),
            Self::Created(target) => fs::remove_file(&target.path).map_err(|_| target.name),
            Self::SetAside(target, aside) => fs::rename(aside, &target.path).map_err(|_| target.name),
            Self::Replaced(target, old) => {
                let write = Write { target, bytes: &old, permissions: None };
                write.stage().and_then(AtomicWriteFile::commit).map_err(|_| write.target.name)
            }
        }
    }
}

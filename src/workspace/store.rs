//! Where texts come from: the disk or memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{FilePath, Root};
use crate::text::Msg;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Only the project folder, so that everyone gets the same answer
    #[default]
    Project,
    /// Also this machine's user settings, managed settings and environment
    Machine,
}

/// What lies around a project. Its files and variables are read only in [`Scope::Machine`].
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub scope: Scope,
    pub home: PathBuf,
    pub managed: PathBuf,
    pub env: BTreeMap<String, String>,
}

impl Machine {
    pub fn current(scope: Scope, managed: Option<PathBuf>) -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self {
            scope,
            home: std::env::home_dir().unwrap_or_default(),
            managed: managed.unwrap_or_else(crate::platform::managed_folder),
            env: std::env::vars_os().filter_map(text).collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Missing,
    /// It exists but cannot be used; the message names the cause.
    Unreadable(Msg),
}

impl ReadError {
    pub(super) fn of(path: &FilePath, error: &io::Error) -> Self {
        Self::Unreadable(match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => return Self::Missing,
            io::ErrorKind::InvalidData => msg!("file-not-utf8", file = path),
            io::ErrorKind::FileTooLarge => msg!("file-too-large", file = path, limit = MAX_FILE_BYTES >> 20),
            _ => msg!("file-unreadable", file = path, cause = error.to_string()),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// `absolute` is where `path` lies on this machine.
pub trait Backend: Send + Sync {
    fn read(&self, path: &FilePath, absolute: &Path) -> Result<String, ReadError>;
    fn list(&self, folder: &FilePath, absolute: &Path) -> Vec<Entry>;

    /// Its texts are the files that other programs see.
    fn is_disk(&self) -> bool {
        false
    }

    /// Where a folder really is, once links are followed.
    fn real_path(&self, _folder: &FilePath, absolute: &Path) -> PathBuf {
        absolute.to_owned()
    }
}

pub struct Disk;

impl Backend for Disk {
    fn is_disk(&self) -> bool {
        true
    }

    fn read(&self, path: &FilePath, absolute: &Path) -> Result<String, ReadError> {
        let failed = |error| ReadError::of(path, &error);
        let metadata = fs::metadata(absolute).map_err(failed)?;
        if !metadata.is_file() {
            return Err(ReadError::Unreadable(msg!("file-not-regular", file = path)));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(failed(io::ErrorKind::FileTooLarge.into()));
        }
        fs::read_to_string(absolute).map_err(failed)
    }

    fn list(&self, _: &FilePath, absolute: &Path) -> Vec<Entry> {
        let entry = |entry: fs::DirEntry| {
            let kind = entry.file_type().ok()?;
            let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
            Some(Entry { name: entry.file_name().into_string().ok()?, is_folder })
        };
        fs::read_dir(absolute).into_iter().flatten().flatten().filter_map(entry).collect()
    }

    fn real_path(&self, _: &FilePath, absolute: &Path) -> PathBuf {
        absolute.canonicalize().unwrap_or_else(|_| absolute.to_owned())
    }
}

/// Texts that exist nowhere else: a sample, a template, a generated project.
#[derive(Clone, Debug, Default)]
pub struct Memory(pub BTreeMap<FilePath, String>);

impl<P: AsRef<str>, T: Into<String>> FromIterator<(P, T)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, T)>>(files: I) -> Self {
        let file = |(path, text): (P, T)| (FilePath::new(Root::Project, path.as_ref()), text.into());
        Self(files.into_iter().map(file).collect())
    }
}

impl Backend for Memory {
    fn read(&self, path: &FilePath, _: &Path) -> Result<String, ReadError> {
        self.0.get(path).cloned().ok_or(ReadError::Missing)
    }

    fn list(&self, folder: &FilePath, _: &Path) -> Vec<Entry> {
        let below = self.0.range(folder.child("")..).map_while(|(path, _)| path.under(folder));
        below.map(Entry::leading_to).collect()
    }
}

impl Entry {
    /// The first part of a relative path.
    pub(super) fn leading_to(relative: &str) -> Self {
        let folder = relative.split_once('/').map(|(folder, _)| folder);
        Self { name: folder.unwrap_or(relative).to_owned(), is_folder: folder.is_some() }
    }
}

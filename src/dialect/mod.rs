//! One folder for each dialect: it reads a policy, decides a call and turns an intent into text edits.

pub mod claude_code;
pub mod openclaw;
pub mod three_layer;

use std::sync::Arc;

use crate::model::Policy;
use crate::text::Msg;
use crate::workspace::Snapshot;

pub static ALL: [&Dialect; 3] = [&three_layer::DIALECT, &openclaw::DIALECT, &claude_code::DIALECT];

/// The folders in a user's home that are projects in themselves.
pub const HOME_FOLDERS: [&str; 1] = [".openclaw"];

#[derive(Debug)]
pub struct Dialect {
    pub id: &'static str,
    /// What its answers hold for, with the version.
    pub runtime: &'static str,
    /// The names that mark a folder as its own, for people to read.
    pub looks_for: &'static str,
    pub detect: fn(&Snapshot) -> bool,
    /// Never fails: what cannot be read becomes findings, and the rest still opens.
    pub load: fn(&Snapshot) -> Arc<dyn Policy>,
}

impl Dialect {
    /// The line that says what an answer holds for.
    pub fn holds_for(&self) -> Msg {
        msg!("cli-runtime", runtime = self.runtime, dialect = self.id)
    }
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

pub fn named(id: &str) -> Option<&'static Dialect> {
    ALL.into_iter().find(|dialect| dialect.id == id)
}

/// The dialects whose files a folder holds.
pub fn found_in(files: &Snapshot) -> Vec<&'static Dialect> {
    ALL.into_iter().filter(|dialect| (dialect.detect)(files)).collect()
}

/// The one dialect of a folder, or why there is not exactly one.
pub fn detect(files: &Snapshot) -> Result<&'static Dialect, Msg> {
    let folder = files.folder(crate::workspace::Root::Project).display().to_string();
    match found_in(files).as_slice() {
        [one] => Ok(one),
        [] => {
            let sought = ALL.map(|dialect| format!("{} ({})", dialect.looks_for, dialect.id));
            Err(msg!("folder-has-no-policy", folder = folder, sought = sought.join("; ")))
        }
        several => {
            let dialects = Msg::names(several.iter().map(|dialect| dialect.id));
            Err(msg!("folder-has-several", folder = folder, dialects = dialects))
        }
    }
}

//! The sample projects, embedded so that an installed binary has them.

use include_dir::{Dir, DirEntry, include_dir};

use super::Memory;
use crate::text::Msg;

static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample-projects");

/// The one to start with.
const FIRST: &str = "order-desk";

#[derive(Clone, Copy, Debug)]
pub struct Sample(&'static Dir<'static>);

impl Sample {
    pub fn all() -> impl Iterator<Item = Self> {
        let (first, rest): (Vec<_>, Vec<_>) = SAMPLES.dirs().map(Self).partition(|sample| sample.name() == FIRST);
        first.into_iter().chain(rest)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|sample| sample.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.0.path().to_str().unwrap_or_default()
    }

    pub fn description(self) -> Msg {
        msg!(format!("sample-{}", self.name()))
    }

    pub fn files(self) -> Memory {
        Memory::embedded(self.0)
    }
}

impl Memory {
    /// The files below a folder that is embedded in the program.
    pub fn embedded(folder: &Dir<'_>) -> Self {
        let mut files = Vec::new();
        let mut pending: Vec<&DirEntry<'_>> = folder.entries().iter().collect();
        while let Some(entry) = pending.pop() {
            pending.extend(entry.children());
            let text = entry.as_file().and_then(|file| file.contents_utf8());
            if let (Some(text), Ok(path)) = (text, entry.path().strip_prefix(folder.path())) {
                files.push((path.to_string_lossy().replace('\\', "/"), text));
            }
        }
        files.into_iter().collect()
    }
}

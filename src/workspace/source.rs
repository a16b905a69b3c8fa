//! One file's text, and places in it.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::Serialize;

use super::FilePath;
use crate::text::Arg;

/// A file's exact text, BOM and line ends included. Snapshots share the sources that an edit left alone.
pub struct Source {
    pub path: FilePath,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    parsed: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl Source {
    pub fn new(path: FilePath, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path, text: text.into(), line_starts: OnceLock::new(), parsed: Mutex::default() })
    }

    /// Whether two versions of a file, either of which may not exist, hold the same text.
    pub fn same(one: Option<&Arc<Self>>, other: Option<&Arc<Self>>) -> bool {
        match (one, other) {
            (Some(one), Some(other)) => Arc::ptr_eq(one, other) || one.text == other.text,
            _ => one.is_none() && other.is_none(),
        }
    }

    /// What `parse` makes of this text, kept per result type so that an edit parses only its own file.
    pub fn parsed<T: Send + Sync + 'static>(&self, parse: impl FnOnce(&Self) -> T) -> Arc<T> {
        let kept = || self.parsed.lock();
        if let Some(found) = kept().iter().find_map(|any| any.clone().downcast().ok()) {
            return found;
        }
        let made = Arc::new(parse(self));
        kept().push(made.clone());
        made
    }

    /// The byte offset at which each line starts.
    pub fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    pub fn locate(&self, range: Range<usize>) -> Location {
        let line = self.line_starts().partition_point(|start| *start <= range.start);
        Location { file: self.path.clone(), line, range }
    }

    /// The whole lines that a range touches, without a BOM.
    pub fn lines_of(&self, range: &Range<usize>) -> Range<usize> {
        let starts = self.line_starts();
        let first = starts[starts.partition_point(|start| *start <= range.start) - 1];
        let next = starts.get(starts.partition_point(|start| *start < range.end.max(first + 1)));
        let bom = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        first.max(bom)..next.copied().unwrap_or(self.text.len())
    }

    /// The line end that new text in this file takes.
    pub fn newline(&self) -> &'static str {
        match self.text.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({})", self.path)
    }
}

/// A byte range of a file. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    pub file: FilePath,
    pub line: usize,
    #[serde(skip)]
    pub range: Range<usize>,
}

impl Location {
    /// For what concerns a whole file, or one that is missing.
    pub fn start_of(file: FilePath) -> Self {
        Self { file, line: 1, range: 0..0 }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl From<&Location> for Arg {
    fn from(location: &Location) -> Self {
        location.to_string().into()
    }
}

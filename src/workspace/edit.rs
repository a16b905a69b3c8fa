//! Changes to texts. Every form edit, drag and fix ends up as one of these.

use std::ops::Range;

use super::FilePath;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }

    /// Applies splices whose ranges all refer to `text`; `None` if they overlap or do not fit it.
    pub fn apply(splices: &[Self], text: &str) -> Option<String> {
        let mut ordered: Vec<&Self> = splices.iter().collect();
        ordered.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let mut result = String::with_capacity(text.len());
        let mut done = 0;
        for splice in ordered {
            result.push_str(text.get(done..splice.range.start)?);
            result.push_str(&splice.text);
            done = splice.range.end;
        }
        result.push_str(text.get(done..)?);
        Some(result)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A missing file counts as empty.
    Splice(FilePath, Vec<Splice>),
    Write(FilePath, String),
    Move {
        from: FilePath,
        to: FilePath,
    },
    Delete(FilePath),
}

/// Changes applied in order, as one step of undo.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edit(pub Vec<Change>);

impl Edit {
    pub fn splice(file: &FilePath, splices: impl IntoIterator<Item = Splice>) -> Self {
        Self(vec![Change::Splice(file.clone(), splices.into_iter().collect())])
    }

    pub fn write(file: &FilePath, text: impl Into<String>) -> Self {
        Self(vec![Change::Write(file.clone(), text.into())])
    }

    #[must_use]
    pub fn then(mut self, next: Self) -> Self {
        self.0.extend(next.0);
        self
    }
}

//! Markdown that carries settings: `key: value` lines, and `key:` lines followed by a list.

mod edit;
mod read;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use edit::Editor;

/// A key or a value, without its quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: Arc<str>,
    pub span: Range<usize>,
    /// The span with the quotes.
    outer: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub word: Word,
    /// `None` for an item on its key's line.
    bullet: Option<Bullet>,
}

#[derive(Clone, Debug)]
struct Bullet {
    marker: usize,
    /// With its line end.
    line: Range<usize>,
}

/// How an entry's value is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// Nothing after the colon, then any number of bullets.
    Bullets,
    /// `[a, b]`, with the span of the brackets.
    Brackets(Range<usize>),
    /// Anything else after the colon. As a list it is split at its commas.
    Plain(Word),
}

#[derive(Debug)]
pub struct Entry {
    pub key: Word,
    pub form: Form,
    pub items: Vec<Item>,
    colon: Range<usize>,
    /// The key's line, or all the lines of its brackets, with the line end.
    line: Range<usize>,
    fenced: bool,
    index: OnceLock<IndexMap<Arc<str>, usize, FxBuildHasher>>,
}

impl Entry {
    /// For each text, the first item that has it, in their order.
    fn index(&self) -> &IndexMap<Arc<str>, usize, FxBuildHasher> {
        self.index.get_or_init(|| {
            let mut index = IndexMap::with_capacity_and_hasher(self.items.len(), FxBuildHasher);
            self.words().zip(0..).for_each(|(word, at)| _ = index.entry(word.text.clone()).or_insert(at));
            index
        })
    }

    /// The first item with exactly this text.
    pub fn item(&self, text: &str) -> Option<&Word> {
        self.index().get(text).map(|at| &self.items[*at].word)
    }

    /// The texts of its items, each once.
    pub fn distinct(&self) -> impl Iterator<Item = &Arc<str>> {
        self.index().keys()
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.items.iter().map(|item| &item.word)
    }

    pub fn scalar(&self) -> Option<&Word> {
        match &self.form {
            Form::Plain(word) => Some(word),
            _ => None,
        }
    }

    /// Where the line after the entry starts.
    fn end(&self) -> usize {
        self.items.last().and_then(|item| item.bullet.as_ref()).map_or(self.line.end, |bullet| bullet.line.end)
    }
}

/// Something written like a key, and not read as one.
#[derive(Clone, Debug)]
pub struct Stray {
    pub key: Word,
    /// It stands in a heading, a bullet, a quotation or bold type, or has no colon.
    pub dressed: bool,
}

#[derive(Debug, Default)]
pub struct Document {
    pub entries: Vec<Entry>,
    pub strays: Vec<Stray>,
    /// Each `<!--` or `[` that is never closed.
    pub unclosed: Vec<Range<usize>>,
    /// Each line of prose that ends a list although bullets go on right below it.
    pub interruptions: Vec<Range<usize>>,
}

impl Document {
    /// Reads the keys for which `is_key` holds. All else is prose.
    pub fn parse(text: &str, is_key: fn(&str) -> bool) -> Self {
        read::document(text, is_key)
    }
}

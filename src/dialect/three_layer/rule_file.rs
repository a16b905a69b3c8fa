//! One Markdown rule file, and the lists in it.

use std::ops::Range;
use std::sync::Arc;

use super::settings::{self, Reading, Setting};
use crate::model::Key;
use crate::syntax::markdown::{Document, Entry, Word};
use crate::text::Msg;
use crate::workspace::{FilePath, Location, ReadError, Snapshot, Source};

#[derive(Clone)]
pub struct RuleFile {
    pub path: FilePath,
    pub content: Option<(Arc<Source>, Arc<Document>)>,
    pub unreadable: Option<Msg>,
}

pub fn parse(source: &Source) -> Arc<Document> {
    let is_key = |key: &str| settings::in_rule_files().any(|setting| setting.key == key);
    source.parsed(|source| Document::parse(&source.text, is_key))
}

impl RuleFile {
    pub fn missing(path: FilePath) -> Self {
        Self { path, content: None, unreadable: None }
    }

    pub fn read(files: &Snapshot, path: FilePath) -> Self {
        match files.read(&path) {
            Ok(source) => Self { content: Some((source.clone(), parse(&source))), ..Self::missing(path) },
            Err(ReadError::Missing) => Self::missing(path),
            Err(ReadError::Unreadable(why)) => Self { unreadable: Some(why), ..Self::missing(path) },
        }
    }

    pub fn exists(&self) -> bool {
        self.content.is_some() || self.unreadable.is_some()
    }

    pub fn has_keys(&self) -> bool {
        !self.entries().is_empty()
    }

    pub fn entries(&self) -> &[Entry] {
        self.content.as_ref().map_or(&[], |(_, document)| &document.entries)
    }

    pub fn key(&self, setting: &Setting) -> Key {
        Key::new(&self.path, [setting.key])
    }

    pub fn locate(&self, span: &Range<usize>) -> Location {
        let located = self.content.as_ref().map(|(source, _)| source.locate(span.clone()));
        located.unwrap_or_else(|| self.start())
    }

    pub fn start(&self) -> Location {
        Location::start_of(self.path.clone())
    }

    /// More than one only if the key is given twice. Then they all apply.
    pub fn lists(&self, setting: &'static Setting) -> impl Iterator<Item = List<'_>> {
        let entries = self.entries().iter().filter(|entry| *entry.key.text == *setting.key);
        entries.map(move |entry| List { file: self, setting, entry })
    }

    pub fn list(&self, setting: &'static Setting) -> Option<List<'_>> {
        self.lists(setting).next()
    }

    pub fn words(&self, setting: &'static Setting) -> impl Iterator<Item = &Word> {
        self.lists(setting).flat_map(|list| list.entry.words())
    }

    pub fn readings(&self, setting: &'static Setting) -> impl Iterator<Item = Reading> {
        let words = self.lists(setting).filter_map(|list| list.entry.scalar());
        words.filter_map(|word| setting.read(&word.text, Some(self.locate(&word.span))))
    }
}

/// A setting as one entry of one file has it.
#[derive(Clone, Copy)]
pub struct List<'a> {
    pub file: &'a RuleFile,
    pub setting: &'static Setting,
    pub entry: &'a Entry,
}

impl List<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.entry.item(name).is_some()
    }

    pub fn find(&self, name: &str) -> Option<Location> {
        self.entry.item(name).map(|word| self.file.locate(&word.span))
    }

    pub fn location(&self) -> Location {
        self.file.locate(&self.entry.key.span)
    }
}

/// Where an entry holds what may be a secret: the value in `NAME=value`, or the password in an address.
pub fn secret_in(text: &str) -> Option<Range<usize>> {
    let assigned = text.find('=').map(|at| at + 1..text.len());
    let password = || text.rfind('@').map(|end| text[..end].find("://").map_or(0, |at| at + 3)..end);
    let described = || text.split_once(": ").map(|(name, _)| name.len() + 2..text.len());
    [assigned, password(), described()].into_iter().flatten().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// An entry as it may be shown.
pub fn shown(setting: &Setting, word: &Word) -> Arc<str> {
    let guarded = matches!(setting.kind, settings::Kind::Hosts | settings::Kind::Variables);
    match guarded.then(|| secret_in(&word.text)).flatten() {
        Some(secret) => format!("{}•••{}", &word.text[..secret.start], &word.text[secret.end..]).into(),
        None => word.text.clone(),
    }
}

//! `config.toml`, and the places that it gives the rule files.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::settings::{GLOBAL_PATH, Kind, PARENT_PATH, Reading, SUBAGENT_PATH, Setting};
use crate::model::Key;
use crate::syntax::toml::{self, Node, SyntaxError};
use crate::text::Msg;
use crate::workspace::{FilePath, Location, ReadError, Snapshot, Source};

const AGENT_ID: &str = "{agent_id}";

pub struct Config {
    pub path: FilePath,
    pub source: Option<Arc<Source>>,
    pub unreadable: Option<Msg>,
    pub parsed: Arc<Result<Node, SyntaxError>>,
    pub layout: Layout,
}

impl Config {
    pub fn read(files: &Snapshot) -> Self {
        let path = FilePath::project("config.toml");
        let (source, unreadable) = match files.read(&path) {
            Ok(source) => (Some(source), None),
            Err(ReadError::Missing) => (None, None),
            Err(ReadError::Unreadable(why)) => (None, Some(why)),
        };
        let parsed = source.as_ref().map(|source| source.parsed(|source| toml::parse(&source.text)));
        let parsed = parsed.unwrap_or_else(|| Arc::new(Ok(Node::default())));
        let config = Self { path, source, unreadable, parsed, layout: Layout::default() };
        Self { layout: Layout::of(|setting| config.reading(setting)), ..config }
    }

    pub fn is_ours(&self) -> bool {
        let names_us = |source: &Arc<Source>| source.text.contains("[subagent");
        match &*self.parsed {
            Ok(root) => {
                root.get(&["subagent"]).is_some()
                    || super::settings::CONFIG_PATHS.iter().any(|setting| self.node(setting).is_some())
            }
            Err(_) => self.source.as_ref().is_some_and(names_us),
        }
    }

    pub fn is_broken(&self) -> bool {
        self.unreadable.is_some() || self.parsed.is_err()
    }

    pub fn key(&self, setting: &Setting) -> Key {
        Key::new(&self.path, setting.path())
    }

    pub fn locate(&self, span: &Range<usize>) -> Location {
        let located = self.source.as_ref().map(|source| source.locate(span.clone()));
        located.unwrap_or_else(|| Location::start_of(self.path.clone()))
    }

    pub fn node(&self, setting: &Setting) -> Option<&Node> {
        setting.key.split('.').try_fold((*self.parsed).as_ref().ok()?, |node, key| node.get(&[key]))
    }

    /// `None` if the setting is missing or its value is not valid.
    pub fn reading(&self, setting: &'static Setting) -> Option<Reading> {
        let node = self.node(setting)?;
        let location = Some(self.locate(&node.span));
        match (&node.scalar, setting.kind) {
            (Value::Number(_), Kind::Number) | (Value::Bool(_), Kind::Switch(_)) => {
                setting.read(&node.scalar.to_string(), location)
            }
            (Value::String(text), Kind::Choice(_) | Kind::Text | Kind::Path) => setting.read(text, location),
            _ => None,
        }
    }
}

/// A setting's value as TOML types it.
pub fn typed(reading: &Reading) -> Value {
    match reading.setting.kind {
        Kind::Number => reading.rank.into(),
        Kind::Switch(_) => reading.is_on().into(),
        _ => (*reading.text).into(),
    }
}

/// The path that a `[rules]` setting gives, or why it cannot be used.
pub fn rule_path(setting: &Setting, text: &str) -> Result<FilePath, Msg> {
    let path = FilePath::default().join(text).filter(|_| !text.starts_with('~'));
    let path = path.ok_or_else(|| msg!("tl-path-outside"))?;
    match (path.relative().contains(AGENT_ID), *setting == GLOBAL_PATH) {
        _ if matches!(path.relative(), "" | "config.toml") => Err(msg!("tl-path-no-file")),
        (true, true) => Err(msg!("tl-path-with-id")),
        (false, false) => Err(msg!("tl-path-without-id")),
        _ => Ok(path),
    }
}

#[derive(PartialEq)]
pub struct Layout {
    pub global: FilePath,
    pub parent: Pattern,
    pub subagent: Pattern,
    /// `TOOLS.md`, beside a subagent's rules.
    pub tools: Pattern,
}

impl Default for Layout {
    fn default() -> Self {
        Self::of(|_| None)
    }
}

impl Layout {
    /// A path that cannot be used gives way to the default.
    fn of(written: impl Fn(&'static Setting) -> Option<Reading>) -> Self {
        let path = |setting: &'static Setting| {
            let moved = written(setting).and_then(|reading| rule_path(setting, &reading.text).ok());
            moved.or_else(|| rule_path(setting, setting.default).ok()).unwrap_or_default()
        };
        let subagent = path(&SUBAGENT_PATH);
        Self {
            global: path(&GLOBAL_PATH),
            parent: Pattern(path(&PARENT_PATH)),
            tools: Pattern(subagent.parent().child("TOOLS.md")),
            subagent: Pattern(subagent),
        }
    }

    /// The names that agents could have, going by the folders that hold their files. Sorted.
    pub fn candidates(&self, files: &Snapshot) -> Vec<String> {
        let mut names = self.parent.candidates(files);
        if self.parent.folder(AGENT_ID).is_none_or(|own| Some(own) != self.subagent.folder(AGENT_ID)) {
            names.extend(self.subagent.candidates(files));
        }
        names.sort();
        names.dedup();
        names
    }

    /// In the order of [`Agent::files`](super::roster::Agent::files).
    pub fn patterns(&self) -> [&Pattern; 3] {
        [&self.parent, &self.subagent, &self.tools]
    }
}

/// A path with `{agent_id}` in it.
#[derive(PartialEq)]
pub struct Pattern(FilePath);

impl Pattern {
    pub fn of(&self, agent: &str) -> FilePath {
        FilePath::project(self.0.relative().replace(AGENT_ID, agent))
    }

    /// Each agent has a file of its own here.
    pub fn is_personal(&self) -> bool {
        self.0.relative().contains(AGENT_ID)
    }

    /// The agent's own folder, if agents have one.
    pub fn folder(&self, agent: &str) -> Option<FilePath> {
        let path = self.0.relative();
        let id = path.find(AGENT_ID)?;
        Some(FilePath::project(path[..id + path[id..].find('/')?].replace(AGENT_ID, agent)))
    }

    /// The names that could fill the pattern, going by one listing.
    pub fn candidates(&self, files: &Snapshot) -> Vec<String> {
        let Some((before, after)) = self.0.relative().split_once(AGENT_ID) else { return Vec::new() };
        let (folder, prefix) = before.rsplit_once('/').unwrap_or(("", before));
        let (suffix, is_folder) = after.split_once('/').map_or((after, false), |(suffix, _)| (suffix, true));
        let entries = files.list(&FilePath::project(folder));
        let fitting = entries.iter().filter(|entry| entry.is_folder == is_folder && entry.name != "TOOLS.md");
        fitting.filter_map(|entry| Some(entry.name.strip_prefix(prefix)?.strip_suffix(suffix)?.to_owned())).collect()
    }
}

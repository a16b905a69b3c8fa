//! Fills in `${NAME}` from the environment, then `.env`, then `env.vars`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Kind, Node, Read, Text};
use crate::workspace::{FilePath, Snapshot, Source};

/// Past this much filled-in text, variables count as unset.
const MAX_FILLED_BYTES: usize = 16 << 20;

pub(super) struct Variables<'a> {
    files: &'a Snapshot,
    defined: FxHashMap<String, String>,
    filled: usize,
    /// The names whose values came from this machine's environment.
    pub personal: BTreeSet<String>,
    pub any_unset: bool,
}

pub fn env_file() -> FilePath {
    FilePath::project(".env")
}

/// Each `NAME=value` line of a `.env` file, with the range of the value inside its quotes.
pub fn assignments(source: &Source) -> impl Iterator<Item = (&str, Range<usize>)> {
    source.text.split_inclusive('\n').zip(source.line_starts()).filter_map(|(line, start)| {
        let (name, rest) = line.split_once('=')?;
        let name = name.trim_start_matches('\u{feff}').trim().trim_start_matches("export ").trim();
        let rest = rest.trim_start_matches([' ', '\t']);
        let at = start + line.len() - rest.len();
        let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'));
        let range = match quote.and_then(|quote| rest[1..].find(quote)) {
            Some(length) => at + 1..at + 1 + length,
            None => at..at + rest.split('#').next()?.trim_end().len(),
        };
        (!name.starts_with('#') && !range.is_empty()).then_some((name, range))
    })
}

impl<'a> Variables<'a> {
    pub fn new(files: &'a Snapshot, root: &Node) -> Self {
        let plain = root.at("env.vars").members().filter_map(|(name, value)| Some((name, value.text()?)));
        let mut defined: FxHashMap<String, String> =
            plain.filter(|(_, value)| !value.contains("${")).map(|(name, value)| (name.into(), value.into())).collect();
        if let Ok(source) = files.read(&env_file()) {
            defined.extend(assignments(&source).map(|(name, range)| (name.into(), source.text[range].into())));
        }
        Self { files, defined, filled: 0, personal: BTreeSet::new(), any_unset: false }
    }

    pub fn fill(&mut self, node: &mut Node) {
        match &mut node.kind {
            Kind::Text(text) if text.written.contains("${") => self.fill_text(text),
            Kind::List(items) => items.iter_mut().for_each(|item| self.fill(item)),
            Kind::Object(members) => members.iter_mut().for_each(|(_, value)| self.fill(value)),
            _ => {}
        }
    }

    fn fill_text(&mut self, text: &mut Text) {
        let mut parts = text.written.split("${");
        let mut value = parts.next().unwrap_or_default().to_owned();
        let mut escaped = value.ends_with('$');
        for part in parts {
            match part.split_once('}').filter(|(name, _)| is_name(name)) {
                Some(_) if escaped => value.extend(["{", part]),
                Some((name, rest)) => match self.value(name) {
                    Some(found) => value.extend([found, rest]),
                    None => {
                        text.unset.get_or_insert_with(|| Arc::from(name));
                        value.extend(["${", part]);
                    }
                },
                None => value.extend(["${", part]),
            }
            escaped = part.ends_with('$');
        }
        text.value = value.into();
        self.any_unset |= text.unset.is_some();
    }

    fn value(&mut self, name: &str) -> Option<&str> {
        let personal = self.files.env(name).filter(|value| !value.is_empty());
        if personal.is_some() {
            self.personal.insert(name.to_owned());
        }
        let value = personal.or_else(|| self.defined.get(name).map(String::as_str))?;
        self.filled += value.len();
        (!value.is_empty() && self.filled <= MAX_FILLED_BYTES).then_some(value)
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

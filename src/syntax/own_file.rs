//! The studio's own files in a project: TOML with a `version`, which people also edit by hand.

use std::sync::Arc;

use serde_json::Value;

use super::toml::{self, Node};
use crate::text::{Msg, nearest};
use crate::workspace::{Edit, FilePath, Location, Snapshot, Source, Splice};

pub type Problem = (Location, Msg);

pub struct OwnFile {
    pub name: &'static str,
    pub version: i64,
}

impl OwnFile {
    pub fn path(&self) -> FilePath {
        FilePath::project(self.name)
    }

    /// The file's values, if it is of this version or holds nothing yet.
    pub fn root(&self, source: &Source) -> Result<Node, Problem> {
        let root = toml::parse(&source.text)
            .map_err(|error| (source.locate(error.span), msg!("own-file-syntax", cause = error.message)))?;
        let version = root.get(&["version"]);
        let place = source.locate(version.map_or(0..0, |version| version.span.clone()));
        match version.and_then(|version| version.scalar.as_i64()) {
            _ if root.children.is_empty() => Ok(root),
            Some(found) if found == self.version => Ok(root),
            Some(found) if found > self.version => {
                Err((place, msg!("own-file-newer", found = found, version = self.version)))
            }
            _ => Err((place, msg!("own-file-version", version = self.version))),
        }
    }

    /// Starts an edit. A file that cannot be read, or is of another version, is never changed.
    pub fn edit(&self, files: &Snapshot) -> Result<Draft, Msg> {
        let mut draft = Draft(files.editable(&self.path())?);
        let root = self.root(&draft.0).map_err(|(place, cause)| msg!("own-file-at", place = &place, cause = cause))?;
        if root.children.is_empty() {
            draft.set(&["version"], &self.version.into())?;
        }
        Ok(draft)
    }
}

/// A complaint for each key of a table that is none of `known`.
pub fn unknown_keys(source: &Source, table: &Node, known: &[&str]) -> Vec<Problem> {
    let complain = |member: &Node| {
        let cause = match nearest(&member.key, known.iter().copied()) {
            Some(meant) => msg!("own-file-misspelt-key", key = &member.key, meant = meant),
            None => msg!("own-file-unknown-key", key = &member.key, known = known.join(", ")),
        };
        (source.locate(member.key_span.clone()), cause)
    };
    table.children.iter().filter(|member| !known.contains(&member.key.as_str())).map(complain).collect()
}

/// Several changes to one file, each made on the result of the one before.
#[derive(Clone)]
pub struct Draft(Arc<Source>);

impl Draft {
    pub fn source(&self) -> &Source {
        &self.0
    }

    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<(), Msg> {
        self.splice(&toml::set(&self.0, path, value)?)
    }

    /// A table takes along the blank line that set it apart.
    pub fn unset(&mut self, path: &[&str]) -> Result<(), Msg> {
        let (mut splices, text, newline) = (toml::unset(&self.0, path)?, &self.0.text, self.0.newline());
        let start = splices.iter().map(|splice| splice.range.start).min().unwrap_or_default();
        let rest = &text[splices.iter().map(|splice| splice.range.end).max().unwrap_or_default()..];
        if text[..start].ends_with(&newline.repeat(2)) && (rest.is_empty() || rest.starts_with(newline)) {
            splices.push(Splice::delete(start - newline.len()..start));
        }
        self.splice(&splices)
    }

    pub fn push(&mut self, path: &[&str], value: &Value) -> Result<(), Msg> {
        self.splice(&toml::push(&self.0, path, value)?)
    }

    pub fn splice(&mut self, splices: &[Splice]) -> Result<(), Msg> {
        let text =
            Splice::apply(splices, &self.0.text).ok_or_else(|| msg!("edit-does-not-fit", file = &self.0.path))?;
        self.0 = Source::new(self.0.path.clone(), text);
        Ok(())
    }

    pub fn finish(self) -> Edit {
        Edit::write(&self.0.path, &*self.0.text)
    }
}

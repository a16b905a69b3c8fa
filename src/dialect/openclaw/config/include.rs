//! Reads `openclaw.json` and the files that `$include` names into one tree.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Kind, Node, Problem, Spot, Text};
use crate::finding;
use crate::syntax::json::{self, Document, Flavour};
use crate::text::Msg;
use crate::workspace::{FilePath, Location, ReadError, Root, Snapshot, Source};

const MAX_LEVELS: usize = 10;
const MAX_INCLUDED_BYTES: usize = 2 << 20;
/// Files that include each other many times over stop at this many values.
const MAX_VALUES: usize = 1_000_000;

pub(super) struct Reader<'a> {
    files: &'a Snapshot,
    /// The chain of files being read.
    open: Vec<FilePath>,
    values: usize,
    pub sources: IndexMap<FilePath, Arc<Source>>,
    pub problems: IndexMap<Location, Problem>,
    pub unread: Option<Location>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a Snapshot) -> Self {
        Self { files, open: Vec::new(), values: 0, sources: IndexMap::new(), problems: IndexMap::new(), unread: None }
    }

    /// An empty object stands in for a file that is missing or cannot be read.
    pub fn main(&mut self, path: &FilePath) -> Node {
        let source = self.files.read(path).map_err(|error| {
            if let ReadError::Unreadable(cause) = error {
                self.refuse(finding!(Error, "oc-syntax", Location::start_of(path.clone()), cause = cause));
                self.unread = Some(Location::start_of(path.clone()));
            }
        });
        let root = source.as_ref().ok().and_then(|source| self.file(source));
        let source = source.unwrap_or_else(|()| Source::new(path.clone(), ""));
        root.unwrap_or_else(|| Node::new(Kind::Object(Vec::new()), Spot { source, range: 0..0 }))
    }

    fn refuse(&mut self, finding: crate::model::Finding) {
        self.problems.entry(finding.location.clone()).or_insert(Problem { path: String::new(), finding });
    }

    fn file(&mut self, source: &Arc<Source>) -> Option<Node> {
        self.sources.insert(source.path.clone(), source.clone());
        let document = Document::of(source, Flavour::Json5);
        if let Some(error) = &document.error {
            let place = source.locate(error.range.clone());
            self.unread = self.unread.take().or(document.root.is_none().then(|| place.clone()));
            self.refuse(finding!(Error, "oc-syntax", place, cause = &error.message));
        }
        let root = document.root.as_ref()?;
        self.open.push(source.path.clone());
        let node = self.value(source, root, root.range.clone());
        self.open.pop();
        Some(node)
    }

    fn value(&mut self, source: &Arc<Source>, value: &json::Node, slot: std::ops::Range<usize>) -> Node {
        self.values += 1;
        let kind = match &value.kind {
            json::Kind::Null => Kind::Null,
            json::Kind::Bool(flag) => Kind::Bool(*flag),
            json::Kind::Number(number) => Kind::Number(*number),
            json::Kind::String(text) => Kind::Text(Text { value: text.clone(), written: text.clone(), unset: None }),
            json::Kind::Array(items) => {
                Kind::List(items.iter().map(|item| self.value(source, item, item.range.clone())).collect())
            }
            json::Kind::Object(_) => {
                let own = value.members().filter(|member| &*member.key != "$include");
                let read = own.map(|own| (own.key.clone(), self.value(source, &own.value, own.key_range.clone())));
                Kind::Object(read.collect())
            }
        };
        let spot = |range| Spot { source: source.clone(), range };
        let own = Node { kind, spot: spot(value.range.clone()), slot: spot(slot), earlier: Vec::new() };
        let Some(include) = value.member("$include") else { return own };
        let slot = own.slot.clone();
        let merged = match self.included(source, &include.value) {
            None => own,
            Some(included) if value.members().count() == 1 => included,
            Some(included) if included.is_object() => included.merge(own),
            Some(_) => {
                let place = source.locate(include.key_range.clone());
                self.refuse(finding!(Error, "oc-include", place, cause = msg!("oc-include-siblings")));
                own
            }
        };
        Node { slot, earlier: Vec::new(), ..merged }
    }

    fn included(&mut self, source: &Source, names: &json::Node) -> Option<Node> {
        let names = if names.is_array() { names.items() } else { std::slice::from_ref(names) };
        let read = |name: &json::Node| match self.open_included(source, name) {
            Ok(included) => self.file(&included),
            Err(cause) => {
                self.refuse(finding!(Error, "oc-include", source.locate(name.range.clone()), cause = cause));
                None
            }
        };
        names.iter().filter_map(read).reduce(Node::merge)
    }

    fn open_included(&self, from: &Source, name: &json::Node) -> Result<Arc<Source>, Msg> {
        if self.values > MAX_VALUES {
            return Err(msg!("oc-include-too-many", limit = MAX_VALUES));
        }
        let name = name.as_str().ok_or_else(|| msg!("oc-include-not-a-path"))?;
        let is_inside = |path: &FilePath| self.sources.contains_key(path) || !self.files.leads_outside(path);
        let path = in_project(self.files, &from.path.parent(), name).filter(is_inside);
        let path = path.ok_or_else(|| msg!("oc-include-outside", file = name))?;
        if self.open.contains(&path) {
            return Err(msg!("oc-include-cycle", file = &path));
        }
        if self.open.len() > MAX_LEVELS {
            return Err(msg!("oc-include-too-deep", limit = MAX_LEVELS));
        }
        match self.files.read(&path) {
            Ok(source) if source.text.len() > MAX_INCLUDED_BYTES => {
                Err(msg!("file-too-large", file = &path, limit = MAX_INCLUDED_BYTES >> 20))
            }
            Ok(source) => Ok(source),
            Err(ReadError::Missing) => Err(msg!("oc-include-missing", file = &path)),
            Err(ReadError::Unreadable(cause)) => Err(cause),
        }
    }
}

/// A path from the config, relative to `folder` or absolute, if it lies in the project.
pub fn in_project(files: &Snapshot, folder: &FilePath, name: &str) -> Option<FilePath> {
    match Path::new(name).strip_prefix(files.folder(Root::Project)) {
        Ok(inside) => FilePath::default().join(inside.to_str()?),
        Err(_) => folder.join(name),
    }
}

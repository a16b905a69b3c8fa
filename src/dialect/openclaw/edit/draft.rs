//! Turns changes of the merged config into splices of the files that hold the values.

use std::cell::LazyCell;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::super::config::{Config, Node, Read, Spot};
use crate::syntax::json::{Document, Editor, Flavour};
use crate::text::Msg;
use crate::workspace::{Edit, FilePath, Snapshot, Splice};

type Reading = LazyCell<Arc<Config>, Box<dyn FnOnce() -> Arc<Config>>>;

/// An edit in the making. After each change the config is read again, if it is needed.
pub struct Draft {
    pub files: Snapshot,
    pub config: Reading,
    pub edit: Edit,
}

fn reading(files: Snapshot, known: Option<Arc<Config>>) -> Reading {
    LazyCell::new(Box::new(move || known.unwrap_or_else(|| Arc::new(Config::load(&files)))))
}

/// The path of a key or value within its own file.
fn path_in_file(spot: &Spot) -> Vec<String> {
    Document::of(&spot.source, Flavour::Json5).root.as_ref().map(|root| root.path_to(&spot.range)).unwrap_or_default()
}

fn editor(spot: &Spot) -> Result<Editor<'_>, Msg> {
    Editor::new(&spot.source, Flavour::Json5)
}

/// Gives a key or a string another text, quoted as it was.
pub fn rewrite(spot: &Spot, text: &str) -> Edit {
    Edit::splice(&spot.source.path, [respell(spot, text)])
}

fn respell(spot: &Spot, text: &str) -> Splice {
    let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "_-:*".contains(c));
    let bare = !text.contains(['-', ':', '*']) && !text.starts_with(|first: char| first.is_ascii_digit());
    let written = match spot.source.text[spot.range.clone()].chars().next() {
        Some(quote @ ('"' | '\'')) if plain => format!("{quote}{text}{quote}"),
        _ if plain && bare => text.to_owned(),
        _ => Value::from(text).to_string(),
    };
    Splice::replace(spot.range.clone(), written)
}

/// The spots of each file, without repeats: a file that is included twice yields each spot twice.
fn by_file(spots: &[Spot]) -> impl Iterator<Item = Vec<&Spot>> {
    let mut files: IndexMap<&FilePath, IndexMap<usize, &Spot>> = IndexMap::new();
    for spot in spots {
        files.entry(&spot.source.path).or_default().insert(spot.range.start, spot);
    }
    files.into_values().map(|spots| spots.into_values().collect())
}

/// Every place that holds a value in its parent.
pub fn slots(node: &Node) -> impl Iterator<Item = Spot> {
    std::iter::once(&node.slot).chain(&node.earlier).cloned()
}

impl Draft {
    /// `known` is the config of `files`.
    pub fn new(files: &Snapshot, known: Option<Arc<Config>>) -> Self {
        Self { files: files.clone(), config: reading(files.clone(), known), edit: Edit::default() }
    }

    fn apply(&mut self, edit: Edit) -> Result<(), Msg> {
        self.files = self.files.with(&edit)?;
        self.config = reading(self.files.clone(), None);
        self.edit.0.extend(edit.0);
        Ok(())
    }

    /// The deepest value that exists on a path, and the path of the wanted one in that value's file.
    fn reach(&mut self, path: &[String]) -> Result<(Spot, Vec<String>), Msg> {
        let found = (0..=path.len()).rev().find_map(|depth| Some((self.config.lookup(&path[..depth])?, depth)));
        let (node, depth) = found.unwrap_or((&self.config.root, 0));
        let (spot, mut inner) = (node.spot.clone(), path_in_file(&node.spot));
        let is_list_roster = node.is_object() && spot.source.text[spot.range.clone()].starts_with('[');
        if let Some(id) = path.get(depth).filter(|_| is_list_roster) {
            self.apply(Edit::splice(&spot.source.path, editor(&spot)?.append(&inner, &json!({ "id": id }))?))?;
            let added = self.config.lookup(&path[..=depth]).is_some();
            return if added { self.reach(path) } else { Err(msg!("oc-bad-agent-id", agent = id)) };
        }
        inner.extend_from_slice(&path[depth..]);
        Ok((spot, inner))
    }

    pub fn set(&mut self, path: &[String], value: &Value) -> Result<(), Msg> {
        // What earlier files hold would be merged into a new list or object.
        if self
            .config
            .lookup(path)
            .is_some_and(|node| !node.earlier.is_empty() && (value.is_array() || value.is_object()))
        {
            self.unset(path)?;
        }
        let (spot, inner) = self.reach(path)?;
        self.apply(Edit::splice(&spot.source.path, editor(&spot)?.set(&inner, value)?))
    }

    /// Makes sure that an object exists.
    pub fn ensure(&mut self, path: &[String]) -> Result<(), Msg> {
        self.reach(path)?;
        if self.config.lookup(path).is_some() { Ok(()) } else { self.set(path, &json!({})) }
    }

    pub fn append(&mut self, path: &[String], item: &Value) -> Result<(), Msg> {
        let (spot, inner) = self.reach(path)?;
        self.apply(Edit::splice(&spot.source.path, editor(&spot)?.append(&inner, item)?))
    }

    /// Removes a value from every file that gives it.
    pub fn unset(&mut self, path: &[String]) -> Result<(), Msg> {
        let spots: Vec<Spot> = self.config.lookup(path).into_iter().flat_map(slots).collect();
        self.delete(&spots)
    }

    /// Removes members and items, given by their slots.
    pub fn delete(&mut self, spots: &[Spot]) -> Result<(), Msg> {
        let mut edit = Edit::default();
        for mut spots in by_file(spots) {
            spots.sort_by_key(|spot| spot.range.start);
            spots.dedup_by(|inner, outer| inner.range.end <= outer.range.end);
            let editor = editor(spots[0])?;
            let mut splices = Vec::new();
            let mut lists: IndexMap<Vec<String>, rustc_hash::FxHashSet<usize>> = IndexMap::new();
            for spot in &spots {
                let path = path_in_file(spot);
                let parents = &path[..path.len().saturating_sub(1)];
                match editor.get(parents).is_some_and(|parent| parent.is_array()) {
                    true => drop(lists.entry(parents.to_vec()).or_default().insert(spot.range.start)),
                    false => splices.extend(editor.unset(&path)),
                }
            }
            for (list, starts) in &lists {
                splices.extend(editor.remove(list, |item| starts.contains(&item.range.start)));
            }
            edit = edit.then(Edit::splice(&spots[0].source.path, splices));
        }
        self.apply(edit)
    }

    /// Gives keys and strings another text.
    pub fn respell(&mut self, spots: &[Spot], text: &str) -> Result<(), Msg> {
        let of_file =
            |spots: Vec<&Spot>| Edit::splice(&spots[0].source.path, spots.iter().map(|spot| respell(spot, text)));
        self.apply(by_file(spots).map(of_file).fold(Edit::default(), Edit::then))
    }

    /// The items of a list as they are written.
    pub fn written(&self, path: &[String]) -> Vec<String> {
        self.config.lookup(path).items().iter().map(shown).collect()
    }
}

/// A list item as its chip shows it.
pub fn shown(item: &Node) -> String {
    item.string().map_or_else(|| item.to_value().to_string(), |text| text.written.to_string())
}

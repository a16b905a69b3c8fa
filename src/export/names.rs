//! What the target calls each tool: `policy-export.toml`, and the usual names where it is silent.

use std::sync::Arc;

use serde_json::Value;

use super::{TARGETS, Target};
use crate::dialect::three_layer::outline::Outline;
use crate::syntax::own_file::{OwnFile, unknown_keys};
use crate::syntax::toml::Node;
use crate::text::{Msg, nearest};
use crate::workspace::{Edit, Location, Snapshot};

const FILE: OwnFile = OwnFile { name: "policy-export.toml", version: 1 };
const SERVER: &str = "mcp_server";
const USUAL_SERVER: &str = "tools";

#[derive(Clone, Debug)]
pub struct NameTable {
    pub target: &'static Target,
    /// The MCP server that offers the project's own tools.
    pub server: String,
    /// One for each tool of the source, sorted.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub tool: Arc<str>,
    /// None if the target has no such tool.
    pub names: Vec<String>,
    /// The project's file gives these names.
    pub is_written: bool,
    /// Some agent has the tool.
    pub is_used: bool,
}

/// A name with only the characters that both runtimes take literally.
pub fn plain(name: &str, is_fit: impl Fn(char) -> bool) -> String {
    let spelt = |sign: char| match sign {
        _ if is_fit(sign) || matches!(sign, '_' | '-') => sign.to_string(),
        _ if sign.is_ascii() => "_".to_owned(),
        _ => format!("u{:x}", u32::from(sign)),
    };
    name.chars().map(spelt).collect()
}

fn check_server(name: &str) -> Result<(), Msg> {
    let is_plain = !name.is_empty() && !name.contains("__") && plain(name, |sign| sign.is_ascii_alphanumeric()) == name;
    if is_plain { Ok(()) } else { Err(msg!("export-bad-server", name = name)) }
}

fn spelt(target: &Target, name: &str) -> Result<String, Msg> {
    (target.spelling)(name).ok_or_else(|| msg!("export-bad-tool-name", name = name, runtime = target.dialect.runtime))
}

fn written_names(target: &Target, node: &Node) -> Result<Vec<String>, Msg> {
    let values = match node.to_json() {
        Value::Array(values) => values,
        value => vec![value],
    };
    let texts = values
        .iter()
        .filter(|value| **value != "")
        .map(|value| value.as_str().ok_or_else(|| msg!("export-name-not-text")));
    texts.map(|text| spelt(target, text?.trim())).collect()
}

impl NameTable {
    pub(super) fn read(files: &Snapshot, target: &'static Target, outline: &Outline) -> Result<Self, Msg> {
        let source = files.editable(&FILE.path())?;
        let at = |(place, cause): (Location, Msg)| msg!("own-file-at", place = &place, cause = cause);
        let at_node = |node: &Node, cause: Msg| at((source.locate(node.key_span.clone()), cause));
        let root = FILE.root(&source).map_err(at)?;
        let known: Vec<&str> = ["version", SERVER].into_iter().chain(TARGETS.map(|target| target.dialect.id)).collect();
        if let Some(problem) = unknown_keys(&source, &root, &known).into_iter().next() {
            return Err(at(problem));
        }
        let server = root.get(&[SERVER]).map_or(Ok(USUAL_SERVER), |node| {
            let name = node.scalar.as_str().unwrap_or_default();
            check_server(name).map(|()| name).map_err(|cause| at_node(node, cause))
        })?;

        let used: rustc_hash::FxHashSet<&Arc<str>> = outline.seats.iter().flat_map(|seat| &seat.tools).collect();
        let usual = |tool: &Arc<str>| Row {
            tool: tool.clone(),
            names: (target.usual_names)(tool, server),
            is_written: false,
            is_used: used.contains(tool),
        };
        let mut rows: Vec<Row> = outline.tools.iter().map(usual).collect();
        let table = root.get(&[target.dialect.id]);
        if let Some(table) = table.filter(|table| !table.is_table()) {
            return Err(at_node(table, msg!("export-not-a-table")));
        }
        for node in table.iter().flat_map(|table| &table.children) {
            let names = written_names(target, node).map_err(|cause| at_node(node, cause))?;
            match rows.binary_search_by(|row| (*row.tool).cmp(&node.key)) {
                Ok(index) => (rows[index].names, rows[index].is_written) = (names, true),
                // A row for a tool that has left the policy is harmless; a misspelt one leaves its tool misnamed.
                Err(_) => {
                    let unwritten =
                        rows.iter().map(|row| &*row.tool).filter(|tool| table.and_then(|t| t.get(&[tool])).is_none());
                    if let Some(meant) = nearest(&node.key, unwritten) {
                        return Err(at_node(node, msg!("own-file-misspelt-key", key = &node.key, meant = meant)));
                    }
                }
            }
        }
        Ok(Self { target, server: server.to_owned(), rows })
    }

    pub fn names_of(&self, tool: &str) -> &[String] {
        let found = self.rows.binary_search_by(|row| (*row.tool).cmp(tool));
        found.map_or(&[], |index| &self.rows[index].names)
    }

    /// Gives a tool the names in `text`, with commas or spaces between them. `None` restores the usual ones.
    pub fn rename(&self, files: &Snapshot, tool: &str, text: Option<&str>) -> Result<Edit, Msg> {
        let (mut draft, path) = (FILE.edit(files)?, [self.target.dialect.id, tool]);
        let Some(text) = text else { return draft.unset(&path).map(|()| draft.finish()) };
        let words = text.split([',', '，', ' ']).filter(|word| !word.is_empty());
        let mut names: Vec<String> = words.map(|word| spelt(self.target, word)).collect::<Result<_, _>>()?;
        draft.set(&path, &if names.len() == 1 { names.remove(0).into() } else { names.into() })?;
        Ok(draft.finish())
    }

    pub fn rename_server(files: &Snapshot, name: &str) -> Result<Edit, Msg> {
        check_server(name)?;
        let mut draft = FILE.edit(files)?;
        draft.set(&[SERVER], &name.into())?;
        Ok(draft.finish())
    }
}

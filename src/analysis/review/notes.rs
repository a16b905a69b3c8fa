//! `policy-review.toml`: the findings that a project has accepted, and what its own tools can do.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml_edit::{Array, Document, Item, Key, Table, Value};

use super::Listed;
use crate::model::{Capability, Finding};
use crate::text::Msg;
use crate::workspace::{Edit, FilePath, Location, Snapshot, Source, Splice};

const VERSION: i64 = 1;

/// A finding that the project lives with. Without `file` or `fingerprint` it covers more of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Acceptance {
    pub id: String,
    pub file: Option<String>,
    pub fingerprint: Option<String>,
    pub reason: String,
    /// From the entry's header to the end of its last value.
    pub location: Location,
}

impl Acceptance {
    pub(super) fn covers(&self, finding: &Finding, fingerprint: &str) -> bool {
        self.id == finding.id
            && self.file.as_ref().is_none_or(|file| *file == finding.location.file.to_string())
            && self.fingerprint.as_ref().is_none_or(|own| own == fingerprint)
    }
}

#[derive(Debug, Default)]
pub struct Notes {
    pub accepted: Vec<Acceptance>,
    /// By tool name, each with the place of its list.
    pub capabilities: BTreeMap<String, (Vec<Capability>, Location)>,
    pub problems: Vec<Finding>,
    capabilities_header: Option<Range<usize>>,
}

impl Notes {
    pub fn path() -> FilePath {
        FilePath::project("policy-review.toml")
    }

    pub fn of(files: &Snapshot) -> Arc<Self> {
        match files.editable(&Self::path()) {
            Ok(source) => source.parsed(Self::read),
            Err(why) => {
                let problems = vec![problem(Location::start_of(Self::path()), why)];
                Arc::new(Self { problems, ..Self::default() })
            }
        }
    }

    fn read(source: &Source) -> Self {
        let mut reader = Reader { source, notes: Self::default() };
        match Document::parse(source.text.as_str()) {
            Ok(document) if document.is_empty() => {}
            Ok(document) => reader.document(document.as_table()),
            Err(error) => reader.complain(error.span(), Msg::verbatim(error.message())),
        }
        reader.notes
    }

    pub fn accept<'a>(
        files: &Snapshot,
        findings: impl IntoIterator<Item = &'a Listed>,
        reason: &str,
    ) -> Result<Edit, Msg> {
        if reason.trim().is_empty() {
            return Err(msg!("review-reason-missing"));
        }
        let entry = |Listed { finding, fingerprint, .. }: &Listed| {
            let (id, file, reason) = (finding.id, quoted(&finding.location.file.to_string()), quoted(reason.trim()));
            format!(
                "\n[[accepted]]\nid = \"{id}\"\nfile = {file}\nfingerprint = \"{fingerprint}\"\nreason = {reason}\n"
            )
        };
        let source = files.editable(&Self::path())?;
        checked(files, append(&source, &findings.into_iter().map(entry).collect::<String>()))
    }

    pub fn withdraw(files: &Snapshot, acceptance: &Acceptance) -> Result<Edit, Msg> {
        let source = files.editable(&Self::path())?;
        let Range { start, end } = acceptance.location.range;
        let (Some(above), Some(below)) = (source.text.get(..start), source.text.get(end..)) else {
            return Err(msg!("edit-does-not-fit", file = &source.path));
        };
        let newline = source.newline();
        let blank_above = above.strip_suffix(newline).filter(|rest| rest.ends_with('\n'));
        let end = below.find('\n').map_or(source.text.len(), |at| end + at + 1);
        checked(files, Splice::delete(blank_above.map_or(start, str::len)..end))
    }

    /// Says what a tool can do, in place of what its name suggests.
    pub fn mark(files: &Snapshot, tool: &str, capabilities: &[Capability]) -> Result<Edit, Msg> {
        let (source, notes) = (files.editable(&Self::path())?, Self::of(files));
        let list = capabilities.iter().map(|capability| capability.id()).collect::<Array>().to_string();
        let line = format!("{} = {list}", Key::new(tool));
        let splice = match (notes.capabilities.get(tool), &notes.capabilities_header) {
            (Some((_, written)), _) => Splice::replace(written.range.clone(), list),
            (None, Some(header)) => {
                let rest = &source.text[header.end..];
                let end = header.end + rest.find(['\r', '\n']).unwrap_or(rest.len());
                Splice::insert(end, format!("{}{line}", source.newline()))
            }
            (None, None) => append(&source, &format!("\n[capabilities]\n{line}\n")),
        };
        checked(files, splice)
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn append(source: &Source, text: &str) -> Splice {
    let open_line = if source.text.is_empty() || source.text.ends_with('\n') { "" } else { "\n" };
    let is_new = Document::parse(source.text.as_str()).is_ok_and(|document| document.is_empty());
    let version = if is_new { format!("version = {VERSION}\n") } else { String::new() };
    Splice::insert(source.text.len(), format!("{open_line}{version}{text}").replace('\n', source.newline()))
}

/// The edit, if the file can still be read after it.
fn checked(files: &Snapshot, splice: Splice) -> Result<Edit, Msg> {
    let edit = Edit::splice(&Notes::path(), [splice]);
    match Notes::of(&files.with(&edit)?).problems.first() {
        Some(problem) => Err(problem.message.clone()),
        None => Ok(edit),
    }
}

fn problem(location: Location, cause: Msg) -> Finding {
    crate::finding!(Error, "review-file", location, cause = cause)
}

struct Reader<'a> {
    source: &'a Source,
    notes: Notes,
}

impl Reader<'_> {
    fn complain(&mut self, span: Option<Range<usize>>, cause: Msg) {
        self.notes.problems.push(problem(self.source.locate(span.unwrap_or_default()), cause));
    }

    fn only_keys(&mut self, table: &Table, known: &[&str]) -> bool {
        let before = self.notes.problems.len();
        for (key, _) in table.iter().filter(|(key, _)| !known.contains(key)) {
            let cause = msg!("review-file-unknown-key", key = key, known = known.join(", "));
            self.complain(table.key(key).and_then(Key::span), cause);
        }
        self.notes.problems.len() == before
    }

    fn document(&mut self, root: &Table) {
        let version = root.get("version");
        if version.and_then(Item::as_integer) != Some(VERSION) {
            return self.complain(version.and_then(Item::span), msg!("review-file-version", version = VERSION));
        }
        self.only_keys(root, &["version", "accepted", "capabilities"]);
        if let Some(item) = root.get("accepted") {
            match item.as_array_of_tables() {
                Some(entries) => entries.iter().for_each(|entry| self.acceptance(entry)),
                None => self.complain(item.span(), msg!("review-file-section", header = "[[accepted]]")),
            }
        }
        if let Some(item) = root.get("capabilities") {
            match item.as_table().filter(|table| !table.is_dotted()) {
                Some(table) => {
                    self.notes.capabilities_header = table.span();
                    table.iter().for_each(|(tool, list)| self.capabilities(tool, list));
                }
                None => self.complain(item.span(), msg!("review-file-section", header = "[capabilities]")),
            }
        }
    }

    /// An entry with a slip accepts nothing, since a misspelt `file` would make it cover every file.
    fn acceptance(&mut self, entry: &Table) {
        if !self.only_keys(entry, &["id", "file", "fingerprint", "reason"]) {
            return;
        }
        let text = |key| entry.get(key).and_then(Item::as_str).map(str::trim).filter(|text| !text.is_empty());
        let all_text = entry.iter().all(|(key, _)| text(key).is_some());
        let (Some(id), Some(reason), true) = (text("id"), text("reason"), all_text) else {
            return self.complain(entry.span(), msg!("review-file-incomplete"));
        };
        let header = entry.span().unwrap_or_default();
        let end = entry.iter().filter_map(|(_, value)| value.span()).map(|span| span.end).max();
        self.notes.accepted.push(Acceptance {
            id: id.to_owned(),
            file: text("file").map(str::to_owned),
            fingerprint: text("fingerprint").map(str::to_owned),
            reason: reason.to_owned(),
            location: self.source.locate(header.start..end.unwrap_or(header.end)),
        });
    }

    fn capabilities(&mut self, tool: &str, list: &Item) {
        let named = |value: &Value| Capability::ALL.into_iter().find(|known| value.as_str() == Some(known.id()));
        match list.as_array().and_then(|values| values.iter().map(named).collect()) {
            Some(capabilities) => {
                let location = self.source.locate(list.span().unwrap_or_default());
                self.notes.capabilities.insert(tool.to_owned(), (capabilities, location));
            }
            None => {
                let known = Capability::ALL.map(Capability::id).join(", ");
                self.complain(list.span(), msg!("review-file-capability", tool = tool, known = known));
            }
        }
    }
}

//! `policy-review.toml`: the findings that a project has accepted, and what its own tools can do.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::Listed;
use crate::finding;
use crate::model::{Capability, Finding};
use crate::syntax::own_file::{OwnFile, Problem, unknown_keys};
use crate::syntax::toml::Node;
use crate::text::Msg;
use crate::workspace::{Edit, Location, Snapshot, Source};

const FILE: OwnFile = OwnFile { name: "policy-review.toml", version: 1 };

/// A finding that the project lives with. Without `file` or `fingerprint` it covers more of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Acceptance {
    pub id: String,
    pub file: Option<String>,
    pub fingerprint: Option<String>,
    pub reason: String,
    pub location: Location,
    /// Its position in the file's list.
    key: String,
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
}

impl Notes {
    pub fn of(files: &Snapshot) -> Arc<Self> {
        match files.editable(&FILE.path()) {
            Ok(source) => source.parsed(Self::read),
            Err(why) => Arc::new(Self::broken((Location::start_of(FILE.path()), why))),
        }
    }

    pub fn accept<'a>(
        files: &Snapshot,
        findings: impl IntoIterator<Item = &'a Listed>,
        reason: &str,
    ) -> Result<Edit, Msg> {
        let reason = reason.trim();
        if reason.is_empty() {
            return Err(msg!("review-reason-missing"));
        }
        let mut draft = FILE.edit(files)?;
        for Listed { finding, fingerprint, .. } in findings {
            let file = &finding.location.file;
            let entry = json!({ "id": finding.id, "file": file, "fingerprint": fingerprint, "reason": reason });
            draft.push(&["accepted"], &entry)?;
        }
        Ok(draft.finish())
    }

    pub fn withdraw(files: &Snapshot, acceptance: &Acceptance) -> Result<Edit, Msg> {
        if !Self::of(files).accepted.contains(acceptance) {
            return Err(msg!("edit-does-not-fit", file = FILE.name));
        }
        let mut draft = FILE.edit(files)?;
        draft.unset(&["accepted", &acceptance.key])?;
        Ok(draft.finish())
    }

    /// Says what a tool can do, in place of what its name suggests.
    pub fn mark(files: &Snapshot, tool: &str, capabilities: &[Capability]) -> Result<Edit, Msg> {
        let mut draft = FILE.edit(files)?;
        draft.set(&["capabilities", tool], &json!(capabilities))?;
        Ok(draft.finish())
    }

    fn broken(problem: Problem) -> Self {
        let mut notes = Self::default();
        notes.complain([problem]);
        notes
    }

    fn complain(&mut self, problems: impl IntoIterator<Item = Problem>) {
        let finding = |(location, cause)| finding!(Error, "review-file", location, cause = cause);
        self.problems.extend(problems.into_iter().map(finding));
    }

    fn read(source: &Source) -> Self {
        let root = match FILE.root(source) {
            Ok(root) => root,
            Err(problem) => return Self::broken(problem),
        };
        let mut notes = Self::default();
        notes.complain(unknown_keys(source, &root, &["version", "accepted", "capabilities"]));
        for section in &root.children {
            let misshapen = |header: &str| {
                [(source.locate(section.key_span.clone()), msg!("review-file-section", header = header))]
            };
            match (section.key.as_str(), section.is_table()) {
                ("accepted", false) if section.scalar.is_null() => {
                    section.children.iter().for_each(|entry| notes.acceptance(source, entry));
                }
                ("accepted", _) => notes.complain(misshapen("[[accepted]]")),
                ("capabilities", true) => section.children.iter().for_each(|list| notes.declaration(source, list)),
                ("capabilities", false) => notes.complain(misshapen("[capabilities]")),
                _ => {}
            }
        }
        notes
    }

    /// An entry with a slip accepts nothing, since a misspelt `file` would make it cover every file.
    fn acceptance(&mut self, source: &Source, entry: &Node) {
        let slips = unknown_keys(source, entry, &["id", "file", "fingerprint", "reason"]);
        if !slips.is_empty() {
            return self.complain(slips);
        }
        let text =
            |key: &str| Some(entry.get(&[key])?.scalar.as_str()?.trim().to_owned()).filter(|text| !text.is_empty());
        let all_text = entry.children.iter().all(|member| text(&member.key).is_some());
        let location = source.locate(entry.span.clone());
        let (Some(id), Some(reason), true) = (text("id"), text("reason"), all_text) else {
            return self.complain([(location, msg!("review-file-incomplete"))]);
        };
        let (file, fingerprint) = (text("file"), text("fingerprint"));
        self.accepted.push(Acceptance { id, file, fingerprint, reason, location, key: entry.key.clone() });
    }

    fn declaration(&mut self, source: &Source, list: &Node) {
        let location = source.locate(list.span.clone());
        match serde_json::from_value(list.to_json()) {
            Ok(capabilities) => drop(self.capabilities.insert(list.key.clone(), (capabilities, location))),
            Err(_) => {
                let known = Capability::ALL.map(Capability::id).join(", ");
                self.complain([(location, msg!("review-file-capability", tool = &list.key, known = known))]);
            }
        }
    }
}

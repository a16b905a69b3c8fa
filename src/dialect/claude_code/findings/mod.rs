//! Mistakes and risks in a project.

mod agents;
mod files;
mod flaw;
mod hooks;
mod rules;
mod subagent_text;

use serde_json::Value;

use super::ClaudeCode;
use crate::model::{Finding, Intent, Key, Proposal};
use crate::text::Msg;

impl ClaudeCode {
    pub(super) fn all_findings(&self) -> Vec<Finding> {
        let mut found = Vec::new();
        self.file_findings(&mut found);
        self.rule_findings(&mut found);
        self.agent_findings(&mut found);
        self.hook_findings(&mut found);
        self.subagent_text_findings(&mut found);
        for finding in &mut found {
            finding.fix.take_if(|_| self.locked(&finding.location.file).is_some());
        }
        found
    }
}

fn write(key: Key, value: impl Into<Value>) -> Proposal {
    let value = value.into();
    let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let label = if value.is_object() { msg!("cc-fix-reshape") } else { msg!("cc-fix-write", text = shown) };
    Proposal::new(label, Intent::Set(key, value))
}

fn remove(key: Key) -> Proposal {
    Proposal::new(msg!("cc-fix-remove"), Intent::Unset(key))
}

/// Adds the new entries to a list, and takes the old one out.
fn replace_entry(key: &Key, old: &str, new: &[impl AsRef<str>]) -> Proposal {
    let added = new.iter().map(|entry| Intent::Add(key.clone(), entry.as_ref().to_owned()));
    let label = if new.is_empty() { msg!("cc-fix-remove") } else { msg!("cc-fix-write", text = Msg::names(new)) };
    Proposal::new(label, Intent::All(added.chain([Intent::Remove(key.clone(), old.to_owned())]).collect()))
}

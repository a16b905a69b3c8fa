//! Mistakes and risks in a config.

mod entries;
mod exposure;
mod files;
mod sessions;

use indexmap::IndexMap;

use super::OpenClaw;
use super::validate::key;
use crate::model::{Finding, Intent, Proposal};
use crate::workspace::Location;

/// Many sessions share a rule, which is reported once.
#[derive(Default)]
struct Found(IndexMap<(&'static str, Location), Finding>);

impl Found {
    fn add(&mut self, finding: Finding) {
        self.0.entry((finding.id, finding.location.clone())).or_insert(finding);
    }
}

fn add_to(list: &[String], entries: &[&str]) -> Proposal {
    let label = msg!("oc-fix-add", entries = entries.join(", "), key = list.join("."));
    Proposal::new(label, Intent::All(entries.iter().map(|&entry| Intent::Add(key(list), entry.to_owned())).collect()))
}

impl OpenClaw {
    pub(super) fn find(&self) -> Vec<Finding> {
        let mut found = Found::default();
        let refusals = self.problems().iter().map(|problem| problem.finding.clone());
        if self.config.left_out.is_some() {
            return refusals.collect();
        }
        let subjects = self.every_subject();
        let mut survey = entries::Survey::new(self);
        for subject in &subjects {
            let pipeline = self.pipeline(subject);
            survey.see(&pipeline);
            sessions::check(self, &pipeline, &mut found);
        }
        survey.report(&mut found);
        exposure::check(self, &mut found);
        files::check(self, &mut found);
        refusals.chain(found.0.into_values()).collect()
    }
}

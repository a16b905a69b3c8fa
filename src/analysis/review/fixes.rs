//! A fix is tried before it is applied.

use rustc_hash::FxHashSet;

use super::{Changes, added_errors, changes, findings};
use crate::analysis::Project;
use crate::model::{Cancel, Finding, Intent};
use crate::text::Msg;
use crate::workspace::Root;

/// What carrying out an intent would lead to.
pub struct Trial {
    pub after: Project,
    pub changes: Changes,
    pub added_errors: Vec<Finding>,
}

impl Trial {
    pub fn of(project: &Project, intent: &Intent, cancel: &Cancel) -> Result<Self, Msg> {
        let after = project.after(intent)?;
        Ok(Self { changes: changes(project, &after, cancel), added_errors: added_errors(project, &after), after })
    }

    /// It certainly widens nothing, and breaks nothing.
    pub fn is_safe(&self) -> bool {
        self.changes.pass() && self.added_errors.is_empty()
    }
}

/// The project with the safe fix of each wanted finding applied to the files in its folder,
/// and the findings that were fixed, in the order of their fixes.
pub fn fix_safely(project: &Project, wanted: impl Fn(&Finding) -> bool, cancel: &Cancel) -> (Project, Vec<Finding>) {
    /// Ends the rounds if two fixes keep bringing back each other's finding.
    const MOST_FIXES: usize = 1000;
    let (mut current, mut fixed, mut refused) = (project.clone(), Vec::new(), FxHashSet::default());
    let mut found = findings(&current);
    while fixed.len() < MOST_FIXES && !cancel.is_cancelled() {
        // A fix moves the text that the others point at, so only one is taken from each list.
        let next =
            found.all().filter(|listed| listed.acceptance.is_none() && wanted(&listed.finding)).find_map(|listed| {
                let fix = listed.finding.fix.as_ref().filter(|_| !refused.contains(&listed.fingerprint))?;
                let trial = Trial::of(&current, &fix.intent, cancel).ok().filter(Trial::is_safe);
                let inside = |project: &Project| project.files.edited().all(|(path, _)| path.root() == Root::Project);
                let result = trial.map(|trial| trial.after).filter(inside).map(|after| (findings(&after), after));
                let repeats =
                    |list: &super::Findings| list.all().filter(|other| other.fingerprint == listed.fingerprint).count();
                let result = result.filter(|(left, _)| repeats(left) < repeats(&found));
                if result.is_none() {
                    refused.insert(listed.fingerprint.clone());
                }
                Some((listed.finding.clone(), result?))
            });
        let Some((finding, result)) = next else { break };
        fixed.push(finding);
        (found, current) = result;
    }
    (current, fixed)
}

//! Built-in and saved scenarios: running them, and keeping them in `policy-scenarios.toml`.

mod coverage;
mod edit;
mod entry;
mod judge;
mod saved;
mod wording;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde::Serialize;

use self::coverage::Reached;
pub use self::coverage::{Coverage, Covered};
pub use self::edit::{adopt, follow_rename, keep, remove, unmark, update, waive};
pub use self::entry::MAX_REPEATS;
pub use self::judge::{assumable, pinned};
pub use self::saved::{FILE, Mark, Saved, SavedScenario};
pub use self::wording::{describe, describe_call, expected, headline};
use super::Project;
use crate::model::{Effect, Finding, Playback, Run, Scenario, Tone};
use crate::text::Msg;
use crate::workspace::Location;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    /// It turns on something that the files do not settle.
    #[default]
    Unknown,
    Skipped,
    Waived,
}

impl Outcome {
    pub fn label(self) -> Msg {
        match self {
            Self::Pass => msg!("outcome-pass"),
            Self::Fail => msg!("outcome-fail"),
            Self::Unknown => msg!("outcome-unknown"),
            Self::Skipped => msg!("outcome-skipped"),
            Self::Waived => msg!("outcome-waived"),
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Pass => Tone::Good,
            Self::Fail => Tone::Bad,
            Self::Unknown => Tone::Caution,
            Self::Skipped | Self::Waived => Tone::Muted,
        }
    }

    pub fn falls_short(self) -> bool {
        matches!(self, Self::Fail | Self::Unknown)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[default]
    Saved,
    BuiltIn,
    /// Built in, and counts only once adopted.
    Advice,
    Adopted,
    /// Adopted, but the project no longer gives rise to it.
    Lost,
}

/// A scenario, with its standing in the project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub scenario: Scenario,
    pub origin: Origin,
    /// Its entry in the project's file.
    pub location: Option<Location>,
    /// The reason for which it is waived.
    pub waiver: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checked {
    pub case: Case,
    pub outcome: Outcome,
    /// Why it did not simply pass.
    pub why: Option<Msg>,
    /// `None` if it could not be played.
    pub result: Option<Playback>,
}

impl Checked {
    /// Whether `verify` stands or falls with it.
    pub fn counts(&self, strict: bool) -> bool {
        (strict || self.case.origin != Origin::Advice) && !matches!(self.outcome, Outcome::Skipped | Outcome::Waived)
    }

    /// How it ended, or why it was not played: "Blocked at before_tool_run".
    pub fn ending(&self) -> Msg {
        self.result.as_ref().map(wording::ending).or_else(|| self.why.clone()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// The scenarios that count, and those of them that pass.
    pub counted: usize,
    pub passed: usize,
    /// Advice that does not count and is not met.
    pub exposed: usize,
    pub skipped: usize,
    pub waived: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Verification {
    /// The saved scenarios first.
    pub results: Vec<Checked>,
    /// What is wrong with the project's file. The scenarios concerned were not run.
    pub problems: Vec<Finding>,
    /// Waivers of scenarios that do not exist.
    pub idle_waivers: Vec<Mark>,
    reached: Reached,
}

/// Runs every scenario, and keeps of each trace only the steps that stopped or held the call.
/// Once `run` is cancelled the result is incomplete.
pub fn verify(project: &Project, run: &Run) -> Verification {
    Verification::of(project, run, false)
}

impl Verification {
    pub fn of(project: &Project, run: &Run, whole_traces: bool) -> Self {
        let saved = Saved::read(&project.files);
        let (cases, idle_waivers) = cases(project, &saved);
        let (mut reached, hooks) = (Reached::default(), OnceCell::new());
        let check = |case| {
            let mut checked = judge::check(project, case, run, &hooks);
            if let Some(Playback { verdict, .. }) = &mut checked.result {
                if checked.outcome != Outcome::Waived {
                    reached.add(&verdict.trace);
                }
                if !whole_traces {
                    verdict.trace.retain(|step| matches!(step.effect, Effect::Block | Effect::Ask | Effect::Unknown));
                    verdict.trace.shrink_to_fit();
                }
            }
            checked
        };
        let results = cases.into_iter().take_while(|_| !run.cancel.is_cancelled()).map(check).collect();
        Self { results, problems: saved.problems.clone(), idle_waivers, reached }
    }

    pub fn tally(&self, strict: bool) -> Tally {
        let mut tally = Tally::default();
        for checked in &self.results {
            let counts = checked.counts(strict);
            tally.counted += usize::from(counts);
            tally.passed += usize::from(counts && checked.outcome == Outcome::Pass);
            tally.exposed += usize::from(!counts && checked.outcome.falls_short());
            tally.skipped += usize::from(checked.outcome == Outcome::Skipped);
            tally.waived += usize::from(checked.outcome == Outcome::Waived);
        }
        tally
    }

    pub fn passed(&self, strict: bool) -> bool {
        let tally = self.tally(strict);
        self.problems.is_empty() && tally.passed == tally.counted
    }

    /// "14 of 14 scenarios pass".
    pub fn summary(&self, strict: bool) -> Msg {
        let Tally { counted, passed, exposed, .. } = self.tally(strict);
        let counted = msg!("scenarios-summary", passed = passed, counted = counted);
        match (self.problems.is_empty(), exposed) {
            (false, _) => msg!("scenarios-summary-broken", summary = counted, file = FILE.name),
            (true, 0) => counted,
            (true, _) => msg!("scenarios-summary-exposed", summary = counted, count = exposed),
        }
    }

    pub fn tone(&self, strict: bool) -> Tone {
        match self.tally(strict) {
            _ if !self.passed(strict) => Tone::Bad,
            Tally { exposed: 1.., .. } => Tone::Caution,
            Tally { counted: 0, .. } => Tone::Muted,
            _ => Tone::Good,
        }
    }
}

/// Runs one scenario, with its whole trace.
pub fn check(project: &Project, case: Case, run: &Run) -> Checked {
    judge::check(project, case, run, &OnceCell::new())
}

/// Every scenario of the project, and the waivers that name none.
fn cases(project: &Project, saved: &Saved) -> (Vec<Case>, Vec<Mark>) {
    fn by_id(marks: &[Mark]) -> FxHashMap<&str, &Mark> {
        marks.iter().map(|mark| (&*mark.id, mark)).collect()
    }
    let (mut adopted, mut waivers) = (by_id(&saved.adopted), by_id(&saved.waivers));
    let own = saved.scenarios.iter().map(|saved| Case {
        scenario: saved.scenario.clone(),
        location: Some(saved.location.clone()),
        ..Case::default()
    });
    let mut cases: Vec<Case> = own.collect();
    cases.extend(project.policy.scenarios().into_iter().map(|scenario| {
        let (adoption, waiver) = (adopted.remove(&*scenario.id), waivers.remove(&*scenario.id));
        let origin = match (scenario.advisory, adoption) {
            (false, _) => Origin::BuiltIn,
            (true, None) => Origin::Advice,
            (true, Some(_)) => Origin::Adopted,
        };
        let location = waiver.or(adoption).map(|mark| mark.location.clone());
        Case { scenario, origin, location, waiver: waiver.map(|mark| mark.reason.clone()) }
    }));
    cases.extend(saved.adopted.iter().filter(|mark| adopted.contains_key(&*mark.id)).map(|mark| Case {
        scenario: Scenario { id: mark.id.clone(), name: Msg::verbatim(&*mark.id), ..Scenario::default() },
        origin: Origin::Lost,
        location: Some(mark.location.clone()),
        waiver: None,
    }));
    (cases, saved.waivers.iter().filter(|mark| waivers.contains_key(&*mark.id)).cloned().collect())
}

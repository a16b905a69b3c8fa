//! All the scenarios of a project, and how they fared.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::coverage::Reached;
use super::{Case, Checked, Coverage, FILE, Mark, Origin, Outcome, Saved, judge};
use crate::analysis::Project;
use crate::model::{Family, Finding, Run, Scenario, Tone};
use crate::text::Msg;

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

/// Once its run is cancelled it is incomplete.
#[derive(Clone, Debug, Default)]
pub struct Verification {
    /// The saved scenarios first.
    pub families: Vec<Arc<Family<Checked>>>,
    /// What is wrong with the project's file. The scenarios concerned were not run.
    pub problems: Vec<Finding>,
    /// Waivers of scenarios that do not exist.
    pub idle_waivers: Vec<Mark>,
}

impl Verification {
    /// Finds out no more than how each scenario ends.
    pub fn of(project: &Project, run: &Run) -> Self {
        Self::default().again(project, run)
    }

    /// The same after an edit. Every scenario is played, but the results that are as they were are not kept twice.
    #[must_use]
    pub fn again(&self, project: &Project, run: &Run) -> Self {
        let (run, hooks) = (run.clone().briefly(), OnceCell::new());
        self.by(project, &run, |family| family.map(|case| judge::check(project, case, &run, &hooks)))
    }

    /// Plays every scenario in full, and shows each to `observe`. A waived scenario reaches nothing.
    pub fn traced(project: &Project, run: &Run, mut observe: impl FnMut(&Checked)) -> (Self, Coverage) {
        let (mut reached, hooks) = (Reached::default(), OnceCell::new());
        let mut check = |case| {
            let checked = judge::check(project, case, run, &hooks);
            let reaching = checked.result.iter().filter(|_| checked.outcome != Outcome::Waived);
            reaching.for_each(|result| reached.add(&result.verdict.trace));
            observe(&checked);
            checked
        };
        let found = Self::default().by(project, run, |family| {
            let first = check(family.member(0));
            family.members().skip(1).for_each(|case| drop(check(case)));
            Family { first, others: family.others }
        });
        (found, reached.coverage(project))
    }

    fn by(&self, project: &Project, run: &Run, mut check: impl FnMut(Family<Case>) -> Family<Checked>) -> Self {
        let saved = Saved::read(&project.files);
        let mut marks = Marks { adopted: by_id(&saved.adopted), waivers: by_id(&saved.waivers) };
        let earlier: FxHashMap<_, _> = self.families.iter().map(|it| (&*it.first.case.scenario.id, it)).collect();
        let mut families = Vec::new();
        let mut take = |family: Family<Case>| {
            let mut family = check(family);
            let checked = &mut family.first;
            checked.result.take_if(|_| !checked.outcome.falls_short());
            if let Some(result) = &mut checked.result {
                result.verdict.trace = Vec::from_iter(result.verdict.deciding_step().cloned());
                result.verdict.depends_on = Vec::new();
            }
            let same = earlier.get(&*family.first.case.scenario.id).filter(|earlier| ****earlier == family);
            families.push(same.map_or_else(|| Arc::new(family), |same| Arc::clone(same)));
        };
        for own in saved.scenarios.iter().take_while(|_| !run.cancel.is_cancelled()) {
            take(
                Case { scenario: own.scenario.clone(), location: Some(own.location.clone()), ..Case::default() }.into(),
            );
        }
        for family in project.policy.scenarios().take_while(|_| !run.cancel.is_cancelled()) {
            if marks.may_name(&family) {
                family.members().for_each(|scenario| take(marks.case(scenario).into()));
            } else {
                take(family.map(|scenario| marks.case(scenario)));
            }
        }
        for mark in saved.adopted.iter().filter(|mark| marks.adopted.contains_key(&*mark.id)) {
            let scenario = Scenario { id: mark.id.clone(), name: Msg::verbatim(&*mark.id), ..Scenario::default() };
            take(Case { scenario, origin: Origin::Lost, location: Some(mark.location.clone()), waiver: None }.into());
        }
        let idle_waivers = saved.waivers.iter().filter(|mark| marks.waivers.contains_key(&*mark.id)).cloned().collect();
        Self { families, problems: saved.problems.clone(), idle_waivers }
    }

    /// Every scenario. The others of a family that falls short are played now, since their steps name their own tools.
    pub fn each(&self, project: &Project, run: &Run) -> impl Iterator<Item = Checked> {
        let (run, hooks) = (run.clone().briefly(), OnceCell::new());
        let members = self.families.iter().flat_map(|family| family.members().enumerate());
        members.map(move |(index, checked)| match index > 0 && checked.outcome.falls_short() {
            true => judge::check(project, checked.case, &run, &hooks),
            false => checked,
        })
    }

    pub fn tally(&self, strict: bool) -> Tally {
        let mut tally = Tally::default();
        for family @ Family { first: checked, .. } in self.families.iter().map(Arc::as_ref) {
            let (counts, all_if) = (checked.counts(strict), |holds: bool| if holds { family.size() } else { 0 });
            tally.counted += all_if(counts);
            tally.passed += all_if(counts && checked.outcome == Outcome::Pass);
            tally.exposed += all_if(!counts && checked.outcome.falls_short());
            tally.skipped += all_if(checked.outcome == Outcome::Skipped);
            tally.waived += all_if(checked.outcome == Outcome::Waived);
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

/// The marks of the project's file that no scenario has answered to yet.
struct Marks<'a> {
    adopted: BTreeMap<&'a str, &'a Mark>,
    waivers: BTreeMap<&'a str, &'a Mark>,
}

fn by_id(marks: &[Mark]) -> BTreeMap<&str, &Mark> {
    marks.iter().map(|mark| (&*mark.id, mark)).collect()
}

impl Marks<'_> {
    fn may_name(&self, family: &Family<Scenario>) -> bool {
        let stem = family.stem();
        let next = |marks: &BTreeMap<&str, _>| marks.range(stem..).next().is_some_and(|(id, _)| id.starts_with(stem));
        next(&self.adopted) || next(&self.waivers)
    }

    fn case(&mut self, scenario: Scenario) -> Case {
        let (adoption, waiver) = (self.adopted.remove(&*scenario.id), self.waivers.remove(&*scenario.id));
        let origin = match (scenario.advisory, adoption) {
            (false, _) => Origin::BuiltIn,
            (true, None) => Origin::Advice,
            (true, Some(_)) => Origin::Adopted,
        };
        let location = waiver.or(adoption).map(|mark| mark.location.clone());
        Case { scenario, origin, location, waiver: waiver.map(|mark| mark.reason.clone()) }
    }
}

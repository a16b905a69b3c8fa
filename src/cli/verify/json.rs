//! `verify --format json`. Each scenario is written as soon as it is played: all their traces could fill the memory.

use std::cell::OnceCell;

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::{Value, json};

use super::title;
use crate::analysis::Project;
use crate::analysis::review::Secrets;
use crate::analysis::scenarios::{Checked, Coverage, Verification};
use crate::cli::common::Terminal;
use crate::model::Run;

pub fn print(out: &mut Terminal, project: &Project, run: &Run, strict: bool) -> Verification {
    let answer = Answer(Scenarios { project, run, strict, secrets: Secrets::of(project), found: OnceCell::new() });
    out.json(&answer);
    // If nobody reads the answer, the status must still tell.
    answer.0.found.into_inner().map_or_else(|| Verification::of(project, run), |(found, _)| found)
}

struct Scenarios<'a> {
    project: &'a Project,
    run: &'a Run,
    strict: bool,
    secrets: Secrets,
    found: OnceCell<(Verification, Coverage)>,
}

/// The scenarios, then what follows from them.
struct Answer<'a>(Scenarios<'a>);

impl Serialize for Scenarios<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut failure) = (serializer.serialize_seq(None)?, None);
        let write = |checked: &Checked| {
            if failure.is_none() {
                failure = list.serialize_element(&self.hidden(entry(checked, self.strict))).err();
            }
        };
        self.found.get_or_init(|| Verification::traced(self.project, self.run, write));
        failure.map_or_else(|| list.end(), Err)
    }
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("scenarios", &self.0)?;
        let totals = self.0.found.get().map(|(found, coverage)| self.0.totals(found, coverage)).unwrap_or_default();
        totals.as_object().into_iter().flatten().try_for_each(|(name, value)| fields.serialize_entry(name, value))?;
        fields.end()
    }
}

impl Scenarios<'_> {
    fn hidden(&self, mut value: Value) -> Value {
        self.secrets.scrub_json(&mut value);
        value
    }

    fn totals(&self, found: &Verification, coverage: &Coverage) -> Value {
        let problems = found.problems.iter().map(|problem| {
            json!({ "message": problem.message, "file": problem.location.file, "line": problem.location.line })
        });
        self.hidden(self.project.qualified(json!({
            "passed": found.passed(self.strict),
            "summary": found.tally(self.strict),
            "problems": problems.collect::<Value>(),
            "idle_waivers": found.idle_waivers.iter().map(|waiver| &*waiver.id).collect::<Value>(),
            "coverage": coverage,
            "checklist": self.project.policy.checklist(),
        })))
    }
}

fn entry(checked: &Checked, strict: bool) -> Value {
    let (case, scenario) = (&checked.case, &checked.case.scenario);
    let mut result = json!(checked.result);
    if let (Some(fields), Some(playback)) = (result.as_object_mut(), &checked.result) {
        fields.entry("hook").or_insert(Value::Null);
        fields.entry("reason").or_insert_with(|| json!(playback.verdict.summary));
    } else {
        result = json!({ "status": null, "hook": null, "reason": checked.why });
    }
    let mut entry = json!({
        "id": scenario.id,
        "name": title(checked),
        "outcome": checked.outcome,
        "counts": checked.counts(strict),
        "origin": case.origin,
        "why": checked.why,
        "entry": case.location,
        "subject": scenario.subject,
        "steps": scenario.actions,
        "assume": scenario.assume,
        "expect": { "status": scenario.expect.status, "hook": scenario.expect.hook, "rule": scenario.expect.rule },
    });
    entry["result"] = result;
    entry
}

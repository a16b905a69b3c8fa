//! `verify`: the built-in and saved scenarios.

mod json;

use std::path::PathBuf;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::common::{Common, Format, Terminal};
use crate::analysis::Project;
use crate::analysis::scenarios::{Checked, Coverage, Origin, Outcome, Verification};
use crate::model::Tone;
use crate::text::Msg;
use crate::workspace::Scope;

#[derive(clap::Args)]
#[command(mut_arg("format", Format::among(&[Format::Text, Format::Json, Format::Junit])))]
pub struct Args {
    /// The project folder
    project: PathBuf,
    /// Also count the built-in scenarios that are only advice
    #[arg(long)]
    strict: bool,
    /// List the rules and hooks that no scenario reaches
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let project = args.common.open(&args.project, Scope::Project)?;
    let (run, mut out) = (args.common.run(), args.common.terminal().hiding(&project));
    let found = match args.common.format {
        Format::Json => json::print(&mut out, &project, &run, args.strict),
        Format::Junit => {
            let found = Verification::of(&project, &run);
            out.raw(&to_junit(&out, &project, &found, args).to_string()?);
            found
        }
        _ => {
            let traced = args.coverage.then(|| Verification::traced(&project, &run, |_| {}));
            let (found, coverage) = traced.unzip();
            let found = found.unwrap_or_else(|| Verification::of(&project, &run));
            print(&mut out, &project, &found, coverage, args);
            found
        }
    };
    out.finish()?;
    match found.problems.first() {
        Some(problem) => Err(msg!("own-file-at", place = &problem.location, cause = &problem.message).into()),
        None => Ok(found.passed(args.strict)),
    }
}

fn print(out: &mut Terminal, project: &Project, found: &Verification, coverage: Option<Coverage>, args: &Args) {
    out.preamble(project);
    let (mut advice, mut has_binding) = (Vec::new(), false);
    for checked in found.each(project, &args.common.run()) {
        if checked.case.origin == Origin::Advice && !args.strict {
            advice.push(checked);
        } else {
            has_binding = true;
            print_one(out, &checked, checked.outcome.tone());
        }
    }
    if !advice.is_empty() {
        out.raw(if has_binding { "\n" } else { "" });
        out.heading(&msg!("cli-verify-advice"));
    }
    for checked in &advice {
        print_one(out, checked, if checked.outcome.falls_short() { Tone::Caution } else { checked.outcome.tone() });
    }
    let checklist = project.policy.checklist();
    if !checklist.is_empty() {
        out.line("");
        out.heading(&msg!("scenarios-checklist"));
    }
    checklist.iter().for_each(|item| out.line(format_args!("  - {}", out.say(item))));
    out.line("");
    if let Some(coverage) = coverage {
        out.heading(&coverage.summary());
        for gap in coverage.gaps() {
            out.line(format_args!("  {}{}", out.say(&Msg::verbatim(&*gap.name)), out.place(Some(&gap.location))));
        }
        out.line("");
    }
    for waiver in &found.idle_waivers {
        let idle = out.toned(Tone::Caution, &msg!("scenario-idle-waiver", id = &waiver.id));
        out.line(format_args!("{idle}{}", out.place(Some(&waiver.location))));
    }
    for problem in &found.problems {
        out.remark(Tone::Bad, &msg!("own-file-at", place = &problem.location, cause = &problem.message));
    }
    out.remark(found.tone(args.strict), &found.summary(args.strict));
}

fn print_one(out: &mut Terminal, checked: &Checked, tone: Tone) {
    let (outcome, name) = (out.column(tone, &checked.outcome.label()), out.say(&title(checked)));
    let ending = if checked.outcome == Outcome::Waived { checked.why.clone() } else { None };
    out.line(format_args!(
        "{outcome}  {name}  {}",
        out.toned(Tone::Muted, &ending.unwrap_or_else(|| checked.ending()))
    ));
    if checked.outcome.falls_short() {
        let indent = out.column(Tone::Plain, &Msg::default());
        details(out, checked).iter().for_each(|line| out.line(format_args!("{indent}  {line}")));
    }
}

/// The scenario's name, with its agent where the name leaves that out.
fn title(checked: &Checked) -> Msg {
    let scenario = &checked.case.scenario;
    match &scenario.subject.agent {
        Some(agent) if checked.case.origin != Origin::Saved && !scenario.name.to_string().contains(agent) => {
            msg!("scenario-of-agent", name = &scenario.name, agent = scenario.subject.label())
        }
        _ => scenario.name.clone(),
    }
}

fn details(out: &Terminal, checked @ Checked { case, why, result, .. }: &Checked) -> Vec<String> {
    let why = why.iter().filter(|_| checked.was_played()).map(|why| out.say(why));
    let step = result.iter().filter_map(|result| result.verdict.deciding_step()).map(|step| out.step(step));
    let entry = match &case.location {
        Some(location) if case.origin == Origin::Saved => msg!("cli-verify-entry", place = location),
        _ => msg!("cli-verify-id", id = &case.scenario.id),
    };
    why.chain(step).chain([out.toned(Tone::Muted, &entry)]).collect()
}

/// Advice that is not met is reported as skipped, so that the report fails exactly when the command does.
fn to_junit(out: &Terminal, project: &Project, found: &Verification, args: &Args) -> Report {
    let mut suite = TestSuite::new("scenarios");
    suite.add_property(("runtime", project.dialect.runtime));
    if let Some(refusal) = project.policy.health().refusal {
        suite.add_property(("refusal", &*out.say(&refusal)));
    }
    for checked in found.each(project, &args.common.run()) {
        let mut status = match checked.outcome {
            Outcome::Pass => TestCaseStatus::success(),
            _ if checked.counts(args.strict) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::skipped(),
        };
        status.set_type(out.say(&checked.outcome.label()));
        if let Some(why) = &checked.why {
            status.set_message(out.say(why)).set_description(details(out, &checked).join("\n"));
        }
        let mut case = TestCase::new(out.say(&title(&checked)), status);
        case.set_classname(out.say(&checked.case.scenario.subject.label()));
        suite.add_test_case(case);
    }
    for problem in &found.problems {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(out.say(&problem.message));
        suite.add_test_case(TestCase::new(problem.location.to_string(), status));
    }
    let mut report = Report::new("policy-studio");
    report.add_test_suite(suite);
    report
}

//! `check`: the findings, for people and for machines.

mod sarif;
mod terminal;

use std::path::PathBuf;

use serde_json::{Value, json};

use super::common::{Common, Format};
use crate::analysis::Project;
use crate::analysis::review::{Findings, Listed, findings, fix_safely};
use crate::model::{Cancel, Finding, Severity};
use crate::text::Msg;
use crate::workspace::{SaveError, Scope, Workspace};

#[derive(clap::Args)]
#[command(mut_arg("format", Format::among(&[Format::Text, Format::Json, Format::Sarif])))]
pub struct Args {
    project: PathBuf,
    /// Apply the fixes that widen nothing, then report what is left
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let mut project = args.common.open(&args.project, Scope::Project)?;
    let mut fixed = Vec::new();
    if args.fix {
        (project, fixed) = fix_safely(&project, |_| true, &Cancel::default());
        save(&project)?;
    }
    let found = findings(&project);
    let mut out = args.common.terminal();
    match args.common.format {
        Format::Json => out.json(&to_json(&project, &found, &fixed)),
        Format::Sarif => out.json(&sarif::log(&project, &found, &args.project)),
        _ => terminal::print(&mut out, &project, &found, &fixed),
    }
    out.finish()?;
    Ok(found.count(Severity::Error) == 0)
}

fn save(project: &Project) -> Result<(), Msg> {
    Workspace::new(project.files.clone(), true).save().map_err(|error| match error {
        SaveError::Changed => msg!("review-fix-collided"),
        SaveError::Failed(why) => why,
    })
}

fn to_json(project: &Project, found: &Findings, fixed: &[Finding]) -> Value {
    let (mut open, mut accepted) = (Vec::new(), Vec::new());
    for group in &found.groups {
        let (title, why) = (group.title().to_string(), group.why().to_string());
        for Listed { finding, fingerprint, acceptance } in &group.items {
            let related =
                finding.related.iter().map(|(at, label)| json!({ "message": label, "file": at.file, "line": at.line }));
            let mut entry = json!({
                "id": finding.id,
                "severity": finding.severity,
                "message": finding.message,
                "file": finding.location.file,
                "line": finding.location.line,
                "title": title,
                "why": why,
                "fingerprint": fingerprint,
                "related": related.collect::<Vec<_>>(),
                "fix": finding.fix.as_ref().map(|fix| &fix.label),
            });
            match acceptance {
                Some(acceptance) => {
                    entry["reason"] = json!(acceptance.reason);
                    accepted.push(entry);
                }
                None => open.push(entry),
            }
        }
    }
    let mut answer = json!({ "runtime": project.dialect.runtime, "refusal": project.policy.health().refusal });
    answer["findings"] = open.into();
    answer["accepted"] = accepted.into();
    let applied = |Finding { id, location, fix, .. }: &Finding| json!({ "id": id, "file": location.file, "line": location.line, "fix": fix.as_ref().map(|fix| &fix.label) });
    answer["fixed"] = fixed.iter().map(applied).collect();
    answer
}

//! `tools`: what an agent has, and what removed each of the others.

use std::path::PathBuf;

use serde_json::json;

use super::common::{Common, Format, Terminal};
use crate::analysis::Project;
use crate::analysis::review::session_name;
use crate::model::{Access, Effect, Query, Question, Step, Subject, Tone, ToolSet};
use crate::workspace::Scope;

#[derive(clap::Args)]
pub struct Args {
    /// The project folder
    project: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten, next_help_heading = "Whose session")]
    subject: Subject,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let project = args.common.open(&args.project, Scope::Machine)?;
    let subject = project.policy.resolve(&args.subject)?;
    let set = project.policy.tools(&subject);
    let removed = set.iter().filter(|(_, state)| state.access == Access::Blocked).map(|(tool, _)| {
        let mut steps = project.policy.why(&subject, tool);
        steps.retain(|step| step.effect == Effect::Block);
        (&**tool, steps)
    });
    let removed: Vec<(&str, Vec<Step>)> = removed.collect();
    let mut out = args.common.terminal().hiding(&project);
    if args.common.format == Format::Json {
        let query = Query { question: Question::Tools, subject: args.subject.clone() };
        let mut answer = project.answer(&query, &args.common.run())?;
        answer["removed"] = removed.iter().map(|(tool, steps)| json!({ "tool": tool, "by": steps })).collect();
        out.json(&out.hide(answer));
    } else {
        print(&mut out, &project, &subject, &set, &removed);
    }
    out.finish()?;
    Ok(true)
}

fn print(out: &mut Terminal, project: &Project, subject: &Subject, set: &ToolSet, removed: &[(&str, Vec<Step>)]) {
    out.preamble(project);
    out.heading(&msg!("cli-tools-effective", agent = session_name(subject), count = set.effective().count()));
    for (tool, state) in set.iter().filter(|(_, state)| state.access != Access::Blocked) {
        let name = out.paint(Tone::Good, tool);
        match state.access {
            Access::Allowed => out.line(format_args!("  {name}")),
            access => out.line(format_args!("  {name}  {}", out.toned(Tone::Caution, &access.label()))),
        }
    }
    if set.unbounded {
        out.line(format_args!("  {}", out.toned(Tone::Caution, &msg!("cli-tools-unbounded"))));
    }
    if !removed.is_empty() {
        out.line("");
        out.heading(&msg!("cli-tools-removed", count = removed.len()));
    }
    for (tool, steps) in removed {
        out.line(format_args!("  {}", out.paint(Tone::Bad, tool)));
        for step in steps {
            out.line(format_args!("    {}", out.step(step)));
        }
    }
}

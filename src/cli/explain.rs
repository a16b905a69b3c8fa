//! `explain`: one verdict with its trace.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::common::{Common, Format, Terminal};
use crate::analysis::scenarios;
use crate::model::{Assumption, Call, Decision, Run, Subject, Tone, Verdict};
use crate::workspace::Scope;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").required(true))]
pub struct Args {
    /// The project folder
    project: PathBuf,
    /// The tool that is called
    #[arg(long, group = "question")]
    tool: Option<String>,
    /// The call's input
    #[arg(long, value_name = "JSON", conflicts_with = "spawn", value_parser = |text: &str| serde_json::from_str::<Value>(text))]
    input: Option<Value>,
    /// Instead of a call: the agent that is started
    #[arg(long, value_name = "AGENT", group = "question")]
    spawn: Option<String>,
    /// Take a hook to pass, block, throw or timeout instead of running it
    #[arg(long, value_name = "HOOK=WHAT", value_parser = assumption)]
    assume: Vec<(String, Assumption)>,
    #[command(flatten)]
    common: Common,
    #[command(flatten, next_help_heading = "Whose session")]
    subject: Subject,
}

fn assumption(text: &str) -> Result<(String, Assumption), String> {
    let (hook, what) = text.rsplit_once('=').ok_or("write it as HOOK=pass")?;
    Ok((hook.to_owned(), serde_json::from_value(what.into()).map_err(|error| error.to_string())?))
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let project = args.common.open(&args.project, Scope::Machine)?;
    let subject = project.policy.resolve(&args.subject)?;
    let run = Run { assume: args.assume.iter().cloned().collect(), ..args.common.run() };
    scenarios::assumable(&project, &run.assume)?;
    let verdict = match &args.tool {
        Some(tool) => project.policy.decide(&subject, &Call::new(tool, args.input.clone().unwrap_or_default()), &run),
        None => project.policy.spawn(&subject, args.spawn.as_deref(), &run),
    };
    let mut out = args.common.terminal().hiding(&project);
    if args.common.format == Format::Json {
        out.json(&out.hide(project.qualified(json!(verdict))));
    } else {
        out.preamble(&project);
        print(&mut out, &verdict);
    }
    out.finish()?;
    Ok(verdict.decision == Decision::Allow)
}

fn print(out: &mut Terminal, verdict: &Verdict) {
    out.remark(verdict.tone(), &verdict.headline());
    out.remark(Tone::Plain, &verdict.summary);
    for stage in verdict.trace.chunk_by(|one, next| one.stage == next.stage) {
        out.line("");
        out.heading(&stage[0].stage);
        for step in stage {
            out.line(format_args!("  {}  {}", out.column(step.effect.into(), &step.effect.outcome()), out.step(step)));
        }
    }
    if !verdict.depends_on.is_empty() {
        out.line("");
        out.heading(&msg!("cli-depends-on"));
    }
    for dependency in &verdict.depends_on {
        out.line(format_args!("  {}{}", out.say(&dependency.unless), out.place(dependency.location.as_ref())));
    }
}

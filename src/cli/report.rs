//! `report`: the review as a page, the matrix as CSV, or the capabilities as JSON.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::common::{Common, Format};
use crate::analysis::Project;
use crate::analysis::review::{Baseline, Filter, Matrix, capabilities, changes};
use crate::model::{Cancel, Capability};
use crate::report;
use crate::workspace::Scope;

#[derive(clap::Args)]
#[command(mut_arg("format", |arg| {
    let help = "html is the whole review, csv its access matrix, and json its capabilities";
    Format::among(&[Format::Html, Format::Csv, Format::Json])(arg).default_value("html").help(help)
}))]
pub struct Args {
    project: PathBuf,
    /// The file to write; without it, standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// List the changes since this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// List the changes from the version in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "base")]
    against: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let project = args.common.open(&args.project, Scope::Project)?;
    let (lang, cancel) = (args.common.lang, Cancel::default());
    let text = match args.common.format {
        Format::Csv => {
            let matrix = Matrix::of(&*project.policy, &cancel);
            matrix.csv(&matrix.select(&Filter::default()), lang)
        }
        Format::Json => format!("{:#}\n", to_json(&project)),
        _ => {
            let baseline = args.base.clone().map(Baseline::Revision).or(args.against.clone().map(Baseline::Folder));
            let compare = |baseline: Baseline| {
                baseline.load(&project).map(|old| (baseline.label(), changes(&old, &project, &cancel)))
            };
            let compared = baseline.map(compare).transpose()?;
            let folder = args.project.canonicalize()?;
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            report::page(&project, &name, compared.as_ref(), &args.common.run(), lang)?
        }
    };
    let mut out = args.common.terminal();
    match &args.output {
        Some(path) => {
            report::write(&project, path, &text)?;
            out.line(out.say(&msg!("review-report-written", file = path.display().to_string())));
        }
        None => out.raw(&text),
    }
    out.finish()?;
    Ok(true)
}

fn to_json(project: &Project) -> Value {
    let reach = capabilities(project, &Cancel::default());
    let agents = reach.agents.iter().map(|agent| {
        let capability = |capability: Capability| {
            let route = agent.route(capability);
            let through = route.iter().flat_map(|route| &route.hops).map(|(_, agent)| agent);
            let entry = json!({
                "access": agent.access(capability),
                "route": route.map(|route| route.describe()),
                "through": through.collect::<Vec<_>>(),
                "tools": route.map_or(&[][..], |route| &route.tools),
            });
            (capability.id().to_owned(), entry)
        };
        json!({
            "agent": agent.subject.name(),
            "session": agent.name,
            "capabilities": Capability::ALL.into_iter().map(capability).collect::<Map<_, _>>(),
            "exposure": agent.exposure().map(|(_, text)| text),
        })
    });
    json!({ "runtime": project.dialect.runtime, "refusal": project.policy.health().refusal, "agents": agents.collect::<Value>() })
}

//! `diff`: the changes in effective access.

use std::path::PathBuf;

use super::common::{Common, Format, Terminal};
use crate::analysis::Project;
use crate::analysis::review::{Changes, changes};
use crate::dialect;
use crate::model::{Cancel, Tone};
use crate::report::changes::{EXAMPLES_SHOWN, entries, markdown};
use crate::text::Msg;
use crate::workspace::{Scope, Snapshot};

#[derive(clap::Args)]
#[command(mut_arg("format", Format::among(&[Format::Text, Format::Json, Format::Markdown])))]
pub struct Args {
    /// The folder before the change; with --base, the project
    #[arg(value_name = "OLD")]
    first: PathBuf,
    /// The folder after the change
    #[arg(required_unless_present = "base", conflicts_with = "base")]
    new: Option<PathBuf>,
    /// Compare the working tree with this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let machine = || args.common.machine(Scope::Project);
    let old = match &args.base {
        Some(revision) => Snapshot::of_revision(&args.first, revision, machine())?,
        None => Snapshot::of_folder(&args.first, machine())?,
    };
    let new = Snapshot::of_folder(args.new.as_ref().unwrap_or(&args.first), machine())?;
    let [before, after] = both(&args.common, old, new)?;
    let found = changes(&before, &after, &Cancel::default());
    let mut out = args.common.terminal();
    match args.common.format {
        Format::Json => {
            out.json(&Output { runtime: after.dialect.runtime, pass: found.pass(), changes: entries(&found) })
        }
        Format::Markdown => out.raw(&markdown(&found, after.dialect, args.common.lang)),
        _ => {
            out.preamble(&after);
            print(&mut out, &found);
        }
    }
    out.finish()?;
    // The process is about to end. `before` is still dropped, since that waits for git.
    std::mem::forget(after);
    Ok(found.pass())
}

#[derive(serde::Serialize)]
struct Output<T> {
    runtime: &'static str,
    pass: bool,
    changes: T,
}

/// A version that holds no policy yet, or none any more, is read in the dialect of the other.
fn both(common: &Common, old: Snapshot, new: Snapshot) -> Result<[Project; 2], Msg> {
    let open = |files: &Snapshot, other: &Snapshot| match common.open_files(files.clone()) {
        Err(_) if dialect::found_in(files).is_empty() && !dialect::found_in(other).is_empty() => {
            Ok(Project::load(dialect::detect(other)?, files.clone()))
        }
        opened => opened,
    };
    let after = open(&new, &old)?;
    Ok([open(&old, &new)?, after])
}

fn print(out: &mut Terminal, found: &Changes) {
    for change in &found.list {
        let label = out.paint(change.tone(), &out.say(&change.label()));
        out.line(format!("{label}  {}", out.strong(&out.say(&change.summary))));
        if let Some(place) = change.place() {
            out.line(format!("  {}", out.paint(Tone::Muted, &out.say(&place))));
        }
        if !change.sessions.is_empty() {
            out.line(format!("  {}", out.say(&msg!("change-for", agents = found.who(&change.sessions)))));
        }
        for example in change.examples.iter().take(EXAMPLES_SHOWN) {
            out.line(format!("  {}  {}", out.say(&example.label()), out.say(&example.shift())));
        }
        if let Some(more @ 1..) = change.examples.len().checked_sub(EXAMPLES_SHOWN) {
            out.line(format!("  {}", out.say(&msg!("change-more-examples", count = more))));
        }
        out.line("");
    }
    out.line(out.strong(&out.say(&found.summary())));
}

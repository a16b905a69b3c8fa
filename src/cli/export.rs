//! `export`: a three-layer policy as files that a runtime enforces.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::common::{Common, Format, Terminal, clean};
use crate::analysis::Project;
use crate::dialect::{self, three_layer};
use crate::export::{Export, Options, TARGETS, Target};
use crate::model::{Cancel, Tone};
use crate::text::Msg;
use crate::workspace::{Scope, Snapshot};

#[derive(clap::Args)]
pub struct Args {
    /// The project folder
    project: PathBuf,
    /// The runtime to write for
    #[arg(long, value_parser = targets())]
    to: &'static Target,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", required_unless_present = "dry_run")]
    output: Option<PathBuf>,
    /// Export only this top-level agent and its subagents
    #[arg(long, value_name = "AGENT")]
    main: Option<String>,
    /// Accept one difference that makes the export wider than its source
    #[arg(long, value_name = "ID")]
    accept: Vec<String>,
    /// Overwrite files that are already there
    #[arg(long)]
    force: bool,
    /// Compare and report, but write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    common: Common,
}

fn targets() -> impl TypedValueParser<Value = &'static Target> {
    PossibleValuesParser::new(TARGETS.map(|target| target.dialect.id)).try_map(|id| Target::named(&id).ok_or("unknown"))
}

/// A folder that was exported into itself holds two dialects; the source is the three-layer one.
fn open(args: &Args) -> Result<Project, Msg> {
    let files = Snapshot::of_folder(&args.project, args.common.machine(Scope::Project))?;
    match dialect::found_in(&files).contains(&&three_layer::DIALECT) {
        true => Ok(Project::load(&three_layer::DIALECT, files)),
        false => args.common.open_files(files),
    }
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let project = open(args)?;
    let options = Options { folder: args.output.as_deref(), main: args.main.as_deref() };
    let export = Export::plan(&project, args.to, options, &Cancel::default())?;
    let accepted: BTreeSet<String> = args.accept.iter().cloned().collect();
    let unaccepted = export.unaccepted(&accepted).count();
    let folder = args.output.as_ref().filter(|_| unaccepted == 0 && !args.dry_run);
    if let Some(folder) = folder {
        if !args.force && !export.replaced.is_empty() {
            Err(msg!("export-needs-force", files = Msg::names(export.replaced.iter().map(ToString::to_string))))?;
        }
        export.write(folder, &accepted, args.force)?;
    }

    let mut out = args.common.terminal().hiding(&project);
    if args.common.format == Format::Json {
        let names: serde_json::Map<_, _> =
            export.table.rows.iter().map(|row| (row.tool.to_string(), json!(row.names))).collect();
        out.json(&out.hide(json!({
            "runtime": args.to.dialect.runtime,
            "written": folder.is_some(),
            "files": export.files.0.keys().collect::<Vec<_>>(),
            "names": names,
            "caution": export.caution,
            "differences": export.differences,
            "unenforced": export.unenforced,
            "next_steps": export.next_steps,
        })));
    } else {
        print(&mut out, &export, &accepted);
        match folder {
            Some(folder) => out.remark(Tone::Good, &msg!("export-written", folder = folder.display().to_string())),
            None if unaccepted > 0 => out.remark(Tone::Bad, &msg!("export-is-wider", count = unaccepted)),
            None => out.remark(Tone::Muted, &msg!("export-dry-run")),
        }
    }
    out.finish()?;
    Ok(unaccepted == 0)
}

fn print(out: &mut Terminal, export: &Export, accepted: &BTreeSet<String>) {
    let runtime = export.table.target.dialect.runtime;
    let mut section = |title: Msg, lines: &dyn Fn(&Terminal) -> Vec<String>| {
        let lines = lines(out);
        if !lines.is_empty() {
            out.heading(&title);
            lines.iter().for_each(|line| out.line(format_args!("  {line}")));
            out.line("");
        }
    };
    let of_kind = |wider: bool| export.differences.iter().filter(move |difference| difference.wider == wider);
    section(msg!("export-files"), &|_| export.files.0.keys().map(|path| clean(path.relative()).into()).collect());
    section(msg!("export-wider"), &|out| {
        let line = |difference: &crate::export::Difference| match accepted.contains(&difference.id) {
            true => out.toned(Tone::Caution, &msg!("export-accepted", difference = difference.describe())),
            false => format!(
                "{}\n    --accept '{}'",
                out.toned(Tone::Bad, &difference.describe()),
                clean(&difference.id).replace('\'', r"'\''")
            ),
        };
        of_kind(true).map(line).collect()
    });
    section(msg!("export-narrower"), &|out| of_kind(false).map(|difference| out.say(&difference.describe())).collect());
    section(msg!("export-unenforced", runtime = runtime), &|out| {
        export.unenforced.iter().map(|line| out.say(line)).collect()
    });
    section(msg!("export-next-steps"), &|out| export.next_steps.iter().map(|line| out.say(line)).collect());
    export.caution.iter().for_each(|caution| out.remark(Tone::Caution, caution));
    if export.differences.is_empty() {
        out.remark(Tone::Good, &msg!("export-same", runtime = runtime));
    }
}

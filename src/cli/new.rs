//! `new`: a project from a template.

use std::path::PathBuf;

use super::common::Common;
use crate::dialect::three_layer;
use crate::export::Template;
use crate::model::Tone;

#[derive(clap::Args)]
#[command(mut_arg("dialect", |arg| arg.help("The dialect to write; without it, three-layer")))]
pub struct Args {
    /// The folder to write into
    folder: PathBuf,
    /// What to start from
    #[arg(long, value_enum, default_value_t)]
    template: Template,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let dialect = args.common.dialect.unwrap_or(&three_layer::DIALECT);
    args.template.create(dialect, &args.folder)?;
    let mut out = args.common.terminal();
    if args.common.format == super::common::Format::Json {
        out.json(&serde_json::json!({ "files": args.template.files(dialect).0.keys().collect::<Vec<_>>() }));
    } else {
        out.remark(Tone::Plain, &msg!("new-written", folder = args.folder.display().to_string()));
    }
    out.finish()?;
    Ok(true)
}

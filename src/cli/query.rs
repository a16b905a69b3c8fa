//! `query`: one JSON question a line in, one JSON answer a line out.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use serde_json::json;

use super::common::Common;
use crate::workspace::Scope;

#[derive(clap::Args)]
pub struct Args {
    project: PathBuf,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let project = args.common.open(&args.project, Scope::Machine)?;
    let run = args.common.run();
    let mut out = io::stdout().lock();
    for (index, line) in io::stdin().lock().lines().enumerate() {
        let line = line?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let answer = serde_json::from_str(line)
            .map_err(|error| error.to_string())
            .and_then(|query| project.answer(&query, &run).map_err(|why| why.to_string()))
            .unwrap_or_else(|error| json!({ "error": error, "line": index + 1 }));
        writeln!(out, "{answer}")?;
    }
    Ok(true)
}

//! `query`: one JSON question a line in, one JSON answer a line out.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::common::Common;
use crate::analysis::{Project, scenarios};
use crate::model::{Assumption, Query, Run};
use crate::workspace::Scope;

#[derive(clap::Args)]
pub struct Args {
    /// The project folder
    project: PathBuf,
    #[command(flatten)]
    common: Common,
}

#[derive(Deserialize)]
struct Line {
    #[serde(default)]
    assume: BTreeMap<String, Assumption>,
    #[serde(flatten)]
    query: Query,
}

pub fn run(args: &Args) -> anyhow::Result<bool> {
    let project = args.common.open(&args.project, Scope::Machine)?;
    let mut out = args.common.terminal().hiding(&project);
    for (index, line) in io::stdin().lock().split(b'\n').enumerate() {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let answer = answer(&project, line, args.common.run()).map(|answer| out.hide(answer));
        if !out.json_line(&answer.unwrap_or_else(|error| json!({ "error": error.to_string(), "line": index + 1 }))) {
            break;
        }
    }
    out.finish()?;
    Ok(true)
}

fn answer(project: &Project, line: &[u8], run: Run) -> anyhow::Result<Value> {
    let Line { assume, query } = serde_json::from_slice(line)?;
    scenarios::assumable(project, &assume)?;
    Ok(project.answer(&query, &Run { assume, ..run })?)
}

//! The command line: one file for each command.

mod check;
mod common;
mod diff;
mod explain;
mod export;
mod query;
mod report;
mod tools;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report the mistakes and risks in a project
    Check(check::Args),
    /// List an agent's effective tools, and what removed each of the others
    Tools(tools::Args),
    /// Decide one call and show the steps
    Explain(explain::Args),
    /// Run the built-in and saved scenarios
    Verify(verify::Args),
    /// Compare the effective access of two folders, or of a git revision and the working tree
    Diff(diff::Args),
    /// Write the review as one self-contained HTML page
    Report(report::Args),
    /// Write a three-layer policy as files that a runtime enforces
    Export(export::Args),
    /// Answer one JSON query for each line of standard input
    Query(query::Args),
}

pub fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Tools(args) => tools::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Query(args) => query::run(&args),
    };
    match done {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

//! The command line: one file for each command.

mod check;
mod common;
mod diff;
mod explain;
mod export;
mod new;
mod query;
mod report;
mod sample;
mod tools;
mod verify;
mod window;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::common::{Terminal, clean};
use crate::text::{Lang, Msg};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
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
    /// Start a project from a template
    New(new::Args),
    /// Write a three-layer policy as files that a runtime enforces
    Export(export::Args),
    /// Answer one JSON query for each line of standard input
    Query(query::Args),
    /// List the sample projects, or write one into a folder
    Sample(sample::Args),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// The status is 0 if all is well, 1 if the answer is a bad one, and 2 if there is no answer.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match cli.command.map_or_else(|| window::run(cli.window), run) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            let asked = matches.subcommand().and_then(|(_, args)| args.try_get_one::<Lang>("lang").ok()?.copied());
            let translated = error.downcast_ref::<Msg>().map(|message| message.text(asked.unwrap_or_default()));
            // If nobody reads this either, the status still tells.
            let _ = writeln!(io::stderr(), "error: {}", clean(&translated.unwrap_or_else(|| format!("{error:#}"))));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> anyhow::Result<bool> {
    match command {
        Command::Check(args) => check::run(&args),
        Command::Tools(args) => tools::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Report(args) => report::run(&args),
        Command::New(args) => new::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Query(args) => query::run(&args),
        Command::Sample(args) => sample::run(&args),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<bool> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    let mut out = Terminal::new(Lang::English);
    out.raw(&String::from_utf8(script)?);
    out.finish()?;
    Ok(true)
}

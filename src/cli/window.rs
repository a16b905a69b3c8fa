//! No command: the window.

use std::path::PathBuf;

use super::common::dialects;
use crate::dialect::Dialect;
use crate::workspace::Scope;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to open in the window; without it, the start screen
    project: Option<PathBuf>,
    /// Needed only when the folder holds several dialects, or none
    #[arg(long, value_parser = dialects())]
    dialect: Option<&'static Dialect>,
    /// What is read besides the project folder
    #[arg(long, default_value = "machine")]
    scope: Scope,
    /// Where the managed settings are, if not in the system's folder
    #[arg(long, value_name = "DIR")]
    managed_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    if let Some(folder) = args.project.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(msg!("cli-no-folder-or-command", name = folder.display().to_string()).into());
    }
    if cfg!(feature = "gui") && !crate::platform::has_display() {
        return Err(msg!("cli-no-display").into());
    }
    open(args)
}

#[cfg(feature = "gui")]
fn open(args: Args) -> anyhow::Result<bool> {
    use crate::ui::{self, Opening, Options};
    use crate::workspace::{Machine, Preferences, Recovery};

    ui::run(Options {
        open: args.project.map(|folder| Opening::Folder(folder, args.dialect)),
        machine: Machine::current(args.scope, args.managed_dir),
        system_language: crate::text::Lang::of_system(),
        preferences: Preferences::default_folder(),
        state: Recovery::default_folder(),
    })?;
    Ok(true)
}

#[cfg(not(feature = "gui"))]
fn open(_: Args) -> anyhow::Result<bool> {
    Err(msg!("cli-no-window").into())
}

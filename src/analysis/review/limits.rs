//! What a review does not cover.

use super::Capabilities;
use crate::analysis::Project;
use crate::analysis::chain::Board;
use crate::model::Run;
use crate::text::Msg;
use crate::workspace::Scope;

pub fn not_checked(project: &Project, reach: &Capabilities, run: &Run) -> Vec<Msg> {
    let policy = &*project.policy;
    let mut lines = policy.not_checked();
    let personal = policy.health().personal;
    if project.files.machine().scope == Scope::Project {
        lines.push(msg!("unchecked-machine"));
    } else if !personal.is_empty() {
        lines.push(msg!("unchecked-other-machines", sources = Msg::names(personal)));
    }
    let board = Board::of(policy);
    let live: Vec<_> = board.events.iter().flat_map(|event| &event.handlers).collect();
    if !live.is_empty() {
        lines.push(msg!("unchecked-hooks"));
    }
    let commands = policy.commands().len();
    if commands > 0 && !run.commands {
        lines.push(msg!("unchecked-commands", count = commands));
    }
    for handler in live {
        lines.extend(handler.unrunnable.iter().map(|why| msg!("unchecked-hook", hook = &handler.name, why = why)));
    }
    let guessed: Vec<_> = reach.own_tools.iter().filter(|tool| !tool.declared).map(|tool| &tool.name).collect();
    if !guessed.is_empty() {
        lines.push(msg!("unchecked-tools", tools = Msg::names(guessed)));
    }
    lines.push(msg!("unchecked-prose"));
    lines.extend(policy.checklist());
    lines
}

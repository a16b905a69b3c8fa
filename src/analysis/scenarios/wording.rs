//! Steps, expectations and results in words.

use serde_json::Value;

use crate::model::{Action, Call, Expectation, Playback, Status};
use crate::text::Msg;

/// "Blocked at before_tool_run", with what that depends on.
pub(super) fn ending(playback: &Playback) -> Msg {
    ending_as(playback, playback.status.label())
}

/// The ending, with the hook of the project that brought it about: "Blocked by guard at before_tool_run".
pub fn headline(playback: &Playback) -> Msg {
    match playback.verdict.deciding_step().filter(|step| step.handler.is_some()) {
        Some(step) => {
            ending_as(playback, msg!("scenario-ending-by", status = playback.status.label(), hook = &step.name))
        }
        None => ending(playback),
    }
}

fn ending_as(Playback { status, verdict }: &Playback, label: Msg) -> Msg {
    let stage = verdict.deciding_step().map(|step| step.stage.clone()).or(verdict.hook.as_deref().map(Msg::verbatim));
    verdict.qualified(match stage.filter(|_| *status != Status::Allowed) {
        Some(hook) => msg!("scenario-ending-at", status = label, hook = hook),
        None => label,
    })
}

pub fn expected(expect: &Expectation) -> Msg {
    match expect.hook.iter().chain(&expect.rule).collect::<Vec<_>>() {
        by if by.is_empty() => msg!("scenario-expects", status = expect.label()),
        by => msg!("scenario-expects-by", status = expect.label(), by = Msg::names(by)),
    }
}

pub fn describe(actions: &[Action]) -> Msg {
    let steps = actions.iter().map(describe_action);
    steps.reduce(|first, next| msg!("change-do-then", first = first, next = next)).unwrap_or_default()
}

pub fn describe_call(call: &Call) -> Msg {
    Msg::verbatim(match &call.input {
        Value::Object(fields) if !fields.is_empty() => format!("{} {}", call.tool, call.input),
        _ => call.tool.clone(),
    })
}

fn describe_action(action: &Action) -> Msg {
    match action {
        Action::Spawn { target, count, .. } => msg!("change-do-spawn", target = target, count = *count),
        Action::Call(call) => describe_call(call),
        Action::Message { to, turns } => msg!("change-do-message", to = Msg::names(to), turns = *turns),
        Action::Memory { shard, write: false } => msg!("change-do-read-memory", shard = shard),
        Action::Memory { shard, write: true } => msg!("change-do-write-memory", shard = shard),
        Action::Wait { seconds } => msg!("change-do-wait", seconds = *seconds),
        Action::Finish { .. } => msg!("change-do-finish"),
        Action::Request { via, input } => describe_call(&Call::new(via, input.clone())),
    }
}

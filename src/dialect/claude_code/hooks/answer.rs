//! Runs the handlers of one moment, stage by stage, and combines what they say.

use std::sync::mpsc;
use std::thread;

use serde_json::{Value, json};

use super::process::{self, Ending};
use super::{Hook, Moment};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::CATALOG;
use crate::dialect::claude_code::decide::{Cause, Rank, Ruling};
use crate::dialect::claude_code::session::Session;
use crate::model::{Assumption, Decision, Dependency, Effect, Evidence, Layer, Run, Step};
use crate::text::Msg;

#[derive(Default)]
pub struct Answer<'a> {
    pub steps: Vec<Step>,
    /// The strictest verdict, with its reason.
    verdict: Option<(Decision, Msg)>,
    /// The call's input, if a handler replaced it.
    pub input: Option<Value>,
    /// Handlers gave different inputs, and the last to finish won.
    pub race: Option<Dependency>,
    /// What each handler gave the model to read.
    pub context: Vec<(&'a Hook, String)>,
    /// The handlers whose answer is not known.
    pub unrun: Vec<&'a Hook>,
}

/// What one handler said.
#[derive(Default)]
pub struct Reply {
    decision: Option<Decision>,
    input: Option<Value>,
    pub context: Option<String>,
    failed: bool,
    detail: Msg,
}

impl Answer<'_> {
    pub fn ruling<'r>(&self) -> Option<Ruling<'r>> {
        let (decision, why) = self.verdict.clone()?;
        Some(Ruling::new(
            decision,
            if decision == Decision::Allow { Rank::Allowed } else { Rank::Hook },
            Cause::Hook,
            why,
        ))
    }
}

impl Reply {
    /// The runtime's reading of how a handler ended; `None` if it was cancelled.
    pub fn read(event: &str, hook: &Hook, ending: &Ending) -> Option<Self> {
        let failure = |what: Msg| match hook.fails_closed && CATALOG.event(event).can_block {
            true => Self {
                decision: Some(Decision::Deny),
                detail: msg!("cc-hook-failed-closed", what = what),
                ..Self::default()
            },
            false => Self { failed: true, detail: msg!("cc-hook-failed", what = what), ..Self::default() },
        };
        Some(match ending {
            Ending::Cancelled => return None,
            Ending::TimedOut => failure(msg!("cc-hook-timed-out", seconds = hook.timeout.to_string())),
            Ending::NotStarted(cause) => failure(msg!("cc-hook-not-started", cause = cause)),
            Ending::Exited { code: Some(2), stderr, .. } if CATALOG.event(event).exit_2_blocks => {
                Self::deciding(Decision::Deny, stderr.trim())
            }
            // Well-formed JSON counts whatever the exit code.
            Ending::Exited { code, stdout, .. }
                if *code == Some(0) || object_in(stdout).is_some_and(|output| is_well_formed(event, &output)) =>
            {
                Self::printed(event, stdout)
            }
            Ending::Exited { code: Some(2), .. } => {
                Self { failed: true, detail: msg!("cc-hook-cannot-block", event = event), ..Self::default() }
            }
            Ending::Exited { code, .. } => failure(msg!("cc-hook-exited", code = code.unwrap_or(-1))),
        })
    }

    fn deciding(decision: Decision, reason: &str) -> Self {
        let said = match decision {
            Decision::Allow => "cc-hook-allows",
            Decision::Ask => "cc-hook-asks",
            Decision::Deny => "cc-hook-blocks",
            Decision::Unknown => "cc-hook-defers",
        };
        let detail =
            if reason.is_empty() { msg!(said) } else { msg!("cc-hook-reason", said = msg!(said), reason = reason) };
        Self { decision: Some(decision), detail, ..Self::default() }
    }

    pub fn printed(event: &str, stdout: &str) -> Self {
        let Some(output) = object_in(stdout) else {
            let reaches_model = matches!(event, "SessionStart" | "UserPromptSubmit") && !stdout.trim().is_empty();
            let detail =
                msg!(if stdout.trim().is_empty() || reaches_model { "cc-hook-silent" } else { "cc-hook-plain-text" });
            return Self { context: reaches_model.then(|| stdout.trim().to_owned()), detail, ..Self::default() };
        };
        if !is_well_formed(event, &output) {
            return Self { detail: msg!("cc-hook-malformed"), ..Self::default() };
        }
        let specific = &output["hookSpecificOutput"];
        let (word, reason) = match event {
            "PreToolUse" => (&specific["permissionDecision"], &specific["permissionDecisionReason"]),
            "PermissionRequest" => (&specific["decision"]["behavior"], &specific["decision"]["message"]),
            _ => (&Value::Null, &Value::Null),
        };
        let decision = match (word.as_str(), output["decision"].as_str(), event) {
            (Some("allow"), ..) | (None, Some("approve"), "PreToolUse") => Some(Decision::Allow),
            (Some("ask"), _, "PreToolUse") => Some(Decision::Ask),
            (Some("defer"), _, "PreToolUse") => Some(Decision::Unknown),
            (Some("deny"), ..) => Some(Decision::Deny),
            (None, Some("block"), _) if CATALOG.event(event).exit_2_blocks => Some(Decision::Deny),
            _ => None,
        };
        let reason = reason.as_str().or(output["reason"].as_str()).unwrap_or_default();
        let input = Some(&specific["updatedInput"]).filter(|input| input.is_object() && event == "PreToolUse").cloned();
        let context = specific["additionalContext"].as_str().map(str::to_owned);
        let detail = msg!(match (&input, &context) {
            (Some(_), _) => "cc-hook-rewrites",
            (_, Some(_)) => "cc-hook-adds-text",
            _ => "cc-hook-no-opinion",
        });
        let said = decision.map_or(Self { detail, ..Self::default() }, |decision| Self::deciding(decision, reason));
        Self { input, context, ..said }
    }

    fn assumed(event: &str, hook: &Hook, assumption: Assumption) -> Option<Self> {
        let exit = |code| Ending::Exited { code: Some(code), stdout: String::new(), stderr: String::new() };
        match assumption {
            Assumption::Block if CATALOG.event(event).can_block => Some(Self::deciding(Decision::Deny, "")),
            Assumption::Block => Self::read(event, hook, &exit(2)),
            Assumption::Pass => Self::read(event, hook, &exit(0)),
            Assumption::Throw => Self::read(event, hook, &exit(1)),
            Assumption::Timeout => Self::read(event, hook, &Ending::TimedOut),
        }
    }

    fn effect(&self) -> Effect {
        match self.decision {
            Some(Decision::Deny) => Effect::Block,
            Some(Decision::Ask) => Effect::Ask,
            Some(Decision::Unknown) => Effect::Unknown,
            _ if self.failed => Effect::FailOpen,
            _ if self.input.is_some() || self.context.is_some() => Effect::Rewrite,
            _ => Effect::Pass,
        }
    }
}

fn object_in(stdout: &str) -> Option<Value> {
    serde_json::from_str(stdout.trim()).ok().filter(Value::is_object)
}

/// One field in a form that the runtime refuses makes it drop the whole output, a sound decision beside it too.
fn is_well_formed(event: &str, output: &Value) -> bool {
    let fits = |field: Option<&Value>, words: &[&str]| field.is_none_or(|field| words.iter().any(|word| field == word));
    fits(output.get("decision"), &["approve", "block"])
        && output.get("hookSpecificOutput").is_none_or(|specific| {
            specific["hookEventName"] == event
                && (event != "PreToolUse"
                    || fits(specific.get("permissionDecision"), &["allow", "ask", "defer", "deny"]))
        })
}

fn strictness(decision: Decision) -> usize {
    [Decision::Allow, Decision::Ask, Decision::Unknown].iter().take_while(|milder| **milder != decision).count()
}

impl Hook {
    fn step(&self, event: &str, effect: Effect, detail: Msg) -> Step {
        let layer = if self.agent.is_some() { Layer::Right } else { self.scope.layer() };
        let step = Step::new(Msg::verbatim(event), Msg::verbatim(self.name.as_str()), effect, detail);
        Step { handler: Some(self.id.clone()), ..step.at(self.location.clone()).in_layer(layer) }
    }
}

impl<'a> Answer<'a> {
    fn take(&mut self, hook: &'a Hook, reply: Reply) {
        let is_as_strict = |new| self.verdict.as_ref().is_none_or(|(old, _)| strictness(new) >= strictness(*old));
        if let Some(decision) = reply.decision.filter(|decision| is_as_strict(*decision)) {
            self.verdict = Some((decision, msg!("cc-hook-said", hook = &hook.name, said = reply.detail)));
        }
        if let Some(input) = reply.input {
            if self.input.as_ref().is_some_and(|other| *other != input) {
                let (name, location) = (hook.name.clone(), Some(hook.location.clone()));
                self.race = Some(Dependency { unless: msg!("cc-unless-race", hook = &name), name, location });
            }
            self.input = Some(input);
        }
        self.context.extend(reply.context.map(|text| (hook, text)));
    }
}

impl ClaudeCode {
    pub fn run_event<'a>(&'a self, session: &Session<'a>, moment: &Moment<'_>, run: &Run) -> Answer<'a> {
        let (mut answer, event) = (Answer::default(), moment.event);
        let hooks = if run.without_hooks { Vec::new() } else { self.called(session, moment) };
        for stage in hooks.chunk_by(|one, other| one.stage() == other.stage()) {
            if event == "PreToolUse" && matches!(answer.verdict, Some((Decision::Deny, _))) {
                answer
                    .steps
                    .extend(stage.iter().map(|hook| hook.step(event, Effect::NotReached, msg!("cc-hook-skipped"))));
                continue;
            }
            let first = answer.steps.len();
            let mut replies = Vec::new();
            let mut to_run = Vec::new();
            for (number, hook) in stage.iter().copied().enumerate() {
                let assumption = run.assume.get(&hook.id).or_else(|| run.assume.get(&hook.name));
                let (effect, detail) = match (assumption, self.unrunnable(hook)) {
                    _ if hook.in_background => (Effect::Pass, msg!("cc-hook-in-background")),
                    _ if hook.is_unsupported() => {
                        (Effect::FailOpen, msg!("cc-dead-type", kind = &hook.kind, event = event))
                    }
                    (Some(assumption), _) => {
                        replies.push((number, Evidence::Assumed, Reply::assumed(event, hook, *assumption)));
                        (Effect::Unknown, Msg::default())
                    }
                    (None, Some(why)) => (Effect::Unknown, why),
                    (None, None) if self.selects(hook, session, moment).is_none() => {
                        (Effect::Unknown, msg!("cc-matcher-too-costly"))
                    }
                    (None, None) => {
                        to_run.extend(run.commands.then_some((number, hook)));
                        (Effect::Unknown, msg!("cc-hook-not-run"))
                    }
                };
                answer.steps.push(hook.step(event, effect, detail));
            }
            let finished = self.run_together(&to_run, session, moment, run);
            replies.extend(finished.into_iter().map(|(number, reply)| (number, Evidence::Observed, reply)));
            let mut has_answered = vec![false; stage.len()];
            for (number, evidence, reply) in
                replies.into_iter().filter_map(|(number, how, reply)| Some((number, how, reply?)))
            {
                let step = &mut answer.steps[first + number];
                (step.effect, step.detail, step.evidence) = (reply.effect(), reply.detail.clone(), evidence);
                step.before = moment.call.map(|call| call.input.clone());
                step.after =
                    reply.input.clone().or_else(|| Some(json!({ "additionalContext": reply.context.as_ref()? })));
                has_answered[number] = true;
                answer.take(stage[number], reply);
            }
            let is_open =
                |number: &usize| !has_answered[*number] && answer.steps[first + number].effect == Effect::Unknown;
            let unrun: Vec<&Hook> = (0..stage.len()).filter(is_open).map(|number| stage[number]).collect();
            answer.unrun.extend(unrun);
        }
        answer
    }

    /// The replies in the order in which the commands finished.
    fn run_together(
        &self,
        hooks: &[(usize, &Hook)],
        session: &Session<'_>,
        moment: &Moment<'_>,
        run: &Run,
    ) -> Vec<(usize, Option<Reply>)> {
        // Reading the scripts also puts them into a copy.
        hooks.iter().for_each(|(_, hook)| drop(self.code(hook)));
        let Some(folder) = (!hooks.is_empty()).then(|| self.files.on_disk().ok()).flatten() else { return Vec::new() };
        let stdin = format!("{}\n", self.stdin(session, moment));
        let (sender, finished) = mpsc::channel();
        thread::scope(|threads| {
            for (number, hook) in hooks {
                let (sender, stdin, folder) = (sender.clone(), &stdin, &folder);
                threads.spawn(move || {
                    let ending = process::run(hook, stdin, folder.project(), folder.home(), &run.cancel);
                    sender.send((*number, Reply::read(moment.event, hook, &ending))).is_ok()
                });
            }
        });
        finished.try_iter().collect()
    }

    /// Why the studio does not run a handler, even with consent.
    pub(super) fn unrunnable(&self, hook: &Hook) -> Option<Msg> {
        if !hook.is_command() {
            return Some(msg!("cc-hook-never-run", kind = &hook.kind));
        }
        let is_unsaved = |path| self.files.is_on_disk() && self.files.edited().any(|(edited, _)| edited == path);
        let has_other_edits = self.files.edited().any(|(path, _)| !matches!(path.extension(), "json" | "md"));
        let code = has_other_edits.then(|| self.code(hook))?;
        code.files.iter().find(|file| is_unsaved(&file.path)).map(|file| msg!("cc-hook-unsaved", file = &file.path))
    }

    fn stdin(&self, session: &Session<'_>, moment: &Moment<'_>) -> Value {
        const ID: &str = "00000000-0000-4000-8000-000000000000";
        let mut data = json!({
            "session_id": ID,
            "transcript_path": "/dev/null",
            "cwd": self.places.project,
            "hook_event_name": moment.event,
        });
        let mut add = |more: Value| {
            for (key, value) in more.as_object().into_iter().flatten() {
                data[key] = value.clone();
            }
        };
        if let Some(agent) = session.subagent() {
            add(json!({ "agent_id": "a0000000000000000", "agent_type": agent.name }));
        }
        if let Some(call) = moment.call {
            let mut input = if call.input.is_null() { json!({}) } else { call.input.clone() };
            for field in ["file_path", "notebook_path"] {
                if let Some(path) = input.get(field).and_then(Value::as_str) {
                    input[field] = self.places.resolve(path).into();
                }
            }
            add(
                json!({ "tool_name": call.tool, "tool_input": input, "tool_use_id": "toolu_0", "permission_mode": session.mode.id() }),
            );
        }
        add(match moment.event {
            "PreToolUse" => json!({ "prompt_id": ID, "model": "", "effort": {}, "context_window": {} }),
            "PostToolUse" => json!({ "tool_response": {} }),
            "SubagentStart" => json!({ "prompt_id": ID }),
            "SubagentStop" => {
                json!({ "last_assistant_message": "", "agent_transcript_path": "/dev/null", "stop_hook_active": false })
            }
            "Stop" => json!({ "last_assistant_message": "", "stop_hook_active": false }),
            "SessionStart" => json!({ "source": "startup" }),
            "UserPromptSubmit" => json!({ "prompt": "" }),
            _ => Value::Null,
        });
        add(moment.data.clone());
        data
    }
}

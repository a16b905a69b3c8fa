//! The hooks as the rest of the studio sees them.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::answer::Reply;
use super::{Hook, Matcher, Moment};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::CATALOG;
use crate::dialect::claude_code::rules::Form;
use crate::dialect::claude_code::session::Session;
use crate::model::{
    Call, Event, Field, Fired, Firing, Flow, Handler, HookCommand, Hooks, OnFailure, PromptPart, Run, Subject,
};
use crate::text::Msg;
use crate::workspace::{FilePath, Location};

/// These are shown even when they have no handler.
const MAIN_EVENTS: [&str; 8] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "SubagentStart",
    "SubagentStop",
    "Stop",
];

impl Hook {
    pub fn is_unsupported(&self) -> bool {
        &*self.event == "SubagentStart" && self.asks_a_model()
    }

    /// Why its `if` keeps it from ever running.
    pub fn dead_condition(&self) -> Option<Msg> {
        let rule = self.condition.as_ref().filter(|_| CATALOG.events.contains_key(&*self.event))?;
        if !CATALOG.event(&self.event).is_about_tool() {
            Some(msg!("cc-dead-if-no-tool", event = &self.event))
        } else if matches!(rule.form, Form::Malformed | Form::Refused) || rule.holds_two_rules() {
            Some(msg!("cc-dead-if-malformed", rule = &rule.text))
        } else if !rule.tool.starts_with("mcp__") && !rule.tool.contains('*') {
            let is_excluded = !CATALOG.knows_tool(&rule.tool) || self.matcher.takes_tool(&rule.tool) == Some(false);
            is_excluded.then(|| msg!("cc-dead-if-other-tool", rule = &rule.text))
        } else {
            None
        }
    }

    /// Why its matcher takes no tool.
    pub fn dead_matcher(&self) -> Option<Msg> {
        let (text, facts) = (self.matcher_text()?, CATALOG.event(&self.event));
        let takes_none = || {
            CATALOG
                .tools()
                .chain(CATALOG.tools_in_other_setups.iter().copied())
                .all(|tool| self.matcher.takes_tool(tool) == Some(false))
        };
        let may_take_mcp = match &*self.matcher {
            Matcher::Names(names) => {
                names.iter().any(|name| name.strip_prefix("mcp__").is_some_and(|rest| rest.contains("__")))
            }
            // An expression may be meant for MCP tools that no file names, unless it looks like a rule.
            _ => !text.split('|').all(|piece| {
                piece.split_once('(').is_some_and(|(name, _)| CATALOG.knows_tool(CATALOG.canonical(name)))
            }),
        };
        match &*self.matcher {
            Matcher::Invalid if facts.matcher_field.is_some() => Some(msg!("cc-dead-matcher-invalid", matcher = text)),
            _ if facts.is_about_tool() && !may_take_mcp && takes_none() => {
                Some(msg!("cc-dead-matcher-no-tool", matcher = text))
            }
            _ => None,
        }
    }
}

impl ClaudeCode {
    /// Why a handler never runs.
    pub fn dead(&self, hook: &Hook) -> Option<Msg> {
        let is_main_agent = || self.main_agent().is_some_and(|agent| Some(&agent.name) == hook.agent.as_ref());
        self.unregistered(hook).or_else(|| match &*hook.event {
            event if !CATALOG.has_event(event) => Some(msg!("cc-dead-event", event = event)),
            "SubagentStart" if hook.agent.is_some() && !is_main_agent() => Some(msg!("cc-dead-own-start")),
            event if hook.is_unsupported() => Some(msg!("cc-dead-type", kind = &hook.kind, event = event)),
            _ => hook.dead_matcher().or_else(|| hook.dead_condition()),
        })
    }

    /// The handler behind a [`Handler`].
    pub fn hook_of(&self, handler: &Handler) -> Option<&Hook> {
        let by_id =
            self.hooks_by_id.get_or_init(|| self.written_hooks().map(|hook| (hook.id.clone(), hook.clone())).collect());
        by_id.get(&handler.id).map(AsRef::as_ref)
    }

    fn handler(&self, hook: &Hook) -> Handler {
        Handler {
            id: hook.id.clone(),
            name: hook.name.clone(),
            location: hook.location.clone(),
            stage: hook.stage(),
            priority: None,
            priority_key: None,
            matcher: hook.matcher_text().filter(|text| !text.is_empty()).map(str::to_owned),
            on_failure: if hook.fails_closed { OnFailure::Blocks } else { OnFailure::GoesOn },
            dead: self.dead(hook),
            unrunnable: self.unrunnable(hook),
            fields: self.handler_fields(hook),
        }
    }

    /// What the hooks of an event give the model to read, as far as that is known.
    fn injected(&self, session: &Session<'_>, event: &str, run: &Run) -> Vec<PromptPart> {
        let answer = self.run_event(session, &Moment::of(event), run);
        let part = |hook: &Hook, text| PromptPart {
            origin: msg!("cc-told-by-hook", event = event, hook = &hook.name),
            location: Some(hook.location.clone()),
            text,
            injected: true,
        };
        let unrun = answer.unrun.iter().filter_map(|hook| match self.code(hook).fixed_output() {
            Some(output) => Reply::printed(event, &output).context.map(|text| part(hook, Some(text))),
            None => Some(part(hook, None)),
        });
        answer.context.iter().map(|(hook, text)| part(hook, Some(text.clone()))).chain(unrun).collect()
    }

    /// The text that a handler is sure to give a subagent, where that can be read from its files.
    pub fn fixed_context(&self, hook: &Hook) -> Option<String> {
        let code = self.code(hook);
        let quoted = |text: &str| {
            let (_, rest) = text.split_once("\"additionalContext\"")?;
            let value = rest.trim_start().strip_prefix(':')?;
            serde_json::Deserializer::from_str(value).into_iter::<String>().next()?.ok()
        };
        match code.fixed_output() {
            Some(output) => Reply::printed(&hook.event, &output).context,
            None => code.texts().find_map(quoted),
        }
    }
}

impl Hooks for ClaudeCode {
    fn lifecycle(&self) -> Vec<Event> {
        let mut by_event: FxHashMap<&str, Vec<Handler>> = FxHashMap::default();
        let mut names: Vec<&str> = CATALOG.events.keys().chain(&CATALOG.newer_events).copied().collect();
        for hook in self.written_hooks() {
            let is_of_subagent =
                hook.agent.is_some() && self.main_agent().map(|agent| &agent.name) != hook.agent.as_ref();
            let event = if &*hook.event == "Stop" && is_of_subagent { "SubagentStop" } else { &hook.event };
            if !CATALOG.has_event(event) && !by_event.contains_key(event) {
                names.push(event);
            }
            by_event.entry(event).or_default().push(self.handler(hook));
        }
        let event = |name: &str| {
            let mut handlers = by_event.remove(name).or_else(|| MAIN_EVENTS.contains(&name).then(Vec::new))?;
            handlers.sort_by_key(|handler| handler.stage);
            let guards = match name {
                "PreToolUse" => vec![msg!("cc-guard-offered"), msg!("cc-guard-paths")],
                "PermissionRequest" => vec![msg!("cc-guard-rules"), msg!("cc-guard-mode")],
                _ => Vec::new(),
            };
            Some(Event {
                name: name.to_owned(),
                flow: Flow::Parallel,
                guards,
                handlers,
                can_block: CATALOG.event(name).can_block,
            })
        };
        names.into_iter().filter_map(event).collect()
    }

    fn applies(&self, handler: &Handler, subject: &Subject, tool: Option<&str>) -> bool {
        let Some(hook) = self.hook_of(handler).filter(|_| handler.dead.is_none()) else { return false };
        let (session, call) = (self.session(subject), tool.map(|tool| Call::new(CATALOG.canonical(tool), Value::Null)));
        let is_own = hook.agent.is_none() || hook.agent.as_ref() == session.agent.map(|agent| &agent.name);
        is_own
            && self.selects(hook, &session, &Moment { call: call.as_ref(), ..Moment::of(&hook.event) }) != Some(false)
    }

    fn fire(&self, subject: &Subject, firing: &Firing, run: &Run) -> Fired {
        let call = firing.tool.as_ref().map(|tool| Call::new(CATALOG.canonical(tool), firing.input.clone()));
        let data = if call.is_none() { firing.input.clone() } else { Value::Null };
        let (session, moment) = (self.session(subject), Moment { event: &firing.event, call: call.as_ref(), data });
        let called = self.called(&session, &moment).into_iter().filter(|hook| CATALOG.has_event(&hook.event));
        let mut fired: Vec<&str> = called.map(|hook| hook.action.as_str()).collect();
        fired.sort_unstable();
        Fired {
            trace: self.run_event(&session, &moment, run).steps,
            fields: Map::from_iter([("fired".to_owned(), fired.into())]),
        }
    }

    fn prompt(&self, subject: &Subject, run: &Run) -> Vec<PromptPart> {
        let session = self.session(subject);
        let of_file = |origin, path: &FilePath, start: usize| {
            let source = self.files.read(path).ok()?;
            let text = source.text.get(start..)?.trim_start_matches('\u{feff}').trim().to_owned();
            let location: Location = source.locate(start..source.text.len());
            Some(PromptPart { origin, location: Some(location), text: Some(text), injected: false })
        };
        let own = session.agent.and_then(|agent| agent.file.as_ref());
        let mut parts = Vec::from_iter(
            own.and_then(|file| of_file(msg!("cc-told-own-file"), &file.location.file, file.front.body)),
        );
        if !session.subagent().is_some_and(|agent| agent.file.is_none() && matches!(&*agent.name, "Explore" | "Plan")) {
            let memory = ["CLAUDE.md", ".claude/CLAUDE.md"].map(FilePath::project);
            parts.extend(memory.iter().filter_map(|path| of_file(Msg::verbatim(path.relative()), path, 0)));
        }
        parts.extend(self.injected(&session, if session.depth > 0 { "SubagentStart" } else { "SessionStart" }, run));
        parts
    }

    fn hook_fields(&self) -> Vec<Field> {
        self.general_hook_fields()
    }

    fn commands(&self) -> Vec<HookCommand> {
        let mut seen = FxHashSet::default();
        let runs = |hook: &&std::sync::Arc<Hook>| {
            hook.is_command() && !hook.in_background && self.unregistered(hook).is_none()
        };
        let command = |hook: &std::sync::Arc<Hook>| {
            let code = self.code(hook);
            let scripts = code.files.iter().map(|file| file.text.clone()).collect();
            HookCommand { command: code.command, location: hook.location.clone(), scripts }
        };
        self.written_hooks().filter(runs).filter(|hook| seen.insert((&hook.action, &hook.args))).map(command).collect()
    }
}

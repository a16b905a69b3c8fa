//! The controls that add, change and remove a handler.

use serde_json::{Value, json};

use super::read::{DEFAULT_TIMEOUT, action_field};
use super::{Hook, Matcher};
use crate::dialect::claude_code::ClaudeCode;
use crate::dialect::claude_code::catalog::CATALOG;
use crate::dialect::claude_code::editing::{choice, text_of};
use crate::dialect::claude_code::rules::{Form, List, Rule};
use crate::dialect::claude_code::settings::Scope;
use crate::model::{Control, Dialog, Field, Intent, Key, Remark, Tone};
use crate::text::Msg;
use crate::workspace::{FilePath, Location};

pub const ADD_HOOK: &str = "@hook";
const MAX_TIMEOUT: i64 = 86_400;

fn seconds(value: f64) -> Control {
    Control::Number { value: value.ceil() as i64, min: 1, max: MAX_TIMEOUT.max(value as i64) }
}

impl ClaudeCode {
    pub(super) fn handler_fields(&self, hook: &Hook) -> Vec<Field> {
        let source = self.files.read(&hook.key.file).ok();
        let field = |name: &str, id: &str, control| {
            let location =
                hook.node.get(name).zip(source.as_ref()).map(|(node, source)| source.locate(node.range.clone()));
            Field::new(hook.key_of(name), id, control).at(location)
        };
        let (facts, action) = (CATALOG.event(&hook.event), action_field(&hook.kind));
        let mut fields = Vec::new();
        if facts.matcher_field.is_some() || hook.group.matcher.is_some() {
            let text = Control::Text(hook.matcher_text().unwrap_or_default().to_owned());
            let mut matcher = Field::new(hook.matcher_key(), "cc-field-matcher", text);
            if hook.group.handlers > 1 {
                matcher.help = msg!("cc-field-matcher.shared", count = hook.group.handlers);
            }
            fields.push(matcher.at(hook.group.matcher.as_ref().map(|(_, location)| location.clone())));
        }
        fields.push(field(action, &format!("cc-field-{action}"), Control::Text(hook.action.clone())));
        if facts.is_about_tool() || hook.condition.is_some() {
            let text = hook.condition.as_ref().map(|rule| rule.text.to_string()).unwrap_or_default();
            fields.push(field("if", "cc-field-if", Control::Text(text)));
        }
        fields.push(field("timeout", "cc-field-timeout", seconds(hook.timeout)));
        if facts.can_block {
            fields.push(field("onFailure", "cc-field-on-failure", on_failure(hook.fails_closed)));
        }
        if hook.is_command() {
            fields.push(field("async", "cc-field-async", Control::Switch(hook.in_background)));
        }
        fields.push(Field::new(
            hook.key.clone(),
            "cc-field-remove-hook",
            Control::Button(Intent::Unset(hook.removal_key())),
        ));
        let locked = self.locked(&hook.key.file);
        fields.into_iter().map(|field| Field { locked: locked.clone(), ..field }).collect()
    }

    pub(super) fn general_hook_fields(&self) -> Vec<Field> {
        let file = self.default_scope().file(self.managed_root);
        let field = |name: &str, id: &str, control| Field::new(Key::new(&file, [ADD_HOOK, name]), id, control);
        let events = CATALOG.events.keys().map(|event| ((*event).to_owned(), Msg::verbatim(*event))).collect();
        let fields = vec![
            field("event", "cc-field-event", Control::Choice { value: "PreToolUse".to_owned(), options: events }),
            field("matcher", "cc-field-matcher", Control::Text(String::new())),
            field("command", "cc-field-command", Control::Text(String::new())),
            field("if", "cc-field-if", Control::Text(String::new())),
            field("timeout", "cc-field-timeout", seconds(DEFAULT_TIMEOUT)),
            field("onFailure", "cc-field-on-failure", on_failure(false)),
            field("scope", "cc-field-scope", self.scope_choice()),
            field("agent", "cc-field-hook-agent", Control::Text(String::new())),
        ];
        let dialog = Dialog { key: Key::new(&file, [ADD_HOOK]), title: msg!("cc-field-add-hook.title"), fields };
        let written = self.settings.iter().find(|settings| settings.source.path == file);
        let written = written.and_then(|settings| Some((settings, settings.written(&["disableAllHooks"])?)));
        let switch = Control::Switch(written.is_some_and(|(_, node)| node.as_bool() == Some(true)));
        vec![
            Field::new(dialog.key.clone(), "cc-field-add-hook", Control::Dialog(Box::new(dialog))),
            Field::new(Key::new(&file, ["disableAllHooks"]), "cc-field-disable-hooks", switch)
                .at(written.map(|(settings, node)| settings.source.locate(node.range.clone()))),
        ]
    }

    /// The list to add to, and the group that the dialog describes.
    pub fn new_hook(&self, values: &Value) -> Result<(Key, Value), Msg> {
        let text = |name| text_of(values, name);
        let event = Some(text("event")).filter(|event| !event.is_empty()).unwrap_or("PreToolUse");
        let facts = CATALOG.event(event);
        let file: FilePath = match text("agent") {
            "" => self.chosen_scope(values).file(self.managed_root),
            name => self.agent_file(name)?.location.file.clone(),
        };
        let condition = Rule::new(text("if").into(), List::Ask, Scope::Project, Location::start_of(file.clone()), 0);
        if text("command").is_empty() {
            return Err(msg!("cc-needs-command"));
        } else if !CATALOG.has_event(event) {
            return Err(msg!("cc-dead-event", event = event));
        } else if event == "SubagentStart" && !text("agent").is_empty() {
            return Err(msg!("cc-dead-own-start"));
        } else if matches!(Matcher::new(text("matcher")), Matcher::Invalid) {
            return Err(msg!("cc-dead-matcher-invalid", matcher = text("matcher")));
        } else if !text("if").is_empty() && !facts.is_about_tool() {
            return Err(msg!("cc-dead-if-no-tool", event = event));
        } else if !text("if").is_empty() && matches!(condition.form, Form::Malformed) {
            return Err(msg!("cc-dead-if-malformed", rule = text("if")));
        }
        let mut handler = json!({ "type": "command", "command": text("command") });
        for name in ["if", "onFailure"].into_iter().filter(|name| !text(name).is_empty()) {
            handler[name] = text(name).into();
        }
        if let Some(timeout) =
            values["timeout"].as_u64().filter(|timeout| *timeout > 0 && *timeout as f64 != DEFAULT_TIMEOUT)
        {
            handler["timeout"] = timeout.into();
        }
        let group = match text("matcher") {
            "" => json!({ "hooks": [handler] }),
            matcher => json!({ "matcher": matcher, "hooks": [handler] }),
        };
        Ok((Key::new(&file, ["hooks", event]), group))
    }

    pub fn preview_hook(&self, values: &Value) -> Vec<Remark> {
        let key = match self.new_hook(values) {
            Ok((key, _)) => key,
            Err(why) => {
                return vec![Remark::new(
                    if text_of(values, "command").is_empty() { Tone::Muted } else { Tone::Bad },
                    why,
                )];
            }
        };
        let (event, matcher) = (&key.path[1], Matcher::new(text_of(values, "matcher")));
        let facts = CATALOG.event(event);
        let taken: Vec<&str> = match facts.is_about_agent() {
            true => {
                self.agents.all().map(|agent| &*agent.name).filter(|name| matcher.takes(name) == Some(true)).collect()
            }
            false => self
                .roster()
                .names
                .iter()
                .map(|tool| &**tool)
                .filter(|tool| matcher.takes_tool(tool) == Some(true))
                .collect(),
        };
        let mut remarks = vec![Remark::new(Tone::Plain, msg!("cc-preview-file", file = &key.file))];
        if facts.is_about_tool() || facts.is_about_agent() {
            let tone = if taken.is_empty() { Tone::Caution } else { Tone::Good };
            remarks.push(Remark::new(tone, msg!("cc-preview-runs-for", names = Msg::names(taken))));
        }
        let blocking = if facts.exit_2_blocks { "cc-preview-exit-two" } else { "cc-preview-exit-two-idle" };
        remarks.push(Remark::new(Tone::Muted, msg!(blocking)));
        remarks.extend(self.outside_remark(&key.file));
        remarks
    }
}

fn on_failure(blocks: bool) -> Control {
    choice(if blocks { "block" } else { "" }, [("", msg!("cc-failure-goes-on")), ("block", msg!("cc-failure-blocks"))])
}

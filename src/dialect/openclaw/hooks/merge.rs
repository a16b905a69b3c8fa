//! How the results of a typed event's handlers merge. Each handler sees the original event, unless said otherwise.

use serde_json::{Map, Value};

use super::events::{Style, TOOL_CALL, Typed};
use crate::script::{Rules, Ruling};

/// What happens when two handlers return one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    First,
    Last,
    /// The last value, which the next handler sees.
    Latest,
    /// Texts and lists are joined.
    All,
    /// The names that every list has.
    Common,
    /// It decides something, and is not data.
    Nothing,
}

/// The fields that the runtime reads from a result. `None` where it takes any.
pub fn result_fields(event: &str) -> Option<&'static [(&'static str, Keep)]> {
    use Keep::{All, Common, First, Last, Latest, Nothing};
    Some(match event {
        TOOL_CALL => &[("params", Last), ("requireApproval", Nothing), ("block", Nothing), ("blockReason", Nothing)],
        "before_prompt_build" => &[
            ("systemPrompt", First),
            ("prependContext", All),
            ("appendContext", All),
            ("prependSystemContext", All),
            ("appendSystemContext", All),
            ("toolsAllow", Common),
        ],
        "agent_turn_prepare" | "heartbeat_prompt_contribution" => &[("prependContext", All), ("appendContext", All)],
        "before_model_resolve" => &[("modelOverride", First), ("providerOverride", First)],
        "message_sending" => {
            &[("content", Last), ("cancel", Nothing), ("cancelReason", Nothing), ("metadata", Nothing)]
        }
        "reply_payload_sending" => &[("payload", Latest), ("cancel", Nothing), ("reason", Nothing)],
        "before_install" => &[("findings", All), ("block", Nothing), ("blockReason", Nothing)],
        "subagent_delivery_target" => &[("origin", First)],
        "tool_result_persist" => &[("message", Latest)],
        "before_message_write" => &[("message", Latest), ("block", Nothing)],
        _ => return None,
    })
}

#[derive(Clone)]
pub struct Merge {
    typed: Option<&'static Typed>,
    arguments: Vec<Value>,
    merged: Map<String, Value>,
    asked: bool,
}

fn is_truthy(value: &Value) -> bool {
    !(value.is_null() || value == false || value == 0 || value == "")
}

impl Merge {
    /// Without `typed`, for an internal event.
    pub fn new(typed: Option<&'static Typed>, arguments: Vec<Value>) -> Self {
        Self { typed, arguments, merged: Map::new(), asked: false }
    }

    fn keep(&mut self, field: &str, keep: Keep, new: &Value) {
        let kept = match (keep, self.merged.get(field), new) {
            (Keep::Nothing, ..) | (_, _, Value::Null) | (Keep::First, Some(_), _) => return,
            (Keep::All, Some(Value::String(old)), Value::String(new)) if !old.is_empty() && !new.is_empty() => {
                format!("{old}\n\n{new}").into()
            }
            (Keep::All, Some(Value::Array(old)), Value::Array(new)) => old.iter().chain(new).cloned().collect(),
            (Keep::Common, Some(Value::Array(old)), Value::Array(new)) if !old.contains(&"*".into()) => {
                old.iter().filter(|name| new.contains(name) || new.contains(&"*".into())).cloned().collect()
            }
            _ => new.clone(),
        };
        if keep == Keep::Latest {
            self.arguments[0][field] = kept.clone();
        }
        self.merged.insert(field.to_owned(), kept);
    }

    /// To finalize beats to revise, which beats to continue.
    fn finalize(&mut self, result: &Value) {
        let rank = |action: &Value| ["continue", "revise", "finalize"].iter().position(|known| action == known);
        if rank(&result["action"]) > self.merged.get("action").and_then(rank) {
            self.merged = result.as_object().cloned().unwrap_or_default();
        }
    }
}

/// Anything but a bare `{ outcome: "pass" }` blocks the run.
fn gate(result: &Value) -> Ruling {
    match (result["outcome"].as_str(), result["reason"].as_str()) {
        (Some("pass"), _) if result.as_object().is_some_and(|fields| fields.len() == 1) => Ruling::GoOn,
        (Some("block"), Some(reason)) => Ruling::Block(Some(reason.to_owned())),
        _ => Ruling::Block(Some("before_agent_run returned an invalid decision".to_owned())),
    }
}

impl Rules for Merge {
    fn arguments(&self) -> Vec<Value> {
        self.arguments.clone()
    }

    fn data(&self) -> Value {
        let mut data = self.arguments[0].clone();
        for (field, value) in &self.merged {
            match (&mut data[field], value) {
                // The winning `params` are laid over the call's own.
                (Value::Object(old), Value::Object(new)) if field == "params" => old.extend(new.clone()),
                (_, _) if field == "params" => {}
                (slot, _) => *slot = value.clone(),
            }
        }
        data
    }

    fn merge(&mut self, result: Option<&Value>) -> Ruling {
        let (Some(typed), Some(result)) = (self.typed, result) else { return Ruling::GoOn };
        let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        match (&*typed.name, typed.style) {
            (_, Style::Claiming) if is_truthy(&result["handled"]) => return Ruling::Claim,
            ("before_agent_run", _) => return gate(result),
            ("before_agent_finalize", _) => self.finalize(result),
            ("resolve_exec_env", _) => self.merged.extend(result.as_object().cloned().unwrap_or_default()),
            // A request for approval freezes the parameters that it is about.
            _ if self.asked => {}
            (name, _) => {
                for (field, keep) in result_fields(name).unwrap_or_default() {
                    self.keep(field, *keep, &result[field]);
                }
            }
        }
        let stops = |field| result[field] == true || (typed.style == Style::Sync && is_truthy(&result[field]));
        if typed.stop_field().is_some_and(stops) {
            return Ruling::Block(["blockReason", "cancelReason", "reason"].iter().find_map(|it| text(&result[it])));
        }
        let approval = &result["requireApproval"];
        if typed.name == TOOL_CALL && !self.asked && is_truthy(approval) {
            self.asked = true;
            return Ruling::Ask(text(&approval["title"]).or_else(|| text(&approval["description"])));
        }
        Ruling::GoOn
    }

    fn passes_results_on(&self) -> bool {
        let fields = self.typed.and_then(|typed| result_fields(&typed.name)).unwrap_or_default();
        fields.iter().any(|(_, keep)| *keep == Keep::Latest)
    }
}

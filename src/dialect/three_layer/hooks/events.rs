//! The events of the format, and how their handlers' results merge.

use serde_json::{Map, Value, json};

use crate::dialect::three_layer::trial::{CLOSE, DISPATCH, FINISH, MEMORY, SESSION_CREATE, TOOL_RUN};
use crate::model::{Flow, PromptPart};
use crate::script::{Rules, Ruling};

pub struct Kind {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    pub flow: Flow,
    /// The built-in guards, as the ends of message ids.
    pub guards: &'static [&'static str],
}

const fn kind(name: &'static str, flow: Flow, guards: &'static [&'static str]) -> Kind {
    Kind { name, alias: None, flow, guards }
}

pub const PROMPT_BUILD: &str = "before_prompt_build";
pub const AGENT_END: &str = "agent_end";
/// The events that a request meets before the model answers.
pub const REQUEST_PATH: [&str; 5] =
    ["message:received", "message_received", "before_model_resolve", PROMPT_BUILD, "llm_input"];

/// In the order of the lifecycle.
pub static EVENTS: [Kind; 12] = [
    kind(SESSION_CREATE, Flow::Series, &["load-policy"]),
    kind("message:received", Flow::Void, &[]),
    kind("message_received", Flow::Void, &[]),
    kind("before_model_resolve", Flow::Series, &[]),
    kind(PROMPT_BUILD, Flow::Series, &[]),
    kind("llm_input", Flow::Void, &[]),
    Kind {
        alias: Some("subagent_spawning"),
        ..kind(DISPATCH, Flow::Series, &["may-spawn", "admitted", "depth", "concurrency", "has-tools", "turns"])
    },
    Kind {
        alias: Some("before_tool_call"),
        ..kind(TOOL_RUN, Flow::Series, &["runtime", "lists", "sandbox", "approval"])
    },
    kind(MEMORY, Flow::Series, &["shard"]),
    kind(FINISH, Flow::Series, &["take-back", "summary"]),
    kind(AGENT_END, Flow::Void, &[]),
    kind(CLOSE, Flow::Void, &["release"]),
];

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        EVENTS.iter().find(|kind| kind.is(name))
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name || self.alias == Some(name)
    }

    pub fn all_names() -> Vec<&'static str> {
        EVENTS.iter().flat_map(|kind| [Some(kind.name), kind.alias]).flatten().collect()
    }

    /// The event's own fields, for when the question does not give them.
    pub fn sample(&self, instructions: Option<PromptPart>) -> Value {
        if REQUEST_PATH.contains(&self.name) {
            return request(instructions);
        }
        json!({ "toolName": null, "targetId": "", "params": {}, "input": "" })
    }
}

/// The fields of a user's request to an agent with these instructions.
pub fn request(instructions: Option<PromptPart>) -> Value {
    json!({
        "user": { "id": "user" },
        "input": msg!("hook-sample-message"),
        "model": "default",
        "prompt": instructions.and_then(|part| part.text).unwrap_or_default(),
        "extraContext": "",
    })
}

/// The fields with which a handler ends the chain. They are not data.
pub const VERDICT_FIELDS: [&str; 3] = ["block", "blocked", "blockReason"];

/// The one object that a handler gets, with the earlier handlers' fields merged in.
#[derive(Clone)]
pub struct Context(pub Map<String, Value>);

impl Rules for Context {
    fn arguments(&self) -> Vec<Value> {
        vec![self.data()]
    }

    fn data(&self) -> Value {
        Value::Object(self.0.clone())
    }

    fn merge(&mut self, result: Option<&Value>) -> Ruling {
        let Some(result @ Value::Object(fields)) = result else { return Ruling::GoOn };
        if result["block"] == true || result["blocked"] == true {
            return Ruling::Block(result["blockReason"].as_str().map(str::to_owned));
        }
        self.0.extend(fields.clone().into_iter().filter(|(field, _)| !VERDICT_FIELDS.contains(&field.as_str())));
        Ruling::GoOn
    }

    fn passes_results_on(&self) -> bool {
        true
    }
}

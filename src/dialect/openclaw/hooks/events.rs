//! The events of both hook systems, and the data that they carry.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::dialect::openclaw::session::{Session, WEB_UI};
use crate::model::{Flow, OnFailure, Subject};
use crate::script::overlaid;

pub const TOOL_CALL: &str = "before_tool_call";
pub const PROMPT_EVENTS: [&str; 2] = ["agent_turn_prepare", "before_prompt_build"];

/// The events that one message meets, in order. The others follow them.
const REQUEST_PATH: &str = "gateway_start inbound_claim message_received before_dispatch reply_dispatch session_start \
    before_agent_reply before_model_resolve agent_turn_prepare before_prompt_build before_agent_run llm_input \
    model_call_started model_call_ended before_tool_call resolve_exec_env subagent_spawned subagent_progress \
    subagent_delivery_target subagent_ended after_tool_call tool_result_persist before_message_write llm_output \
    before_agent_finalize agent_end reply_payload_sending message_sending message_sent session_end";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Void,
    Modifying,
    Claiming,
    Sync,
    Evaluating,
}

/// An event of the plugins' typed hooks.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Typed {
    #[serde(skip)]
    pub name: String,
    #[serde(rename = "kind")]
    pub style: Style,
    on_error: String,
    pub default_timeout_ms: Option<u64>,
    pub needs_conversation_access: bool,
    pub prompt_injection: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Events {
    #[serde(rename = "typedHooks")]
    pub typed: IndexMap<String, Typed>,
    /// Each family, such as `command`, before its events.
    #[serde(rename = "internalHookEvents")]
    pub internal: Vec<String>,
}

pub static EVENTS: LazyLock<Events> = LazyLock::new(|| {
    let mut events: Events =
        serde_json::from_str(include_str!("../../../../assets/openclaw-catalog.json")).expect("the catalog is valid");
    events.typed.iter_mut().for_each(|(name, typed)| typed.name.clone_from(name));
    let place = |name: &str| REQUEST_PATH.split_whitespace().position(|it| it == name).unwrap_or(usize::MAX);
    events.typed.sort_by_cached_key(|name, _| place(name));
    let families: Vec<String> = events.internal.iter().map(|event| family(event).to_owned()).collect();
    events.internal.extend(families);
    events.internal.sort();
    events.internal.dedup();
    events
});

/// The part of an internal event's name to which a hook can subscribe as a whole.
pub fn family(event: &str) -> &str {
    event.split_once(':').map_or(event, |(family, _)| family)
}

impl Typed {
    pub fn flow(&self) -> Flow {
        match self.style {
            Style::Void => Flow::Void,
            Style::Modifying | Style::Sync => Flow::Series,
            Style::Claiming => Flow::FirstToClaim,
            Style::Evaluating => Flow::Parallel,
        }
    }

    pub fn on_failure(&self) -> OnFailure {
        if self.on_error == "block" { OnFailure::Blocks } else { OnFailure::GoesOn }
    }

    pub fn takes_matcher(&self) -> bool {
        matches!(&*self.name, TOOL_CALL | "after_tool_call")
    }

    /// The field of a result that ends the chain and stops what the event is about.
    pub fn stop_field(&self) -> Option<&'static str> {
        match &*self.name {
            TOOL_CALL | "before_install" | "before_message_write" => Some("block"),
            "message_sending" | "reply_payload_sending" => Some("cancel"),
            "before_agent_run" => Some("outcome"),
            _ => None,
        }
    }

    /// The event as a handler gets it. `input` is the tool's, if there is one, and otherwise the event's own fields.
    pub fn data(&self, tool: Option<&str>, input: &Value) -> Value {
        match tool.filter(|_| self.takes_matcher()) {
            Some(tool) => overlaid(self.sample(), &json!({ "toolName": tool, "params": overlaid(json!({}), input) })),
            None => overlaid(self.sample(), input),
        }
    }

    fn sample(&self) -> Value {
        let text = msg!("hook-sample-message");
        match &*self.name {
            TOOL_CALL | "after_tool_call" => json!({ "toolName": "", "params": {}, "toolCallId": "call" }),
            "before_model_resolve" | "before_agent_run" | "agent_turn_prepare" | "before_prompt_build" => {
                json!({ "prompt": text, "messages": [] })
            }
            "llm_input" => json!({ "prompt": text, "historyMessages": [], "imagesCount": 0 }),
            "agent_end" => json!({ "messages": [], "success": true }),
            "message_received" | "inbound_claim" | "before_dispatch" => json!({ "from": "user", "content": text }),
            "message_sending" | "message_sent" => json!({ "to": "user", "content": text }),
            "reply_payload_sending" => json!({ "payload": { "text": text } }),
            "tool_result_persist" | "before_message_write" => json!({ "message": { "role": "user", "content": text } }),
            _ => json!({}),
        }
    }
}

/// What only a running gateway knows. A handler that reads one of these cannot be judged from the files.
pub const LIVE_FIELDS: [&str; 9] = [
    "abortSignal",
    "context",
    "derivedPaths",
    "getSessionExtension",
    "hookInvocation",
    "result",
    "timestamp",
    "toolAuthority",
    "workspaceDir",
];

fn session_key(subject: &Subject) -> String {
    let rest = match (subject.depth.unwrap_or(0), &subject.channel, &subject.group) {
        (1.., ..) => "subagent:child".to_owned(),
        (_, Some(channel), Some(group)) => format!("{channel}:group:{group}"),
        _ => subject.session.clone().unwrap_or_else(|| "main".to_owned()),
    };
    format!("agent:{}:{rest}", subject.name())
}

/// A typed handler's second argument.
pub fn context(session: Session<'_>, tool: Option<&str>) -> Value {
    let (channel, sender) = (session.channel().unwrap_or(WEB_UI), &session.subject.sender);
    let mut context = json!({
        "agentId": session.agent.id,
        "sessionKey": session_key(session.subject),
        "sessionId": "session",
        "runId": "run",
        "channelId": channel,
        "toolName": tool,
    });
    if session.depth == 0 {
        context["requester"] =
            json!({ "channel": channel, "senderId": sender, "senderIsOwner": session.sender_is_owner() });
    }
    context
}

/// An internal handler's one argument.
pub fn internal(session: Session<'_>, event: &str) -> Value {
    let (family, action) = event.split_once(':').unwrap_or((event, ""));
    json!({ "type": family, "action": action, "sessionKey": session_key(session.subject), "messages": [] })
}

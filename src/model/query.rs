//! The questions that scripts and scenarios ask.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Action, Subject};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    #[serde(flatten)]
    pub question: Question,
    #[serde(flatten)]
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Question {
    Tools,
    Call(Call),
    Spawn {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<String>,
    },
    Valid,
    /// Several things done in a row, as in a scenario.
    Play {
        actions: Vec<Action>,
    },
    /// Which handlers an event calls.
    #[serde(alias = "hook-order")]
    Hooks(Firing),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub input: Value,
}

impl Call {
    pub fn new(tool: impl Into<String>, input: Value) -> Self {
        Self { tool: tool.into(), input }
    }
}

/// A lifecycle event, with the call that it concerns if there is one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Firing {
    pub event: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub input: Value,
}

//! Whose session a question is about.

use serde::{Deserialize, Serialize};

use crate::text::Msg;
use crate::workspace::Location;

/// An agent in a context. Each dialect reads the fields that it knows, and fills in the absent ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Subject {
    /// The agent; without it, the main one
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The agent that started it
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The agents further up, outermost first
    #[arg(long, value_delimiter = ',')]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<String>,
    /// 0 for a top-level session, n for an n-th level subagent
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// Whether the top-level session is the agent's main one
    #[arg(long, value_parser = ["main", "other"])]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The model, as provider/model
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// The channel that the message came from
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// The group on that channel; without it, a direct message
    #[arg(long, allow_hyphen_values = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The sender's id
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    /// The sender is an owner
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub owner: bool,
    /// The permission mode given on the runtime's command line
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// The tools that the configured MCP servers offer
    #[arg(long, value_delimiter = ',')]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mcp: Vec<String>,
}

impl Subject {
    pub fn agent(name: &str) -> Self {
        Self { agent: Some(name.to_owned()), ..Self::default() }
    }

    /// The agent's name, or `main` for a session that has none.
    pub fn name(&self) -> &str {
        self.agent.as_deref().unwrap_or("main")
    }

    /// The agent under those that started it: "main › report_sub".
    pub fn label(&self) -> Msg {
        let above = self.via.iter().chain(&self.parent).map(String::as_str);
        Msg::verbatim(above.chain([self.name()]).collect::<Vec<_>>().join(" › "))
    }
}

/// A row of the agent tree. An agent with several parents has a row under each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AgentNode {
    pub subject: Subject,
    pub label: Msg,
    pub indent: usize,
    /// What is special about it: built in, not admitted, not loaded.
    pub note: Option<Msg>,
    pub location: Option<Location>,
    /// It can be renamed and removed.
    pub editable: bool,
}

/// One choice of the context bar: the subjects that differ from the current one in one respect.
#[derive(Clone, Debug, PartialEq)]
pub struct ContextChoice {
    pub label: Msg,
    pub options: Vec<(Msg, Subject)>,
    pub selected: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkKind {
    Spawn,
    Message,
}

/// One agent can reach another.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub kind: LinkKind,
    pub from: Subject,
    /// The session that is reached: for a spawn, the child under this parent.
    pub to: Subject,
    pub location: Option<Location>,
}

/// Each agent of `from` can reach each agent of `to`.
#[derive(Clone, Debug, PartialEq)]
pub struct BroadLink {
    pub kind: LinkKind,
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub location: Option<Location>,
}

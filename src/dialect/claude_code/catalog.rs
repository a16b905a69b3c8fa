//! What the runtime has built in.

use std::sync::LazyLock;

use serde::Deserialize;

type IndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
type Names = Vec<&'static str>;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Catalog {
    pub tools_main: Names,
    pub tools_only_without_bash: Names,
    pub tools_background_subagent: Names,
    pub builtin_agents: IndexMap<&'static str, Names>,
    #[serde(rename = "tools_in_other_setups_docs")]
    pub tools_in_other_setups: Names,
    pub tool_aliases: IndexMap<&'static str, &'static str>,
    pub old_names_that_resolve_to_nothing: Names,
    #[serde(rename = "hook_handler_types_docs")]
    pub handler_types: Names,
    #[serde(rename = "hook_events_docs")]
    pub events: IndexMap<&'static str, EventFacts>,
    #[serde(rename = "hook_events_newer_than_docs")]
    pub newer_events: Names,
    #[serde(rename = "env_prefix_before_allowed_command")]
    pub variables: Tried,
    #[serde(rename = "write_in_accept_edits")]
    pub writes: Tried,
    #[serde(rename = "webfetch_without_rules")]
    pub hosts: Tried,
    #[serde(rename = "bash_without_rules")]
    pub commands: Tried,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Tried {
    pub allow: Names,
    pub ask: Names,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct EventFacts {
    pub matcher_field: Option<&'static str>,
    pub exit_2_blocks: bool,
    pub can_block: bool,
}

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../assets/claude-code-catalog.json")).expect("the catalog is valid")
});

impl Catalog {
    /// The tools that this build can offer.
    pub fn tools(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.tools_main.iter().chain(&self.tools_only_without_bash).copied()
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tools().any(|tool| tool == name)
    }

    /// It is a built-in tool here, or with another model or platform.
    pub fn knows_tool(&self, name: &str) -> bool {
        self.has_tool(name) || self.tools_in_other_setups.contains(&name)
    }

    pub fn canonical<'a>(&self, tool: &'a str) -> &'a str {
        self.tool_aliases.get(tool).copied().unwrap_or(tool)
    }

    /// The tool's name, then its older ones.
    pub fn spellings<'a>(&'a self, tool: &'a str) -> impl Iterator<Item = &'a str> {
        let aliases = self.tool_aliases.iter().filter(move |(_, name)| **name == tool).map(|(alias, _)| *alias);
        std::iter::once(tool).chain(aliases)
    }

    pub fn has_event(&self, name: &str) -> bool {
        self.events.contains_key(name) || self.newer_events.contains(&name)
    }

    pub fn event(&self, name: &str) -> EventFacts {
        self.events.get(name).copied().unwrap_or_default()
    }
}

impl EventFacts {
    pub fn is_about_tool(self) -> bool {
        self.matcher_field == Some("tool_name")
    }

    pub fn is_about_agent(self) -> bool {
        self.matcher_field == Some("agent_type")
    }
}

/// The input field that a tool's own rule syntax looks at.
pub fn main_field(tool: &str) -> Option<&'static str> {
    Some(match tool {
        "Bash" | "Monitor" | "PowerShell" => "command",
        "Read" | "Edit" | "Write" => "file_path",
        "NotebookEdit" => "notebook_path",
        "Grep" | "Glob" => "path",
        "WebFetch" => "url",
        "Agent" => "subagent_type",
        "Skill" => "skill",
        _ => return None,
    })
}

pub fn edits_files(tool: &str) -> bool {
    matches!(tool, "Edit" | "Write" | "NotebookEdit")
}

/// The tool whose scoped rules decide this one's calls.
pub fn governor(tool: &str) -> &str {
    match tool {
        "Monitor" => "Bash",
        "Write" | "NotebookEdit" | "MultiEdit" => "Edit",
        "Grep" | "Glob" => "Read",
        _ => tool,
    }
}

/// `mcp__db` for `mcp__db__query`, and for `mcp__db` itself.
pub fn mcp_server(tool: &str) -> Option<&str> {
    let rest = tool.strip_prefix("mcp__")?;
    Some(&tool[.."mcp__".len() + rest.as_bytes().array_windows().position(|pair| pair == b"__").unwrap_or(rest.len())])
}

//! One filter of the pipeline.

use std::sync::Arc;

use super::super::config::{Node, Read};
use super::super::session::Block;
use super::super::toolbox::{Entry, List, Toolbox, Tools, Use};
use crate::model::Layer;

/// In the order in which the runtime applies them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// A setting that keeps a tool from being built.
    Switch,
    Plugin,
    NotInSandbox,
    ReadOnlyWorkspace,
    NotInSubagent,
    Profile,
    ProviderProfile,
    Global,
    GlobalProvider,
    Agent,
    AgentProvider,
    Group,
    Sender,
    Sandbox,
    OwnerOnly,
    Subagent,
    Inherited,
    Selection,
}

impl Stage {
    /// Its name is the message `oc-stage-ID`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Switch => "switch",
            Self::Plugin => "plugin",
            Self::NotInSandbox => "not-in-sandbox",
            Self::ReadOnlyWorkspace => "read-only",
            Self::NotInSubagent => "not-in-subagent",
            Self::Profile => "profile",
            Self::ProviderProfile => "provider-profile",
            Self::Global => "global",
            Self::GlobalProvider => "global-provider",
            Self::Agent => "agent",
            Self::AgentProvider => "agent-provider",
            Self::Group => "group",
            Self::Sender => "sender",
            Self::Sandbox => "sandbox",
            Self::OwnerOnly => "owner-only",
            Self::Subagent => "subagent",
            Self::Inherited => "inherited",
            Self::Selection => "selection",
        }
    }

    pub fn is_profile(self) -> bool {
        matches!(self, Self::Profile | Self::ProviderProfile)
    }

    /// It decides whether a tool is built, and is no rule that a child inherits.
    pub fn builds(self) -> bool {
        use Stage::*;
        matches!(self, Switch | Plugin | NotInSandbox | ReadOnlyWorkspace | NotInSubagent | Selection)
    }
}

pub struct Gate<'a> {
    pub stage: Stage,
    pub layer: Layer,
    /// The block whose lists take new entries, or the switch.
    pub path: Vec<String>,
    /// The setting that puts this gate there.
    pub cause: Option<&'a Node>,
    /// A tool must match one of these lists, unless there are none.
    pub allow: Vec<List<'a>>,
    pub deny: Vec<List<'a>>,
    /// It lets through only what it lists, so that a child is held to its parent's tools.
    pub restricts: bool,
    pub allowed: Arc<Tools>,
    pub denied: Arc<Tools>,
}

/// A list that is written and has entries.
pub fn filled(list: Option<&Node>) -> Option<List<'_>> {
    list.map(List::Written).filter(|list| !list.is_empty())
}

pub fn has_star(lists: &[List<'_>]) -> bool {
    lists.iter().flat_map(|list| list.entries()).any(|entry| entry.text == "*")
}

impl<'a> Gate<'a> {
    pub fn new(toolbox: &Toolbox, stage: Stage, layer: Layer, allow: Vec<List<'a>>, deny: Vec<List<'a>>) -> Self {
        let union = |lists: &[List<'_>], purpose| {
            let sets = lists.iter().filter(|list| !list.is_empty()).map(|list| toolbox.of_list(*list, purpose));
            let united = sets.reduce(|mut tools, more| {
                Arc::make_mut(&mut tools).union_with(&more);
                tools
            });
            united.unwrap_or_else(|| toolbox.nothing.clone())
        };
        let allowed = if allow.is_empty() { toolbox.everything.clone() } else { union(&allow, Use::Allow) };
        let restricts = !allowed[toolbox.unnamed()] || !allow.is_empty() && !has_star(&allow);
        let denied = union(&deny, Use::Deny);
        Self { stage, layer, path: Vec::new(), cause: None, allow, deny, restricts, allowed, denied }
    }

    pub fn removing(toolbox: &Toolbox, stage: Stage, layer: Layer, tools: &'static [&'static str]) -> Self {
        Self::new(toolbox, stage, layer, Vec::new(), vec![List::BuiltIn(tools)])
    }

    /// A block of `allow`, `alsoAllow` and `deny`.
    pub fn of_block(toolbox: &Toolbox, stage: Stage, layer: Layer, block: Block<'a>) -> Self {
        let also = filled(block.node.get("alsoAllow"));
        let allow = match (block.node.get("allow").list(), also) {
            (Some(list), _) if !List::Written(list).is_empty() => {
                [List::Written(list)].into_iter().chain(also).collect()
            }
            (Some(_), Some(also)) => vec![List::BuiltIn(&["*"]), also],
            _ => Vec::new(),
        };
        let deny = filled(block.node.get("deny")).into_iter().collect();
        Self::new(toolbox, stage, layer, allow, deny).from(block.path, Some(block.node))
    }

    #[must_use]
    pub fn from(self, path: Vec<String>, cause: Option<&'a Node>) -> Self {
        Self { path, cause, ..self }
    }

    pub fn passes(&self, tool: usize) -> bool {
        self.allowed[tool] && !self.denied[tool]
    }

    /// The entries of its lists that match a tool.
    pub fn matching(&self, toolbox: &Toolbox, tool: usize, purpose: Use) -> impl Iterator<Item = Entry<'a>> {
        let lists = if purpose == Use::Deny { &self.deny } else { &self.allow };
        let lists = lists.iter().filter(move |list| toolbox.of_list(**list, purpose)[tool]);
        lists.flat_map(|list| list.entries()).filter(move |entry| toolbox.entry_matches(entry.text, tool, purpose))
    }
}

//! The config as the runtime sees it once loaded: included, filled in, with one shape of roster.

mod include;
mod node;
mod roster;
mod variables;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use include::in_project;
pub use node::{Kind, Node, Read, Spot, Text};
pub use roster::{MAX_AGENTS, is_agent_id};
pub use variables::{assignments, env_file};

use crate::model::Finding;
use crate::workspace::{FilePath, Location, Snapshot, Source};

pub fn main_file() -> FilePath {
    FilePath::project("openclaw.json")
}

/// A reason for the runtime to refuse the config.
#[derive(Clone)]
pub struct Problem {
    /// Dotted; empty for the config as a whole.
    pub path: String,
    pub finding: Finding,
}

pub struct Config {
    pub root: Node,
    /// The main file, then those that it includes.
    pub sources: Vec<Arc<Source>>,
    /// What went wrong while loading.
    pub problems: Vec<Problem>,
    /// The fault in the first file of which nothing could be read. What that file would stop is unknown.
    pub unread: Option<Location>,
    /// The variables that were taken from this machine's environment.
    pub personal: Vec<String>,
    pub has_unset_variables: bool,
    /// The first agent past [`MAX_AGENTS`]. Such a config is shown in part, and not validated.
    pub left_out: Option<Location>,
    /// Where each agent stands in the roster, by its id in lower case.
    roster: FxHashMap<String, usize>,
    /// Where the first agent that is marked as the default stands.
    marked: Option<usize>,
}

/// An agent of the roster, or the `main` that stands in for an empty one.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub id: &'a str,
    pub node: Option<&'a Node>,
}

impl<'a> Read<'a> for Agent<'a> {
    fn node(self) -> Option<&'a Node> {
        self.node
    }
}

impl<'a> Read<'a> for &'a Config {
    fn node(self) -> Option<&'a Node> {
        Some(&self.root)
    }
}

impl Agent<'_> {
    /// The path of one of its settings.
    pub fn path(self, dotted: &str) -> Vec<String> {
        let keys = ["agents", "entries", self.id].into_iter().chain(dotted.split('.').filter(|key| !key.is_empty()));
        keys.map(str::to_owned).collect()
    }

    pub fn location(self) -> Location {
        self.node.map_or_else(|| Location::start_of(main_file()), Node::key_location)
    }
}

/// The keys of a dotted path.
pub fn path(dotted: &str) -> Vec<String> {
    dotted.split('.').map(str::to_owned).collect()
}

/// A path with one more key.
pub fn below(path: &[String], key: &str) -> Vec<String> {
    path.iter().cloned().chain([key.to_owned()]).collect()
}

impl Config {
    pub fn load(files: &Snapshot) -> Self {
        let mut reader = include::Reader::new(files);
        let mut root = reader.main(&main_file());
        let mut problems: Vec<Problem> = reader.problems.into_values().collect();
        let mut variables = variables::Variables::new(files, &root);
        // An escape can spell `$` too.
        if reader.sources.values().any(|source| source.text.contains("${") || source.text.contains('\\')) {
            variables.fill(&mut root);
        }
        roster::convert(&mut root, &mut problems);
        let left_out = roster::limit(&mut root);
        let ids = root.at("agents.entries").members().map(|(id, _)| id.to_lowercase());
        let roster = ids.zip(0..).collect();
        let marked = root.at("agents.entries").members().position(|(_, agent)| agent.get("default").is_on());
        let has_unset_variables = variables.any_unset;
        let (sources, personal) = (reader.sources.into_values().collect(), variables.personal.into_iter().collect());
        Self { root, sources, problems, unread: reader.unread, personal, has_unset_variables, left_out, roster, marked }
    }

    fn entries(&self) -> &[(Arc<str>, Node)] {
        match self.at("agents.entries").map(|entries| &entries.kind) {
            Some(Kind::Object(entries)) => entries,
            _ => &[],
        }
    }

    pub fn agents(&self) -> impl Iterator<Item = Agent<'_>> {
        let implied = self.roster.is_empty().then_some(Agent { id: "main", node: None });
        self.entries().iter().map(|(id, node)| Agent { id, node: Some(node) }).chain(implied)
    }

    pub fn agent_count(&self) -> usize {
        self.entries().len().max(1)
    }

    pub fn agent(&self, id: &str) -> Option<Agent<'_>> {
        let id = id.trim().to_lowercase();
        if self.roster.is_empty() {
            return self.agents().find(|agent| agent.id == id);
        }
        self.agent_at(*self.roster.get(&id)?)
    }

    fn agent_at(&self, index: usize) -> Option<Agent<'_>> {
        self.entries().get(index).map(|(id, node)| Agent { id, node: Some(node) })
    }

    /// The agent that answers where nothing names one.
    pub fn default_agent(&self) -> Option<Agent<'_>> {
        if self.agent_count() == 1 { self.agents().next() } else { self.agent_at(self.marked?) }
    }

    /// The same, but a roster that is refused for naming no default falls back on its first agent, as it once did.
    pub fn fallback_agent(&self) -> Option<Agent<'_>> {
        self.default_agent().or_else(|| self.agents().next().filter(|_| self.at("agents.ownership").is_none()))
    }

    /// The agent that a question without one is about.
    pub fn first_agent(&self) -> Agent<'_> {
        let first = self.default_agent().or_else(|| self.agent("main")).or_else(|| self.agents().next());
        first.unwrap_or(Agent { id: "main", node: None })
    }

    /// An agent's own setting, or else the one that it takes from `agents.defaults` or the global `tools`.
    pub fn setting<'a>(&'a self, agent: Agent<'a>, dotted: &str) -> Option<&'a Node> {
        let shared = if dotted.starts_with("tools.") { self.node() } else { self.at("agents.defaults") };
        agent.at(dotted).or_else(|| shared.at(dotted))
    }

    /// The value at a path whose keys may hold dots. A key that is a number indexes a list.
    pub fn lookup(&self, path: &[String]) -> Option<&Node> {
        let in_roster = path.get(2).filter(|_| path[0] == "agents" && path[1] == "entries");
        let agent = in_roster.and_then(|id| self.agent(id).filter(|agent| agent.id == id)?.node);
        let (start, rest) = agent.map_or((&self.root, path), |agent| (agent, &path[3..]));
        rest.iter().try_fold(start, |node, key| node.get(key).or_else(|| node.items().get(key.parse::<usize>().ok()?)))
    }
}

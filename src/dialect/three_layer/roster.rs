//! The agents, and the chains along which they start each other.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::ThreeLayer;
use super::config::Layout;
use super::rule_file::{List, RuleFile};
use super::settings::{ADMITTED, DEPTH, Setting};
use crate::model::Subject;
use crate::workspace::{Location, Snapshot};

pub const MAIN: &str = "main";
pub const MAX_AGENTS: usize = 20_000;
/// Past this many rows, the subagents of an agent with several parents are listed under only one of them.
pub const MAX_CHAINS: usize = 50_000;
/// How many agents a chain in the tree can hold.
pub const MAX_CHAIN_LENGTH: usize = 32;

/// Sorted by name.
pub type Agents = IndexMap<Arc<str>, Arc<Agent>, FxBuildHasher>;

pub struct Agent {
    pub name: Arc<str>,
    /// `AGENTS.md`.
    pub as_parent: RuleFile,
    /// `rules.md` and `TOOLS.md`.
    pub as_subagent: [RuleFile; 2],
}

impl Agent {
    fn new(name: &str, layout: &Layout, open: impl Fn(crate::workspace::FilePath) -> RuleFile) -> Self {
        let [as_parent, rules, tools] = layout.patterns().map(|pattern| pattern.of(name));
        let tools = if tools == rules { RuleFile::missing(tools) } else { open(tools) };
        Self { name: name.into(), as_parent: open(as_parent), as_subagent: [open(rules), tools] }
    }

    pub fn without_files(name: &str, layout: &Layout) -> Self {
        Self::new(name, layout, RuleFile::missing)
    }

    pub fn files(&self) -> impl Iterator<Item = &RuleFile> {
        std::iter::once(&self.as_parent).chain(&self.as_subagent)
    }

    pub fn has_subagent_rules(&self) -> bool {
        self.as_subagent.iter().any(RuleFile::exists)
    }

    /// An `AGENTS.md` of prose alone, beside a subagent's rules, is only that subagent's prompt.
    pub fn is_parent(&self) -> bool {
        self.as_parent.has_keys() || self.as_parent.exists() && !self.has_subagent_rules()
    }

    /// A setting of the subagent layer, from both its files.
    pub fn lists(&self, setting: &'static Setting) -> impl Iterator<Item = List<'_>> {
        self.as_subagent.iter().flat_map(move |file| file.lists(setting))
    }

    /// Where it admits a subagent.
    pub fn admission(&self, name: &str) -> Option<Location> {
        let everywhere = self.as_parent.lists(&ADMITTED).all(|list| list.has(name));
        self.as_parent.list(&ADMITTED).filter(|_| everywhere)?.find(name)
    }

    pub fn location(&self) -> Option<Location> {
        self.as_subagent.iter().chain([&self.as_parent]).find(|file| file.exists()).map(RuleFile::start)
    }
}

/// A name that stays one part of a path.
pub fn is_agent_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(|sign: char| sign.is_control() || "/\\:*?\"<>|".contains(sign))
}

/// The agents, and whether there were too many. `known` has those whose files are as they were before an edit.
pub fn read(files: &Snapshot, layout: &Layout, known: impl Fn(&str) -> Option<Arc<Agent>>) -> (Agents, bool) {
    let mut names = layout.candidates(files);
    names.retain(|name| is_agent_name(name));
    let open = |name: &String| {
        known(name).unwrap_or_else(|| Agent::new(name, layout, |path| RuleFile::read(files, path)).into())
    };
    let has_file =
        |agent: &Arc<Agent>| agent.files().zip(layout.patterns()).any(|(file, at)| file.exists() && at.is_personal());
    let mut agents: Agents =
        names.iter().take(MAX_AGENTS).map(open).filter(has_file).map(|agent| (agent.name.clone(), agent)).collect();

    let admitted = agents.values().flat_map(|agent| agent.as_parent.words(&ADMITTED)).map(|word| &word.text);
    let mut unwritten: BTreeSet<Arc<str>> =
        admitted.filter(|name| !agents.contains_key(*name) && is_agent_name(name)).cloned().collect();
    if !agents.values().any(|agent| agent.is_parent()) && !agents.contains_key(MAIN) {
        unwritten.insert(MAIN.into());
    }
    let overfull = names.len() > MAX_AGENTS || agents.len() + unwritten.len() > MAX_AGENTS;
    for name in unwritten.into_iter().take(MAX_AGENTS) {
        agents.insert(name.clone(), Agent::without_files(&name, layout).into());
    }
    agents.sort_keys();
    (agents, overfull)
}

/// A chain of agents, outermost first.
pub type Row = Vec<Arc<str>>;

#[derive(Default)]
pub struct Tree {
    /// Each chain comes after its parent's.
    pub rows: Vec<Row>,
    /// For each agent, its shortest row, and whether the guards let that chain start.
    shortest: FxHashMap<Arc<str>, (usize, OnceLock<bool>)>,
    /// Some chains that could start are left out.
    pub pruned: bool,
}

impl Tree {
    pub fn row_of(&self, agent: &str) -> Option<&Row> {
        self.shortest.get(agent).map(|(index, _)| &self.rows[*index])
    }

    /// Where to keep whether a chain can start, if it is the shortest to its agent.
    pub fn starts<'a>(&self, agent: &str, chain: impl Iterator<Item = &'a Agent>) -> Option<&OnceLock<bool>> {
        let (index, starts) = self.shortest.get(agent)?;
        self.rows[*index].iter().eq(chain.map(|agent| &agent.name)).then_some(starts)
    }

    fn push(&mut self, row: &[Arc<str>]) {
        if let Some(name) = row.last().filter(|name| self.row_of(name).is_none_or(|known| known.len() > row.len())) {
            self.shortest.insert(name.clone(), (self.rows.len(), OnceLock::new()));
        }
        self.rows.push(row.to_vec());
    }

    /// Below the depth limit each chain is followed; past it, each agent is opened once, so that none is lost.
    fn grow(&mut self, policy: &ThreeLayer, row: &mut Row, agent: &Agent, depth_limit: u64) {
        let is_new = self.row_of(&agent.name).is_none();
        row.push(agent.name.clone());
        self.push(row);
        let can_spawn = row.len() as u64 <= depth_limit;
        if row.len() < MAX_CHAIN_LENGTH && (is_new || can_spawn && self.rows.len() < MAX_CHAINS) {
            for child in policy.children(agent) {
                if !row.contains(&child.name) {
                    self.grow(policy, row, child, depth_limit);
                }
            }
        } else if can_spawn && !self.pruned {
            self.pruned = policy.children(agent).any(|child| !row.contains(&child.name));
        }
        row.pop();
    }
}

pub fn subject_of(chain: &[impl AsRef<str>]) -> Subject {
    let mut via: Vec<String> = chain.iter().map(|name| name.as_ref().to_owned()).collect();
    let (agent, parent) = (via.pop(), via.pop());
    Subject { agent, parent, via, ..Subject::default() }
}

impl ThreeLayer {
    pub(super) fn agent(&self, name: &str) -> &Agent {
        self.agents.get(name).map_or(&self.nobody, Arc::as_ref)
    }

    /// The subagents that an agent admits, each once, as it lists them.
    pub(super) fn children<'a>(&'a self, agent: &'a Agent) -> impl Iterator<Item = &'a Agent> {
        let mut lists = agent.as_parent.lists(&ADMITTED);
        let (names, repeated) =
            (lists.next().into_iter().flat_map(|list| list.entry.distinct()), Vec::from_iter(lists));
        names
            .filter(move |name| repeated.iter().all(|list| list.has(name)))
            .filter_map(|name| self.agents.get(name))
            .map(Arc::as_ref)
    }

    pub(super) fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let admitted: FxHashSet<&str> =
                self.agents.values().flat_map(|agent| self.children(agent)).map(|child| &*child.name).collect();
            let is_stray =
                |agent: &&Agent| !agent.is_parent() && !admitted.contains(&*agent.name) && *agent.name != *MAIN;
            let (strays, mut others): (Vec<&Agent>, Vec<&Agent>) =
                self.agents.values().map(Arc::as_ref).partition(is_stray);
            // Where agents admit each other in a ring, the one least like a subagent heads it.
            others.sort_by_key(|agent| {
                let name = &*agent.name;
                (admitted.contains(name), !agent.is_parent(), agent.has_subagent_rules(), name != MAIN)
            });
            let (mut tree, depth_limit) = (Tree::default(), self.global_value(&DEPTH).count());
            for root in others {
                if tree.row_of(&root.name).is_none() {
                    let is_first = tree.rows.is_empty();
                    tree.grow(self, &mut Vec::new(), root, depth_limit);
                    for stray in strays.iter().filter(|_| is_first) {
                        tree.push(&[root.name.clone(), stray.name.clone()]);
                    }
                }
            }
            tree
        })
    }

    /// Each parent with each subagent that it admits, by the shortest chain to that parent.
    pub(super) fn pairs(&self) -> impl Iterator<Item = &Row> {
        let tree = self.tree();
        tree.rows.iter().filter(move |row| match row.as_slice() {
            [.., parent, child] => {
                tree.row_of(parent).is_some_and(|above| above[..] == row[..row.len() - 1])
                    && self.agent(parent).admission(child).is_some()
            }
            _ => false,
        })
    }
}

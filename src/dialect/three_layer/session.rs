//! An agent with the agents above it, and the lists and settings that bind it there.

use std::sync::Arc;

use super::roster::{self, Agent};
use super::rule_file::List;
use super::settings::{
    ALLOWLIST, APPROVAL, BLOCKLIST, CREDENTIALS, DELEGATED, GLOBAL_BLOCKLIST, OWN_SHARDS, OWN_TOOLS, Reading, SHARD,
    STRIP_SECRETS, Setting, WITHHELD,
};
use super::{SPAWN_TOOLS, ThreeLayer};
use crate::model::{Layer, Region, Subject};

/// A list that a tool must get past.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub list: List<'a>,
    /// A blocklist stops what it names; an allowlist, all else.
    pub blocks: bool,
    pub layer: Layer,
    /// The agent whose file holds it.
    pub owner: &'a str,
}

impl Gate<'_> {
    pub fn passes(&self, tool: &str) -> bool {
        self.list.has(tool) != self.blocks
    }
}

#[derive(Clone)]
pub struct Session<'a> {
    pub policy: &'a ThreeLayer,
    pub agent: &'a Agent,
    /// Outermost first.
    pub above: Vec<&'a Agent>,
    /// Outermost first.
    pub gates: Vec<Gate<'a>>,
}

impl ThreeLayer {
    pub(super) fn session(&self, subject: &Subject) -> Session<'_> {
        let above = subject.via.iter().chain(&subject.parent).map(|name| self.agent(name));
        Session::new(self, above.collect(), self.agent(subject.name()))
    }

    pub(super) fn session_at(&self, row: &[Arc<str>]) -> Session<'_> {
        let mut chain: Vec<&Agent> = row.iter().map(|name| self.agent(name)).collect();
        let agent = chain.pop().unwrap_or(&self.nobody);
        Session::new(self, chain, agent)
    }
}

impl<'a> Session<'a> {
    pub fn new(policy: &'a ThreeLayer, above: Vec<&'a Agent>, agent: &'a Agent) -> Self {
        let mut gates = Vec::new();
        let mut add = |lists: &mut dyn Iterator<Item = List<'a>>, blocks, layer, owner: &'a str| {
            gates.extend(lists.map(|list| Gate { list, blocks, layer, owner }));
        };
        if !above.is_empty() {
            add(&mut policy.global.lists(&GLOBAL_BLOCKLIST), true, Layer::Left, "");
        }
        for (depth, member) in above.iter().copied().chain([agent]).enumerate() {
            let is_parent = depth < above.len();
            let layer = if is_parent || depth == 0 { Layer::Middle } else { Layer::Right };
            if depth > 0 {
                add(&mut member.lists(&ALLOWLIST), false, layer, &member.name);
                add(&mut member.lists(&BLOCKLIST), true, layer, &member.name);
            }
            add(&mut member.as_parent.lists(&OWN_TOOLS), false, layer, &member.name);
            if is_parent {
                add(&mut member.as_parent.lists(&DELEGATED), false, layer, &member.name);
                add(&mut member.as_parent.lists(&WITHHELD), true, layer, &member.name);
            }
        }
        Self { policy, agent, above, gates }
    }

    pub fn child(&self, agent: &'a Agent) -> Self {
        Self::new(self.policy, self.chain().collect(), agent)
    }

    pub fn parent(&self) -> Option<Self> {
        let (parent, above) = self.above.split_last()?;
        Some(Self::new(self.policy, above.to_vec(), parent))
    }

    pub fn name(&self) -> &'a str {
        &self.agent.name
    }

    pub fn depth(&self) -> usize {
        self.above.len()
    }

    pub fn is_subagent(&self) -> bool {
        !self.above.is_empty()
    }

    /// Outermost first, ending with its own agent.
    pub fn chain(&self) -> impl Iterator<Item = &'a Agent> {
        self.above.iter().copied().chain([self.agent])
    }

    pub fn subject(&self) -> Subject {
        roster::subject_of(&self.chain().map(|agent| &agent.name).collect::<Vec<_>>())
    }

    pub fn region(&self, tool: &str) -> Region {
        let stopping = self.gates.iter().filter(|gate| !gate.passes(tool));
        stopping.fold(Region::CENTRE, |region, gate| region.with(gate.layer, false))
    }

    pub fn has(&self, tool: &str) -> bool {
        self.gates.iter().rev().all(|gate| gate.passes(tool))
    }

    /// No allowlist narrows it.
    pub fn is_unbounded(&self) -> bool {
        self.gates.iter().all(|gate| gate.blocks)
    }

    /// The tools that pass every gate, in no order and perhaps more than once.
    fn passing(&self) -> impl Iterator<Item = &'a Arc<str>> {
        let allowlists = self.gates.iter().filter(|gate| !gate.blocks).map(|gate| gate.list.entry);
        let shortest = allowlists.min_by_key(|entry| entry.items.len());
        let all = if shortest.is_none() { &self.policy.named_tools().names[..] } else { &[] };
        let listed = shortest.into_iter().flat_map(|entry| entry.words()).map(|word| &word.text);
        listed.chain(all).filter(|tool| self.has(tool))
    }

    /// Sorted. If it is unbounded, those that the project names.
    pub fn effective(&self) -> Vec<&'a str> {
        let mut tools: Vec<&str> = self.passing().map(|tool| &**tool).collect();
        tools.sort_unstable();
        tools.dedup();
        tools
    }

    pub fn has_no_tools(&self) -> bool {
        !self.is_unbounded() && self.passing().next().is_none()
    }

    /// The approval lists that bind it, each with its owner.
    pub fn approvals(&self) -> impl Iterator<Item = (&'a Agent, List<'a>)> {
        self.chain().flat_map(|agent| agent.as_parent.lists(&APPROVAL).map(move |list| (agent, list)))
    }

    pub fn needs_approval(&self, tool: &str) -> bool {
        self.approvals().any(|(_, list)| list.has(tool))
    }

    /// Its first tool that does not start an agent, and needs approval or does not.
    pub fn first_tool(&self, needing_approval: bool) -> Option<&'a str> {
        let fits = |tool: &&str| !SPAWN_TOOLS.contains(tool) && self.needs_approval(tool) == needing_approval;
        self.passing().map(|tool| &**tool).filter(fits).min()
    }

    /// An isolation setting, as it holds for this subagent.
    pub fn value(&self, setting: &'static Setting) -> Reading {
        self.policy.value(setting, &self.agent.as_subagent)
    }

    /// The setting that keeps secrets from it, if one does.
    pub fn secrets_kept_by(&self) -> Option<Reading> {
        [&STRIP_SECRETS, &CREDENTIALS].into_iter().map(|setting| self.value(setting)).find(|value| value.rank == 0)
    }

    /// Its memory. A top-level agent's goes by the agent's name.
    pub fn shard(&self) -> Reading {
        let written = self.value(&SHARD);
        let named = |text: &str| Reading { text: text.into(), ..SHARD.by_default() };
        if !self.is_subagent() {
            named(self.name())
        } else if !written.text.is_empty() {
            written
        } else if let Some(parent) = self.value(&OWN_SHARDS).is("false").then(|| self.parent()).flatten() {
            Reading { location: self.value(&OWN_SHARDS).location, ..parent.shard() }
        } else {
            named(&own_shard(self.name()))
        }
    }
}

pub fn own_shard(agent: &str) -> String {
    format!("subagent/{agent}")
}

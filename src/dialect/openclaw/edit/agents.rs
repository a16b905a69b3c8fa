//! Adds, renames and removes agents, with the settings that name them.

use serde_json::json;

use super::super::config::{Agent, Config, Node, Read, is_agent_id, path};
use super::draft::{Draft, slots};
use crate::text::Msg;

/// A setting that names an agent.
struct Reference<'a> {
    node: &'a Node,
    /// It is one entry of a list, which can do without it.
    listed: bool,
}

fn references<'a>(config: &'a Config, id: &str) -> Vec<Reference<'a>> {
    let mut found = Vec::new();
    config.root.walk(&mut Vec::new(), &mut |keys, node| {
        let listed = match keys {
            [.., "allowAgents" | "allowedAgentIds" | "agentFilter"] | ["tools", "agentToAgent", "allow"] => true,
            ["broadcast", peer, ..] if *peer != "strategy" => true,
            [.., "agentId" | "defaultAgentId"] => false,
            _ => return,
        };
        if node.text().is_some_and(|text| text.trim().eq_ignore_ascii_case(id)) {
            found.push(Reference { node, listed });
        }
    });
    found
}

fn existing<'a>(config: &'a Config, id: &str) -> Result<Agent<'a>, Msg> {
    config.agent(id).ok_or_else(|| msg!("oc-spawn-no-such-agent", agent = id))
}

impl Draft {
    fn check_free(&self, id: &str) -> Result<(), Msg> {
        match self.config.agent(id) {
            _ if !is_agent_id(id) => Err(msg!("oc-bad-agent-id", agent = id)),
            Some(_) => Err(msg!("oc-roster-repeated", agent = id)),
            None => Ok(()),
        }
    }

    /// An agent that was alone stays the one that answers by default.
    pub fn add_agent(&mut self, id: &str, parent: Option<&str>) -> Result<(), Msg> {
        self.check_free(id)?;
        let first = self.config.first_agent();
        if self.config.agent_count() == 1 && self.config.at("agents.ownership").is_none() {
            self.set(&first.path("default"), &json!(true))?;
        }
        self.ensure(&Agent { id, node: None }.path(""))?;
        match parent {
            Some(parent) => self.add(&existing(&self.config, parent)?.path("subagents.allowAgents"), id),
            None => Ok(()),
        }
    }

    pub fn rename_agent(&mut self, from: &str, to: &str) -> Result<(), Msg> {
        self.check_free(to)?;
        self.ensure(&existing(&self.config, from)?.path(""))?;
        let keys = existing(&self.config, from)?.node.into_iter().flat_map(slots);
        let keys = keys.filter(|spot| !spot.source.text[spot.range.clone()].starts_with('{'));
        let named = references(&self.config, from).into_iter().map(|reference| reference.node.spot.clone());
        self.respell(&keys.chain(named).collect::<Vec<_>>(), to)
    }

    pub fn remove_agent(&mut self, id: &str) -> Result<(), Msg> {
        let config = &self.config;
        let agent = existing(config, id)?;
        if config.agent_count() == 1 {
            return Err(msg!("oc-edit-last-agent"));
        }
        let own = agent.node.map(|node| node.location());
        let is_own = |node: &Node| {
            own.as_ref()
                .is_some_and(|own| own.file == node.spot.source.path && own.range.contains(&node.spot.range.start))
        };
        let references = references(config, id);
        // Without its binding, a conversation would fall to another agent, which may have more tools.
        if let Some(route) = references.iter().find(|reference| !reference.listed && !is_own(reference.node)) {
            return Err(msg!("oc-edit-agent-in-use", agent = id, place = &route.node.location()));
        }
        let peers = config.at("tools.agentToAgent.allow");
        let only_peer = peers.texts().all(|peer| peer.eq_ignore_ascii_case(id));
        let stays = |node: &Node| only_peer && peers.items().iter().any(|peer| std::ptr::eq(peer, node));
        let listed = references.iter().filter(|reference| reference.listed && !stays(reference.node));
        let spots: Vec<_> = listed.map(|reference| reference.node.slot.clone()).collect();
        let (place, was_default) = (agent.path(""), agent.get("default").is_on());
        self.delete(&spots)?;
        self.unset(&place)?;
        if was_default && self.config.agent_count() > 1 && self.config.default_agent().is_none() {
            self.set(&path("agents.ownership"), &json!("explicit"))?;
        }
        Ok(())
    }

    /// A roster has one default agent or explicit ownership, never both.
    pub fn set_default_agent(&mut self, id: &str) -> Result<(), Msg> {
        let marks = self.config.agents().filter_map(|agent| agent.get("default"));
        self.delete(&marks.flat_map(slots).collect::<Vec<_>>())?;
        match self.config.agent(id).map(|agent| agent.path("default")) {
            Some(mark) => self.unset(&path("agents.ownership")).and_then(|()| self.set(&mark, &json!(true))),
            None => self.set(&path("agents.ownership"), &json!("explicit")),
        }
    }
}

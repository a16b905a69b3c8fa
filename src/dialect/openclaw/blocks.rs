//! Finds every block of a kind, wherever the config holds one.

use super::config::{Config, Read, path};
use super::session::Block;

impl Config {
    /// The root, then each agent: what holds a `tools` block.
    pub fn owners(&self) -> impl Iterator<Item = Block<'_>> {
        let agents = self.agents().filter_map(|agent| Some(Block { node: agent.node?, path: agent.path("") }));
        Block::at(self, Vec::new()).into_iter().chain(agents)
    }

    pub fn sandboxes(&self) -> impl Iterator<Item = Block<'_>> {
        let own = self.owners().skip(1).filter_map(|agent| agent.child("sandbox"));
        Block::at(self, path("agents.defaults.sandbox")).into_iter().chain(own)
    }

    /// Every block of `allow`, `alsoAllow` and `deny` that names tools.
    pub fn rule_blocks(&self) -> Vec<Block<'_>> {
        let mut blocks = Vec::new();
        for tools in self.owners().filter_map(|owner| owner.child("tools")) {
            for map in ["byProvider", "toolsBySender"].iter().filter_map(|key| tools.child(key)) {
                blocks.extend(map.children());
            }
            blocks.extend(["sandbox", "subagents"].iter().filter_map(|key| tools.child(key)?.child("tools")));
            blocks.push(tools);
        }
        let mut pending: Vec<Block<'_>> = Block::at(self, path("channels")).into_iter().collect();
        while let Some(block) = pending.pop() {
            match block.key() {
                "tools" if block.path.len() > 3 => blocks.push(block),
                "toolsBySender" => blocks.extend(block.children()),
                _ => pending.extend(block.children().filter(|inner| inner.node.members().next().is_some())),
            }
        }
        blocks
    }
}

//! The rules of validity that span several keys, which the schema cannot hold.

use serde_json::json;

use super::super::config::{Config, Node, Problem, Read, path};
use super::super::paths::Bind;
use super::super::plugins::Plugin;
use super::super::session::Block;
use super::set;
use crate::finding;
use crate::model::Finding;
use crate::text::Msg;

const RETIRED_SEARCH_KEYS: [&str; 13] = [
    "apiKey",
    "brave",
    "duckduckgo",
    "exa",
    "firecrawl",
    "gemini",
    "grok",
    "kimi",
    "minimax",
    "ollama",
    "perplexity",
    "searxng",
    "tavily",
];

struct Check<'a> {
    config: &'a Config,
    found: Vec<Problem>,
}

pub fn problems(config: &Config, plugins: &[Plugin]) -> Vec<Problem> {
    let mut check = Check { config, found: Vec::new() };
    check.roster();
    check.references();
    check.others(plugins);
    for block in config.rule_blocks().into_iter().filter(|block| block.path[0] != "channels") {
        if ["allow", "alsoAllow"].iter().all(|key| !block.node.get(key).items().is_empty()) {
            check.conflict(block.dotted(), block.node.get("alsoAllow"), msg!("oc-conflict-also-allow"));
        }
    }
    for tools in config.owners().filter_map(|owner| owner.child("tools")) {
        let exec = tools.node.get("exec");
        if exec.get("security").or(exec.get("ask")).is_some() {
            check.conflict(format!("{}.exec.mode", tools.dotted()), exec.get("mode"), msg!("oc-conflict-exec-mode"));
        }
    }
    config.sandboxes().for_each(|sandbox| check.sandbox(&sandbox));
    check.found
}

impl Check<'_> {
    fn add(&mut self, path: impl Into<String>, finding: Finding) {
        self.found.push(Problem { path: path.into(), finding });
    }

    /// Refuses a key, if it is there.
    fn conflict(&mut self, path: String, node: Option<&Node>, cause: Msg) {
        if let Some(node) = node {
            self.add(&path, finding!(Error, "oc-conflict", node.key_location(), key = &path, cause = cause));
        }
    }

    fn roster(&mut self) {
        let config = self.config;
        let (entries, ownership) = (config.at("agents.entries"), config.at("agents.ownership"));
        let explicit = ownership.text() == Some("explicit");
        let marked: Vec<&Node> =
            config.agents().filter_map(|agent| agent.get("default").filter(|mark| mark.is_on())).collect();
        let refused = |node: &Node, cause| finding!(Error, "oc-roster", node.key_location(), cause = cause);
        match (marked.as_slice(), ownership, entries) {
            ([_, second, ..], ..) => self.add("agents.entries", refused(second, msg!("oc-roster-two-defaults"))),
            ([], _, Some(entries)) if !explicit && config.agent_count() > 1 => {
                let fix = set(&path("agents.ownership"), json!("explicit"));
                self.add("agents.ownership", refused(entries, msg!("oc-roster-no-owner")).with_fix(fix));
            }
            (_, Some(ownership), _) if explicit && entries.members().next().is_none() => {
                self.add("agents.entries", refused(ownership, msg!("oc-roster-empty")));
            }
            _ => {}
        }
        if let Some(ownership) = ownership.filter(|_| explicit && !marked.is_empty()) {
            self.add("agents.ownership", refused(ownership, msg!("oc-roster-both-owners")));
        }
        for (id, node) in entries.members().filter(|(id, _)| config.agent(id).is_some_and(|agent| agent.id != *id)) {
            self.add(format!("agents.entries.{id}"), refused(node, msg!("oc-roster-repeated", agent = id)));
        }
    }

    fn references(&mut self) {
        let config = self.config;
        let single = ["agents.defaults.heartbeat.agentId", "agents.defaults.systemAgent.agentId", "talk.agentId"];
        let mut named: Vec<(String, Option<&Node>)> =
            single.map(|dotted| (dotted.to_owned(), config.at(dotted))).into();
        for (index, binding) in config.get("bindings").items().iter().enumerate() {
            let id = binding.get("agentId").filter(|id| id.text() != Some("main"));
            named.push((format!("bindings.{index}.agentId"), id));
            if binding.get("type").text() == Some("acp") && binding.at("match.peer.id").is_none() {
                self.conflict(
                    format!("bindings.{index}.match.peer"),
                    Some(binding),
                    msg!("oc-conflict-needs", key = "match.peer"),
                );
            }
        }
        for (peer, entry) in config.get("broadcast").members() {
            let (list, key) = entry.get("agents").map_or((entry, ""), |agents| (agents, ".agents"));
            named
                .extend(list.items().iter().zip(0..).map(|(id, at)| (format!("broadcast.{peer}{key}.{at}"), Some(id))));
        }
        for (dotted, node) in named {
            if let Some(node) = node.filter(|node| node.text().is_some_and(|id| config.agent(id).is_none())) {
                let known = Msg::names(config.agents().map(|agent| agent.id));
                self.add(
                    dotted,
                    finding!(Error, "oc-unknown-agent", node.location(), agent = node.written(), known = known),
                );
            }
        }
    }

    fn sandbox(&mut self, sandbox: &Block<'_>) {
        let may_join = sandbox.node.at("docker.dangerouslyAllowContainerNamespaceJoin").is_on();
        let mut refuse = |key: &str, node: &Node, cause| {
            let finding = finding!(Error, "oc-sandbox-refused", node.location(), value = node.written(), cause = cause);
            self.add(format!("{}.{key}", sandbox.dotted()), finding);
        };
        for key in ["docker.binds", "browser.binds"] {
            for (index, bind) in sandbox.node.at(key).items().iter().enumerate() {
                match bind.string() {
                    Some(text) if !Bind::parse(&text.value).has_absolute_source() => {
                        let cause = text.unset.as_ref().map(|name| msg!("oc-sandbox-unset-source", name = name));
                        refuse(
                            &format!("{key}.{index}"),
                            bind,
                            cause.unwrap_or_else(|| msg!("oc-sandbox-relative-source")),
                        );
                    }
                    _ => {}
                }
            }
        }
        for key in ["docker.network", "browser.network", "docker.seccompProfile", "docker.apparmorProfile"] {
            let Some(node) = sandbox.node.at(key) else { continue };
            let value = node.text().unwrap_or_default().trim().to_lowercase();
            let shared_network = value == "host" || value.starts_with("container:") && !may_join;
            if if key.ends_with("network") { shared_network } else { value == "unconfined" } {
                refuse(key, node, msg!("oc-sandbox-unconfined"));
            }
        }
    }

    fn others(&mut self, plugins: &[Plugin]) {
        let config = self.config;
        let needs = |key: &str| msg!("oc-conflict-needs", key = key);
        for (key, node) in config.at("tools.web.search").members() {
            if RETIRED_SEARCH_KEYS.contains(&key) && (key == "apiKey" || node.is_object()) {
                let place = msg!("oc-hint-belongs", place = "plugins.entries.<plugin>.config.webSearch");
                self.conflict(format!("tools.web.search.{key}"), Some(node), place);
            }
        }
        for (index, mapping) in config.at("hooks.mappings").items().iter().enumerate() {
            let keyed = mapping.get("sessionKey").or(mapping.get("transform")).or(config.at("hooks.defaultSessionKey"));
            let runs_agent = mapping.get("action").text() != Some("wake");
            let mode = mapping.get("sessionMode").filter(|mode| mode.text() == Some("persistent"));
            let unkeyed = mode.filter(|_| runs_agent && keyed.is_none());
            self.conflict(format!("hooks.mappings.{index}.sessionKey"), unkeyed, needs("sessionKey"));
        }
        for (name, server) in config.at("mcp.servers").members() {
            let stdio =
                server.get("transport").filter(|kind| kind.text() == Some("stdio") && server.get("command").is_none());
            self.conflict(format!("mcp.servers.{name}.transport"), stdio, needs("command"));
            let place = msg!("oc-hint-belongs", place = "enabled");
            self.conflict(format!("mcp.servers.{name}.disabled"), server.get("disabled"), place);
        }
        let known = |id: &str| {
            matches!(id, "" | "none" | "memory-lancedb")
                || plugins.iter().any(|plugin| plugin.id == id)
                || config.at("plugins.entries").get(id).is_some()
        };
        let slot = config.at("plugins.slots.memory").filter(|slot| slot.text().is_some_and(|id| !known(id)));
        self.conflict("plugins.slots.memory".to_owned(), slot, msg!("oc-conflict-no-plugin"));
    }
}

//! A subject as the runtime sees it: an agent at some depth, on a model, answering someone.

use super::config::{Agent, Config, Node, Read, below};
use crate::model::Subject;
use crate::text::Msg;

pub const MAX_DEPTH: u32 = 5;
/// The channel of the runtime's own web UI.
pub const WEB_UI: &str = "webchat";

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub config: &'a Config,
    pub agent: Agent<'a>,
    pub depth: u32,
    /// How the chain of sessions began.
    pub subject: &'a Subject,
}

/// Fills in the agent, the depth and the parent, and spells names as the config does.
pub fn resolve(config: &Config, asked: &Subject) -> Result<Subject, Msg> {
    let known = |name: &String| match config.agent(name) {
        Some(agent) => Ok(agent.id.to_owned()),
        None => Err(msg!("oc-no-such-agent", agent = name, known = Msg::names(config.agents().map(|one| one.id)))),
    };
    let agent = asked.agent.as_ref().map_or_else(|| Ok(config.first_agent().id.to_owned()), known)?;
    let mut above: Vec<String> = asked.via.iter().chain(&asked.parent).map(known).collect::<Result<_, _>>()?;
    let depth = asked.depth.unwrap_or(above.len() as u32);
    if depth > MAX_DEPTH {
        return Err(msg!("oc-too-deep", limit = MAX_DEPTH));
    }
    if (depth as usize) < above.len() && above != [agent.as_str()] {
        return Err(msg!("oc-too-shallow", least = above.len()));
    }
    if asked.channel.is_none() && (asked.sender.is_some() || asked.group.is_some()) {
        return Err(msg!("oc-needs-channel"));
    }
    let channel = asked.channel.as_ref().map(|channel| channel.trim().to_lowercase());
    Ok(Subject {
        parent: (depth > 0).then(|| above.pop().unwrap_or_else(|| agent.clone())),
        via: if depth > 0 { above } else { Vec::new() },
        agent: Some(agent),
        depth: (depth > 0).then_some(depth),
        session: asked.session.clone().filter(|session| session == "other" && channel.is_none()),
        owner: asked.owner && channel.is_some(),
        channel,
        mode: None,
        ..asked.clone()
    })
}

/// The session that `parent` gets by spawning `target`.
pub fn child_of(parent: &Subject, target: &str) -> Subject {
    let depth = parent.depth.unwrap_or(0);
    let mut child = Subject { agent: Some(target.to_owned()), depth: Some(depth + 1), ..parent.clone() };
    if depth == 0 || parent.name() != target {
        let own = std::iter::repeat(parent.name().to_owned());
        child.via = parent.via.iter().chain(&parent.parent).cloned().chain(own).take(depth as usize).collect();
        child.parent = Some(parent.name().to_owned());
    }
    child
}

/// The `provider/model` that a `model` setting names first.
pub fn primary_model(model: Option<&Node>) -> Option<&str> {
    model.text().or_else(|| model.get("primary").text())
}

/// A block of rules, and its path in the config.
#[derive(Clone)]
pub struct Block<'a> {
    pub path: Vec<String>,
    pub node: &'a Node,
}

impl<'a> Block<'a> {
    pub fn at(config: &'a Config, path: Vec<String>) -> Option<Self> {
        Some(Self { node: config.lookup(&path).filter(|node| node.is_object())?, path })
    }

    pub fn child(&self, key: &str) -> Option<Self> {
        Some(self.with(key, self.node.get(key)?))
    }

    /// The member whose key is `key` but for case.
    pub fn child_like(&self, key: &str) -> Option<Self> {
        self.node.find(key).map(|(key, node)| self.with(key, node))
    }

    pub fn children(&self) -> impl Iterator<Item = Self> {
        self.node.members().map(|(key, node)| self.with(key, node))
    }

    fn with(&self, key: &str, node: &'a Node) -> Self {
        Self { path: below(&self.path, key), node }
    }

    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn dotted(&self) -> String {
        self.path.join(".")
    }

    /// The blocks of this `byProvider` map that match a model. Only the first applies.
    pub fn for_model(&self, model: &str) -> Vec<Self> {
        let keys = [model].into_iter().chain(model.split_once('/').map(|(provider, _)| provider));
        keys.filter_map(|key| self.child_like(key.trim())).collect()
    }

    /// The blocks of this `toolsBySender` map that match an id, or a key such as `username:ana`. Only the first applies.
    pub fn for_sender(&self, channel: &str, sender: Option<&str>) -> Vec<Self> {
        let spellings = |id: &str| [format!("channel:{channel}:{id}"), format!("id:{id}"), id.into(), format!("@{id}")];
        let keys = sender.map(str::trim).into_iter().flat_map(spellings).chain(["*".to_owned()]);
        keys.filter_map(|key| self.child_like(&key)).collect()
    }
}

impl<'a> Session<'a> {
    pub fn new(config: &'a Config, subject: &'a Subject) -> Self {
        let agent = config.agent(subject.name()).unwrap_or_else(|| config.first_agent());
        Self { config, agent, depth: subject.depth.unwrap_or(0).min(MAX_DEPTH + 1), subject }
    }

    pub fn parent(self) -> Option<Self> {
        let depth = self.depth.checked_sub(1)?;
        let name = self.subject.via.iter().chain(&self.subject.parent).nth(depth as usize);
        let agent = name.and_then(|name| self.config.agent(name)).unwrap_or(self.agent);
        Some(Self { agent, depth, ..self })
    }

    pub fn setting(self, dotted: &str) -> Option<&'a Node> {
        self.config.setting(self.agent, dotted)
    }

    pub fn global_tools(self) -> Option<Block<'a>> {
        Block::at(self.config, vec!["tools".to_owned()])
    }

    pub fn agent_tools(self) -> Option<Block<'a>> {
        Some(Block { node: self.agent.get("tools")?, path: self.agent.path("tools") })
    }

    /// The model that was asked about, or else the configured one.
    pub fn model(self) -> Option<&'a str> {
        let for_children = self.setting("subagents.model").filter(|_| self.depth > 0);
        self.subject.provider.as_deref().or(primary_model(for_children)).or(primary_model(self.setting("model")))
    }

    pub fn provider_blocks(self, tools: Option<Block<'a>>) -> Vec<Block<'a>> {
        let map = tools.and_then(|tools| tools.child("byProvider"));
        map.and_then(|map| Some(map.for_model(self.model()?))).unwrap_or_default()
    }

    /// The backend that runs this agent with tools of its own.
    pub fn own_backend(self) -> Option<(&'a str, Option<&'a Node>)> {
        if self.agent.at("runtime.type").text() == Some("acp") {
            return Some(("acp", self.agent.at("runtime.type")));
        }
        let model = self.model()?;
        let runtime = self.setting("models").get(model).at("agentRuntime.id");
        let backend = runtime.text().or(model.split('/').next()).filter(|backend| backend.ends_with("-cli"))?;
        Some((backend, runtime.or(self.setting("model"))))
    }

    /// The channel without its account.
    pub fn channel(self) -> Option<&'a str> {
        self.subject.channel.as_deref()?.split('/').next()
    }

    pub fn sender_is_owner(self) -> bool {
        let Some(channel) = self.channel() else { return true };
        let owners = self.config.at("commands.ownerAllowFrom");
        let listed = |sender: &String| owners.holds(sender) || owners.holds(&format!("{channel}:{sender}"));
        self.subject.owner || self.subject.sender.as_ref().is_some_and(listed)
    }

    /// The owner in the web UI.
    pub fn is_local(self) -> bool {
        self.channel().is_none_or(|channel| channel == WEB_UI && self.sender_is_owner())
    }

    /// The agent's matches, then the global ones. Only the first applies.
    pub fn sender_blocks(self) -> Vec<Block<'a>> {
        let Some(channel) = self.channel().filter(|_| self.depth == 0 && !self.is_local()) else { return Vec::new() };
        let maps =
            [self.agent_tools(), self.global_tools()].into_iter().filter_map(|tools| tools?.child("toolsBySender"));
        maps.flat_map(|map| map.for_sender(channel, self.subject.sender.as_deref())).collect()
    }

    pub fn sandbox_mode(self) -> &'a str {
        self.setting("sandbox.mode").text().unwrap_or("off")
    }

    pub fn is_sandboxed(self) -> bool {
        let is_main = self.depth == 0 && self.is_local() && self.subject.session.as_deref() != Some("other");
        self.sandbox_mode() == "all" || self.sandbox_mode() == "non-main" && !is_main
    }

    pub fn workspace_access(self) -> &'a str {
        self.setting("sandbox.workspaceAccess").text().unwrap_or("none")
    }

    /// The global binds, then the agent's own unless it shares its container.
    pub fn binds(self) -> impl Iterator<Item = &'a Node> {
        let shared = self.setting("sandbox.scope").text() == Some("shared");
        let own = self.agent.at("sandbox.docker.binds").filter(|_| !shared);
        self.config.at("agents.defaults.sandbox.docker.binds").items().iter().chain(own.items())
    }

    pub fn limit(self, name: &str) -> Option<&'a Node> {
        self.config.at("agents.defaults.subagents").get(name)
    }

    pub fn max_depth(self) -> u32 {
        self.limit("maxSpawnDepth").number().map_or(MAX_DEPTH, |depth| (depth as u32).min(MAX_DEPTH))
    }
}

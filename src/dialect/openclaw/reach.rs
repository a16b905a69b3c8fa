//! Which agents a session can spawn or message.

use rustc_hash::FxHashSet;

use super::OpenClaw;
use super::config::{Agent, Node, Read};
use super::ruling::{Ruling, check, pass_if};
use super::session::{Session, child_of};
use crate::model::{BroadLink, Link, LinkKind, Step, Subject};
use crate::text::wildcard;

/// Links are listed pair by pair up to this many of a kind.
const MOST_LISTED: usize = 1000;

impl<'a> Session<'a> {
    pub fn allow_agents(self) -> Option<&'a Node> {
        self.setting("subagents.allowAgents").list()
    }

    /// The agents that `allowAgents` names one by one.
    pub fn named_targets(self) -> impl Iterator<Item = Agent<'a>> {
        let mut seen = FxHashSet::default();
        self.allow_agents()
            .texts()
            .filter_map(move |id| self.config.agent(id))
            .filter(move |agent| seen.insert(agent.id))
    }

    pub fn keeps_children_sandboxed(self, target: Agent<'a>) -> bool {
        !self.is_sandboxed() || Self { agent: target, depth: 1, ..self }.is_sandboxed()
    }

    /// The first rule of `sessions_spawn` that fails, or the one that admits the target.
    pub fn spawn_step(self, target: Option<&str>, running: u32) -> Step {
        let step = |setting, passes, detail, cause| check("spawn-rules", setting, pass_if(passes), detail, cause);
        let most = self.limit("maxChildrenPerAgent").number().map_or(5, |most| most as u32);
        if self.depth >= self.max_depth() {
            let detail = msg!("oc-spawn-too-deep", limit = self.max_depth());
            return step("maxSpawnDepth", false, detail, self.limit("maxSpawnDepth"));
        }
        if running >= most {
            let detail = msg!("oc-spawn-too-many", limit = most);
            return step("maxChildrenPerAgent", false, detail, self.limit("maxChildrenPerAgent"));
        }
        let Some(name) = target.map(str::trim).filter(|name| !name.is_empty()) else {
            let required = self.setting("subagents.requireAgentId");
            let id = if required.is_on() { "oc-spawn-needs-target" } else { "oc-spawn-itself" };
            return step("requireAgentId", !required.is_on(), msg!(id), required);
        };
        let list = self.allow_agents();
        let Some(target) = self.config.agent(name) else {
            return step("allowAgents", false, msg!("oc-spawn-no-such-agent", agent = name), list);
        };
        let entry = list
            .items()
            .iter()
            .find(|item| item.text().is_some_and(|id| id.trim() == "*" || id.trim().eq_ignore_ascii_case(target.id)));
        match entry {
            None if list.is_some() => step("allowAgents", false, msg!("oc-spawn-not-listed", agent = target.id), list),
            None if target.id != self.agent.id => {
                let key = self.agent.path("subagents.allowAgents").join(".");
                step("allowAgents", false, msg!("oc-spawn-no-list", agent = target.id, key = key), None)
            }
            _ if !self.keeps_children_sandboxed(target) => {
                let detail = msg!("oc-spawn-unsandboxed", agent = target.id);
                step("sandbox.mode", false, detail, self.setting("sandbox.mode"))
            }
            _ => step("allowAgents", true, msg!("oc-spawn-listed", agent = target.id), entry),
        }
    }

    pub fn may_spawn(self, target: Option<&str>) -> bool {
        self.spawn_step(target, 0).effect != crate::model::Effect::Block
    }

    /// An agent that it may spawn by name, if it cannot spawn without naming one.
    pub fn easiest_target(self) -> Option<&'a str> {
        if self.may_spawn(None) {
            return None;
        }
        self.config.agents().map(|agent| agent.id).find(|id| self.may_spawn(Some(id)))
    }

    /// Another agent, and if possible one that `tools.agentToAgent.allow` admits.
    pub fn easiest_peer(self) -> Option<&'a str> {
        let (others, takes_part) =
            (|| self.config.agents().map(|agent| agent.id).filter(|id| *id != self.agent.id), self.peers());
        others().find(|id| takes_part(id)).or_else(|| others().next())
    }

    pub fn check_spawn(self, target: Option<&str>, running: u32, ruling: &mut Ruling) {
        let entries = self.allow_agents().filter(|_| self.config.has_unset_variables).items();
        entries.iter().for_each(|entry| ruling.reads(Some(entry)));
        ruling.step(self.spawn_step(target, running));
    }

    /// The setting that hides other agents' sessions from this one, by name, and where it is written.
    fn blinker(self) -> Option<(&'static str, Option<&'a Node>)> {
        let [enabled, visibility] =
            ["tools.agentToAgent.enabled", "tools.sessions.visibility"].map(|key| (key, self.config.at(key)));
        let clamp = "sandbox.sessionToolsVisibility";
        if enabled.1.is_off() {
            Some(enabled)
        } else if visibility.1.text().is_some_and(|seen| seen != "all") {
            Some(visibility)
        } else {
            let clamped = self.is_sandboxed() && self.setting(clamp).text() != Some("all");
            clamped.then(|| (clamp, self.setting(clamp).or(self.setting("sandbox.mode"))))
        }
    }

    /// Tells whether `tools.agentToAgent.allow` admits an agent.
    fn peers(self) -> impl Fn(&str) -> bool {
        let list = self.config.at("tools.agentToAgent.allow");
        let (patterns, names): (FxHashSet<&str>, FxHashSet<&str>) = list.texts().partition(|entry| entry.contains('*'));
        let patterns: Vec<String> = patterns.into_iter().map(str::to_lowercase).collect();
        move |agent| {
            list.items().is_empty() || names.contains(agent) || patterns.iter().any(|pattern| wildcard(pattern, agent))
        }
    }

    /// A session tool that is aimed at a session of another agent.
    pub fn check_reach(self, target: &str, ruling: &mut Ruling) {
        let list = self.config.at("tools.agentToAgent.allow");
        let takes_part = self.peers();
        let outsider = [self.agent.id, target].into_iter().find(|agent| !takes_part(agent));
        let (setting, passes, detail, cause) = match (self.blinker(), outsider) {
            _ if self.config.agent(target).is_none() => {
                ("agents", false, msg!("oc-spawn-no-such-agent", agent = target), None)
            }
            (Some((setting, cause)), _) => (setting, false, msg!("oc-reach-hidden", setting = setting), cause),
            (None, Some(agent)) => {
                ("tools.agentToAgent.allow", false, msg!("oc-reach-not-listed", agent = agent), list)
            }
            (None, None) => ("tools.agentToAgent", true, msg!("oc-reach-open", agent = target), list),
        };
        if !ruling.step(check("tool-checks", setting, pass_if(passes), detail, cause)) && self.may_spawn(Some(target)) {
            ruling.unless("own subagent", msg!("oc-unless-own-child"), None);
        }
    }
}

#[derive(Default)]
pub struct Reach {
    pub links: Vec<Link>,
    pub broad: Vec<BroadLink>,
}

impl OpenClaw {
    /// The links that start at some of the agents.
    pub(super) fn find_reach(&self, among: impl Fn(Agent<'_>) -> bool) -> Reach {
        let config = &self.config;
        let mut reach = Reach::default();
        let local = Subject::default();
        let takes_part = Session::new(config, &local).peers();
        // Those who may spawn any agent: from the host, and from a sandbox.
        let mut spawning_any = [Vec::new(), Vec::new()];
        let mut messaging = Vec::new();
        for agent in config.agents().filter(|agent| among(*agent)) {
            let subject = Subject::agent(agent.id);
            let pipeline = self.pipeline(&subject);
            let session = pipeline.session;
            if pipeline.has("sessions_send") && session.blinker().is_none() && takes_part(agent.id) {
                messaging.push(agent.id.to_owned());
            }
            if !pipeline.has("sessions_spawn") || session.max_depth() == 0 {
                continue;
            }
            let list = session.allow_agents();
            if list.holds("*") {
                spawning_any[usize::from(session.is_sandboxed())].push(agent.id.to_owned());
                continue;
            }
            if list.is_some()
                && list.items().len() * config.agent_count() > 50 * MOST_LISTED
                && agent.at("subagents.allowAgents").is_none()
            {
                let to = session.named_targets().filter(|target| session.keeps_children_sandboxed(*target));
                let to = to.map(|target| target.id.to_owned()).collect();
                reach.broad.push(BroadLink {
                    kind: LinkKind::Spawn,
                    from: vec![agent.id.to_owned()],
                    to,
                    location: list.place(),
                });
                continue;
            }
            let others = session
                .named_targets()
                .filter(|target| target.id != agent.id && session.keeps_children_sandboxed(*target));
            let itself = (session.may_spawn(None) || session.may_spawn(Some(agent.id))).then_some(agent);
            let link = |target: Agent<'_>| link(LinkKind::Spawn, &subject, target.id, list.place());
            reach.links.extend(others.chain(itself).map(link));
        }
        let ids = |keep: &dyn Fn(Agent<'_>) -> bool| {
            config.agents().filter(|agent| keep(*agent)).map(|agent| agent.id.to_owned()).collect()
        };
        let sandboxed =
            |agent: Agent<'_>| config.setting(agent, "sandbox.mode").text().is_some_and(|mode| mode != "off");
        let [from_host, from_sandbox] = spawning_any;
        let location = config.at("tools.agentToAgent").place();
        for broad in [
            BroadLink { kind: LinkKind::Spawn, from: from_host, to: ids(&|_| true), location: None },
            BroadLink { kind: LinkKind::Spawn, from: from_sandbox, to: ids(&sandboxed), location: None },
            BroadLink { kind: LinkKind::Message, from: messaging, to: ids(&|agent| takes_part(agent.id)), location },
        ] {
            if broad.from.len() * broad.to.len() > MOST_LISTED {
                reach.broad.push(broad);
                continue;
            }
            for from in broad.from.iter().map(|id| Subject::agent(id)) {
                let spawns = broad.kind == LinkKind::Spawn;
                let place =
                    if spawns { Session::new(config, &from).allow_agents().place() } else { broad.location.clone() };
                let targets = broad.to.iter().filter(|to| spawns || *to != from.name());
                reach.links.extend(targets.map(|to| link(broad.kind, &from, to, place.clone())));
            }
        }
        reach
    }
}

fn link(kind: LinkKind, from: &Subject, to: &str, location: Option<crate::workspace::Location>) -> Link {
    let to = if kind == LinkKind::Spawn { child_of(from, to) } else { Subject::agent(to) };
    Link { kind, from: from.clone(), to, location }
}

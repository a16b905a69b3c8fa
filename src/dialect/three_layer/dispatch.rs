//! The guards of `onSubAgentDispatch`, for starting a subagent.

use super::SPAWN_TOOLS;
use super::session::Session;
use super::settings::{ADMITTED, ALLOWLIST, CONCURRENCY, CYCLES, DEPTH};
use super::trial::{DISPATCH, Outcome, Refusal, Trial, guard};
use crate::model::{Layer, Run};

pub struct Dispatch<'a> {
    /// The tool that was called, if the dispatch came as a call.
    pub tool: Option<&'a str>,
    /// Without one, any subagent that could start.
    pub target: Option<&'a str>,
    /// How many subagents the session would then have running.
    pub running: u64,
}

impl Trial<'_> {
    /// The subagent's session, if the guards let it start.
    pub fn guard_dispatch<'p>(&mut self, session: &Session<'p>, dispatch: &Dispatch<'_>) -> Outcome<Session<'p>> {
        self.hook = DISPATCH;
        let needed = Some(SPAWN_TOOLS[0]).filter(|tool| session.is_subagent() && dispatch.tool != Some(tool));
        let tools = || dispatch.tool.into_iter().chain(needed);
        let child = tools()
            .try_for_each(|tool| self.guard_lists(session, tool))
            .and_then(|()| self.guard_target(session, dispatch))
            .with_field("nest_depth", || session.depth())
            .with_field("max_depth", || session.policy.global_value(&DEPTH).count())?;
        tools().for_each(|tool| self.hold_for_approval(session, tool));
        Ok(child)
    }

    fn guard_target<'p>(&mut self, session: &Session<'p>, dispatch: &Dispatch<'_>) -> Outcome<Session<'p>> {
        let (policy, parent) = (session.policy, session.agent);
        let admissions = || parent.as_parent.list(&ADMITTED).map(|list| list.location());
        let Some(target) = dispatch.target.or_else(|| session.likeliest_child()) else {
            self.guard_depth(session)?;
            let step = guard!("any-agent", false, agent = &parent.name).at(admissions()).in_layer(Layer::Middle);
            return self.take(step, || "no agent in allowAgents".into()).map(|()| session.clone());
        };

        let admission = parent.admission(target).filter(|_| policy.agents.contains_key(target));
        let step = guard!("admission", admission.is_some(), agent = &parent.name, target = target);
        let step = if admission.is_some() { step.at(admission).by_rule(target) } else { step.at(admissions()) };
        self.take(step.in_layer(Layer::Middle), || format!("agent {target} not in allowAgents"))?;

        self.guard_depth(session)?;
        self.guard_cycle(session, target, session.chain().any(|agent| *agent.name == *target))?;

        let limit = policy.global_value(&CONCURRENCY);
        let most = limit.count();
        let step = guard!("concurrency", dispatch.running <= most, count = dispatch.running, limit = most);
        self.take(step.at(limit.location).in_layer(Layer::Left), || "max_concurrent_subagents exceeded".into())
            .with_field("max_concurrent_subagents", || most)?;

        let child = session.child(policy.agent(target));
        let allowlist = child.agent.lists(&ALLOWLIST).next().map(|list| list.location());
        let step = guard!("intersection", !child.has_no_tools(), target = target).at(allowlist);
        self.take(step.in_layer(Layer::Right), || "no available tools".into())?;
        Ok(child)
    }

    fn guard_depth(&mut self, session: &Session<'_>) -> Outcome {
        let (limit, depth) = (session.policy.global_value(&DEPTH), session.depth() as u64 + 1);
        let step = guard!("depth", depth <= limit.count(), depth = depth, limit = limit.count());
        self.take(step.at(limit.location).in_layer(Layer::Left), || "max_depth exceeded".into())
    }

    /// `returns` tells whether `target` is already earlier in the chain.
    pub fn guard_cycle(&mut self, session: &Session<'_>, target: &str, returns: bool) -> Outcome {
        let detection = session.policy.global_value(&CYCLES);
        let step =
            if detection.is_on() { guard!("cycle", !returns, target = target) } else { guard!("any-cycle", true) };
        self.take(step.at(detection.location).in_layer(Layer::Left), || "topology cycle detected".into())
    }
}

impl<'a> Session<'a> {
    /// The built-in guards would let it start this subagent, perhaps after approval.
    pub fn can_start(&self, target: &str) -> bool {
        let dispatch = Dispatch { tool: None, target: Some(target), running: 1 };
        Trial::new(&Run::decision_only(), ()).guard_dispatch(self, &dispatch).is_ok()
    }

    /// The same for each agent of its chain in turn.
    pub fn starts(&self) -> bool {
        let find = || self.parent().is_none_or(|parent| parent.starts() && parent.can_start(self.name()));
        self.policy.tree().starts(self.name(), self.chain()).map_or_else(find, |known| *known.get_or_init(find))
    }

    /// The first subagent that could start, or else the first that it admits.
    fn likeliest_child(&self) -> Option<&'a str> {
        let children = || self.policy.children(self.agent).map(|child| &*child.name);
        children().find(|child| self.can_start(child)).or_else(|| children().next())
    }
}

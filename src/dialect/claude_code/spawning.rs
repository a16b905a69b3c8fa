//! Which session can start which agent.

use std::cmp::Reverse;

use super::ClaudeCode;
use super::agents::{Agent, GENERAL_PURPOSE};
use super::decide::call_on;
use super::session::{Mode, Session};
use crate::model::{Access, BroadLink, Decision, Effect, Link, LinkKind, Run, Step, Subject, Verdict};
use crate::text::Msg;

/// Past about this many pairs of subagents, only the links to the widest agents are listed one by one.
const MAX_PAIRS: usize = 1_000;
const FEWEST_LISTED: usize = 2;

impl ClaudeCode {
    pub fn can_spawn(&self, session: &Session<'_>) -> bool {
        self.tool_state(session, "Agent").access != Access::Blocked
    }

    pub(super) fn decide_spawn(&self, session: &Session<'_>, target: &str, run: &Run) -> Verdict {
        let mut verdict = self.decide_call(session, &call_on("Agent", target), run);
        let (decision, effect, why) = match self.agents.get(target) {
            _ if verdict.decision == Decision::Deny => return verdict,
            None => (Decision::Unknown, Effect::Unknown, msg!("cc-agent-not-in-files", agent = target)),
            Some(agent) if agent.cannot_start() => {
                (Decision::Deny, Effect::Block, msg!("cc-agent-cannot-start", agent = target))
            }
            Some(_) => return verdict,
        };
        verdict.trace.push(Step::new(msg!("cc-stage-tools"), Msg::verbatim(target), effect, why.clone()));
        verdict.fields.insert("by".to_owned(), "agent-tools".into());
        Verdict { decision, summary: why, ..verdict }
    }

    /// The subagents that can start agents, all that can be started, and how many of those are linked one by one.
    fn starters_and_targets(&self) -> (Vec<&Agent>, Vec<&Agent>, usize) {
        let main = self.session(&Subject::default());
        let starters: Vec<&Agent> = self.agents.all().filter(|agent| self.can_spawn(&main.child(agent))).collect();
        let can_start = |agent: &&Agent| !agent.cannot_start() && self.book.denies_name("Agent", &agent.name).is_none();
        let mut targets: Vec<&Agent> = self.agents.all().filter(can_start).collect();
        let listed = (MAX_PAIRS / starters.len().max(1)).max(FEWEST_LISTED).min(targets.len());
        if listed < targets.len() {
            targets.sort_by_key(|agent| {
                let breadth = agent.narrowed_to().map_or(usize::MAX - agent.disallowed.len(), <[_]>::len);
                Reverse((&*agent.name == GENERAL_PURPOSE, agent.mode == Some(Mode::AcceptEdits), breadth))
            });
        }
        (starters, targets, listed)
    }

    pub fn spawn_links(&self) -> Vec<Link> {
        let main = self.session(&Subject::default());
        let (starters, targets, listed) = self.starters_and_targets();
        let link = |from: Option<&Agent>, to: &Agent| {
            let passes_on_a_mode = from.filter(|from| main.child(from).child(to).mode != main.child(to).mode);
            Link {
                kind: LinkKind::Spawn,
                from: from.map(|from| Subject::agent(&from.name)).unwrap_or_default(),
                to: Subject {
                    via: passes_on_a_mode.iter().map(|from| from.name.to_string()).collect(),
                    ..Subject::agent(&to.name)
                },
                location: to.location(),
            }
        };
        let main_can = self.can_spawn(&main);
        let from_main = |to: &&&Agent| main_can && self.not_spawnable(&main, &call_on("Agent", &to.name)).is_none();
        let mut links: Vec<Link> = targets.iter().filter(from_main).map(|to| link(None, to)).collect();
        for from in starters {
            links.extend(targets[..listed].iter().filter(|to| to.name != from.name).map(|to| link(Some(from), to)));
        }
        links
    }

    pub fn broad_spawn_link(&self) -> Option<BroadLink> {
        let (starters, targets, listed) = self.starters_and_targets();
        let [from, to] = [&starters[..], &targets[listed..]]
            .map(|agents| agents.iter().map(|agent| agent.name.to_string()).collect::<Vec<_>>());
        (!from.is_empty() && !to.is_empty()).then_some(BroadLink { kind: LinkKind::Spawn, from, to, location: None })
    }
}

//! Tools that a session gained or lost, where no rule or setting has accounted for it.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::answer::tool_of;
use super::comparison::{Comparison, Evidence, Focus, Shift};
use super::{Change, Direction, Example};
use crate::analysis::pairing::States;
use crate::model::{Access, Call, Decision, Question};
use crate::text::Msg;
use crate::workspace::Location;

type Found = Vec<(Question, Shift)>;

impl Comparison<'_> {
    pub(super) fn tools(&mut self) {
        let mut shared: FxHashMap<(usize, Arc<str>, States), Found> = FxHashMap::default();
        let (mut evidence, mut widened) = (Evidence::default(), FxHashSet::default());
        for session in 0..self.sessions.len() {
            if self.cancel.is_cancelled() {
                break;
            }
            let (class, optional) = (self.sessions[session].class, self.sessions[session].optional);
            let class = class.filter(|_| self.sessions[session].open.is_some());
            let (unnamed, differing) =
                (self.sessions[session].unnamed, std::mem::take(&mut self.sessions[session].differing));
            let any_other = (unnamed[0] != unnamed[1]).then(|| (self.policies()[1].unnamed_tool().into(), [None; 2]));
            for (tool, states) in differing.into_iter().chain(any_other) {
                let states = self.completed(session, &tool, states);
                if [0, 1].map(|side| states[side].unwrap_or(unnamed[side])) == [Access::Blocked; 2] {
                    continue;
                }
                let gained = (self.sessions[session].subject.agent.clone(), tool.clone());
                if optional
                    && (widened.contains(&gained) || self.explained.contains_key(&(Direction::Wider, tool.to_string())))
                {
                    continue;
                }
                let key = class.filter(|_| !states.contains(&None)).map(|class| (class, tool.clone(), states));
                let found = key.as_ref().and_then(|key| shared.get(key).cloned());
                let found = found.unwrap_or_else(|| self.try_tool(session, &tool));
                if found.iter().any(|(_, shift)| shift.direction == Direction::Wider) {
                    widened.insert(gained);
                }
                for (question, shift) in
                    found.iter().filter(|(_, shift)| !optional || shift.direction == Direction::Wider)
                {
                    let explained = self.explained.get(&(shift.direction, tool.to_string()));
                    if !explained.is_some_and(|sessions| sessions.contains(session)) {
                        evidence.add(question, shift.clone(), vec![session]);
                    }
                }
                if let Some(key) = key {
                    shared.entry(key).or_insert(found);
                }
            }
        }
        self.report_tools(evidence);
    }

    /// Fills in whether the session has a tool that one version does not name, if that version can tell.
    fn completed(&self, session: usize, tool: &str, states: States) -> States {
        if !states.contains(&None) {
            return states;
        }
        let offered = self.on_both(session, |policy, subject| policy.offers_unnamed(subject, tool));
        let access = |has| if has { Access::Unknown } else { Access::Blocked };
        [0, 1].map(|side| states[side].or(offered[side].map(access)))
    }

    /// The most telling call in each direction.
    fn try_tool(&mut self, session: usize, tool: &str) -> Found {
        let [old, new] = self.on_both(session, |policy, subject| {
            [policy.example_inputs(tool), policy.freest_inputs(subject, tool)].concat()
        });
        let mut inputs: IndexSet<_> = new.into_iter().chain(old).collect();
        if inputs.is_empty() {
            inputs.insert(json!({}));
        }
        let policy = self.policies()[1];
        let extreme = |shift: &Shift| {
            let decisions = [shift.before.decision, shift.after.decision];
            decisions.contains(&Decision::Allow) && decisions.contains(&Decision::Deny)
        };
        // Where the files name every source of tools, doubt about a tool that none supplies is no news.
        let is_idle = |shift: &Shift| {
            shift.direction == Direction::Unknown && policy.knows_every_source() && tool == policy.unnamed_tool()
        };
        let mut found = Found::new();
        for input in inputs {
            let question = Question::Call(Call::new(tool, input));
            let Some(shift) = self.ask(session, &question, Focus::Decision).filter(|shift| !is_idle(shift)) else {
                continue;
            };
            if extreme(&shift) {
                found.retain(|(_, other)| other.direction != shift.direction && other.direction != Direction::Unknown);
                found.push((question, shift));
                break;
            }
            if found.iter().all(|(_, other)| other.direction != shift.direction) {
                found.push((question, shift));
            }
        }
        found
    }

    /// Tools that moved the same way for the same sessions make one change.
    fn report_tools(&mut self, evidence: Evidence) {
        let mut groups: IndexMap<_, Vec<Example>> = IndexMap::new();
        for (direction, example) in evidence.into_examples() {
            let (before, after) = (example.before.decision, example.after.decision);
            let absent = |side: usize| example.sessions.iter().all(|at| self.sessions[*at].resolved[side].is_none());
            let id = match direction {
                _ if absent(0) => "change-agent-added",
                _ if absent(1) => "change-agent-removed",
                Direction::Unknown if before == Decision::Deny => "change-tools-maybe",
                Direction::Unknown => "change-tools-unknown",
                _ if before == Decision::Deny => "change-tools-gained",
                _ if after == Decision::Deny => "change-tools-lost",
                Direction::Wider => "change-tools-freed",
                Direction::Narrower => "change-tools-held",
            };
            let file = cause(direction, &example).map(|cause| cause.file);
            groups.entry((direction, id, file, example.sessions.clone())).or_default().push(example);
        }
        for ((direction, id, ..), examples) in groups {
            let tools = Msg::names(examples.iter().filter_map(|example| tool_of(&example.question)));
            let change = Change::new(direction, msg!(id, tools = tools), cause(direction, &examples[0]));
            self.found.push(Change { removed: direction != Direction::Narrower, examples, ..change });
        }
    }
}

/// The rule that stops the call in the stricter version.
fn cause(direction: Direction, example: &Example) -> Option<Location> {
    if direction == Direction::Narrower { &example.after } else { &example.before }.cause.clone()
}

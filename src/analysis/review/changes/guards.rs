//! Hooks that were added, removed, rewritten or put on other tools.

use indexmap::IndexMap;

use super::comparison::{Comparison, Focus};
use super::{Change, Direction};
use crate::analysis::Project;
use crate::model::{Access, Call, Conduct, Firing, Handler, OnFailure, Question};
use crate::text::Msg;

/// A guard that covered every tool is shown on this many.
const TOOLS_SHOWN: usize = 6;

struct Guard {
    handler: Handler,
    conduct: Conduct,
    code: String,
}

/// The live handlers of one name at one event, in each version.
#[derive(Default)]
struct Versions {
    guards: [Vec<Guard>; 2],
    can_block: bool,
}

impl Versions {
    /// Whether the new version has a value that the old one lacks, and the other way round.
    fn differ<'a, T: PartialEq>(&'a self, value: impl Fn(&'a Guard) -> T) -> (bool, bool) {
        let [old, new] = self.guards.each_ref().map(|guards| guards.iter().map(&value).collect::<Vec<T>>());
        (new.iter().any(|value| !old.contains(value)), old.iter().any(|value| !new.contains(value)))
    }
}

fn guard(project: &Project, handler: Handler) -> Guard {
    let mut conduct = project.policy.conduct(&handler);
    let whole_file =
        || project.files.read(&handler.location.file).map(|source| source.text.clone()).unwrap_or_default();
    let code = conduct.code.take().unwrap_or_else(whole_file);
    Guard { code: code.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n"), conduct, handler }
}

impl Comparison<'_> {
    pub(super) fn guards(&mut self) {
        let mut all: IndexMap<(String, String), Versions> = IndexMap::new();
        for (side, project) in self.projects.into_iter().enumerate() {
            for event in project.policy.lifecycle() {
                for handler in event.handlers.into_iter().filter(|handler| handler.dead.is_none()) {
                    let versions = all.entry((event.name.clone(), handler.name.clone())).or_default();
                    versions.can_block = event.can_block;
                    versions.guards[side].push(guard(project, handler));
                }
            }
        }
        for ((event, name), versions) in &all {
            self.compare_guard(event, name, versions);
        }
    }

    fn compare_guard(&mut self, event: &str, name: &str, versions: &Versions) {
        let [old, new] = &versions.guards;
        let Some(location) = new.first().or(old.first()).map(|guard| &guard.handler.location) else { return };
        let say = |id: &'static str| msg!(id, hook = name, event = event);
        let (reaches_more, reaches_less) =
            versions.differ(|guard| (&guard.handler.matcher, &guard.conduct.condition, &guard.handler.location.file));
        let rewritten = !old.is_empty() && versions.differ(|guard| &guard.code).0;
        let mut widened = false;
        if versions.can_block && (reaches_more || reaches_less || rewritten) {
            let evidence = self.probe_all(Focus::Guards, |comparison, session| {
                comparison.guarded_calls(session, event, versions, rewritten)
            });
            widened = evidence.shows(Direction::Wider);
            let summary = match (old.is_empty(), new.is_empty()) {
                (true, _) => say("change-guard-added"),
                (_, true) => say("change-guard-removed"),
                _ if reaches_more || reaches_less => say("change-guard-moved"),
                _ => say("change-guard-rewritten"),
            };
            self.report(&summary, Some(location), new.is_empty(), evidence);
        }

        let can_widen = new.iter().any(|guard| guard.conduct.can_widen);
        let fails_open = |guards: &[Guard]| guards.iter().any(|guard| guard.handler.on_failure == OnFailure::GoesOn);
        let failure_matters = versions.can_block && !old.is_empty() && !new.is_empty();
        let mut unproven: Vec<(Direction, Msg)> = Vec::new();
        if old.is_empty() && can_widen {
            unproven.push((Direction::Unknown, say("change-hook-added")));
        } else if failure_matters && fails_open(new) && !fails_open(old) {
            unproven.push((Direction::Unknown, say("change-guard-fails-open")));
        } else if rewritten && !widened && (versions.can_block || can_widen) {
            unproven.push((Direction::Unknown, say("change-hook-rewritten")));
        }
        if failure_matters && fails_open(old) && !fails_open(new) {
            unproven.push((Direction::Narrower, say("change-guard-fails-shut")));
        }
        let change = |(direction, summary)| Change::new(direction, summary, Some(location.clone()));
        self.found.extend(unproven.into_iter().map(change));
    }

    /// Calls that the guard sees in one version and may not see, or may judge otherwise, in the other.
    fn guarded_calls(&self, session: usize, event: &str, versions: &Versions, rewritten: bool) -> Vec<Question> {
        let (policies, resolved) = (self.policies(), &self.sessions[session].resolved);
        let sees = |side: usize, tool: Option<&str>| {
            let applies = |guard: &Guard| Some(policies[side].applies(&guard.handler, resolved[side].as_ref()?, tool));
            versions.guards[side].iter().any(|guard| applies(guard) == Some(true))
        };
        if !sees(0, None) && !sees(1, None) {
            return Vec::new();
        }
        let guards = || versions.guards.iter().flatten();
        let named = |tool: &str| {
            ['"', '\'', '`'].iter().any(|q| guards().any(|guard| guard.code.contains(&format!("{q}{tool}{q}"))))
        };
        let fire = |tool, input| Question::Hooks(Firing { event: event.to_owned(), tool, input });
        let mut calls: Vec<Call> = guards().flat_map(|guard| guard.conduct.calls.clone()).collect();
        let conditional = versions.differ(|guard| &guard.conduct.condition) != (false, false);

        // Where sessions answer for each other, the first one need not have the tools that the others have.
        let alone = self.sessions[session].class.is_none_or(|class| self.classes[class].len() == 1);
        let [_, set] = self.on_both(session, |policy, subject| policy.tools(subject));
        let held = set.iter().filter(|(_, state)| !alone || state.access != Access::Blocked).map(|(tool, _)| &**tool);
        let mut tools: Vec<(&str, [bool; 2])> =
            held.map(|tool| (tool, [sees(0, Some(tool)), sees(1, Some(tool))])).collect();
        tools.retain(|(tool, [old, new])| old != new || *old && (conditional || rewritten && named(tool)));
        if tools.len() > TOOLS_SHOWN {
            let reach = |tool: &str| policies[1].uses(tool).map_or(0, |uses| uses.len());
            tools.sort_by_cached_key(|(tool, _)| std::cmp::Reverse((named(tool), reach(tool))));
            let mut taken = [0; 4];
            tools.retain(|(_, [old, new])| {
                let count = &mut taken[usize::from(*old) * 2 + usize::from(*new)];
                *count += 1;
                *count <= TOOLS_SHOWN
            });
        }
        for (tool, _) in &tools {
            let freest =
                resolved[1].as_ref().map(|subject| policies[1].freest_inputs(subject, tool)).unwrap_or_default();
            let mut inputs = [policies[1].example_inputs(tool), freest].concat();
            inputs.resize(inputs.len().max(1), serde_json::json!({}));
            calls.extend(inputs.into_iter().map(|input| Call::new(*tool, input)));
        }

        let mut questions: Vec<Question> = calls.iter().cloned().map(Question::Call).collect();
        if policies[1].concerns_a_call(event) {
            questions.extend(calls.into_iter().map(|call| fire(Some(call.tool), call.input)));
        } else {
            questions.push(fire(None, serde_json::Value::Null));
        }
        questions
    }
}

//! Hooks that were added, removed, rewritten or put on other tools.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::comparison::{Comparison, Focus};
use super::{Change, Direction};
use crate::analysis::Project;
use crate::model::{Call, Conduct, Firing, Handler, OnFailure, Question};
use crate::script::with_imports;
use crate::text::Msg;
use crate::workspace::FilePath;

/// A guard that covered every tool is shown on this many.
const TOOLS_SHOWN: usize = 6;
/// Rewritten code is reported in any case, so a call that shows its effect is sought for only so many guards, and in
/// so many sessions.
const REWRITES_TRIED: (usize, usize) = (8, 24);

struct Guard {
    handler: Handler,
    conduct: Conduct,
    code: Arc<str>,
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

/// What is kept from one guard to the next.
struct Progress {
    /// For each session, the tools of the new version that are worth trying.
    held: Vec<OnceCell<Held>>,
    rewrites_tried: usize,
    rewritten_files: FxHashSet<FilePath>,
}

type Held = (Arc<[Arc<str>]>, FixedBitSet);

fn guard(project: &Project, handler: Handler, files: &mut FxHashMap<FilePath, Arc<str>>) -> Guard {
    let plain = |text: &str| text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n");
    let whole_file = || {
        let sources = project.files.read(&handler.location.file).map(|source| with_imports(&project.files, source));
        sources.iter().flatten().map(|source| plain(&source.text)).collect::<Vec<_>>().join("\n").into()
    };
    let conduct = project.policy.conduct(&handler);
    let code = match &conduct.code {
        Some(code) => plain(code).into(),
        None => files.entry(handler.location.file.clone()).or_insert_with(whole_file).clone(),
    };
    Guard { code, conduct, handler }
}

impl Comparison<'_> {
    pub(super) fn guards(&mut self) {
        let mut all: IndexMap<(String, String), Versions> = IndexMap::new();
        for (side, project) in self.projects.into_iter().enumerate() {
            let mut files = FxHashMap::default();
            for event in project.policy.lifecycle() {
                for handler in event.handlers.into_iter().filter(|handler| handler.dead.is_none()) {
                    let versions = all.entry((event.name.clone(), handler.name.clone())).or_default();
                    versions.can_block = event.can_block;
                    versions.guards[side].push(guard(project, handler, &mut files));
                }
            }
        }
        let held = vec![OnceCell::new(); self.sessions.len()];
        let mut progress = Progress { held, rewrites_tried: 0, rewritten_files: FxHashSet::default() };
        for ((event, name), versions) in &all {
            self.compare_guard(event, name, versions, &mut progress);
        }
    }

    fn compare_guard(&mut self, event: &str, name: &str, versions: &Versions, progress: &mut Progress) {
        let [old, new] = &versions.guards;
        let Some(first) = new.first().or(old.first()) else { return };
        let location = &first.handler.location;
        let say = |id: &'static str| msg!(id, hook = name, event = event);
        let reach =
            versions.differ(|guard| (&guard.handler.matcher, &guard.conduct.condition, &guard.handler.location.file));
        let (more_code, less_code) = versions.differ(|guard| &guard.code);
        let rewritten = more_code && less_code;
        let moved = reach != (false, false) || old.len() != new.len();
        progress.rewrites_tried += usize::from(rewritten && !moved);
        if versions.can_block && (moved || rewritten && progress.rewrites_tried <= REWRITES_TRIED.0) {
            let evidence =
                self.probe_all(Focus::Guard(name), |this, session| match moved || session < REWRITES_TRIED.1 {
                    true => this.guarded_calls(session, event, versions, &progress.held[session]),
                    false => Vec::new(),
                });
            let summary = match (old.is_empty(), new.is_empty()) {
                (true, _) => say("change-guard-added"),
                (_, true) => say("change-guard-removed"),
                _ if moved => say("change-guard-moved"),
                _ => say("change-guard-rewritten"),
            };
            self.report(&summary, Some(location), new.is_empty(), evidence);
        }

        let can_widen = new.iter().any(|guard| guard.conduct.can_widen);
        let fails_open = |guards: &[Guard]| guards.iter().any(|guard| guard.handler.on_failure == OnFailure::GoesOn);
        let failure_matters = versions.can_block && !old.is_empty() && !new.is_empty();
        let mut unproven: Vec<(Direction, Msg)> = Vec::new();
        if more_code && !less_code && can_widen {
            unproven.push((Direction::Unknown, say("change-hook-added")));
        } else if failure_matters && fails_open(new) && !fails_open(old) {
            unproven.push((Direction::Unknown, say("change-guard-fails-open")));
        } else if rewritten && (versions.can_block || can_widen) {
            if first.conduct.code.is_some() {
                unproven.push((Direction::Unknown, say("change-hook-rewritten")));
            } else if progress.rewritten_files.insert(location.file.clone()) {
                unproven.push((Direction::Unknown, msg!("change-script-rewritten", file = &location.file)));
            }
        }
        if failure_matters && fails_open(old) && !fails_open(new) {
            unproven.push((Direction::Narrower, say("change-guard-fails-shut")));
        }
        let change = |(direction, summary)| Change::new(direction, summary, Some(location.clone()));
        self.found.extend(unproven.into_iter().map(change));
    }

    /// Where sessions answer for each other, the first one need not have the tools that the others have.
    fn held(&self, session: usize) -> Held {
        let alone = self.sessions[session].class.is_none_or(|class| self.classes[class].len() == 1);
        let set = self.sessions[session].resolved[1].as_ref().map(|subject| self.policies()[1].tools(subject));
        let set = set.unwrap_or_default();
        let mut held = set.accesses.open();
        held.insert_range(..if alone { 0 } else { held.len() });
        (set.names, held)
    }

    /// Calls that the guard sees in one version and may not see, or may judge otherwise, in the other.
    fn guarded_calls(&self, session: usize, event: &str, versions: &Versions, held: &OnceCell<Held>) -> Vec<Question> {
        let (policies, resolved) = (self.policies(), &self.sessions[session].resolved);
        let seeing = |tool: Option<&str>| {
            [0, 1].map(|side| {
                let applies = |guard: &&Guard| {
                    resolved[side].as_ref().is_some_and(|it| policies[side].applies(&guard.handler, it, tool))
                };
                versions.guards[side].iter().filter(applies).count()
            })
        };
        if seeing(None) == [0, 0] {
            return Vec::new();
        } else if !policies[1].concerns_a_call(event) {
            return vec![Question::Hooks(Firing { event: event.to_owned(), tool: None, input: Value::Null })];
        }
        let guards = || versions.guards.iter().flatten();
        let quoted =
            |guard: &Guard, tool: &str| ['"', '\'', '`'].iter().any(|q| guard.code.contains(&format!("{q}{tool}{q}")));
        let named = |tool: &str| guards().any(|guard| quoted(guard, tool));
        let conditional = versions.differ(|guard| &guard.conduct.condition) != (false, false);
        let rewritten = versions.differ(|guard| &guard.code) == (true, true);

        let (names, held) = held.get_or_init(|| self.held(session));
        let mut tools: Vec<(&str, [usize; 2])> =
            held.ones().map(|at| (&*names[at], seeing(Some(&names[at])))).collect();
        tools.retain(|(tool, [old, new])| old != new || *old > 0 && (conditional || rewritten && named(tool)));
        if tools.len() > TOOLS_SHOWN {
            let power = |tool: &str| policies[1].uses(tool).map_or(0, |uses| uses.len());
            tools.sort_by_cached_key(|(tool, _)| Reverse((named(tool), power(tool))));
            let mut taken: FxHashMap<_, usize> = FxHashMap::default();
            tools.retain(|(_, [old, new])| {
                let count = taken.entry(old.cmp(new)).or_default();
                *count += 1;
                *count <= TOOLS_SHOWN
            });
        }
        let mut calls: Vec<Call> = guards().flat_map(|guard| guard.conduct.calls.clone()).collect();
        for (tool, _) in &tools {
            let freest =
                resolved[1].as_ref().map(|subject| policies[1].freest_inputs(subject, tool)).unwrap_or_default();
            let mut inputs = [policies[1].example_inputs(tool), freest].concat();
            inputs.resize(inputs.len().max(1), json!({}));
            calls.extend(inputs.into_iter().map(|input| Call::new(*tool, input)));
        }
        calls.into_iter().map(Question::Call).collect()
    }
}

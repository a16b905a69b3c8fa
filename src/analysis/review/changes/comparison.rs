//! The two versions side by side: their sessions, and the questions put to both.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::answer::tool_of;
use super::{Answer, Change, Changes, Direction, Example};
use crate::analysis::Project;
use crate::analysis::pairing::{Pairing, States};
use crate::analysis::review::Secrets;
use crate::model::{Access, Action, Cancel, Decision, Policy, Question, Run, Subject, ToolNames, ToolSet};
use crate::text::Msg;
use crate::workspace::Location;

/// How many script hooks are run to confirm examples. The other examples say which hooks they depend on.
const SCRIPT_RUNS: usize = 120;

pub(super) struct Comparison<'a> {
    /// Before, then after; so is every other pair.
    pub projects: [&'a Project; 2],
    pub secrets: [Secrets; 2],
    pub sessions: Vec<Session>,
    /// Sessions that both versions have, in sets that decide alike.
    pub classes: Vec<Vec<usize>>,
    pub found: Vec<Change>,
    /// The sessions for which a change to a tool has been given a cause.
    pub explained: FxHashMap<(Direction, String), FixedBitSet>,
    pub cancel: &'a Cancel,
    script_runs: usize,
    holders: FxHashMap<String, Arc<Holders>>,
}

pub(super) struct Session {
    pub subject: Subject,
    /// As each version resolves it, if it has such a session.
    pub resolved: [Option<Subject>; 2],
    pub class: Option<usize>,
    /// It is one of the [`Review::launch_options`](crate::model::Review::launch_options).
    pub optional: bool,
    /// The tools whose access differs, and the access to those that a version does not name.
    pub differing: Vec<(Arc<str>, States)>,
    pub unnamed: [Access; 2],
    /// The tools that are not blocked. Kept only where sessions may answer for each other.
    pub open: Option<[(ToolNames, FixedBitSet); 2]>,
}

/// Who has a tool in both versions, and who may.
struct Holders {
    certain: FixedBitSet,
    possible: FixedBitSet,
}

#[derive(Clone)]
pub(super) struct Shift {
    pub direction: Direction,
    pub before: Answer,
    pub after: Answer,
}

/// The examples found for one cause.
#[derive(Default)]
pub(super) struct Evidence {
    examples: IndexMap<(Direction, String, Answer, Answer), Example, FxBuildHasher>,
    /// One example is enough for each session, direction and tool.
    shown: FxHashMap<(Direction, String), FixedBitSet>,
}

impl Evidence {
    pub fn shows(&self, direction: Direction) -> bool {
        self.shown.keys().any(|(shown, _)| *shown == direction)
    }

    pub fn add(&mut self, question: &Question, shift: Shift, mut sessions: Vec<usize>) {
        let Shift { direction, before, after } = shift;
        let shown = self.shown.entry((direction, tool_of(question).unwrap_or_default().to_owned())).or_default();
        sessions.retain(|session| !shown.contains(*session));
        sessions.iter().for_each(|session| shown.grow_and_insert(*session));
        if !sessions.is_empty() {
            let key = (direction, serde_json::json!(question).to_string(), before.clone(), after.clone());
            let new = || Example { question: question.clone(), before, after, sessions: Vec::new() };
            self.examples.entry(key).or_insert_with(new).sessions.extend(sessions);
        }
    }

    pub fn discard(&mut self, direction: Direction) {
        self.examples.retain(|key, _| key.0 != direction);
        self.shown.retain(|key, _| key.0 != direction);
    }

    pub fn into_examples(self) -> impl Iterator<Item = (Direction, Example)> {
        self.examples.into_iter().map(|(key, example)| (key.0, example))
    }
}

/// What a question is asked to find out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Focus<'a> {
    Decision,
    /// Whether the handlers of this name see it.
    Guard(&'a str),
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Project, after: &'a Project, cancel: &'a Cancel) -> Self {
        let projects = [before, after];
        let mut comparison = Self {
            projects,
            secrets: projects.map(Secrets::of),
            sessions: Vec::new(),
            classes: Vec::new(),
            found: Vec::new(),
            explained: FxHashMap::default(),
            cancel,
            script_runs: SCRIPT_RUNS,
            holders: FxHashMap::default(),
        };
        let described: IndexSet<Subject> = [after, before].iter().flat_map(|side| side.policy.subjects()).collect();
        let optional = [after, before].into_iter().flat_map(|side| side.policy.launch_options());
        let optional: IndexSet<Subject> = optional.filter(|subject| !described.contains(subject)).collect();
        comparison.admit(described, false);
        comparison.admit(optional, true);
        comparison
    }

    fn admit(&mut self, subjects: IndexSet<Subject>, optional: bool) {
        let policies = self.policies();
        let (mut by_stance, mut pairings) = (FxHashMap::default(), FxHashMap::<_, Pairing>::default());
        for subject in subjects.into_iter().take_while(|_| !self.cancel.is_cancelled()) {
            let resolved = policies.map(|policy| policy.resolve(&subject).ok());
            let sets =
                [0, 1].map(|side| resolved[side].as_ref().map(|it| policies[side].tools(it)).unwrap_or_default());
            let differing =
                pairings.entry(resolved.each_ref().map(Option::is_some)).or_default().differences(sets.each_ref());
            let unnamed = sets.each_ref().map(ToolSet::unnamed);
            let mut session = Session { subject, resolved, class: None, optional, differing, unnamed, open: None };
            if let [Some(old), Some(new)] = &session.resolved {
                let next = self.classes.len();
                let stance = policies[0].stance(old).zip(policies[1].stance(new));
                session.open = stance.is_some().then(|| sets.map(|set| (set.names, set.accesses.open())));
                let class = stance.map_or(next, |stance| *by_stance.entry(stance).or_insert(next));
                if class == next {
                    self.classes.push(Vec::new());
                }
                self.classes[class].push(self.sessions.len());
                session.class = Some(class);
            }
            self.sessions.push(session);
        }
    }

    pub fn policies(&self) -> [&'a dyn Policy; 2] {
        self.projects.map(|project| &*project.policy)
    }

    /// What each version says of a session; the default where it has none.
    pub fn on_both<T: Default>(&self, session: usize, ask: impl Fn(&dyn Policy, &Subject) -> T) -> [T; 2] {
        let (policies, resolved) = (self.policies(), &self.sessions[session].resolved);
        [0, 1].map(|side| resolved[side].as_ref().map(|subject| ask(policies[side], subject)).unwrap_or_default())
    }

    pub fn health(&mut self) {
        let summary = match self.policies().map(|policy| policy.health().refusal) {
            [None, Some(refusal)] => msg!("change-now-refused", refusal = refusal),
            [Some(refusal), None] => msg!("change-was-refused", refusal = refusal),
            _ => return,
        };
        self.found.push(Change::new(Direction::Unknown, summary, None));
    }

    /// Puts one question to both versions.
    pub fn ask(&mut self, session: usize, question: &Question, focus: Focus<'_>) -> Option<Shift> {
        let (policies, resolved) = (self.policies(), &self.sessions[session].resolved);
        let answers = |run: Run| {
            let run = Run { cancel: self.cancel.clone(), brief: true, ..run };
            [0, 1].map(|side| Answer::of(policies[side], resolved[side].as_ref(), question, &run))
        };
        let direction = |[before, after]: &[Answer; 2]| match focus {
            Focus::Decision => match (before.decision, after.decision) {
                (Decision::Unknown, Decision::Ask) if policies[0].doubts_only_prompts() => Some(Direction::Narrower),
                _ => before.decision_shift(after),
            },
            Focus::Guard(name) => before.guard_shift(after, name),
        };
        let mut pair = answers(Run::files_only());
        let mut shift = direction(&pair);
        let unrun = pair.iter().any(|answer| !answer.guards.is_empty()) && !matches!(question, Question::Hooks(_));
        let by_files = pair[0].decision_shift(&pair[1]);
        let worth_running = if focus == Focus::Decision { shift == Some(Direction::Wider) } else { by_files.is_none() };
        if unrun && worth_running && self.script_runs > 0 {
            let observed = answers(Run::default());
            self.script_runs = self.script_runs.saturating_sub(pair[0].guards.len().max(pair[1].guards.len()));
            match observed[0].decision_shift(&observed[1]) {
                Some(seen) => (shift, pair) = (Some(seen), observed),
                // A script that stops this input need not stop the next one.
                None if focus == Focus::Decision => shift = Some(Direction::Unknown),
                None => {}
            }
        }
        let [before, after] = pair;
        Some(Shift { direction: shift?, before, after })
    }

    /// Asks a class, through one member where that member can answer for the others.
    fn probe(&mut self, class: usize, questions: &[Question], focus: Focus<'_>, evidence: &mut Evidence) {
        for question in questions.iter().take_while(|_| !self.cancel.is_cancelled()) {
            let holders = tool_of(question).filter(|_| self.classes[class].len() > 1).map(|tool| self.holders(tool));
            let members = self.classes[class].iter().copied();
            let (alike, apart): (Vec<usize>, Vec<usize>) = match &holders {
                Some(holders) => members
                    .filter(|member| holders.possible.contains(*member))
                    .partition(|member| holders.certain.contains(*member)),
                None => (Vec::new(), members.collect()),
            };
            for sessions in std::iter::once(alike).chain(apart.into_iter().map(|session| vec![session])) {
                if let Some(shift) = sessions.first().and_then(|first| self.ask(*first, question, focus)) {
                    evidence.add(question, shift, sessions);
                }
            }
        }
    }

    fn holders(&mut self, tool: &str) -> Arc<Holders> {
        if let Some(known) = self.holders.get(tool) {
            return known.clone();
        }
        let none = FixedBitSet::with_capacity(self.sessions.len());
        let mut holders = Holders { certain: none.clone(), possible: none };
        let mut places = None;
        for (index, session) in self.sessions.iter().enumerate() {
            let Some(sets) = &session.open else { continue };
            let places = *places.get_or_insert_with(|| {
                sets.each_ref().map(|(names, _)| names.binary_search_by(|name| (**name).cmp(tool)).ok())
            });
            let has = [0, 1].map(|side| match places[side] {
                Some(place) => Some(sets[side].1.contains(place)),
                None => self.policies()[side].offers_unnamed(session.resolved[side].as_ref()?, tool),
            });
            holders.certain.set(index, has == [Some(true); 2]);
            holders.possible.set(index, !has.contains(&Some(false)));
        }
        self.holders.entry(tool.to_owned()).or_insert(Arc::new(holders)).clone()
    }

    /// The sessions that no file describes come last, and count only if nothing else shows a widening.
    pub fn probe_class(
        &mut self,
        class: usize,
        focus: Focus<'_>,
        evidence: &mut Evidence,
        questions: impl Fn(&Self, usize) -> Vec<Question>,
    ) {
        let first = self.classes[class][0];
        if !self.sessions[first].optional {
            self.probe(class, &questions(self, first), focus, evidence);
        } else if !evidence.shows(Direction::Wider) {
            let mut further = Evidence::default();
            self.probe(class, &questions(self, first), focus, &mut further);
            for (direction, Example { question, before, after, sessions }) in further.into_examples() {
                if direction == Direction::Wider {
                    evidence.add(&question, Shift { direction, before, after }, sessions);
                }
            }
        }
    }

    pub fn probe_all(&mut self, focus: Focus<'_>, questions: impl Fn(&Self, usize) -> Vec<Question>) -> Evidence {
        let mut evidence = Evidence::default();
        (0..self.classes.len()).for_each(|class| self.probe_class(class, focus, &mut evidence, &questions));
        evidence
    }

    /// Lists a cause once for each direction in which it was shown.
    pub fn report(&mut self, summary: &Msg, location: Option<&Location>, removed: bool, mut evidence: Evidence) {
        for (key, sessions) in std::mem::take(&mut evidence.shown) {
            self.explained.entry(key).or_default().union_with(&sessions);
        }
        let mut changes = Direction::ALL.map(|direction| Change::new(direction, summary.clone(), location.cloned()));
        for (direction, example) in evidence.into_examples() {
            changes[direction as usize].examples.push(example);
        }
        let shown = changes.into_iter().filter(|change| !change.examples.is_empty());
        self.found.extend(shown.map(|change| Change { removed, ..change }));
    }

    pub fn finish(self) -> Changes {
        let [old, new] = self.secrets;
        let secrets = new.and(&old);
        let mut list = self.found;
        for change in &mut list {
            secrets.scrub_message(&mut change.summary);
            for example in &mut change.examples {
                example.sessions.sort_unstable();
                change.sessions.extend(&example.sessions);
                scrub_example(&secrets, example);
            }
            change.sessions.sort_unstable();
            change.sessions.dedup();
        }
        list.sort_by_key(|change| (change.direction, change.excuse));
        Changes { list, sessions: self.sessions.into_iter().map(|session| session.subject).collect() }
    }
}

fn scrub_example(secrets: &Secrets, example: &mut Example) {
    for answer in [&mut example.before, &mut example.after] {
        answer.guards.iter_mut().chain([&mut answer.text]).for_each(|text| secrets.scrub_message(text));
    }
    match &mut example.question {
        Question::Call(call) => secrets.scrub_json(&mut call.input),
        Question::Hooks(firing) => secrets.scrub_json(&mut firing.input),
        Question::Play { actions } => {
            for action in actions {
                if let Action::Request { input, .. } | Action::Call(crate::model::Call { input, .. }) = action {
                    secrets.scrub_json(input);
                }
            }
        }
        Question::Spawn { .. } | Question::Tools | Question::Valid => {}
    }
}

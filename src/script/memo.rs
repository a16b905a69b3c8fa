//! What handlers have answered, by the fields that they looked at: a call that agrees on those has the same result.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::Hook;
use super::meter::{Caps, Halt, Read};
use super::session::Outcome;

/// After this many runaways a handler gets [`Caps::SHORT`].
const PATIENCE: usize = 3;
const MAX_REMEMBERED: usize = 20_000;

#[derive(Default)]
pub struct Memo {
    /// By the number of the firing's last call that could leave state, the script, its handler and the moment.
    pub calls: Answers<(usize, usize, usize, usize), Outcome>,
    /// How many handlers of a row say nothing, by the row and by whether `{}` counts as nothing.
    pub silences: Answers<(Vec<(usize, usize)>, bool), usize>,
    runaways: FxHashMap<(usize, usize), usize>,
    /// The scripts that have halted an engine.
    halting: FxHashSet<usize>,
}

impl Memo {
    pub fn note_halt(&mut self, hook: &Hook, halt: &Halt) {
        self.halting.insert(hook.script);
        *self.runaways.entry((hook.script, hook.slot)).or_default() += usize::from(halt.is_runaway());
    }

    pub fn has_halted(&self, hook: &Hook) -> bool {
        self.halting.contains(&hook.script)
    }

    pub fn caps(&self, hook: &Hook) -> Caps {
        let runaways = self.runaways.get(&(hook.script, hook.slot)).copied().unwrap_or_default();
        if runaways < PATIENCE { Caps::FULL } else { Caps::SHORT }
    }
}

/// Each answer has a number of its own.
pub struct Answers<Question, Answer> {
    known: FxHashMap<Question, FxHashMap<Vec<Read>, ByValues<Answer>>>,
    count: usize,
}

type ByValues<Answer> = FxHashMap<String, (usize, Answer)>;

impl<Question, Answer> Default for Answers<Question, Answer> {
    fn default() -> Self {
        Self { known: FxHashMap::default(), count: 0 }
    }
}

fn values_of(reads: &[Read], args: &[Value]) -> String {
    let value = |(argument, field): &Read| {
        let argument = args.get(*argument)?;
        field.as_ref().map_or(Some(argument), |field| argument.get(field))
    };
    reads.iter().map(|read| value(read).map_or_else(|| "\n".to_owned(), |value| format!("{value}\n"))).collect()
}

impl<Question: Hash + Eq, Answer: Clone> Answers<Question, Answer> {
    pub fn recall(&self, question: &Question, args: &[Value]) -> Option<(usize, Answer)> {
        self.known.get(question)?.iter().find_map(|(reads, known)| known.get(&values_of(reads, args)).cloned())
    }

    pub fn keep(&mut self, question: Question, args: &[Value], reads: Vec<Read>, answer: Answer) -> usize {
        self.count += 1;
        if self.count.is_multiple_of(MAX_REMEMBERED) {
            self.known.clear();
        }
        let values = values_of(&reads, args);
        self.known.entry(question).or_default().entry(reads).or_default().insert(values, (self.count, answer));
        self.count
    }
}

//! Guesses at what a name was meant to be, at a bounded cost.

use std::cell::Cell;

use crate::text::nearest;

/// How many pairs of names one project's findings may compare. Past it, no more spellings are suggested.
const BUDGET: usize = 100_000;

#[derive(Default)]
pub struct Speller {
    spent: Cell<usize>,
}

impl Speller {
    /// Names that differ in their digits, such as `shard_1` and `shard_2`, are taken to be meant so.
    pub fn meant<'a>(&self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let digits = |name: &str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
        let own = digits(name);
        let affordable = candidates.into_iter().take_while(|_| self.spent.replace(self.spent.get() + 1) < BUDGET);
        nearest(
            name,
            affordable.filter(|candidate| candidate.bytes().filter(u8::is_ascii_digit).eq(own.iter().copied())),
        )
    }
}

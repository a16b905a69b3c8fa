//! Finds the few patterns that could match a text without trying them all.
//!
//! What stands between a pattern's wildcards occurs in every text that it matches. So each pattern is filed under the
//! rarest few bytes of that, and a text looks up every run of bytes in it.

use rustc_hash::FxHashMap;

const KEY_BYTES: usize = 8;

#[derive(Default)]
pub struct Index {
    /// For each key, the first pattern filed under it.
    first: FxHashMap<u64, usize>,
    /// For each pattern, the next one under the same key.
    next: Vec<Option<usize>>,
    /// The lengths that keys have. A pattern with no plain text has a key of length 0.
    lengths: Vec<usize>,
}

fn key(bytes: &[u8]) -> u64 {
    let mut padded = [0; KEY_BYTES];
    padded[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(padded)
}

fn runs(pattern: &str) -> impl Iterator<Item = &[u8]> {
    // What follows a bracket or an escape need not be plain, a slash can go with `**`, and spaces can collapse.
    let plain = pattern.split(['[', '\\']).next().unwrap_or_default();
    let pieces = plain.split(['*', '?', ' ', '\t']).map(|piece| piece.trim_matches('/').as_bytes());
    pieces.filter(|piece| !piece.is_empty()).flat_map(|piece| piece.windows(piece.len().min(KEY_BYTES)))
}

impl Index {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut uses: FxHashMap<u64, usize> = FxHashMap::default();
        for run in patterns.clone().flat_map(runs) {
            *uses.entry(key(run)).or_default() += 1;
        }
        let mut index = Self::default();
        for (number, pattern) in patterns.enumerate() {
            let rarest = runs(pattern).min_by_key(|run| (uses[&key(run)], KEY_BYTES - run.len())).unwrap_or_default();
            index.next.push(index.first.insert(key(rarest), number));
            if !index.lengths.contains(&rarest.len()) {
                index.lengths.push(rarest.len());
            }
        }
        index
    }

    /// The numbers of the patterns that could match, in ascending order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let mut found: Vec<usize> = Vec::new();
        for length in self.lengths.iter().copied() {
            match length {
                0 => found.extend(self.first.get(&0)),
                _ => found.extend(text.as_bytes().windows(length).filter_map(|run| self.first.get(&key(run)))),
            }
        }
        found.sort_unstable();
        found.dedup();
        let mut all: Vec<usize> = found
            .into_iter()
            .flat_map(|first| std::iter::successors(Some(first), |number| self.next[*number]))
            .collect();
        all.sort_unstable();
        all
    }
}

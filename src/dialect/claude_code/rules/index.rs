//! Finds the few patterns that could match a text without trying them all.
//!
//! What stands between a pattern's wildcards occurs in every text that it matches. So each pattern is filed under the
//! rarest few bytes of that, and a text looks up every run of bytes in it.

use rustc_hash::{FxBuildHasher, FxHashMap};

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
    bytes.first_chunk().map_or_else(
        || bytes.iter().rfold(0, |key, byte| key << 8 | u64::from(*byte)),
        |whole| u64::from_le_bytes(*whole),
    )
}

fn runs(pattern: &str) -> impl Iterator<Item = &[u8]> {
    // What follows a bracket or an escape need not be plain, a slash can go with `**`, and spaces can collapse.
    let plain = pattern.split(['[', '\\']).next().unwrap_or_default();
    let pieces = plain.split(['*', '?', ' ', '\t']).map(|piece| piece.trim_matches('/').as_bytes());
    pieces.filter(|piece| !piece.is_empty()).flat_map(|piece| piece.windows(piece.len().min(KEY_BYTES)))
}

impl Index {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        let (mut keys, mut ends) = (Vec::new(), Vec::new());
        for pattern in patterns {
            runs(pattern).for_each(|run| keys.push((key(run), run.len())));
            ends.push(keys.len());
        }
        let mut uses = FxHashMap::<u64, u32>::with_capacity_and_hasher(keys.len(), FxBuildHasher);
        keys.iter().for_each(|(key, _)| *uses.entry(*key).or_default() += 1);
        let (mut index, mut start) = (Self::default(), 0);
        for (number, end) in ends.into_iter().enumerate() {
            let own = keys[std::mem::replace(&mut start, end)..end].iter().copied();
            let (rarest, length) = own.min_by_key(|(key, length)| (uses[key], KEY_BYTES - length)).unwrap_or_default();
            index.next.push(index.first.insert(rarest, number));
            if !index.lengths.contains(&length) {
                index.lengths.push(length);
            }
        }
        index
    }

    /// The numbers of the patterns that could match, in ascending order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        if self.next.is_empty() {
            return Vec::new();
        }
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

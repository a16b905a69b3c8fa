//! Finds the few patterns that could match a text without trying them all.
//!
//! A word of a pattern that holds no wildcard is a word of every text that the pattern matches, so each pattern is
//! filed under its rarest such word. One that starts a word and ends in `*` is filed under that beginning.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Index {
    by_word: FxHashMap<Box<str>, Vec<usize>>,
    /// The lengths of the keys that are only beginnings of words.
    stems: Vec<usize>,
    unfiled: Vec<usize>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', '/', '.']).filter(|word| !word.is_empty())
}

/// Each key, and whether it is a whole word.
fn keys(pattern: &str) -> impl Iterator<Item = (&str, bool)> {
    // What follows a bracket or an escape is left out, and the word before one counts as unfinished.
    let end = pattern.find(['[', '\\']).map_or(pattern.len(), |at| at + 1);
    let keys = words(&pattern[..end]).map(|word| match word.find(['*', '?', '[', '\\']) {
        Some(at) => (&word[..at], false),
        None => (word, true),
    });
    keys.filter(|(key, _)| !key.is_empty())
}

impl Index {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for (key, _) in patterns.clone().flat_map(keys) {
            *uses.entry(key).or_default() += 1;
        }
        let mut index = Self::default();
        for (number, pattern) in patterns.enumerate() {
            match keys(pattern).min_by_key(|(key, is_whole)| (uses[key], !is_whole)) {
                Some((key, is_whole)) => {
                    index.by_word.entry(key.into()).or_default().push(number);
                    if !is_whole && !index.stems.contains(&key.len()) {
                        index.stems.push(key.len());
                    }
                }
                None => index.unfiled.push(number),
            }
        }
        index
    }

    /// The numbers of the patterns that could match, in ascending order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let mut found = self.unfiled.clone();
        let mut keys: Vec<&str> = words(text).collect();
        keys.extend(words(text).flat_map(|word| self.stems.iter().filter_map(|length| word.get(..*length))));
        keys.sort_unstable();
        keys.dedup();
        found.extend(keys.into_iter().filter_map(|key| self.by_word.get(key)).flatten());
        found.sort_unstable();
        found
    }
}

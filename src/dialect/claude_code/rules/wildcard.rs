//! Patterns in which `*` is the only special character: commands, hosts and tool names.

use std::borrow::Cow;

use crate::text::wildcard;

/// The text with each run of spaces and tabs made one space.
pub fn one_space(text: &str) -> Cow<'_, str> {
    if !text.contains("  ") && !text.contains('\t') {
        return text.into();
    }
    text.split([' ', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").into()
}

/// `*.h` is any depth below `h`, `*` is everything, and any other `*` stays within one label.
pub fn host_matches(pattern: &str, host: &str) -> bool {
    let (fixed, open) = pattern.strip_prefix("*.").map_or((pattern, false), |rest| (rest, true));
    let mut labels = host.rsplit('.');
    let fits = fixed.rsplit('.').all(|wanted| labels.next().is_some_and(|label| wildcard(wanted, label)));
    pattern == "*" || fits && labels.next().is_some() == open
}

#[derive(Clone, Debug)]
pub struct CommandPattern {
    /// With a final `:*` spelt ` *`.
    pub glob: String,
    pub is_exact: bool,
    /// The final ` *` may also stand for nothing.
    pub tail_is_optional: bool,
}

impl CommandPattern {
    pub fn new(specifier: &str) -> Self {
        let prefix = specifier.strip_suffix(":*");
        let is_exact = !specifier.contains('*');
        let glob = match prefix {
            _ if is_exact => specifier.to_owned(),
            Some(prefix) => format!("{} *", one_space(prefix.trim_end())),
            None => one_space(specifier).into_owned(),
        };
        let tail_is_optional = prefix.is_some() || glob.strip_suffix(" *").is_some_and(|head| !head.contains('*'));
        Self { glob, is_exact, tail_is_optional }
    }

    /// The pattern without an optional tail.
    pub fn head(&self) -> &str {
        self.glob.strip_suffix(" *").filter(|_| self.tail_is_optional).unwrap_or(&self.glob)
    }

    pub fn matches(&self, command: &str) -> bool {
        if self.is_exact {
            return self.glob == command;
        }
        let command = one_space(command);
        wildcard(&self.glob, &command) || self.tail_is_optional && wildcard(self.head(), &command)
    }

    /// Whether it matches every command that `other` does. A `*` of `other` is text that only a `*` matches.
    pub fn covers(&self, other: &Self) -> bool {
        self.matches(&other.glob) && self.matches(other.head())
    }
}

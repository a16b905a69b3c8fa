//! Keeps a project's secrets out of everything that is shown or written.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use crate::analysis::Project;
use crate::model::Verdict;
use crate::text::{Arg, Msg};
use crate::workspace::{Location, Source};

const MASK: &str = "********";
/// A shorter value is hidden where it is set, but elsewhere it could be any word.
const SHORTEST_SOUGHT: usize = 6;
const QUOTES: [char; 3] = ['"', '\'', '`'];

#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Without their quotes.
    places: Vec<(Arc<Source>, Range<usize>)>,
    values: BTreeSet<String>,
}

impl Secrets {
    pub fn of(project: &Project) -> Self {
        let mut secrets = Self::default();
        for place in project.policy.secrets() {
            let Ok(source) = project.files.read(&place.file) else { continue };
            let written = source.text.get(place.range.clone()).unwrap_or_default();
            let value = written.trim_matches(QUOTES);
            let start = place.range.start + written.len() - written.trim_start_matches(QUOTES).len();
            if value.len() >= SHORTEST_SOUGHT {
                secrets.values.insert(value.to_owned());
            }
            secrets.places.push((source.clone(), start..start + value.len()));
        }
        secrets
    }

    /// Also hides the secrets of another version of the project, such as the last one that could be parsed.
    #[must_use]
    pub fn and(mut self, other: &Self) -> Self {
        self.values.extend(other.values.iter().cloned());
        self
    }

    /// Whether a secret is written at this place.
    pub fn lie_at(&self, at: &Location) -> bool {
        let overlaps = |range: &Range<usize>| range.start < at.range.end && at.range.start < range.end;
        self.places.iter().any(|(source, range)| source.path == at.file && overlaps(range))
    }

    /// The bytes to mask in a part of any version of a file, whether or not it parses: in order, and none overlapping.
    pub fn ranges(&self, source: &Source, part: &Range<usize>) -> Vec<Range<usize>> {
        // A value can span lines, and so begin or end outside the part.
        let reach = self.values.iter().map(String::len).max().unwrap_or_default();
        let lines = source.lines_of(&(part.start.saturating_sub(reach)..part.end + reach));
        let hidden = self.ranges_within(source, lines.clone()).into_iter();
        hidden.map(|range| lines.start + range.start..lines.start + range.end).collect()
    }

    /// Counted from the start of `lines`.
    fn ranges_within(&self, source: &Source, lines: Range<usize>) -> Vec<Range<usize>> {
        let text = source.text.get(lines.clone()).unwrap_or_default();
        let within = |at: usize| text.floor_char_boundary(at.saturating_sub(lines.start));
        let same =
            |known: &Source| known.path == source.path && (std::ptr::eq(known, source) || known.text == source.text);
        let placed = self.places.iter().filter(|(known, _)| same(known));
        let mut hidden = self.occurrences(text);
        hidden.extend(placed.map(|(_, range)| within(range.start)..within(range.end)));
        merged(hidden)
    }

    /// A file's text with its secrets hidden, and the same number of lines.
    pub fn masked(&self, source: &Source) -> String {
        hide(&source.text, &self.ranges_within(source, 0..source.text.len()))
    }

    /// Whole lines of a file with their secrets hidden, and where the part `mark` of the file lies in them.
    pub fn excerpt(&self, source: &Source, lines: Range<usize>, mark: &Range<usize>) -> (String, Range<usize>) {
        let text = source.text.get(lines.clone()).unwrap_or_default();
        let hidden = self.ranges_within(source, lines.clone());
        let moved = |at: usize| hide(&text[..text.floor_char_boundary(at.saturating_sub(lines.start))], &hidden).len();
        (hide(text, &hidden), moved(mark.start)..moved(mark.end.max(mark.start)))
    }

    /// Any text, with the secrets that occur in it hidden.
    pub fn scrub(&self, text: &str) -> String {
        hide(text, &merged(self.occurrences(text)))
    }

    pub fn scrub_message(&self, message: &mut Msg) {
        match message {
            Msg::Verbatim(text) => {
                let hidden = merged(self.occurrences(text));
                if !hidden.is_empty() {
                    *text = hide(text, &hidden).into();
                }
            }
            Msg::Translated { args, .. } => {
                for (_, arg) in args {
                    if let Arg::Msg(inner) = arg {
                        self.scrub_message(inner);
                    }
                }
            }
        }
    }

    pub fn scrub_verdict(&self, verdict: &mut Verdict) {
        self.scrub_message(&mut verdict.summary);
        verdict.depends_on.iter_mut().for_each(|dependency| self.scrub_message(&mut dependency.unless));
        verdict.fields.values_mut().for_each(|field| self.scrub_json(field));
        for step in &mut verdict.trace {
            [&mut step.name, &mut step.detail].into_iter().for_each(|text| self.scrub_message(text));
            step.rule = step.rule.as_deref().map(|rule| self.scrub(rule));
            step.before.iter_mut().chain(&mut step.after).for_each(|data| self.scrub_json(data));
        }
    }

    pub fn scrub_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.scrub(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.scrub_json(field)),
            _ => {}
        }
    }

    fn occurrences(&self, text: &str) -> Vec<Range<usize>> {
        let known = self.values.iter().flat_map(|value| text.match_indices(value.as_str()));
        let mut found: Vec<Range<usize>> = known.map(|(at, value)| at..at + value.len()).collect();
        named(text).chain(issued(text)).for_each(|range| found.push(range));
        if text.contains("://") {
            found.extend(in_addresses(text).chain(in_paths(text)));
        }
        found
    }
}

/// Values that the word before them calls a secret. These guesses matter where no dialect can point a
/// secret out: in a comment, a command, or a file that does not parse.
fn named(text: &str) -> impl Iterator<Item = Range<usize>> {
    const NAMES: [&str; 10] =
        ["token", "secret", "password", "passwd", "apikey", "api-key", "_key", "privatekey", "secretkey", "encryptkey"];
    const SHORTEST_BARE: usize = 8;
    let padding = |c: char| c == ' ' || c == '\\' || QUOTES.contains(&c);
    let ends_with = |text: &str, name: &str| {
        text.len().checked_sub(name.len()).is_some_and(|at| text.as_bytes()[at..].eq_ignore_ascii_case(name.as_bytes()))
    };
    let value_after = move |(at, sign): (usize, u8)| {
        let before = if sign == b' ' { &text[..at] } else { text[..at].trim_end_matches(padding) };
        before.bytes().next_back().filter(u8::is_ascii_alphabetic)?;
        let named = match sign {
            b' ' => ["bearer", "--token", "--password", "--api-key"].iter().any(|name| ends_with(before, name)),
            _ => NAMES.iter().any(|name| ends_with(before, name)),
        };
        let after = named.then(|| text[at + 1..].trim_start_matches([' ', '\\']))?;
        let quote = after.chars().next().filter(|first| QUOTES.contains(first) && sign != b' ');
        let rest = after.strip_prefix(QUOTES).unwrap_or(after);
        let ends = |c: char| match quote {
            Some(quote) => c == quote || c == '\r' || c == '\n',
            None => c.is_whitespace() || padding(c) || ",;&)}]".contains(c),
        };
        let value = rest[..rest.find(ends).unwrap_or(rest.len())].trim_end_matches('\\');
        let start = text.len() - rest.len();
        let is_literal = !value.starts_with(['$', '{', '[', ',', ')']);
        (is_literal && (quote.is_some() || value.len() >= SHORTEST_BARE)).then_some(start..start + value.len())
    };
    text.bytes().enumerate().filter(|(_, sign)| matches!(sign, b':' | b'=' | b' ')).filter_map(value_after)
}

/// Keys that start the way their issuers make them start.
fn issued(text: &str) -> impl Iterator<Item = Range<usize>> {
    const PREFIXES: [&str; 9] = ["sk-", "sk_live_", "ghp_", "gho_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA"];
    const SHORTEST: usize = 20;
    let words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'-' | b'_'));
    let keys = words.filter(|word| word.len() >= SHORTEST && PREFIXES.iter().any(|it| word.starts_with(it.as_bytes())));
    keys.map(|key| place_of(key, text))
}

/// The key that a webhook's address holds as a part of its path: a UUID, or a long run of letters and digits.
fn in_paths(text: &str) -> impl Iterator<Item = Range<usize>> {
    const SHORTEST_RUN: usize = 16;
    let is_random = |run: &str| {
        run.len() >= SHORTEST_RUN && run.contains(|c: char| c.is_ascii_digit()) && run.contains(char::is_alphabetic)
    };
    let is_uuid = |part: &str| part.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let addresses = text
        .split("://")
        .skip(1)
        .flat_map(|rest| rest.split(|c: char| c.is_whitespace() || QUOTES.contains(&c)).next());
    let parts = addresses.flat_map(|address| address.split(['/', '?', '&', '=', ')']).skip(1));
    let keys =
        parts.filter(move |part| is_uuid(part) || part.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random));
    keys.map(|key| place_of(key.as_bytes(), text))
}

/// Where a slice of `text` lies in it.
fn place_of(part: &[u8], text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The password of `scheme://user:password@host`.
fn in_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(at, sign)| {
        let rest = &text[at + sign.len()..];
        let authority = rest.split(|c: char| c == '/' || c.is_whitespace() || QUOTES.contains(&c)).next()?;
        let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        let start = at + sign.len() + user.len() + 1;
        (!password.starts_with('$')).then_some(start..start + password.len())
    })
}

/// In order, with none empty or overlapping.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

fn hide(text: &str, hidden: &[Range<usize>]) -> String {
    let (mut shown, mut done) = (String::with_capacity(text.len()), 0);
    for range in hidden.iter().take_while(|range| range.start < text.len()) {
        shown.push_str(&text[done..range.start]);
        shown.push_str(MASK);
        done = range.end.min(text.len());
        shown.extend(text[range.start..done].matches('\n'));
    }
    shown + &text[done..]
}

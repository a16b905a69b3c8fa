//! How a file writes its JSON, and new text written the same way.

use serde_json::Value;

use super::{Kind, Node};

pub(super) struct Style {
    pub newline: &'static str,
    pub indent: String,
    /// The space after a colon or a comma: none in a minified file.
    pub gap: &'static str,
    pub quote: char,
    pub trailing_commas: bool,
    bare_keys: bool,
    /// Lists of plain values take a line for each.
    tall_lists: bool,
}

/// For each habit, how many more places follow it than not.
#[derive(Default)]
struct Votes {
    single_quotes: i64,
    bare_keys: i64,
    trailing_commas: i64,
    tall_lists: i64,
    minified: i64,
    indent: Option<String>,
}

fn vote(count: &mut i64, yes: bool) {
    *count += if yes { 1 } else { -1 };
}

impl Votes {
    fn count(&mut self, text: &str, node: &Node) {
        if let Kind::String(_) = node.kind {
            vote(&mut self.single_quotes, text[node.range.start..].starts_with('\''));
        }
        for member in node.written_members() {
            if is_identifier(&member.key) {
                vote(&mut self.bare_keys, !text[member.key_range.start..].starts_with(['"', '\'']));
            }
            vote(&mut self.minified, member.value.range.start == member.key_range.end + 1);
            self.count(text, &member.value);
        }
        node.items().iter().for_each(|item| self.count(text, item));

        let last_member = node.written_members().last().map(|last| last.key_range.start..last.value.range.end);
        let Some(last) = last_member.or_else(|| node.items().last().map(|item| item.range.clone())) else { return };
        let own_line = own_line_indent(text, last.start);
        if node.items().last().is_some_and(|item| !item.is_object()) {
            vote(&mut self.tall_lists, own_line.is_some());
        }
        if let Some(inner) = own_line {
            vote(&mut self.trailing_commas, comma_after(text, last.end).is_some());
            if self.indent.is_none() {
                let step = inner.strip_prefix(line_indent(text, node.range.start));
                self.indent = step.filter(|step| !step.is_empty()).map(str::to_owned);
            }
        }
    }
}

impl Style {
    pub fn of(text: &str, root: Option<&Node>, newline: &'static str) -> Self {
        let mut votes = Votes::default();
        if let Some(root) = root {
            votes.count(text, root);
        }
        Self {
            newline,
            indent: votes.indent.unwrap_or_else(|| "  ".to_owned()),
            gap: if votes.minified > 0 && !text.trim_end().contains('\n') { "" } else { " " },
            quote: if votes.single_quotes > 0 { '\'' } else { '"' },
            trailing_commas: votes.trailing_commas > 0,
            bare_keys: votes.bare_keys > 0,
            tall_lists: votes.tall_lists > 0,
        }
    }

    pub fn key(&self, key: &str) -> String {
        if self.bare_keys && is_identifier(key) { key.to_owned() } else { quoted(key, self.quote) }
    }

    /// A member, or an item if it has no key. `indent` is that of its line; without one it stays on that line.
    pub fn entry(&self, key: Option<&str>, value: &Value, indent: Option<&str>) -> String {
        let value = self.value(value, indent);
        match key {
            Some(key) => format!("{}:{}{value}", self.key(key), self.gap),
            None => value,
        }
    }

    pub fn value(&self, value: &Value, indent: Option<&str>) -> String {
        match value {
            Value::String(text) => quoted(text, self.quote),
            Value::Array(items) => {
                let entries: Vec<_> = items.iter().map(|item| (None, item)).collect();
                format!("[{}]", self.inside(&entries, indent))
            }
            Value::Object(members) => {
                let entries: Vec<_> = members.iter().map(|(key, value)| (Some(key.as_str()), value)).collect();
                format!("{{{}}}", self.inside(&entries, indent))
            }
            plain => plain.to_string(),
        }
    }

    /// What stands between the brackets of a container with these entries.
    pub fn inside(&self, entries: &[(Option<&str>, &Value)], indent: Option<&str>) -> String {
        let Some((first_key, _)) = entries.first() else { return String::new() };
        let tall = self.tall_lists || entries.iter().any(|(key, value)| key.is_some() || value.is_object());
        match indent.filter(|_| tall) {
            Some(outer) => self.lines(entries, outer),
            None => {
                let pad = if first_key.is_some() { self.gap } else { "" };
                let written: Vec<_> = entries.iter().map(|(key, value)| self.entry(*key, value, None)).collect();
                format!("{pad}{}{pad}", written.join(&format!(",{}", self.gap)))
            }
        }
    }

    /// Entries on a line each, up to the closing bracket of a container indented by `outer`.
    pub fn lines(&self, entries: &[(Option<&str>, &Value)], outer: &str) -> String {
        let (newline, inner) = (self.newline, format!("{outer}{}", self.indent));
        let line = |(key, value): &(Option<&str>, &Value)| {
            format!("{newline}{inner}{}", self.entry(*key, value, Some(&inner)))
        };
        let last_comma = if self.trailing_commas { "," } else { "" };
        format!("{}{last_comma}{newline}{outer}", entries.iter().map(line).collect::<Vec<_>>().join(","))
    }
}

pub(super) fn quoted(text: &str, quote: char) -> String {
    let double = Value::from(text).to_string();
    match quote {
        '\'' => format!("'{}'", double[1..double.len() - 1].replace("\\\"", "\"").replace('\'', "\\'")),
        _ => double,
    }
}

pub(super) fn is_identifier(key: &str) -> bool {
    let symbol = |c: char| c == '_' || c == '$';
    key.starts_with(|c: char| c.is_alphabetic() || symbol(c))
        && key.chars().all(|c| c.is_alphabetic() || c.is_ascii_digit() || symbol(c))
}

/// The indent of the line that holds `at`.
pub(super) fn line_indent(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The indent before `at`, if nothing else stands before it on its line.
pub(super) fn own_line_indent(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    before.ends_with('\n').then(|| &text[before.len()..at])
}

/// The end of the spaces and comments from `at` on; with `one_line`, no further than the end of its line.
pub(super) fn skip_trivia(text: &str, at: usize, one_line: bool) -> usize {
    let mut rest = &text[at..];
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && !(one_line && matches!(c, '\r' | '\n')));
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| !matches!(c, '\r' | '\n'));
        } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            rest = after;
        } else {
            return text.len() - rest.len();
        }
    }
}

/// Where the comma that follows an entry ending at `end` stands.
pub(super) fn comma_after(text: &str, end: usize) -> Option<usize> {
    Some(skip_trivia(text, end, false)).filter(|at| text[*at..].starts_with(','))
}

//! Splices that change one entry and leave every other byte, comments included.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::style::{Style, comma_after, is_identifier, line_indent, own_line_indent, quoted, skip_trivia};
use super::{Document, Flavour, Kind, Node};
use crate::text::Msg;
use crate::workspace::{Source, Splice};

/// Plans edits of one text. The splices of two calls may collide: apply one, then make a new editor.
pub struct Editor<'a> {
    source: &'a Source,
    document: Arc<Document>,
    /// It takes a walk over the whole text, and only new text needs it.
    style: OnceCell<Style>,
}

/// The deepest value that exists on a path.
struct Reached<'a> {
    node: &'a Node,
    /// How many parts of the path lead to it.
    depth: usize,
    /// It stands in a container that is written on one line.
    inline: bool,
}

impl<'a> Editor<'a> {
    /// An empty file counts as `{}`. Fails if the text is too broken to give a tree.
    pub fn new(source: &'a Source, flavour: Flavour) -> Result<Self, Msg> {
        let document = Document::of(source, flavour);
        let text = source.text.trim_start_matches('\u{feff}');
        if let (None, Some(error)) = (&document.root, &document.error)
            && skip_trivia(text, 0, false) < text.len()
        {
            return Err(msg!("json-cannot-edit", place = &source.locate(error.range.clone()), cause = &error.message));
        }
        Ok(Self { source, document, style: OnceCell::new() })
    }

    fn style(&self) -> &Style {
        self.style.get_or_init(|| Style::of(&self.source.text, self.document.root.as_ref(), self.source.newline()))
    }

    pub fn get(&self, path: &[impl AsRef<str>]) -> Option<&Node> {
        self.document.root.as_ref()?.at(path)
    }

    /// Gives the path this value, creating the objects that lead to it.
    pub fn set(&self, path: &[impl AsRef<str>], value: &Value) -> Result<Vec<Splice>, Msg> {
        let text = &self.source.text;
        let nested = |path: &[_]| {
            path.iter().rev().fold(value.clone(), |inner, key| json!({ AsRef::<str>::as_ref(key): inner }))
        };
        let Some(found) = self.reach(path) else {
            let newline = self.style().newline;
            let lead =
                if text.trim_start_matches('\u{feff}').is_empty() || text.ends_with('\n') { "" } else { newline };
            let written = self.style().value(&nested(path), Some(""));
            return Ok(vec![Splice::insert(text.len(), format!("{lead}{written}{newline}"))]);
        };
        let range = found.node.range.clone();
        let written = match (&path[found.depth..], &found.node.kind, value) {
            ([], _, _) if found.node.to_value() == *value => return Ok(Vec::new()),
            ([], Kind::String(_), Value::String(new)) => quoted(new, self.quote_at(range.start)),
            (rest @ [], _, _) | (rest, Kind::Null, _) => self.style().value(&nested(rest), self.indent(&found)),
            ([key, rest @ ..], Kind::Object(_), _) => {
                return Ok(self.insert(&found, Some(key.as_ref()), &nested(rest)));
            }
            _ => return Err(msg!("json-not-an-object", place = &self.source.locate(range))),
        };
        Ok(vec![Splice::replace(range, written)])
    }

    /// Removes a member, with any that it overrides, or an item. A path that leads nowhere needs no splice.
    pub fn unset(&self, path: &[impl AsRef<str>]) -> Vec<Splice> {
        let Some((last, parents)) = path.split_last() else { return Vec::new() };
        let Some(parent) = self.get(parents) else { return Vec::new() };
        self.delete(parent, |index| match parent.written_members().get(index) {
            Some(member) => &*member.key == last.as_ref(),
            None => last.as_ref().parse() == Ok(index),
        })
    }

    /// Gives the member at `path` another key, quoted as the old one was where that is possible.
    pub fn rename(&self, path: &[impl AsRef<str>], to: &str) -> Result<Vec<Splice>, Msg> {
        let Some((last, parents)) = path.split_last() else { return Ok(Vec::new()) };
        let Some(parent) = self.get(parents).filter(|_| last.as_ref() != to) else { return Ok(Vec::new()) };
        if let Some(taken) = parent.member(to) {
            return Err(msg!("json-key-taken", key = to, place = &self.source.locate(taken.key_range.clone())));
        }
        let named = parent.written_members().iter().filter(|member| &*member.key == last.as_ref());
        let renamed = named.map(|member| {
            let at = member.key_range.start;
            let bare = !self.source.text[at..].starts_with(['"', '\'']) && is_identifier(to);
            Splice::replace(member.key_range.clone(), if bare { to.to_owned() } else { quoted(to, self.quote_at(at)) })
        });
        Ok(renamed.collect())
    }

    /// Adds an item at the end of an array, which is created if it is missing.
    pub fn append(&self, path: &[impl AsRef<str>], item: &Value) -> Result<Vec<Splice>, Msg> {
        match self.reach(path).filter(|found| found.depth == path.len() && found.node.kind != Kind::Null) {
            Some(found) if found.node.is_array() => Ok(self.insert(&found, None, item)),
            Some(found) => Err(msg!("json-not-a-list", place = &self.source.locate(found.node.range.clone()))),
            None => self.set(path, &json!([item])),
        }
    }

    /// Removes every item of an array that `unwanted` picks. The array itself stays.
    pub fn remove(&self, path: &[impl AsRef<str>], unwanted: impl Fn(&Node) -> bool) -> Vec<Splice> {
        let Some(array) = self.get(path) else { return Vec::new() };
        self.delete(array, |index| array.items().get(index).is_some_and(&unwanted))
    }

    fn reach(&self, path: &[impl AsRef<str>]) -> Option<Reached<'_>> {
        let mut found = Reached { node: self.document.root.as_ref()?, depth: 0, inline: false };
        while let Some(node) = path.get(found.depth).and_then(|part| found.node.get(part.as_ref())) {
            let inline = !self.source.text[found.node.range.clone()].contains('\n');
            found = Reached { node, depth: found.depth + 1, inline };
        }
        Some(found)
    }

    fn indent(&self, found: &Reached<'_>) -> Option<&str> {
        (!found.inline).then(|| line_indent(&self.source.text, found.node.range.start))
    }

    fn quote_at(&self, at: usize) -> char {
        self.source.text[at..].chars().next().filter(|c| matches!(c, '"' | '\'')).unwrap_or(self.style().quote)
    }

    fn insert(&self, container: &Reached<'_>, key: Option<&str>, value: &Value) -> Vec<Splice> {
        let (text, style) = (&self.source.text, self.style());
        let Some(last) = entries(container.node).pop() else {
            let inside = interior(container.node);
            let comments = text[inside.clone()].trim_end().len();
            let written = match comments {
                0 => style.inside(&[(key, value)], self.indent(container)),
                _ => style.lines(&[(key, value)], line_indent(text, inside.start)),
            };
            return vec![Splice::replace(inside.start + comments..inside.end, written)];
        };
        let comma = comma_after(text, last.end);
        let end = comma.map_or(last.end, |at| at + 1);
        let indent = own_line_indent(text, last.start);
        let (at, lead) = match indent {
            Some(indent) => {
                let line_end = Some(skip_trivia(text, end, true)).filter(|at| text[*at..].starts_with(['\r', '\n']));
                (line_end.unwrap_or(end), format!("{}{indent}", style.newline))
            }
            None => (end, style.gap.to_owned()),
        };
        let entry = style.entry(key, value, indent);
        match comma {
            Some(_) => vec![Splice::insert(at, format!("{lead}{entry},"))],
            None if at == end => vec![Splice::insert(at, format!(",{lead}{entry}"))],
            None => vec![Splice::insert(end, ","), Splice::insert(at, format!("{lead}{entry}"))],
        }
    }

    fn delete(&self, container: &Node, unwanted: impl Fn(usize) -> bool) -> Vec<Splice> {
        let text = &self.source.text;
        let entries = entries(container);
        let last_kept = (0..entries.len()).rev().find(|index| !unwanted(*index));
        let mut cuts = Vec::new();
        for (index, entry) in entries.iter().enumerate().filter(|(index, _)| unwanted(*index)) {
            let mut cut = entry.clone();
            match comma_after(text, entry.end) {
                Some(comma) if text[entry.end..comma].trim().is_empty() => cut.end = comma + 1,
                Some(comma) => cuts.push(comma..comma + 1),
                // The list had no comma at its end, and must not gain one.
                None if index + 1 == entries.len() => {
                    let comma = last_kept.and_then(|kept| comma_after(text, entries[kept].end));
                    cuts.extend(comma.map(|at| at..at + 1));
                }
                None => {}
            }
            cuts.push(with_its_space(text, cut, Some(index) > last_kept));
        }
        let mut cuts = merged(cuts);
        if last_kept.is_none() && !cuts.is_empty() {
            let inside = interior(container);
            let starts = std::iter::once(inside.start).chain(cuts.iter().map(|cut| cut.end));
            let ends = cuts.iter().map(|cut| cut.start).chain([inside.end]);
            if starts.zip(ends).all(|(start, end)| text[start..end].trim().is_empty()) {
                cuts = vec![inside];
            }
        }
        cuts.into_iter().map(Splice::delete).collect()
    }
}

fn entries(container: &Node) -> Vec<Range<usize>> {
    let members = container.written_members().iter().map(|member| member.key_range.start..member.value.range.end);
    members.chain(container.items().iter().map(|item| item.range.clone())).collect()
}

fn interior(container: &Node) -> Range<usize> {
    container.range.start + 1..container.range.end - 1
}

/// Widens a cut to its whole lines if it has them to itself, or else to the spaces on one side.
fn with_its_space(text: &str, cut: Range<usize>, at_end: bool) -> Range<usize> {
    let before = text[..cut.start].trim_end_matches([' ', '\t']);
    let after = text[cut.end..].trim_start_matches([' ', '\t']);
    let next_line = after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n'));
    match (before.ends_with('\n'), next_line) {
        (true, Some(next)) => before.len()..text.len() - next.len(),
        (false, next) if at_end || next.is_some() => before.len()..cut.end,
        _ => cut.start..text.len() - after.len(),
    }
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

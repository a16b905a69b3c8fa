//! The smallest splices that change an entry. New text copies the style of its neighbours.

use std::ops::Range;

use super::{Document, Entry, Form, Item, Word};
use crate::workspace::{Source, Splice};

pub struct Editor<'a> {
    source: &'a Source,
    document: &'a Document,
}

impl<'a> Editor<'a> {
    pub fn new(source: &'a Source, document: &'a Document) -> Self {
        Self { source, document }
    }

    /// Gives an entry one value. Without an entry, `key` is added.
    pub fn set(&self, key: &str, entry: Option<&Entry>, value: &str) -> Vec<Splice> {
        let Some(entry) = entry else { return vec![self.append(key, &format!(" {value}"))] };
        match &entry.form {
            Form::Plain(word) => vec![Splice::replace(word.span.clone(), value)],
            Form::Brackets(span) => vec![Splice::replace(span.clone(), value)],
            Form::Bullets => {
                let mut splices = vec![Splice::insert(entry.colon.end, format!(" {value}"))];
                splices.extend(entry.items.iter().filter_map(|item| self.delete_bullet(item)));
                splices
            }
        }
    }

    /// Deletes an entry with its list.
    pub fn unset(&self, entry: &Entry) -> Vec<Splice> {
        let bullets = entry.items.iter().filter_map(|item| self.delete_bullet(item));
        std::iter::once(Splice::delete(entry.line.clone())).chain(bullets).collect()
    }

    /// Adds to the end of a list, which is made under `key` if there is no entry.
    pub fn add(&self, key: &str, entry: Option<&Entry>, names: &[&str]) -> Vec<Splice> {
        let listed = |entry: &&Entry| entry.form != Form::Bullets && entry.scalar().is_none() || has_bullets(entry);
        let model = entry.filter(|entry| !entry.items.is_empty());
        let model = model.or_else(|| self.document.entries.iter().rev().find(listed));
        let like = model.and_then(|model| model.items.last());
        let names: Vec<String> = names.iter().map(|name| self.quoted(name, like.map(|item| &item.word))).collect();
        let comma = model.map_or(", ", |model| self.comma(model));
        let bullets = || names.iter().map(|name| format!("{}{}{name}", self.source.newline(), self.marker(like)));
        let splice = match entry {
            None if names.is_empty() || model.is_some_and(|model| !has_bullets(model)) => {
                self.append(key, &format!(" [{}]", names.join(comma)))
            }
            None => self.append(key, &bullets().collect::<String>()),
            Some(entry) => match (&entry.form, entry.items.last()) {
                (Form::Bullets, _) => Splice::insert(self.before_line_end(entry.end()), bullets().collect::<String>()),
                (_, Some(last)) => {
                    Splice::insert(last.word.outer.end, names.iter().flat_map(|name| [comma, name]).collect::<String>())
                }
                (Form::Brackets(span), None) => Splice::insert(span.start + 1, names.join(comma)),
                (Form::Plain(word), None) => Splice::replace(word.outer.clone(), names.join(comma)),
            },
        };
        vec![splice]
    }

    /// Takes every mention of a name out of a list. The key stays, so that the last one leaves an empty list.
    pub fn remove(&self, entry: &Entry, name: &str) -> Vec<Splice> {
        let goes = |item: &Item| *item.word.text == *name;
        let last_kept = entry.items.iter().rposition(|item| !goes(item));
        if let (Form::Plain(word), None) = (&entry.form, last_kept) {
            return vec![Splice::replace(word.outer.clone(), "[]")];
        }
        let delete = |(at, item): (usize, &Item)| {
            let is_tail = last_kept.is_some_and(|kept| at > kept);
            self.delete_bullet(item).unwrap_or_else(|| {
                let previous = at.checked_sub(1).filter(|_| is_tail).map(|at| &entry.items[at].word);
                Splice::delete(self.with_comma(&item.word, previous))
            })
        };
        let mut splices: Vec<Splice> =
            entry.items.iter().enumerate().filter(|(_, item)| goes(item)).map(delete).collect();
        splices.dedup_by(|next, previous| {
            let touches = next.range.start <= previous.range.end;
            if touches {
                previous.range.end = previous.range.end.max(next.range.end);
            }
            touches
        });
        splices
    }

    /// An item in brackets, with the comma before it if it ends the list and the one after it otherwise.
    fn with_comma(&self, word: &Word, previous: Option<&Word>) -> Range<usize> {
        let text = &self.source.text;
        let is_gap = |sign: char| matches!(sign, ' ' | '\t' | ',' | '，' | '、');
        if let Some(previous) =
            previous.filter(|previous| text[previous.outer.end..word.outer.start].chars().all(is_gap))
        {
            return previous.outer.end..word.outer.end;
        }
        let before = text[..word.outer.start].trim_end_matches([' ', '\t']);
        let after = text[word.outer.end..].trim_start_matches(is_gap);
        match after.strip_prefix("\r\n").or(after.strip_prefix('\n')) {
            Some(next_line) if before.ends_with('\n') => before.len()..text.len() - next_line.len(),
            _ => word.outer.start..text.len() - after.len(),
        }
    }

    fn delete_bullet(&self, item: &Item) -> Option<Splice> {
        let bullet = item.bullet.as_ref()?;
        let text = &self.source.text;
        let after = text[item.word.outer.end..bullet.line.end].trim();
        let before = text[bullet.line.start..bullet.marker].trim();
        // A Markdown comment is the user's prose, and may run over many lines.
        let range = if after.starts_with("<!--") && after.ends_with("-->") || !before.is_empty() && after.is_empty() {
            bullet.marker..item.word.outer.end
        } else {
            bullet.line.clone()
        };
        Some(Splice::delete(range))
    }

    /// A new entry: beside the others if they are in a fenced block, else at the end of the file.
    fn append(&self, key: &str, value: &str) -> Splice {
        let (text, newline) = (&self.source.text, self.source.newline());
        let last = self.document.entries.last();
        let colon = last.map_or(":", |last| &text[last.colon.clone()]);
        if let Some(last) = last.filter(|last| last.fenced) {
            let indent = indent(&text[last.line.clone()]);
            return Splice::insert(self.before_line_end(last.end()), format!("{newline}{indent}{key}{colon}{value}"));
        }
        let tight = |pair: &[Entry]| pair[0].end() == pair[1].line.start;
        let follows_entry = last.is_some_and(|last| last.end() == text.len());
        let breaks = if text.trim_start_matches('\u{feff}').is_empty() {
            0
        } else if follows_entry && self.document.entries.windows(2).next_back().is_some_and(tight) {
            1
        } else {
            2
        };
        let present = text[text.trim_end_matches(['\r', '\n']).len()..].matches('\n').count();
        let gap = newline.repeat(usize::saturating_sub(breaks, present));
        Splice::insert(text.len(), format!("{gap}{key}{colon}{value}{newline}"))
    }

    fn before_line_end(&self, end: usize) -> usize {
        let line = &self.source.text[..end];
        line.strip_suffix("\r\n").or(line.strip_suffix(['\n', '\r'])).unwrap_or(line).len()
    }

    /// The indent and marker of a bullet.
    fn marker(&self, like: Option<&Item>) -> String {
        let Some((bullet, word)) = like.and_then(|item| Some((item.bullet.as_ref()?, &item.word))) else {
            return "- ".to_owned();
        };
        let marker = &self.source.text[bullet.marker..word.outer.start];
        let marker = if marker.contains("<!--") || marker == "-" { "- " } else { marker };
        format!("{}{marker}", indent(&self.source.text[bullet.line.clone()]))
    }

    fn comma(&self, entry: &Entry) -> &str {
        let [.., one, two] = entry.items.as_slice() else { return ", " };
        let between = &self.source.text[one.word.outer.end..two.word.outer.start];
        if matches!(between.trim(), "," | "，" | "、") { between } else { ", " }
    }

    fn quoted(&self, name: &str, like: Option<&Word>) -> String {
        let text = &self.source.text;
        match like.filter(|like| like.outer != like.span) {
            Some(like) => {
                format!("{}{name}{}", &text[like.outer.start..like.span.start], &text[like.span.end..like.outer.end])
            }
            None if name.contains([',', '，', '、', '[', ']', '#']) => format!("\"{name}\""),
            None => name.to_owned(),
        }
    }
}

fn has_bullets(entry: &Entry) -> bool {
    entry.form == Form::Bullets && !entry.items.is_empty()
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t', '\u{3000}']).len()]
}

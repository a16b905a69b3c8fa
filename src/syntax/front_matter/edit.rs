//! Splices that change one entry of the front matter and leave every other line as it is.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::{FrontMatter, plain};
use crate::syntax::json::{Kind, Node};
use crate::text::Msg;
use crate::workspace::{Source, Splice};

/// A path is a list of keys; a part that is a number indexes a list.
pub struct Editor<'a> {
    source: &'a Source,
    front: Arc<FrontMatter>,
}

impl<'a> Editor<'a> {
    /// Fails if the front matter is missing or broken, or uses aliases, through which one edit would change two places.
    pub fn new(source: &'a Source) -> Result<Self, Msg> {
        let front = FrontMatter::of(source);
        let aliases = front.has_aliases.then(|| msg!("front-matter-aliases"));
        match front.problem.as_ref().map(|problem| problem.message.clone()).or(aliases) {
            Some(cause) => Err(msg!("front-matter-not-editable", file = &source.path, cause = cause)),
            None => Ok(Self { source, front }),
        }
    }

    pub fn get(&self, path: &[impl AsRef<str>]) -> Option<&Node> {
        self.front.root.at(path)
    }

    /// Gives the path this value, creating the mappings that lead to it.
    pub fn set(&self, path: &[impl AsRef<str>], value: &Value) -> Result<Vec<Splice>, Msg> {
        let Some((last, above)) = path.split_last() else { return Err(self.misfit()) };
        let Some(parent) = self.get(above).filter(|parent| parent.kind != Kind::Null) else {
            return self.set(above, &Value::from_iter([(last.as_ref(), value.clone())]));
        };
        let flow = self.is_flow(parent);
        let splice = match (parent.member(last.as_ref()), parent.get(last.as_ref())) {
            (Some(member), _) => {
                let (key, old) = (&member.key_range, &member.value.range);
                let text = self.after_key(value, (!flow).then(|| self.column(key.start)));
                let between = self.source.text.get(key.end..old.start).unwrap_or_default();
                if old.is_empty() {
                    let colon = self.source.text[key.end..].find(':').filter(|at| *at < 8).map_or(0, |at| at + 1);
                    Splice::replace(key.end..key.end + colon, text)
                } else if between.trim() == ":" && !between.contains('\n') && text.starts_with(": ") {
                    Splice::replace(
                        old.clone(),
                        self.quoted_like(&member.value, value).unwrap_or_else(|| text[2..].to_owned()),
                    )
                } else {
                    Splice::replace(key.end..old.end, text)
                }
            }
            (None, Some(item)) => Splice::replace(
                item.range.clone(),
                self.quoted_like(item, value).unwrap_or_else(|| inline(value, flow)),
            ),
            (None, None) if parent.is_object() => {
                let column = parent.written_members().first().map_or(0, |first| self.column(first.key_range.start));
                let entry = scalar(last.as_ref(), flow) + &self.after_key(value, (!flow).then_some(column));
                self.add(parent, column, &entry)
            }
            (None, None) => return Err(self.misfit()),
        };
        self.checked(path, vec![splice])
    }

    /// Adds an item at the end of a list, which is created if it is missing.
    pub fn append(&self, path: &[impl AsRef<str>], item: &Value) -> Result<Vec<Splice>, Msg> {
        match self.get(path).filter(|list| list.kind != Kind::Null) {
            None => self.set(path, &Value::Array(vec![item.clone()])),
            Some(list) if !list.is_array() => Err(self.misfit()),
            Some(list) if self.is_flow(list) => {
                let quoted = list.items().last().and_then(|last| self.quoted_like(last, item));
                self.checked(path, vec![self.add(list, 0, &quoted.unwrap_or_else(|| inline(item, true)))])
            }
            Some(list) => {
                let column = list.items().first().map_or(0, |first| self.column(self.dash(first)));
                self.checked(path, vec![self.add(list, column, &self.item(item, column))])
            }
        }
    }

    /// Removes a member or an item. A path that leads nowhere needs no splice.
    pub fn unset(&self, path: &[impl AsRef<str>]) -> Result<Vec<Splice>, Msg> {
        let found = path.split_last().and_then(|(last, above)| Some((self.get(above)?, last.as_ref())));
        let Some((parent, last)) = found.filter(|(parent, last)| parent.get(last).is_some()) else {
            return Ok(Vec::new());
        };
        let entries = self.entries(parent);
        let unwanted = |index: &usize| match parent.written_members().get(*index) {
            Some(member) => &*member.key == last,
            None => last.parse() == Ok(*index),
        };
        let removal = |index: usize| {
            let entry = &entries[index];
            let line = self.line_start(entry.start);
            let owns_line = !self.is_flow(parent) && self.source.text[line..entry.start].trim().is_empty();
            Splice::delete(match (entries.get(index + 1), index.checked_sub(1)) {
                _ if owns_line => line..self.next_line(entry.end),
                (Some(next), _) => entry.start..next.start,
                (None, Some(before)) => entries[before].end..entry.end,
                (None, None) => entry.clone(),
            })
        };
        self.checked(path, (0..entries.len()).filter(unwanted).map(removal).collect())
    }

    /// Gives the member at `path` another key.
    pub fn rename(&self, path: &[impl AsRef<str>], to: &str) -> Result<Vec<Splice>, Msg> {
        let member = path.split_last().and_then(|(last, above)| self.get(above)?.member(last.as_ref()));
        self.checked(
            path,
            vec![Splice::replace(member.ok_or_else(|| self.misfit())?.key_range.clone(), scalar(to, true))],
        )
    }

    /// Text in the same quotes as another value, if that has any.
    fn quoted_like(&self, other: &Node, value: &Value) -> Option<String> {
        let text = value.as_str()?;
        match self.source.text[other.range.clone()].chars().next()? {
            '"' => Some(value.to_string()),
            '\'' if !text.contains(char::is_control) => Some(format!("'{}'", text.replace('\'', "''"))),
            _ => None,
        }
    }

    fn misfit(&self) -> Msg {
        msg!("edit-does-not-fit", file = &self.source.path)
    }

    /// The splices, if the text still parses and every other key keeps its value.
    fn checked(&self, path: &[impl AsRef<str>], splices: Vec<Splice>) -> Result<Vec<Splice>, Msg> {
        let after = FrontMatter::parse(&Splice::apply(&splices, &self.source.text).ok_or_else(|| self.misfit())?);
        let mut others =
            self.front.root.members().filter(|member| path.first().is_none_or(|key| key.as_ref() != &*member.key));
        let is_kept =
            others.all(|member| after.root.get(&member.key).map(Node::to_value) == Some(member.value.to_value()));
        if is_kept && after.problem.is_none() { Ok(splices) } else { Err(self.misfit()) }
    }

    fn is_flow(&self, node: &Node) -> bool {
        self.source.text[node.range.clone()].starts_with(['[', '{'])
    }

    fn line_start(&self, at: usize) -> usize {
        self.source.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn next_line(&self, at: usize) -> usize {
        self.source.text[at..].find('\n').map_or(self.source.text.len(), |end| at + end + 1)
    }

    fn column(&self, at: usize) -> usize {
        at - self.line_start(at)
    }

    fn dash(&self, item: &Node) -> usize {
        self.source.text[..item.range.start].rfind('-').unwrap_or(item.range.start)
    }

    fn entries(&self, parent: &Node) -> Vec<Range<usize>> {
        let start = |item: &Node| if self.is_flow(parent) { item.range.start } else { self.dash(item) };
        let members = parent.written_members().iter().map(|member| member.key_range.start..member.value.range.end);
        members.chain(parent.items().iter().map(|item| start(item)..item.range.end)).collect()
    }

    fn add(&self, parent: &Node, column: usize, entry: &str) -> Splice {
        let line = format!("{:column$}{entry}{}", "", self.source.newline());
        match (self.entries(parent).last(), self.is_flow(parent)) {
            (Some(last), true) => Splice::insert(last.end, format!(", {entry}")),
            (None, true) => Splice::insert(parent.range.start + 1, entry),
            (Some(last), false) => Splice::insert(self.next_line(last.end), line),
            (None, false) => Splice::insert(parent.range.start, line),
        }
    }

    /// The colon and the value. A collection goes on the lines below, unless the key has no column of its own.
    fn after_key(&self, value: &Value, column: Option<usize>) -> String {
        match column.and_then(|column| Some((column + 2, self.block(value, column + 2)?))) {
            Some((inner, block)) => format!(":{}{:inner$}{block}", self.source.newline(), ""),
            None => format!(": {}", inline(value, column.is_none())),
        }
    }

    fn item(&self, value: &Value, column: usize) -> String {
        format!("- {}", self.block(value, column + 2).unwrap_or_else(|| inline(value, false)))
    }

    /// A collection with an entry on each line, the first not indented; `None` for what fits on one line.
    fn block(&self, value: &Value, column: usize) -> Option<String> {
        let entry = |(key, value): (&String, &Value)| scalar(key, false) + &self.after_key(value, Some(column));
        let entries: Vec<String> = match value {
            Value::Array(items) => items.iter().map(|item| self.item(item, column)).collect(),
            Value::Object(members) => members.iter().map(entry).collect(),
            _ => Vec::new(),
        };
        (!entries.is_empty()).then(|| entries.join(&format!("{}{:column$}", self.source.newline(), "")))
    }
}

fn inline(value: &Value, in_flow: bool) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| scalar(text, in_flow))
}

/// Text as a YAML scalar, quoted only where it would otherwise mean something else.
pub fn scalar(text: &str, in_flow: bool) -> String {
    let is_plain = text.starts_with(|first: char| first.is_alphabetic() || "_./$".contains(first))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(|c: char| c.is_control() || in_flow && ",[]{}".contains(c))
        && matches!(plain(text), Kind::String(_));
    if is_plain { text.to_owned() } else { Value::from(text).to_string() }
}

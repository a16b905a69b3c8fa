//! JSON and JSON5: a tree of values with spans, and edits that touch one entry.
//!
//! A path is a list of keys; a part that is a number indexes an array.

mod edit;
mod read;
mod style;

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

pub use edit::Editor;
pub use read::{Document, Flavour, MAX_DEPTH, SyntaxError};

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub range: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Null,
    Bool(bool),
    Number(f64),
    String(Arc<str>),
    Array(Vec<Node>),
    /// Every member as written, repeated keys included.
    Object(Vec<Member>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub key: Arc<str>,
    pub key_range: Range<usize>,
    pub value: Node,
    /// A later member has the same key, and wins.
    pub shadowed: bool,
}

impl Node {
    /// An object's members as written, repeated keys included; none for any other value.
    pub fn written_members(&self) -> &[Member] {
        match &self.kind {
            Kind::Object(members) => members,
            _ => &[],
        }
    }

    /// An object's members, without those that a repeated key overrides.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.written_members().iter().filter(|member| !member.shadowed)
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().find(|member| &*member.key == key)
    }

    /// An array's items; none for any other value.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            Kind::Array(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, part: &str) -> Option<&Self> {
        match &self.kind {
            Kind::Array(items) => items.get(part.parse::<usize>().ok()?),
            _ => self.member(part).map(|member| &member.value),
        }
    }

    pub fn at(&self, path: &[impl AsRef<str>]) -> Option<&Self> {
        path.iter().try_fold(self, |node, part| node.get(part.as_ref()))
    }

    /// The member or item whose text covers an offset, with its key or index.
    fn entry_at(&self, at: usize) -> Option<(String, &Self)> {
        let (members, items) = (self.written_members(), self.items());
        let index = items.partition_point(|item| item.range.end <= at);
        match members.get(members.partition_point(|member| member.value.range.end <= at)) {
            Some(member) => (member.key_range.start <= at).then(|| (member.key.to_string(), &member.value)),
            None => items.get(index).filter(|item| item.range.start <= at).map(|item| (index.to_string(), item)),
        }
    }

    /// The path of the key or value that has this range.
    pub fn path_to(&self, range: &Range<usize>) -> Vec<String> {
        let (mut path, mut node) = (Vec::new(), self);
        while let Some((part, inner)) = node.entry_at(range.start).filter(|_| node.range != *range) {
            path.push(part);
            node = inner;
        }
        path
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.kind {
            Kind::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self.kind {
            Kind::Number(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Number(value) => number(*value),
            Kind::String(text) => Value::from(&**text),
            Kind::Array(items) => items.iter().map(Self::to_value).collect(),
            Kind::Object(_) => self.members().map(|member| (&*member.key, member.value.to_value())).collect(),
        }
    }
}

/// A number as JavaScript prints it: whole ones have no fraction, and `NaN` is null.
pub fn number(value: f64) -> Value {
    const EXACT: f64 = (1_u64 << 53) as f64;
    if value.fract() == 0.0 && value.abs() <= EXACT { Value::from(value as i64) } else { Value::from(value) }
}

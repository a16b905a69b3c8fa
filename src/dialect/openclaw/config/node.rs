//! A value of the merged config, which remembers where it is written.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::syntax::json;
use crate::workspace::{Location, Source};

#[derive(Clone, Debug)]
pub struct Spot {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Spot {
    pub fn location(&self) -> Location {
        self.source.locate(self.range.clone())
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// The value's own text. For an object or list that several files add to, the last of them.
    pub spot: Spot,
    /// What holds the value in its parent: its key, or its place in a list.
    pub slot: Spot,
    /// The same key in the files that were merged before.
    pub earlier: Vec<Spot>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Null,
    Bool(bool),
    Number(f64),
    Text(Text),
    List(Vec<Node>),
    Object(Vec<(Arc<str>, Node)>),
}

#[derive(Clone, Debug)]
pub struct Text {
    pub value: Arc<str>,
    /// Before variables were filled in. Only this is ever shown, since a variable may hold a secret.
    pub written: Arc<str>,
    /// The first variable in it that has no value.
    pub unset: Option<Arc<str>>,
}

impl Node {
    pub fn new(kind: Kind, spot: Spot) -> Self {
        Self { kind, slot: spot.clone(), spot, earlier: Vec::new() }
    }

    pub fn location(&self) -> Location {
        self.spot.location()
    }

    pub fn key_location(&self) -> Location {
        self.slot.location()
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List(_))
    }

    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Number(value) => json::number(*value),
            Kind::Text(text) => Value::from(&*text.written),
            Kind::List(items) => items.iter().map(Self::to_value).collect(),
            Kind::Object(members) => members.iter().map(|(key, value)| (&**key, value.to_value())).collect(),
        }
    }

    /// Calls `visit` on every value below this one, with the keys that lead to it. A list's items have its keys.
    pub fn walk<'a>(&'a self, keys: &mut Vec<&'a str>, visit: &mut impl FnMut(&[&'a str], &'a Self)) {
        for (key, value) in self.members() {
            keys.push(key);
            visit(keys, value);
            value.walk(keys, visit);
            keys.pop();
        }
        for item in self.items() {
            visit(keys, item);
            item.walk(keys, visit);
        }
    }

    /// Objects merge deeply, lists join, and anything else is replaced.
    pub(super) fn merge(mut self, mut over: Self) -> Self {
        over.kind = match (self.kind, over.kind) {
            (Kind::List(mut items), Kind::List(more)) => {
                items.extend(more);
                Kind::List(items)
            }
            (Kind::Object(members), Kind::Object(more)) => Kind::Object(merge_members(members, more)),
            (_, replacement) => replacement,
        };
        self.earlier.push(self.slot);
        over.earlier.append(&mut self.earlier);
        over
    }

    pub(super) fn member_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Kind::Object(members) = &mut self.kind else { return None };
        members.iter_mut().find(|(name, _)| &**name == key).map(|(_, value)| value)
    }
}

fn merge_members(members: Vec<(Arc<str>, Node)>, more: Vec<(Arc<str>, Node)>) -> Vec<(Arc<str>, Node)> {
    let order: Vec<Arc<str>> = more.iter().map(|(key, _)| key.clone()).collect();
    let mut more: FxHashMap<Arc<str>, Node> = more.into_iter().collect();
    let merged = |(key, value): (Arc<str>, Node)| match more.remove(&key) {
        Some(over) => (key, value.merge(over)),
        None => (key, value),
    };
    let mut members: Vec<_> = members.into_iter().map(merged).collect();
    members.extend(order.iter().filter_map(|key| more.remove_entry(key)));
    members
}

/// Reads a value that may be absent or of the wrong type: `config.at("tools.exec").get("mode").text()`.
pub trait Read<'a>: Copy {
    fn node(self) -> Option<&'a Node>;

    fn members(self) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let members = match self.node().map(|node| &node.kind) {
            Some(Kind::Object(members)) => members.as_slice(),
            _ => &[],
        };
        members.iter().map(|(key, value)| (&**key, value))
    }

    fn items(self) -> &'a [Node] {
        match self.node().map(|node| &node.kind) {
            Some(Kind::List(items)) => items,
            _ => &[],
        }
    }

    fn get(self, key: &str) -> Option<&'a Node> {
        self.members().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The member whose key is `key` but for case and surrounding space.
    fn find(self, key: &str) -> Option<(&'a str, &'a Node)> {
        self.members().find(|(name, _)| name.trim().eq_ignore_ascii_case(key))
    }

    /// Follows keys joined by dots.
    fn at(self, dotted: &str) -> Option<&'a Node> {
        dotted.split('.').try_fold(self.node()?, |node, key| node.get(key))
    }

    /// The value, if it is a list.
    fn list(self) -> Option<&'a Node> {
        self.node().filter(|node| node.is_list())
    }

    fn string(self) -> Option<&'a Text> {
        match &self.node()?.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    fn text(self) -> Option<&'a str> {
        self.string().map(|text| &*text.value)
    }

    /// The text before variables were filled in; empty for any other value.
    fn written(self) -> &'a str {
        self.string().map_or("", |text| &text.written)
    }

    /// A list's strings, trimmed, without the blank ones.
    fn texts(self) -> impl Iterator<Item = &'a str> {
        self.items().iter().filter_map(|item| Some(item.text()?.trim())).filter(|text| !text.is_empty())
    }

    /// Whether a list holds this text or number, whatever its case.
    fn holds(self, wanted: &str) -> bool {
        self.items().iter().any(|item| match &item.kind {
            Kind::Text(text) => text.value.trim().eq_ignore_ascii_case(wanted),
            Kind::Number(number) => wanted.parse() == Ok(*number),
            _ => false,
        })
    }

    fn flag(self) -> Option<bool> {
        match self.node()?.kind {
            Kind::Bool(value) => Some(value),
            _ => None,
        }
    }

    fn is_on(self) -> bool {
        self.flag() == Some(true)
    }

    fn is_off(self) -> bool {
        self.flag() == Some(false)
    }

    fn number(self) -> Option<f64> {
        match self.node()?.kind {
            Kind::Number(value) => Some(value),
            _ => None,
        }
    }

    /// Where the value is written.
    fn place(self) -> Option<Location> {
        self.node().map(Node::location)
    }
}

impl<'a> Read<'a> for &'a Node {
    fn node(self) -> Option<&'a Node> {
        Some(self)
    }
}

impl<'a> Read<'a> for Option<&'a Node> {
    fn node(self) -> Option<&'a Node> {
        self
    }
}

//! Checks every key's name, type and value against the runtime's schema.

use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::super::config::{Kind, Node, Read};
use crate::text::Msg;

/// Longer texts are not matched against the schema's patterns, some of which take quadratic time.
const MAX_MATCHED_BYTES: usize = 2048;

/// One line of the packed schema. Numbers name other lines.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Shape {
    #[serde(rename = "type")]
    types: Option<Vec<String>>,
    #[serde(rename = "enum")]
    values: Vec<Value>,
    properties: IndexMap<String, usize>,
    required: Vec<String>,
    additional_properties: Option<usize>,
    property_names: Option<usize>,
    items: Option<usize>,
    any_of: Vec<usize>,
    all_of: Vec<usize>,
    pattern: Option<String>,
    minimum: Option<f64>,
    exclusive_minimum: Option<f64>,
    maximum: Option<f64>,
    #[serde(alias = "minItems")]
    min_length: usize,
    #[serde(alias = "maxItems")]
    max_length: Option<usize>,
    #[serde(skip)]
    regex: OnceLock<Option<regress::Regex>>,
}

static LINES: LazyLock<Vec<(&str, OnceLock<Shape>)>> = LazyLock::new(|| {
    include_str!("../../../../assets/openclaw-shape.jsonl").lines().map(|line| (line, OnceLock::new())).collect()
});

fn shape(line: usize) -> &'static Shape {
    let (text, parsed) = &LINES[line];
    parsed.get_or_init(|| serde_json::from_str(text).expect("the embedded schema is valid"))
}

pub fn root() -> &'static Shape {
    shape(LINES.len() - 1)
}

pub enum Fault {
    /// The shape is that of the object which holds the key.
    UnknownKey(&'static Shape),
    BadKey,
    Missing(&'static str),
    /// What the value must be, and the values to choose from if there are few.
    Value(Msg, Vec<&'static Value>),
}

pub struct Misfit<'a> {
    pub path: Vec<String>,
    pub node: &'a Node,
    pub fault: Fault,
}

impl Shape {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.properties.keys().map(String::as_str)
    }

    /// The shape of a value further in, if the schema has one there.
    pub fn at<T: AsRef<str>>(&'static self, path: &[T]) -> Option<&'static Self> {
        path.iter().try_fold(self, |outer, key| {
            let line = outer.properties.get(key.as_ref()).copied().or(outer.additional_properties)?;
            Some(shape(line)).filter(|inner| !inner.is_forbidden())
        })
    }

    fn is_forbidden(&self) -> bool {
        self.types.as_ref().is_some_and(Vec::is_empty)
    }

    fn takes_type_of(&self, node: &Node) -> bool {
        let fits = |name: &String| match (&node.kind, name.as_str()) {
            (Kind::Number(number), "integer") => number.fract() == 0.0,
            (Kind::Number(number), "number") => number.is_finite(),
            (Kind::Null, "null") | (Kind::Bool(_), "boolean") | (Kind::Text(_), "string") => true,
            (Kind::List(_), "array") | (Kind::Object(_), "object") => true,
            _ => false,
        };
        self.types.as_ref().is_none_or(|types| types.iter().any(fits))
            && (self.any_of.is_empty() || self.branches().any(|branch| branch.takes_type_of(node)))
    }

    fn branches(&self) -> impl Iterator<Item = &'static Self> {
        self.any_of.iter().copied().map(shape)
    }

    fn choices(&'static self) -> Vec<&'static Value> {
        self.values.iter().chain(self.branches().flat_map(Self::choices)).collect()
    }

    /// The types that it takes any value of.
    fn wanted(&'static self) -> Vec<Msg> {
        if !self.values.is_empty() {
            return Vec::new();
        }
        let own = self.types.iter().flatten().map(|name| msg!(format!("oc-type-{name}")));
        own.chain(self.branches().flat_map(Self::wanted)).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    fn wrong_value(&'static self) -> Fault {
        let choices = self.choices();
        let listed = choices.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let listed = (!choices.is_empty()).then(|| msg!("oc-one-of", values = listed, count = choices.len()));
        let wanted = self
            .wanted()
            .into_iter()
            .chain(listed)
            .reduce(|first, second| msg!("oc-either", first = first, second = second));
        Fault::Value(wanted.unwrap_or_default(), choices)
    }

    fn matches(&self, text: &str) -> bool {
        let compile = || regress::Regex::with_flags(self.pattern.as_deref()?, "u").ok();
        let regex = self.regex.get_or_init(compile).as_ref().filter(|_| text.len() <= MAX_MATCHED_BYTES);
        regex.is_none_or(|regex| regex.find(text).is_some())
    }

    fn out_of_bounds(&self, node: &Node) -> Option<Msg> {
        let length = |length: usize| match self.max_length {
            _ if length < self.min_length => Some(msg!("oc-wanted-longer", limit = self.min_length)),
            Some(limit) if length > limit => Some(msg!("oc-wanted-shorter", limit = limit)),
            _ => None,
        };
        let bound = |id: &'static str, limit: f64| Some(msg!(id, limit = limit.to_string()));
        match &node.kind {
            Kind::Number(number) => match (self.minimum, self.exclusive_minimum, self.maximum) {
                (Some(limit), _, _) if *number < limit => bound("oc-wanted-at-least", limit),
                (_, Some(limit), _) if *number <= limit => bound("oc-wanted-above", limit),
                (_, _, Some(limit)) if *number > limit => bound("oc-wanted-at-most", limit),
                _ => None,
            },
            Kind::Text(text) if !self.matches(&text.value) => {
                Some(msg!("oc-wanted-pattern", pattern = self.pattern.as_deref().unwrap_or_default()))
            }
            Kind::Text(text) => length(text.value.chars().count()),
            Kind::List(items) => length(items.len()),
            _ => None,
        }
    }

    pub fn check<'a>(&'static self, node: &'a Node, path: &mut Vec<String>, found: &mut Vec<Misfit<'a>>) {
        let is = |value: &Value| node.text().map_or_else(|| node.to_value() == *value, |text| value == text);
        if !self.takes_type_of(node) || !self.values.is_empty() && !self.values.iter().any(is) {
            return found.push(Misfit { path: path.clone(), node, fault: self.wrong_value() });
        }
        if let Some(wanted) = self.out_of_bounds(node) {
            found.push(Misfit { path: path.clone(), node, fault: Fault::Value(wanted, Vec::new()) });
        }
        self.all_of.iter().for_each(|line| shape(*line).check(node, path, found));
        self.check_branches(node, path, found);
        self.check_members(node, path, found);
        for (index, item) in node.items().iter().enumerate() {
            path.push(index.to_string());
            self.items.into_iter().for_each(|line| shape(line).check(item, path, found));
            path.pop();
        }
    }

    /// If no branch fits, tells what is wrong with the one that comes closest.
    fn check_branches<'a>(&'static self, node: &'a Node, path: &mut Vec<String>, found: &mut Vec<Misfit<'a>>) {
        let mut closest: Option<Vec<Misfit<'a>>> = None;
        for branch in self.branches().filter(|branch| branch.takes_type_of(node)) {
            let mut misfits = Vec::new();
            branch.check(node, path, &mut misfits);
            if misfits.is_empty() {
                return;
            }
            closest = closest.filter(|closest| closest.len() <= misfits.len()).or(Some(misfits));
        }
        match closest {
            Some(_) if node.text().is_some() && !self.choices().is_empty() => {
                found.push(Misfit { path: path.clone(), node, fault: self.wrong_value() });
            }
            misfits => found.extend(misfits.into_iter().flatten()),
        }
    }

    fn check_members<'a>(&'static self, node: &'a Node, path: &mut Vec<String>, found: &mut Vec<Misfit<'a>>) {
        for key in self.required.iter().filter(|key| node.is_object() && node.get(key).is_none()) {
            found.push(Misfit { path: path.clone(), node, fault: Fault::Missing(key) });
        }
        for (key, value) in node.members() {
            path.push(key.to_owned());
            let mut misfit = |fault| found.push(Misfit { path: path.clone(), node: value, fault });
            let names = self.property_names.map(shape);
            if names.is_some_and(|names| !names.matches(key) || key.len() < names.min_length) {
                misfit(Fault::BadKey);
            }
            match self.properties.get(key).copied().or(self.additional_properties).map(shape) {
                Some(inner) if inner.is_forbidden() => misfit(Fault::UnknownKey(self)),
                Some(inner) => inner.check(value, path, found),
                None => {}
            }
            path.pop();
        }
    }
}

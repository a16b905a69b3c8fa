//! One `[[scenario]]` table, read and written.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::model::{Action, Call, Expectation, Scenario, Status, Subject};
use crate::syntax::own_file::{Problem, unknown_keys};
use crate::syntax::toml::Node;
use crate::text::Msg;
use crate::workspace::Source;

const MAX_STEPS: usize = 100;
pub const MAX_REPEATS: u32 = 1000;

#[rustfmt::skip]
const KEYS: [&str; 20] = [
    "name", "agent", "parent", "via", "depth", "session", "provider", "channel", "group", "sender", "owner", "mode", "mcp",
    "tool", "input", "steps", "assume", "expect", "hook", "rule",
];

/// The keys of each kind of step.
const STEPS: [(&str, &[&str]); 7] = [
    ("spawn", &["do", "target", "count", "enter"]),
    ("call", &["do", "tool", "input"]),
    ("message", &["do", "to", "turns"]),
    ("memory", &["do", "shard", "write"]),
    ("wait", &["do", "seconds"]),
    ("finish", &["do", "summary", "logs"]),
    ("request", &["do", "via", "input"]),
];

/// One table of the file.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub source: &'a Source,
    pub node: &'a Node,
}

impl Table<'_> {
    pub fn problem(self, key: &str, cause: Msg) -> Problem {
        (self.source.locate(self.node.get(&[key]).unwrap_or(self.node).key_span.clone()), cause)
    }

    pub fn only(self, keys: &[&str]) -> Result<(), Problem> {
        unknown_keys(self.source, self.node, keys).into_iter().next().map_or(Ok(()), Err)
    }

    fn parse<T: DeserializeOwned>(self, key: &str, value: Value) -> Result<T, Problem> {
        let wrong = |error: serde_json::Error| msg!("scenario-file-value", key = key, cause = error.to_string());
        serde_json::from_value(value).map_err(|error| self.problem(key, wrong(error)))
    }

    fn get<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>, Problem> {
        self.node.get(&[key]).map(|node| self.parse(key, node.to_json())).transpose()
    }

    pub fn text(self, key: &str) -> Result<String, Problem> {
        let text = self.get::<String>(key)?.filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| self.problem(key, msg!("scenario-file-missing", key = key)))
    }

    /// TOML has no null, so an input may also be JSON in a string.
    fn input(self) -> Result<Value, Problem> {
        match self.get("input")?.unwrap_or_default() {
            Value::String(json) => serde_json::from_str(&json)
                .map_err(|error| self.problem("input", msg!("input-not-json", cause = error.to_string()))),
            value => Ok(value),
        }
    }

    /// The tables of an array, which may be missing.
    pub fn tables(self, key: &str) -> Result<Vec<Self>, Problem> {
        let Some(array) = self.node.get(&[key]) else { return Ok(Vec::new()) };
        if array.is_table() || !array.scalar.is_null() || !array.children.iter().all(Node::is_table) {
            return Err(self.problem(key, msg!("scenario-file-tables", key = key)));
        }
        Ok(array.children.iter().map(|node| Self { node, ..self }).collect())
    }

    pub fn scenario(self) -> Result<Scenario, Problem> {
        self.only(&KEYS)?;
        let name = self.text("name")?;
        let subject = Subject {
            agent: self.get("agent")?,
            parent: self.get("parent")?,
            via: self.get("via")?.unwrap_or_default(),
            depth: self.get("depth")?,
            session: self.get("session")?,
            provider: self.get("provider")?,
            channel: self.get("channel")?,
            group: self.get("group")?,
            sender: self.get("sender")?,
            owner: self.get("owner")?.unwrap_or_default(),
            mode: self.get("mode")?,
            mcp: self.get("mcp")?.unwrap_or_default(),
        };
        Ok(Scenario {
            name: Msg::verbatim(&*name),
            id: name,
            subject,
            actions: self.actions()?,
            assume: self.get("assume")?.unwrap_or_default(),
            expect: Expectation { status: self.statuses()?, hook: self.get("hook")?, rule: self.get("rule")? },
            ..Scenario::default()
        })
    }

    fn statuses(self) -> Result<Vec<Status>, Problem> {
        let written = match self.get("expect")?.unwrap_or_default() {
            Value::Array(several) => Value::Array(several),
            one => json!([one]),
        };
        let statuses: Vec<Status> = serde_json::from_value(written).unwrap_or_default();
        if statuses.is_empty() || statuses.contains(&Status::Unknown) {
            return Err(self.problem("expect", msg!("scenario-file-expect")));
        }
        Ok(statuses)
    }

    fn actions(self) -> Result<Vec<Action>, Problem> {
        let steps = self.tables("steps")?;
        let has = |key| self.node.get(&[key]).is_some();
        match steps.len() {
            0 if has("tool") => Ok(vec![Action::Call(Call::new(self.text("tool")?, self.input()?))]),
            1..=MAX_STEPS if !has("tool") && !has("input") => steps.into_iter().map(Self::action).collect(),
            0..=MAX_STEPS => Err(self.problem("steps", msg!("scenario-file-tool-or-steps"))),
            _ => Err(self.problem("steps", msg!("scenario-file-limit", key = "steps", limit = MAX_STEPS))),
        }
    }

    fn action(self) -> Result<Action, Problem> {
        let kind = self.text("do")?;
        let Some((_, keys)) = STEPS.iter().find(|(known, _)| *known == kind) else {
            let known = STEPS.map(|(kind, _)| kind).join(", ");
            return Err(self.problem("do", msg!("scenario-file-step", kind = kind, known = known)));
        };
        self.only(keys)?;
        let mut value = self.node.to_json();
        if keys.contains(&"input") {
            value["input"] = self.input()?;
        }
        let action = self.parse(&kind, value)?;
        let beyond = |key| Err(self.problem(key, msg!("scenario-file-limit", key = key, limit = MAX_REPEATS)));
        match &action {
            Action::Spawn { count, .. } if !(1..=MAX_REPEATS).contains(count) => beyond("count"),
            Action::Message { turns, .. } if !(1..=MAX_REPEATS).contains(turns) => beyond("turns"),
            Action::Message { to, .. } if !(1..=MAX_REPEATS as usize).contains(&to.len()) => beyond("to"),
            _ => Ok(action),
        }
    }
}

/// The table for a scenario, without what goes without saying. `short` writes a lone call as `tool` and `input`.
pub(super) fn written(scenario: &Scenario, short: bool) -> Map<String, Value> {
    let mut table = Map::from_iter([("name".to_owned(), json!(scenario.name))]);
    table.extend(members(json!(scenario.subject)));
    match scenario.actions.as_slice() {
        [call @ Action::Call(_)] if short => table.extend(members(step(call)).filter(|(key, _)| key != "do")),
        actions => drop(table.insert("steps".to_owned(), actions.iter().map(step).collect())),
    }
    let Expectation { status, hook, rule } = &scenario.expect;
    table.extend(members(json!({
        "assume": Some(&scenario.assume).filter(|assume| !assume.is_empty()),
        "expect": if let [one] = status.as_slice() { json!(one) } else { json!(status) },
        "hook": hook,
        "rule": rule,
    })));
    table
}

fn members(object: Value) -> impl Iterator<Item = (String, Value)> {
    let members = if let Value::Object(members) = object { members } else { Map::new() };
    members.into_iter().filter(|(_, value)| !value.is_null())
}

fn step(action: &Action) -> Value {
    let member = |(key, value): (String, Value)| match key.as_str() {
        "input" if !value.is_object() || !fits_toml(&value) => Some((key, value.to_string().into())),
        "count" | "turns" if value == 1 => None,
        "enter" | "write" if value == false => None,
        "summary" | "logs" if value == "" => None,
        _ => Some((key, value)),
    };
    members(json!(action)).filter_map(member).collect()
}

fn fits_toml(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Number(number) => number.is_i64() || number.is_f64(),
        Value::Array(items) => items.iter().all(fits_toml),
        Value::Object(members) => members.values().all(fits_toml),
        _ => true,
    }
}

//! Seeded projects of any size, for tests and benchmarks.
//!
//! A project is a set of settings, each with the values that it could take instead. So it can be edited at
//! random, or written out in another way, without any help from the code under test.

mod claude_code;
mod openclaw;
mod three_layer;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use fastrand::Rng;
use policy_studio::analysis::Project;
use policy_studio::dialect;
use policy_studio::workspace::Snapshot;
use serde_json::{Value, json};

pub const DIALECTS: [&str; 3] = ["three-layer", "openclaw", "claude-code"];

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub agents: usize,
    /// Entries of permission lists, over all files.
    pub rules: usize,
    /// Tools of the project's own. In Claude Code they are those that its MCP rules name.
    pub tools: usize,
    pub hooks: usize,
}

impl Size {
    pub const SMALL: Self = Self { agents: 5, rules: 19, tools: 12, hooks: 3 };
    pub const LARGE: Self = Self { agents: 500, rules: 5000, tools: 2000, hooks: 200 };

    pub fn times(self, n: usize) -> Self {
        Self { agents: self.agents * n, rules: self.rules * n, tools: self.tools * n, hooks: self.hooks * n }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A file for each agent, and plain entries.
    ManyAgents,
    /// Wildcards wherever the dialect has them.
    ManyGlobs,
    /// Each agent can start the next.
    DeepDelegation,
    /// As much as possible in one file.
    OneFile,
    /// Overlapping rules, and every kind of setting: for property tests at a small size.
    Varied,
}

impl Shape {
    pub const ALL: [Self; 5] = [Self::ManyAgents, Self::ManyGlobs, Self::DeepDelegation, Self::OneFile, Self::Varied];
}

#[derive(Clone)]
pub struct Generated {
    pub dialect: &'static str,
    settings: Vec<Setting>,
    /// Files that hold no setting.
    fixed: BTreeMap<String, String>,
    /// Spells an entry another way.
    respell: fn(&str) -> String,
}

#[derive(Clone)]
struct Setting {
    file: String,
    /// With `/` between the parts that nest.
    key: String,
    /// `Null` if it is not set.
    value: Value,
    is_list: bool,
    /// Its other values, or the entries that it could hold.
    pool: Pool,
}

type Pool = Arc<[Value]>;

fn pool<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> Pool {
    values.into_iter().map(Into::into).collect()
}

/// Up to `count` different values.
fn some(rng: &mut Rng, from: &[Value], count: usize) -> Value {
    let mut picked: Vec<usize> = (0..count.min(from.len())).map(|_| rng.usize(..from.len())).collect();
    picked.sort_unstable();
    picked.dedup();
    picked.into_iter().map(|index| from[index].clone()).collect()
}

/// What a random edit did.
#[derive(Debug)]
pub struct Edited {
    pub description: String,
    /// It added a name to a list that was there, or took one from it.
    pub plain: bool,
}

impl Generated {
    pub fn new(dialect: &str, size: Size, shape: Shape, seed: u64) -> Self {
        let build = match dialect {
            "three-layer" => three_layer::build,
            "openclaw" => openclaw::build,
            "claude-code" => claude_code::build,
            other => panic!("no dialect {other}"),
        };
        build(size, shape, &mut Rng::with_seed(seed))
    }

    fn empty(dialect: &'static str, respell: fn(&str) -> String) -> Self {
        Self { dialect, settings: Vec::new(), fixed: BTreeMap::new(), respell }
    }

    fn put(&mut self, file: &str, key: &str, value: impl Into<Value>, is_list: bool, pool: Pool) {
        self.settings.push(Setting { file: file.to_owned(), key: key.to_owned(), value: value.into(), is_list, pool });
    }

    fn constant(&mut self, file: &str, key: &str, value: impl Into<Value>) {
        self.put(file, key, value, false, Pool::default());
    }

    fn list(&mut self, file: &str, key: &str, value: Value, pool: &Pool) {
        self.put(file, key, value, true, pool.clone());
    }

    /// A short list, or none.
    fn optional_list(&mut self, rng: &mut Rng, file: &str, key: &str, pool: &Pool) {
        let count = rng.usize(1..4);
        let value = if rng.bool() { some(rng, pool, count) } else { Value::Null };
        self.list(file, key, value, pool);
    }

    /// One of a JSON list of values, or none.
    fn choice(&mut self, rng: &mut Rng, file: &str, key: &str, options: Value) {
        let options = pool(options.as_array().unwrap().iter().cloned().chain([Value::Null]));
        let value = if rng.bool() { rng.choice(options.iter()).unwrap().clone() } else { Value::Null };
        self.put(file, key, value, false, options);
    }

    /// Changes one setting.
    pub fn edit(&mut self, rng: &mut Rng) -> Edited {
        loop {
            let index = rng.usize(..self.settings.len());
            let setting = &mut self.settings[index];
            let Some(picked) = rng.choice(setting.pool.iter()).cloned() else { continue };
            let old = setting.value.clone();
            let mut plain = picked.is_string() && setting.is_list;
            match &mut setting.value {
                Value::Array(_) if setting.is_list && rng.u8(..10) == 0 => {
                    (setting.value, plain) = (Value::Null, false)
                }
                Value::Array(items) if !items.is_empty() && rng.bool() => drop(items.remove(rng.usize(..items.len()))),
                Value::Array(items) if items.contains(&picked) => continue,
                Value::Array(items) => items.push(picked),
                _ if setting.is_list => (setting.value, plain) = (json!([picked]), false),
                value => *value = picked,
            }
            if setting.value != old {
                let description = format!("{} {}: {old} → {}", setting.file, setting.key, setting.value);
                return Edited { description, plain };
            }
        }
    }

    /// The same policy with its lists in another order, other spellings, CRLF and a BOM.
    pub fn respelt(&self, rng: &mut Rng) -> BTreeMap<String, String> {
        let mut other = self.clone();
        rng.shuffle(&mut other.settings);
        for items in other.settings.iter_mut().filter_map(|setting| setting.value.as_array_mut()) {
            rng.shuffle(items);
            for item in items.iter_mut().filter(|_| rng.bool()) {
                if let Some(text) = item.as_str() {
                    *item = (self.respell)(text).into();
                }
            }
        }
        let saved_elsewhere = |(path, text): (String, String)| {
            let bom = if path.ends_with(".json") { "\u{feff}" } else { "" };
            let text =
                if self.fixed.contains_key(&path) { text } else { format!("{bom}{}", text.replace('\n', "\r\n")) };
            (path, text)
        };
        other.files().into_iter().map(saved_elsewhere).collect()
    }

    pub fn files(&self) -> BTreeMap<String, String> {
        let mut by_file: BTreeMap<&str, Vec<&Setting>> = BTreeMap::new();
        for setting in &self.settings {
            by_file.entry(&setting.file).or_default().extend(Some(setting).filter(|setting| !setting.value.is_null()));
        }
        let written = by_file.into_iter().map(|(file, settings)| {
            let text = match file.rsplit('.').next() {
                Some("json") => json_file(&settings),
                Some("toml") => {
                    settings.iter().map(|s| format!("{} = {}\n", s.key.replace('/', "."), s.value)).collect()
                }
                _ if file.starts_with(".claude/") => agent_file(&settings),
                _ => rule_file(&settings),
            };
            (file.to_owned(), text)
        });
        written.chain(self.fixed.clone()).collect()
    }

    /// In memory.
    pub fn load(&self) -> Project {
        load(self.dialect, self.files())
    }
}

/// A project in memory.
pub fn load<P: AsRef<str>, T: Into<String>>(dialect: &str, files: impl IntoIterator<Item = (P, T)>) -> Project {
    Project::load(dialect::named(dialect).unwrap(), Snapshot::of_memory(files.into_iter().collect()))
}

fn json_file(settings: &[&Setting]) -> String {
    let mut root = json!({});
    for setting in settings {
        *setting.key.split('/').fold(&mut root, |value, part| &mut value[part]) = setting.value.clone();
    }
    format!("{root:#}\n")
}

fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn agent_file(settings: &[&Setting]) -> String {
    let line = |setting: &&Setting| match setting.value.as_array() {
        Some(items) if !items.is_empty() => {
            format!("{}: {}\n", setting.key, items.iter().map(bare).collect::<Vec<_>>().join(", "))
        }
        _ => format!("{}: {}\n", setting.key, bare(&setting.value)),
    };
    format!("---\n{}---\n\nDo the task and report back.\n", settings.iter().map(line).collect::<String>())
}

fn rule_file(settings: &[&Setting]) -> String {
    let mut text = "# Rules\n".to_owned();
    for setting in settings {
        match setting.value.as_array() {
            Some(items) => {
                write!(text, "\n{}:\n", setting.key).unwrap();
                items.iter().for_each(|item| writeln!(text, "- {}", bare(item)).unwrap());
            }
            None => write!(text, "\n{}: {}\n", setting.key, bare(&setting.value)).unwrap(),
        }
    }
    text
}

/// Names such as `query_order_7`, no two of which look like a misspelling of each other's words.
fn tool_names(count: usize) -> Pool {
    const VERBS: [&str; 5] = ["query", "update", "send", "audit", "export"];
    const NOUNS: [&str; 7] = ["order", "customer", "invoice", "ticket", "refund", "stock", "report"];
    pool((0..count.max(1)).map(|n| format!("{}_{}_{n}", VERBS[n % VERBS.len()], NOUNS[n % NOUNS.len()])))
}

fn agent_names(count: usize) -> Vec<String> {
    (0..count).map(|n| format!("agent-{n}")).collect()
}

//! Permission rules: `Tool` or `Tool(specifier)`.

mod book;
mod index;
mod path;
mod wildcard;

use std::sync::{Arc, OnceLock};

use serde_json::Value;

pub use book::Book;
pub use path::{Base, PathPattern};
pub use wildcard::{CommandPattern, host_matches, one_space};

use super::catalog::{CATALOG, governor, main_field, mcp_server};
use super::settings::Scope;
use crate::model::{Decision, Key};
use crate::text::{Msg, wildcard};
use crate::workspace::Location;

/// In the order in which they are consulted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum List {
    Deny,
    Ask,
    Allow,
}

impl List {
    pub const ALL: [Self; 3] = [Self::Deny, Self::Ask, Self::Allow];

    pub fn id(self) -> &'static str {
        match self {
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Allow => "allow",
        }
    }

    pub fn label(self) -> Msg {
        msg!(format!("cc-list-{}", self.id()))
    }

    pub fn path(self) -> [&'static str; 2] {
        ["permissions", self.id()]
    }

    pub fn decision(self) -> Decision {
        match self {
            Self::Deny => Decision::Deny,
            Self::Ask => Decision::Ask,
            Self::Allow => Decision::Allow,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub text: Arc<str>,
    pub list: List,
    pub scope: Scope,
    pub location: Location,
    /// Its place in its list.
    pub index: usize,
    /// With an old name replaced by today's. It may hold `*`.
    pub tool: Arc<str>,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// The runtime skips it.
    Malformed,
    /// Well formed, but not accepted as an allow rule.
    Refused,
    Whole,
    /// With its specifier and pattern, once they are needed.
    Scoped(OnceLock<Box<(String, Pattern)>>),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Command(CommandPattern),
    Path(PathPattern),
    /// In lower case, without a final dot.
    Host(String),
    /// The specifier is a name, or can only match as `field:value`.
    Plain,
}

impl Rule {
    pub fn new(text: Arc<str>, list: List, scope: Scope, location: Location, index: usize) -> Self {
        let (name, specifier) = match parts(&text) {
            Some((name, rest)) => (name, Some(rest.strip_suffix(')').filter(|_| is_balanced(&text)).unwrap_or(""))),
            None => (&*text, None),
        };
        let tool = CATALOG.canonical(name);
        let is_mcp = tool.starts_with("mcp__");
        let is_name =
            !tool.is_empty() && tool.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.*".contains(&byte));
        let is_glob = tool.as_bytes().contains(&b'*');
        let form = match specifier {
            _ if !is_name => Form::Malformed,
            Some("") => Form::Malformed,
            Some(_) if list == List::Allow && is_mcp => Form::Refused,
            _ if list == List::Allow && is_glob && mcp_server(tool).is_none_or(|server| server.contains('*')) => {
                Form::Refused
            }
            None | Some("*") => Form::Whole,
            Some(_) if is_glob => Form::Malformed,
            Some(_) => Form::Scoped(OnceLock::new()),
        };
        Self { tool: if tool == &*text { text.clone() } else { tool.into() }, text, list, scope, location, index, form }
    }

    /// The same rule with other text.
    pub fn respelt(&self, text: &str) -> Self {
        Self::new(text.into(), self.list, self.scope, self.location.clone(), self.index)
    }

    /// Names the last rule of its list with this text, so that it still does after other entries have gone.
    pub fn key(&self) -> Key {
        Key::new(&self.location.file, ["permissions", self.list.id(), &self.text])
    }

    /// `Bash(ls), Bash(pwd)` reads as one rule whose specifier is `ls), Bash(pwd`.
    pub fn holds_two_rules(&self) -> bool {
        let closes_first = |(before, after): (&str, &str)| !before.contains('(') && after.contains('(');
        self.specifier().and_then(|specifier| specifier.split_once(')')).is_some_and(closes_first)
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.form, Form::Whole)
    }

    /// Its specifier and pattern, if it has them.
    pub fn scoped(&self) -> Option<&(String, Pattern)> {
        let Form::Scoped(known) = &self.form else { return None };
        Some(known.get_or_init(|| {
            let written = parts(&self.text).and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or_default();
            let specifier = unescape(written.trim());
            let pattern = Pattern::new(&self.tool, &specifier, self.list);
            Box::new((specifier, pattern))
        }))
    }

    pub fn specifier(&self) -> Option<&str> {
        Some(&self.scoped()?.0)
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        Some(&self.scoped()?.1)
    }

    pub fn command(&self) -> Option<&CommandPattern> {
        if let Some(Pattern::Command(pattern)) = self.pattern() { Some(pattern) } else { None }
    }

    pub fn path(&self) -> Option<&PathPattern> {
        if let Some(Pattern::Path(pattern)) = self.pattern() { Some(pattern) } else { None }
    }

    /// Whether the part before the brackets stands for this tool.
    pub fn names(&self, tool: &str) -> bool {
        wildcard(&self.tool, tool) || mcp_server(tool) == Some(&self.tool)
    }

    /// The specifier read as `field:value`, which only deny and ask rules can be.
    pub fn parameter(&self) -> Option<(&str, &str)> {
        let (field, value) = self.specifier().filter(|_| self.list != List::Allow)?.split_once(':')?;
        let is_field = field.trim().bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_main = main_field(&self.tool) == Some(field.trim()) && !matches!(&*self.tool, "Agent" | "Skill");
        (is_field && !is_main).then(|| (field.trim(), value.trim()))
    }

    pub fn matches_parameter(&self, input: &Value) -> bool {
        self.parameter().is_some_and(|(field, pattern)| match input.get(field) {
            Some(Value::String(text)) => wildcard(pattern, text),
            Some(value @ (Value::Bool(_) | Value::Number(_))) => wildcard(pattern, &value.to_string()),
            _ => false,
        })
    }
}

impl Pattern {
    fn new(tool: &str, specifier: &str, list: List) -> Self {
        match (governor(tool), specifier.strip_prefix("domain:")) {
            ("Bash" | "PowerShell", _) => Self::Command(CommandPattern::new(specifier)),
            ("Read" | "Edit", _) => Self::Path(PathPattern::new(specifier, list)),
            ("WebFetch", Some(host)) => Self::Host(host.trim_end_matches('.').to_lowercase()),
            _ => Self::Plain,
        }
    }
}

/// What stands before the first bracket, and after it.
fn parts(text: &str) -> Option<(&str, &str)> {
    let bracket = text.bytes().position(|byte| byte == b'(')?;
    Some((&text[..bracket], &text[bracket + 1..]))
}

fn is_balanced(text: &str) -> bool {
    let unescaped = text.as_bytes().windows(2).filter(|pair| pair[0] != b'\\').map(|pair| pair[1]);
    let open = |byte: u8| i32::from(byte == b'(') - i32::from(byte == b')');
    text.bytes().take(1).chain(unescaped).map(open).sum::<i32>() == 0
}

fn unescape(specifier: &str) -> String {
    if !specifier.contains('\\') {
        return specifier.to_owned();
    }
    specifier.replace("\\(", "(").replace("\\)", ")").replace("\\\\", "\\")
}

//! The `hooks` key of a settings file or an agent's front matter.

use std::sync::Arc;

use serde_json::json;

use super::Matcher;
use crate::dialect::claude_code::catalog::CATALOG;
use crate::dialect::claude_code::rules::{List, Rule};
use crate::dialect::claude_code::settings::{Defect, Scope, Shape};
use crate::model::Key;
use crate::syntax::json::Node;
use crate::workspace::{Location, Source};

pub const DEFAULT_TIMEOUT: f64 = 600.0;

pub struct Hook {
    pub id: String,
    /// Its script's name, or the program's.
    pub name: String,
    pub event: Arc<str>,
    pub scope: Scope,
    /// The agent whose file holds it.
    pub agent: Option<Arc<str>>,
    pub location: Location,
    /// `hooks`, the event, the group's number, `hooks`, its own number.
    pub key: Key,
    /// The handler as it is written.
    pub node: Node,
    pub group: Arc<Group>,
    pub matcher: Arc<Matcher>,
    /// Its `type`.
    pub kind: String,
    /// The command, the prompt or the address.
    pub action: String,
    /// With these the command is started without a shell.
    pub args: Option<Vec<String>>,
    pub condition: Option<Rule>,
    pub timeout: f64,
    pub in_background: bool,
    pub fails_closed: bool,
}

pub struct Group {
    pub matcher: Option<(String, Location)>,
    pub handlers: usize,
    pub is_only_group: bool,
}

impl Hook {
    /// Handlers that agree in this run once.
    pub fn identity(&self) -> (&str, &str, Option<&[String]>, Option<&str>) {
        (&self.kind, &self.action, self.args.as_deref(), self.condition.as_ref().map(|rule| &*rule.text))
    }

    pub fn is_command(&self) -> bool {
        self.kind == "command"
    }

    pub fn asks_a_model(&self) -> bool {
        matches!(self.kind.as_str(), "prompt" | "agent")
    }

    pub fn matcher_text(&self) -> Option<&str> {
        self.group.matcher.as_ref().map(|(text, _)| text.as_str())
    }

    /// The command with its arguments.
    pub fn command_line(&self) -> String {
        [&self.action].into_iter().chain(self.args.iter().flatten()).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    pub fn key_of(&self, field: &str) -> Key {
        Key::new(&self.key.file, self.key.path.iter().map(String::as_str).chain([field]))
    }

    /// The key that the first few parts of its own lead to.
    pub fn key_above(&self, parts: usize) -> Key {
        Key::new(&self.key.file, self.key.path.iter().take(parts))
    }

    pub fn matcher_key(&self) -> Key {
        Key::new(&self.key.file, self.key.path.iter().take(3).map(String::as_str).chain(["matcher"]))
    }

    /// The handler, with the group and the event that would be left empty without it.
    pub fn removal_key(&self) -> Key {
        self.key_above(match (self.group.handlers, self.group.is_only_group) {
            (1, true) => 2,
            (1, false) => 3,
            _ => 5,
        })
    }
}

/// The field that says what a handler of this type does.
pub fn action_field(kind: &str) -> &'static str {
    match kind {
        "command" => "command",
        "http" => "url",
        "mcp_tool" => "tool",
        _ => "prompt",
    }
}

struct Reader<'a> {
    source: &'a Source,
    scope: Scope,
    agent: Option<&'a Arc<str>>,
    defects: &'a mut Vec<Defect>,
    /// `None` if only the defects are wanted.
    hooks: Option<Vec<Arc<Hook>>>,
    /// How often each id has been given.
    ids: rustc_hash::FxHashMap<String, usize>,
}

pub fn read(
    source: &Source,
    root: &Node,
    scope: Scope,
    agent: Option<&Arc<str>>,
    defects: &mut Vec<Defect>,
) -> Vec<Arc<Hook>> {
    walk(root, Reader { source, scope, agent, defects, hooks: Some(Vec::new()), ids: Default::default() })
}

/// Only what the runtime refuses in the hooks of a settings file.
pub fn check(source: &Source, root: &Node, scope: Scope, defects: &mut Vec<Defect>) {
    walk(root, Reader { source, scope, agent: None, defects, hooks: None, ids: Default::default() });
}

fn walk(root: &Node, mut reader: Reader<'_>) -> Vec<Arc<Hook>> {
    let Some(events) = root.get("hooks") else { return Vec::new() };
    if reader.fits(Shape::Object, &["hooks"], events) {
        for event in events.members() {
            let before = reader.defects.len();
            if reader.fits(Shape::List, &["hooks", &event.key], &event.value) {
                for (number, group) in event.value.items().iter().enumerate() {
                    reader.group(&event.key, number, group, event.value.items().len() == 1);
                }
            }
            // An unknown event is lost as a whole, which is said elsewhere.
            if !CATALOG.has_event(&event.key) {
                reader.defects.truncate(before);
            }
        }
    }
    reader.hooks.unwrap_or_default()
}

impl Reader<'_> {
    fn refuse(&mut self, defect: Defect) {
        let guards = defect.path.get(1).is_some_and(|event| matches!(&**event, "PreToolUse" | "PermissionRequest"));
        self.defects.push(Defect { spreads: guards && self.agent.is_none(), ..defect });
    }

    fn fits(&mut self, shape: Shape, path: &[&str], node: &Node) -> bool {
        shape.check(self.source, path, node).map(|defect| self.refuse(defect)).is_none()
    }

    /// Whether the member is absent or has the shape.
    fn may_have(&mut self, shape: Shape, path: &[&str], node: &Node, key: &str) -> bool {
        node.get(key).is_none_or(|member| self.fits(shape, &[path, &[key]].concat(), member))
    }

    fn must_have(&mut self, shape: Shape, path: &[&str], node: &Node, key: &str) -> bool {
        if node.get(key).is_some() {
            return self.may_have(shape, path, node, key);
        }
        let mut written = node.to_value();
        let repair = node.get("command").filter(|_| matches!(key, "hooks" | "type")).map(|_| {
            let matcher = written.as_object_mut().and_then(|handler| handler.shift_remove("matcher"));
            if node.get("type").is_none() {
                written["type"] = "command".into();
            }
            match (key, matcher) {
                ("type", _) => written,
                (_, Some(matcher)) => json!({ "matcher": matcher, "hooks": [written] }),
                (_, None) => json!({ "hooks": [written] }),
            }
        });
        let problem = msg!("cc-lacks-key", place = path.join("."), key = key);
        let path = path.iter().map(ToString::to_string).collect();
        self.refuse(Defect { location: self.source.locate(node.range.clone()), path, problem, repair, spreads: false });
        false
    }

    fn group(&mut self, event: &Arc<str>, number: usize, node: &Node, is_only_group: bool) {
        let path = ["hooks", event, &number.to_string()];
        if !self.fits(Shape::Object, &path, node) || !self.must_have(Shape::List, &path, node, "hooks") {
            return;
        }
        let written = node.get("matcher");
        if !self.may_have(Shape::Text, &path, node, "matcher") {
            let values =
                written.iter().flat_map(|node| node.items().iter().chain(node.members().map(|member| &member.value)));
            let names: Vec<&str> =
                values.flat_map(|value| value.items().iter().chain([value])).filter_map(Node::as_str).collect();
            if let Some(defect) = self.defects.last_mut().filter(|_| !names.is_empty()) {
                defect.repair = Some(names.join("|").into());
            }
            return;
        }
        let handlers = node.get("hooks").map_or(&[][..], Node::items);
        let text = written.and_then(|node| Some((node.as_str()?.to_owned(), self.source.locate(node.range.clone()))));
        let pattern = text.as_ref().filter(|_| self.hooks.is_some()).map_or("", |(text, _)| text);
        let matcher = Arc::new(Matcher::new(pattern));
        let group = Arc::new(Group { matcher: text, handlers: handlers.len(), is_only_group });
        for (number, handler) in handlers.iter().enumerate() {
            let number = number.to_string();
            let path = [&path[..], &["hooks", &number]].concat();
            if self.is_handler(&path, handler) && self.hooks.is_some() {
                let hook = self.handler(event, &path, handler, &group, &matcher);
                self.hooks.get_or_insert_default().push(Arc::new(hook));
            }
        }
    }

    fn is_handler(&mut self, path: &[&str], node: &Node) -> bool {
        let optional =
            [("timeout", Shape::Seconds), ("if", Shape::Text), ("async", Shape::Switch), ("args", Shape::Texts)];
        self.fits(Shape::Object, path, node)
            && self.must_have(Shape::Word(&CATALOG.handler_types), path, node, "type")
            && self.must_have(Shape::Text, path, node, action_field(text_at(node, "type")))
            && optional.into_iter().all(|(key, shape)| self.may_have(shape, path, node, key))
    }

    fn handler(
        &mut self,
        event: &Arc<str>,
        path: &[&str],
        node: &Node,
        group: &Arc<Group>,
        matcher: &Arc<Matcher>,
    ) -> Hook {
        let kind = text_at(node, "type");
        let condition = node.get("if").and_then(|node| {
            // Its paths match as those of an allow rule do, but it may name any tools.
            let (text, location) =
                (node.as_str().filter(|text| !text.is_empty())?, self.source.locate(node.range.clone()));
            let list = if text.contains('(') && !text.starts_with("mcp__") { List::Allow } else { List::Ask };
            Some(Rule::new(text.into(), list, self.scope, location, 0))
        });
        let mut hook = Hook {
            id: String::new(),
            name: kind.to_owned(),
            event: event.clone(),
            scope: self.scope,
            agent: self.agent.cloned(),
            location: self.source.locate(node.get(action_field(kind)).unwrap_or(node).range.clone()),
            key: Key::new(&self.source.path, path),
            node: node.clone(),
            group: group.clone(),
            matcher: matcher.clone(),
            kind: kind.to_owned(),
            action: text_at(node, action_field(kind)).to_owned(),
            args: node
                .get("args")
                .map(|args| args.items().iter().filter_map(Node::as_str).map(str::to_owned).collect()),
            condition,
            timeout: node.get("timeout").and_then(Node::as_f64).unwrap_or(DEFAULT_TIMEOUT),
            in_background: ["async", "asyncRewake"]
                .iter()
                .any(|key| node.get(key).and_then(Node::as_bool) == Some(true)),
            fails_closed: text_at(node, "onFailure") == "block",
        };
        if hook.is_command() {
            hook.name = super::scripts::short_name(&hook.command_line());
        }
        let id = format!("{}#{event}/{}", self.source.path, hook.name);
        let count = self.ids.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        hook.id = if *count == 1 { id } else { format!("{id}/{count}") };
        hook
    }
}

fn text_at<'a>(node: &'a Node, key: &str) -> &'a str {
    node.get(key).and_then(Node::as_str).unwrap_or_default()
}

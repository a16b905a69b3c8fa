//! Builds the control for a setting from what the config holds at its path.

use std::sync::Arc;

use super::super::catalog::{CATALOG, NO_TOOLS};
use super::super::config::{Config, Node, Read, below};
use super::super::edit::{conflict, inherited, shown};
use super::super::pipeline::Pipeline;
use super::super::toolbox::{Entry, Use};
use super::super::validate::key;
use crate::model::{Control, Dialog, Field, Intent, Item, List, Remark, Section, Tone};
use crate::text::Msg;

#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub config: &'a Config,
    pub pipeline: &'a Pipeline<'a>,
    pub agent_ids: &'a Arc<[Arc<str>]>,
}

/// Its label is the message `oc-field-ID`.
pub fn field(path: &[String], id: &str, control: Control) -> Field {
    Field::new(key(path), &format!("oc-field-{id}"), control)
}

pub fn options<T: AsRef<str>>(values: &[T]) -> Vec<(String, Msg)> {
    values.iter().map(|value| (value.as_ref().to_owned(), Msg::verbatim(value.as_ref()))).collect()
}

pub fn dialog(path: &[String], id: &str, fields: Vec<Field>) -> Field {
    let title = msg!(format!("oc-field-{id}"));
    field(path, id, Control::Dialog(Box::new(Dialog { key: key(path), title, fields })))
}

/// A text box of a dialog.
pub fn ask(name: &str, id: &str, value: &str) -> Field {
    field(&[name.to_owned()], id, Control::Text(value.to_owned()))
}

pub fn remove_button(path: &[String], id: &str) -> Field {
    field(&below(path, "-"), id, Control::Button(Intent::Unset(key(path))))
}

pub fn section(title: Msg, open: bool, fields: Vec<Field>) -> Section {
    Section { title: Some(title), collapsed: !open, remarks: Vec::new(), fields }
}

pub trait Remarked {
    #[must_use]
    fn remark(self, tone: Tone, text: impl Into<Option<Msg>>) -> Self;
}

impl Remarked for Section {
    fn remark(mut self, tone: Tone, text: impl Into<Option<Msg>>) -> Self {
        self.remarks.extend(text.into().map(|text| Remark::new(tone, text)));
        self
    }
}

impl<'a> Form<'a> {
    fn bound(self, path: &[String], id: &str, control: impl FnOnce(Option<&'a Node>) -> Control) -> Field {
        let node = self.config.lookup(path);
        field(path, id, control(node)).at(node.place())
    }

    pub fn choice(self, path: &[String], id: &str, default: &str, options: Vec<(String, Msg)>) -> Field {
        let value = |node: Option<&Node>| node.text().unwrap_or(default).to_owned();
        self.bound(path, id, |node| Control::Choice { value: value(node), options })
    }

    pub fn switch(self, path: &[String], id: &str, default: bool) -> Field {
        self.bound(path, id, |node| Control::Switch(node.flag().unwrap_or(default)))
    }

    pub fn number(self, path: &[String], id: &str, default: i64, range: std::ops::RangeInclusive<i64>) -> Field {
        let (min, max) = range.into_inner();
        self.bound(path, id, |node| Control::Number {
            value: node.number().map_or(default, |value| value as i64),
            min,
            max,
        })
    }

    pub fn text(self, path: &[String], id: &str, default: &str) -> Field {
        self.bound(path, id, |node| Control::Text(node.map_or(default, Read::written).to_owned()))
    }

    /// A reference to a variable is shown; the secret itself never is.
    pub fn secret(self, path: &[String], id: &str) -> Field {
        self.bound(path, id, |node| match node.string() {
            Some(text) if !super::super::secrets::is_literal(&text.written) => Control::Text(text.written.to_string()),
            _ => Control::Secret,
        })
    }

    /// `empty` ends the id of the message that says what having no entries means.
    pub fn list(self, path: &[String], id: &str, empty: &str, completions: Arc<[Arc<str>]>) -> Field {
        let own = |node: &Node| Item { text: shown(node).into(), location: node.place(), ..Item::default() };
        let items = self.config.lookup(path).items().iter().map(own);
        let items = items.chain(inherited(self.config, path).into_iter().map(inherited_item)).collect();
        let when_empty = Some(msg!(format!("oc-empty-{empty}")));
        self.bound(path, id, |_| Control::List(List { items, completions, when_empty, move_to: Vec::new() }))
    }

    pub fn profile(self, block: &[String], unset: Msg) -> Field {
        let names: Vec<&str> = CATALOG.profiles.keys().copied().collect();
        let options = [(String::new(), unset)].into_iter().chain(options(&names)).collect();
        self.choice(&below(block, "profile"), "profile", "", options)
    }

    /// The lists of a rule block, but for an empty one that cannot stand beside another.
    pub fn rules(self, block: &[String]) -> Vec<Field> {
        let usable = |list: &&str| {
            conflict(self.config, &below(block, list)).is_none()
                || !inherited(self.config, &below(block, list)).is_empty()
        };
        ["deny", "allow", "alsoAllow"].into_iter().filter(usable).map(|list| self.tool_list(block, list)).collect()
    }

    fn tool_list(self, block: &[String], list: &str) -> Field {
        let (path, toolbox) = (below(block, list), self.pipeline.toolbox);
        let node = self.config.lookup(&path);
        let applies = self.pipeline.gates.iter().any(|gate| gate.path == block);
        let (purpose, usual) = if list == "deny" { (Use::Deny, Tone::Bad) } else { (Use::Allow, Tone::Plain) };
        let own =
            node.items().iter().map(|item| (Entry { text: item.text().unwrap_or_default(), node: Some(item) }, true));
        let others = inherited(self.config, &path).into_iter().map(|entry| (entry, false));
        let item = |(entry, is_own): (Entry<'_>, bool)| {
            let tools = toolbox.of_entry(entry.text, purpose);
            let names: Vec<Arc<str>> = toolbox.named(&tools).cloned().collect();
            let idle = applies && purpose == Use::Allow && tools.is_disjoint(&self.pipeline.tools);
            let (tone, note) = match names.len() {
                // The built-in lists also name channels, which are no tools.
                0 if entry.node.is_none() => return None,
                _ if !is_own => return Some(Item { tools: names, ..inherited_item(entry) }),
                0 if entry.text == NO_TOOLS => (Tone::Muted, Some(msg!("oc-item-placeholder"))),
                0 => (Tone::Caution, Some(msg!("oc-item-unknown"))),
                _ if idle => (Tone::Muted, Some(msg!("oc-item-idle"))),
                1 if *names[0] == *entry.text => (usual, None),
                _ => (usual, Some(Msg::names(&names))),
            };
            Some(Item { text: entry.node.map(shown)?.into(), tone, tools: names, note, location: entry.node.place() })
        };
        let empty = match (list, node) {
            ("allow", Some(_)) => "oc-empty-allow-written",
            ("allow", None) => "oc-empty-allow",
            _ => "oc-empty-none",
        };
        let to_deny = (list != "deny").then(|| (msg!("oc-field-deny"), key(&below(block, "deny"))));
        let control = Control::List(List {
            items: own.chain(others).filter_map(item).collect(),
            completions: toolbox.completions(),
            when_empty: Some(msg!(empty)),
            move_to: to_deny.into_iter().collect(),
        });
        Field { locked: conflict(self.config, &path), ..field(&path, &list.to_lowercase(), control).at(node.place()) }
    }
}

fn inherited_item(entry: Entry<'_>) -> Item {
    let note =
        entry.node.map_or_else(|| msg!("oc-item-default"), |node| msg!("oc-item-inherited", place = &node.location()));
    Item {
        text: entry.written().into(),
        tone: Tone::Muted,
        note: Some(note),
        location: entry.node.place(),
        tools: Vec::new(),
    }
}

//! The sets of tools that lists and their entries stand for.

use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::catalog::{ALL_MCP, ALL_PLUGINS, CATALOG, canonical};
use super::config::{Node, Read};
use super::inventory::Inventory;
pub use super::inventory::Tools;
use crate::text::wildcard;

/// What a list does with its entries. Each reads them a little differently.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    Allow,
    Deny,
    /// Asks for plugin tools. Groups of built-in tools do not count here.
    Select,
}

/// A list in the config, or one built into the runtime.
#[derive(Clone, Copy)]
pub enum List<'a> {
    Written(&'a Node),
    BuiltIn(&'static [&'static str]),
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub text: &'a str,
    pub node: Option<&'a Node>,
}

impl<'a> List<'a> {
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        let (items, names): (&[Node], &[&str]) = match self {
            Self::Written(list) => (list.items(), &[]),
            Self::BuiltIn(names) => (&[], names),
        };
        let written = items.iter().filter_map(|item| Some(Entry { text: item.text()?.trim(), node: Some(item) }));
        written.chain(names.iter().map(|text| Entry { text, node: None })).filter(|entry| !entry.text.is_empty())
    }

    pub fn is_empty(self) -> bool {
        self.entries().next().is_none()
    }

    pub fn node(self) -> Option<&'a Node> {
        match self {
            Self::Written(list) => Some(list),
            Self::BuiltIn(_) => None,
        }
    }

    /// Lists live as long as the toolbox and never move, so an address names one.
    fn identity(self) -> (usize, usize) {
        match self {
            Self::Written(list) => (std::ptr::from_ref(list).addr(), usize::MAX),
            Self::BuiltIn(names) => (names.as_ptr().addr(), names.len()),
        }
    }
}

impl<'a> Entry<'a> {
    pub fn written(self) -> &'a str {
        self.node.map_or(self.text, Read::written)
    }
}

/// A list's tools, in whichever form is smaller: there can be thousands of lists.
enum Kept {
    Few(Box<[usize]>),
    Many(Arc<Tools>),
}

type Known = FxHashMap<((usize, usize), Use), Kept>;

pub struct Toolbox {
    pub inventory: Arc<Inventory>,
    /// Most gates allow the one and deny the other, and share them.
    pub everything: Arc<Tools>,
    pub nothing: Arc<Tools>,
    known: Mutex<Known>,
}

impl Deref for Toolbox {
    type Target = Inventory;

    fn deref(&self) -> &Inventory {
        &self.inventory
    }
}

impl Toolbox {
    pub fn of(inventory: Arc<Inventory>) -> Arc<Self> {
        let (everything, nothing) = (inventory.all().into(), inventory.none().into());
        Arc::new(Self { inventory, everything, nothing, known: Mutex::default() })
    }

    pub fn of_list(&self, list: List<'_>, purpose: Use) -> Arc<Tools> {
        let mut known = self.known.lock();
        let kept = known.entry((list.identity(), purpose)).or_insert_with(|| {
            let tools = self.of_entries(list.entries().map(|entry| entry.text), purpose);
            let is_few = list.node().is_some() && tools.count_ones(..) < tools.as_slice().len();
            if is_few { Kept::Few(tools.ones().collect()) } else { Kept::Many(tools.into()) }
        });
        match kept {
            Kept::Many(tools) => tools.clone(),
            Kept::Few(indexes) => {
                let mut tools = self.none();
                tools.extend(indexes.iter().copied());
                tools.into()
            }
        }
    }

    pub fn of_entry(&self, entry: &str, purpose: Use) -> Tools {
        self.of_entries([entry].into_iter(), purpose)
    }

    fn of_entries<'e>(&self, entries: impl Iterator<Item = &'e str>, purpose: Use) -> Tools {
        let mut tools = self.none();
        entries.for_each(|entry| self.add(entry, purpose, &mut tools));
        if purpose == Use::Allow && self.index("write").is_some_and(|write| tools[write]) {
            tools.extend(self.index("apply_patch"));
        }
        tools
    }

    pub fn entry_matches(&self, entry: &str, tool: usize, purpose: Use) -> bool {
        // Most entries are plainly the name of another tool.
        let stands_for_more = || {
            entry == "write"
                || entry.contains('*')
                || self.is_plugin(entry)
                || CATALOG.entry_also_covers.contains_key(entry)
        };
        match self.index(entry) {
            Some(index) if index == tool || !stands_for_more() => index == tool,
            _ => self.of_entry(entry, purpose)[tool],
        }
    }

    fn add(&self, entry: &str, purpose: Use, tools: &mut Tools) {
        let entry = canonical(entry);
        let indexes = |names: &'static [&'static str]| names.iter().filter_map(|name| self.index(name));
        match &*entry {
            ALL_PLUGINS => [&self.of_plugins, &self.of_mcp].into_iter().for_each(|more| tools.union_with(more)),
            ALL_MCP => tools.union_with(&self.of_mcp),
            pattern if pattern.contains('*') => self.add_matching(pattern, purpose, tools),
            name => {
                let of_plugin = self.by_plugin.get(name).into_iter().flatten().copied();
                self.index(name).into_iter().chain(of_plugin).for_each(|index| tools.insert(index));
                let members = CATALOG.groups.get(name).filter(|_| purpose != Use::Select);
                tools.extend(indexes(members.or(CATALOG.entry_also_covers.get(name)).map_or(&[], Vec::as_slice)));
            }
        }
    }

    fn add_matching(&self, pattern: &str, purpose: Use, tools: &mut Tools) {
        if pattern.bytes().all(|byte| byte == b'*') {
            return tools.insert_range(..);
        }
        self.near(pattern).filter(|index| wildcard(pattern, &self.names[*index])).for_each(|index| tools.insert(index));
        if purpose == Use::Deny {
            let plugins = self.by_plugin.iter().filter(|(id, _)| wildcard(pattern, id));
            tools.extend(plugins.flat_map(|(_, own)| own.iter().copied()));
            if wildcard(pattern, ALL_PLUGINS) {
                tools.union_with(&self.of_plugins);
            }
        }
    }
}

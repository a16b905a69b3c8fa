//! Every tool that a project knows, and the sets of them that list entries stand for.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::catalog::{ALL_MCP, ALL_PLUGINS, CATALOG, canonical};
use super::config::{Config, Node, Read};
use super::plugins::Plugin;
use crate::text::wildcard;

/// Indexes into [`Toolbox::names`]. One more bit, [`Toolbox::unnamed`], stands for any plugin tool named nowhere.
pub type Tools = FixedBitSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Core,
    /// An index into the project's plugins.
    Plugin(usize),
    Mcp,
    /// Asked about, but supplied by nothing in the project. It is treated as some plugin's tool.
    Unlisted,
}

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

type Known = FxHashMap<((usize, usize), Use), Arc<Tools>>;

pub struct Toolbox {
    /// Sorted.
    pub names: Arc<[Arc<str>]>,
    indexes: FxHashMap<Arc<str>, usize>,
    /// The indexes in the order of the names read backwards.
    by_ending: OnceLock<Vec<usize>>,
    pub origins: Vec<Origin>,
    /// The tools of plugins, which have to be selected.
    pub of_plugins: Tools,
    pub optional: Tools,
    /// The tools of plugins that are not enabled.
    pub disabled: Tools,
    of_mcp: Tools,
    by_plugin: BTreeMap<String, Vec<usize>>,
    added_to_profile: FxHashMap<String, Vec<usize>>,
    known: Mutex<Known>,
    completions: OnceLock<Arc<[Arc<str>]>>,
}

/// The tools of each MCP server that the config names, and `server__*` for the rest of them.
pub fn mcp_tools_named(config: &Config) -> Vec<String> {
    let servers = config.at("mcp.servers").members().filter(|(_, server)| !server.get("enabled").is_off());
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c.to_ascii_lowercase() } else { '-' };
    let servers: rustc_hash::FxHashSet<String> = servers.map(|(name, _)| name.chars().map(safe).collect()).collect();
    let mut tools: Vec<String> = servers.iter().map(|server| format!("{server}__*")).collect();
    if !servers.is_empty() {
        config.root.walk(&mut Vec::new(), &mut |keys, value| {
            if let (Some(&("allow" | "alsoAllow" | "deny")), Some(entry)) = (keys.last(), value.text()) {
                let entry = canonical(entry);
                let is_tool = entry.split_once("__").is_some_and(|(server, _)| servers.contains(server));
                tools.extend((is_tool && !entry.contains(['*', '$'])).then_some(entry));
            }
        });
    }
    tools
}

impl Toolbox {
    pub fn new(plugins: &[Plugin], mcp: &[String], unlisted: Option<&str>) -> Self {
        let of_plugins = |bundled: bool| {
            let chosen = plugins.iter().enumerate().filter(move |(_, plugin)| plugin.manifest.is_none() == bundled);
            chosen.flat_map(|(at, plugin)| plugin.tools.iter().map(move |tool| (&*tool.name, Origin::Plugin(at))))
        };
        let core = CATALOG.core_tools.iter().map(|name| (*name, Origin::Core));
        let others = mcp.iter().map(|name| (&**name, Origin::Mcp)).chain(unlisted.map(|name| (name, Origin::Unlisted)));
        let all = of_plugins(true).chain(core).chain(of_plugins(false)).chain(others);
        let mut all: Vec<(Arc<str>, Origin)> = all.map(|(name, origin)| (name.to_lowercase().into(), origin)).collect();
        all.sort_by(|one, other| one.0.cmp(&other.0));
        all.dedup_by(|later, first| later.0 == first.0);
        let (names, origins): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let none = Tools::with_capacity(names.len() + 1);
        let mut toolbox = Self {
            indexes: names.iter().cloned().zip(0..).collect(),
            by_ending: OnceLock::new(),
            names: names.into(),
            origins,
            of_plugins: none.clone(),
            optional: none.clone(),
            disabled: none.clone(),
            of_mcp: none,
            by_plugin: BTreeMap::new(),
            added_to_profile: FxHashMap::default(),
            known: Mutex::default(),
            completions: OnceLock::new(),
        };
        toolbox.classify(plugins);
        toolbox
    }

    fn classify(&mut self, plugins: &[Plugin]) {
        self.of_plugins.insert(self.names.len());
        for (index, origin) in self.origins.iter().enumerate() {
            self.of_mcp.set(index, *origin == Origin::Mcp);
            self.of_plugins.set(index, matches!(origin, Origin::Plugin(_) | Origin::Unlisted));
        }
        for (at, plugin) in plugins.iter().enumerate() {
            let mut own = Vec::new();
            for tool in &plugin.tools {
                let found = self.index(&tool.name).filter(|index| self.origins[*index] == Origin::Plugin(at));
                let Some(index) = found else { continue };
                self.optional.set(index, tool.optional);
                self.disabled.set(index, plugin.disabled.is_some());
                own.push(index);
                for profile in &tool.profiles {
                    self.added_to_profile.entry(profile.clone()).or_default().push(index);
                }
            }
            self.by_plugin.insert(plugin.id.to_lowercase(), own);
        }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    pub fn unnamed(&self) -> usize {
        self.names.len()
    }

    pub fn none(&self) -> Tools {
        Tools::with_capacity(self.names.len() + 1)
    }

    pub fn all(&self) -> Tools {
        let mut all = self.none();
        all.insert_range(..);
        all
    }

    pub fn named<'a>(&'a self, tools: &'a Tools) -> impl Iterator<Item = &'a Arc<str>> {
        tools.ones().filter_map(|index| self.names.get(index))
    }

    pub fn added_to_profile(&self, profile: &str) -> impl Iterator<Item = usize> {
        self.added_to_profile.get(profile).into_iter().flatten().copied()
    }

    pub fn is_plugin(&self, id: &str) -> bool {
        self.by_plugin.contains_key(id)
    }

    /// Everything that a tool list can name.
    pub fn completions(&self) -> Arc<[Arc<str>]> {
        let all = || {
            let groups = CATALOG.groups.keys().copied().chain([ALL_PLUGINS, ALL_MCP]);
            let plugins = self.by_plugin.keys().map(String::as_str).filter(|id| self.index(id).is_none());
            self.names.iter().cloned().chain(groups.chain(plugins).map(Arc::from)).collect()
        };
        self.completions.get_or_init(all).clone()
    }

    pub fn of_list(&self, list: List<'_>, purpose: Use) -> Arc<Tools> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let tools = known.entry((list.identity(), purpose)).or_insert_with(|| {
            let mut tools = self.none();
            list.entries().for_each(|entry| self.add(entry.text, purpose, &mut tools));
            Arc::new(tools)
        });
        tools.clone()
    }

    pub fn of_entry(&self, entry: &str, purpose: Use) -> Tools {
        let mut tools = self.none();
        self.add(entry, purpose, &mut tools);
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
        if purpose == Use::Allow && self.index("write").is_some_and(|write| tools[write]) {
            tools.extend(self.index("apply_patch"));
        }
    }

    /// The tools that start as the pattern does, or those that end as it does if they are fewer.
    fn near(&self, pattern: &str) -> impl Iterator<Item = usize> {
        let (start, end) =
            (pattern.split('*').next().unwrap_or_default(), pattern.rsplit('*').next().unwrap_or_default());
        let first = self.names.partition_point(|name| &**name < start);
        let starting = first..first + self.names[first..].partition_point(|name| name.starts_with(start));
        let backwards = |index: &usize| self.names[*index].bytes().rev();
        let by_ending = self.by_ending.get_or_init(|| {
            let mut order: Vec<usize> = (0..self.names.len()).collect();
            order.sort_unstable_by(|one, other| backwards(one).cmp(backwards(other)));
            order
        });
        let later = &by_ending[by_ending.partition_point(|index| backwards(index).lt(end.bytes().rev()))..];
        let ending = &later[..later.partition_point(|index| self.names[*index].ends_with(end))];
        let (starting, ending) = if starting.len() <= ending.len() { (starting, &[][..]) } else { (0..0, ending) };
        starting.chain(ending.iter().copied())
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

//! Every tool that a project knows, and where it comes from. Most edits leave that alone.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::catalog::{ALL_MCP, ALL_PLUGINS, CATALOG, canonical};
use super::config::{Config, Read};
use super::plugins::{Plugin, PluginTool};
use crate::model::names_starting;

/// Indexes into [`Inventory::names`]. One more bit, [`Inventory::unnamed`], stands for any plugin tool named nowhere.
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

/// All that counts of a plugin here: its id, whether it is bundled and whether disabled, and its tools.
type Supply = (String, [bool; 2], Arc<[PluginTool]>);

fn supplies(plugins: &[Plugin]) -> Vec<Supply> {
    plugins.iter().map(|it| (it.id.clone(), [it.manifest.is_none(), it.disabled.is_some()], it.tools.clone())).collect()
}

pub struct Inventory {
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
    pub of_mcp: Tools,
    pub by_plugin: BTreeMap<String, Vec<usize>>,
    added_to_profile: FxHashMap<String, Vec<usize>>,
    supplies: Vec<Supply>,
    pub mcp: Vec<String>,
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
                tools.extend((is_tool && !entry.contains(['*', '$'])).then(|| entry.into()));
            }
        });
    }
    tools
}

impl Inventory {
    pub fn new(plugins: &[Plugin], mcp: Vec<String>, unlisted: Option<&str>) -> Arc<Self> {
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
        let mut inventory = Self {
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
            supplies: supplies(plugins),
            mcp,
            completions: OnceLock::new(),
        };
        inventory.classify(plugins);
        Arc::new(inventory)
    }

    pub fn is_made_of(&self, plugins: &[Plugin], mcp: &[String]) -> bool {
        self.mcp == mcp && self.supplies == supplies(plugins)
    }

    fn classify(&mut self, plugins: &[Plugin]) {
        self.of_plugins.insert(self.names.len());
        for (index, origin) in self.origins.iter().enumerate() {
            self.of_mcp.set(index, *origin == Origin::Mcp);
            self.of_plugins.set(index, matches!(origin, Origin::Plugin(_) | Origin::Unlisted));
        }
        for (at, plugin) in plugins.iter().enumerate() {
            let mut own = Vec::new();
            for tool in plugin.tools.iter() {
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

    /// The tools that start as the pattern does, or those that end as it does if they are fewer.
    pub fn near(&self, pattern: &str) -> impl Iterator<Item = usize> {
        let (start, end) =
            (pattern.split('*').next().unwrap_or_default(), pattern.rsplit('*').next().unwrap_or_default());
        let starting = names_starting(&self.names, start);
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
}

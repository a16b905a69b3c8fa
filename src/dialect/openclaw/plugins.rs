//! The plugins that the project holds or the runtime bundles, and whether each is enabled.

use std::sync::Arc;

use super::catalog::CATALOG;
use super::config::{Config, Node, Read, in_project};
use crate::syntax::json::{self, Document, Flavour};
use crate::text::Msg;
use crate::workspace::{FilePath, Location, Snapshot};

const MANIFEST: &str = "openclaw.plugin.json";
const ON_BY_DEFAULT: [&str; 7] = ["browser", "canvas", "file-transfer", "memory-core", "ollama", "talk-voice", "xai"];
const WITH_OPTIONAL_TOOLS: [&str; 2] = ["llm-task", "workboard"];

pub struct Plugin {
    pub id: String,
    /// `None` for one that comes with the runtime.
    pub manifest: Option<Manifest>,
    pub tools: Arc<[PluginTool]>,
    pub disabled: Option<Disabled>,
}

/// Its folder is `location.file.parent()`.
pub struct Manifest {
    pub location: Location,
    pub document: Arc<Document>,
}

pub struct Disabled {
    pub why: Msg,
    pub location: Option<Location>,
}

#[derive(PartialEq, Eq)]
pub struct PluginTool {
    pub name: String,
    /// It is offered only where a list names it.
    pub optional: bool,
    /// The profiles that it adds itself to.
    pub profiles: Vec<String>,
}

/// In the order of loading; the first plugin with an id wins.
pub fn discover(files: &Snapshot, config: &Config) -> Vec<Plugin> {
    let mut found = indexmap::IndexMap::new();
    let mut add = |mut plugin: Plugin, on_by_default: bool| {
        plugin.disabled = disabled(config, &plugin.id, on_by_default);
        found.entry(plugin.id.clone()).or_insert(plugin);
    };
    for folder in config.at("plugins.load.paths").texts().filter_map(|path| local_folder(files, path)) {
        let one = read(files, &folder).or_else(|| read(files, &folder.parent()).filter(|_| files.exists(&folder)));
        one.map_or_else(|| in_folder(files, &folder), |one| vec![one]).into_iter().for_each(|one| add(one, true));
    }
    for workspace in workspaces(files, config) {
        in_folder(files, &workspace.child(".openclaw/extensions")).into_iter().for_each(|one| add(one, false));
    }
    for (id, tools) in &CATALOG.bundled_plugin_tools {
        if ON_BY_DEFAULT.contains(id) || config.at("plugins.entries").get(id).is_some() {
            add(bundled(id, tools), ON_BY_DEFAULT.contains(id));
        }
    }
    in_folder(files, &FilePath::project("extensions")).into_iter().for_each(|one| add(one, true));
    found.into_values().collect()
}

/// The agents' workspaces that lie in the project.
pub fn workspaces(files: &Snapshot, config: &Config) -> impl Iterator<Item = FilePath> {
    let written = config.agents().filter_map(|agent| agent.get("workspace"));
    let paths = written.chain(config.at("agents.defaults.workspace")).filter_map(Read::text).chain(["workspace"]);
    paths.filter_map(|path| local_folder(files, path))
}

/// A folder that the config names, if it lies in the project, which stands for the runtime's state folder.
pub fn local_folder(files: &Snapshot, path: &str) -> Option<FilePath> {
    let in_state = path.split_once("/.openclaw/").map(|(_, inside)| inside);
    let root = FilePath::default();
    in_project(files, &root, path).filter(|_| !path.starts_with('~')).or_else(|| root.join(in_state?))
}

fn in_folder(files: &Snapshot, folder: &FilePath) -> Vec<Plugin> {
    let folders = files.list(folder).into_iter().filter(|entry| entry.is_folder);
    folders.filter_map(|entry| read(files, &folder.child(&entry.name))).collect()
}

fn read(files: &Snapshot, folder: &FilePath) -> Option<Plugin> {
    let source = files.read(&folder.child(MANIFEST)).ok()?;
    let document = Document::of(&source, Flavour::Json5);
    let root = document.root.as_ref()?;
    let id = root.get("id")?;
    let tools = (*source.parsed(|_| tools_in(root))).clone();
    let manifest = Manifest { location: source.locate(id.range.clone()), document: document.clone() };
    Some(Plugin { id: id.as_str()?.trim().to_owned(), manifest: Some(manifest), tools, disabled: None })
}

fn tools_in(root: &json::Node) -> Arc<[PluginTool]> {
    let strings = |list: Option<&json::Node>| -> Vec<String> {
        list.into_iter().flat_map(json::Node::items).filter_map(|item| Some(item.as_str()?.to_owned())).collect()
    };
    let metadata = root.get("toolMetadata").into_iter().flat_map(json::Node::members);
    let metadata: rustc_hash::FxHashMap<&str, &json::Node> = metadata.map(|tool| (&*tool.key, &tool.value)).collect();
    let tool = |name: String| {
        let fact = |key| metadata.get(&*name).and_then(|facts| facts.get(key));
        let optional = fact("optional").and_then(json::Node::as_bool) == Some(true);
        PluginTool { optional, profiles: strings(fact("profiles")), name: name.trim().to_lowercase() }
    };
    strings(root.at(&["contracts", "tools"])).into_iter().map(tool).collect()
}

fn bundled(id: &str, tools: &[&str]) -> Plugin {
    let tool = |name: &&str| {
        let profiles: &[&str] = match *name {
            "intent" => &["coding", "messaging"],
            "crabbox" => &["coding"],
            _ => &[],
        };
        let profiles = profiles.iter().map(|&profile| profile.to_owned()).collect();
        PluginTool { name: (*name).to_owned(), optional: WITH_OPTIONAL_TOOLS.contains(&id), profiles }
    };
    Plugin { id: id.to_owned(), manifest: None, tools: tools.iter().map(tool).collect(), disabled: None }
}

/// Whether a plugin's own entry puts it on `plugins.allow` when the gateway starts.
pub fn admits_itself(entry: Option<&Node>) -> bool {
    entry.get("enabled").is_on() || ["hooks", "config"].iter().any(|key| entry.get(key).is_some_and(Node::is_object))
}

fn disabled(config: &Config, id: &str, on_by_default: bool) -> Option<Disabled> {
    let plugins = config.get("plugins");
    let (entry, allow, slot) = (plugins.get("entries").get(id), plugins.get("allow"), plugins.at("slots.memory"));
    let admitted = allow.holds(id) || admits_itself(entry);
    let (why, node) = if plugins.get("enabled").is_off() {
        (msg!("oc-plugins-off"), plugins.get("enabled"))
    } else if plugins.get("deny").holds(id) {
        (msg!("oc-plugin-denied", plugin = id), plugins.get("deny"))
    } else if entry.get("enabled").is_off() {
        (msg!("oc-plugin-off", plugin = id), entry.get("enabled"))
    } else if allow.texts().next().is_some() && !admitted {
        (msg!("oc-plugin-not-allowed", plugin = id), allow)
    } else if id == "memory-core" && slot.text().is_some_and(|chosen| chosen != id) {
        (msg!("oc-plugin-off", plugin = id), slot)
    } else if !on_by_default && !admitted {
        (msg!("oc-plugin-not-enabled", plugin = id), None)
    } else {
        return None;
    };
    Some(Disabled { why, location: node.place() })
}

//! The plugins and hook folders that hold scripts, and whether the gateway loads each.

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::dialect::openclaw::config::{Config, Node, Read};
use crate::dialect::openclaw::plugins::{Plugin, local_folder, workspaces};
use crate::script::{Declared, Entry};
use crate::syntax::front_matter::FrontMatter;
use crate::syntax::json::{self, Document, Flavour};
use crate::text::Msg;
use crate::workspace::{FilePath, Location, Snapshot};

const PLUGIN_SCRIPTS: [&str; 4] = ["index.ts", "index.js", "index.mjs", "index.cjs"];
const HANDLER_SCRIPTS: [&str; 4] = ["handler.ts", "handler.js", "index.ts", "index.js"];

pub struct Owner {
    /// Its key in `plugins.entries`, or for a hook folder in `hooks.internal.entries`.
    pub id: String,
    pub is_plugin: bool,
    pub location: Location,
    pub standing: Standing,
    /// Its `enabled: true` is enough for the gateway to load it.
    pub can_be_enabled: bool,
}

#[derive(Clone, PartialEq)]
pub enum Standing {
    Loaded,
    /// The config says so.
    Off(Msg),
    /// Nothing switches it off, and yet the gateway does not load it.
    Overlooked,
}

impl Owner {
    /// The path of one of its settings.
    pub fn path(&self, dotted: &str) -> Vec<String> {
        let entries: &[&str] = if self.is_plugin { &["plugins", "entries"] } else { &["hooks", "internal", "entries"] };
        entries.iter().copied().chain([&*self.id]).chain(dotted.split('.')).map(str::to_owned).collect()
    }

    pub fn setting<'a>(&self, config: &'a Config, dotted: &str) -> Option<&'a Node> {
        config.lookup(&self.path(dotted))
    }

    /// Why its hooks never fire.
    pub fn silence(&self) -> Option<Msg> {
        match &self.standing {
            Standing::Loaded => None,
            Standing::Off(why) => Some(why.clone()),
            Standing::Overlooked if self.is_plugin => Some(msg!("hook-dead-not-started", plugin = &self.id)),
            Standing::Overlooked => Some(msg!("hook-dead-not-selected", hook = &self.id)),
        }
    }
}

fn first_of(files: &Snapshot, folder: &FilePath, names: &[&str]) -> Option<FilePath> {
    names.iter().map(|name| folder.child(name)).find(|file| files.exists(file))
}

/// A plugin with the scripts that it names; `None` for one that comes with the runtime.
pub fn of_plugin(files: &Snapshot, config: &Config, plugin: &Plugin) -> Option<(Owner, Vec<Entry>)> {
    let (place, manifest) = plugin.manifest.as_ref().and_then(|it| Some((&it.location, it.document.root.as_ref()?)))?;
    let settings = config.at("plugins.entries").get(&plugin.id);
    let standing = match &plugin.disabled {
        Some(disabled) => Standing::Off(disabled.why.clone()),
        None if starts(config, plugin, place, manifest) => Standing::Loaded,
        None => Standing::Overlooked,
    };
    let folder = place.file.parent();
    let package = files.read(&folder.child("package.json")).ok().map(|source| Document::of(&source, Flavour::Json5));
    let named = package.as_ref().and_then(|package| package.root.as_ref()?.at(&["openclaw", "extensions"]));
    let mut scripts: Vec<FilePath> =
        named.into_iter().flat_map(json::Node::items).filter_map(|item| folder.join(item.as_str()?)).collect();
    if scripts.is_empty() {
        scripts.extend(first_of(files, &folder, &PLUGIN_SCRIPTS));
    }
    let mut own_config = settings.get("config").map_or_else(|| json!({}), Node::to_value);
    fill_defaults(&mut own_config, manifest.get("configSchema"));
    let api = json!({ "id": plugin.id, "name": plugin.id, "registrationMode": "full", "pluginConfig": own_config });
    let entry = |file| Entry { file, name: plugin.id.clone(), api: api.clone(), sync: true, declared: None };
    let owner = Owner {
        id: plugin.id.clone(),
        is_plugin: true,
        location: place.clone(),
        standing,
        can_be_enabled: asks_to_start(manifest),
    };
    Some((owner, scripts.into_iter().map(entry).collect()))
}

/// Whether the manifest gives the gateway a reason to start the plugin once it is enabled by name.
fn asks_to_start(manifest: &json::Node) -> bool {
    let items = |path: [&str; 2]| manifest.at(&path).map_or(&[][..], json::Node::items);
    manifest.at(&["activation", "onStartup"]).and_then(json::Node::as_bool) == Some(true)
        || items(["activation", "onCapabilities"]).iter().any(|item| item.as_str() == Some("hook"))
        || ["tools", "trustedToolPolicies"].into_iter().any(|kind| !items(["contracts", kind]).is_empty())
}

fn starts(config: &Config, plugin: &Plugin, place: &Location, manifest: &json::Node) -> bool {
    let plugins = config.get("plugins");
    let settings = plugins.get("entries").get(&plugin.id);
    let (policy, allow) = (settings.get("hooks"), plugins.get("allow"));
    let has_policy = ["allowConversationAccess", "allowPromptInjection"].iter().any(|key| policy.get(key).is_on())
        || policy.get("timeoutMs").is_some()
        || policy.get("timeouts").members().next().is_some();
    let fills = |slot| plugins.get("slots").get(slot).text() == Some(&plugin.id);
    let is_named = settings.get("enabled").is_on() || allow.holds(&plugin.id);
    // An entry with settings joins a list that has members, which is what a plugin in a workspace needs.
    let is_in_workspace = place.file.relative().contains(".openclaw/extensions/");
    let is_admitted = !is_in_workspace || is_named || allow.texts().next().is_some();
    (has_policy && is_admitted) || (is_named && asks_to_start(manifest)) || fills("memory") || fills("contextEngine")
}

fn fill_defaults(value: &mut Value, schema: Option<&json::Node>) {
    let Some(fields) = value.as_object_mut() else { return };
    for property in schema.and_then(|schema| schema.get("properties")).into_iter().flat_map(json::Node::members) {
        if let Some(default) = property.value.get("default") {
            fields.entry(&*property.key).or_insert_with(|| default.to_value());
        }
        if let Some(inner) = fields.get_mut(&*property.key) {
            fill_defaults(inner, Some(&property.value));
        }
    }
}

/// The folders with a `HOOK.md`. Of several with one name, the runtime takes the first in this order.
pub fn of_folders(files: &Snapshot, config: &Config) -> Vec<(Owner, Vec<Entry>)> {
    let extra = config.at("hooks.internal.load.extraDirs").texts().filter_map(|path| local_folder(files, path));
    let extra: Vec<FilePath> = extra.collect();
    let shared = [FilePath::project("hooks")].into_iter().chain(extra.into_iter().rev()).map(|folder| (folder, false));
    let own = workspaces(files, config).map(|workspace| (workspace.child("hooks"), true));
    let mut found = IndexMap::new();
    for (collection, in_workspace) in shared.chain(own) {
        let folders =
            files.list(&collection).into_iter().filter(|it| it.is_folder).map(|it| collection.child(&it.name));
        for (owner, entry) in
            folders.chain([collection.clone()]).filter_map(|it| of_folder(files, config, &it, in_workspace))
        {
            found.entry(entry.name.clone()).or_insert((owner, vec![entry]));
        }
    }
    found.into_values().collect()
}

fn of_folder(files: &Snapshot, config: &Config, folder: &FilePath, in_workspace: bool) -> Option<(Owner, Entry)> {
    let source = files.read(&folder.child("HOOK.md")).ok()?;
    let root = &FrontMatter::of(&source).root;
    let about = root.to_value();
    let text = |value: &Value| value.as_str().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let (name, facts) =
        (text(&about["name"]).unwrap_or_else(|| folder.name().to_owned()), &about["metadata"]["openclaw"]);
    let events = facts["events"].as_array().into_iter().flatten().filter_map(text).collect();
    let location = source.locate(root.at(&["metadata", "openclaw", "events"]).map_or(0..0, |list| list.range.clone()));
    let export = text(&facts["export"]).unwrap_or_else(|| "default".to_owned());
    let id = text(&facts["hookKey"]).unwrap_or_else(|| name.clone());

    let internal = config.at("hooks.internal");
    let entries = internal.get("entries");
    let takes_all = internal.at("load.extraDirs").texts().next().is_some()
        || (internal.get("enabled").is_on() && entries.members().next().is_none());
    let is_selected = takes_all || entries.get(&id).is_some() || entries.get(&name).is_some();
    let standing = match entries.get(&id).get("enabled").flag() {
        _ if internal.get("enabled").is_off() => Standing::Off(msg!("hook-dead-internal-off")),
        Some(false) => Standing::Off(msg!("hook-dead-switched-off", hook = &id)),
        None if in_workspace || !is_selected => Standing::Overlooked,
        _ => Standing::Loaded,
    };
    let file = first_of(files, folder, &HANDLER_SCRIPTS).unwrap_or_else(|| folder.child(HANDLER_SCRIPTS[0]));
    let declared = Some(Declared { events, export, location: location.clone() });
    Some((
        Owner { id, is_plugin: false, location, standing, can_be_enabled: true },
        Entry { file, name, api: json!({}), sync: false, declared },
    ))
}

//! The runtime's built-in tools, groups and default lists.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::text::wildcard;

type IndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
pub type Names = Vec<&'static str>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'static"))]
pub struct Catalog {
    /// The tools that need no credentials and no special client.
    pub candidates: Names,
    pub core_tools: Names,
    pub aliases: IndexMap<&'static str, &'static str>,
    pub renamed_entries: IndexMap<&'static str, &'static str>,
    pub entry_also_covers: IndexMap<&'static str, Names>,
    pub groups: IndexMap<&'static str, Names>,
    pub profiles: IndexMap<&'static str, Names>,
    pub bundled_plugin_tools: IndexMap<&'static str, Names>,
    pub sandbox_default_allow: Names,
    pub sandbox_default_deny: Names,
    pub subagent_deny_always: Names,
    pub subagent_deny_leaf: Names,
    pub owner_only: Names,
    pub gateway_http_default_deny: Names,
}

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../assets/openclaw-catalog.json")).expect("the embedded catalog is valid")
});

pub const ALL_PLUGINS: &str = "group:plugins";
pub const ALL_MCP: &str = "bundle-mcp";
/// Stands in an `allow` list that has lost its last entry, since an empty one would allow everything.
pub const NO_TOOLS: &str = "no-tools";
pub const WRITING_TOOLS: [&str; 3] = ["write", "edit", "apply_patch"];

/// An entry or a tool's name as the runtime compares it.
pub fn canonical(entry: &str) -> Cow<'_, str> {
    let is_plain = entry.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase());
    let name = if is_plain { Cow::Borrowed(entry) } else { entry.trim().to_lowercase().into() };
    let renamed = CATALOG.aliases.get(&*name).or_else(|| CATALOG.renamed_entries.get(&*name));
    renamed.map_or(name, |&known| known.into())
}

/// Whether an entry names a tool by itself, by a pattern or by a built-in group.
pub fn covers(entry: &str, tool: &str) -> bool {
    coverage(entry)(tool)
}

fn coverage(entry: &str) -> impl Fn(&str) -> bool {
    let entry = canonical(entry);
    let (is_pattern, members) = (entry.contains('*'), CATALOG.groups.get(&*entry));
    move |tool| entry == tool || is_pattern && wildcard(&entry, tool) || members.is_some_and(|it| it.contains(&tool))
}

/// What a sandbox without a `deny` list denies: the default, but for what its own lists ask for.
pub fn sandbox_denies(asked: Vec<&str>) -> impl Iterator<Item = &'static &'static str> {
    let asked: Vec<_> = asked.into_iter().map(coverage).collect();
    CATALOG.sandbox_default_deny.iter().filter(move |name| !asked.iter().any(|covers| covers(name)))
}

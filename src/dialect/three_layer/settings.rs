//! Every setting of the format: its key, its values and its default.

use smol_str::SmolStr;

use crate::text::Msg;
use crate::workspace::Location;

pub const MAX_NUMBER: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tools,
    Agents,
    Hosts,
    Variables,
    /// Lower is stricter.
    Number,
    /// The strictest first.
    Choice(&'static [&'static str]),
    /// With its stricter position.
    Switch(bool),
    Text,
    Path,
}

#[derive(Debug, Eq)]
pub struct Setting {
    /// The message that labels it.
    pub id: &'static str,
    /// In `config.toml`, the tables and the key with dots between them.
    pub key: &'static str,
    pub kind: Kind,
    pub default: &'static str,
    /// The same setting in `config.toml`.
    pub twin: Option<&'static Setting>,
}

/// Each is a static.
impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

const fn setting(id: &'static str, key: &'static str, kind: Kind, default: &'static str) -> Setting {
    Setting { id, key, kind, default, twin: None }
}

const fn list(id: &'static str, key: &'static str, kind: Kind) -> Setting {
    setting(id, key, kind, "")
}

const fn twin(key: &'static str, of: &'static Setting) -> Setting {
    Setting { key, twin: Some(of), ..*of }
}

use Kind::{Choice, Number, Switch};

pub static CONFIG_DEPTH: Setting = setting("tl-depth", "subagent.max_depth", Number, "1");
static CONFIG_TURNS: Setting = setting("tl-turns", "subagent.max_ping_pong_turns", Number, "8");
static CONFIG_CONCURRENCY: Setting = setting("tl-concurrency", "subagent.max_concurrent_subagents", Number, "3");
static CONFIG_RUNTIME: Setting = setting("tl-runtime", "subagent.max_runtime_seconds", Number, "300");
pub static HOPS: Setting = setting("tl-hops", "subagent.max_hop_count", Number, "5");
pub static CYCLES: Setting = setting("tl-cycles", "subagent.enable_topology_cycle_detection", Switch(true), "true");

pub static CONTEXT: Setting =
    setting("tl-context", "subagent.isolation.context_mode", Choice(&["independent", "shared"]), "independent");
pub static SUMMARY_ONLY: Setting =
    setting("tl-summary-only", "subagent.isolation.result_summary_only", Switch(true), "true");
pub static MARKER: Setting =
    setting("tl-marker", "subagent.isolation.boundary_marker", Kind::Text, "[SUBAGENT_RESULT_BOUNDARY]");
pub static OWN_SHARDS: Setting =
    setting("tl-own-shards", "subagent.isolation.memory_shard_per_subagent", Switch(true), "true");
static CONFIG_PARENT_READ: Setting =
    setting("tl-parent-read", "subagent.isolation.allow_parent_memory_read", Switch(false), "false");
pub static CREDENTIALS: Setting =
    setting("tl-credentials", "subagent.isolation.credential_mount", Choice(&["parent_only", "shared"]), "parent_only");
pub static STRIP_SECRETS: Setting =
    setting("tl-strip-secrets", "subagent.isolation.env_strip_secrets", Switch(true), "true");
pub static WORKSPACE_MODE: Setting = setting(
    "tl-workspace-mode",
    "subagent.isolation.workspace_mode",
    Choice(&["temp_ephemeral", "persistent", "shared"]),
    "temp_ephemeral",
);
static CONFIG_WORKSPACE: Setting =
    setting("tl-workspace", "subagent.isolation.workspace_access", Choice(&["none", "ro", "rw"]), "none");

pub static GLOBAL_PATH: Setting = setting("tl-global-path", "rules.global_rules", Kind::Path, "./rules.md");
pub static PARENT_PATH: Setting =
    setting("tl-parent-path", "rules.agent_rules", Kind::Path, "./agents/{agent_id}/AGENTS.md");
pub static SUBAGENT_PATH: Setting =
    setting("tl-subagent-path", "rules.subagent_rules", Kind::Path, "./agents/{agent_id}/rules.md");

pub static GLOBAL_BLOCKLIST: Setting = list("tl-global-blocklist", "subagent.blockGlobalTools", Kind::Tools);
pub static DEPTH: Setting = twin("subagent.maxDepth", &CONFIG_DEPTH);
pub static TURNS: Setting = twin("subagent.maxPingPongTurns", &CONFIG_TURNS);
pub static CONCURRENCY: Setting = twin("subagent.maxConcurrentSubAgents", &CONFIG_CONCURRENCY);
pub static RUNTIME: Setting = twin("subagent.maxRuntimeSeconds", &CONFIG_RUNTIME);

pub static OWN_TOOLS: Setting = list("tl-own-tools", "tools.allowlist", Kind::Tools);
pub static DELEGATED: Setting = list("tl-delegated", "delegateToolAllowlist", Kind::Tools);
pub static WITHHELD: Setting = list("tl-withheld", "tools.blocklist", Kind::Tools);
pub static APPROVAL: Setting = list("tl-approval", "requireApprovalElevatedTools", Kind::Tools);
pub static ADMITTED: Setting = list("tl-admitted", "allowAgents", Kind::Agents);

pub static ALLOWLIST: Setting = list("tl-allowlist", "tools.allowlist", Kind::Tools);
pub static BLOCKLIST: Setting = list("tl-blocklist", "tools.blocklist", Kind::Tools);
pub static SANDBOX: Setting = setting("tl-sandbox", "sandbox.mode", Choice(&["all", "non-main", "off"]), "non-main");
pub static WORKSPACE: Setting = twin("sandbox.workspaceAccess", &CONFIG_WORKSPACE);
pub static NETWORK: Setting = list("tl-network", "sandbox.networkWhitelist", Kind::Hosts);
pub static VARIABLES: Setting = list("tl-variables", "sandbox.envAllowlist", Kind::Variables);
pub static PARENT_READ: Setting = twin("memory.allowParentRead", &CONFIG_PARENT_READ);
pub static SHARD: Setting = setting("tl-shard", "memory.shard", Kind::Text, "");

pub type Settings = &'static [&'static Setting];

pub static LIMITS: Settings = &[&DEPTH, &TURNS, &CONCURRENCY, &RUNTIME];
pub static OF_GLOBAL: Settings = &[&GLOBAL_BLOCKLIST, &DEPTH, &TURNS, &CONCURRENCY, &RUNTIME];
pub static OF_PARENT: Settings = &[&DELEGATED, &OWN_TOOLS, &WITHHELD, &APPROVAL, &ADMITTED];
pub static OF_SUBAGENT: Settings =
    &[&ALLOWLIST, &BLOCKLIST, &SANDBOX, &WORKSPACE, &NETWORK, &VARIABLES, &PARENT_READ, &SHARD];
pub static CONFIG_LIMITS: Settings =
    &[&CONFIG_DEPTH, &CONFIG_TURNS, &CONFIG_CONCURRENCY, &CONFIG_RUNTIME, &HOPS, &CYCLES];
pub static CONFIG_ISOLATION: Settings = &[
    &CONFIG_WORKSPACE,
    &WORKSPACE_MODE,
    &CONTEXT,
    &SUMMARY_ONLY,
    &MARKER,
    &OWN_SHARDS,
    &CONFIG_PARENT_READ,
    &CREDENTIALS,
    &STRIP_SECRETS,
];
pub static CONFIG_PATHS: Settings = &[&GLOBAL_PATH, &PARENT_PATH, &SUBAGENT_PATH];

pub fn in_rule_files() -> impl Iterator<Item = &'static Setting> {
    [OF_GLOBAL, OF_PARENT, OF_SUBAGENT].into_iter().flatten().copied()
}

pub fn in_config() -> impl Iterator<Item = &'static Setting> {
    [CONFIG_LIMITS, CONFIG_ISOLATION, CONFIG_PATHS].into_iter().flatten().copied()
}

/// A valid value of a setting that is not a list.
#[derive(Clone, Debug)]
pub struct Reading {
    pub setting: &'static Setting,
    pub text: SmolStr,
    /// Lower is stricter. For a number, the number.
    pub rank: i64,
    /// `None` for a default.
    pub location: Option<Location>,
}

impl Reading {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_on(&self) -> bool {
        self.is("true")
    }

    pub fn count(&self) -> u64 {
        self.rank.unsigned_abs()
    }
}

impl Setting {
    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::Tools | Kind::Agents | Kind::Hosts | Kind::Variables)
    }

    /// Its key, part by part.
    pub fn path(&self) -> Vec<&'static str> {
        self.key.split('.').collect()
    }

    /// The values that it can take, the strictest first; none if they are not counted out.
    pub fn options(&self) -> &'static [&'static str] {
        match self.kind {
            Choice(options) => options,
            Switch(true) => &["true", "false"],
            Switch(false) => &["false", "true"],
            _ => &[],
        }
    }

    /// `None` if the text is not one of its values.
    pub fn read(&'static self, text: &str, location: Option<Location>) -> Option<Reading> {
        let (text, rank) = match self.kind {
            Number => (text, text.parse().ok().filter(|number| (0..=MAX_NUMBER).contains(number))?),
            Choice(_) | Switch(_) => {
                self.options().iter().copied().zip(0..).find(|(option, _)| option.eq_ignore_ascii_case(text))?
            }
            _ => (text, 0),
        };
        Some(Reading { setting: self, text: text.into(), rank, location })
    }

    pub fn by_default(&'static self) -> Reading {
        self.read(self.default, None).expect("a default is one of its setting's values")
    }

    /// Completes "It must be …".
    pub fn expected(&self) -> Msg {
        match self.kind {
            Number => msg!("tl-expected-number", most = MAX_NUMBER),
            Choice(_) | Switch(_) => msg!("tl-expected-option", options = self.options().join(", ")),
            _ => msg!("tl-expected-text"),
        }
    }
}

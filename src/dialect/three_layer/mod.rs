//! The three-layer dialect: `config.toml`, and Markdown rule files for the project, each parent and each subagent.

mod access;
mod config;
mod dispatch;
mod edit;
mod evaluate;
mod findings;
mod form;
mod guards;
mod hooks;
pub mod outline;
mod review;
mod roster;
mod rule_file;
mod scenarios;
mod session;
mod settings;
mod simulation;
mod staffing;
mod trial;

use std::sync::{Arc, OnceLock};

use self::access::Tools;
use self::config::Config;
use self::roster::{Agent, Agents, Tree};
use self::rule_file::RuleFile;
use self::settings::{Reading, Setting};
use super::Dialect;
use crate::script::same_scripts;
use crate::workspace::Snapshot;

pub static DIALECT: Dialect = Dialect {
    id: "three-layer",
    runtime: "three-layer format",
    looks_for: "rules.md, config.toml, agents/",
    detect: |files| ThreeLayer::load(files).is_present(),
    load: |files| Arc::new(ThreeLayer::load(files)),
};

/// The tools that start a subagent. A subagent that spawns needs the first.
const SPAWN_TOOLS: [&str; 2] = ["spawn_subagent", "delegate_task"];
const DANGEROUS_TOOLS: [&str; 7] =
    ["exec", "shell", "fs_delete", "drop_table", "network_scan", "cred_read", "secrets_export"];
/// After an edit of more files than this, every agent is read again.
const FEW_FILES: usize = 16;

pub struct ThreeLayer {
    files: Snapshot,
    config: Config,
    global: RuleFile,
    /// Those with a rule file, and those that are only admitted. Never empty.
    agents: Agents,
    /// Stands in for a name that is no agent.
    nobody: Agent,
    /// There are more than [`roster::MAX_AGENTS`], and the rest were not read.
    overfull: bool,
    tree: OnceLock<Tree>,
    tools: OnceLock<Tools>,
    earlier_tools: Arc<[Arc<str>]>,
    /// Handed on over the edits that leave the scripts alone.
    registry: Arc<OnceLock<hooks::Registry>>,
}

impl ThreeLayer {
    pub fn load(files: &Snapshot) -> Self {
        Self::following(None, files)
    }

    /// `earlier` is the policy before an edit.
    fn following(earlier: Option<&Self>, files: &Snapshot) -> Self {
        let config = Config::read(files);
        let laid_alike = earlier.filter(|earlier| earlier.config.layout == config.layout);
        let edited: Option<Vec<_>> = laid_alike.and_then(|earlier| Some(earlier.files.differing(files)?.collect()));
        let known = |name: &str| {
            let (agent, edited) = (laid_alike?.agents.get(name)?, edited.as_ref().filter(|it| it.len() <= FEW_FILES)?);
            let is_whole = agent.files().any(RuleFile::exists);
            (is_whole && agent.files().all(|file| !edited.contains(&&file.path))).then(|| agent.clone())
        };
        let (agents, overfull) = roster::read(files, &config.layout, known);
        let with_same_scripts = earlier.filter(|earlier| same_scripts(&earlier.files, files));
        Self {
            files: files.clone(),
            global: RuleFile::read(files, config.layout.global.clone()),
            nobody: Agent::without_files(roster::MAIN, &config.layout),
            config,
            agents,
            overfull,
            tree: OnceLock::new(),
            tools: OnceLock::new(),
            earlier_tools: earlier.and_then(|it| Some(it.tools.get()?.names.clone())).unwrap_or_default(),
            registry: with_same_scripts.map(|earlier| earlier.registry.clone()).unwrap_or_default(),
        }
    }

    /// Other programs use these file names too, so a name alone is not enough.
    fn is_present(&self) -> bool {
        let has_agents = self.agents.values().any(|agent| agent.files().any(RuleFile::exists));
        self.config.is_ours()
            || self.rule_files().any(RuleFile::has_keys)
            || self.global.exists() && has_agents
            || self.global.unreadable.is_some()
    }

    fn rule_files(&self) -> impl Iterator<Item = &RuleFile> {
        std::iter::once(&self.global).chain(self.agents.values().flat_map(|agent| agent.files()))
    }

    /// The files that exist, each once, although `[rules]` can give one file several roles.
    fn distinct_files(&self) -> impl Iterator<Item = &RuleFile> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.rule_files().filter(move |file| file.exists() && seen.insert(&file.path))
    }

    /// Each valid value of a setting in these files, then in `config.toml`.
    fn readings(&self, setting: &'static Setting, files: &[RuleFile]) -> impl Iterator<Item = Reading> {
        let written = files.iter().flat_map(move |file| file.readings(setting));
        written.chain(self.config.reading(setting.twin.unwrap_or(setting)))
    }

    /// The value that holds: the strictest, or the default.
    fn value(&self, setting: &'static Setting, files: &[RuleFile]) -> Reading {
        let strictest = self.readings(setting, files).min_by_key(|reading| reading.rank);
        strictest.unwrap_or_else(|| setting.by_default())
    }

    /// A setting that holds for the whole project.
    fn global_value(&self, setting: &'static Setting) -> Reading {
        self.value(setting, std::slice::from_ref(&self.global))
    }
}

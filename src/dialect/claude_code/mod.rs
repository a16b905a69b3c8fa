//! Claude Code: settings from four scopes, agent files, and the hooks in both.

mod agents;
mod bash;
pub(crate) mod catalog;
mod decide;
mod editing;
mod evaluate;
mod findings;
mod hooks;
mod places;
mod review;
mod rules;
mod scenarios;
mod secrets;
mod session;
mod settings;
mod spawning;
mod tools;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use self::agents::Agents;
use self::places::Places;
use self::rules::Book;
use self::settings::{Scope, Settings};
use super::Dialect;
use crate::syntax::json::{Document, Flavour, Node};
use crate::workspace::{self, FilePath, Location, Root, Snapshot, Source};

pub static DIALECT: Dialect = Dialect {
    id: "claude-code",
    runtime: "Claude Code 2.1.358",
    looks_for: ".claude/",
    detect: |files| {
        files.subfolders(&FilePath::default()).iter().any(|entry| entry.name == ".claude") || has_managed(files)
    },
    load: |files| Arc::new(ClaudeCode::load(files, None)),
};

struct ClaudeCode {
    files: Snapshot,
    /// `Root::Project` when the folder of managed settings is the one opened.
    managed_root: Root,
    /// The files that exist, strongest first.
    settings: Vec<Arc<Settings>>,
    agents: Arc<Agents>,
    places: Places,
    /// The rules in force.
    book: Book,
    roster: OnceLock<tools::Roster>,
    /// Absolute patterns for the paths that allow rules open.
    allowed_paths: OnceLock<Vec<String>>,
    hooks: OnceLock<hooks::Registry>,
    hooks_by_id: OnceLock<FxHashMap<String, Arc<hooks::Hook>>>,
}

/// A value that the runtime reads, with where it is written.
#[derive(Clone, Copy)]
struct Setting<'a> {
    file: &'a Settings,
    node: &'a Node,
}

impl Setting<'_> {
    fn location(&self) -> Location {
        self.file.source.locate(self.node.range.clone())
    }

    fn is_on(&self) -> bool {
        self.node.as_bool() == Some(true)
    }
}

fn managed_files(files: &Snapshot, root: Root) -> Vec<FilePath> {
    let folder = FilePath::new(root, "managed-settings.d");
    let drop_ins = files.list(&folder).into_iter().rev().filter(|entry| !entry.name.starts_with('.'));
    let drop_ins = drop_ins.map(|entry| folder.child(&entry.name)).filter(|path| path.extension() == "json");
    drop_ins.chain([Scope::Managed.file(root)]).collect()
}

fn has_managed(files: &Snapshot) -> bool {
    managed_files(files, Root::Project).iter().any(|path| files.exists(path))
}

impl ClaudeCode {
    /// `earlier` is the policy before an edit.
    fn load(files: &Snapshot, earlier: Option<&Self>) -> Self {
        let is_opened = |root: Root| files.folder(root) == files.folder(Root::Project);
        let has_own = [Scope::Project, Scope::Local].iter().any(|scope| files.exists(&scope.file(Root::Managed)));
        let managed_root =
            if is_opened(Root::Managed) || !has_own && has_managed(files) { Root::Project } else { Root::Managed };
        let managed = managed_files(files, managed_root).into_iter().map(|path| (Scope::Managed, path));
        let others = [Scope::Local, Scope::Project, Scope::User].into_iter();
        let others = others.filter(|scope| *scope != Scope::User || !is_opened(Root::Home));
        let paths = managed.chain(others.map(|scope| (scope, scope.file(managed_root))));
        let has_same_agents = |earlier: &&Self| {
            let edited = earlier.files.differing(files).filter(|_| earlier.managed_root == managed_root);
            edited.is_some_and(|mut paths| paths.all(|path| path.extension() != "md"))
        };
        let read_agents = || Arc::new(Agents::read(files, managed_root, !is_opened(Root::Home)));
        let mut policy = Self {
            files: files.clone(),
            managed_root,
            settings: paths.filter_map(|(scope, path)| Settings::read(files, scope, &path)).collect(),
            agents: earlier.filter(has_same_agents).map_or_else(read_agents, |earlier| earlier.agents.clone()),
            places: Places::new(files),
            book: Book::default(),
            roster: OnceLock::new(),
            allowed_paths: OnceLock::new(),
            hooks: OnceLock::new(),
            hooks_by_id: OnceLock::new(),
        };
        let extra = policy.values(&["permissions", "additionalDirectories"]).flat_map(|setting| setting.node.items());
        let extra: Vec<String> = extra.filter_map(|item| Some(policy.places.resolve(item.as_str()?))).collect();
        policy.places.working.extend(extra);
        let in_force = policy.settings.iter().filter(|file| policy.rules_count_in(file));
        policy.book = Book::new(in_force.flat_map(|file| file.rules_read()));
        policy
    }

    /// What each file that the runtime reads says for a key, strongest first.
    fn values<'a, 'p>(&'a self, path: &'p [&'p str]) -> impl Iterator<Item = Setting<'a>> + use<'a, 'p> {
        self.settings.iter().filter_map(move |file| Some(Setting { file, node: file.value(path)? }))
    }

    /// A switch that only managed settings can turn on, if they do.
    fn managed_switch(&self, key: &str) -> Option<Setting<'_>> {
        self.values(&[key]).find(|setting| setting.file.scope == Scope::Managed).filter(Setting::is_on)
    }

    fn rules_count_in(&self, file: &Settings) -> bool {
        file.scope == Scope::Managed || self.managed_switch("allowManagedPermissionRulesOnly").is_none()
    }

    fn reads_machine(&self) -> bool {
        self.files.machine().scope == workspace::Scope::Machine
    }

    /// The project's list of MCP servers, if it has one.
    fn mcp_file(&self) -> Option<(Arc<Source>, Arc<Document>)> {
        let source = self.files.read(&FilePath::project(".mcp.json")).ok()?;
        let document = Document::of(&source, Flavour::Strict);
        Some((source, document))
    }
}

//! Agent files, and the agents that are built in.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::catalog::{CATALOG, mcp_server};
use super::hooks::{self, Hook};
use super::session::Mode;
use super::settings::{Defect, Scope};
use crate::syntax::front_matter::FrontMatter;
use crate::syntax::json::{Kind, Node};
use crate::text::Msg;
use crate::workspace::{FilePath, Location, ReadError, Root, Snapshot, Source};

pub const MAX_AGENTS: usize = 20_000;
pub const GENERAL_PURPOSE: &str = "general-purpose";

pub struct Agents {
    /// The definition that wins for each name.
    pub by_name: BTreeMap<Arc<str>, Arc<Agent>>,
    /// Every file that defines one, with those that lose to another of the same name.
    pub defined: Vec<Arc<Agent>>,
    pub not_loaded: Vec<NotLoaded>,
}

#[derive(Clone)]
pub struct NotLoaded {
    pub location: Location,
    pub why: Msg,
    /// It has no front matter, so it may be a note and no agent at all.
    pub is_prose: bool,
}

#[derive(Default)]
pub struct Agent {
    pub name: Arc<str>,
    /// `None` for a built-in agent.
    pub file: Option<AgentFile>,
    /// `None` stands for every tool.
    pub tools: Option<Vec<Entry>>,
    /// What `memory` adds to `tools`.
    pub for_memory: Vec<Entry>,
    pub disallowed: Vec<Entry>,
    pub mode: Option<Mode>,
    pub in_background: bool,
    pub hooks: Vec<Arc<Hook>>,
    pub defects: Vec<Defect>,
}

pub struct AgentFile {
    pub scope: Scope,
    /// Of its name.
    pub location: Location,
    pub front: Arc<FrontMatter>,
}

/// One name in `tools` or `disallowedTools`.
pub struct Entry {
    pub text: Arc<str>,
    /// Without a specifier, and with an old name replaced by today's.
    pub tool: Arc<str>,
    pub location: Option<Location>,
}

impl Entry {
    fn new(text: &str, location: Option<Location>) -> Self {
        let tool = CATALOG.canonical(text.split('(').next().unwrap_or_default());
        let text: Arc<str> = text.into();
        Self { tool: if tool == &*text { text.clone() } else { tool.into() }, text, location }
    }

    pub fn specifier(&self) -> Option<&str> {
        Some(self.text.split_once('(')?.1.trim_end_matches(')')).filter(|specifier| *specifier != "*")
    }

    pub fn names(&self, tool: &str) -> bool {
        let server = self.tool.strip_suffix("__*").unwrap_or(&self.tool);
        &*self.tool == tool || tool.starts_with(server) && mcp_server(tool) == Some(server)
    }

    /// What it names in `disallowedTools`, where `mcp__*` works too.
    pub fn removes(&self, tool: &str) -> bool {
        self.names(tool) || &*self.tool == "mcp__*" && tool.starts_with("mcp__")
    }
}

impl Agents {
    pub fn read(files: &Snapshot, managed_root: Root, with_user: bool) -> Self {
        let built_in = BUILT_IN.iter().map(|agent| (agent.name.clone(), agent.clone())).collect();
        let mut agents = Self { by_name: built_in, defined: Vec::new(), not_loaded: Vec::new() };
        let roots = [
            (Scope::User, Root::Home, with_user),
            (Scope::Project, Root::Project, managed_root != Root::Project),
            (Scope::Managed, managed_root, true),
        ];
        for (scope, root, _) in roots.into_iter().filter(|(.., is_read)| *is_read) {
            let folder = FilePath::new(root, ".claude/agents");
            let mut paths = files.walk(&folder).into_iter().filter(|path| path.extension() == "md");
            for path in paths.by_ref().take(MAX_AGENTS) {
                agents.add(files, scope, path);
            }
            let too_many = paths.next().map(|path| NotLoaded::at(path, msg!("cc-too-many-agents", limit = MAX_AGENTS)));
            agents.not_loaded.extend(too_many);
        }
        agents
    }

    fn add(&mut self, files: &Snapshot, scope: Scope, path: FilePath) {
        match files.read(&path) {
            Ok(source) => match &*source.parsed(|source| Agent::parse(source, scope).map(Arc::new)) {
                Ok(agent) => {
                    self.by_name.insert(agent.name.clone(), agent.clone());
                    self.defined.push(agent.clone());
                }
                Err(not_loaded) => self.not_loaded.push(not_loaded.clone()),
            },
            Err(ReadError::Unreadable(why)) => self.not_loaded.push(NotLoaded::at(path, why)),
            Err(ReadError::Missing) => {}
        }
    }

    pub fn get(&self, name: &str) -> Option<&Agent> {
        self.by_name.get(name).map(Arc::as_ref)
    }

    pub fn all(&self) -> impl Iterator<Item = &Agent> {
        self.by_name.values().map(Arc::as_ref)
    }

    /// The agents in force that have a file.
    pub fn custom(&self) -> impl Iterator<Item = (&Agent, &AgentFile)> {
        self.all().filter_map(|agent| Some((agent, agent.file.as_ref()?)))
    }
}

impl NotLoaded {
    fn at(path: FilePath, why: Msg) -> Self {
        Self { location: Location::start_of(path), why, is_prose: false }
    }
}

static BUILT_IN: LazyLock<Vec<Arc<Agent>>> = LazyLock::new(|| {
    let all = &CATALOG.builtin_agents[GENERAL_PURPOSE];
    let agent = |(name, tools): (&&str, &Vec<&str>)| {
        let mut agent = Agent { name: (*name).into(), ..Agent::default() };
        // Those with a shell inherit the session's tools, MCP tools included, but for a few.
        if tools.contains(&"Bash") {
            agent.disallowed =
                all.iter().filter(|tool| !tools.contains(tool)).map(|tool| Entry::new(tool, None)).collect();
        } else {
            agent.tools = Some(tools.iter().map(|tool| Entry::new(tool, None)).collect());
        }
        Arc::new(agent)
    };
    CATALOG.builtin_agents.iter().map(agent).collect()
});

impl Agent {
    fn parse(source: &Source, scope: Scope) -> Result<Self, NotLoaded> {
        let front = FrontMatter::of(source);
        if let Some(problem) = &front.problem {
            let location = source.locate(problem.range.clone());
            return Err(NotLoaded { location, why: problem.message.clone(), is_prose: problem.absent });
        }
        let root = &front.root;
        let required = |key: &str| {
            let found = root.get(key).and_then(|node| Some((node.as_str().filter(|text| !text.is_empty())?, node)));
            found.ok_or_else(|| NotLoaded::at(source.path.clone(), msg!("cc-agent-lacks", key = key)))
        };
        let (name, name_node) = required("name")?;
        required("description")?;
        let name: Arc<str> = name.into();
        let mut defects = Vec::new();
        let memory = root.get("memory").filter(|node| matches!(node.as_str(), Some("user" | "project" | "local")));
        let memory = memory.filter(|_| root.get("tools").is_some()).map(|node| source.locate(node.range.clone()));
        Ok(Self {
            tools: root.get("tools").map(|node| entries(source, node)),
            for_memory: memory
                .iter()
                .flat_map(|at| ["Read", "Edit", "Write"].map(|tool| Entry::new(tool, Some(at.clone()))))
                .collect(),
            disallowed: root.get("disallowedTools").map(|node| entries(source, node)).unwrap_or_default(),
            mode: root.get("permissionMode").and_then(Node::as_str).and_then(Mode::named),
            in_background: root.get("background").and_then(Node::as_bool) == Some(true),
            hooks: hooks::read(source, root, scope, Some(&name), &mut defects),
            file: Some(AgentFile { scope, location: source.locate(name_node.range.clone()), front: front.clone() }),
            name,
            defects,
        })
    }

    pub fn location(&self) -> Option<Location> {
        self.file.as_ref().map(|file| file.location.clone())
    }

    /// The entries that narrow its tools; `None` if it takes them all.
    pub fn narrowed_to(&self) -> Option<&[Entry]> {
        self.tools.as_deref().filter(|entries| !entries.iter().any(|entry| &*entry.tool == "*"))
    }

    pub fn lists(&self, tool: &str) -> Option<&Entry> {
        self.tools.iter().flatten().chain(&self.for_memory).find(|entry| entry.names(tool))
    }

    /// The entry by which it has the tool only for the sake of its memory.
    pub fn has_for_memory(&self, tool: &str) -> Option<&Entry> {
        let is_listed = self.narrowed_to().is_none_or(|entries| entries.iter().any(|entry| entry.names(tool)));
        self.for_memory.iter().find(|entry| entry.names(tool) && !is_listed && self.removes(tool).is_none())
    }

    pub fn removes(&self, tool: &str) -> Option<&Entry> {
        self.disallowed.iter().find(|entry| entry.removes(tool))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.tools.iter().flatten().chain(&self.disallowed)
    }

    /// It names tools and none of them exists, so starting it fails.
    pub fn cannot_start(&self) -> bool {
        let exists = |entry: &Entry| {
            CATALOG.knows_tool(&entry.tool) || mcp_server(&entry.tool).is_some_and(|server| !server.contains('*'))
        };
        self.narrowed_to()
            .is_some_and(|entries| !entries.is_empty() && !entries.iter().chain(&self.for_memory).any(exists))
    }
}

/// A YAML list, or one text.
pub fn entries(source: &Source, node: &Node) -> Vec<Entry> {
    let mut entries = Vec::new();
    for item in if node.is_array() { node.items() } else { std::slice::from_ref(node) } {
        let Kind::String(text) = &item.kind else { continue };
        let start = source.text.get(item.range.clone()).and_then(|written| written.find(&**text));
        for name in names_in(text) {
            let exact = start.map(|start| item.range.start + start).map(|start| start + name.start..start + name.end);
            entries.push(Entry::new(&text[name], Some(source.locate(exact.unwrap_or(item.range.clone())))));
        }
    }
    entries
}

/// Where the names are in a text that separates them by commas or spaces outside brackets.
pub fn names_in(text: &str) -> Vec<Range<usize>> {
    let (mut names, mut start, mut in_brackets) = (Vec::new(), 0, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b')' => in_brackets = byte == b'(',
            b',' | b' ' | b'\n' if !in_brackets => names.push(std::mem::replace(&mut start, at + 1)..at),
            _ => {}
        }
    }
    names.push(start..text.len());
    names.retain(|name| !name.is_empty());
    names
}

//! What the policy comes to, free of its files: the starting point of an export.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::rule_file::RuleFile;
use super::session::Session;
use super::settings::{
    APPROVAL, CONCURRENCY, CONTEXT, CREDENTIALS, CYCLES, DEPTH, GLOBAL_BLOCKLIST, HOPS, MARKER, NETWORK, OWN_SHARDS,
    PARENT_READ, RUNTIME, SANDBOX, STRIP_SECRETS, SUMMARY_ONLY, Setting, TURNS, WORKSPACE, WORKSPACE_MODE,
};
use super::{SPAWN_TOOLS, ThreeLayer};
use crate::model::Hooks;
use crate::text::Msg;

pub type Names = BTreeSet<Arc<str>>;

/// The tools that start agents are left out throughout: [`Seat::starts`] stands for them.
pub struct Outline {
    /// Every session that can start, each after its parent's.
    pub seats: Vec<Seat>,
    pub tools: Vec<Arc<str>>,
    pub blocked_for_subagents: Names,
    pub agents: Vec<Arc<str>>,
    pub max_depth: u64,
    pub max_at_once: u64,
    pub max_seconds: u64,
    pub safeguards: Vec<Safeguard>,
    /// The custom hooks that can fire.
    pub hooks: Vec<String>,
    /// Some sessions are missing, as there are too many to list.
    pub is_partial: bool,
}

/// An agent at one place in the tree.
pub struct Seat {
    /// Outermost first, ending with its own name.
    pub chain: Vec<Arc<str>>,
    pub tools: Names,
    /// It also has every tool that the project does not name.
    pub unbounded: bool,
    /// What a blocklist takes from it.
    pub blocked: Names,
    /// What needs approval, if it has it.
    pub held: Arc<Names>,
    pub starts: Names,
    pub start_is_held: bool,
    pub sandbox: Arc<str>,
    pub workspace_access: Arc<str>,
    /// The prose at the top of its rule file.
    pub introduction: String,
}

/// A setting other than a tool list that holds subagents back.
pub struct Safeguard {
    pub key: &'static str,
    pub label: Msg,
    pub agents: Names,
}

impl Seat {
    pub fn name(&self) -> &Arc<str> {
        &self.chain[self.chain.len() - 1]
    }

    pub fn is_subagent(&self) -> bool {
        self.chain.len() > 1
    }

    fn of(session: &Session<'_>, parent: Option<&Self>) -> Self {
        let children = session.policy.children(session.agent).map(|child| &child.name);
        let blocklists = session.gates.iter().filter(|gate| gate.blocks).map(|gate| gate.list);
        let own = if session.is_subagent() { &session.agent.as_subagent[0] } else { &session.agent.as_parent };
        let inherited = parent.filter(|_| session.agent.as_parent.list(&APPROVAL).is_none());
        let held =
            || ordinary(session.approvals().flat_map(|(_, list)| list.entry.words()).map(|word| &*word.text)).into();
        Self {
            chain: session.chain().map(|agent| agent.name.clone()).collect(),
            tools: ordinary(session.effective()),
            unbounded: session.is_unbounded(),
            blocked: ordinary(blocklists.flat_map(|list| list.entry.words()).map(|word| &*word.text)),
            held: inherited.map_or_else(held, |parent| parent.held.clone()),
            starts: children.filter(|child| session.can_start(child)).cloned().collect(),
            start_is_held: session.is_subagent() && session.needs_approval(SPAWN_TOOLS[0]),
            sandbox: session.value(&SANDBOX).text.into(),
            workspace_access: session.value(&WORKSPACE).text.into(),
            introduction: introduction(own),
        }
    }
}

fn ordinary<'a>(tools: impl IntoIterator<Item = &'a str>) -> Names {
    tools.into_iter().filter(|tool| !SPAWN_TOOLS.contains(tool)).map(Arc::from).collect()
}

fn introduction(file: &RuleFile) -> String {
    let Some((source, document)) = &file.content else { return String::new() };
    let end = document.entries.first().map_or(source.text.len(), |entry| entry.key.span.start);
    let lines = source.text[..end].trim_start_matches('\u{feff}').lines();
    let prose = lines.take_while(|line| !["## ", "```", "~~~", "<!--"].iter().any(|mark| line.contains(mark)));
    prose.collect::<Vec<_>>().join("\n").trim().to_owned()
}

impl ThreeLayer {
    pub fn outline(&self) -> Outline {
        let mut seats: Vec<Seat> = Vec::new();
        let mut above: Vec<usize> = Vec::new();
        for row in &self.tree().rows {
            above.truncate(row.len() - 1);
            let is_started = |parent: &usize| row.last().is_some_and(|name| seats[*parent].starts.contains(name));
            if above.len() == row.len() - 1 && above.last().is_none_or(is_started) {
                let seat = Seat::of(&self.session_at(row), above.last().map(|parent| &seats[*parent]));
                above.push(seats.len());
                seats.push(seat);
            }
        }
        let handlers = self.lifecycle().into_iter().flat_map(|event| event.handlers);
        Outline {
            tools: ordinary(self.named_tools().names.iter().map(|tool| &**tool)).into_iter().collect(),
            blocked_for_subagents: ordinary(self.global.words(&GLOBAL_BLOCKLIST).map(|word| &*word.text)),
            agents: self.agents.keys().cloned().collect(),
            max_depth: self.global_value(&DEPTH).count(),
            max_at_once: self.global_value(&CONCURRENCY).count(),
            max_seconds: self.global_value(&RUNTIME).count(),
            safeguards: self.safeguards(&seats),
            hooks: handlers.filter(|handler| handler.dead.is_none()).map(|handler| handler.name).collect(),
            is_partial: self.tree().pruned,
            seats,
        }
    }

    fn safeguards(&self, seats: &[Seat]) -> Vec<Safeguard> {
        let subagents: Names = seats.iter().filter(|seat| seat.is_subagent()).map(|seat| seat.name().clone()).collect();
        let binds = |setting: &'static Setting, name: &str| {
            let agent = self.agent(name);
            if setting.is_list() {
                return agent.lists(setting).next().is_some();
            }
            let value = self.value(setting, &agent.as_subagent);
            // Read and write access is still confined to the workspace.
            *setting == WORKSPACE || setting.options().last().is_none_or(|loosest| !value.is(loosest))
        };
        let safeguard = |setting: &'static Setting| Safeguard {
            key: setting.path().last().copied().unwrap_or_default(),
            label: msg!(setting.id),
            agents: subagents.iter().filter(|name| binds(setting, name)).cloned().collect(),
        };
        let limits = [&TURNS, &HOPS, &CYCLES, &CONCURRENCY, &RUNTIME];
        let sandbox = [&SANDBOX, &WORKSPACE, &WORKSPACE_MODE, &NETWORK, &STRIP_SECRETS, &CREDENTIALS];
        let context = [&OWN_SHARDS, &PARENT_READ, &CONTEXT, &SUMMARY_ONLY, &MARKER];
        let all = limits.into_iter().chain(sandbox).chain(context).map(safeguard);
        all.filter(|safeguard| !safeguard.agents.is_empty()).collect()
    }
}

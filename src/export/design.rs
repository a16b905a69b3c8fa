//! What each agent should have in the target, in the target's own names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::Target;
use super::names::{NameTable, Row, plain};
use crate::dialect::three_layer::outline::{Names, Outline, Seat};
use crate::model::Access;
use crate::text::Msg;

const MAX_ID_LENGTH: usize = 56;

pub struct Design<'a> {
    pub outline: &'a Outline,
    pub target: &'static Target,
    pub table: &'a NameTable,
    pub mains: Vec<Arc<str>>,
    /// The sessions that are exported.
    pub seats: Vec<&'a Seat>,
    /// The first is the main agent.
    pub roles: IndexMap<&'a str, Role<'a>>,
    /// What the target calls each agent of the source.
    ids: BTreeMap<&'a str, String>,
    /// For each of the target's names, the tools that go by it.
    sources: BTreeMap<&'a str, Vec<&'a Row>>,
}

/// An agent is written once, so it gets only what it has under all of its parents.
pub struct Role<'a> {
    pub id: String,
    /// Its first session.
    pub seat: &'a Seat,
    pub tools: BTreeSet<&'a str>,
    pub held: BTreeSet<&'a str>,
    pub unbounded: bool,
    /// By their names in the source.
    pub starts: Names,
}

impl<'a> Design<'a> {
    pub fn new(
        outline: &'a Outline,
        target: &'static Target,
        table: &'a NameTable,
        main: Option<&str>,
    ) -> Result<Self, Msg> {
        let tops = outline.seats.iter().filter(|seat| !seat.is_subagent());
        let mains: Vec<Arc<str>> = tops.map(|seat| seat.name().clone()).collect();
        if let Some(name) = main.filter(|name| mains.iter().all(|known| **known != **name)) {
            return Err(msg!("export-no-such-main", name = name, agents = Msg::names(&mains)));
        }
        let main = main.or(mains.first().map(|name| &**name).filter(|_| target.has_one_main));
        let seats = outline.seats.iter().filter(|seat| main.is_none_or(|main| *seat.chain[0] == *main)).collect();
        let mut sources: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
        for row in &table.rows {
            row.names.iter().for_each(|name| sources.entry(name).or_default().push(row));
        }
        let ids = ids(&outline.agents, &(target.reserved)());
        let mut design = Self { outline, target, table, mains, seats, roles: IndexMap::new(), ids, sources };
        for seat in design.seats.clone() {
            let role = design.role(seat);
            match design.roles.get_mut(&**seat.name()) {
                Some(known) => known.narrow(&role),
                None => drop(design.roles.insert(seat.name(), role)),
            }
        }
        for role in design.roles.values_mut() {
            role.held.retain(|tool| role.tools.contains(tool) || *tool == target.spawn_tool && !role.starts.is_empty());
        }
        Ok(design)
    }

    fn role(&self, seat: &'a Seat) -> Role<'a> {
        let named = seat.tools.iter().flat_map(|tool| self.table.names_of(tool)).map(String::as_str);
        let tools: BTreeSet<&str> = named.filter(|name| self.access(seat, name) != Access::Blocked).collect();
        let held = tools.iter().copied().filter(|name| self.access(seat, name) == Access::Ask);
        Role {
            id: self.id(seat.name()).to_owned(),
            seat,
            held: held.chain(seat.start_is_held.then_some(self.target.spawn_tool)).collect(),
            tools,
            unbounded: seat.unbounded,
            starts: seat.starts.clone(),
        }
    }

    pub fn id(&self, agent: &str) -> &str {
        self.ids.get(agent).map_or("", String::as_str)
    }

    /// The most that a session may do with one of the target's tools. Where several tools of the source go
    /// by that name, it must not stand for one that the session is denied.
    pub fn access(&self, seat: &Seat, name: &str) -> Access {
        let Some(rows) = self.sources.get(name) else {
            return if seat.unbounded { Access::Allowed } else { Access::Blocked };
        };
        let has = |row: &&Row| seat.tools.contains(&row.tool);
        let is_denied = |row: &&Row| !has(row) && (row.is_used || seat.blocked.contains(&row.tool));
        if !rows.iter().any(has) || rows.iter().any(is_denied) {
            Access::Blocked
        } else if rows.iter().any(|row| seat.held.contains(&row.tool)) {
            Access::Ask
        } else {
            Access::Allowed
        }
    }

    /// Why the draft itself leaves out a tool that the session has, if it does.
    pub fn why_withheld(&self, seat: &Seat, tool: &str) -> Option<Msg> {
        let (names, role) = (self.table.names_of(tool), self.roles.get(&**seat.name())?);
        if names.is_empty() {
            return Some(msg!("export-because-unnamed"));
        }
        let name = names.iter().find(|name| !role.tools.contains(name.as_str()))?;
        if self.access(seat, name) != Access::Blocked {
            return Some(msg!("export-because-parents"));
        }
        let lacking =
            self.sources.get(name.as_str())?.iter().map(|row| &row.tool).filter(|other| !seat.tools.contains(*other));
        Some(msg!("export-because-shared", name = name, others = Msg::names(lacking)))
    }

    /// Every name that the table gives.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.sources.keys().copied()
    }

    /// The tools in use that the target does not have by itself.
    pub fn own_tools(&self) -> BTreeSet<&'a str> {
        let used = self.roles.values().flat_map(|role| &role.tools).copied();
        used.filter(|name| !(self.target.is_built_in)(name)).collect()
    }

    pub fn unenforced(&self) -> Vec<Msg> {
        let mut lines = Vec::new();
        if !self.outline.hooks.is_empty() {
            let names: indexmap::IndexSet<_> = self.outline.hooks.iter().collect();
            lines.push(msg!("export-unenforced-hooks", hooks = Msg::names(names)));
        }
        let subagents = self.roles.values().filter(|role| role.seat.is_subagent()).count();
        for safeguard in self.outline.safeguards.iter().filter(|one| !self.target.enforces.contains(&one.key)) {
            let agents: Vec<_> = safeguard.agents.iter().filter(|agent| self.roles.contains_key(&***agent)).collect();
            let setting = msg!("export-setting", label = &safeguard.label, key = safeguard.key);
            match agents.len() {
                0 => {}
                count if count == subagents => lines.push(setting),
                _ => lines.push(msg!("export-setting-for", setting = setting, agents = Msg::names(agents))),
            }
        }
        lines
    }

    /// What the reader needs in order to find the agents again.
    pub fn agent_notes(&self) -> Vec<Msg> {
        let renamed = self.roles.iter().filter(|(name, role)| **name != role.id);
        let mut notes: Vec<Msg> =
            renamed.map(|(name, role)| msg!("export-renamed", agent = name, id = &role.id)).collect();
        let left_out: Vec<_> = self.outline.agents.iter().filter(|name| !self.roles.contains_key(&***name)).collect();
        notes.extend((!left_out.is_empty()).then(|| msg!("export-left-out", agents = Msg::names(left_out))));
        notes
    }
}

impl Role<'_> {
    fn narrow(&mut self, other: &Self) {
        self.tools.retain(|tool| other.tools.contains(tool));
        self.held.extend(&other.held);
        self.unbounded &= other.unbounded;
        self.starts.retain(|agent| other.starts.contains(agent));
    }
}

/// Ids that both runtimes accept. A name that is one already keeps it.
fn ids<'a>(agents: &'a [Arc<str>], reserved: &[&str]) -> BTreeMap<&'a str, String> {
    let stem = |name: &str| {
        let plain = plain(&name.to_lowercase(), |sign| sign.is_ascii_alphanumeric());
        let stem: String = plain.trim_start_matches(['_', '-']).chars().take(MAX_ID_LENGTH).collect();
        if stem.is_empty() { "agent".to_owned() } else { stem }
    };
    let mut taken: BTreeSet<String> = reserved.iter().map(|name| name.to_lowercase()).collect();
    let mut agents: Vec<&str> = agents.iter().map(|name| &**name).collect();
    agents.sort_by_cached_key(|name| stem(name) != *name);
    let mut ids = BTreeMap::new();
    for name in agents {
        let stem = stem(name);
        let mut numbered = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        ids.insert(name, numbered.find(|id| taken.insert(id.clone())).unwrap_or_default());
    }
    ids
}

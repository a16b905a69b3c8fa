//! Which tools a session is offered, and how freely it can use each.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::ClaudeCode;
use super::agents::{Entry, GENERAL_PURPOSE};
use super::catalog::{CATALOG, edits_files, governor, mcp_server};
use super::rules::{List, Pattern, Rule};
use super::session::{MAX_DEPTH, Mode, Session};
use crate::model::{Access, Layer, Region, Subject, ToolSet, ToolState, names_starting};
use crate::text::Msg;

const MCP: &str = "mcp__";
/// Stands for the tools of the servers that no file names.
const ANY_MCP: &str = "mcp__*__*";

/// Every tool that the project knows, with what the rules say of it.
pub struct Roster {
    pub names: Arc<[Arc<str>]>,
    standings: Vec<Standing>,
    /// The MCP tools, which may be thousands, differ only in their standing unless an agent names them.
    alike: Vec<(Standing, FixedBitSet)>,
    /// No server offers any other tool.
    is_complete: bool,
}

impl Roster {
    pub fn starting(&self, stem: &str) -> Range<usize> {
        names_starting(&self.names, stem)
    }
}

/// What the pooled rules say of a tool, in any session.
#[derive(Clone, Copy, PartialEq)]
struct Standing {
    /// Whether the left and the middle layer take it away.
    removed: [bool; 2],
    /// It stays on offer, but a rule denies every call.
    always_denied: bool,
    always_asks: bool,
    always_allowed: bool,
    some_restricted: bool,
    some_allowed: bool,
}

/// Why a session lacks a tool that no rule removes.
pub enum Withheld<'a> {
    Disallowed(&'a Entry),
    NotListed,
    NotForSubagents,
    NotInBackground,
    TooDeep,
    BashInstead,
    NoSuchTool,
}

impl Withheld<'_> {
    pub fn describe(&self, tool: &str) -> Msg {
        match self {
            Self::Disallowed(entry) if entry.location.is_none() => msg!("cc-withheld-built-in", tool = tool),
            Self::Disallowed(entry) => msg!("cc-withheld-disallowed", tool = tool, entry = &entry.text),
            Self::NotListed => msg!("cc-withheld-not-listed", tool = tool),
            Self::NotForSubagents => msg!("cc-withheld-subagent", tool = tool),
            Self::NotInBackground => msg!("cc-withheld-background", tool = tool),
            Self::TooDeep => msg!("cc-too-deep", limit = MAX_DEPTH),
            Self::BashInstead => msg!("cc-withheld-search", tool = tool),
            Self::NoSuchTool => msg!("cc-withheld-unknown", tool = tool),
        }
    }
}

fn is_search(tool: &str) -> bool {
    matches!(tool, "Grep" | "Glob")
}

impl ClaudeCode {
    pub(super) fn roster(&self) -> &Roster {
        self.roster.get_or_init(|| {
            let mut mcp: Vec<Arc<str>> = Vec::new();
            let entries = self.agents.all().flat_map(|agent| agent.entries()).map(|entry| &entry.tool);
            for name in self.book.rules.iter().map(|rule| &rule.tool).chain(entries) {
                // `mcp__db__*` stands for the tools of that server that no file names.
                mcp.extend(mcp_server(name).filter(|server| !server.contains('*')).map(|server| {
                    if server == &**name || name.contains('*') { format!("{server}__*").into() } else { name.clone() }
                }));
            }
            if let Some((_, document)) = self.mcp_file() {
                let servers = document.root.iter().filter_map(|root| root.get("mcpServers"));
                mcp.extend(
                    servers.flat_map(|all| all.members()).map(|server| format!("mcp__{}__*", server.key).into()),
                );
            }
            self.roster_with(mcp, false)
        })
    }

    /// Where it is known which tools the MCP servers offer.
    pub(super) fn roster_offering(&self, mcp: &[String]) -> Roster {
        self.roster_with(mcp.iter().map(|tool| (&**tool).into()).collect(), true)
    }

    fn roster_with(&self, mut names: Vec<Arc<str>>, is_complete: bool) -> Roster {
        names.extend(CATALOG.tools().map(Arc::from));
        names.sort_unstable();
        names.dedup();
        let standings = names.iter().map(|tool| self.standing(tool)).collect();
        let mut roster = Roster { standings, names: names.into(), alike: Vec::new(), is_complete };
        for tool in roster.starting(MCP) {
            let standing = roster.standings[tool];
            let class = roster.alike.iter().position(|(other, _)| *other == standing).unwrap_or_else(|| {
                roster.alike.push((standing, FixedBitSet::with_capacity(roster.names.len())));
                roster.alike.len() - 1
            });
            roster.alike[class].1.insert(tool);
        }
        roster
    }

    /// The whole-tool deny rules that take a tool away. Monitor goes with Bash.
    pub(super) fn removing_rules(&self, tool: &str) -> Vec<&Rule> {
        let mut rules: Vec<&Rule> = self.book.whole(List::Deny, tool).collect();
        if tool == "Monitor" {
            rules.extend(self.book.whole(List::Deny, "Bash"));
        }
        rules
    }

    /// The first whole-tool rule of a list that holds for a call of the tool.
    pub(super) fn whole_rule(&self, list: List, tool: &str) -> Option<&Rule> {
        self.book.whole(list, tool).next().or_else(|| match (list, tool) {
            (_, "Monitor") => self.book.whole(list, "Bash").next(),
            (List::Deny, "Edit" | "Write") => self.book.whole(list, "Read").next(),
            _ => None,
        })
    }

    /// The rules of a list that decide some calls of the tool.
    pub(super) fn scoped_rules<'a>(&'a self, list: List, tool: &'a str) -> impl Iterator<Item = &'a Rule> {
        let also = match (list, tool) {
            (List::Deny, "Edit" | "Write") => Some("Read"),
            (List::Allow, "Read" | "Grep" | "Glob") => Some("Edit"),
            _ => None,
        };
        let own = Some(tool).filter(|tool| governor(tool) != *tool);
        let own = own
            .into_iter()
            .flat_map(move |tool| self.book.scoped(list, tool))
            .filter(|rule| rule.parameter().is_some());
        let governing = [governor(tool)].into_iter().chain(also).flat_map(move |tool| self.book.scoped(list, tool));
        let counts = move |rule: &&Arc<Rule>| match rule.pattern() {
            Some(Pattern::Plain) => {
                rule.parameter().is_some() || list == List::Deny && matches!(tool, "Agent" | "Skill")
            }
            _ => true,
        };
        governing.filter(counts).chain(own).map(Arc::as_ref)
    }

    fn standing(&self, tool: &str) -> Standing {
        let removing = self.removing_rules(tool);
        let has_scoped = |list| self.scoped_rules(list, tool).next().is_some();
        let guards_paths = || ["Read", "Edit"].iter().any(|files| !self.book.scoped(List::Deny, files).is_empty());
        Standing {
            removed: [Layer::Left, Layer::Middle].map(|layer| removing.iter().any(|rule| rule.scope.layer() == layer)),
            always_denied: !removing.is_empty()
                || !tool.starts_with(MCP) && self.whole_rule(List::Deny, tool).is_some(),
            always_asks: self.whole_rule(List::Ask, tool).is_some(),
            always_allowed: self.whole_rule(List::Allow, tool).is_some(),
            some_restricted: has_scoped(List::Deny)
                || has_scoped(List::Ask)
                || governor(tool) == "Bash" && guards_paths(),
            some_allowed: has_scoped(List::Allow),
        }
    }

    /// Why the session's agent, or the runtime itself, keeps a tool from it.
    pub(super) fn withheld<'a>(&self, session: &Session<'a>, tool: &str) -> Option<Withheld<'a>> {
        let is_mcp = tool.starts_with(MCP);
        if !is_mcp && !CATALOG.knows_tool(tool) {
            return Some(Withheld::NoSuchTool);
        }
        if let Some(agent) = session.subagent().filter(|_| !is_mcp && CATALOG.tools_main.contains(&tool)) {
            let plans = tool == "ExitPlanMode" && agent.mode == Some(Mode::Plan);
            if !plans && !CATALOG.builtin_agents[GENERAL_PURPOSE].contains(&tool) {
                return Some(Withheld::NotForSubagents);
            } else if tool == "Agent" && session.depth >= MAX_DEPTH {
                return Some(Withheld::TooDeep);
            } else if agent.in_background && !plans && !CATALOG.tools_background_subagent.contains(&tool) {
                return Some(Withheld::NotInBackground);
            }
        }
        if let Some(agent) = session.agent {
            if let Some(entry) = agent.removes(tool).or_else(|| (tool == "Monitor").then(|| agent.removes("Bash"))?) {
                return Some(Withheld::Disallowed(entry));
            } else if agent.narrowed_to().is_some() && agent.lists(tool).is_none() {
                return Some(Withheld::NotListed);
            }
        }
        let has_bash_instead = || self.removing_rules("Bash").is_empty() && !self.asks_for_search(session, tool);
        (is_search(tool) && has_bash_instead()).then_some(Withheld::BashInstead)
    }

    /// An agent without Bash gets Grep or Glob by naming it, even if a rule then denies every call.
    pub(super) fn asks_for_search(&self, session: &Session<'_>, tool: &str) -> bool {
        let lacks_bash = || self.withheld(session, "Bash").is_some() || !self.removing_rules("Bash").is_empty();
        is_search(tool) && session.agent.is_some_and(|agent| agent.lists(tool).is_some()) && lacks_bash()
    }

    pub(super) fn tool_state(&self, session: &Session<'_>, tool: &str) -> ToolState {
        self.state(session, tool, self.standing(tool), self.uses_classifier(session))
    }

    fn state(&self, session: &Session<'_>, tool: &str, standing: Standing, classifier: bool) -> ToolState {
        let [left, middle] = standing.removed.map(|removed| !removed || self.asks_for_search(session, tool));
        let region = Region::new([left, middle, self.withheld(session, tool).is_none()]);
        let prompt = if session.never_asks { Access::Blocked } else { Access::Ask };
        let left_open = if classifier { Access::Unknown } else { prompt };
        let needs_no_rule =
            matches!(tool, "Agent" | "Skill") || standing.always_allowed || session.mode == Mode::Bypass;
        let access = match governor(tool) {
            _ if region != Region::CENTRE || standing.always_denied => Access::Blocked,
            "Bash" if standing.always_asks && self.sandbox_skips_prompts() => Access::Unknown,
            _ if standing.always_asks || session.mode == Mode::Plan && edits_files(tool) => prompt,
            _ if needs_no_rule && !standing.some_restricted => Access::Allowed,
            _ if needs_no_rule || standing.some_allowed => Access::Conditional,
            "Bash" | "Read" | "WebFetch" => Access::Conditional,
            "Edit" if session.mode == Mode::AcceptEdits => Access::Conditional,
            "Edit" | "WebSearch" => left_open,
            _ if tool.starts_with(MCP) => left_open,
            _ => Access::Unknown,
        };
        ToolState { region, access }
    }

    pub(super) fn tool_set(&self, subject: &Subject) -> ToolSet {
        let session = self.session(subject);
        let given = (!subject.mcp.is_empty()).then(|| self.roster_offering(&subject.mcp));
        let roster = given.as_ref().unwrap_or_else(|| self.roster());
        let classifier = self.uses_classifier(&session);
        let unbounded = !roster.is_complete && self.tool_state(&session, ANY_MCP).access != Access::Blocked;
        let mut set = ToolSet::new(roster.names.clone(), unbounded);
        for (standing, tools) in &roster.alike {
            set.put_all(tools, self.state(&session, ANY_MCP, *standing, classifier));
        }
        let entries = session.agent.into_iter().flat_map(|agent| agent.entries());
        let named = entries.filter(|entry| entry.tool.starts_with(MCP)).flat_map(|entry| {
            let stem = entry.tool.strip_suffix("__*").unwrap_or(&entry.tool);
            roster.starting(stem).filter(|tool| entry.names(&roster.names[*tool]))
        });
        let of_servers = roster.starting(MCP);
        for tool in (0..of_servers.start).chain(of_servers.end..roster.names.len()).chain(named) {
            set.put(tool, self.state(&session, &roster.names[tool], roster.standings[tool], classifier));
        }
        set
    }
}

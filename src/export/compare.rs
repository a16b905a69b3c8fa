//! Asks the reopened export what each session can do, and sets that against the source.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::design::Design;
use crate::analysis::Project;
use crate::dialect::three_layer::outline::Seat;
use crate::model::{Access, Call, Cancel, Decision, Policy, Run, Subject, ToolSet};
use crate::text::Msg;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// Names exactly this difference, for whoever accepts it.
    pub id: String,
    /// The source's agents, outermost first.
    pub chain: Vec<String>,
    #[serde(flatten)]
    pub about: About,
    pub source: Access,
    pub target: Access,
    pub wider: bool,
    /// Why, where it is not simply the way of the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Msg>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum About {
    /// By the target's name if the export is wider, else by the source's. `*` is any tool that is named nowhere.
    Tool(String),
    /// Starting this agent. `*` is the one that the target starts when none is named.
    Spawn(String),
}

const UNNAMED: &str = "*";

impl Difference {
    fn new(seat: &Seat, about: About, source: Access, target: Access) -> Self {
        let chain: Vec<String> = seat.chain.iter().map(ToString::to_string).collect();
        let what = match &about {
            About::Tool(tool) => tool.clone(),
            About::Spawn(agent) => format!("spawn:{agent}"),
        };
        let id = format!("{}:{what}={}", chain.join("/"), json!(target).as_str().unwrap_or_default());
        Self { id, chain, about, source, target, wider: is_wider(target, source), cause: None }
    }

    pub fn describe(&self) -> Msg {
        let what = match &self.about {
            About::Tool(tool) if tool == UNNAMED => msg!("export-unnamed-tools"),
            About::Tool(tool) => Msg::verbatim(tool.as_str()),
            About::Spawn(agent) if agent == UNNAMED => msg!("export-starting-default"),
            About::Spawn(agent) => msg!("export-starting", agent = agent),
        };
        let (source, target) = (self.source.label(), self.target.label());
        let plain =
            msg!("export-difference", session = self.chain.join(" › "), what = what, source = source, target = target);
        self.cause
            .iter()
            .fold(plain, |plain, cause| msg!("export-difference-because", difference = plain, cause = cause))
    }
}

/// What cannot be told counts as allowed.
fn is_wider(target: Access, source: Access) -> bool {
    if target == Access::Unknown { source != Access::Allowed } else { target < source }
}

fn access_of(decision: Decision) -> Access {
    match decision {
        Decision::Allow => Access::Allowed,
        Decision::Ask => Access::Ask,
        Decision::Deny => Access::Blocked,
        Decision::Unknown => Access::Unknown,
    }
}

pub fn differences(design: &Design<'_>, reopened: &Project, cancel: &Cancel) -> Result<Vec<Difference>, Msg> {
    // The project's own tools come from a server or plugin that is not part of the export.
    let offered: Vec<String> =
        design.names().filter(|name| !(design.target.is_built_in)(name)).map(str::to_owned).collect();
    let offering = Some(&offered).filter(|tools| !tools.is_empty()).and_then(|tools| reopened.policy.offering(tools));
    let policy = &**offering.as_ref().unwrap_or(&reopened.policy);
    let agents: BTreeSet<String> = policy.agents().into_iter().filter_map(|node| node.subject.agent).collect();
    let run = Run::cancelled_by(cancel).briefly();
    let mut found = Vec::new();
    // The sessions that the target cannot start: what they would have is beside the point.
    let mut unreached = BTreeSet::new();
    for seat in design.seats.iter().copied() {
        if cancel.is_cancelled() {
            return Err(msg!("export-cancelled"));
        }
        if (2..=seat.chain.len()).any(|length| unreached.contains(&seat.chain[..length])) {
            continue;
        }
        let chain: Vec<&str> = seat.chain.iter().map(|agent| design.id(agent)).collect();
        let subject = policy.resolve(&(design.target.subject)(&chain))?;
        let session = Session { design, policy, seat, tools: policy.tools(&subject), subject, run: &run };
        session.compare_tools(&mut found);
        for lost in session.compare_spawns(&agents, &mut found) {
            unreached.insert([&seat.chain[..], &[lost]].concat());
        }
    }
    found.sort_by_key(|difference| !difference.wider);
    Ok(found)
}

/// One session, in the source and in the target.
struct Session<'a> {
    design: &'a Design<'a>,
    policy: &'a dyn Policy,
    seat: &'a Seat,
    subject: Subject,
    tools: ToolSet,
    run: &'a Run,
}

impl Session<'_> {
    /// A tool list does not show an approval that a hook asks for, so such a call is tried.
    fn with_hooks(&self, listed: Access, tool: &str, input: Value) -> Access {
        let is_held = self.design.roles.get(&**self.seat.name()).is_some_and(|role| role.held.contains(tool));
        let asks = || self.policy.decide(&self.subject, &Call::new(tool, input), self.run).decision == Decision::Ask;
        if is_held && listed < Access::Ask && asks() { Access::Ask } else { listed }
    }

    fn compare_tools(&self, found: &mut Vec<Difference>) {
        let (design, seat) = (self.design, self.seat);
        let present = self.tools.among(self.tools.accesses.open().into_ones());
        let granted: BTreeMap<&str, Access> =
            present.map(|(name, state)| (&**name, self.with_hooks(state.access, name, Value::Null))).collect();
        let differ = |tool: &str, source, target| Difference::new(seat, About::Tool(tool.into()), source, target);
        for (name, got) in granted.iter().filter(|(name, _)| **name != design.target.spawn_tool) {
            let most = design.access(seat, name);
            if is_wider(*got, most) {
                found.push(differ(name, most, *got));
            }
        }
        for tool in &seat.tools {
            let wanted = if seat.held.contains(tool) { Access::Ask } else { Access::Allowed };
            let each =
                design.table.names_of(tool).iter().map(|name| granted.get(&**name).copied().unwrap_or(Access::Blocked));
            let got = each.max().unwrap_or(Access::Blocked);
            if got != wanted && !is_wider(got, wanted) {
                found.push(Difference { cause: design.why_withheld(seat, tool), ..differ(tool, wanted, got) });
            }
        }
        let open = |unbounded| if unbounded { Access::Allowed } else { Access::Blocked };
        if self.tools.unbounded != seat.unbounded {
            found.push(differ(UNNAMED, open(seat.unbounded), open(self.tools.unbounded)));
        }
    }

    /// Returns the subagents that the source can start and the target cannot.
    fn compare_spawns(&self, agents: &BTreeSet<String>, found: &mut Vec<Difference>) -> Vec<std::sync::Arc<str>> {
        let (target, seat) = (self.design.target, self.seat);
        let has_tool = self.tools.access(target.spawn_tool) != Access::Blocked;
        let access = |id: Option<&str>| match has_tool {
            true => {
                let listed = access_of(self.policy.spawn(&self.subject, id, self.run).decision);
                self.with_hooks(listed, target.spawn_tool, json!({ target.spawn_field: id }))
            }
            false => Access::Blocked,
        };
        let mut differ = |agent: &str, source, target| {
            found.extend((source != target).then(|| Difference::new(seat, About::Spawn(agent.into()), source, target)));
        };
        let mut lost = Vec::new();
        for agent in &seat.starts {
            let got = access(Some(self.design.id(agent)));
            differ(agent, if seat.start_is_held { Access::Ask } else { Access::Allowed }, got);
            lost.extend((got == Access::Blocked).then(|| agent.clone()));
        }
        if has_tool {
            let admitted: BTreeSet<&str> = seat.starts.iter().map(|agent| self.design.id(agent)).collect();
            let named: Option<BTreeSet<String>> = self.policy.spawn_targets(&self.subject).map(BTreeSet::from_iter);
            for id in named.as_ref().unwrap_or(agents).iter().filter(|id| !admitted.contains(id.as_str())) {
                differ(id, Access::Blocked, access(Some(id)));
            }
            differ(UNNAMED, Access::Blocked, access(None));
        }
        lost
    }
}

//! What each agent can do, through any tool and through the agents that it can reach.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::changes::describe_call;
use super::sessions::{self, Distinct, session_name};
use super::tool_uses::{OwnTool, uses};
use super::{Notes, Secrets};
use crate::analysis::Project;
use crate::model::{Access, Call, Cancel, Capability, LinkKind, Policy, Run, Subject, Tone, ToolSet, Use};
use crate::text::Msg;

const COUNT: usize = Capability::ALL.len();
/// The freest first. What is unknown may need no approval.
const FREEDOM: [Access; 5] = [Access::Allowed, Access::Conditional, Access::Unknown, Access::Ask, Access::Blocked];
/// How many agents of a long route are named.
const HOPS_SHOWN: usize = 4;

fn rank(access: Access) -> usize {
    FREEDOM.iter().position(|other| *other == access).unwrap_or_default()
}

/// No text in it holds a secret.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capabilities {
    /// The agent tree, then each other context in which an agent can do something else.
    pub agents: Vec<Reach>,
    pub own_tools: Vec<OwnTool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub subject: Subject,
    pub name: String,
    routes: [Option<Route>; COUNT],
}

/// The freest way to a capability, and of those the shortest.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub access: Access,
    /// The first few agents on the way, each with how it is reached.
    pub hops: Vec<(LinkKind, String)>,
    pub further_hops: usize,
    /// What the last agent does.
    pub means: Msg,
    /// Every tool with which it could.
    pub tools: Arc<[Arc<str>]>,
}

impl Route {
    fn direct(access: Access, means: Msg, tools: Arc<[Arc<str>]>) -> Self {
        Self { access, hops: Vec::new(), further_hops: 0, means, tools }
    }

    fn behind(&self, kind: LinkKind, agent: &str, access: Access) -> Self {
        let mut hops: Vec<_> = [(kind, agent.to_owned())].into_iter().chain(self.hops.iter().cloned()).collect();
        let further_hops = self.further_hops + hops.len().saturating_sub(HOPS_SHOWN);
        hops.truncate(HOPS_SHOWN);
        Self { access, hops, further_hops, means: self.means.clone(), tools: self.tools.clone() }
    }

    /// "starts builder → Bash {…}".
    pub fn describe(&self) -> Msg {
        let hop = |(kind, agent): &(LinkKind, String)| match kind {
            LinkKind::Spawn => msg!("route-spawn", agent = agent),
            LinkKind::Message => msg!("route-message", agent = agent),
        };
        let further = (self.further_hops > 0).then(|| msg!("route-further", count = self.further_hops));
        let others = Msg::names(self.tools.iter().skip(1));
        let means = match self.tools.len() {
            0 | 1 => self.means.clone(),
            _ => msg!("route-also", means = &self.means, tools = others),
        };
        let steps = self.hops.iter().map(hop).chain(further);
        steps.rev().fold(means, |next, first| msg!("change-shift", before = first, after = next))
    }
}

impl Reach {
    /// `None` if it cannot.
    pub fn route(&self, capability: Capability) -> Option<&Route> {
        self.routes[capability as usize].as_ref()
    }

    pub fn access(&self, capability: Capability) -> Access {
        self.route(capability).map_or(Access::Blocked, |route| route.access)
    }

    /// The flag for having private data, untrusted input and a way out together. It is muted if one needs approval.
    pub fn exposure(&self) -> Option<(Tone, Msg)> {
        use Capability::{PrivateData, ReachNetwork, ReadSecrets, SendMessages, UntrustedInput};
        let needs: [&[Capability]; 3] = [&[PrivateData, ReadSecrets], &[UntrustedInput], &[ReachNetwork, SendMessages]];
        let freest =
            |any: &[Capability]| any.iter().map(|capability| self.access(*capability)).min_by_key(|a| rank(*a));
        match needs.into_iter().filter_map(freest).max_by_key(|access| rank(*access))? {
            Access::Blocked => None,
            Access::Ask => Some((Tone::Muted, msg!("exposure-held"))),
            Access::Unknown => Some((Tone::Caution, msg!("exposure-possible"))),
            Access::Allowed | Access::Conditional => Some((Tone::Bad, msg!("exposure-open"))),
        }
    }
}

impl Capabilities {
    fn flagged(&self, tone: Tone) -> usize {
        let flagged = self.agents.iter().filter(|agent| agent.exposure().is_some_and(|(flag, _)| flag == tone));
        flagged.map(|agent| &agent.subject.agent).collect::<IndexSet<_>>().len()
    }

    pub fn tone(&self) -> Tone {
        [Tone::Bad, Tone::Caution].into_iter().find(|tone| self.flagged(*tone) > 0).unwrap_or(Tone::Good)
    }

    /// "2 agents have all three risks".
    pub fn summary(&self) -> Msg {
        match self.tone() {
            Tone::Caution => msg!("exposure-summary-possible", count = self.flagged(Tone::Caution)),
            _ => msg!("exposure-summary", count = self.flagged(Tone::Bad)),
        }
    }
}

pub fn capabilities(project: &Project, cancel: &Cancel) -> Capabilities {
    let (policy, notes) = (&*project.policy, Notes::of(&project.files));
    let (mut subjects, in_tree) = sessions::all(policy);
    let listed = subjects.len();
    let mut edges = Vec::new();
    for link in policy.links().into_iter().take_while(|_| !cancel.is_cancelled()) {
        let access = match link.kind {
            LinkKind::Spawn => policy.spawn(&link.from, link.to.agent.as_deref(), &Run::files_only()).decision.into(),
            LinkKind::Message => Access::Allowed,
        };
        if access != Access::Blocked {
            let [from, to] = [link.from, link.to].map(|subject| subjects.insert_full(subject).0);
            edges.push(Edge { from, to, kind: link.kind, access });
        }
    }
    let mut survey = Survey {
        policy,
        notes: &notes,
        secrets: Secrets::of(project),
        names: Arc::default(),
        ways: Vec::new(),
        tried: FxHashMap::default(),
    };
    let direct = |subject| if cancel.is_cancelled() { Default::default() } else { survey.direct(subject) };
    let mut routes: Vec<_> = subjects.iter().map(direct).collect();
    spread(&mut routes, &edges, &subjects);

    let mut distinct = Distinct::new(in_tree);
    let reach = |(subject, routes)| Reach { name: session_name(&subject), subject, routes };
    let reaches = subjects.into_iter().zip(routes).take(listed).map(reach).enumerate();
    let agents = reaches.filter(|(index, reach)| {
        distinct.admits(*index, &reach.subject, Capability::ALL.map(|capability| reach.access(capability)))
    });
    let own = survey.names.iter().filter(|tool| policy.uses(tool).is_none());
    Capabilities {
        agents: agents.map(|(_, reach)| reach).collect(),
        own_tools: own.map(|tool| OwnTool::named(tool, &notes)).collect(),
    }
}

/// A link that the evaluator lets through, between two indices into the sessions.
struct Edge {
    from: usize,
    to: usize,
    kind: LinkKind,
    access: Access,
}

/// Passes each capability back along the links, the freest routes first.
fn spread(routes: &mut [[Option<Route>; COUNT]], edges: &[Edge], subjects: &IndexSet<Subject>) {
    let mut incoming = vec![Vec::new(); routes.len()];
    for &Edge { from, to, kind, access } in edges {
        incoming[to].push((from, kind, access));
        let starting = &mut routes[from][Capability::StartAgents as usize];
        if kind == LinkKind::Spawn && starting.as_ref().is_none_or(|route| rank(access) < rank(route.access)) {
            *starting = Some(Route::direct(access, msg!("route-spawn", agent = subjects[to].name()), Arc::default()));
        }
    }
    for capability in 0..COUNT {
        let level = |routes: &[[Option<Route>; COUNT]], at: usize| routes[at][capability].as_ref().map(|r| r.access);
        for access in FREEDOM {
            let mut pending: VecDeque<usize> =
                (0..routes.len()).filter(|at| level(routes, *at) == Some(access)).collect();
            while let Some(to) = pending.pop_front() {
                for (from, kind, gate) in &incoming[to] {
                    let reached = std::cmp::max_by_key(access, *gate, |access| rank(*access));
                    if rank(reached) < rank(level(routes, *from).unwrap_or(Access::Blocked)) {
                        let onward = routes[to][capability].as_ref();
                        routes[*from][capability] =
                            onward.map(|route| route.behind(*kind, subjects[to].name(), reached));
                        pending.extend((reached == access).then_some(*from));
                    }
                }
            }
        }
    }
}

struct Survey<'a> {
    policy: &'a dyn Policy,
    notes: &'a Notes,
    secrets: Secrets,
    names: Arc<[Arc<str>]>,
    /// Each with the index of its tool in `names`.
    ways: Vec<(usize, Use)>,
    /// By stance and way: the freest input, and how free it is.
    tried: FxHashMap<String, FxHashMap<usize, (Access, usize)>>,
}

impl Survey<'_> {
    fn direct(&mut self, subject: &Subject) -> [Option<Route>; COUNT] {
        let set = self.policy.tools(subject);
        if !Arc::ptr_eq(&self.names, &set.names) {
            self.names = set.names.clone();
            let of_tool = |(at, tool): (usize, &Arc<str>)| {
                uses(self.policy, self.notes, tool).into_iter().map(move |way| (at, way))
            };
            self.ways = set.names.iter().enumerate().flat_map(of_tool).collect();
        }
        let stance = self.policy.stance(subject);
        let mut tried = stance.as_ref().and_then(|stance| self.tried.remove(stance)).unwrap_or_default();
        let mut open: [Vec<_>; COUNT] = Default::default();
        for (index, (tool, way)) in self.ways.iter().enumerate() {
            let (access, input) = match set.states[*tool].access {
                Access::Blocked => continue,
                access if way.inputs.is_empty() => (access, 0),
                _ => *tried.entry(index).or_insert_with(|| freest(self.policy, subject, &set.names[*tool], way)),
            };
            if access != Access::Blocked {
                open[way.capability as usize].push(((way.doubtful, rank(access)), *tool, way.inputs.get(input)));
            }
        }
        self.tried.extend(stance.map(|stance| (stance, tried)));
        let mut routes = open.map(|mut ways| {
            ways.sort_by_key(|(order, ..)| *order);
            let Some(&((doubtful, freedom), tool, input)) = ways.first() else { return unnamed(&set) };
            let mut means = describe_call(&Call::new(&*set.names[tool], input.cloned().unwrap_or_default()));
            self.secrets.scrub_message(&mut means);
            let tools: IndexSet<usize> = ways.iter().map(|(_, tool, _)| *tool).collect();
            let tools = tools.into_iter().map(|tool| set.names[tool].clone()).collect();
            Some(match doubtful {
                true => Route::direct(Access::Unknown, msg!("route-doubtful", call = means), tools),
                false => Route::direct(FREEDOM[freedom], means, tools),
            })
        });
        if self.policy.hears_strangers(subject) {
            let route = Route::direct(Access::Allowed, msg!("route-strangers"), Arc::default());
            routes[Capability::UntrustedInput as usize] = Some(route);
        }
        routes
    }
}

fn unnamed(set: &ToolSet) -> Option<Route> {
    set.unbounded.then(|| Route::direct(Access::Unknown, msg!("route-unnamed"), Arc::default()))
}

fn freest(policy: &dyn Policy, subject: &Subject, tool: &str, way: &Use) -> (Access, usize) {
    let mut best = (Access::Blocked, 0);
    for (index, input) in way.inputs.iter().enumerate() {
        let access = policy.decide(subject, &Call::new(tool, input.clone()), &Run::files_only()).decision.into();
        if access == Access::Allowed {
            return (access, index);
        }
        if rank(access) < rank(best.0) {
            best = (access, index);
        }
    }
    best
}

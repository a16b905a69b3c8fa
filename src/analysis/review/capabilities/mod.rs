//! What each agent can do, through any tool and through the agents that it can reach.

mod survey;
mod web;

use std::sync::Arc;

use indexmap::IndexSet;

use self::survey::Survey;
use self::web::Web;
use super::Notes;
use super::sessions::{self, Distinct, session_name};
use super::tool_uses::OwnTool;
use crate::analysis::Project;
use crate::model::{Access, Cancel, Capability, LinkKind, Subject, Tone};
use crate::text::Msg;

const COUNT: usize = Capability::ALL.len();
/// The freest first. What is unknown may need no approval.
const FREEDOM: [Access; 5] = [Access::Allowed, Access::Conditional, Access::Unknown, Access::Ask, Access::Blocked];
/// How many agents of a long route are named.
const HOPS_SHOWN: usize = 4;

/// One for each capability.
type Routes = [Option<Route>; COUNT];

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
    routes: Routes,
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
    let (subjects, in_tree) = sessions::all(policy);
    let listed = subjects.len();
    let mut survey = Survey::new(project, &notes);
    let mut web = Web::new(subjects);
    web.add(policy.links(), &mut survey, cancel);
    web.add(web.telling_links(policy), &mut survey, cancel);
    let Web { subjects, routes, .. } = web;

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

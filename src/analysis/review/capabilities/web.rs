//! What sessions can do through the sessions that they start or message.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexSet;

use super::survey::Survey;
use super::{COUNT, FREEDOM, Route, Routes, rank};
use crate::model::{Access, BroadLink, Cancel, Capability, Link, LinkKind, Policy, Run, Subject};

/// A link that the evaluator lets through, between two indices into the sessions.
struct Edge {
    from: usize,
    to: usize,
    kind: LinkKind,
    access: Access,
}

/// Sessions, the links between them, and the routes of each.
pub struct Web {
    pub subjects: IndexSet<Subject>,
    edges: Vec<Edge>,
    pub routes: Vec<Routes>,
}

impl Web {
    pub fn new(subjects: IndexSet<Subject>) -> Self {
        Self { subjects, edges: Vec::new(), routes: Vec::new() }
    }

    pub fn add(&mut self, links: Vec<Link>, survey: &mut Survey<'_>, cancel: &Cancel) {
        for link in links.into_iter().take_while(|_| !cancel.is_cancelled()) {
            let spawn = || survey.policy.spawn(&link.from, link.to.agent.as_deref(), &Run::decision_only());
            let access = if link.kind == LinkKind::Spawn { spawn().decision.into() } else { Access::Allowed };
            if access != Access::Blocked {
                let [from, to] = [link.from, link.to].map(|subject| self.subjects.insert_full(subject).0);
                self.edges.push(Edge { from, to, kind: link.kind, access });
            }
        }
        let direct = |subject| if cancel.is_cancelled() { Routes::default() } else { survey.direct(subject) };
        self.routes.extend(self.subjects[self.routes.len()..].iter().map(direct));
        spread(&mut self.routes, &self.edges, &self.subjects);
    }

    /// Where many agents can reach many, the links to the freest target for each capability.
    pub fn telling_links(&self, policy: &dyn Policy) -> Vec<Link> {
        let mut links = Vec::new();
        for BroadLink { kind, from, to, .. } in policy.broad_links() {
            let known = to
                .iter()
                .filter_map(|name| Some((name, &self.routes[self.subjects.get_index_of(&Subject::agent(name))?])));
            let known: Vec<_> = known.collect();
            let freedom =
                |route: &Option<Route>| route.as_ref().map_or((usize::MAX, 0), |it| (rank(it.access), it.hops.len()));
            let freest = |capability: usize| known.iter().min_by_key(|(_, routes)| freedom(&routes[capability]));
            let targets: IndexSet<&String> = (0..COUNT).filter_map(freest).map(|(name, _)| *name).collect();
            for (from, to) in from.iter().flat_map(|from| targets.iter().map(move |to| (from, to))) {
                let to = Subject { parent: (kind == LinkKind::Spawn).then(|| from.clone()), ..Subject::agent(to) };
                links.extend(policy.resolve(&to).ok().map(|to| Link {
                    kind,
                    from: Subject::agent(from),
                    to,
                    location: None,
                }));
            }
        }
        links
    }
}

/// Passes each capability back along the links, the freest routes first.
fn spread(routes: &mut [Routes], edges: &[Edge], subjects: &IndexSet<Subject>) {
    let mut incoming = vec![Vec::new(); routes.len()];
    for &Edge { from, to, kind, access } in edges {
        incoming[to].push((from, kind, access));
        let starting = &mut routes[from][Capability::StartAgents as usize];
        if kind == LinkKind::Spawn && starting.as_ref().is_none_or(|route| rank(access) < rank(route.access)) {
            *starting = Some(Route::direct(access, msg!("route-spawn", agent = subjects[to].name()), Arc::default()));
        }
    }
    for capability in 0..COUNT {
        let level = |routes: &[Routes], at: usize| routes[at][capability].as_ref().map(|r| r.access);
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

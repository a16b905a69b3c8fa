//! What one session can do with its own tools.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{COUNT, FREEDOM, Route, Routes, rank};
use crate::analysis::Project;
use crate::analysis::review::tool_uses::uses;
use crate::analysis::review::{Notes, Secrets, describe_call};
use crate::model::{Access, Call, Capability, Policy, Run, Subject, Use};

pub struct Survey<'a> {
    pub policy: &'a dyn Policy,
    notes: &'a Notes,
    secrets: Secrets,
    pub names: Arc<[Arc<str>]>,
    /// Each with the index of its tool in `names`.
    ways: Vec<(usize, Use)>,
    /// By stance and way: the freest input, and how free it is.
    tried: FxHashMap<String, FxHashMap<usize, (Access, usize)>>,
}

impl<'a> Survey<'a> {
    pub fn new(project: &'a Project, notes: &'a Notes) -> Self {
        let (names, ways, tried) = Default::default();
        Self { policy: &*project.policy, notes, secrets: Secrets::of(project), names, ways, tried }
    }

    pub fn direct(&mut self, subject: &Subject) -> Routes {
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
        let ways_of = |tool: usize| {
            let first = self.ways.partition_point(|(own, _)| *own < tool);
            (first..).zip(&self.ways[first..]).take_while(move |(_, (own, _))| *own == tool)
        };
        for (index, (tool, way)) in set.accesses.open().into_ones().flat_map(ways_of) {
            let (access, input) = match set.accesses.get(*tool) {
                access if way.inputs.is_empty() => (access, 0),
                _ => *tried.entry(index).or_insert_with(|| freest(self.policy, subject, &set.names[*tool], way)),
            };
            if access != Access::Blocked && !self.policy.rules_out(subject, &set.names[*tool], way.capability) {
                open[way.capability as usize].push(((way.doubtful, rank(access)), *tool, way.inputs.get(input)));
            }
        }
        self.tried.extend(stance.map(|stance| (stance, tried)));
        let unnamed = set.unbounded && !self.policy.knows_every_source();
        let unnamed = unnamed.then(|| Route::direct(Access::Unknown, msg!("route-unnamed"), Arc::default()));
        let mut routes = open.map(|mut ways| {
            ways.sort_by_key(|(order, ..)| *order);
            let Some(&((doubtful, freedom), tool, input)) = ways.first() else { return unnamed.clone() };
            let mut means = describe_call(&Call::new(&*set.names[tool], input.cloned().unwrap_or_default()));
            self.secrets.scrub_message(&mut means);
            let tools: IndexSet<usize> = ways.iter().map(|(_, tool, _)| *tool).collect();
            let tools = tools.into_iter().map(|tool| set.names[tool].clone()).collect();
            Some(match doubtful {
                true => Route::direct(
                    FREEDOM[freedom.max(rank(Access::Unknown))],
                    msg!("route-doubtful", call = means),
                    tools,
                ),
                false => Route::direct(FREEDOM[freedom], means, tools),
            })
        });
        if self.policy.hears_strangers(subject) {
            let route = Route::direct(Access::Allowed, msg!("route-strangers"), Arc::default());
            routes[Capability::UntrustedInput as usize] = Some(route);
            if subject.channel.is_some() {
                let reply = Route::direct(Access::Allowed, msg!("route-reply"), Arc::default());
                routes[Capability::SendMessages as usize] = Some(reply);
            }
        }
        routes
    }
}

fn freest(policy: &dyn Policy, subject: &Subject, tool: &str, way: &Use) -> (Access, usize) {
    let mut best = (Access::Blocked, 0);
    for (index, input) in way.inputs.iter().enumerate() {
        let access = policy.decide(subject, &Call::new(tool, input.clone()), &Run::decision_only()).decision.into();
        if access == Access::Allowed {
            return (access, index);
        }
        if rank(access) < rank(best.0) {
            best = (access, index);
        }
    }
    best
}

//! The hook chains as they are drawn, and the edit that moves a handler in one.

use super::review::Secrets;
use crate::model::{Effect, Event, Evidence, Flow, Handler, Hooks, Intent, OnFailure, Step, Subject};
use crate::text::Msg;

/// The step between priorities where there is room for it.
const GAP: i64 = 10;

/// A lifecycle, with the handlers that never fire set apart.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// Each with the handlers that fire.
    pub events: Vec<Event>,
    /// Each with the name of its event.
    pub dead: Vec<(String, Handler)>,
}

impl Board {
    pub fn of(hooks: &dyn Hooks) -> Self {
        let mut board = Self::default();
        for mut event in hooks.lifecycle() {
            let listed = event.handlers.len();
            let dead = event.handlers.extract_if(.., |handler| handler.dead.is_some());
            board.dead.extend(dead.map(|handler| (event.name.clone(), handler)));
            // An event with dead handlers alone may be one that the runtime does not have.
            if listed == 0 || !event.handlers.is_empty() || !event.guards.is_empty() {
                board.events.push(event);
            }
        }
        board
    }

    /// Without secrets. Drawings cut long names short, after which a secret could no longer be told.
    #[must_use]
    pub fn masked(mut self, secrets: &Secrets) -> Self {
        let live = self.events.iter_mut().flat_map(|event| &mut event.handlers);
        for handler in live.chain(self.dead.iter_mut().map(|(_, handler)| handler)) {
            handler.matcher.iter_mut().chain([&mut handler.name]).for_each(|text| *text = secrets.scrub(text));
            handler.dead.iter_mut().for_each(|why| secrets.scrub_message(why));
        }
        self
    }

    /// Only the handlers that apply to a session and, if one is named, a tool.
    #[must_use]
    pub fn narrowed(&self, hooks: &dyn Hooks, subject: &Subject, tool: Option<&str>) -> Self {
        let mut board = self.clone();
        for event in &mut board.events {
            event.handlers.retain(|handler| hooks.applies(handler, subject, tool));
        }
        board
    }

    /// The events at which something happens.
    pub fn busy(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|event| !event.handlers.is_empty() || !event.guards.is_empty())
    }

    /// Every handler with the name of its event, the dead ones last.
    pub fn handlers(&self) -> impl Iterator<Item = (&str, &Handler)> {
        let live = self.events.iter().flat_map(|event| event.handlers.iter().map(|handler| (&*event.name, handler)));
        live.chain(self.dead.iter().map(|(event, handler)| (&**event, handler)))
    }
}

impl Flow {
    pub fn label(self) -> Msg {
        match self {
            Self::Series => msg!("hook-flow-series"),
            Self::Parallel => msg!("hook-flow-parallel"),
            Self::FirstToClaim => msg!("hook-flow-claim"),
            Self::Void => msg!("hook-flow-void"),
        }
    }

    /// Its handlers run one after another.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Series | Self::FirstToClaim)
    }
}

impl OnFailure {
    pub fn label(self) -> Msg {
        match self {
            Self::GoesOn => msg!("hook-fails-open"),
            Self::Blocks => msg!("hook-fails-closed"),
        }
    }
}

impl Effect {
    /// What a handler did, in a word or two.
    pub fn outcome(self) -> Msg {
        match self {
            Self::Pass => msg!("hook-outcome-pass"),
            Self::Rewrite => msg!("hook-outcome-rewrite"),
            Self::Ask => msg!("hook-outcome-ask"),
            Self::Block => msg!("hook-outcome-block"),
            Self::FailOpen => msg!("hook-outcome-fail-open"),
            Self::Unknown => msg!("hook-outcome-unknown"),
            Self::NotReached => msg!("hook-outcome-not-reached"),
        }
    }
}

impl Step {
    /// Its outcome, marked if it was only assumed.
    pub fn outcome(&self) -> Msg {
        match self.evidence {
            Evidence::Assumed => msg!("hook-outcome-assumed", outcome = self.effect.outcome()),
            _ => self.effect.outcome(),
        }
    }
}

impl Event {
    /// The handlers that start together, group by group.
    pub fn stages(&self) -> impl Iterator<Item = &[Handler]> {
        self.handlers.chunk_by(|a, b| !self.flow.is_ordered() && a.stage == b.stage)
    }
}

/// A move within a chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub intent: Intent,
    pub priority: i64,
    /// The handlers that get another priority too, since no whole number was free.
    pub displaced: Vec<String>,
}

/// Puts the handler at `from` before the one that is now at `before`, or last if there is none there.
/// `Ok(None)` if it stands there already.
pub fn reorder(chain: &[Handler], from: usize, before: usize) -> Result<Option<Move>, Msg> {
    let Some(moved) = chain.get(from).filter(|_| before != from && before != from + 1) else { return Ok(None) };
    let others = |range: std::ops::Range<usize>| range.filter(|index| *index != from).map(|index| &chain[index]);
    let before = before.min(chain.len());
    let above: Vec<&Handler> = others(0..before).rev().collect();
    let below: Vec<&Handler> = others(before..chain.len()).collect();
    let plans = match (above.first().map(|it| priority(it)), below.first().map(|it| priority(it))) {
        (Some(high), Some(low)) if high.saturating_sub(low) > 1 => vec![vec![(moved, between(low, high))]],
        (high, low) => {
            let down = high.map(|high| push(moved, high, -GAP, &below));
            down.into_iter().chain(low.map(|low| push(moved, low, GAP, &above))).collect()
        }
    };
    let edit = |plan: Vec<(&Handler, i64)>| {
        let set =
            |(handler, value): &(&Handler, i64)| Some(Intent::Set(handler.priority_key.clone()?, (*value).into()));
        Some(Move {
            intent: Intent::All(plan.iter().map(set).collect::<Option<_>>()?),
            priority: plan[0].1,
            displaced: plan[1..].iter().map(|(handler, _)| handler.name.clone()).collect(),
        })
    };
    let smallest = plans.into_iter().filter_map(edit).min_by_key(|plan| plan.displaced.len());
    smallest.map(Some).ok_or_else(|| msg!("hook-cannot-move", hook = &moved.name))
}

fn priority(handler: &Handler) -> i64 {
    handler.priority.unwrap_or_default()
}

/// The middle, as a round number if that still leaves a gap on both sides.
fn between(low: i64, high: i64) -> i64 {
    let middle = low.midpoint(high);
    let rounded = [GAP, GAP / 2].map(|step| middle.div_euclid(step) * step);
    rounded.into_iter().find(|value| value.saturating_sub(low) >= GAP / 2).unwrap_or(middle)
}

/// Sets `moved` one step from `start`, and each of `rest` a step further until one is already out of the way.
fn push<'a>(moved: &'a Handler, start: i64, step: i64, rest: &[&'a Handler]) -> Vec<(&'a Handler, i64)> {
    let mut value = start.saturating_add(step);
    let mut plan = vec![(moved, value)];
    for &handler in rest {
        if priority(handler).saturating_sub(value).signum() == step.signum() {
            break;
        }
        value = value.saturating_add(step);
        plan.push((handler, value));
    }
    plan
}

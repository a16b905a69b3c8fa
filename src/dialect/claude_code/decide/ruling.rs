//! What one check says of a call, and which of several has the last word.

use crate::dialect::claude_code::rules::{List, Rule};
use crate::model::{Decision, Effect, Step};
use crate::text::Msg;

/// The runtime's order: the first that answers wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A deny rule on a file tool's target, which comes before the hooks.
    PathDeny,
    Deny,
    AskRule,
    Safety,
    Hook,
    /// Nothing allows it, which a hook, the mode or a whole-tool allow can still change.
    Default,
    Allowed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Rule,
    Hook,
    AgentTools,
    Mode,
    Default,
}

impl Cause {
    pub fn id(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Hook => "hook",
            Self::AgentTools => "agent-tools",
            Self::Mode => "mode",
            Self::Default => "default",
        }
    }
}

#[derive(Clone)]
pub struct Ruling<'a> {
    pub decision: Decision,
    pub rank: Rank,
    pub cause: Cause,
    pub why: Msg,
    pub rule: Option<&'a Rule>,
}

impl<'a> Ruling<'a> {
    pub fn new(decision: Decision, rank: Rank, cause: Cause, why: Msg) -> Self {
        Self { decision, rank, cause, why, rule: None }
    }

    pub fn by_rule(rule: &'a Rule) -> Self {
        let (rank, id) = match rule.list {
            List::Deny => (Rank::Deny, "cc-by-deny"),
            List::Ask => (Rank::AskRule, "cc-by-ask"),
            List::Allow => (Rank::Allowed, "cc-by-allow"),
        };
        Self { rule: Some(rule), ..Self::new(rule.list.decision(), rank, Cause::Rule, msg!(id, rule = &rule.text)) }
    }

    pub fn safety(why: Msg) -> Self {
        Self::new(Decision::Ask, Rank::Safety, Cause::Default, why)
    }

    pub fn asks(why: Msg) -> Self {
        Self::new(Decision::Ask, Rank::Default, Cause::Default, why)
    }

    pub fn no_rule() -> Self {
        Self::asks(msg!("cc-no-rule"))
    }

    pub fn unknown(why: Msg) -> Self {
        Self::new(Decision::Unknown, Rank::Default, Cause::Default, why)
    }

    pub fn allows(cause: Cause, why: Msg) -> Self {
        Self::new(Decision::Allow, Rank::Allowed, cause, why)
    }

    /// The lowest among a call's parts decides the call.
    pub fn weight(&self) -> (usize, Rank) {
        let order = [Decision::Deny, Decision::Ask, Decision::Unknown, Decision::Allow];
        (order.iter().take_while(|decision| **decision != self.decision).count(), self.rank)
    }

    pub fn effect(&self) -> Effect {
        match self.decision {
            Decision::Allow => Effect::Pass,
            Decision::Ask => Effect::Ask,
            Decision::Deny => Effect::Block,
            Decision::Unknown => Effect::Unknown,
        }
    }
}

/// One command of a line, or the target of any other tool.
pub struct Part<'a> {
    pub name: Msg,
    pub ruling: Ruling<'a>,
    /// Why the runtime might stop it even if it is allowed here.
    pub doubt: Option<Msg>,
}

impl<'a> Part<'a> {
    pub fn new(name: Msg, ruling: Ruling<'a>) -> Self {
        Self { name, ruling, doubt: None }
    }

    pub fn step(&self) -> Step {
        let step = Step::new(msg!("cc-stage-rules"), self.name.clone(), self.ruling.effect(), self.ruling.why.clone());
        match self.ruling.rule {
            Some(rule) => rule.cited(step),
            None => step,
        }
    }
}

impl Rule {
    pub fn cited(&self, step: Step) -> Step {
        step.by_rule(&*self.text).in_layer(self.scope.layer()).at(self.location.clone())
    }
}

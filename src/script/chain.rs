//! Takes one event through its handlers, by a dialect's rules.

use serde_json::{Value, json};

use super::session::{Call, MOMENTS, Reply, Session, Setting};
use super::{Hook, Scripts};
use crate::model::{Assumption, Chain, Decision, Dependency, Effect, Evidence, Fired, Flow, OnFailure, Run, Step};
use crate::text::Msg;
use crate::workspace::Location;

/// How a dialect feeds one event's handlers and merges what they return.
pub trait Rules: Clone {
    /// What the next handler is called with: objects, the event's data first.
    fn arguments(&self) -> Vec<Value>;

    /// The event's data with the results so far.
    fn data(&self) -> Value;

    /// Takes a handler's result; `None` stands for `undefined`.
    fn merge(&mut self, result: Option<&Value>) -> Ruling;

    /// Whether a handler sees what the earlier ones returned.
    fn passes_results_on(&self) -> bool;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    GoOn,
    Ask(Option<String>),
    Block(Option<String>),
    /// The event is dealt with, and the later handlers are not called.
    Claim,
}

/// A handler that applies to the firing.
pub struct Link<'a> {
    pub hook: &'a Hook,
    pub on_failure: OnFailure,
    pub timeout_ms: Option<u64>,
}

/// One firing of an event.
pub struct Stage<'a> {
    pub event: &'a str,
    pub flow: Flow,
    pub can_block: bool,
    /// The runtime does not wait for a promise.
    pub sync: bool,
    /// The fields that the runtime would pass and the studio cannot know. A handler that reads one is not judged.
    pub unknown: &'a [&'a str],
    pub links: Vec<Link<'a>>,
    /// The scripts that the runtime loads and whose hooks are not known.
    pub opaque: Vec<usize>,
}

impl Scripts {
    pub fn fire(&self, stage: &Stage<'_>, rules: &impl Rules, run: &Run) -> Chain {
        let pass = |moment| Pass::new(self, stage, rules.clone(), run, moment).through();
        let (mut chain, varying) = pass(0);
        if let Some(hook) = varying.filter(|_| stage.can_block)
            && (1..MOMENTS.len()).any(|moment| pass(moment).0.decision != chain.decision)
        {
            chain.depends_on.push(depends(hook, msg!("hook-unless-moment", hook = &hook.name)));
        }
        if stage.can_block && (chain.decision != Decision::Deny || rules.passes_results_on()) {
            chain.depends_on.extend(stage.opaque.iter().map(|script| {
                let file = &self.entries[*script].file;
                let unless = msg!("hook-unless-opaque", file = file);
                Dependency { name: file.to_string(), unless, location: Some(Location::start_of(file.clone())) }
            }));
        }
        chain
    }
}

/// An event's data with the fields of `over`, if that is an object.
pub fn overlaid(mut data: Value, over: &Value) -> Value {
    if let (Some(data), Some(over)) = (data.as_object_mut(), over.as_object()) {
        data.extend(over.clone());
    }
    data
}

/// A chain as the answer to a query.
pub fn fired(chain: Chain) -> Fired {
    let called = || chain.steps.iter().filter(|step| step.effect != Effect::NotReached);
    let fields = [
        ("order", json!(Vec::from_iter(called().map(|step| &step.name)))),
        ("blockedBy", json!(called().find(|step| step.effect == Effect::Block).map(|step| &step.name))),
        ("decision", json!(chain.decision)),
        ("depends_on", json!(chain.depends_on)),
        ("data", chain.data),
    ];
    Fired { trace: chain.steps, fields: fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect() }
}

fn depends(hook: &Hook, unless: Msg) -> Dependency {
    Dependency { name: hook.name.clone(), unless, location: Some(hook.location.clone()) }
}

struct Pass<'a, R> {
    scripts: &'a Scripts,
    stage: &'a Stage<'a>,
    run: &'a Run,
    rules: R,
    session: Session<'a>,
    chain: Chain,
    ended: bool,
    unrun: Vec<&'a Hook>,
    /// The last handler that looked at the clock or drew a number.
    varying: Option<&'a Hook>,
}

impl<'a, R: Rules> Pass<'a, R> {
    fn new(scripts: &'a Scripts, stage: &'a Stage<'a>, rules: R, run: &'a Run, moment: usize) -> Self {
        let setting = Setting { scripts, cancel: &run.cancel, moment, sync: stage.sync, unknown: stage.unknown };
        let (session, chain) = (Session::new(setting), Chain::untouched(rules.data()));
        Self { scripts, stage, run, rules, session, chain, ended: false, unrun: Vec::new(), varying: None }
    }

    fn through(mut self) -> (Chain, Option<&'a Hook>) {
        let (mut links, mut sweeps) = (&self.stage.links[..], true);
        while let Some((link, later)) = links.split_first().filter(|_| !self.ended) {
            let args = self.rules.arguments();
            let before = args.first().cloned();
            let (evidence, (effect, detail)) = self.take(link, args);
            // One handler that has nothing to say is often followed by many.
            let is_silent = sweeps && evidence == Evidence::Observed && detail == self.silence();
            self.record(link, evidence, effect, detail, before);
            let silent = if is_silent { self.silent(later) } else { Some(0) };
            sweeps &= silent.is_some();
            let passed;
            (passed, links) = later.split_at(silent.unwrap_or_default().min(later.len()));
            for link in passed.iter().take_while(|_| !self.run.brief) {
                let before = self.rules.arguments().into_iter().next();
                self.record(link, Evidence::Observed, Effect::Pass, self.silence(), before);
            }
        }
        for link in links.iter().take_while(|_| !self.run.brief) {
            self.record(link, Evidence::Rule, Effect::NotReached, msg!("hook-step-not-reached"), None);
        }
        for hook in self.unrun.iter().filter(|_| self.stage.flow != Flow::Void) {
            let unless = match (self.chain.decision, self.stage.can_block) {
                (Decision::Deny, _) if !self.rules.passes_results_on() => continue,
                (Decision::Deny, _) | (_, false) => msg!("hook-unless-changes", hook = &hook.name),
                _ => msg!("hook-unless-blocks", hook = &hook.name),
            };
            self.chain.depends_on.push(depends(hook, unless));
        }
        (self.chain, self.varying)
    }

    fn record(&mut self, link: &Link<'_>, evidence: Evidence, effect: Effect, detail: Msg, before: Option<Value>) {
        let hook = link.hook;
        let step = Step::new(Msg::verbatim(self.stage.event), Msg::verbatim(&*hook.name), effect, detail);
        let after = (!matches!(effect, Effect::Unknown | Effect::NotReached)).then(|| self.chain.data.clone());
        let step = Step { evidence, handler: Some(hook.id.clone()), before, after, ..step.at(hook.location.clone()) };
        self.chain.steps.push(step);
    }

    /// What is said of a handler that returns nothing and does nothing.
    fn silence(&self) -> Msg {
        if self.stage.flow == Flow::Void { msg!("hook-step-ran") } else { msg!("hook-step-passed") }
    }

    fn silent(&self, links: &'a [Link<'a>]) -> Option<usize> {
        let runs = |hook: &&Hook| self.assumed(hook).is_none() && self.scripts.unrunnable(hook).is_none();
        let takes_empty = self.stage.flow != Flow::Void && self.rules.clone().merge(Some(&json!({}))) == Ruling::GoOn;
        self.session.silent(links.iter().map(|link| link.hook).take_while(runs), &self.rules.arguments(), takes_empty)
    }

    fn assumed(&self, hook: &Hook) -> Option<Assumption> {
        self.run.assume.get(&hook.id).or_else(|| self.run.assume.get(&hook.name)).copied()
    }

    fn take(&mut self, link: &Link<'a>, args: Vec<Value>) -> (Evidence, (Effect, Msg)) {
        let hook = link.hook;
        if let Some(assumed) = self.assumed(hook) {
            return (Evidence::Assumed, self.assume(link, assumed));
        }
        let skipped = || self.run.skip_scripts.then(|| msg!("hook-halt-skipped"));
        let why = match self.scripts.unrunnable(hook).or_else(skipped) {
            Some(why) => why,
            None => match &*self.session.call(Call { hook, args, timeout_ms: link.timeout_ms }) {
                Ok(reply) => return (Evidence::Observed, self.observe(link, reply)),
                Err(halt) => halt.message(),
            },
        };
        self.unrun.push(hook);
        (Evidence::Rule, (Effect::Unknown, why))
    }

    fn assume(&mut self, link: &Link<'_>, assumed: Assumption) -> (Effect, Msg) {
        match assumed {
            Assumption::Pass => (Effect::Pass, msg!("hook-assumed-pass")),
            Assumption::Block if self.stage.flow == Flow::FirstToClaim => {
                self.ended = true;
                (Effect::Rewrite, msg!("hook-assumed-claim"))
            }
            Assumption::Block if self.stage.can_block => {
                self.block(None);
                (Effect::Block, msg!("hook-assumed-block"))
            }
            Assumption::Block => (Effect::Pass, msg!("hook-assumed-block-ignored")),
            Assumption::Throw => self.fail(link, msg!("hook-assumed-throw")),
            Assumption::Timeout => self.fail(link, msg!("hook-assumed-timeout")),
        }
    }

    fn observe(&mut self, link: &Link<'a>, reply: &Reply) -> (Effect, Msg) {
        if reply.varies {
            self.varying = Some(link.hook);
        }
        // A real call has input, so a guard that only trips over its absence has not been seen to block.
        let tripped = reply.threw.as_ref().is_some_and(|error| error.starts_with("TypeError"));
        if tripped && link.on_failure == OnFailure::Blocks && self.chain.data["params"] == json!({}) {
            self.chain.depends_on.push(depends(link.hook, msg!("hook-unless-input", hook = &link.hook.name)));
        }
        let (effect, detail) = match &reply.threw {
            Some(error) => self.fail(link, msg!("hook-step-threw", error = error)),
            None if reply.pending => self.fail(link, msg!("hook-step-timed-out", ms = link.timeout_ms.unwrap_or(0))),
            None if reply.late => (Effect::Pass, msg!("hook-step-late")),
            None => self.merge(reply),
        };
        match reply.logs.as_slice() {
            [] => (effect, detail),
            logs => (effect, msg!("hook-step-logged", detail = detail, log = logs.join(" · "))),
        }
    }

    fn merge(&mut self, reply: &Reply) -> (Effect, Msg) {
        let result = reply.returned.first();
        if self.stage.flow == Flow::Void {
            let tried = reply.mutated || result.is_some_and(Value::is_object);
            return (Effect::Pass, if tried { msg!("hook-step-ignored") } else { self.silence() });
        }
        let ruling = self.rules.merge(result);
        let before = std::mem::replace(&mut self.chain.data, self.rules.data());
        let fields = self.chain.data.as_object().into_iter().flatten();
        let changed: Vec<&String> =
            fields.filter(|(field, value)| before.get(field) != Some(value)).map(|(field, _)| field).collect();
        let with = |reason: &Option<String>, id: &'static str| {
            reason.as_ref().map_or(msg!(id), |reason| msg!(format!("{id}-because"), reason = reason))
        };
        match ruling {
            Ruling::Block(reason) => {
                let detail = with(&reason, "hook-step-blocked");
                self.block(reason);
                (Effect::Block, detail)
            }
            Ruling::Ask(reason) => {
                let detail = with(&reason, "hook-step-asked");
                (self.chain.decision, self.chain.reason) = (Decision::Ask, reason);
                (Effect::Ask, detail)
            }
            Ruling::Claim => {
                self.ended = true;
                (Effect::Rewrite, msg!("hook-step-claimed"))
            }
            Ruling::GoOn if !changed.is_empty() => {
                (Effect::Rewrite, msg!("hook-step-changed", fields = Msg::names(changed)))
            }
            Ruling::GoOn if reply.mutated => (Effect::Pass, msg!("hook-step-mutated")),
            Ruling::GoOn => (Effect::Pass, self.silence()),
        }
    }

    fn fail(&mut self, link: &Link<'_>, failure: Msg) -> (Effect, Msg) {
        match link.on_failure {
            OnFailure::GoesOn => (Effect::FailOpen, msg!("hook-step-fails-open", failure = failure)),
            OnFailure::Blocks => {
                self.block(Some(format!("hook {} failed", link.hook.name)));
                (Effect::Block, msg!("hook-step-fails-closed", failure = failure))
            }
        }
    }

    fn block(&mut self, reason: Option<String>) {
        (self.chain.decision, self.chain.reason, self.ended) = (Decision::Deny, reason, true);
    }
}

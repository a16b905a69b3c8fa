//! The steps of one call or request, and the verdict that follows from them.

use super::config::{Node, Read};
use crate::model::{Decision, Dependency, Effect, Step, Verdict};
use crate::text::Msg;

#[derive(Default)]
pub struct Ruling {
    pub trace: Vec<Step>,
    pub depends_on: Vec<Dependency>,
}

/// A step of the runtime's own checks. Its stage is the message `oc-at-STAGE`, and its name the setting.
pub fn check(stage: &str, setting: &str, effect: Effect, detail: Msg, cause: Option<&Node>) -> Step {
    Step::new(msg!(format!("oc-at-{stage}")), Msg::verbatim(setting), effect, detail).at(cause.place())
}

pub fn pass_if(passes: bool) -> Effect {
    if passes { Effect::Pass } else { Effect::Block }
}

impl Ruling {
    /// Adds a step, and tells whether the call goes on.
    pub fn step(&mut self, step: Step) -> bool {
        let goes_on = step.effect != Effect::Block;
        self.trace.push(step);
        goes_on
    }

    pub fn unless(&mut self, name: &str, unless: Msg, cause: Option<&Node>) {
        if !self.depends_on.iter().any(|known| known.name == name) {
            self.depends_on.push(Dependency { name: name.to_owned(), unless, location: cause.place() });
        }
    }

    /// Notes a variable without a value, if the node holds one.
    pub fn reads(&mut self, node: Option<&Node>) {
        if let Some(name) = node.string().and_then(|text| text.unset.as_ref()) {
            self.unless(name, msg!("oc-unless-variable", name = name), node);
        }
    }

    fn settling(&self) -> Option<(Decision, &Step)> {
        let order =
            [(Effect::Block, Decision::Deny), (Effect::Unknown, Decision::Unknown), (Effect::Ask, Decision::Ask)];
        // A hook that was not run is a dependency of the verdict, and does not settle it.
        let settles =
            |step: &&Step, effect| step.effect == effect && (effect != Effect::Unknown || step.handler.is_none());
        order
            .into_iter()
            .find_map(|(effect, decision)| Some((decision, self.trace.iter().find(|step| settles(step, effect))?)))
    }

    pub fn decision(&self) -> Decision {
        self.settling().map_or(Decision::Allow, |(decision, _)| decision)
    }

    /// `allowed` is the summary if no step stops the call.
    pub fn verdict(self, allowed: Msg) -> Verdict {
        let (decision, summary, hook) = match self.settling() {
            None => (Decision::Allow, allowed, None),
            Some((decision, step)) => {
                let hook = match &step.stage {
                    Msg::Translated { id, .. } => id.trim_start_matches("oc-at-").to_owned(),
                    Msg::Verbatim(event) => event.to_string(),
                };
                (decision, step.detail.clone(), Some(hook))
            }
        };
        Verdict { decision, summary, hook, depends_on: self.depends_on, trace: self.trace, ..Verdict::default() }
    }
}

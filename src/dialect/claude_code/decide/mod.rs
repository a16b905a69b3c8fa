//! The decision on one call, in the runtime's order.

mod matching;
mod ruling;
mod targets;

use serde_json::Value;

pub use self::matching::call_on;
pub use self::ruling::{Cause, Part, Rank, Ruling};
pub use self::targets::{host_of, target};
use super::ClaudeCode;
use super::catalog::{CATALOG, governor, main_field};
use super::hooks::{Answer, Moment};
use super::rules::List;
use super::session::{Mode, Session};
use super::tools::Withheld;
use crate::model::{Call, Decision, Dependency, Effect, Layer, Run, Step, Verdict};
use crate::text::Msg;

/// A verdict that is being put together.
#[derive(Default)]
struct Draft {
    trace: Vec<Step>,
    depends_on: Vec<Dependency>,
}

impl Draft {
    fn finish(self, ruling: Ruling<'_>, event: Option<&str>) -> Verdict {
        let by = (ruling.decision != Decision::Unknown).then(|| ("by".to_owned(), Value::from(ruling.cause.id())));
        Verdict {
            decision: ruling.decision,
            summary: ruling.why,
            hook: event.map(str::to_owned),
            depends_on: self.depends_on,
            trace: self.trace,
            fields: by.into_iter().collect(),
        }
    }
}

impl ClaudeCode {
    pub(super) fn decide_call(&self, session: &Session<'_>, call: &Call, run: &Run) -> Verdict {
        let mut call = Call::new(CATALOG.canonical(&call.tool), call.input.clone());
        let mut draft = Draft::default();
        if let Some(ruling) = self.offer(session, &call, &mut draft) {
            return draft.finish(ruling, None);
        }
        let mut parts = self.judge(session, &call);
        let denied_path = parts.iter().find(|part| part.ruling.rank == Rank::PathDeny);
        if let Some(part) = denied_path {
            draft.trace.push(part.step());
            return draft.finish(part.ruling.clone(), None);
        }
        let mut before = self.run_event(session, &Moment::of_call("PreToolUse", &call), run);
        draft.trace.append(&mut before.steps);
        draft.depends_on.extend(before.race.take());
        if let Some(ruling) = before.ruling().filter(|ruling| ruling.decision == Decision::Deny) {
            return draft.finish(ruling, Some("PreToolUse"));
        }
        if let Some(input) = before.input.take() {
            call.input = input;
            parts = self.judge(session, &call);
        }
        let ruling = self.settle(session, &call, parts, before.ruling(), &mut draft);
        let event = (ruling.cause == Cause::Hook && ruling.decision == Decision::Ask).then_some("PreToolUse");
        let ruling = self.apply_mode(session, &call.tool, ruling, &mut draft);
        self.note_unrun(&before, &ruling, &mut draft);
        if ruling.decision != Decision::Ask {
            return draft.finish(ruling, None);
        }
        let mut request = self.run_event(session, &Moment::of_call("PermissionRequest", &call), run);
        draft.trace.append(&mut request.steps);
        self.note_unrun(&request, &ruling, &mut draft);
        match request.ruling() {
            Some(answered) => {
                let event = (answered.decision == Decision::Deny).then_some("PermissionRequest");
                draft.finish(answered, event)
            }
            None => draft.finish(ruling, event),
        }
    }

    /// Why the call goes no further, if the session does not have the tool.
    fn offer(&self, session: &Session<'_>, call: &Call, draft: &mut Draft) -> Option<Ruling<'_>> {
        let tool = call.tool.as_str();
        let removed = self.removing_rules(tool).first().copied().filter(|_| !self.asks_for_search(session, tool));
        let step = |effect, detail| Step::new(msg!("cc-stage-tools"), Msg::verbatim(tool), effect, detail);
        if let Some(rule) = removed {
            let why = msg!("cc-removed-by-rule", tool = tool, rule = &rule.text);
            draft.trace.push(rule.cited(step(Effect::Block, why.clone())));
            return Some(Ruling { why, ..Ruling::by_rule(rule) });
        }
        let mut location = session.agent.and_then(|agent| agent.location());
        let why = match self.withheld(session, tool) {
            Some(withheld) => {
                if let Withheld::Disallowed(entry) = &withheld {
                    location.clone_from(&entry.location);
                }
                Some(withheld.describe(tool))
            }
            None => self.not_spawnable(session, call),
        };
        let (effect, detail) =
            why.clone().map_or((Effect::Pass, msg!("cc-offered", tool = tool)), |why| (Effect::Block, why));
        draft.trace.push(step(effect, detail).in_layer(Layer::Right).at(location));
        why.map(|why| Ruling::new(Decision::Deny, Rank::Deny, Cause::AgentTools, why))
    }

    /// The call's parts, each with what rules and built-in checks make of it.
    fn judge(&self, session: &Session<'_>, call: &Call) -> Vec<Part<'_>> {
        let tool = call.tool.as_str();
        let mut parts = self.judge_target(session, call);
        let has_fields =
            call.input.as_object().is_some_and(|input| input.keys().any(|key| Some(&**key) != main_field(tool)));
        for list in [List::Ask, List::Deny] {
            let scoped = if has_fields { self.book.scoped(list, tool) } else { &[] };
            let by_field = || scoped.iter().map(AsRef::as_ref).find(|rule| rule.matches_parameter(&call.input));
            if let Some(rule) = self.whole_rule(list, tool).or_else(by_field) {
                let mut ruling = Ruling::by_rule(rule);
                if list == List::Deny && &*rule.tool == "Read" && rule.is_whole() {
                    ruling.rank = Rank::PathDeny;
                }
                parts.insert(0, Part::new(Msg::verbatim(tool), ruling));
            }
        }
        parts
    }

    /// Lets a hook's verdict, the mode or a whole-tool allow answer for each part that nothing stricter caught.
    fn settle<'a>(
        &'a self,
        session: &Session<'_>,
        call: &Call,
        mut parts: Vec<Part<'a>>,
        hook: Option<Ruling<'a>>,
        draft: &mut Draft,
    ) -> Ruling<'a> {
        let bypass = (session.mode == Mode::Bypass).then(|| Ruling::allows(Cause::Mode, msg!("cc-mode-bypass")));
        let blanket = hook.or(bypass).or_else(|| self.whole_rule(List::Allow, &call.tool).map(Ruling::by_rule));
        for part in &mut parts {
            if let Some(blanket) = blanket.as_ref().filter(|_| part.ruling.rank >= Rank::Default) {
                part.ruling = blanket.clone();
            }
            if let Some(doubt) = part.doubt.take().filter(|_| part.ruling.decision == Decision::Allow) {
                part.ruling = Ruling::unknown(doubt);
            }
        }
        let winner = parts.iter().min_by_key(|part| part.ruling.weight());
        let winner = winner.map_or_else(Ruling::no_rule, |part| part.ruling.clone());
        for part in &parts {
            let mut step = part.step();
            // A part that merely lacks a rule is not why the line asks when a rule or a check caught another.
            if part.ruling.decision == winner.decision && part.ruling.rank > winner.rank && step.effect == Effect::Ask {
                step.effect = Effect::NotReached;
            }
            draft.trace.push(step);
        }
        winner
    }

    /// What becomes of a prompt where no person is asked.
    fn apply_mode<'a>(&self, session: &Session<'_>, tool: &str, ruling: Ruling<'a>, draft: &mut Draft) -> Ruling<'a> {
        if ruling.decision != Decision::Ask || ruling.cause == Cause::Hook {
            return ruling;
        }
        let is_open = ruling.rank == Rank::Default;
        let in_sandbox = governor(tool) == "Bash" && self.sandbox_skips_prompts();
        let outcome = if in_sandbox
            && (is_open || ruling.cause == Cause::Rule && ruling.rule.is_some_and(|rule| rule.is_whole()))
        {
            Ruling::unknown(msg!("cc-mode-sandbox"))
        } else if ruling.cause == Cause::Default && self.uses_classifier(session) {
            Ruling::unknown(msg!("cc-mode-classifier", mode = session.mode.id()))
        } else if session.never_asks {
            let why = msg!("cc-mode-never-asks", why = &ruling.why);
            Ruling::new(Decision::Deny, ruling.rank, Cause::Mode, why)
        } else {
            return ruling;
        };
        let step =
            Step::new(msg!("cc-stage-mode"), Msg::verbatim(session.mode.id()), outcome.effect(), outcome.why.clone());
        draft.trace.push(step.at(session.mode_at.clone()));
        outcome
    }

    /// Lists the hooks that were not run and could still change the ruling.
    fn note_unrun(&self, answer: &Answer<'_>, ruling: &Ruling<'_>, draft: &mut Draft) {
        for hook in &answer.unrun {
            let unless = match ruling.decision {
                Decision::Allow => msg!("cc-unless-blocks", hook = &hook.name),
                Decision::Ask | Decision::Unknown => msg!("cc-unless-answers", hook = &hook.name),
                Decision::Deny if hook.asks_a_model() => continue,
                Decision::Deny if ruling.cause == Cause::Mode => msg!("cc-unless-answers", hook = &hook.name),
                Decision::Deny if self.may_rewrite(hook) => msg!("cc-unless-rewrites", hook = &hook.name),
                Decision::Deny => continue,
            };
            draft.depends_on.push(Dependency {
                name: hook.name.clone(),
                unless,
                location: Some(hook.location.clone()),
            });
        }
    }
}

//! A call or an event, sent through the hooks as it is typed.

use std::sync::Arc;

use eframe::egui::Ui;
use serde_json::Value;

use super::Listing;
use super::answer::{Answer, Assumptions, Question};
use crate::analysis::scenarios::Saved;
use crate::model::{Action, Call, Effect, Event, Firing, Handler, Run, Step, Tone, Verdict};
use crate::text::Msg;
use crate::ui::kit::{self, Icon, Mark, Memo, tr};
use crate::ui::{Cx, Request, send};

#[derive(Default)]
pub struct Trial {
    /// Without one, a whole tool call is judged.
    event: Option<String>,
    tool: String,
    /// The tool that was filled in for the user.
    offered: Option<Arc<str>>,
    input: String,
    pub assume: Assumptions,
    example: Memo<(u64, String), Option<Value>>,
    asked: Option<Asked>,
    refusal: Option<Msg>,
    answer: Answer<Asked>,
    outcome: Option<Arc<Outcome>>,
}

#[derive(Clone, PartialEq)]
struct Asked {
    stamp: u64,
    event: Option<String>,
    call: Call,
    assume: Assumptions,
}

struct Outcome {
    /// `None` for an event.
    verdict: Option<Verdict>,
    steps: Vec<Step>,
}

impl Question for Asked {
    type Answer = Arc<Outcome>;

    fn prepare(&self, cx: &Cx) -> impl FnOnce(Run) -> Arc<Outcome> + Send + 'static + use<> {
        let (policy, subject) = (cx.project.policy.clone(), cx.subject.clone());
        let Self { event, call, assume, .. } = self.clone();
        move |run| {
            let run = &Run { assume, ..run };
            let (verdict, mut steps) = match event {
                Some(event) => {
                    let tool = policy.concerns_a_call(&event).then_some(call.tool);
                    (None, policy.fire(&subject, &Firing { event, tool, input: call.input }, run).trace)
                }
                None => {
                    let mut verdict = policy.decide(&subject, &call, run);
                    let steps = std::mem::take(&mut verdict.trace);
                    (Some(verdict), steps)
                }
            };
            steps.retain(|step| step.handler.is_some());
            Arc::new(Outcome { verdict, steps })
        }
    }
}

impl Outcome {
    fn headline(&self) -> (Mark, Msg) {
        if let Some(verdict) = &self.verdict {
            return (verdict.decision.into(), verdict.headline());
        }
        let first = |effect| self.steps.iter().find(|step| step.effect == effect);
        match [Effect::Block, Effect::Ask, Effect::Unknown, Effect::FailOpen].into_iter().find_map(first) {
            Some(step) => (step.effect.into(), msg!("hooks-event-ended", hook = &step.name, outcome = step.outcome())),
            None if self.steps.is_empty() => (Tone::Muted.into(), msg!("hooks-event-unheard")),
            None => (Effect::Pass.into(), msg!("hooks-event-passed")),
        }
    }
}

impl Trial {
    pub fn tool(&self) -> &str {
        self.tool.trim()
    }

    /// What the project's handlers did.
    pub fn steps(&self) -> &[Step] {
        self.outcome.as_ref().map_or(&[], |outcome| &outcome.steps)
    }

    /// What they did at the last Run, if anything has changed since.
    pub fn stale_steps(&self) -> &[Step] {
        self.asked.as_ref().and_then(|asked| self.answer.stale(asked)).map_or(&[], |(_, outcome)| &outcome.steps)
    }

    /// Tries something that reaches this handler.
    pub fn aim_at(&mut self, cx: &Cx, event: &Event, handler: &Handler) {
        let policy = &cx.project.policy;
        let judges_calls = event.can_block && policy.concerns_a_call(&event.name);
        self.try_event(cx, (!judges_calls).then(|| event.name.clone()));
        let reaches = |tool: &str| policy.applies(handler, &cx.subject, Some(tool));
        let mut tools = cx.tools.effective().chain(cx.tools.iter().map(|(tool, _)| tool));
        if self.takes_a_tool(cx)
            && !reaches(self.tool())
            && let Some(tool) = tools.find(|tool| reaches(tool))
        {
            (self.tool, self.input) = (tool.to_string(), String::new());
        }
    }

    fn try_event(&mut self, cx: &Cx, event: Option<String>) {
        let took_a_tool = self.takes_a_tool(cx);
        self.event = event;
        if took_a_tool != self.takes_a_tool(cx) {
            self.input.clear();
        }
    }

    fn takes_a_tool(&self, cx: &Cx) -> bool {
        self.event.as_ref().is_none_or(|event| cx.project.policy.concerns_a_call(event))
    }

    fn example(&mut self, cx: &Cx) -> Option<Value> {
        let (tool, wanted) = (self.tool.trim(), self.takes_a_tool(cx));
        let first = || cx.project.policy.example_inputs(tool).into_iter().next();
        self.example.get((cx.revision, tool.to_owned()), first).clone().filter(|_| wanted)
    }

    /// Call before anything is drawn from it.
    pub fn update(&mut self, ui: &Ui, cx: &Cx, listing: &Listing) {
        let offer = cx.tool.as_ref().or(listing.telling_tool.as_ref());
        if offer != self.offered.as_ref() {
            if cx.tool.is_some() || self.offered.as_deref().unwrap_or_default() == self.tool {
                self.tool = offer.map(ToString::to_string).unwrap_or_default();
            }
            self.offered = offer.cloned();
        }
        self.assume.retain(|id, _| listing.whole.handlers().any(|(_, handler)| handler.id == *id));
        let example = self.example(cx);
        let input = match kit::typed_input(&self.input, example.as_ref()) {
            _ if self.tool().is_empty() && self.takes_a_tool(cx) => Err(msg!("hooks-name-a-tool")),
            // An empty field shows the example, so that is what the verdict must be about.
            Ok(Value::Null) => Ok(example.unwrap_or_default()),
            input => input,
        };
        self.refusal = input.as_ref().err().cloned();
        self.asked = input.ok().map(|input| Asked {
            stamp: cx.stamp,
            event: self.event.clone(),
            call: Call::new(self.tool(), input),
            assume: self.assume.clone(),
        });
        self.outcome = self.asked.as_ref().and_then(|asked| self.answer.get(ui, cx, asked)).cloned();
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, listing: &Listing) {
        let (current, working) = (self.event.clone().unwrap_or_else(|| t!("hooks-a-call")), self.answer.is_working());
        let events = || listing.whole.events.iter().filter(|event| !event.handlers.is_empty()).map(|event| &event.name);
        let heading = |ui: &mut Ui| {
            kit::line(ui, kit::title(t!("hooks-try")));
            let options = std::iter::once(t!("hooks-a-call")).chain(events().cloned());
            let picked = kit::choice(ui, &t!("hooks-try-what"), &current, options);
            if working {
                kit::progress(ui, "");
            }
            picked
        };
        let buttons = |ui: &mut Ui| {
            let Some(asked) = &self.asked else { return };
            if listing.has_commands {
                self.answer.button(ui, cx, asked, t!("hooks-run-trial"));
            }
            if asked.event.is_none() && kit::icon_button(Icon::Route, t!("hooks-open-path")).clicked(ui) {
                send(ui, Request::Try(cx.subject.clone(), asked.call.clone()));
            }
        };
        let picked = kit::bar(ui, heading, buttons).0;
        if let Some(index) = picked {
            self.try_event(cx, index.checked_sub(1).and_then(|index| events().nth(index)).cloned());
        }
        if self.inputs(ui, cx) || picked.is_some() {
            ui.request_repaint();
        }
        kit::scroll("outcome").show(ui, |ui| self.result(ui, cx));
    }

    /// Returns whether one was changed.
    fn inputs(&mut self, ui: &mut Ui, cx: &Cx) -> bool {
        let (example, mut changed) = (self.example(cx), false);
        ui.horizontal(|ui| {
            if self.takes_a_tool(cx) {
                ui.scope(|ui| {
                    ui.set_width(ui.available_width() * 0.38);
                    let names = cx.tools.iter().map(|(name, _)| &**name);
                    changed = kit::completing(ui, &mut self.tool, &t!("hooks-tool"), names).0.changed();
                });
            }
            changed |= kit::call_input(ui, &mut self.input, &t!("hooks-input"), example.as_ref()).changed();
        });
        changed
    }

    fn result(&mut self, ui: &mut Ui, cx: &Cx) {
        match (&self.refusal, self.outcome.as_deref()) {
            (Some(why), _) => kit::note(ui, Tone::Muted, tr(why)),
            (_, Some(Outcome { verdict: Some(verdict), .. })) => kit::verdict(ui, verdict),
            (_, Some(outcome)) => {
                let (mark, text) = outcome.headline();
                kit::banner(ui, mark, |ui| kit::paragraph(ui, kit::strong(tr(&text)).color(mark.color())));
            }
            _ => {}
        }
        if let Some((_, outcome)) = self.asked.as_ref().and_then(|asked| self.answer.stale(asked)) {
            kit::note(ui, Tone::Caution, t!("hooks-stale-verdict", verdict = outcome.headline().1));
        }
        if !self.assume.is_empty() {
            let note = |ui: &mut Ui| kit::note(ui, Tone::Caution, t!("hooks-assuming", count = self.assume.len()));
            if kit::bar(ui, note, |ui| kit::button(t!("hooks-assume-nothing")).small().clicked(ui)).1 {
                self.assume.clear();
                ui.request_repaint();
            }
        }
        kit::paragraph(ui, kit::small(t!("hooks-asked-as", session = cx.subject.label())));
        self.saved_calls(ui, cx);
    }

    /// The first few calls that the project keeps as scenarios, to try with one press.
    fn saved_calls(&mut self, ui: &mut Ui, cx: &Cx) {
        let saved = Saved::read(&cx.project.files);
        let calls = saved.scenarios.iter().filter_map(|saved| match saved.scenario.actions.as_slice() {
            [Action::Call(call)] if saved.scenario.assume.is_empty() => Some((&saved.scenario, call)),
            _ => None,
        });
        for (scenario, call) in calls.take(6) {
            if kit::button(tr(&scenario.name)).icon(Icon::Bookmark).quiet().small().clicked(ui) {
                let input = if call.input.is_null() { "{}".to_owned() } else { kit::masked(&call.input.to_string()) };
                (self.event, self.tool, self.input) = (None, call.tool.clone(), input);
                send(ui, Request::Select(scenario.subject.clone()));
            }
        }
    }
}

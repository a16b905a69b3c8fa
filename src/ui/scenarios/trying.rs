//! "Try a call".

use eframe::egui::{ScrollArea, Ui};

use super::fields::{self, Contexts, Input, sized};
use crate::model::{Action, Call, Expectation, Scenario, Status, Subject};
use crate::text::Msg;
use crate::ui::Cx;
use crate::ui::kit::{self, PADDING, ROW};

#[derive(Default)]
pub struct Trying {
    pub subject: Subject,
    tool: String,
    input: Input,
    contexts: Contexts,
}

impl Trying {
    pub fn fill(&mut self, subject: Subject, call: &Call) {
        (self.subject, self.tool, self.input) = (subject, call.tool.clone(), Input::of(&call.input));
    }

    /// Offers a scenario's call as a start for one's own.
    pub fn take_from(&mut self, cx: &Cx, scenario: &Scenario) {
        let subject = cx.project.policy.resolve(&scenario.subject).unwrap_or_else(|_| cx.subject.clone());
        let call = if let [Action::Call(call)] = &scenario.actions[..] { call.clone() } else { Call::default() };
        self.fill(subject, &call);
    }

    /// The typed call, or a hint at what it lacks.
    pub fn scenario(&self, cx: &Cx) -> Result<Scenario, Msg> {
        let tool = Some(self.tool.trim()).filter(|tool| !tool.is_empty()).ok_or_else(|| msg!("scenarios-try-help"))?;
        Ok(Scenario {
            name: Msg::verbatim(t!("scenarios-call-name", agent = self.subject.name(), tool = tool)),
            subject: self.subject.clone(),
            actions: vec![Action::Call(Call::new(tool, self.input.value(cx, tool)?))],
            ..Scenario::default()
        })
    }

    /// What a new scenario starts from.
    pub fn draft(&self, cx: &Cx) -> Scenario {
        let actions = self.scenario(cx).map_or_else(|_| vec![Action::Call(Call::default())], |typed| typed.actions);
        let expect = Expectation { status: vec![Status::Blocked], ..Expectation::default() };
        Scenario { subject: self.subject.clone(), actions, expect, ..Scenario::default() }
    }

    pub fn height(&mut self, cx: &Cx) -> f32 {
        2.0 * PADDING + ROW + if self.contexts.of(cx, &self.subject).is_empty() { 0.0 } else { ROW }
    }

    /// Returns whether anything was changed.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) -> bool {
        ui.spacing_mut().item_spacing.y = 4.0;
        let call = |ui: &mut Ui| {
            ui.label(kit::caption(t!("scenarios-try")));
            let share = (ui.available_width() * 0.29).min(260.0);
            let changes = [
                sized(ui, share, |ui| fields::agent(ui, cx, &mut self.subject, &t!("scenarios-try-agent"))),
                sized(ui, share * 0.85, |ui| fields::tool(ui, cx, &mut self.tool, &t!("scenarios-try-tool"))),
                self.input.show(ui, cx, &self.tool, &t!("scenarios-try-input")),
            ];
            changes.contains(&true)
        };
        let changed = ui.horizontal(call).inner;
        let contexts = |ui: &mut Ui| ui.horizontal(|ui| self.contexts.show(ui, cx, &mut self.subject)).inner;
        ScrollArea::horizontal().id_salt("contexts").show(ui, contexts).inner || changed
    }
}

//! A scenario's steps, as rows of controls.

use std::mem::discriminant;

use eframe::egui::Ui;
use serde_json::Value;

use super::fields::{self, Input, sized};
use crate::analysis::scenarios::MAX_REPEATS;
use crate::model::{Action, Call};
use crate::text::Msg;
use crate::ui::Cx;
use crate::ui::kit::{self, Icon, button, font, icon_button, tr};

/// A step, with what is typed for it but is not yet part of it.
#[derive(Clone)]
pub struct StepDraft {
    action: Action,
    input: Input,
    agents: String,
}

fn kinds() -> [(Msg, Action); 7] {
    let text = String::new;
    [
        (msg!("scenarios-do-call"), Action::Call(Call::default())),
        (msg!("scenarios-do-spawn"), Action::Spawn { target: text(), count: 1, enter: true }),
        (msg!("scenarios-do-message"), Action::Message { to: Vec::new(), turns: 1 }),
        (msg!("scenarios-do-memory"), Action::Memory { shard: text(), write: false }),
        (msg!("scenarios-do-wait"), Action::Wait { seconds: 60 }),
        (msg!("scenarios-do-finish"), Action::Finish { summary: text(), logs: text() }),
        (msg!("scenarios-do-request"), Action::Request { via: text(), input: Value::Null }),
    ]
}

impl StepDraft {
    pub fn new(action: Action) -> Self {
        let (input, agents) = match &action {
            Action::Call(Call { input, .. }) | Action::Request { input, .. } => (Input::of(input), String::new()),
            Action::Message { to, .. } => (Input::default(), to.join(", ")),
            _ => Default::default(),
        };
        Self { action, input, agents }
    }

    /// The step, or what it still lacks.
    pub fn action(&self, cx: &Cx, number: usize) -> Result<Action, Msg> {
        let mut action = self.action.clone();
        let named = |name: &mut String| {
            *name = name.trim().to_owned();
            !name.is_empty()
        };
        let is_whole = match &mut action {
            Action::Call(Call { tool: name, input }) | Action::Request { via: name, input } => {
                *input = self.input.value(cx, name)?;
                named(name)
            }
            Action::Message { to, .. } => {
                *to = self.agents.split([',', '，', '、']).map(str::to_owned).collect();
                to.retain_mut(named);
                !to.is_empty()
            }
            Action::Spawn { target: name, .. } | Action::Memory { shard: name, .. } => named(name),
            Action::Wait { .. } | Action::Finish { .. } => true,
        };
        is_whole.then_some(action).ok_or_else(|| msg!("scenarios-step-incomplete", step = number))
    }

    fn show(&mut self, ui: &mut Ui, cx: &Cx, ways_in: &[&str], number: usize) {
        let name = |id: &'static str| t!("scenarios-of-step", field = msg!(id), step = number);
        let kinds = kinds();
        let current = kinds.iter().find(|(_, kind)| discriminant(kind) == discriminant(&self.action));
        let current = current.map(|(label, _)| tr(label)).unwrap_or_default();
        let labels = kinds.iter().map(|(label, _)| tr(label));
        let kind = |ui: &mut Ui| {
            ui.set_min_width(124.0);
            kit::choice(ui, &name("scenarios-field-kind"), &current, labels)
        };
        if let Some(index) = sized(ui, 124.0, kind).filter(|index| tr(&kinds[*index].0) != current) {
            *self = Self::new(kinds[index].1.clone());
        }
        let share = ui.available_width() * 0.38;
        let text = |ui: &mut Ui, text: &mut String, id| {
            kit::add_input(ui, kit::text_input(text, &t!(id)).font(font::CODE), &name(id));
        };
        let count = |ui: &mut Ui, value: i64, most: i64, id| {
            let typed = kit::number(ui, value, 1..=most, &name(id));
            ui.label(kit::small(t!(id)));
            typed.and_then(|typed| u32::try_from(typed).ok())
        };
        let switch = |ui: &mut Ui, on: &mut bool, id| {
            kit::switch(ui, on, &name(id));
            ui.label(kit::small(t!(id)));
        };
        let most = MAX_REPEATS.into();
        match &mut self.action {
            Action::Call(Call { tool, .. }) => {
                sized(ui, share, |ui| fields::tool(ui, cx, tool, &name("scenarios-field-tool")));
                self.input.show(ui, cx, tool, &name("scenarios-field-input"));
            }
            Action::Spawn { target, count: sessions, enter } => {
                let agents = cx.agents.iter().map(|node| node.subject.name());
                sized(ui, share, |ui| kit::completing(ui, target, &name("scenarios-field-agent"), agents));
                *sessions = count(ui, (*sessions).into(), most, "scenarios-field-count").unwrap_or(*sessions);
                switch(ui, enter, "scenarios-field-enter");
            }
            Action::Message { turns, .. } => {
                sized(ui, share * 1.7, |ui| text(ui, &mut self.agents, "scenarios-field-to"));
                *turns = count(ui, (*turns).into(), most, "scenarios-field-turns").unwrap_or(*turns);
            }
            Action::Memory { shard, write } => {
                sized(ui, share * 1.7, |ui| text(ui, shard, "scenarios-field-shard"));
                switch(ui, write, "scenarios-field-write");
            }
            Action::Wait { seconds } => {
                let typed =
                    count(ui, i64::try_from(*seconds).unwrap_or(i64::MAX), u32::MAX.into(), "scenarios-field-seconds");
                *seconds = typed.map_or(*seconds, u64::from);
            }
            Action::Finish { summary, logs } => {
                sized(ui, share, |ui| text(ui, summary, "scenarios-field-summary"));
                text(ui, logs, "scenarios-field-logs");
            }
            Action::Request { via, .. } => {
                sized(ui, share, |ui| kit::completing(ui, via, &name("scenarios-field-via"), ways_in.iter().copied()));
                self.input.show(ui, cx, via, &name("scenarios-field-input"));
            }
        }
    }
}

/// `ways_in` are offered for a request from outside.
pub fn edit(ui: &mut Ui, cx: &Cx, steps: &mut Vec<StepDraft>, ways_in: &[&str]) {
    let (count, mut removed, mut raised) = (steps.len(), None, None);
    for (index, step) in steps.iter_mut().enumerate() {
        let number = index + 1;
        let controls = |ui: &mut Ui| {
            ui.label(kit::code(format!("{number:>2}")).color(kit::colors().muted));
            step.show(ui, cx, ways_in, number);
        };
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(Icon::X, t!("scenarios-remove-step", step = number)).enabled(count > 1).clicked(ui) {
                removed = Some(index);
            }
            if icon_button(Icon::ArrowUp, t!("scenarios-raise-step", step = number)).enabled(index > 0).clicked(ui) {
                raised = Some(index);
            }
        };
        ui.push_id(index, |ui| kit::bar(ui, controls, buttons));
    }
    match (removed, raised) {
        (Some(index), _) => drop(steps.remove(index)),
        (_, Some(index)) => steps.swap(index - 1, index),
        _ => {}
    }
    if button(t!("scenarios-add-step")).icon(Icon::Plus).small().clicked(ui) {
        steps.push(StepDraft::new(Action::Call(Call::default())));
    }
}

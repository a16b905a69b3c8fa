//! The controls that "Try a call" and the editor share.

use eframe::egui::{Align, Layout, Ui, vec2};
use serde_json::Value;

use crate::model::{Assumption, ContextChoice, Subject};
use crate::text::Msg;
use crate::ui::Cx;
use crate::ui::kit::{self, Memo, ROW, button, tr};

pub const ASSUMPTIONS: [Assumption; 4] = [Assumption::Pass, Assumption::Block, Assumption::Throw, Assumption::Timeout];

pub fn assumption(what: Assumption) -> Msg {
    match what {
        Assumption::Pass => msg!("scenarios-assume-pass"),
        Assumption::Block => msg!("scenarios-assume-block"),
        Assumption::Throw => msg!("scenarios-assume-throw"),
        Assumption::Timeout => msg!("scenarios-assume-timeout"),
    }
}

/// Gives a control that fills its place this much of a row.
pub fn sized<R>(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), content).inner
}

/// Returns whether another agent was picked.
pub fn agent(ui: &mut Ui, cx: &Cx, subject: &mut Subject, name: &str) -> bool {
    let options = cx.agents.iter().map(|node| tr(&node.subject.label()));
    let picked = kit::choice(ui, name, &tr(&subject.label()), options);
    picked.map(|index| subject.clone_from(&cx.agents[index].subject)).is_some()
}

/// The contexts that the files tell apart for an agent.
#[derive(Default)]
pub struct Contexts(Memo<(u64, Subject), Vec<ContextChoice>>);

impl Contexts {
    pub fn of(&mut self, cx: &Cx, subject: &Subject) -> &[ContextChoice] {
        let policy = &cx.project.policy;
        self.0.get((cx.revision, subject.clone()), || {
            let mut choices = policy.resolve(subject).map(|subject| policy.contexts(&subject)).unwrap_or_default();
            choices.retain(|choice| choice.options.len() > 1);
            choices
        })
    }

    /// Returns whether another context was picked.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, subject: &mut Subject) -> bool {
        let picked = self.of(cx, subject).iter().filter_map(|ContextChoice { label, options, selected }| {
            let current = options.get(*selected).map(|(option, _)| tr(option)).unwrap_or_default();
            let opener = button(t!("cli-step", name = label, detail = &current)).small().dropdown().show(ui);
            let index = kit::pick_from(&opener, &current, options.iter().map(|(option, _)| tr(option)))?;
            Some(options[index].1.clone())
        });
        picked.reduce(|first, _| first).map(|picked| *subject = picked).is_some()
    }
}

/// A call's input as it is typed.
#[derive(Clone, Default)]
pub struct Input {
    text: String,
    /// What the text stands for until it is changed, secrets included.
    given: Option<Value>,
}

impl Input {
    pub fn of(value: &Value) -> Self {
        Self {
            text: if value.is_null() { String::new() } else { kit::masked(&value.to_string()) },
            given: Some(value.clone()),
        }
    }

    pub fn value(&self, cx: &Cx, tool: &str) -> Result<Value, Msg> {
        self.given.clone().map_or_else(|| kit::typed_input(&self.text, example(cx, tool).as_ref()), Ok)
    }

    /// Returns whether it was changed.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, tool: &str, name: &str) -> bool {
        let changed = kit::call_input(ui, &mut self.text, name, example(cx, tool).as_ref()).changed();
        self.given.take_if(|_| changed);
        changed
    }
}

fn example(cx: &Cx, tool: &str) -> Option<Value> {
    cx.project.policy.example_inputs(tool.trim()).into_iter().next()
}

/// Returns whether the name was changed.
pub fn tool(ui: &mut Ui, cx: &Cx, tool: &mut String, name: &str) -> bool {
    kit::completing(ui, tool, name, cx.tools.names.iter().map(|name| &**name)).0.changed()
}

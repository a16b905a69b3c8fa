//! A question from the room: any tool, with any input.

use eframe::egui::Ui;
use serde_json::Value;

use crate::model::{Call, Tone};
use crate::ui::kit::{self, Memo, tr};
use crate::ui::{Cx, Request, send};

#[derive(Default)]
pub struct AskDialog {
    tool: String,
    input: String,
    example: Memo<String, Option<Value>>,
    opened: bool,
}

impl AskDialog {
    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui, cx: &Cx) -> bool {
        kit::dialog(ui, &t!("present-question"), 420.0, |ui| {
            let names = cx.tools.names.iter().map(|name| &**name);
            let (field, named) = kit::completing(ui, &mut self.tool, &t!("present-ask-tool"), names);
            // A dialog's first frame only measures it, and cannot take the keyboard.
            if !self.opened && !ui.is_sizing_pass() {
                field.request_focus();
                self.opened = true;
            }
            let tool = self.tool.trim();
            let example = self.example.get(tool.to_owned(), || {
                let has_fields = |input: &Value| input.as_object().is_some_and(|fields| !fields.is_empty());
                cx.project.policy.example_inputs(tool).into_iter().find(has_fields)
            });
            ui.label(kit::caption(t!("present-ask-input")));
            let field = kit::call_input(ui, &mut self.input, &t!("present-ask-input"), example.as_ref());
            let input = kit::typed_input(&self.input, example.as_ref());
            let input =
                input.inspect_err(|why| kit::note(ui, Tone::Caution, tr(why))).ok().filter(|_| !tool.is_empty());
            if named {
                field.request_focus();
            }
            let entered = !named && kit::entered(&field);
            let pressed = kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("present-ask-confirm"), input.is_some()));
            if let Some(input) = input.filter(|_| pressed || entered) {
                send(ui, Request::Try(cx.subject.clone(), Call::new(tool, input)));
                ui.close();
            }
        })
    }
}

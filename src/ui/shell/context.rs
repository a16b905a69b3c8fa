//! "Whose session?": the contexts that the files tell apart for the selected agent.

use eframe::egui::Ui;

use crate::model::ContextChoice;
use crate::ui::kit::{self, Memo, tr};
use crate::ui::{Cx, Request, send};

#[derive(Default)]
pub struct Bar(Memo<u64, Vec<ContextChoice>>);

impl Bar {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let choices = self.0.get(cx.stamp, || cx.project.policy.contexts(&cx.subject));
        if choices.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = eframe::egui::vec2(6.0, 4.0);
            ui.label(kit::caption(t!("shell-whose-session")));
            for ContextChoice { label, options, selected } in choices.iter() {
                let current = options.get(*selected).map(|(option, _)| option.clone()).unwrap_or_default();
                let opener = kit::button(t!("shell-context", label = label, value = &current)).named(tr(label));
                let opener = opener.dropdown().show(ui);
                if let Some(index) =
                    kit::pick_from(&opener, &tr(&current), options.iter().map(|(option, _)| tr(option)))
                {
                    send(ui, Request::Select(options[index].1.clone()));
                }
            }
        });
    }
}

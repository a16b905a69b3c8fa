//! Handing the whole window to a presentation, and taking it back.

use eframe::egui::{CentralPanel, Context, Frame, Ui};

use super::Studio;
use crate::model::Tone;
use crate::ui::kit::{self, tr};
use crate::ui::present::{Lesson, Presentation};
use crate::ui::{Command, Cx, request};

impl Studio {
    /// The scratch copy of the presentation that is running.
    pub fn presented(&self) -> Option<&Cx> {
        self.presentation.as_ref().map(Presentation::cx)
    }

    pub(super) fn teach(&mut self, ctx: &Context, lesson: usize) {
        match Lesson::all().get(lesson).map(|lesson| Presentation::of_lesson(ctx, lesson)) {
            Some(Ok(presentation)) => self.presentation = Some(presentation),
            Some(Err(why)) => self.toasts.add(Tone::Bad, why),
            None => {}
        }
    }

    pub(super) fn present(&mut self, ui: &mut Ui) {
        let Some(presentation) = &mut self.presentation else { return };
        let panel = CentralPanel::no_frame().frame(Frame::new().fill(kit::colors().canvas));
        self.late.extend(panel.show(ui, |ui| presentation.show(ui)).inner);
        if presentation.has_ended() {
            self.stop_presenting(ui);
        }
    }

    pub(super) fn stop_presenting(&mut self, ctx: &Context) {
        if let Some(presentation) = self.presentation.take() {
            presentation.end(ctx);
            super::upkeep::apply(ctx, &self.preferences);
        }
    }
}

/// For the start screen.
pub fn lessons(ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.label(kit::title(t!("present-lessons")));
        kit::line(ui, kit::small(t!("present-lessons.help")));
    });
    ui.columns(Lesson::all().len(), |columns| {
        for (index, (ui, lesson)) in columns.iter_mut().zip(Lesson::all()).enumerate() {
            let command = Command::Lesson(index);
            let content = |ui: &mut Ui| {
                ui.set_min_height(48.0);
                kit::line(ui, kit::strong(lesson.title.text()));
                kit::paragraph(ui, kit::small(lesson.summary.text()));
            };
            if kit::tile(ui, &tr(&command.label()), false, content).clicked() {
                request::command(ui, command);
            }
        }
    });
}

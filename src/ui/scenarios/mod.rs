//! The Scenarios view.

use eframe::egui::Ui;

use super::Cx;

#[derive(Default)]
pub struct View;

impl View {
    pub fn show(&mut self, _ui: &mut Ui, _cx: &Cx) {}

    /// Drawn in the status bar on every frame.
    pub fn status(&mut self, _ui: &mut Ui, _cx: &Cx) {}

    pub fn try_call(&mut self, _cx: &Cx, _subject: crate::model::Subject, _call: crate::model::Call) {}
}

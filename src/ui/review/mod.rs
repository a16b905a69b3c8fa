//! The Review view.

use eframe::egui::Ui;

use super::Cx;

#[derive(Default)]
pub struct View;

impl View {
    pub fn show(&mut self, _ui: &mut Ui, _cx: &Cx) {}

    pub fn show_findings(&mut self) {}

    pub fn write_report(&mut self, _cx: &Cx) {}

    /// Drawn on every frame, in every tab.
    pub fn dialogs(&mut self, _ui: &Ui, _cx: &Cx) {}
}

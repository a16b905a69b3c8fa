//! The Delegation view.

use eframe::egui::Ui;

use super::Cx;

#[derive(Default)]
pub struct View;

impl View {
    pub fn show(&mut self, _ui: &mut Ui, _cx: &Cx) {}
}

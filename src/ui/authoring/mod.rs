//! The dialogs that start a project and export one.

use std::path::PathBuf;

use eframe::egui::Ui;

use super::Cx;

#[derive(Default)]
pub struct Dialogs;

impl Dialogs {
    /// `folder` is one that was opened and holds no policy.
    pub fn new_project(&mut self, _folder: Option<PathBuf>) {}

    pub fn export(&mut self, _cx: &Cx) {}

    /// Drawn on every frame, with or without an open project.
    pub fn show(&mut self, _ui: &Ui, _cx: Option<&Cx>) {}
}

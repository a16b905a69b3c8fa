//! The dialogs that start a project and export one.

mod export;
mod new_project;
mod preview;

use std::path::PathBuf;

use eframe::egui::Ui;

use self::export::ExportDialog;
use self::new_project::NewProject;
use super::Cx;

#[derive(Default)]
pub struct Dialogs {
    new_project: Option<NewProject>,
    export: Option<ExportDialog>,
}

impl Dialogs {
    /// `folder` is one that was opened and holds no policy.
    pub fn new_project(&mut self, folder: Option<PathBuf>) {
        *self = Self { new_project: Some(NewProject::new(folder)), export: None };
    }

    pub fn export(&mut self) {
        *self = Self { new_project: None, export: Some(ExportDialog::default()) };
    }

    /// Drawn on every frame, with or without an open project.
    pub fn show(&mut self, ui: &Ui, cx: Option<&Cx>) {
        self.new_project.take_if(|dialog| dialog.show(ui));
        self.export.take_if(|dialog| cx.is_none_or(|cx| dialog.show(ui, cx)));
    }
}

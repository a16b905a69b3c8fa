//! Review and save: what changes in the text and in access, and whether it may be written.

use eframe::egui::Ui;

use super::opening::{Leaving, folder_name};
use super::{Modal, Studio};
use crate::analysis::review::added_errors;
use crate::model::{Cancel, Finding, Tone};
use crate::text::Msg;
use crate::ui::diff::FileDiff;
use crate::ui::kit::{self, Derived, PathField, Wanted, tr};
use crate::ui::review::AccessChanges;
use crate::ui::session::Session;
use crate::ui::{Request, send};
use crate::workspace::SaveError;

const MOST_FILES: usize = 40;

pub struct SaveDialog {
    /// What to do once saved.
    then: Option<Leaving>,
    errors: Derived<u64, Vec<Finding>>,
    access: AccessChanges,
    folder: PathField,
    failure: Option<Msg>,
}

impl SaveDialog {
    pub fn new(then: Option<Leaving>) -> Self {
        Self {
            then,
            errors: Derived::default(),
            access: AccessChanges::default(),
            folder: PathField::new(Wanted::Folder, ""),
            failure: None,
        }
    }

    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui, studio: &mut Studio) -> bool {
        let Some(session) = studio.open.as_mut().map(|open| &mut open.session) else { return true };
        if !session.workspace.conflicts().is_empty() && !session.needs_folder() {
            studio.modal = Some(Modal::Conflicts);
            return true;
        }
        let mut pressed = false;
        let closed = kit::dialog(ui, &t!("save-title"), 760.0, |ui| pressed = self.body(ui, session));
        if !pressed {
            return closed;
        }
        let folder = self.folder.path().filter(|_| session.needs_folder());
        let count = session.unsaved_files();
        let saved = match &folder {
            Some(folder) => session.workspace.save_into(folder).map_err(SaveError::Failed),
            None => session.workspace.save(),
        };
        if saved == Err(SaveError::Changed) {
            session.workspace.reload();
        }
        session.refresh();
        ui.request_repaint();
        match saved {
            Err(SaveError::Changed) => self.failure = Some(msg!("save-changed-on-disk")),
            Err(SaveError::Failed(why)) => self.failure = Some(why),
            Ok(()) => {
                let mut said = msg!("save-done", count = count);
                if let Some(folder) = &folder {
                    session.cx.name = folder_name(folder);
                    studio.remember(folder);
                    said = msg!("save-done-into", folder = folder.display().to_string());
                }
                studio.upkeep.forget_edits();
                studio.toasts.add(Tone::Good, said);
                self.then.take().into_iter().for_each(|leaving| studio.leave_now(ui, leaving));
                return true;
            }
        }
        false
    }

    /// Returns whether Save was pressed.
    fn body(&mut self, ui: &mut Ui, session: &Session) -> bool {
        let cx = &session.cx;
        self.errors.get(ui, cx.revision, || {
            let project = cx.project.clone();
            move |_: &Cancel| added_errors(&project.on(project.files.unedited()), &project)
        });
        let errors = self.errors.current(&cx.revision);
        let mut entered = false;
        if session.needs_folder() {
            kit::paragraph(ui, t!("save-choose-folder"));
            entered = self.folder.show(ui, &t!("save-folder"));
        }
        if let Some(why) = &self.failure {
            kit::banner(ui, Tone::Bad, |ui| kit::paragraph(ui, t!("save-not-done", cause = why)));
        }
        kit::dialog_body(ui, |ui| {
            match errors {
                None => kit::progress(ui, t!("save-checking")),
                Some(errors) if errors.is_empty() => kit::note(ui, Tone::Good, t!("save-valid")),
                Some(errors) => blocking(ui, errors),
            }
            self.access.show(ui, cx);
            let pending = session.workspace.pending();
            for file in pending.iter().take(MOST_FILES) {
                FileDiff::cached(ui, cx, "save", &file.path, [&file.before, &file.after]).show(ui);
            }
            if let more @ 1.. = pending.len().saturating_sub(MOST_FILES) {
                ui.label(kit::muted(t!("form-more", count = more)));
            }
        });
        let ready = errors.is_some_and(Vec::is_empty) && (!session.needs_folder() || self.folder.path().is_some());
        kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("save-confirm"), ready)) || entered && ready
    }
}

fn blocking(ui: &mut Ui, errors: &[Finding]) {
    kit::banner(ui, Tone::Bad, |ui| {
        kit::paragraph(ui, kit::strong(t!("save-adds-errors", count = errors.len())));
        for error in errors.iter().take(8) {
            kit::paragraph(ui, tr(&error.message));
            if kit::link(ui, &error.location.to_string(), kit::colors().accent.text).clicked() {
                send(ui, Request::Reveal(error.location.clone()));
                ui.close();
            }
        }
    });
}

//! Opening a project, and leaving one.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, Ui, ViewportCommand};

use super::saving::SaveDialog;
use super::start::Start;
use super::{Modal, Open, Studio};
use crate::dialect::{self, Dialect};
use crate::model::Tone;
use crate::text::Msg;
use crate::ui::kit::{self, PathField, Wanted, tr};
use crate::ui::session::Session;
use crate::ui::{Opening, Request, authoring, send};
use crate::workspace::{Recovered, Root, Snapshot, Workspace};

/// What the user is about to do that would drop unsaved edits.
#[derive(Clone)]
pub enum Leaving {
    Open(Opening),
    Close,
    Quit,
}

pub struct OpenDialog {
    place: PathField,
    obstacle: Option<Obstacle>,
}

/// Why a folder did not simply open.
struct Obstacle {
    folder: PathBuf,
    why: Msg,
    /// The dialects that it holds; `None` if it is no folder.
    found: Option<Vec<&'static Dialect>>,
}

pub fn folder_name(folder: &Path) -> String {
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned()
}

impl OpenDialog {
    pub fn browsing(ctx: &Context) -> Self {
        let mut place = PathField::new(Wanted::Folder, "");
        place.browse(ctx);
        Self { place, obstacle: None }
    }

    pub fn show(&mut self, ui: &Ui, authoring: &mut authoring::Dialogs) -> bool {
        kit::dialog(ui, &t!("open-title"), 560.0, |ui| {
            let entered = self.place.show(ui, &t!("open-folder"));
            let (path, mut chosen) = (self.place.path(), None);
            if let Some(Obstacle { folder, why, found }) =
                self.obstacle.as_ref().filter(|it| Some(&it.folder) == path.as_ref())
            {
                kit::banner(ui, Tone::Caution, |ui| kit::paragraph(ui, tr(why)));
                ui.horizontal_wrapped(|ui| {
                    for dialect in found.iter().flatten() {
                        chosen =
                            chosen.or(kit::button(t!("open-as", dialect = dialect.id)).clicked(ui).then_some(*dialect));
                    }
                    if found.as_ref().is_some_and(Vec::is_empty) && kit::button(t!("open-new-here")).clicked(ui) {
                        authoring.new_project(Some(folder.clone()));
                        ui.close();
                    }
                });
            }
            let pressed = kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("open-confirm"), path.is_some()));
            if let Some(folder) = path.filter(|_| pressed || entered || chosen.is_some()) {
                send(ui, Request::Open(Opening::Folder(folder, chosen)));
                ui.close();
            }
        })
    }
}

impl Studio {
    pub(super) fn leave(&mut self, ctx: &Context, leaving: Leaving) {
        self.stop_presenting(ctx);
        match self.open.as_ref().is_some_and(|open| open.session.unsaved_files() > 0) {
            true => self.modal = Some(Modal::Leave(leaving)),
            false => self.leave_now(ctx, leaving),
        }
    }

    pub(super) fn ask_before_leaving(&mut self, ui: &Ui, leaving: &Leaving) -> bool {
        let count = self.open.as_ref().map_or(0, |open| open.session.unsaved_files());
        kit::dialog(ui, &t!("leave-title"), 460.0, |ui| {
            kit::paragraph(ui, t!("leave-question", count = count));
            kit::dialog_buttons(ui, |ui| {
                if kit::confirm(ui, t!("command-save"), true) {
                    self.modal = Some(Modal::Save(SaveDialog::new(Some(leaving.clone()))));
                }
                if kit::button(t!("leave-discard")).danger().clicked(ui) {
                    self.leave_now(ui, leaving.clone());
                    ui.close();
                }
            });
        })
    }

    pub(super) fn leave_now(&mut self, ctx: &Context, leaving: Leaving) {
        ctx.data_mut(|data| data.remove_by_type::<eframe::egui::scroll_area::State>());
        match leaving {
            Leaving::Open(opening) => self.open_now(opening),
            Leaving::Close => {
                self.upkeep.forget_edits();
                (self.open, self.start) = (None, Start::new(self.upkeep.recovery.as_ref()));
            }
            Leaving::Quit => {
                self.upkeep.forget_edits();
                self.quitting = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// If it cannot be opened, the project that is open stays.
    pub(super) fn open_now(&mut self, opening: Opening) {
        match opening {
            Opening::Memory { name, files } => {
                self.open_workspace(name, Workspace::new(Snapshot::of_memory(files), false), None);
            }
            Opening::Folder(path, dialect) => {
                let folder = path.parent().filter(|_| path.is_file()).unwrap_or(&path);
                match Snapshot::of_folder(folder, self.machine.clone()) {
                    Ok(files) => {
                        if self.open_workspace(folder_name(folder), Workspace::new(files, true), dialect) {
                            let offered = self.upkeep.recovery.as_ref().and_then(|recovery| recovery.offered(folder));
                            self.modal = offered.map(Modal::Recover);
                        }
                    }
                    Err(why) => self.obstruct(Obstacle { folder: folder.to_owned(), why, found: None }),
                }
            }
        }
    }

    pub(super) fn open_recovered(&mut self, recovered: &Recovered) {
        let Some(recovery) = &self.upkeep.recovery else { return };
        let name = recovered.folder.as_deref().map_or_else(|| t!("recover-unnamed"), folder_name);
        let workspace = recovery.open(recovered, self.machine.clone());
        let first = dialect::found_in(workspace.files()).into_iter().chain(dialect::ALL).next();
        self.open_workspace(name, workspace, first);
    }

    fn open_workspace(&mut self, name: String, workspace: Workspace, dialect: Option<&'static Dialect>) -> bool {
        let files = workspace.files();
        let folder = files.folder(Root::Project).to_owned();
        match dialect.map_or_else(|| dialect::detect(files), Ok) {
            Ok(dialect) => {
                if workspace.is_on_disk() {
                    self.remember(&folder);
                }
                self.open = Some(Open::new(Session::new(name, dialect, workspace)));
                true
            }
            Err(why) => {
                let found = dialect::found_in(files);
                let why = if found.is_empty() { why } else { msg!("open-several") };
                self.obstruct(Obstacle { folder, why, found: Some(found) });
                false
            }
        }
    }

    pub(super) fn remember(&mut self, folder: &Path) {
        self.preferences.remember(&folder.canonicalize().unwrap_or_else(|_| folder.to_owned()));
        self.store_preferences();
    }

    fn obstruct(&mut self, obstacle: Obstacle) {
        let place = PathField::new(Wanted::Folder, obstacle.folder.display().to_string());
        self.modal = Some(Modal::Open(OpenDialog { place, obstacle: Some(obstacle) }));
    }
}

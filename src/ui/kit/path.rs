//! Asking for a place on disk: typed, or picked in the system's dialog.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Ui, vec2};

use super::{GAP, Icon, Job, ROW, button, elided, entered, font, note, text_input};
use crate::model::Tone;

/// Where there is no system dialog, asking for one looks like a Cancel that no hand could press so soon.
const QUICKEST_CANCEL: Duration = Duration::from_millis(250);
/// The gap, and the Browse button without its text.
const BESIDE_FIELD: f32 = GAP + 41.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Wanted {
    #[default]
    Folder,
    /// A file to write.
    NewFile,
}

#[derive(Default)]
pub struct PathField {
    pub text: String,
    wanted: Wanted,
    picking: Option<Job<Result<PathBuf, Duration>>>,
    has_no_dialog: bool,
    /// It takes the keyboard when it is next shown.
    pub grab_focus: bool,
}

impl PathField {
    pub fn new(wanted: Wanted, text: impl Into<String>) -> Self {
        Self { text: text.into(), wanted, grab_focus: true, ..Self::default() }
    }

    /// What was typed, without quotes and with `~` spelt out.
    pub fn path(&self) -> Option<PathBuf> {
        let text = self.text.trim().trim_matches(['"', '\'']);
        match text.strip_prefix("~/").or((text == "~").then_some("")) {
            Some(rest) => std::env::home_dir().map(|home| home.join(rest)),
            None => (!text.is_empty()).then(|| text.into()),
        }
    }

    pub fn browse(&mut self, ctx: &Context) {
        let (wanted, name) = (self.wanted, self.path().and_then(|path| Some(path.file_name()?.to_str()?.to_owned())));
        self.picking = Some(Job::start(ctx, move |_| {
            let (began, dialog) = (Instant::now(), rfd::FileDialog::new());
            let picked = match wanted {
                Wanted::Folder => dialog.pick_folder(),
                Wanted::NewFile => dialog.set_file_name(name.unwrap_or_default()).save_file(),
            };
            picked.ok_or_else(|| began.elapsed())
        }));
    }

    /// Returns whether a path was just entered or picked.
    pub fn show(&mut self, ui: &mut Ui, name: &str) -> bool {
        let idle = self.picking.is_none();
        // The field is made first, so that Tab reaches it first.
        let row = |ui: &mut Ui| {
            let browse = t!("kit-browse");
            let room =
                vec2(ui.available_width() - elided(ui, &browse, font::BODY, f32::MAX).size().x - BESIDE_FIELD, ROW);
            let field = ui.add_sized(room, text_input(&mut self.text, name).font(font::CODE)).accessible_name(name);
            (field, button(browse).icon(Icon::FolderOpen).enabled(idle).clicked(ui))
        };
        let (field, browse) = ui.horizontal(row).inner;
        // A dialog's first pass only measures it.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.grab_focus) {
            field.request_focus();
        }
        if browse {
            self.browse(ui);
        }
        let picked = self.picking.as_mut().and_then(Job::poll);
        self.picking.take_if(|job| job.has_ended());
        match &picked {
            Some(Ok(path)) => self.text = path.display().to_string(),
            Some(Err(waited)) => (self.has_no_dialog, self.grab_focus) = (*waited < QUICKEST_CANCEL, true),
            None => {}
        }
        if self.has_no_dialog {
            note(ui, Tone::Caution, t!("kit-no-file-dialog"));
        }
        (entered(&field) || matches!(picked, Some(Ok(_)))) && self.path().is_some()
    }
}

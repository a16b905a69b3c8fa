//! What goes on between frames: watching the disk, keeping unsaved edits safe, remembering preferences.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Context, ThemePreference, ViewportCommand};

use super::{Modal, Studio};
use crate::model::Tone;
use crate::ui::kit;
use crate::workspace::{Preferences, Recovery, Theme, Watcher};

/// Unsaved edits are recorded at most this long after they are made.
const RECORD_DELAY: f64 = 0.8;

pub struct Upkeep {
    pub recovery: Option<Recovery>,
    watcher: Watcher,
    preferences_folder: Option<PathBuf>,
    /// The revision whose edits are on record, and when the next record is due.
    recorded: (Option<u64>, Option<f64>),
    title: String,
}

impl Upkeep {
    pub fn start(ctx: &Context, preferences_folder: Option<PathBuf>, state: Option<PathBuf>) -> (Self, Preferences) {
        let preferences = preferences_folder.as_deref().map(Preferences::load).unwrap_or_default();
        kit::sizes(ctx, |sizes| sizes.clone_from(&preferences.panels));
        apply(ctx, &preferences);
        let woken = ctx.clone();
        let (recovery, watcher) = (state.as_deref().map(Recovery::new), Watcher::new(move || woken.request_repaint()));
        (Self { recovery, watcher, preferences_folder, recorded: (None, None), title: String::new() }, preferences)
    }

    /// The user has saved the edits or given them up.
    pub fn forget_edits(&self) {
        self.recovery.iter().for_each(Recovery::clear);
    }
}

pub fn apply(ctx: &Context, preferences: &Preferences) {
    ctx.set_zoom_factor(preferences.zoom);
    ctx.set_theme(match preferences.theme {
        Theme::System => ThemePreference::System,
        Theme::Light => ThemePreference::Light,
        Theme::Dark => ThemePreference::Dark,
    });
}

impl Studio {
    pub(super) fn keep_up(&mut self, ctx: &Context) {
        if let Some(open) = &mut self.open {
            open.session.poll(ctx);
        }
        self.follow_disk();
        self.record_edits(ctx);
        self.preferences.panels = kit::sizes(ctx, |sizes| sizes.clone());
        let (size, full) = ctx.input(|input| (input.viewport().inner_rect, input.viewport().fullscreen));
        if let Some(rect) = size.filter(|_| full != Some(true) && self.presentation.is_none()) {
            self.preferences.window = Some((rect.size() * ctx.zoom_factor()).into());
        }
        let title = self.open.as_ref().map_or_else(String::new, |open| {
            format!("{}{} — ", open.session.cx.name, if open.session.unsaved_files() > 0 { " •" } else { "" })
        });
        if title != self.upkeep.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(format!("{title}Policy Studio")));
            self.upkeep.title = title;
        }
    }

    fn follow_disk(&mut self) {
        let watcher = &mut self.upkeep.watcher;
        let Some(session) = self.open.as_mut().map(|open| &mut open.session).filter(|it| it.workspace.is_on_disk())
        else {
            return watcher.follow_nothing();
        };
        watcher.follow(session.workspace.files());
        let known_conflicts = session.workspace.conflicts().len();
        if session.is_vetting() || !watcher.take_change() || !session.workspace.reload() {
            return;
        }
        session.refresh();
        if session.workspace.conflicts().len() > known_conflicts {
            self.modal.get_or_insert(Modal::Conflicts);
        } else if !session.workspace.folder_is_gone() {
            self.toasts.add(Tone::Plain, msg!("shell-reloaded"));
        }
    }

    fn record_edits(&mut self, ctx: &Context) {
        let (Some(open), Some(recovery)) = (&self.open, &self.upkeep.recovery) else { return };
        let (session, (recorded, due)) = (&open.session, &mut self.upkeep.recorded);
        if *recorded == Some(session.cx.revision) || session.is_vetting() || self.quitting {
            return;
        }
        let wait = *due.get_or_insert(ctx.time() + RECORD_DELAY) - ctx.time();
        if wait > 0.0 && session.unsaved_files() > 0 {
            return ctx.request_repaint_after(Duration::from_secs_f64(wait + 0.3));
        }
        (*recorded, *due) = (Some(session.cx.revision), None);
        if let Err(why) = recovery.store(&session.workspace) {
            self.toasts.add(Tone::Caution, msg!("shell-not-recorded", cause = why));
        }
    }

    pub(super) fn store_preferences(&mut self) {
        if let Some(Err(why)) = self.upkeep.preferences_folder.as_deref().map(|folder| self.preferences.store(folder)) {
            self.toasts.add(Tone::Caution, why);
        }
    }
}

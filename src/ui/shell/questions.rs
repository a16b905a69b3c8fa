//! What the user must know or decide about an open project before going on.

use eframe::egui::Ui;

use crate::model::Tone;
use crate::ui::diff::FileDiff;
use crate::ui::kit::{self, Icon, Mark, tr};
use crate::ui::session::Session;
use crate::ui::{Command, request};
use crate::workspace::{Keep, Recovered, Recovery};

const MOST_SIDE_EFFECTS: usize = 100;

pub fn banners(ui: &mut Ui, session: &Session) {
    let mut banner = |text: String, action: String, command: Command| {
        kit::banner(ui, Tone::Bad, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(eframe::egui::RichText::new(text).color(kit::colors().bad.text));
                if kit::button(action).small().clicked(ui) {
                    request::command(ui, command);
                }
            });
        });
    };
    if let Some(refusal) = &session.health.refusal {
        banner(tr(refusal), t!("shell-see-findings"), Command::Findings);
    }
    if session.workspace.folder_is_gone() {
        banner(t!("shell-folder-gone"), t!("shell-save-elsewhere"), Command::Save);
    }
    if let count @ 1.. = session.workspace.conflicts().len() {
        banner(t!("conflict-banner", count = count), t!("conflict-resolve"), Command::Save);
    }
}

/// Asks about an edit that changes more than was asked of it. Returns the answer once it is given.
pub fn side_effects(ui: &Ui, session: &mut Session) -> Option<bool> {
    let (label, effects) = session.question()?;
    let mut keep = false;
    let cancelled = kit::dialog(ui, &t!("impact-title"), 540.0, |ui| {
        kit::paragraph(ui, t!("impact-intro", edit = label));
        kit::dialog_body(ui, |ui| {
            for effect in effects.iter().take(MOST_SIDE_EFFECTS) {
                let (mark, direction) = match effect.wider {
                    true => (Mark::new(Icon::ArrowUpRight, Tone::Caution), t!("impact-wider")),
                    false => (Mark::new(Icon::ArrowDownRight, Tone::Muted), t!("impact-narrower")),
                };
                kit::banner(ui, mark, |ui| {
                    ui.label(kit::caption(direction).color(mark.color()));
                    kit::paragraph(ui, tr(&effect.describe()));
                });
            }
            if let more @ 1.. = effects.len().saturating_sub(MOST_SIDE_EFFECTS) {
                ui.label(kit::muted(t!("form-more", count = more)));
            }
        });
        keep = kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("impact-apply"), true));
    });
    (keep || cancelled).then(|| {
        session.answer(keep);
        ui.request_repaint();
        keep
    })
}

/// One file at a time. Returns whether it is done with.
pub fn conflicts(ui: &Ui, session: &mut Session) -> bool {
    let Some(conflict) = session.workspace.conflicts().first().cloned() else { return true };
    kit::dialog(ui, &t!("conflict-title", file = &conflict.path), 760.0, |ui| {
        kit::paragraph(ui, t!("conflict-intro"));
        kit::dialog_body(ui, |ui| {
            for (id, side) in [("conflict-on-disk", &conflict.theirs), ("conflict-here", &conflict.mine)] {
                ui.label(kit::caption(t!(id)));
                FileDiff::cached(ui, &session.cx, id, &conflict.path, [&conflict.common, side]).show(ui);
            }
        });
        kit::dialog_buttons(ui, |ui| {
            for (id, keep) in [("conflict-keep-mine", Keep::Mine), ("conflict-take-theirs", Keep::Theirs)] {
                if kit::button(t!(id)).clicked(ui) {
                    session.workspace.resolve(&conflict.path, keep);
                    session.refresh();
                }
            }
        });
    })
}

/// Offers the edits that an earlier window left unsaved. Returns whether it is done with.
pub fn recover(ui: &Ui, session: &mut Session, recovery: &Recovery, recovered: &Recovered) -> bool {
    kit::dialog(ui, &t!("recover-title"), 760.0, |ui| {
        kit::paragraph(ui, t!("recover-intro"));
        kit::dialog_body(ui, |ui| {
            for file in &recovered.edits {
                FileDiff::cached(ui, &session.cx, "recovered", &file.path, [&file.before, &file.after]).show(ui);
            }
        });
        kit::dialog_buttons(ui, |ui| {
            if kit::confirm(ui, t!("recover-restore"), true) {
                recovery.restore(recovered, &mut session.workspace);
                session.refresh();
                ui.close();
            }
            if kit::button(t!("recover-dismiss")).danger().clicked(ui) {
                recovery.dismiss(recovered);
                ui.close();
            }
        });
    })
}

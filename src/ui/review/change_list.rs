//! Changes in access, as they are shown before a save and before a fix.

use eframe::egui::text::LayoutJob;
use eframe::egui::{FontId, Label, TextFormat, Ui};

use crate::analysis::review::{Baseline, Change, Changes, Direction, changes};
use crate::model::{Cancel, Tone};
use crate::text::{Msg, visible};
use crate::ui::Cx;
use crate::ui::kit::{self, Derived, Icon, Mark, colors, font};

const CHANGES_SHOWN: usize = 20;
const EXAMPLES_SHOWN: usize = 2;

/// What the unsaved edits change.
#[derive(Default)]
pub struct AccessChanges(Derived<u64, Result<Changes, Msg>>);

impl AccessChanges {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        self.0.get(ui, cx.revision, || {
            let project = cx.project.clone();
            move |cancel: &Cancel| Ok(changes(&Baseline::Saved.load(&project)?, &project, cancel))
        });
        match self.0.current(&cx.revision) {
            Some(Ok(changes)) => change_list(ui, changes),
            Some(Err(why)) => kit::note(ui, Tone::Bad, kit::tr(why)),
            None => kit::progress(ui, t!("review-comparing")),
        }
    }
}

pub fn mark(change: &Change) -> Mark {
    let icon = match change.direction {
        _ if change.excuse => Icon::EyeOff,
        Direction::Wider => Icon::LockOpen,
        Direction::Unknown => Icon::CircleQuestionMark,
        Direction::Narrower => Icon::Lock,
    };
    Mark::new(icon, change.tone())
}

pub fn change_list(ui: &mut Ui, changes: &Changes) {
    kit::badge(ui, changes.tone(), &kit::tr(&changes.summary()));
    for change in changes.list.iter().take(CHANGES_SHOWN) {
        kit::marked(ui, mark(change), |ui| {
            kit::paragraph(ui, visible(&t!("review-change-line", label = change.label(), summary = &change.summary)));
            kit::paragraph(ui, kit::small(visible(&kit::tr(&changes.who(&change.sessions)))));
            for example in change.examples.iter().take(EXAMPLES_SHOWN) {
                let call = kit::masked(&kit::tr(&example.label())) + "  ";
                let mut line = LayoutJob::default();
                for (part, font) in [(call, FontId::monospace(11.5)), (kit::tr(&example.shift()), font::SMALL)] {
                    line.append(&visible(&part), 0.0, TextFormat::simple(font, colors().text));
                }
                ui.add(Label::new(line).wrap());
            }
        });
    }
    if changes.list.len() > CHANGES_SHOWN {
        kit::paragraph(ui, kit::small(t!("change-more-examples", count = changes.list.len() - CHANGES_SHOWN)));
    }
}

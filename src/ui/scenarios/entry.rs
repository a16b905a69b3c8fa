//! An entry of the lists on the left: a mark, a name and a second line.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::standing;
use crate::analysis::scenarios::{Checked, Origin, Outcome};
use crate::model::Tone;
use crate::text::visible;
use crate::ui::kit::{self, CORNER, Icon, Mark, colors, elided, font, paint_from, paint_icon, tr};

const TEXT_ROW: f32 = 16.0;
const BESIDE_NAME: f32 = 50.0;

pub struct Entry {
    pub mark: Mark,
    pub name: String,
    pub second: String,
    /// What a screen reader says.
    pub spoken: String,
    pub is_adopted: bool,
}

/// A list's entries are of one height, so that only those in sight are made: the one that most names need.
pub fn name_rows(ui: &Ui, names: impl Iterator<Item = String>) -> usize {
    let is_cut = |name: String| elided(ui, &name, font::BODY, ui.available_width() - BESIDE_NAME).elided;
    let sample: Vec<bool> = names.take(40).map(is_cut).collect();
    if sample.iter().filter(|cut| **cut).count() * 5 > sample.len() { 2 } else { 1 }
}

pub fn height(name_rows: usize) -> f32 {
    10.0 + TEXT_ROW * (name_rows + 1) as f32
}

/// The room for the entry at a position of its list.
pub fn slot(ui: &mut Ui, at: usize, height: f32, sense: Sense) -> Response {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    ui.interact(rect, ui.scope_id().with(at), sense)
}

/// Under its group's heading, "Memory: main › sub reads…" need not name the agent again.
pub fn short_name(checked: &Checked) -> String {
    let (name, group) = (tr(&checked.case.scenario.name), tr(&checked.case.scenario.subject.label()));
    let shortened = [": ", "："].into_iter().find_map(|colon| {
        let (kind, rest) = name.split_once(colon).filter(|_| checked.case.origin != Origin::Saved)?;
        match rest.strip_prefix(&group)? {
            "" => Some(kind.to_owned()),
            rest => {
                Some(format!("{kind}{colon}{}", rest.strip_prefix(' ').filter(|rest| !rest.starts_with(['›', '的']))?))
            }
        }
    });
    shortened.unwrap_or(name)
}

impl Entry {
    pub fn of(checked: &Checked) -> Self {
        let ((mark, outcome), ending) = (standing(checked), tr(&checked.ending()));
        Self {
            mark,
            name: short_name(checked),
            second: if checked.outcome == Outcome::Pass { ending } else { format!("{outcome} · {ending}") },
            spoken: t!("cli-step", name = &checked.case.scenario.name, detail = outcome),
            is_adopted: checked.case.origin == Origin::Adopted,
        }
    }

    /// Returns whether it was pressed.
    pub fn show(self, ui: &Ui, slot: &Response, selected: bool, name_rows: usize) -> bool {
        let (Self { mark, name, second, spoken, is_adopted }, rect) = (self, slot.rect);
        slot.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, &spoken));
        if selected || slot.hovered() {
            ui.painter().rect_filled(
                rect.shrink(1.0),
                CORNER,
                if selected { colors().accent.wash } else { colors().hover },
            );
        }
        let room = rect.width() - if is_adopted { BESIDE_NAME } else { 34.0 };
        let mut job = LayoutJob::simple(visible(&name).into_owned(), font::BODY, colors().text, room);
        (job.wrap.max_rows, job.wrap.break_anywhere) = (name_rows, name_rows == 1);
        let (title, below) = (ui.painter().layout_job(job), elided(ui, &second, font::SMALL, room));
        let start = pos2(rect.left() + 28.0, (rect.center().y - (title.size().y + TEXT_ROW) / 2.0).round());
        paint_icon(ui, start + vec2(-14.0, 8.0), mark.icon, 14.0, mark.color());
        if is_adopted {
            paint_icon(ui, pos2(rect.right() - 12.0, start.y + 8.0), Icon::BookmarkCheck, 13.0, colors().accent.text);
        }
        if title.elided || below.elided {
            slot.clone().on_hover_text(format!("{name}\n{second}"));
        }
        let color = if mark.tone == Tone::Good { colors().muted } else { mark.color() };
        paint_from(ui, start + vec2(0.0, title.size().y + 8.0), below, color);
        ui.painter().galley(start, title, colors().text);
        kit::focus_ring(ui, slot, CORNER);
        slot.clicked()
    }
}

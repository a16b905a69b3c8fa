//! A table of verdicts of any size, whose headings stay in sight. Only the cells on screen are drawn.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use eframe::egui::epaint::TextShape;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Color32, CursorIcon, EventFilter, Key, Pos2, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind,
    Ui, Vec2, WidgetInfo, pos2, vec2,
};

use crate::model::Access;
use crate::ui::kit::{self, Icon, Mark, ROW, colors, font};

const LONGEST_HEADING: f32 = 170.0;
/// About the width of a character, in the faces used here.
const CHARACTER: f32 = 7.3;

/// Row, then column.
pub type Place = [usize; 2];

pub trait Table {
    fn size(&self) -> Place;
    fn row(&self, row: usize) -> &str;
    fn column(&self, column: usize) -> String;
    fn cell(&self, place: Place) -> Access;

    /// A sign before the row's name.
    fn flag(&self, _row: usize) -> Option<Mark> {
        None
    }

    /// The cell holds through another agent.
    fn is_indirect(&self, _place: Place) -> bool {
        false
    }

    fn describe(&self, place: Place) -> String {
        t!("review-cell", agent = self.row(place[0]), what = self.column(place[1]), access = self.cell(place).label())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Headings {
    /// Names, over narrow columns.
    Slanted,
    /// A few words, over columns that share the width.
    Level,
}

/// Returns the cell that was just clicked or reached with the keys.
pub fn show(ui: &mut Ui, name: &str, table: &impl Table, headings: Headings, selected: Option<Place>) -> Option<Place> {
    let [rows, columns] = table.size();
    let longest_row = (0..rows).map(|row| table.row(row).len()).max().unwrap_or_default();
    let names = (longest_row as f32 * CHARACTER + 40.0).clamp(110.0, (ui.available_width() * 0.3).max(110.0)).round();
    let (head, cell, overhang) = match headings {
        Headings::Slanted => {
            let sampled = (0..columns).step_by(columns / 200 + 1).map(|column| table.column(column).len()).max();
            let reach = (sampled.unwrap_or_default() as f32 * CHARACTER).min(LONGEST_HEADING) * FRAC_1_SQRT_2;
            ((reach + 22.0).round(), ROW + 2.0, reach)
        }
        Headings::Level => {
            (50.0, ((ui.available_width() - names - 10.0) / columns as f32).clamp(68.0, 130.0).floor(), 0.0)
        }
    };
    let (corner, cell) = (vec2(names, head), vec2(cell, ROW));
    let area = ScrollArea::both().id_salt(name).auto_shrink(false);
    let shown = area.show_viewport(ui, |ui, viewport| {
        let size = corner + cell * vec2(columns as f32, rows as f32);
        let (content, response) = ui.allocate_exact_size(size + vec2(overhang, 10.0), Sense::click());
        let window = viewport.translate(content.min.to_vec2());
        let grid = Grid { table, headings, origin: content.min + corner, cell, window, corner };
        let hovered = response.hover_pos().and_then(|pointer| grid.place_at(pointer));
        let picked = hovered.filter(|_| response.clicked()).or_else(|| grid.stepped(ui, &response, selected));
        if picked.is_some() {
            response.request_focus();
        }
        let selected = picked.or(selected);
        let label =
            || t!("review-table", name = name, cell = selected.map(|place| table.describe(place)).unwrap_or_default());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label()));
        grid.paint(ui, hovered, selected, response.has_focus());
        if let Some(place) = hovered {
            response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(table.describe(place));
        }
        picked
    });
    shown.inner
}

/// The meaning of each sign.
pub fn legend(ui: &mut Ui) {
    for access in Access::ALL {
        kit::badge(ui, Mark::new(Mark::from(access).icon, access.cell_tone()), &kit::tr(&access.label()));
    }
}

struct Grid<'a, T> {
    table: &'a T,
    headings: Headings,
    /// Of the first cell, which may be scrolled out of sight.
    origin: Pos2,
    cell: Vec2,
    window: Rect,
    /// The room that the headings take.
    corner: Vec2,
}

impl<T: Table> Grid<'_, T> {
    fn body(&self) -> Rect {
        Rect::from_min_max(self.window.min + self.corner, self.window.max)
    }

    fn rect(&self, [row, column]: Place) -> Rect {
        Rect::from_min_size(self.origin + self.cell * vec2(column as f32, row as f32), self.cell)
    }

    fn index_at(&self, point: Pos2) -> Place {
        let cells = (point - self.origin) / self.cell;
        [cells.y as usize, cells.x as usize]
    }

    /// A row's name stands for its first cell in sight.
    fn place_at(&self, pointer: Pos2) -> Option<Place> {
        let (body, [rows, columns]) = (self.body(), self.table.size());
        let place = self.index_at(pos2(pointer.x.max(body.left() + 1.0), pointer.y));
        (pointer.y >= body.top() && place[0] < rows && place[1] < columns).then_some(place)
    }

    fn stepped(&self, ui: &Ui, response: &Response, selected: Option<Place>) -> Option<Place> {
        if !response.has_focus() {
            return None;
        }
        let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let page = (self.body().height() / self.cell.y) as isize;
        let steps = [
            (Key::ArrowUp, [-1, 0]),
            (Key::ArrowDown, [1, 0]),
            (Key::ArrowLeft, [0, -1]),
            (Key::ArrowRight, [0, 1]),
            (Key::PageUp, [-page, 0]),
            (Key::PageDown, [page, 0]),
            (Key::Home, [0, isize::MIN]),
            (Key::End, [0, isize::MAX]),
        ];
        let step = steps.into_iter().find(|(key, _)| ui.input(|input| input.key_pressed(*key))).map(|(_, step)| step);
        let size = self.table.size();
        let place = match selected {
            Some(from) => {
                step.map(|step| [0, 1].map(|axis| from[axis].saturating_add_signed(step[axis]).min(size[axis] - 1)))?
            }
            None => [0, 0],
        };
        let rect = self.rect(place);
        ui.scroll_to_rect(Rect::from_min_max(rect.min - self.corner, rect.max), None);
        Some(place)
    }

    fn paint(&self, ui: &Ui, hovered: Option<Place>, selected: Option<Place>, focused: bool) {
        let (body, size) = (self.body(), self.table.size());
        let (first, last) = (self.index_at(body.min), self.index_at(body.max));
        let [rows, columns] = [0, 1].map(|axis| first[axis]..size[axis].min(last[axis] + 1));
        let lit = |axis: usize, index: usize| [hovered, selected].iter().flatten().any(|place| place[axis] == index);
        let ink = |axis, index| if lit(axis, index) { colors().accent.text } else { colors().text };
        let sign = |icon: Icon, size| {
            ui.painter().layout_no_wrap(icon.unicode().into(), font::icon(size), Color32::PLACEHOLDER)
        };
        let (signs, indirect) =
            (Access::ALL.map(|access| sign(Mark::from(access).icon, 13.0)), sign(Icon::CornerDownRight, 12.0));

        let painter = ui.painter().with_clip_rect(body);
        for place in rows.clone().flat_map(|row| columns.clone().map(move |column| [row, column])) {
            let (access, rect) = (self.table.cell(place), self.rect(place).shrink(1.0));
            let paint = colors().tone(access.cell_tone());
            let color = if access == Access::Blocked { paint.text.gamma_multiply(0.55) } else { paint.text };
            painter.rect_filled(rect, 3, paint.wash);
            let galley = &signs[access as usize];
            painter.galley(rect.center() - galley.size() / 2.0, galley.clone(), color);
            if self.table.is_indirect(place) {
                painter.galley(rect.center() - indirect.size() / 2.0 - vec2(16.0, 0.0), indirect.clone(), color);
            }
        }
        for (place, width) in [(hovered, 1.0), (selected, if focused { 2.5 } else { 1.5 })] {
            let rect = place.map_or(Rect::NOTHING, |place| self.rect(place));
            painter.rect_stroke(rect, 4, Stroke::new(width, colors().accent.text), StrokeKind::Inside);
        }

        let painter = ui.painter().with_clip_rect(Rect::from_x_y_ranges(self.window.x_range(), body.y_range()));
        for row in rows {
            let mut left = pos2(self.window.left(), self.rect([row, 0]).center().y);
            if let Some(flag) = self.table.flag(row) {
                let galley = sign(flag.icon, 13.0);
                painter.galley(pos2(body.left() - 20.0, left.y - galley.size().y / 2.0), galley, flag.color());
            }
            let galley = kit::elided(ui, self.table.row(row), font::BODY, self.corner.x - 26.0);
            left.y -= galley.size().y / 2.0;
            painter.galley(left, galley, ink(0, row));
        }

        let painter =
            ui.painter().with_clip_rect(Rect::from_x_y_ranges(body.x_range(), self.window.top()..=body.top()));
        for column in columns {
            let foot = pos2(self.rect([0, column]).center().x, body.top());
            let text = self.table.column(column);
            if self.headings == Headings::Slanted {
                let galley = kit::elided(ui, &text, font::CODE, LONGEST_HEADING);
                painter.add(TextShape::new(foot - vec2(8.0, 15.0), galley, ink(1, column)).with_angle(-FRAC_PI_4));
            } else {
                let (whole, room) = (kit::elided(ui, &text, font::SMALL, f32::INFINITY).size().x, self.cell.x - 10.0);
                // Chinese breaks anywhere, so its lines are evened out to leave no character alone.
                let even = (whole / (whole / room).ceil() + font::SMALL.size * 1.2).min(room);
                let width = if text.is_ascii() || whole <= room { room } else { even };
                let mut job = LayoutJob::simple(text, font::SMALL, Color32::PLACEHOLDER, width);
                job.halign = Align::Center;
                let galley = painter.layout_job(job);
                painter.galley(foot - vec2(0.0, galley.size().y + 4.0), galley, ink(1, column));
            }
        }
    }
}

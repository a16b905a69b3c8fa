//! Cards, and the ways of dividing space between them.

use std::collections::BTreeMap;

use eframe::egui::{
    Align, AsIdSalt, Context, CursorIcon, EventFilter, Frame, Id, Key, Layout, Margin, Rect, Response, Role,
    ScrollArea, Sense, Sides, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::{GAP, Icon, PADDING, ROW, colors, focus_ring, hairline, muted, paint_icon, paragraph, title};

/// Lays `content` out in `rect`, which it cannot outgrow.
pub fn within<R>(ui: &mut Ui, salt: impl AsIdSalt, rect: Rect, content: impl FnOnce(&mut Ui) -> R) -> R {
    let id = ui.scope_id().with(salt);
    let mut child = ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(Layout::top_down(Align::Min)));
    child.shrink_clip_rect(rect.expand(PADDING - 2.0));
    content(&mut child)
}

/// A card that fills `rect`.
pub fn card<R>(ui: &mut Ui, salt: impl AsIdSalt, rect: Rect, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.painter().rect(rect, 8, colors().card, hairline(), StrokeKind::Inside);
    within(ui, salt, rect.shrink(PADDING), content)
}

/// A sunken box, as wide as its place.
pub fn well<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    boxed(ui, Frame::new().fill(colors().well).stroke(hairline()), content)
}

pub(super) fn boxed<R>(ui: &mut Ui, frame: Frame, content: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = frame.corner_radius(8).inner_margin(Margin::symmetric(10, 8));
    let fill_width = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.with_layout(Layout::top_down(Align::Min), content).inner
    };
    frame.show(ui, fill_width).inner
}

/// A box that is pressed as a whole.
pub fn tile(ui: &mut Ui, name: &str, selected: bool, content: impl FnOnce(&mut Ui)) -> Response {
    let draw = |ui: &mut Ui| {
        let colors = colors();
        let (fill, edge) = match (selected, ui.response().hovered()) {
            (true, _) => (colors.accent.wash, colors.accent.text),
            (_, true) => (colors.hover, colors.strong_line),
            _ => (colors.well, colors.line),
        };
        ui.spacing_mut().item_spacing.y = 3.0;
        boxed(ui, Frame::new().fill(fill).stroke(Stroke::new(1.0, edge)), content);
    };
    let response = ui.scope_builder(UiBuilder::new().sense(Sense::click()), draw).response;
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), selected, name));
    focus_ring(ui, &response, 8);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// One row. `right` is laid out first, from the right edge, and `left` takes what remains.
pub fn bar<L, R>(ui: &mut Ui, left: impl FnOnce(&mut Ui) -> L, right: impl FnOnce(&mut Ui) -> R) -> (L, R) {
    Sides::new().height(ROW).shrink_left().show(ui, left, right)
}

/// A line across the whole width.
pub fn rule(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 3.0), Sense::hover());
    ui.painter().hline(rect.x_range(), rect.center().y, hairline());
}

/// Scrolls up and down in all the room that is left.
pub fn scroll(salt: impl AsIdSalt) -> ScrollArea {
    let beside_bar = Margin { right: 8, left: 1, top: 1, bottom: 1 };
    ScrollArea::vertical().id_salt(salt).auto_shrink(false).min_scrolled_height(0.0).content_margin(beside_bar)
}

/// A list of [`Row`](super::Row)s of any length: only those in sight are made.
pub fn rows(ui: &mut Ui, area: ScrollArea, count: usize, mut each: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        area.show_rows(ui, ROW, count, |ui, range| {
            range.for_each(|index| drop(ui.push_id(index, |ui| each(ui, index))))
        });
    });
}

/// What stands in the middle of a place that has nothing to show.
pub fn empty(ui: &mut Ui, icon: Icon, heading: &str, help: &str) {
    ui.add_space(((ui.available_height() - 110.0) / 2.0).clamp(0.0, 240.0));
    ui.vertical_centered(|ui| {
        ui.set_max_width(ui.available_width().min(420.0));
        let (rect, _) = ui.allocate_exact_size(vec2(36.0, 36.0), Sense::hover());
        paint_icon(ui, rect.center(), icon, 26.0, colors().muted);
        paragraph(ui, title(heading));
        paragraph(ui, muted(help));
    });
}

/// The sizes that the user gave to panels, by name. They are kept with the preferences.
#[derive(Clone, Default)]
pub struct Sizes(pub BTreeMap<String, f32>);

pub fn sizes<R>(ctx: &Context, with: impl FnOnce(&mut BTreeMap<String, f32>) -> R) -> R {
    ctx.data_mut(|data| with(&mut data.get_temp_mut_or_default::<Sizes>(Id::NULL).0))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// Side by side.
    X,
    /// One above the other.
    Y,
}

/// Divides `rect` at a gap that the user can move. `first` is the first part's share of the whole,
/// or its size in points if it is over 1.
pub fn split(ui: &Ui, name: &str, rect: Rect, axis: Axis, first: f32) -> [Rect; 2] {
    let along = axis as usize;
    let whole = (rect.size()[along] - GAP).max(1.0);
    let unit = if first > 1.0 { 1.0 } else { whole };
    let least = (whole / 2.0).min(150.0);
    let size = (sizes(ui, |sizes| sizes.get(name).copied()).unwrap_or(first) * unit).clamp(least, whole - least);
    let (mut parts, mut gap) = ([rect; 2], rect);
    parts[0].max[along] = (rect.min[along] + size).round();
    parts[1].min[along] = parts[0].max[along] + GAP;
    (gap.min[along], gap.max[along]) = (parts[0].max[along], parts[1].min[along]);

    let cursor = if axis == Axis::X { CursorIcon::ResizeHorizontal } else { CursorIcon::ResizeVertical };
    let handle = ui.interact(gap, Id::unique(name), Sense::drag() | Sense::FOCUSABLE).on_hover_and_drag_cursor(cursor);
    handle.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, t!("kit-resize")));
    let moved = handle.drag_delta()[along] + 24.0 * arrow_steps(&handle, axis) as f32;
    if moved != 0.0 {
        sizes(ui, |sizes| sizes.insert(name.to_owned(), (size + moved) / unit));
        ui.request_repaint();
    }
    if handle.hovered() || handle.dragged() || handle.has_focus() {
        ui.painter().rect_filled(gap.shrink(3.0), 1, colors().accent.text);
    }
    parts
}

/// How far the arrow keys move a control that has the keyboard: its alternative to being dragged.
pub fn arrow_steps(response: &Response, axis: Axis) -> i32 {
    if !response.has_focus() {
        return 0;
    }
    let (horizontal_arrows, vertical_arrows) = (axis == Axis::X, axis == Axis::Y);
    let filter = EventFilter { horizontal_arrows, vertical_arrows, ..EventFilter::default() };
    response.ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let keys = if horizontal_arrows { [Key::ArrowLeft, Key::ArrowRight] } else { [Key::ArrowUp, Key::ArrowDown] };
    let [back, forth] = keys.map(|key| i32::from(response.ctx.input(|input| input.key_pressed(key))));
    forth - back
}

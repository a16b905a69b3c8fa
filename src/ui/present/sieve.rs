//! The intersection rule as a sieve: tools fall from a pool into the tray of the first layer that stops them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Id, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, emath, pos2,
    vec2,
};

use crate::analysis::venn::{CHIP_FONT, chip_text, text_width};
use crate::model::{Access, Layer, Region, Tone, ToolSet, ToolState};
use crate::text::Lang;
use crate::ui::kit::{self, GAP, font, tr};
use crate::ui::{Cx, Request, hooks, send};

pub const FORMULA_HEIGHT: f32 = 32.0;
const HEADING: f32 = 25.0;
const FALL_SECONDS: f64 = 0.9;
/// Names are set in the largest of these in which they all fit.
const POOL_FONTS: [f32; 4] = [18.0, 16.0, 14.0, 12.5];
const TRAY_FONTS: [f32; 2] = [13.0, CHIP_FONT];
/// No place has room for more, so the rest need no measuring.
const MOST_IN_A_PLACE: usize = 200;

#[derive(Default)]
pub struct Sieve {
    chips: Vec<Chip>,
    made_for: Option<(u64, usize, Rect, Lang)>,
    /// Where each tool was when the last change began, and when that was.
    from: (HashMap<Arc<str>, Rect>, f64),
}

struct Chip {
    /// `None` for the count of those that have no room.
    tool: Option<Arc<str>>,
    text: String,
    /// The layer that stopped it.
    tray: Option<Layer>,
    tone: Tone,
    size: f32,
    rect: Rect,
}

/// The first of the first few layers that stops a tool.
fn stopped_by(region: Region, layers: usize) -> Option<Layer> {
    Layer::ALL.into_iter().take(layers).find(|layer| !region.has(*layer))
}

pub fn left_after(set: &ToolSet, layers: usize) -> usize {
    set.iter().filter(|(_, state)| stopped_by(state.region, layers).is_none()).count()
}

/// The pool and, once tools begin to fall, each layer's tray under it.
fn places(area: Rect, layers: usize) -> Vec<(Option<Layer>, Rect)> {
    let area = area.with_min_y(area.top() + FORMULA_HEIGHT + GAP);
    if layers == 0 {
        return vec![(None, area)];
    }
    let (pool, trays) = area.split_top_bottom_at_fraction(0.49);
    let width = (trays.width() - 2.0 * GAP) / 3.0;
    let [left, middle, right] = Layer::ALL.map(|layer| {
        let x = trays.left() + (width + GAP) * f32::from(layer as u8);
        (Some(layer), Rect::from_x_y_ranges(x..=x + width, trays.top() + GAP..=trays.bottom()))
    });
    vec![(None, pool), left, middle, right]
}

impl Sieve {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, area: Rect, layers: usize) {
        formula(ui, cx, area.with_max_y(area.top() + FORMULA_HEIGHT), layers);
        for (tray, rect) in places(area, layers) {
            paint_place(ui, cx, rect, tray, layers);
        }
        self.lay_out(ui.time(), cx, area, layers);
        let progress = self.progress(ui.time());
        if progress < 1.0 {
            ui.request_repaint();
        }
        for chip in &self.chips {
            let id = Id::unique(("sieve", &chip.tool, chip.tool.is_none().then_some(chip.tray)));
            let response = ui.interact(chip.rect, id, Sense::click()).on_hover_cursor(CursorIcon::PointingHand);
            let place = match chip.tray {
                Some(layer) => msg!("present-stopped-by", layer = &cx.columns[layer as usize].title),
                None => msg!("present-still-in"),
            };
            let name = || t!("present-chip", tool = chip.tool.as_deref().unwrap_or(&chip.text), place = &place);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
            let rect = self.rect(chip, progress);
            let ink = kit::paint_capsule(ui, rect, chip.tone, chip.tool.is_some() && chip.tool == cx.tool);
            let font = FontId::monospace(chip.size);
            ui.painter().with_clip_rect(rect).text(rect.center(), Align2::CENTER_CENTER, &chip.text, font, ink);
            kit::focus_ring(ui, &response, 12);
            if response.clicked() {
                send(ui, Request::SelectTool(chip.tool.clone()));
            }
        }
    }

    fn lay_out(&mut self, now: f64, cx: &Cx, area: Rect, layers: usize) {
        let key = Some((cx.stamp, layers, area, kit::lang()));
        if self.made_for == key {
            return;
        }
        let same_area = self.made_for.is_some_and(|(_, _, known, _)| known == area);
        let progress = self.progress(now);
        let places_now = self.chips.iter().filter_map(|chip| Some((chip.tool.clone()?, self.rect(chip, progress))));
        self.from = if same_area { (places_now.collect(), now) } else { (HashMap::new(), f64::MIN) };
        self.chips =
            places(area, layers).into_iter().flat_map(|(tray, rect)| fill(&cx.tools, layers, tray, rect)).collect();
        self.made_for = key;
    }

    fn progress(&self, now: f64) -> f32 {
        emath::easing::cubic_in_out(((now - self.from.1) / FALL_SECONDS).clamp(0.0, 1.0) as f32)
    }

    /// A chip has its final size all the way, so that its name fits.
    fn rect(&self, chip: &Chip, progress: f32) -> Rect {
        let start = chip.tool.as_ref().and_then(|tool| self.from.0.get(tool)).unwrap_or(&chip.rect);
        Rect::from_center_size(start.center().lerp(chip.rect.center(), progress), chip.rect.size())
    }
}

/// The chips of one place, row by row; the last counts the tools that have no room.
fn fill(set: &ToolSet, layers: usize, tray: Option<Layer>, place: Rect) -> Vec<Chip> {
    let room = place.with_min_y(place.top() + HEADING - 5.0).shrink2(vec2(8.0, 5.0));
    let mut members: Vec<_> = set.iter().filter(|(_, state)| stopped_by(state.region, layers) == tray).collect();
    let chip = |tool, text, tone| Chip { tool, text, tray, tone, size: 0.0, rect: Rect::NOTHING };
    let of_tool = |(name, state): &(&Arc<str>, ToolState)| match (tray, layers) {
        // What remains is told apart only once every layer has spoken.
        (None, ..3) => {
            chip(Some(Arc::clone(name)), chip_text(name, ToolState { access: Access::Allowed, ..*state }), Tone::Plain)
        }
        _ => chip(Some(Arc::clone(name)), chip_text(name, *state), state.access.into()),
    };
    let first = |members: &[_]| members.iter().take(MOST_IN_A_PLACE).map(of_tool).collect::<Vec<Chip>>();
    let (total, mut chips) = (members.len(), first(&members));
    let sizes = if tray.is_none() { &POOL_FONTS[..] } else { &TRAY_FONTS[..] };
    if chips.len() == total && sizes.iter().any(|size| flow(&mut chips, *size, room)) {
        return chips;
    }
    // The room goes to the tools that the most layers let through: the story is about them.
    members.sort_by_key(|(_, state)| Reverse(state.region.layers().count()));
    chips = first(&members);
    loop {
        chips.pop();
        chips.push(chip(None, format!("+{}", total - chips.len()), Tone::Muted));
        if flow(&mut chips, sizes[sizes.len() - 1], room) || chips.len() == 1 {
            return chips;
        }
        chips.pop();
    }
}

/// Sets the chips in rows. Returns whether they fit.
fn flow(chips: &mut [Chip], size: f32, room: Rect) -> bool {
    let gap = (size * 0.3).round();
    let mut corner = room.min;
    chips.iter_mut().all(|chip| {
        let extent = Vec2::new((text_width(&chip.text, size) + size * 1.1).min(room.width()), size * 1.7).round();
        if corner.x > room.left() && corner.x + extent.x > room.right() {
            corner = pos2(room.left(), corner.y + extent.y + gap);
        }
        (chip.rect, chip.size) = (Rect::from_min_size(corner, extent), size);
        corner.x += extent.x + gap;
        chip.rect.bottom() <= room.bottom()
    })
}

fn paint_place(ui: &Ui, cx: &Cx, rect: Rect, tray: Option<Layer>, layers: usize) {
    let (colors, set) = (kit::colors(), &cx.tools);
    let (heading, color) = match tray {
        Some(layer) if layer as usize >= layers => return dashed(ui, rect),
        Some(layer) => {
            let count = left_after(set, layer as usize) - left_after(set, layer as usize + 1);
            (t!("present-tray", layer = &cx.columns[layer as usize].title, count = count), colors.layer(layer))
        }
        None if layers < 3 => (t!("present-pool", count = left_after(set, layers)), colors.muted),
        None if set.unbounded => (t!("venn-effective-unbounded", count = left_after(set, 3)), colors.good.text),
        None => (t!("venn-effective", count = left_after(set, 3)), colors.good.text),
    };
    let edge = if color == colors.muted { kit::hairline() } else { Stroke::new(1.5, color) };
    ui.painter().rect(rect, 8, colors.card, edge, StrokeKind::Inside);
    let line = Rect::from_min_size(rect.min, vec2(rect.width(), HEADING)).shrink2(vec2(10.0, 0.0));
    words(ui, line, Align2::LEFT_CENTER, &heading, font::bold(13.0), color);
}

/// A place that is still to be filled.
fn dashed(ui: &Ui, rect: Rect) {
    hooks::dashed(ui, rect, Stroke::new(1.0, kit::colors().strong_line));
}

fn words(ui: &Ui, place: Rect, anchor: Align2, text: &str, font: FontId, color: Color32) {
    let galley = kit::elided(ui, text, font, place.width());
    let response =
        ui.interact(place, Id::unique(("words", place.min.x.to_bits(), place.min.y.to_bits())), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    if galley.elided {
        response.on_hover_text(text);
    }
    ui.painter().galley(anchor.align_size_within_rect(galley.size(), place).min, galley, color);
}

/// `Effective = A ∩ B ∩ C`, with the first few terms filled in.
pub fn formula(ui: &Ui, cx: &Cx, area: Rect, layers: usize) {
    const SIGN: f32 = 22.0;
    const PADDING: f32 = 14.0;
    let colors = kit::colors();
    let (result, terms) = (t!("present-effective"), cx.circles.each_ref().map(tr));
    let measure = |text: &str, size: f32| kit::elided(ui, text, font::bold(size), f32::INFINITY).size().x + PADDING;
    let room = |size: f32| area.width() - 3.0 * SIGN - measure(&result, size);
    let needed = |size: f32| terms.iter().map(|term| measure(term, size)).sum::<f32>();
    let size = [17.0, 15.0, 13.0].into_iter().find(|size| needed(*size) <= room(*size)).unwrap_or(CHIP_FONT);

    let mut left = area.left();
    let mut take = |width: f32| {
        left += width;
        Rect::from_x_y_ranges(left - width..=left, area.y_range())
    };
    words(
        ui,
        take(measure(&result, size) - PADDING + 4.0),
        Align2::LEFT_CENTER,
        &result,
        font::bold(size),
        colors.good.text,
    );
    for (layer, term) in Layer::ALL.into_iter().zip(&terms) {
        let sign = if layer == Layer::Left { "=" } else { "∩" };
        ui.painter().text(take(SIGN).center(), Align2::CENTER_CENTER, sign, font::bold(19.0), colors.text);
        let place = take(measure(term, size) / needed(size) * (room(size) + PADDING - 4.0));
        if layer as usize >= layers {
            dashed(ui, place);
            continue;
        }
        let (fill, color) = (colors.region(Region::OUTSIDE.with(layer, true)), colors.layer(layer));
        ui.painter().rect(place, 8, fill, Stroke::new(1.5, color), StrokeKind::Inside);
        words(ui, place.shrink2(vec2(5.0, 0.0)), Align2::CENTER_CENTER, term, font::bold(size), color);
    }
}

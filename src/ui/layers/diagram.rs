//! The Venn diagram: painted from the shared layout, animated, and edited by dragging.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::epaint::PathShape;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align, Align2, Area, Color32, CursorIcon, FontId, Frame, Id, Key, Order, Pos2, Rect, Role, Sense, Stroke, Ui,
    WidgetInfo, emath, pos2, vec2,
};

use super::offer::{self, Move, Offer};
use crate::analysis::venn::{self, CHIP_FONT, Chip, Circles, Content, Layout, Sheet};
use crate::model::{Cancel, Layer, Region};
use crate::text::{Lang, Msg};
use crate::ui::kit::{self, Derived, tr};
use crate::ui::{Cx, Request, send};

const ANIMATION_SECONDS: f64 = 0.28;
/// The layout's own size, above which the whole picture grows instead of gaining room.
const ROOMY_HEIGHT: f32 = 520.0;

#[derive(Default)]
pub struct Diagram {
    layout: Layout,
    /// The stamp, selected tool and language of the layout.
    made_for: Option<(u64, Option<Arc<str>>, Lang)>,
    sheet: Sheet,
    /// Where the chips and circles were when the last change began, and when that was.
    from: (HashMap<Arc<str>, Pos2>, Circles, f64),
    dragged: Option<Arc<str>>,
    offer: Derived<(u64, Arc<str>, Region), Result<Offer, Msg>>,
}

/// From the layout's points to the screen's.
#[derive(Clone, Copy)]
struct Canvas {
    origin: Pos2,
    scale: f32,
}

impl Canvas {
    fn point(self, [x, y]: [f32; 2]) -> Pos2 {
        self.origin + vec2(x, y) * self.scale
    }

    fn rect(self, frame: venn::Frame) -> Rect {
        Rect::from_min_size(self.point([frame.x, frame.y]), vec2(frame.width, frame.height) * self.scale)
    }

    fn region_at(self, circles: &Circles, pointer: Pos2) -> Region {
        circles.region_at(((pointer - self.origin) / self.scale).into())
    }

    fn outline(self, circles: &Circles, region: Region) -> Vec<Pos2> {
        circles.outline(region).map(|point| self.point(point)).collect()
    }
}

impl Diagram {
    /// Returns the region whose list the user asked for.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, rect: Rect) -> Option<Region> {
        let scale =
            ((rect.height() / ROOMY_HEIGHT).min(rect.width() / (1.6 * ROOMY_HEIGHT)) * 8.0).floor().max(8.0) / 8.0;
        let canvas = Canvas { origin: rect.min, scale };
        self.lay_out(ui, cx, (rect.size() / scale).into());
        let progress = self.progress(ui.time());
        if progress < 1.0 {
            ui.request_repaint();
        }
        let background = ui.interact(rect, ui.make_persistent_id("regions"), Sense::CLICK);
        let pointer = ui.pointer_latest_pos().filter(|pointer| rect.contains(*pointer));
        let pointed = pointer.map(|pointer| canvas.region_at(&self.layout.circles, pointer));
        let mut listed = pointed.filter(|_| background.clicked());
        background.widget_info(|| WidgetInfo::labeled(Role::Image, true, t!("layers-diagram")));

        paint_regions(ui, canvas, &self.circles(progress), pointed.filter(|_| self.dragged.is_some()));
        for (layer, name) in Layer::ALL.into_iter().zip(&cx.circles) {
            paint_legend(ui, layer, canvas.rect(self.layout.legends[layer as usize]), &tr(name), scale);
        }
        let lit = kit::lit(ui);
        for chip in &self.layout.chips {
            let place = canvas.rect(chip.frame);
            let moving = place.translate((self.corner(chip, progress) - pos2(chip.frame.x, chip.frame.y)) * scale);
            let region = cx.region_name(chip.region);
            let (id, sense, name) = match &chip.content {
                Content::Tool(tool, _) => {
                    (Id::unique(tool), Sense::click_and_drag(), t!("layers-chip", tool = tool, region = &region))
                }
                Content::Count(count) => {
                    (Id::unique(chip.region), Sense::click(), t!("layers-count", count = *count, region = &region))
                }
                Content::Caption => (Id::unique((chip.region, "caption")), Sense::hover(), chip.text.clone()),
            };
            let response = ui.interact(place, background.id.with(id), sense);
            let role = if chip.content == Content::Caption { Role::Label } else { Role::Button };
            response.widget_info(|| WidgetInfo::labeled(role, true, &name));
            let is_lit = |tool: &Arc<str>| match &chip.content {
                Content::Tool(own, _) => own == tool,
                Content::Count(_) => {
                    cx.tools.get(tool).is_some_and(|state| state.region == chip.region)
                        && self.layout.chip_of(tool).is_none()
                }
                Content::Caption => false,
            };
            paint_chip(ui, moving, chip, lit.iter().chain(&cx.tool).take(200).any(is_lit), scale);
            kit::focus_ring(ui, &response, 10);

            match &chip.content {
                Content::Tool(tool, access) => {
                    if response.hovered() || response.has_focus() {
                        kit::light(ui, std::slice::from_ref(tool));
                    }
                    if response.clicked() {
                        send(ui, Request::SelectTool(Some(tool.clone()).filter(|tool| cx.tool.as_ref() != Some(tool))));
                    }
                    if response.drag_started() {
                        self.dragged = Some(tool.clone());
                    }
                    let tip = format!("{}: {}", crate::text::visible(tool), tr(&access.label()));
                    response.on_hover_cursor(CursorIcon::Grab).on_hover_text(tip);
                }
                Content::Count(_) if response.on_hover_text(name).clicked() => listed = Some(chip.region),
                _ => {}
            }
        }
        self.drag(ui, cx, canvas, pointed);
        listed
    }

    fn lay_out(&mut self, ui: &Ui, cx: &Cx, size: [f32; 2]) {
        let key = Some((cx.stamp, cx.tool.clone(), kit::lang()));
        let resized = self.sheet.size != size;
        if resized {
            self.sheet = Sheet::new(size);
        } else if self.made_for == key {
            return;
        }
        self.made_for = key;
        let next = Layout::new(&cx.tools, &mut self.sheet, cx.tool.as_deref(), kit::lang());
        if resized {
            self.from = (HashMap::new(), next.circles, f64::MIN);
        } else if next != self.layout {
            let progress = self.progress(ui.time());
            let corner = |chip: &Chip| match &chip.content {
                Content::Tool(tool, _) => Some((tool.clone(), self.corner(chip, progress))),
                _ => None,
            };
            self.from = (self.layout.chips.iter().filter_map(corner).collect(), self.circles(progress), ui.time());
        }
        self.layout = next;
    }

    fn progress(&self, now: f64) -> f32 {
        emath::easing::cubic_out(((now - self.from.2) / ANIMATION_SECONDS).clamp(0.0, 1.0) as f32)
    }

    fn corner(&self, chip: &Chip, progress: f32) -> Pos2 {
        let end = pos2(chip.frame.x, chip.frame.y);
        match &chip.content {
            Content::Tool(tool, _) => self.from.0.get(tool).map_or(end, |start| start.lerp(end, progress)),
            _ => end,
        }
    }

    fn circles(&self, progress: f32) -> Circles {
        let (from, to) = (self.from.1, self.layout.circles);
        let between = |from: [f32; 2], to: [f32; 2]| Pos2::from(from).lerp(to.into(), progress).into();
        let spread = emath::lerp(from.spread..=to.spread, progress);
        Circles { middle: between(from.middle, to.middle), radius: between(from.radius, to.radius), spread }
    }

    /// Says what letting go would do, and does it.
    fn drag(&mut self, ui: &Ui, cx: &Cx, canvas: Canvas, pointed: Option<Region>) {
        self.dragged.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        let Some(tool) = self.dragged.clone() else { return };
        let target = pointed.filter(|region| cx.tools.get(&tool).is_some_and(|state| state.region != *region));
        if !ui.input(|input| input.pointer.primary_down()) {
            self.dragged = None;
            return target.into_iter().for_each(|region| offer::move_now(ui, cx, &tool, region));
        }
        let (Some(pointer), Some(chip)) = (ui.pointer_latest_pos(), self.layout.chip_of(&tool)) else { return };
        ui.set_cursor_icon(CursorIcon::Grabbing);
        paint_chip(ui, Rect::from_center_size(pointer, canvas.rect(chip.frame).size()), chip, true, canvas.scale);
        let Some(region) = target else { return };
        let key = (cx.stamp, tool.clone(), region);
        self.offer.get(ui, key.clone(), || {
            let of_tool = Move::of(cx, &tool);
            move |cancel: &Cancel| of_tool.offer(region, cancel)
        });
        let bubble =
            Area::new(Id::unique("drag")).order(Order::Tooltip).interactable(false).pivot(Align2::CENTER_BOTTOM);
        bubble.fixed_pos(pointer - vec2(0.0, 22.0)).show(ui, |ui| {
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                ui.set_width(280.0);
                kit::paragraph(ui, kit::strong(tr(&cx.region_name(region))));
                self.offer.current(&key).into_iter().for_each(|offer| offer::describe(ui, offer));
            });
        });
    }
}

fn paint_regions(ui: &Ui, canvas: Canvas, circles: &Circles, target: Option<Region>) {
    let colors = kit::colors();
    let mut regions: Vec<Region> = Region::all().skip(1).collect();
    regions.sort_by_key(|region| region.layers().count());
    for region in regions {
        let fill =
            colors.region(region).lerp_to_gamma(colors.accent.text, if target == Some(region) { 0.2 } else { 0.0 });
        ui.painter().add(PathShape::convex_polygon(canvas.outline(circles, region), fill, Stroke::NONE));
    }
    for layer in Layer::ALL {
        let circle = canvas.outline(circles, Region::OUTSIDE.with(layer, true));
        ui.painter().add(PathShape::closed_line(circle, Stroke::new(1.5 * canvas.scale, colors.layer(layer))));
    }
    let edge = Stroke::new(2.5 * canvas.scale, colors.good.text);
    ui.painter().add(PathShape::closed_line(canvas.outline(circles, Region::CENTRE), edge));
}

/// Up to two lines, set against the circle.
fn paint_legend(ui: &Ui, layer: Layer, place: Rect, text: &str, scale: f32) {
    let color = kit::colors().layer(layer);
    let set_in = |size: f32| {
        let mut job = LayoutJob::simple(text.to_owned(), kit::font::bold(size * scale), color, place.width());
        job.wrap = TextWrapping { max_rows: 2, ..job.wrap };
        job.halign = if layer == Layer::Middle { Align::Max } else { Align::Min };
        ui.painter().layout_job(job)
    };
    let galley = Some(set_in(12.0)).filter(|galley| !galley.elided).unwrap_or_else(|| set_in(10.5));
    let response = ui.interact(place, ui.make_persistent_id(layer), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    if galley.elided {
        response.on_hover_text(text);
    }
    ui.painter().galley(if layer == Layer::Middle { place.right_top() } else { place.min }, galley, color);
}

fn paint_chip(ui: &Ui, rect: Rect, chip: &Chip, lit: bool, scale: f32) {
    let (font, color): (FontId, Color32) = match chip.content {
        Content::Caption => (kit::font::bold(CHIP_FONT * scale), kit::colors().tone(chip.tone()).text),
        _ => (FontId::monospace(CHIP_FONT * scale), kit::paint_capsule(ui, rect, chip.tone(), lit)),
    };
    let flush = chip.content == Content::Caption && chip.region == Region::OUTSIDE;
    let anchor = if flush { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
    ui.painter().text(anchor.pos_in_rect(&rect), anchor, &chip.text, font, color);
}

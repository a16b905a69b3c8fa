//! A name in a capsule, and the light that follows a hovered tool through the window.

use std::sync::Arc;

use eframe::egui::{
    Align, Color32, Context, FontId, Id, Layout, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};

use super::{Icon, colors, elided, focus_ring, font, paint_from, paint_icon};
use crate::analysis::venn::CHIP_FONT;
use crate::model::Tone;

const HEIGHT: f32 = 22.0;

#[must_use = "call `show`"]
pub struct Chip<'a> {
    pub text: &'a str,
    pub tone: Tone,
    pub lit: bool,
    /// It is written but has no effect.
    pub inert: bool,
    /// The name of its ×, if it has one.
    pub remove: Option<String>,
}

pub fn chip(text: &str, tone: Tone) -> Chip<'_> {
    Chip { text, tone, lit: false, inert: false, remove: None }
}

impl Chip<'_> {
    /// Also says whether its × was pressed.
    pub fn show(self, ui: &mut Ui) -> (Response, bool) {
        let left = if self.inert { 24.0 } else { 8.0 };
        let frills = left + if self.remove.is_some() { 22.0 } else { 8.0 };
        let galley = elided(ui, self.text, FontId::monospace(CHIP_FONT), ui.max_rect().width() - frills);
        let (rect, response) = ui.allocate_exact_size(vec2((galley.size().x + frills).ceil(), HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.text));
        let response = if galley.elided { response.on_hover_text(self.text) } else { response };
        let ink = paint_capsule(ui, rect, self.tone, self.lit);
        if self.inert {
            paint_icon(ui, rect.left_center() + vec2(13.0, 0.0), Icon::TriangleAlert, 12.0, colors().caution.text);
        }
        paint_from(ui, rect.left_center() + vec2(left, 0.0), galley, ink);
        focus_ring(ui, &response, 11);
        let removed = self.remove.is_some_and(|name| {
            let place = Rect::from_center_size(rect.right_center() - vec2(11.0, 0.0), vec2(16.0, 16.0));
            let cross = ui.interact(place, response.id.with("remove"), Sense::click());
            cross.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &name));
            if cross.hovered() {
                ui.painter().circle_filled(place.center(), 8.0, ink.gamma_multiply(0.15));
            }
            paint_icon(ui, place.center(), Icon::X, 11.0, if self.tone == Tone::Plain { colors().muted } else { ink });
            focus_ring(ui, &cross, 8);
            cross.on_hover_text(name).clicked()
        });
        (response, removed)
    }
}

/// Rows of chips that wrap.
pub fn chips<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
    let spaced = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        content(ui)
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), layout, spaced).inner
}

/// Returns the colour for its text.
pub fn paint_capsule(ui: &Ui, rect: Rect, tone: Tone, lit: bool) -> Color32 {
    let ink = colors().tone(tone);
    let edge = match tone {
        _ if lit => Stroke::new(2.0, colors().accent.text),
        Tone::Plain | Tone::Muted => Stroke::new(1.0, colors().strong_line),
        _ => Stroke::new(1.0, ink.text.gamma_multiply(0.6)),
    };
    ui.painter().rect(rect, rect.height() / 2.0, ink.wash, edge, StrokeKind::Inside);
    ink.text
}

/// A word on a wash, not to be pressed.
pub fn pill(ui: &mut Ui, text: &str, tone: Tone, icon: Option<Icon>) -> Response {
    let left = if icon.is_some() { 24.0 } else { 8.0 };
    let galley = elided(ui, text, font::SMALL, ui.max_rect().width() - left - 8.0);
    let (rect, response) = ui.allocate_exact_size(vec2((galley.size().x + left + 8.0).ceil(), 20.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    let ink = paint_capsule(ui, rect, tone, false);
    if let Some(icon) = icon {
        paint_icon(ui, rect.left_center() + vec2(13.0, 0.0), icon, 12.0, ink);
    }
    paint_from(ui, rect.left_center() + vec2(left, 0.0), galley, ink);
    response
}

/// Written in one frame and read in the next, so that the order of drawing does not matter.
#[derive(Clone, Default)]
struct Light {
    lit: Arc<[Arc<str>]>,
    next: Arc<[Arc<str>]>,
}

/// Lights these tools wherever they are shown.
pub fn light(ctx: &Context, tools: &[Arc<str>]) {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Light>(Id::NULL).next = tools.into());
}

pub fn lit(ctx: &Context) -> Arc<[Arc<str>]> {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Light>(Id::NULL).lit.clone())
}

/// Call at the end of a frame.
pub fn pass_on_light(ctx: &Context) {
    let changed = ctx.data_mut(|data| {
        let light = data.get_temp_mut_or_default::<Light>(Id::NULL);
        let next = std::mem::take(&mut light.next);
        std::mem::replace(&mut light.lit, next) != light.lit
    });
    if changed {
        ctx.request_repaint();
    }
}

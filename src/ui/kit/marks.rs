//! Signs of good and bad: always a colour, an icon and a word together.

use std::time::Duration;

use eframe::egui::{Align, Color32, Frame, Layout, Response, RichText, Sense, Stroke, Ui, vec2};

use super::{Icon, boxed, colors, font, icon, link, muted, paint_icon, paragraph, pill, tr};
use crate::model::{Access, Decision, Effect, Remark, Severity, Tone};
use crate::ui::request::{Request, send};
use crate::workspace::Location;

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub icon: Icon,
    pub tone: Tone,
}

impl Mark {
    pub const fn new(icon: Icon, tone: Tone) -> Self {
        Self { icon, tone }
    }

    pub fn color(self) -> Color32 {
        colors().tone(self.tone).text
    }
}

impl From<Tone> for Mark {
    fn from(tone: Tone) -> Self {
        match tone {
            Tone::Plain | Tone::Muted => Self::new(Icon::Info, Tone::Muted),
            Tone::Good => Self::new(Icon::CircleCheck, tone),
            Tone::Caution => Self::new(Icon::TriangleAlert, tone),
            Tone::Bad => Self::new(Icon::OctagonAlert, tone),
        }
    }
}

impl From<Access> for Mark {
    fn from(access: Access) -> Self {
        let icon = match access {
            Access::Allowed => Icon::Check,
            Access::Conditional => Icon::Asterisk,
            Access::Ask => Icon::Hand,
            Access::Unknown => Icon::CircleQuestionMark,
            Access::Blocked => Icon::Ban,
        };
        Self::new(icon, access.into())
    }
}

impl From<Decision> for Mark {
    fn from(decision: Decision) -> Self {
        Self::from(match decision {
            Decision::Allow => Access::Allowed,
            Decision::Ask => Access::Ask,
            Decision::Deny => Access::Blocked,
            Decision::Unknown => Access::Unknown,
        })
    }
}

impl From<Effect> for Mark {
    fn from(effect: Effect) -> Self {
        match effect {
            Effect::Pass => Access::Allowed.into(),
            Effect::Rewrite => Self::new(Icon::PencilLine, Tone::Good),
            Effect::Ask => Access::Ask.into(),
            Effect::Block => Access::Blocked.into(),
            Effect::FailOpen => Tone::Caution.into(),
            Effect::Unknown => Access::Unknown.into(),
            Effect::NotReached => Self::new(Icon::Minus, Tone::Muted),
        }
    }
}

impl From<Severity> for Mark {
    fn from(severity: Severity) -> Self {
        Self::from(match severity {
            Severity::Error => Tone::Bad,
            Severity::Warning => Tone::Caution,
            Severity::Note => Tone::Muted,
        })
    }
}

pub fn badge(ui: &mut Ui, mark: impl Into<Mark>, text: &str) -> Response {
    let mark = mark.into();
    pill(ui, text, mark.tone, Some(mark.icon))
}

/// An icon with `content` hanging beside it.
pub fn marked<R>(ui: &mut Ui, mark: impl Into<Mark>, content: impl FnOnce(&mut Ui) -> R) -> R {
    let mark = mark.into();
    let beside = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
        ui.spacing_mut().interact_size.y = 16.0;
        icon(ui, mark.icon, mark.color());
        ui.vertical(content).inner
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 0.0), Layout::left_to_right(Align::Min), beside).inner
}

/// A line of small text in a tone.
pub fn note(ui: &mut Ui, tone: Tone, text: impl Into<String>) {
    let mark = Mark::from(tone);
    marked(ui, mark, |ui| {
        ui.add_space(1.0);
        paragraph(ui, RichText::new(text).font(font::SMALL).color(mark.color()));
    });
}

pub fn remark(ui: &mut Ui, remark: &Remark) {
    note(ui, remark.tone, tr(&remark.text));
}

/// A tinted box across the whole width.
pub fn banner<R>(ui: &mut Ui, mark: impl Into<Mark>, content: impl FnOnce(&mut Ui) -> R) -> R {
    let mark = mark.into();
    let ink = colors().tone(mark.tone);
    let frame = Frame::new().fill(ink.wash).stroke(Stroke::new(1.0, ink.text.gamma_multiply(0.35)));
    boxed(ui, frame, |ui| marked(ui, mark, content))
}

pub fn dot(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 5.0, color);
}

/// File and line, as a link to the source.
pub fn location(ui: &mut Ui, location: &Location) {
    location_named(ui, location, &location.to_string());
}

pub(super) fn location_named(ui: &mut Ui, location: &Location, text: &str) {
    let whole = location.to_string();
    if link(ui, text, colors().accent.text).accessible_name(&whole).on_hover_text(whole).clicked() {
        send(ui, Request::Reveal(location.clone()));
    }
}

/// Says that work is going on, repainting a few times a second while it does.
pub fn progress(ui: &mut Ui, text: impl Into<String>) {
    const PHASES: [Icon; 4] = [Icon::Clock12, Icon::Clock3, Icon::Clock6, Icon::Clock9];
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
        paint_icon(ui, rect.center(), PHASES[(ui.time() * 3.0) as usize % 4], 14.0, colors().accent.text);
        ui.label(muted(text));
    });
    ui.request_repaint_after(Duration::from_millis(330));
}

//! One handler in its lane.

use eframe::egui::{Color32, FontId, Id, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2};

use crate::model::{Effect, Evidence, Flow, Handler, OnFailure, Step, Tone};
use crate::ui::kit::{self, CORNER, Icon, Mark, colors, font, tr};
use crate::workspace::Location;

const LINE: f32 = 17.0;
const INSET: f32 = 9.0;

pub struct Card<'a> {
    pub handler: &'a Handler,
    pub flow: Flow,
    /// What it did in the trial.
    pub step: Option<&'a Step>,
    pub selected: bool,
    pub movable: bool,
}

pub fn id(handler: &Handler) -> Id {
    Id::unique(("hook", &handler.id))
}

pub fn height(handler: &Handler) -> f32 {
    13.0 + LINE * if handler.matcher.is_some() { 4.0 } else { 3.0 }
}

pub fn dashed(ui: &Ui, rect: Rect, stroke: Stroke) {
    let rect = rect.shrink(0.5);
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
    ui.painter().extend(Shape::dashed_line(&corners, stroke, 4.0, 3.0));
}

/// Paints one line from the left of `room`, and takes its width off.
pub fn lead(ui: &Ui, room: &mut Rect, text: &str, font: FontId, color: Color32) {
    let galley = kit::elided(ui, text, font, room.width());
    let start = room.left_center();
    room.min.x += galley.size().x + 6.0;
    kit::paint_from(ui, start, galley, color);
}

fn trail(ui: &Ui, room: &mut Rect, text: &str, font: FontId, color: Color32) {
    let galley = kit::elided(ui, text, font, room.width() - 18.0);
    room.max.x -= galley.size().x;
    kit::paint_from(ui, room.right_center(), galley, color);
    room.max.x -= 4.0;
}

pub fn lead_icon(ui: &Ui, room: &mut Rect, icon: Icon, color: Color32) {
    kit::paint_icon(ui, pos2(room.left() + 6.0, room.center().y), icon, 12.0, color);
    room.min.x += 16.0;
}

/// The place for a line of text in a box.
pub fn line_of(rect: Rect, line: usize) -> Rect {
    let top = rect.top() + 6.0 + LINE * line as f32;
    Rect::from_min_max(pos2(rect.left() + INSET, top), pos2(rect.right() - INSET, top + LINE))
}

/// File and line, without as many of its first folders as it takes to fit.
fn fitting(ui: &Ui, location: &Location, width: f32) -> String {
    let whole = location.to_string();
    let mut rest = whole.as_str();
    while let Some((_, shorter)) = rest.split_once('/').filter(|_| kit::elided(ui, rest, font::SMALL, width).elided) {
        rest = shorter;
    }
    rest.to_owned()
}

impl Card<'_> {
    pub fn interact(&self, ui: &Ui, rect: Rect) -> Response {
        let sense = if self.movable { Sense::click_and_drag() } else { Sense::click() };
        let response = ui.interact(rect, id(self.handler), sense);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, self.selected, self.facts().join(", ")));
        response
    }

    /// All that the card says, for a screen reader and for a card that is too narrow.
    pub fn facts(&self) -> Vec<String> {
        let handler = self.handler;
        let facts = [
            Some(handler.name.clone()),
            self.priority().map(|priority| t!("hooks-priority", priority = priority)),
            handler.matcher.clone(),
            Some(tr(&handler.on_failure.label())),
            Some(handler.location.to_string()),
            self.step.map(|step| tr(&step.outcome())),
        ];
        facts.into_iter().flatten().collect()
    }

    fn priority(&self) -> Option<i64> {
        self.handler.priority.filter(|_| self.flow.is_ordered())
    }

    pub fn paint(&self, ui: &Ui, rect: Rect, hovered: bool) {
        let (colors, handler) = (colors(), self.handler);
        let mark = self.step.map(|step| Mark::from(step.effect));
        let loud = mark.map(|mark| mark.tone).filter(|tone| matches!(tone, Tone::Bad | Tone::Caution));
        let ink = loud.map(|tone| colors.tone(tone));
        let fill = ink.map_or(if hovered { colors.hover } else { colors.card }, |ink| ink.wash);
        let edge = match ink {
            _ if self.selected => Stroke::new(2.0, colors.accent.text),
            Some(ink) => Stroke::new(1.0, ink.text),
            None => Stroke::new(1.0, colors.strong_line),
        };
        if self.flow == Flow::Void && !self.selected {
            ui.painter().rect_filled(rect, 0, fill);
            dashed(ui, rect, edge);
        } else {
            ui.painter().rect(rect, CORNER, fill, edge, StrokeKind::Inside);
        }

        let mut room = line_of(rect, 0);
        if self.movable {
            room.min.x -= 3.0;
            lead_icon(ui, &mut room, Icon::GripVertical, colors.muted);
        }
        if let Some(priority) = self.priority() {
            trail(ui, &mut room, &priority.to_string(), font::CODE, colors.accent.text);
        }
        let reached = self.step.is_none_or(|step| step.effect != Effect::NotReached);
        lead(ui, &mut room, &handler.name, font::bold(12.5), if reached { colors.text } else { colors.muted });

        let mut line = 1;
        if let Some(matcher) = &handler.matcher {
            let mut room = line_of(rect, line);
            lead_icon(ui, &mut room, Icon::Funnel, colors.muted);
            lead(ui, &mut room, matcher, FontId::monospace(11.0), colors.text);
            line += 1;
        }
        let mut room = line_of(rect, line);
        let place = fitting(ui, &handler.location, room.width());
        lead(ui, &mut room, &place, font::SMALL, colors.muted);

        let mut room = line_of(rect, line + 1);
        if let (Some(step), Some(mark)) = (self.step, mark) {
            trail(ui, &mut room, &tr(&step.outcome()), font::SMALL, mark.color());
            let icon = if step.evidence == Evidence::Assumed { Icon::FlaskConical } else { mark.icon };
            kit::paint_icon(ui, pos2(room.right() - 6.0, room.center().y), icon, 12.0, mark.color());
            room.max.x -= 16.0;
        }
        if room.width() > 40.0 {
            let color = if handler.on_failure == OnFailure::Blocks { colors.text } else { colors.muted };
            lead(ui, &mut room, &tr(&handler.on_failure.label()), font::SMALL, color);
        }
    }
}

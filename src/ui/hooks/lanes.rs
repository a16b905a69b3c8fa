//! The events from left to right, each with its handlers from top to bottom.

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    CursorIcon, Id, Key, LayerId, Modifiers, Order, Pos2, Rect, Response, Role, ScrollArea, Sense, Shape, Stroke, Ui,
    UiBuilder, WidgetInfo, pos2, vec2,
};

use super::card::{self, Card, lead, lead_icon, line_of};
use super::{Action, nudge};
use crate::model::{Event, Flow, Handler, Step, Tone};
use crate::ui::kit::{self, CORNER, GAP, Icon, colors, font, tr};

const BETWEEN: f32 = 16.0;
const HEADER: f32 = 46.0;
const GUARDS: f32 = 29.0;
/// The arrow from one stage to the next.
const LINK: f32 = 16.0;
const RAIL: f32 = 12.0;

pub struct Lanes<'a> {
    pub events: Vec<&'a Event>,
    pub dead: &'a [(String, Handler)],
    pub steps: &'a [Step],
    pub selected: Option<&'a str>,
}

fn icon_of(flow: Flow) -> Icon {
    match flow {
        Flow::Series => Icon::ListOrdered,
        Flow::Parallel => Icon::Split,
        Flow::FirstToClaim => Icon::Flag,
        Flow::Void => Icon::Eye,
    }
}

/// The place of each handler in a lane whose top left corner is the origin, and the lane's height.
fn places(event: &Event, width: f32) -> (Vec<Rect>, f32) {
    let left = GAP + if event.flow.is_ordered() { 0.0 } else { RAIL };
    let mut y = HEADER + if event.guards.is_empty() { -LINK } else { GUARDS };
    let mut places = Vec::with_capacity(event.handlers.len());
    for (index, handler) in event.stages().flat_map(|stage| stage.iter().enumerate()) {
        let top = y + if index == 0 { LINK } else { 6.0 };
        y = top + card::height(handler);
        places.push(Rect::from_min_max(pos2(left, top), pos2(width - GAP, y)));
    }
    (places, y + GAP)
}

impl Lanes<'_> {
    pub fn show(&self, ui: &mut Ui) -> Option<Action> {
        let mut area = ui.available_rect_before_wrap();
        let mut action = None;
        if !self.dead.is_empty() {
            let edge =
                if self.events.is_empty() { area.left() } else { area.right() - (area.width() * 0.26).min(300.0) };
            action = kit::within(ui, "dead", area.with_min_x(edge), |ui| self.outside(ui));
            area.max.x = edge - BETWEEN;
        }
        if self.events.is_empty() {
            return action;
        }
        let scroll = ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0);
        kit::within(ui, "lanes", area, |ui| scroll.show(ui, |ui| self.lanes(ui, area)).inner).or(action)
    }

    fn lanes(&self, ui: &mut Ui, area: Rect) -> Option<Action> {
        let count = self.events.len() as f32;
        let width = ((area.width() + BETWEEN) / count - BETWEEN).clamp(180.0, 320.0).floor();
        let laid_out: Vec<_> = self.events.iter().map(|event| places(event, width)).collect();
        let height = laid_out.iter().map(|(_, height)| *height).fold(area.height().floor() - 1.0, f32::max);
        let (whole, _) = ui.allocate_exact_size(vec2(count * (width + BETWEEN) - BETWEEN, height), Sense::hover());
        let mut action = None;
        for (index, (event, (mut places, _))) in self.events.iter().zip(laid_out).enumerate() {
            let lane =
                Rect::from_min_size(whole.min + vec2(index as f32 * (width + BETWEEN), 0.0), vec2(width, height));
            places.iter_mut().for_each(|place| *place = place.translate(lane.min.to_vec2()));
            if index > 0 {
                kit::paint_icon(ui, lane.min + vec2(-BETWEEN / 2.0, 15.0), Icon::ChevronRight, 14.0, colors().muted);
            }
            header(ui, event, lane);
            links(ui, event, lane, &places);
            // What lies a little out of sight is there too, so that the keyboard can reach it.
            let (near, dragged) = (ui.clip_rect().expand(340.0), ui.dragged_id());
            let is_needed = |index: &usize| {
                *index == 0
                    || near.intersects(places[*index])
                    || dragged.is_some_and(|id| id == card::id(&event.handlers[*index]))
            };
            for index in (0..places.len()).filter(is_needed) {
                action = self.handler(ui, event, &places, index).or(action);
            }
        }
        action
    }

    fn handler(&self, ui: &mut Ui, event: &Event, places: &[Rect], index: usize) -> Option<Action> {
        let (handler, place) = (&event.handlers[index], places[index]);
        let card = Card {
            handler,
            flow: event.flow,
            step: self.steps.iter().rfind(|step| step.handler.as_ref() == Some(&handler.id)),
            selected: self.selected == Some(&handler.id),
            movable: event.flow.is_ordered() && handler.priority_key.is_some() && places.len() > 1,
        };
        let mut response = card.interact(ui, place);
        if response.dragged() {
            card::dashed(ui, place, Stroke::new(1.0, colors().strong_line));
            carry(ui, &card, &response, places);
        } else {
            card.paint(ui, place, response.hovered());
            kit::focus_ring(ui, &response, CORNER);
            response = response.on_hover_ui(|ui| drop(ui.label(card.facts().join("\n"))));
        }
        if card.movable && response.hovered() {
            ui.set_cursor_icon(CursorIcon::Grab);
        }
        let pressed = |key| response.has_focus() && ui.input_mut(|input| input.consume_key(Modifiers::ALT, key));
        if response.clicked() || response.drag_started() {
            response.request_focus();
            Some(Action::Select(handler.id.clone()))
        } else if response.drag_stopped() {
            // Escape ends a drag too, with the button still down.
            let pointer = ui.input(|input| input.pointer.latest_pos().filter(|_| input.pointer.any_released()))?;
            let before = event.handlers.get(slot(places, pointer)?).map(|handler| handler.id.clone());
            Some(Action::Move { id: handler.id.clone(), before })
        } else if pressed(Key::ArrowUp) {
            nudge(event, index, false)
        } else {
            nudge(event, index, true).filter(|_| pressed(Key::ArrowDown))
        }
    }

    /// The handlers that never fire, each with the reason.
    fn outside(&self, ui: &mut Ui) -> Option<Action> {
        const HEIGHT: f32 = 98.0;
        let heading = t!("hooks-never-fire", count = self.dead.len());
        kit::marked(ui, Tone::Caution, |ui| kit::line(ui, kit::strong(heading)));
        let mut action = None;
        kit::scroll("dead").show_rows(ui, HEIGHT, self.dead.len(), |ui, range| {
            for (event, handler) in &self.dead[range] {
                let why = handler.dead.as_ref().map(tr).unwrap_or_default();
                let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
                let selected = self.selected == Some(&handler.id);
                response.widget_info(|| {
                    WidgetInfo::selected(Role::Button, true, selected, format!("{}, {why}", handler.name))
                });
                let colors = colors();
                if selected || response.hovered() {
                    ui.painter().rect_filled(rect, 0, if selected { colors.accent.wash } else { colors.hover });
                }
                card::dashed(
                    ui,
                    rect,
                    Stroke::new(1.0, if selected { colors.accent.text } else { colors.caution.text }),
                );
                lead(ui, &mut line_of(rect, 0), &handler.name, font::bold(12.5), colors.text);
                lead(ui, &mut line_of(rect, 1), event, font::CODE, colors.muted);
                let room = line_of(rect, 2);
                let mut job = LayoutJob::simple(why.clone(), font::SMALL, colors.text, room.width());
                job.wrap.max_rows = 3;
                ui.painter().galley(room.min + vec2(0.0, 4.0), ui.painter().layout_job(job), colors.text);
                kit::focus_ring(ui, &response, 0);
                if response.on_hover_text(why).clicked() {
                    action = Some(Action::Select(handler.id.clone()));
                }
            }
        });
        action
    }
}

fn header(ui: &Ui, event: &Event, lane: Rect) {
    let colors = colors();
    ui.painter().rect_filled(lane, 8, colors.canvas);
    let flow = tr(&event.flow.label());
    let label = |rect: Rect, salt: &str, text: String| {
        let response = ui.interact(rect, Id::unique((salt, &event.name)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
        response.on_hover_text(text);
    };
    label(lane.with_max_y(lane.top() + HEADER), "event", format!("{}\n{flow}", event.name));
    lead(ui, &mut line_of(lane, 0), &event.name, font::CODE, colors.text);
    let mut room = line_of(lane, 1);
    lead_icon(ui, &mut room, icon_of(event.flow), colors.muted);
    lead(ui, &mut room, &flow, font::SMALL, colors.muted);
    if !event.guards.is_empty() {
        let rect = Rect::from_min_size(lane.min + vec2(GAP, HEADER), vec2(lane.width() - 2.0 * GAP, GUARDS));
        let names: Vec<String> = event.guards.iter().map(tr).collect();
        let summary = t!("hooks-built-in", count = names.len(), only = &names[0]);
        ui.painter().rect_filled(rect, CORNER, colors.line);
        let mut room = line_of(rect, 0);
        lead_icon(ui, &mut room, Icon::ShieldCheck, colors.text);
        lead(ui, &mut room, &summary, font::SMALL, colors.text);
        label(rect, "guards", format!("{}\n{}", t!("hook-built-in"), names.join("\n")));
    }
}

/// An arrow leads into each stage, and handlers that start together hang from one rail.
fn links(ui: &Ui, event: &Event, lane: Rect, mut places: &[Rect]) {
    let stroke = Stroke::new(1.2, colors().muted);
    let line = |points: [Pos2; 2]| match event.flow {
        Flow::Void | Flow::FirstToClaim => ui.painter().extend(Shape::dashed_line(&points, stroke, 2.0, 2.0)),
        _ => drop(ui.painter().line_segment(points, stroke)),
    };
    for (index, stage) in event.stages().enumerate() {
        let own;
        (own, places) = places.split_at(stage.len());
        let tip = pos2(lane.center().x, own[0].top() - 2.0);
        if (index > 0 || !event.guards.is_empty()) && ui.clip_rect().expand(LINK).contains(tip) {
            line([tip - vec2(0.0, LINK - 2.0), tip]);
            ui.painter().line(vec![tip + vec2(-4.0, -4.0), tip, tip + vec2(4.0, -4.0)], stroke);
        }
        let (x, mut from) = (lane.left() + GAP + 2.0, own[0].top());
        for place in own.iter().filter(|_| !event.flow.is_ordered()) {
            let y = place.top() + 15.0;
            if ui.clip_rect().expand(100.0).contains(pos2(x, y)) {
                line([pos2(x, from), pos2(x, y)]);
                line([pos2(x, y), pos2(place.left(), y)]);
            }
            from = y;
        }
    }
}

/// The index of the handler before which a drop here lands; `None` away from the lane.
fn slot(places: &[Rect], pointer: Pos2) -> Option<usize> {
    let in_lane = places[0].expand(48.0).x_range().contains(pointer.x);
    in_lane.then(|| places.partition_point(|place| place.center().y < pointer.y))
}

/// Draws a dragged card under the pointer, and a line where it would land.
fn carry(ui: &mut Ui, card: &Card<'_>, response: &Response, places: &[Rect]) {
    let Some(pointer) = response.interact_pointer_pos() else { return };
    ui.set_cursor_icon(CursorIcon::Grabbing);
    let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
    let carried = Rect::from_center_size(
        pos2(response.rect.center().x + pointer.x - origin.x + 24.0, pointer.y),
        response.rect.size(),
    );
    let above = UiBuilder::new().layer_id(LayerId::new(Order::Tooltip, response.id)).max_rect(carried);
    let mut above = ui.new_child(above);
    above.set_clip_rect(ui.content_rect());
    if let Some(slot) = slot(places, pointer) {
        let y = places.get(slot).map_or(places[places.len() - 1].bottom() + 5.0, |place| place.top() - 5.0);
        above.painter().hline(places[0].expand(4.0).x_range(), y, Stroke::new(3.0, colors().accent.text));
    }
    card.paint(&above, carried, false);
    let inside = ui.clip_rect().shrink(24.0).y_range();
    let beyond = pointer.y - inside.clamp(pointer.y);
    if beyond != 0.0 {
        ui.scroll_with_delta(vec2(0.0, -beyond.clamp(-16.0, 16.0)));
        ui.request_repaint();
    }
}

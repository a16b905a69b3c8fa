//! The hook chains as a picture for a report or a slide.

use crate::analysis::chain::Board;
use crate::analysis::venn::{MONO, SANS, escape, text_width};
use crate::model::{Event, Flow, Handler, Step, Tone};
use crate::palette::{LIGHT, Rgb};
use crate::text::{Lang, Msg};

const LANE: f32 = 240.0;
const GAP: f32 = 24.0;
const PADDING: f32 = 10.0;
const CARD: f32 = LANE - 2.0 * PADDING;
const LINK: f32 = 16.0;
const LANES_IN_A_ROW: usize = 5;
const MOST_CARDS: usize = 12;

/// The events at which something happens, from left to right. Handlers that have a step in `trace` show its outcome.
pub fn svg(board: &Board, trace: &[Step], lang: Lang) -> String {
    let events: Vec<&Event> = board.busy().collect();
    let mut picture = Picture { trace, lang, parts: Vec::new() };
    let columns = events.len().max(board.dead.len().min(2)).clamp(1, LANES_IN_A_ROW);
    let width = GAP + columns as f32 * (LANE + GAP);
    let mut y = GAP;
    for (row, lanes) in events.chunks(LANES_IN_A_ROW).enumerate() {
        let behind = picture.parts.len();
        let left = |column: usize| GAP + column as f32 * (LANE + GAP);
        let bottoms = lanes.iter().enumerate().map(|(column, event)| picture.lane(event, left(column), y));
        let bottom = bottoms.fold(y, f32::max) + PADDING;
        for column in 0..lanes.len() {
            picture.parts.insert(behind, rect([left(column), y, LANE, bottom - y], LIGHT.canvas, LIGHT.canvas, ""));
            if row + column > 0 {
                picture.path(format!("M{} {}l5 5l-5 5", left(column) - 14.0, y + 14.0), "");
            }
        }
        y = bottom + GAP;
    }
    if !board.dead.is_empty() {
        y = picture.dead(&board.dead, y, width - 2.0 * GAP) + GAP;
    } else if events.is_empty() {
        picture.text([GAP, y + 12.0], LANE, &picture.say(&msg!("hook-picture-empty")), Style::Note, LIGHT.muted);
        y += 16.0 + GAP;
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {y}" width="{width}" height="{y}" role="img" font-family="{SANS}"><title>{}</title><rect width="{width}" height="{y}" fill="{}"/>{}</svg>"#,
        escape(&picture.say(&msg!("hook-picture-title"))),
        LIGHT.card,
        picture.parts.concat()
    )
}

#[derive(Clone, Copy)]
enum Style {
    Code,
    Name,
    Note,
}

struct Picture<'a> {
    trace: &'a [Step],
    lang: Lang,
    parts: Vec<String>,
}

const DASHED: &str = r#" stroke-dasharray="4 3""#;

fn rect([x, y, width, height]: [f32; 4], fill: Rgb, stroke: Rgb, dashes: &str) -> String {
    format!(
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6" fill="{fill}" stroke="{stroke}"{dashes}/>"#
    )
}

impl Picture<'_> {
    fn say(&self, message: &Msg) -> String {
        message.text(self.lang)
    }

    fn path(&mut self, shape: String, dashes: &str) {
        self.parts
            .push(format!(r#"<path d="{shape}" fill="none" stroke="{}" stroke-width="1.5"{dashes}/>"#, LIGHT.muted));
    }

    /// One line, cut short to fit `room`.
    fn text(&mut self, [x, y]: [f32; 2], room: f32, text: &str, style: Style, colour: Rgb) {
        // The proportional face is about a tenth narrower than `text_width` assumes.
        let (font, measured) = match style {
            Style::Code => (format!(r#"font-family="{MONO}" font-size="13""#), 13.0),
            Style::Name => (r#"font-size="13" font-weight="600""#.to_owned(), 12.5),
            Style::Note => (r#"font-size="11.5""#.to_owned(), 10.0),
        };
        let mut used = 0.0;
        let fits = |character: &char| {
            used += text_width(character.encode_utf8(&mut [0; 4]), if character.is_ascii() { measured } else { 13.0 });
            used <= room
        };
        let mut shown: String = text.chars().take_while(fits).collect();
        if shown.len() < text.len() {
            shown.pop();
            shown.push('…');
        }
        self.parts.push(format!(r#"<text x="{x}" y="{y}" {font} fill="{colour}">{}</text>"#, escape(&shown)));
    }

    /// Draws an event's column, and returns its lower edge.
    fn lane(&mut self, event: &Event, left: f32, top: f32) -> f32 {
        let x = left + PADDING;
        self.text([x, top + 24.0], CARD, &event.name, Style::Code, LIGHT.text);
        self.text([x, top + 42.0], CARD, &self.say(&event.flow.label()), Style::Note, LIGHT.muted);
        let mut y = top + 54.0;
        if !event.guards.is_empty() {
            let height = 28.0 + 17.0 * event.guards.len() as f32;
            self.parts.push(rect([x, y, CARD, height], LIGHT.well, LIGHT.strong_line, ""));
            self.text([x + PADDING, y + 18.0], CARD, &self.say(&msg!("hook-built-in")), Style::Name, LIGHT.muted);
            for (line, guard) in event.guards.iter().enumerate() {
                let at = [x + PADDING, y + 36.0 + 17.0 * line as f32];
                self.text(at, CARD - 2.0 * PADDING, &self.say(guard), Style::Note, LIGHT.text);
            }
            y += height;
        }
        let mut room = MOST_CARDS;
        for (index, stage) in event.stages().enumerate() {
            let shown = &stage[..stage.len().min(room)];
            room -= shown.len();
            if !shown.is_empty() && (index > 0 || !event.guards.is_empty()) {
                let dashes = if event.flow == Flow::FirstToClaim { DASHED } else { "" };
                let middle = left + LANE / 2.0;
                self.path(format!("M{middle} {y}v{}", LINK - 2.0), dashes);
                self.path(format!("M{} {}l4 4l4 -4", middle - 4.0, y + LINK - 6.0), "");
                y += LINK;
            }
            y = self.stage(event.flow, shown, x, y);
        }
        if event.handlers.len() > MOST_CARDS {
            let more = msg!("hook-picture-more", count = event.handlers.len() - MOST_CARDS);
            y += 18.0;
            self.text([x, y], CARD, &self.say(&more), Style::Note, LIGHT.muted);
        }
        y
    }

    /// Handlers that start together hang side by side from one rail.
    fn stage(&mut self, flow: Flow, handlers: &[Handler], left: f32, top: f32) -> f32 {
        let indent = if flow.is_ordered() { 0.0 } else { 12.0 };
        let dashes = if flow == Flow::Void { DASHED } else { "" };
        let mut y = top;
        for (index, handler) in handlers.iter().enumerate() {
            y += if index == 0 { 0.0 } else { 6.0 };
            if !flow.is_ordered() {
                let from = if index == 0 { top } else { y - 48.0 };
                self.path(format!("M{} {from}V{}h9", left + 3.0, y + 16.0), dashes);
            }
            self.card(flow, handler, [left + indent, y, CARD - indent, 58.0], dashes);
            y += 58.0;
        }
        y
    }

    fn card(&mut self, flow: Flow, handler: &Handler, frame: [f32; 4], dashes: &str) {
        let step = self.trace.iter().rfind(|step| step.handler.as_ref() == Some(&handler.id));
        let ink = LIGHT.tone(step.map_or(Tone::Plain, |step| step.effect.into()));
        self.parts.push(rect(frame, ink.wash, if step.is_some() { ink.text } else { LIGHT.strong_line }, dashes));
        let (x, y, room) = (frame[0] + PADDING, frame[1], frame[2] - 2.0 * PADDING);
        let priority = handler.priority.filter(|_| flow.is_ordered()).map(|priority| priority.to_string());
        let taken = priority.as_ref().map_or(0.0, |priority| text_width(priority, 13.0));
        self.text([x, y + 18.0], room - taken - 6.0, &handler.name, Style::Name, LIGHT.text);
        if let Some(priority) = &priority {
            self.text([x + room - taken, y + 18.0], room, priority, Style::Code, LIGHT.accent.text);
        }
        let state = self.say(&step.map_or_else(|| handler.on_failure.label(), Step::outcome));
        let line = [Some(state), handler.matcher.clone()].into_iter().flatten().collect::<Vec<_>>().join(" · ");
        self.text([x, y + 34.0], room, &line, Style::Note, ink.text);
        self.text([x, y + 50.0], room, &handler.location.to_string(), Style::Note, LIGHT.muted);
    }

    fn dead(&mut self, dead: &[(String, Handler)], top: f32, width: f32) -> f32 {
        self.text([GAP, top + 12.0], width, &self.say(&msg!("hook-never-fires")), Style::Name, LIGHT.bad.text);
        let (x, room, mut y) = (GAP + PADDING, width - 2.0 * PADDING, top + 16.0);
        for (event, handler) in dead.iter().take(MOST_CARDS) {
            y += 6.0;
            self.parts.push(rect([GAP, y, width, 44.0], LIGHT.card, LIGHT.strong_line, DASHED));
            let title = format!("{} · {event} · {}", handler.name, handler.location);
            self.text([x, y + 18.0], room, &title, Style::Name, LIGHT.text);
            let why = handler.dead.as_ref().map(|why| self.say(why)).unwrap_or_default();
            self.text([x, y + 35.0], room, &why, Style::Note, LIGHT.muted);
            y += 44.0;
        }
        if dead.len() > MOST_CARDS {
            y += 18.0;
            let more = self.say(&msg!("hook-picture-more", count = dead.len() - MOST_CARDS));
            self.text([GAP, y], width, &more, Style::Note, LIGHT.muted);
        }
        y
    }
}

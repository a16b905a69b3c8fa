//! Words in the window's language and faces.

use std::cell::RefCell;
use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Color32, FontId, Galley, Label, Pos2, Response, RichText, Sense, Ui, vec2};

use super::{Icon, colors, font, lang};
use crate::analysis::review::Secrets;
use crate::text::{Msg, visible};

/// With less room than this, the start of a name says more than its two ends.
const FEWEST_LETTERS: usize = 8;

thread_local! {
    static SECRETS: RefCell<Arc<Secrets>> = RefCell::default();
}

/// Sets what [`tr`], [`masked`] and [`code`] hide from now on.
pub fn hide(secrets: Arc<Secrets>) {
    SECRETS.set(secrets);
}

/// A message in the window's language, with the project's secrets masked.
pub fn tr(message: &Msg) -> String {
    let mut message = message.clone();
    SECRETS.with_borrow(|secrets| secrets.scrub_message(&mut message));
    message.text(lang())
}

/// Text from the project's files, fit to be shown.
pub fn masked(text: &str) -> String {
    SECRETS.with_borrow(|secrets| secrets.scrub(text))
}

/// Names a card or a dialog.
pub fn title(text: impl Into<String>) -> RichText {
    RichText::new(text).font(font::bold(14.0)).color(colors().text)
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(font::bold(13.0)).color(colors().text)
}

/// Names a group of controls.
pub fn caption(text: impl Into<String>) -> RichText {
    RichText::new(text).font(font::bold(12.0)).color(colors().muted)
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(colors().muted)
}

pub fn small(text: impl Into<String>) -> RichText {
    muted(text).font(font::SMALL)
}

pub fn code(text: impl Into<String>) -> RichText {
    RichText::new(masked(&text.into())).font(font::CODE)
}

/// Wraps at the width that is left.
pub fn paragraph(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).wrap())
}

/// One line, ending in an ellipsis if it must; the whole text is then its tooltip.
pub fn line(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).truncate())
}

/// One line to paint, no wider than `width`, with invisible characters spelt out.
/// A name loses its middle rather than its end, which is often all that tells it from its neighbours.
/// `Color32::PLACEHOLDER` stands for its colour, which is chosen when it is painted.
pub fn elided(ui: &Ui, text: &str, font: FontId, width: f32) -> Arc<Galley> {
    let lay_out = |text: &str, width: f32| {
        let mut job = LayoutJob::simple_singleline(visible(text).into_owned(), font.clone(), Color32::PLACEHOLDER);
        job.wrap = TextWrapping::truncate_at_width(width.max(1.0));
        ui.painter().layout_job(job)
    };
    let head = &text[..text.floor_char_boundary(600)];
    let cut = lay_out(head, width);
    if !cut.elided || head.len() < text.len() || !is_name(text) {
        return cut;
    }
    let letters: Vec<char> = text.chars().collect();
    let fitting = cut.rows.first().map_or(0, |row| row.glyphs.len()).min(letters.len());
    let mut shortened = (FEWEST_LETTERS..fitting).rev().map(|kept| {
        let (start, end) = (&letters[..kept / 2], &letters[letters.len() - kept.div_ceil(2)..]);
        lay_out(&start.iter().chain(&['…']).chain(end).collect::<String>(), width)
    });
    let Some(mut galley) = shortened.find(|galley| !galley.elided) else { return cut };
    Arc::make_mut(&mut galley).elided = true;
    galley
}

/// An agent, a chain of agents, a tool or a path, as opposed to a sentence in either language.
fn is_name(text: &str) -> bool {
    text.split(" › ").all(|part| part.bytes().all(|byte| byte.is_ascii_graphic()))
}

/// Paints a galley with its left edge at `left.x` and its middle at `left.y`.
pub fn paint_from(ui: &Ui, left: Pos2, galley: Arc<Galley>, color: Color32) {
    ui.painter().galley(left - vec2(0.0, galley.size().y / 2.0), galley, color);
}

pub fn paint_icon(ui: &Ui, centre: Pos2, icon: Icon, size: f32, color: Color32) {
    ui.painter().text(centre + vec2(0.0, size / 14.0), Align2::CENTER_CENTER, icon.unicode(), font::icon(size), color);
}

/// As tall as a line of text.
pub fn icon(ui: &mut Ui, icon: Icon, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
    paint_icon(ui, rect.center(), icon, 14.0, color);
    response
}

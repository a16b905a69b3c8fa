//! A file's text: highlighted, editable, with its problems underlined.

mod buffer;
mod highlight;

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::layers::ShapeIdx;
use eframe::egui::text::CCursor;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{Align, Align2, Context, Frame, Margin, Rect, Shape, Stroke, TextBuffer, TextEdit, Ui, pos2, vec2};

use self::buffer::Buffer;
use super::kit::{self, Icon, Mark, Memo, tr};
use super::{Cx, Request, request, send};
use crate::model::Tone;
use crate::workspace::{Edit, FilePath, Location, Root, Source};

/// Keystrokes closer together than this are one step of undo.
const BURST_SECONDS: f64 = 1.2;
/// A revealed place on another page gets this many lines above it.
const LINES_OF_CONTEXT: usize = 20;

pub struct Editor {
    pub file: FilePath,
    page_start: usize,
    buffer: Memo<(u64, usize), Buffer>,
    mentions: Memo<(u64, Option<Arc<str>>), Vec<Location>>,
    /// A place that was asked for, and whether it has yet to be scrolled to.
    revealed: Option<(Range<usize>, bool)>,
    last_typed: Option<f64>,
}

/// Whether an editor has the keyboard. Undo is then the window's, not the text field's.
pub fn has_keyboard(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.focused()).is_some_and(|id| ctx.data(|data| data.get_temp::<IsEditor>(id).is_some()))
}

#[derive(Clone)]
struct IsEditor;

impl Editor {
    pub fn new(file: FilePath) -> Self {
        let (buffer, mentions) = Default::default();
        Self { file, page_start: 0, buffer, mentions, revealed: None, last_typed: None }
    }

    pub fn at(location: Location) -> Self {
        Self { revealed: Some((location.range, true)), ..Self::new(location.file) }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let source = match cx.project.files.editable(&self.file) {
            Ok(source) => source,
            Err(why) => return kit::note(ui, Tone::Bad, tr(&why)),
        };
        match self.file.root() {
            Root::Project => {}
            Root::Home => kit::note(ui, Tone::Caution, t!("source-outside")),
            Root::Managed => kit::note(ui, Tone::Muted, t!("source-managed")),
        }
        self.turn_pages(ui, cx, &source);
        kit::scroll(("source", &self.file, self.page_start)).show(ui, |ui| self.edit(ui, cx, &source));
    }

    fn buffer(&mut self, cx: &Cx, source: &Source) -> &mut Buffer {
        self.buffer.get((cx.revision, self.page_start), || Buffer::new(source, self.page_start, &cx.secrets))
    }

    fn turn_pages(&mut self, ui: &mut Ui, cx: &Cx, source: &Source) {
        let page = self.buffer(cx, source).page.clone();
        if let Some((place, true)) = self.revealed.as_ref().filter(|(place, _)| place.start > page.end) {
            let above = source.line_starts()[source.locate(place.clone()).line.saturating_sub(LINES_OF_CONTEXT)];
            self.page_start = above.max(place.start.saturating_sub(4096));
        }
        let page = self.buffer(cx, source).page.clone();
        let (has_earlier, has_later) = (self.page_start > 0, page.end < source.text.len());
        if !has_earlier && !has_later {
            return;
        }
        let [from, to] = [page.start, page.end.saturating_sub(1)].map(|at| source.locate(at..at).line);
        let lines = t!("source-lines", from = from, to = to, total = source.line_starts().len());
        let turn = |ui: &mut Ui| {
            if kit::icon_button(Icon::ChevronRight, t!("source-later")).enabled(has_later).clicked(ui) {
                self.page_start = page.end;
            }
            if kit::icon_button(Icon::ChevronLeft, t!("source-earlier")).enabled(has_earlier).clicked(ui) {
                self.page_start = Buffer::page_before(source, page.start);
            }
        };
        kit::bar(ui, |ui| kit::line(ui, kit::small(lines)), turn);
    }

    fn edit(&mut self, ui: &mut Ui, cx: &Cx, source: &Source) {
        let (file, id) = (self.file.clone(), ui.make_persistent_id("editor"));
        let gutter = 14.0 + 7.5 * source.line_starts().len().max(10).to_string().len() as f32;
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlight::highlighted(ui, text.as_str(), file.extension());
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let backdrop = ui.painter().add(Shape::Noop);
        let output = TextEdit::multiline(self.buffer(cx, source))
            .id(id)
            .font(kit::font::CODE)
            .frame(Frame::NONE.inner_margin(Margin { left: gutter as i8, ..Margin::ZERO }))
            .desired_width(f32::INFINITY)
            .min_size(vec2(0.0, ui.available_height()))
            .interactive(file.root() != Root::Managed)
            .layouter(&mut layouter)
            .show(ui);
        output.response.response.clone().accessible_name(t!("source-of", file = &file));
        ui.data_mut(|data| data.insert_temp(id, IsEditor));

        let buffer = self.buffer(cx, source);
        let (splices, refused) = (buffer.take_splices(), buffer.refused);
        if refused {
            request::toast(ui, Tone::Caution, msg!("source-masked-paste"));
        } else if !splices.is_empty() {
            let edit = splices.into_iter().fold(Edit::default(), |edit, one| edit.then(Edit::splice(&file, [one])));
            let continues = self.last_typed.replace(ui.time()).is_some_and(|last| ui.time() - last < BURST_SECONDS);
            send(ui, Request::Type { edit, label: msg!("source-typing", file = &file), continues });
            self.revealed = None;
        }
        self.decorate(ui, cx, source, &output, backdrop);
        if refused || output.response.response.changed() {
            self.buffer = Memo::default();
        }
    }

    /// Line numbers, the places of the lit tool, and the problems.
    fn decorate(&mut self, ui: &Ui, cx: &Cx, source: &Source, output: &TextEditOutput, backdrop: ShapeIdx) {
        let colors = kit::colors();
        let tool = kit::lit(ui).first().or(cx.tool.as_ref()).cloned();
        let find = || tool.iter().flat_map(|tool| cx.project.policy.mentions(&cx.subject, tool)).collect();
        let mentions = self.mentions.get((cx.stamp, tool.clone()), find).iter().filter(|place| place.file == self.file);
        let mut lit: Vec<Range<usize>> = mentions.map(|place| place.range.clone()).collect();
        let (revealed, file) = (self.revealed.clone(), self.file.clone());
        self.revealed.iter_mut().for_each(|(_, unscrolled)| *unscrolled = false);
        let buffer = &*self.buffer(cx, source);
        let boxes = |bytes: &Range<usize>| buffer.characters(bytes).map_or_else(Vec::new, |range| boxes(output, range));

        if let Some((place, unscrolled)) = revealed {
            if let Some(first) = boxes(&place).first().filter(|_| unscrolled) {
                ui.scroll_to_rect(*first, Some(Align::Center));
            }
            lit.push(place);
        }
        let wash =
            |rect: Rect| Shape::rect_filled(rect.expand2(vec2(2.0, 0.0)), 3, colors.accent.text.gamma_multiply(0.2));
        ui.painter().set(backdrop, Shape::Vec(lit.iter().flat_map(boxes).map(wash).collect()));

        let mut number = source.locate(buffer.page.clone()).line;
        let mut starts_line = true;
        for row in &output.galley.rows {
            let place = output.galley_pos + vec2(-11.0, row.rect().center().y);
            if starts_line && ui.clip_rect().expand(10.0).contains(place) {
                ui.painter().text(place, Align2::RIGHT_CENTER, number, kit::font::SMALL, colors.muted);
            }
            starts_line = row.ends_with_newline;
            number += usize::from(starts_line);
        }

        let pointer = output.response.response.hover_pos();
        let findings = cx.findings.iter().filter(|_| cx.findings_are_current).flat_map(|findings| findings.open());
        let mut hovered = Vec::new();
        for finding in findings.filter(|finding| finding.location.file == file) {
            for rect in boxes(&finding.location.range).into_iter().filter(|rect| ui.is_rect_visible(*rect)) {
                let zigzag = (0..=(rect.width() / 2.0) as usize)
                    .map(|step| pos2(rect.left() + 2.0 * step as f32, rect.bottom() - (step % 2) as f32 * 2.0));
                ui.painter().line(zigzag.collect(), Stroke::new(1.0, Mark::from(finding.severity).color()));
                hovered.extend(pointer.filter(|pointer| rect.contains(*pointer)).map(|_| finding));
            }
        }
        if !hovered.is_empty() {
            output.response.response.clone().on_hover_ui_at_pointer(|ui| {
                ui.set_width(340.0);
                for finding in hovered.iter().take(3) {
                    kit::marked(ui, finding.severity, |ui| kit::paragraph(ui, tr(&finding.message)));
                }
            });
        }
        if let Some(pointer) = pointer {
            let at = buffer.byte_of(output.galley.cursor_from_pos(pointer - output.galley_pos).index.0);
            let word = word_at(&source.text, at);
            if cx.tools.get(word).is_some() {
                kit::light(ui, &[word.into()]);
            }
        }
    }
}

/// One box for each row that the characters touch; an empty range gets a sliver.
fn boxes(output: &TextEditOutput, characters: Range<usize>) -> Vec<Rect> {
    let galley = &output.galley;
    let first = galley.layout_from_cursor(CCursor { index: characters.start.into(), prefer_next_row: true });
    let last = galley.layout_from_cursor(CCursor::new(characters.end));
    let rows = galley.rows.iter().enumerate().take(last.row.max(first.row) + 1).skip(first.row);
    rows.map(|(index, row)| {
        let left = if index == first.row { row.x_offset(first.column) } else { 0.0 };
        let right = if index == last.row { row.x_offset(last.column) } else { row.size.x };
        let rect = Rect::from_x_y_ranges(left..=right.max(left + 6.0), row.rect().y_range());
        rect.translate(output.galley_pos.to_vec2())
    })
    .collect()
}

fn word_at(text: &str, at: usize) -> &str {
    let outside = |character: char| !character.is_alphanumeric() && !"_-.".contains(character);
    let (before, after) = text.split_at_checked(at).unwrap_or_default();
    let start = before.len() - before.rsplit(outside).next().unwrap_or_default().len();
    text.get(start..at + after.find(outside).unwrap_or(after.len())).unwrap_or_default()
}

//! What an export would be: its differences from the source, its names for the tools, and its files.

use std::collections::BTreeSet;

use eframe::egui::{Id, Rect, Ui, vec2};

use crate::export::{Difference, Export, NameTable, Row};
use crate::model::{Intent, Tone};
use crate::text::Msg;
use crate::ui::kit::{self, Icon, font, tr};
use crate::ui::{Cx, request};
use crate::workspace::Edit;

/// The command line lists any number.
const MOST_LINES: usize = 100;
const NAME_WIDTH: f32 = 240.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Comparison,
    Names,
    Files,
}

#[derive(Default)]
pub struct Preview {
    page: Page,
    sought: String,
    file: usize,
}

impl Preview {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, export: &Export, accepted: &mut BTreeSet<String>) {
        let pages = [
            (Page::Comparison, t!("export-comparison")),
            (Page::Names, t!("export-names")),
            (Page::Files, t!("export-files")),
        ];
        ui.horizontal(|ui| kit::tabs(ui, &mut self.page, pages));
        let rect = ui.available_rect_before_wrap();
        kit::card(ui, self.page as u8, rect, |ui| match self.page {
            Page::Comparison => drop(kit::scroll("comparison").show(ui, |ui| comparison(ui, export, accepted))),
            Page::Names => self.names(ui, cx, &export.table),
            Page::Files => self.files(ui, export),
        });
    }

    fn names(&mut self, ui: &mut Ui, cx: &Cx, table: &NameTable) {
        kit::paragraph(ui, kit::muted(t!("export-names-help")));
        if table.target.needs_server {
            let name = t!("export-server");
            if let Some(typed) = labelled_input(ui, kit::strong(&name), &name, &table.server, "", 0.0) {
                apply(ui, NameTable::rename_server(&cx.project.files, typed.trim()));
            }
        }
        kit::search(ui, &mut self.sought, &t!("export-find-tool"));
        let mut rows: Vec<&Row> = table.rows.iter().filter(|row| kit::matches(&row.tool, &self.sought)).collect();
        rows.sort_by_key(|row| !row.is_used);
        kit::rows(ui, kit::scroll("names"), rows.len(), |ui, index| name_row(ui, cx, table, rows[index]));
    }

    fn files(&mut self, ui: &mut Ui, export: &Export) {
        let mut files: Vec<_> = export.files.0.iter().collect();
        files.sort_by_key(|(path, _)| path.relative().matches('/').count());
        self.file = self.file.min(files.len().saturating_sub(1));
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_x(whole.left() + 330.0);
        kit::within(ui, "paths", left, |ui| {
            kit::rows(ui, kit::scroll("paths"), files.len(), |ui, index| {
                let row = kit::row(files[index].0.to_string()).font(font::SMALL).icon(Icon::File);
                if row.selected(index == self.file).clicked(ui) {
                    self.file = index;
                }
            });
        });
        let lines: Vec<&str> = files.get(self.file).map(|(_, text)| text.lines().collect()).unwrap_or_default();
        kit::within(ui, "text", Rect { min: right.min + vec2(kit::GAP, 0.0), ..right }, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let height = ui.fonts_mut(|fonts| fonts.row_height(&font::CODE));
            kit::scroll(("text", self.file)).show_rows(ui, height, lines.len(), |ui, range| {
                lines[range].iter().for_each(|line| drop(kit::line(ui, kit::code(format!("{line} ")))));
            });
        });
    }
}

/// A heading with its lines, if there are any.
fn list(ui: &mut Ui, heading: &str, tone: Tone, lines: impl Iterator<Item = Msg>) {
    section(ui, heading, lines, |ui, line| drop(kit::marked(ui, tone, |ui| kit::paragraph(ui, tr(&line)))));
}

fn section<T>(ui: &mut Ui, heading: &str, items: impl Iterator<Item = T>, mut show: impl FnMut(&mut Ui, T)) {
    let mut items = items.peekable();
    if items.peek().is_none() {
        return;
    }
    ui.label(kit::strong(heading));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        items.by_ref().take(MOST_LINES).for_each(|item| show(ui, item));
        if let more @ 1.. = items.count() {
            ui.label(kit::muted(t!("form-more", count = more)));
        }
    });
}

pub fn warn_of_losses(ui: &mut Ui, export: &Export) {
    if let count @ 1.. = export.unenforced.len() {
        let text = t!("export-losses", runtime = export.table.target.dialect.runtime, count = count);
        kit::banner(ui, Tone::Caution, |ui| kit::paragraph(ui, text));
    }
}

pub fn losses_and_next_steps(ui: &mut Ui, export: &Export) {
    let heading = t!("export-unenforced", runtime = export.table.target.dialect.runtime);
    list(ui, &heading, Tone::Caution, export.unenforced.iter().cloned());
    list(ui, &t!("export-next-steps"), Tone::Plain, export.next_steps.iter().cloned());
}

fn comparison(ui: &mut Ui, export: &Export, accepted: &mut BTreeSet<String>) {
    let runtime = export.table.target.dialect.runtime;
    let (mut wider, narrower): (Vec<&Difference>, Vec<_>) = export.differences.iter().partition(|one| one.wider);
    let (tone, verdict) = match (wider.is_empty(), narrower.is_empty()) {
        (true, true) => (Tone::Good, t!("export-same", runtime = runtime)),
        (true, false) => (Tone::Good, t!("export-not-wider", runtime = runtime)),
        (false, _) => (Tone::Bad, t!("export-some-wider", runtime = runtime)),
    };
    kit::banner(ui, tone, |ui| kit::paragraph(ui, verdict));
    warn_of_losses(ui, export);
    export.caution.iter().for_each(|caution| kit::note(ui, Tone::Caution, tr(caution)));
    if wider.len() > MOST_LINES {
        wider.sort_by_key(|difference| accepted.contains(&difference.id));
    }
    section(ui, &t!("export-wider"), wider.into_iter(), |ui, difference| {
        let (mut on, text) = (accepted.contains(&difference.id), difference.describe());
        ui.horizontal(|ui| {
            if kit::switch(ui, &mut on, &t!("export-accept", difference = &text)).changed() {
                _ = if on { accepted.insert(difference.id.clone()) } else { accepted.remove(&difference.id) };
            }
            kit::line(ui, if on { t!("export-accepted", difference = text) } else { tr(&text) });
        });
    });
    losses_and_next_steps(ui, export);
    // Last, since it is the one list that can be long and asks nothing of the reader.
    list(ui, &t!("export-narrower"), Tone::Plain, narrower.into_iter().map(Difference::describe));
}

/// A label and an input that leaves `spare` points free after it. Returns the text once it is entered.
fn labelled_input(
    ui: &mut Ui,
    label: eframe::egui::RichText,
    name: &str,
    value: &str,
    hint: &str,
    spare: f32,
) -> Option<String> {
    let row = |ui: &mut Ui| {
        ui.allocate_ui(vec2(NAME_WIDTH, kit::ROW), |ui| {
            ui.set_min_size(vec2(NAME_WIDTH, kit::ROW));
            kit::line(ui, label);
        });
        let (id, width) = (Id::unique(("export-name", name)), ui.available_width() - spare);
        kit::drafted(ui, id.with("draft"), value, |ui, text| {
            kit::add_input(ui, kit::text_input(text, hint).id(id).font(font::CODE).desired_width(width), name)
        })
    };
    ui.horizontal(row).inner
}

fn name_row(ui: &mut Ui, cx: &Cx, table: &NameTable, row: &Row) {
    let tool = crate::text::visible(&row.tool);
    let label = if row.is_used { kit::code(&*tool) } else { kit::code(&*tool).color(kit::colors().muted) };
    let (name, hint) = (t!("export-name-of", tool = &*tool), t!("export-no-name"));
    ui.horizontal(|ui| {
        if let Some(typed) = labelled_input(ui, label, &name, &row.names.join(", "), &hint, kit::ROW + 2.0 * kit::GAP) {
            apply(ui, table.rename(&cx.project.files, &row.tool, Some(&typed)));
        }
        if row.is_written && kit::icon_button(Icon::RotateCcw, t!("export-usual-name", tool = &*tool)).clicked(ui) {
            apply(ui, table.rename(&cx.project.files, &row.tool, None));
        }
    });
}

fn apply(ui: &Ui, edit: Result<Edit, Msg>) {
    match edit {
        Ok(edit) => request::edit(ui, msg!("export-edit-names"), Intent::Text(edit)),
        Err(why) => request::toast(ui, Tone::Bad, why),
    }
}

//! One layer, as a form or as its source.

use eframe::egui::Ui;

use crate::model::{Layer, Severity};
use crate::ui::kit::{self, Icon, Mark, tr};
use crate::ui::source::Editor;
use crate::ui::{Cx, Request, form, send};
use crate::workspace::Location;

#[derive(Default)]
pub struct ColumnView {
    /// Present while the source is shown.
    editor: Option<Editor>,
}

impl ColumnView {
    pub fn reveal(&mut self, location: Location) {
        self.editor = Some(Editor::at(location));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, layer: Layer) {
        let column = &cx.columns[layer as usize];
        if self.editor.as_ref().is_some_and(|editor| !column.files.contains(&editor.file)) {
            self.editor = column.files.first().cloned().map(Editor::new);
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add_space(-4.0);
        let heading = |ui: &mut Ui| {
            kit::dot(ui, kit::colors().layer(layer));
            kit::line(ui, kit::title(tr(&column.title)));
        };
        kit::bar(ui, heading, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let Some(main_file) = column.files.first() else { return };
            for (id, source) in [("layers-source", true), ("layers-form", false)] {
                let name = t!(format!("{id}.of"), layer = &column.title);
                if kit::button(t!(id)).named(name).quiet().small().selected(self.editor.is_some() == source).clicked(ui)
                {
                    self.editor = source.then(|| Editor::new(main_file.clone()));
                }
            }
        });
        self.files(ui, cx, layer);
        kit::rule(ui);
        ui.add_space(3.0);
        ui.spacing_mut().item_spacing.y = 5.0;
        match &mut self.editor {
            Some(editor) => editor.show(ui, cx),
            None => drop(kit::scroll("form").show(ui, |ui| {
                column.remarks.iter().for_each(|remark| kit::remark(ui, remark));
                form::sections(ui, cx, &column.sections);
            })),
        }
    }

    /// The layer's files, and how many problems they hold.
    fn files(&mut self, ui: &mut Ui, cx: &Cx, layer: Layer) {
        let column = &cx.columns[layer as usize];
        let Some(shown) = self.editor.as_ref().map(|editor| &editor.file).or(column.files.first()).cloned() else {
            return;
        };
        let open = cx.findings.iter().flat_map(|findings| findings.open());
        let problems: Vec<_> =
            open.filter(|it| it.severity < Severity::Note && column.files.contains(&it.location.file)).collect();
        let file = |ui: &mut Ui| {
            if column.files.len() == 1 {
                ui.add_space(7.0);
                kit::line(ui, kit::small(shown.to_string()));
                return;
            }
            let opener = kit::button(shown.to_string()).named(t!("layers-file-of", layer = &column.title));
            let opener = opener.dropdown().quiet().small().show(ui);
            if let Some(index) =
                kit::pick_from(&opener, &shown.to_string(), column.files.iter().map(ToString::to_string))
            {
                self.editor = Some(Editor::new(column.files[index].clone()));
            }
        };
        let count = |ui: &mut Ui| {
            let Some(worst) = problems.first() else { return };
            let (mark, words) = (Mark::from(worst.severity), t!("layers-problems", count = problems.len()));
            let opener = kit::link(ui, &words, mark.color());
            kit::icon(ui, Icon::TriangleAlert, mark.color());
            kit::menu(&opener, 380.0, |ui| {
                for finding in problems.iter().take(20) {
                    let message = tr(&finding.message);
                    let content =
                        |ui: &mut Ui| drop(kit::marked(ui, finding.severity, |ui| kit::paragraph(ui, &message)));
                    if kit::tile(ui, &message, false, content).clicked() {
                        send(ui, Request::Reveal(finding.location.clone()));
                    }
                }
            });
        };
        eframe::egui::Sides::new().height(20.0).shrink_left().show(ui, file, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            count(ui);
        });
    }
}

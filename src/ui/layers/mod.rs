//! The Layers view: three columns, the diagram, and the reasons for the selected tool.

mod column;
mod diagram;
mod inspector;
mod offer;
mod overview;

use eframe::egui::{Rect, Ui, vec2};

pub use self::column::ColumnView;
pub use self::diagram::Diagram;
pub use self::inspector::Inspector;
pub use self::overview::Overview;
use super::kit::{self, Axis, GAP, PictureMenu};
use super::{Cx, Request, send};
use crate::analysis::venn;
use crate::model::{Layer, Severity};
use crate::workspace::Location;

#[derive(Default)]
pub struct View {
    columns: [ColumnView; 3],
    diagram: Diagram,
    picture: PictureMenu,
    inspector: Inspector,
    overview: Overview,
    has_seen_findings: bool,
}

impl View {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        self.open_on_fault(cx);
        let [top, bottom] = kit::split(ui, "layers-rows", ui.available_rect_before_wrap(), Axis::Y, 0.43);
        let width = (top.width() - 2.0 * GAP) / 3.0;
        for (layer, column) in Layer::ALL.into_iter().zip(&mut self.columns) {
            let corner = top.min + vec2((width + GAP) * f32::from(layer as u8), 0.0);
            let rect = Rect::from_min_max(corner.round(), (corner + vec2(width, top.height())).round());
            kit::card(ui, layer, rect, |ui| column.show(ui, cx, layer));
        }
        let [left, right] = kit::split(ui, "layers-diagram", bottom, Axis::X, 0.668);
        kit::card(ui, "diagram", left, |ui| self.diagram_card(ui, cx));
        kit::card(ui, "inspector", right, |ui| match &cx.tool {
            Some(tool) => self.inspector.show(ui, cx, tool),
            None => self.overview.show(ui, cx),
        });
    }

    /// A project of which no setting could be read opens on the source of its first error.
    fn open_on_fault(&mut self, cx: &Cx) {
        let Some(findings) = cx.findings.as_ref().filter(|_| !std::mem::replace(&mut self.has_seen_findings, true))
        else {
            return;
        };
        let mut fields = cx.columns.iter().flat_map(|column| &column.sections).flat_map(|section| &section.fields);
        let error = findings.open().next().filter(|finding| finding.severity == Severity::Error);
        if let Some(error) = error.filter(|_| fields.all(|field| field.location.is_none())) {
            self.reveal(cx, &error.location);
        }
    }

    fn diagram_card(&mut self, ui: &mut Ui, cx: &Cx) {
        let heading = |ui: &mut Ui| kit::line(ui, kit::title(t!("venn-title", agent = cx.subject.name())));
        kit::bar(ui, heading, |ui| {
            let svg =
                || venn::svg(&*cx.project.policy, &cx.subject, &mut venn::Sheet::new([1100.0, 620.0]), kit::lang());
            self.picture.show(ui, &format!("{}-{}", cx.name, cx.subject.name()), svg);
            ui.label(kit::small(t!("layers-drag-hint")));
        });
        if let Some(region) = self.diagram.show(ui, cx, ui.available_rect_before_wrap()) {
            self.overview.open(region);
            send(ui, Request::SelectTool(None));
        }
    }

    /// Flips the column that holds the place to its source. Returns whether one does.
    pub fn reveal(&mut self, cx: &Cx, location: &Location) -> bool {
        let holder = cx.columns.iter().position(|column| column.files.contains(&location.file));
        holder.map(|index| self.columns[index].reveal(location.clone())).is_some()
    }
}

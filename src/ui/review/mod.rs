//! The Review view: findings, the access matrix, capabilities and what changed.

mod capabilities;
mod change_list;
mod changes;
mod finding;
mod findings;
mod grid;
mod matrix;
mod own_tools;

use eframe::egui::{Rect, Ui};

pub use self::change_list::AccessChanges;
use super::kit::{self, Axis, FileWriter, Icon};
use super::{Cx, request};
use crate::analysis::review::changes;
use crate::model::{Cancel, Intent, Run, Tone};
use crate::report;
use crate::text::Msg;
use crate::workspace::Edit;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Findings,
    Matrix,
    Capabilities,
    Changes,
}

#[derive(Default)]
pub struct View {
    page: Page,
    findings: findings::Page,
    matrix: matrix::Page,
    capabilities: capabilities::Page,
    changes: changes::Page,
    writer: Option<FileWriter>,
}

impl View {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let pages = [
            (Page::Findings, t!("page-findings")),
            (Page::Matrix, t!("page-matrix")),
            (Page::Capabilities, t!("page-capabilities")),
            (Page::Changes, t!("page-changes")),
        ];
        let write = |ui: &mut Ui| kit::button(t!("review-write-report")).icon(Icon::FileText).clicked(ui);
        if kit::bar(ui, |ui| kit::tabs(ui, &mut self.page, pages), write).1 {
            self.write_report(cx);
        }
        match self.page {
            Page::Findings => self.findings.show(ui, cx),
            Page::Matrix => self.matrix.show(ui, cx),
            Page::Capabilities => self.capabilities.show(ui, cx),
            Page::Changes => self.changes.show(ui, cx),
        }
    }

    pub fn show_findings(&mut self) {
        self.page = Page::Findings;
    }

    pub fn write_report(&mut self, cx: &Cx) {
        self.writer = Some(FileWriter::new(msg!("review-report-heading"), &format!("{}-review.html", cx.name)));
    }

    /// Drawn on every frame, in every tab.
    pub fn dialogs(&mut self, ui: &Ui, cx: &Cx) {
        let prepare = || {
            let (project, name, baseline, lang) =
                (cx.project.clone(), cx.name.clone(), self.changes.baseline(cx), kit::lang());
            move |cancel: &Cancel| {
                let compared = baseline.map(|baseline| {
                    baseline.load(&project).map(|old| (baseline.label(), changes(&old, &project, cancel)))
                });
                let run = Run { cancel: cancel.clone(), ..Run::default() };
                report::page(&project, &name, compared.transpose()?.as_ref(), &run, lang).map(String::into_bytes)
            }
        };
        if self.writer.as_mut().is_some_and(|writer| writer.show(ui, prepare)) {
            self.writer = None;
        }
    }
}

/// The room that is left, as a list and what is selected in it.
fn halves(ui: &Ui, name: &str, first: f32) -> [Rect; 2] {
    kit::split(ui, name, ui.available_rect_before_wrap(), Axis::X, first)
}

/// One card in all the room that is left.
fn whole(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    kit::card(ui, "whole", ui.available_rect_before_wrap(), content);
}

/// Carries out an edit of the review file, or says why there is none.
fn write(ui: &Ui, label: Msg, edit: Result<Edit, Msg>) {
    match edit {
        Ok(edit) => request::edit(ui, label, Intent::Text(edit)),
        Err(why) => request::toast(ui, Tone::Bad, why),
    }
}

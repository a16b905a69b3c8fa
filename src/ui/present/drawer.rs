//! The window's own editors, beside a slide.

use eframe::egui::Ui;

use super::Facts;
use super::slide::Show;
use crate::model::{Layer, Region};
use crate::ui::kit::{self, Derived, Icon, tr};
use crate::ui::layers::{ColumnView, Inspector, Overview};
use crate::ui::source::Editor;
use crate::ui::{Cx, Request, form, send};

#[derive(Default)]
pub struct Drawer {
    page: Option<Page>,
    columns: [ColumnView; 3],
    inspector: Inspector,
    overview: Overview,
    /// The id of the handler whose settings are shown.
    handler: Option<String>,
}

pub enum Page {
    Tools,
    Layer(Layer),
    Hooks,
    Source(Box<Editor>),
}

impl Page {
    /// The page that fits a slide.
    pub fn beside(show: &Show) -> Self {
        match show {
            Show::Sieve(layers @ 1..=3) => Self::Layer(Layer::ALL[layers - 1]),
            Show::Hooks => Self::Hooks,
            _ => Self::Layer(Layer::Right),
        }
    }

    fn name(&self, cx: &Cx) -> String {
        match self {
            Self::Tools => t!("layers-all-tools"),
            Self::Layer(layer) => tr(&cx.columns[*layer as usize].title),
            Self::Hooks => t!("tab-hooks"),
            Self::Source(editor) => editor.file.to_string(),
        }
    }
}

impl Drawer {
    pub fn is_open(&self) -> bool {
        self.page.is_some()
    }

    pub fn open(&mut self, page: Page) {
        self.page = Some(page);
    }

    pub fn close(&mut self) {
        self.page = None;
    }

    pub fn list(&mut self, ui: &Ui, region: Region) {
        self.overview.open(region);
        send(ui, Request::SelectTool(None));
    }

    pub fn handler(&mut self, id: String) {
        (self.handler, self.page) = (Some(id), Some(Page::Hooks));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, facts: &Derived<u64, Facts>) {
        let Some(shown) = self.page.as_ref().map(|page| page.name(cx)) else { return };
        ui.add_space(-4.0);
        let pages = || Layer::ALL.map(Page::Layer).into_iter().chain([Page::Hooks, Page::Tools]);
        let choose = |ui: &mut Ui| kit::choice(ui, &t!("present-page"), &shown, pages().map(|page| page.name(cx)));
        match kit::bar(ui, choose, |ui| kit::icon_button(Icon::X, t!("present-close-editor")).clicked(ui)) {
            (_, true) => self.close(),
            (Some(index), _) => self.page = pages().nth(index),
            _ => {}
        }
        ui.add_space(2.0);
        match (&mut self.page, &cx.tool) {
            (Some(Page::Tools), Some(tool)) => self.inspector.show(ui, cx, tool),
            (Some(Page::Tools), None) => self.overview.show(ui, cx),
            (Some(Page::Layer(layer)), _) => self.columns[*layer as usize].show(ui, cx, *layer),
            (Some(Page::Hooks), _) => self.hooks(ui, cx, facts),
            (Some(Page::Source(editor)), _) => editor.show(ui, cx),
            (None, _) => ui.request_repaint(),
        }
    }

    fn hooks(&mut self, ui: &mut Ui, cx: &Cx, facts: &Derived<u64, Facts>) {
        let Some(Facts { board, .. }) = facts.newest() else { return };
        let handlers: Vec<_> = board.handlers().map(|(_, it)| it).filter(|it| !it.fields.is_empty()).collect();
        let chosen = handlers.iter().find(|handler| Some(&handler.id) == self.handler.as_ref());
        let Some(handler) = chosen.or(handlers.first()) else {
            return kit::empty(ui, Icon::Webhook, &t!("present-no-hook"), "");
        };
        if let Some(index) =
            kit::choice(ui, &t!("present-hook"), &handler.name, handlers.iter().map(|it| it.name.clone()))
        {
            self.handler = Some(handlers[index].id.clone());
        }
        kit::scroll(&handler.id).show(ui, |ui| {
            for field in &handler.fields {
                // A moment after an edit, a field's key may name another hook.
                if let Some(proposal) =
                    form::field(ui, cx, field, false).filter(|_| facts.current(&cx.revision).is_some())
                {
                    send(ui, Request::Edit(proposal));
                }
            }
        });
    }
}

//! The window's own editors, beside a slide.

use eframe::egui::Ui;

use super::Facts;
use super::slide::Show;
use crate::model::{Layer, Region};
use crate::ui::kit::{self, Derived, Icon};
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

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Layer(one), Self::Layer(other)) => one == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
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
        ui.add_space(-4.0);
        let pages = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let layers = Layer::ALL.map(|layer| {
                let name = t!("present-layer", number = layer as usize + 1, layer = &cx.columns[layer as usize].title);
                (Page::Layer(layer), kit::button((layer as usize + 1).to_string()).named(name))
            });
            let others = [(Page::Hooks, kit::button(t!("tab-hooks"))), (Page::Tools, kit::button(t!("present-tools")))];
            for (page, button) in layers.into_iter().chain(others) {
                if button.quiet().selected(self.page.as_ref().is_some_and(|shown| shown.is(&page))).clicked(ui) {
                    self.page = Some(page);
                }
            }
        };
        if kit::bar(ui, pages, |ui| kit::icon_button(Icon::X, t!("present-close-editor")).clicked(ui)).1 {
            self.close();
        }
        ui.add_space(2.0);
        match (&mut self.page, &cx.tool) {
            (Some(Page::Tools), Some(tool)) => self.inspector.show(ui, cx, tool),
            (Some(Page::Tools), None) => self.overview.show(ui, cx),
            (Some(Page::Layer(layer)), _) => self.columns[*layer as usize].show(ui, cx, *layer),
            (Some(Page::Hooks), _) => self.hooks(ui, cx, facts),
            (Some(Page::Source(editor)), _) => {
                kit::line(ui, kit::title(editor.file.to_string()));
                editor.show(ui, cx);
            }
            (None, _) => ui.request_repaint(),
        }
    }

    fn hooks(&mut self, ui: &mut Ui, cx: &Cx, facts: &Derived<u64, Facts>) {
        let Some(Facts { board, .. }) = facts.newest() else { return };
        let mut settable: Vec<_> = board.handlers().filter(|(_, it)| !it.fields.is_empty()).collect();
        settable.sort_by_key(|(event, _)| !cx.project.policy.concerns_a_call(event));
        let handlers: Vec<_> = settable.into_iter().map(|(_, handler)| handler).collect();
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

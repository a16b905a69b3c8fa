//! The frame around the views, and the one place where requests are carried out.

mod about;
mod actions;
mod agents;
mod bars;
mod context;
mod opening;
mod palette;
mod presenting;
mod questions;
mod saving;
mod start;
mod toasts;
mod upkeep;

use std::collections::VecDeque;
use std::path::PathBuf;

use eframe::egui::{CentralPanel, Context, Frame, Panel, Ui};

pub use self::about::{icon, logo};
use self::agents::{AgentDialog, Sidebar};
use self::opening::{Leaving, OpenDialog};
use self::palette::Palette;
use self::saving::SaveDialog;
use self::start::Start;
use self::toasts::Toasts;
use self::upkeep::Upkeep;
use super::form::FormDialog;
use super::kit::{self, Axis, Icon};
use super::present::Presentation;
use super::session::Session;
use super::source::Editor;
use super::{Cx, Opening, Request, Tab, authoring, delegation, form, hooks, layers, review, scenarios};
use crate::text::Lang;
use crate::workspace::{Machine, Preferences, Recovered, Workspace};

#[derive(Default)]
pub struct Options {
    pub open: Option<Opening>,
    pub machine: Machine,
    /// Used unless the preferences name a language.
    pub system_language: Lang,
    /// Where preferences are kept, if anywhere.
    pub preferences: Option<PathBuf>,
    /// Where unsaved edits are kept against a crash, if anywhere.
    pub state: Option<PathBuf>,
}

pub struct Studio {
    machine: Machine,
    system_language: Lang,
    preferences: Preferences,
    upkeep: Upkeep,
    open: Option<Open>,
    start: Start,
    /// While there is one, it has the whole window.
    presentation: Option<Presentation>,
    modal: Option<Modal>,
    authoring: authoring::Dialogs,
    toasts: Toasts,
    /// From this frame's keys; they follow what its views ask for.
    late: Vec<Request>,
    /// Held back while an edit is being vetted.
    waiting: VecDeque<Request>,
    /// The user has agreed to close the window.
    quitting: bool,
}

/// A project with its views.
struct Open {
    session: Session,
    tab: Tab,
    sidebar: Sidebar,
    context: context::Bar,
    layers: layers::View,
    hooks: hooks::View,
    scenarios: scenarios::View,
    delegation: delegation::View,
    review: review::View,
    /// A file that belongs to no column, beside the view.
    drawer: Option<Editor>,
}

enum Modal {
    Open(OpenDialog),
    Save(SaveDialog),
    Leave(Leaving),
    Conflicts,
    Recover(Recovered),
    Agent(AgentDialog),
    Form(FormDialog),
    Palette(Palette),
    Shortcuts,
    About,
}

impl Studio {
    /// [`kit::install`] must have been called on the context.
    pub fn new(ctx: &Context, options: Options) -> Self {
        let (upkeep, preferences) = Upkeep::start(ctx, options.preferences, options.state);
        let mut studio = Self {
            machine: options.machine,
            system_language: options.system_language,
            start: Start::new(upkeep.recovery.as_ref()),
            preferences,
            upkeep,
            open: None,
            presentation: None,
            modal: None,
            authoring: Default::default(),
            toasts: Toasts::default(),
            late: Vec::new(),
            waiting: VecDeque::new(),
            quitting: false,
        };
        if let Some(opening) = options.open {
            studio.open_now(opening);
        }
        studio
    }

    pub fn cx(&self) -> Option<&Cx> {
        self.open.as_ref().map(|open| &open.session.cx)
    }

    pub fn workspace(&self) -> Option<&Workspace> {
        self.open.as_ref().map(|open| &open.session.workspace)
    }

    fn workbench(&mut self, ui: &mut Ui) {
        let bar = Frame::new().fill(kit::colors().card).inner_margin(eframe::egui::Margin::symmetric(10, 0));
        Panel::top("top").frame(bar).exact_size(44.0).show(ui, |ui| self.top_bar(ui));
        Panel::bottom("status").frame(bar).exact_size(28.0).show(ui, |ui| self.status_bar(ui));
        CentralPanel::no_frame().frame(Frame::new().fill(kit::colors().canvas).inner_margin(kit::GAP)).show(ui, |ui| {
            match &mut self.open {
                Some(open) => open.show(ui),
                None => self.start_screen(ui),
            }
        });
        self.show_modal(ui);
        self.authoring.show(ui, self.open.as_ref().map(|open| &open.session.cx));
        if self.open.as_mut().and_then(|open| questions::side_effects(ui, &mut open.session)) == Some(false) {
            // They were meant for the project as it looked with that edit.
            self.waiting.retain(|request| matches!(request, Request::Command(_) | Request::Open(_)));
        }
    }

    fn show_modal(&mut self, ui: &Ui) {
        let Some(mut modal) = self.modal.take() else { return };
        let session = self.open.as_mut().map(|open| &mut open.session);
        let done = match (&mut modal, session) {
            (Modal::Open(dialog), _) => dialog.show(ui, &mut self.authoring),
            (Modal::Shortcuts, _) => about::shortcuts(ui),
            (Modal::About, _) => about::about(ui),
            (Modal::Palette(palette), _) => palette.show(ui, self),
            (_, None) => true,
            (Modal::Save(dialog), Some(_)) => dialog.show(ui, self),
            (Modal::Leave(leaving), Some(_)) => self.ask_before_leaving(ui, leaving),
            (Modal::Conflicts, Some(session)) => questions::conflicts(ui, session),
            (Modal::Recover(edits), Some(session)) => {
                self.upkeep.recovery.as_ref().is_none_or(|recovery| questions::recover(ui, session, recovery, edits))
            }
            (Modal::Agent(dialog), Some(session)) => dialog.show(ui, &session.cx),
            (Modal::Form(dialog), Some(session)) => dialog.show(ui, &session.cx),
        };
        if done {
            ui.request_repaint();
        } else {
            self.modal.get_or_insert(modal);
        }
    }
}

impl Open {
    fn new(session: Session) -> Self {
        let (tab, sidebar, context, layers, hooks, scenarios, delegation, review, drawer) = Default::default();
        Self { session, tab, sidebar, context, layers, hooks, scenarios, delegation, review, drawer }
    }

    fn show(&mut self, ui: &mut Ui) {
        let cx = &self.session.cx;
        let mut rect = ui.max_rect();
        // The other views are about all agents at once, and need the room.
        let has_subject = matches!(self.tab, Tab::Layers | Tab::Hooks);
        if has_subject {
            let [side, rest] = kit::split(ui, "sidebar", rect, Axis::X, 190.0);
            kit::card(ui, "sidebar", side, |ui| self.sidebar.show(ui, cx));
            rect = rest;
        }
        if let Some(editor) = &mut self.drawer {
            let [rest, side] = kit::split(ui, "drawer", rect, Axis::X, 0.66);
            let closed = kit::card(ui, "drawer", side, |ui| {
                let heading = |ui: &mut Ui| kit::line(ui, kit::title(editor.file.to_string()));
                let closed =
                    kit::bar(ui, heading, |ui| kit::icon_button(Icon::X, t!("shell-close-source")).clicked(ui)).1;
                editor.show(ui, cx);
                closed
            });
            self.drawer.take_if(|_| closed);
            rect = rest;
        }
        kit::within(ui, "view", rect, |ui| {
            ui.spacing_mut().item_spacing.y = kit::GAP;
            questions::banners(ui, &self.session);
            if has_subject {
                self.context.show(ui, cx);
            }
            kit::within(ui, self.tab as u8, ui.available_rect_before_wrap(), |ui| {
                ui.reset_style();
                match self.tab {
                    Tab::Layers => self.layers.show(ui, cx),
                    Tab::Hooks => self.hooks.show(ui, cx),
                    Tab::Scenarios => self.scenarios.show(ui, cx),
                    Tab::Delegation => self.delegation.show(ui, cx),
                    Tab::Review => self.review.show(ui, cx),
                }
            });
        });
        self.review.dialogs(ui, cx);
    }
}

impl eframe::App for Studio {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.keep_up(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        kit::begin_frame(ui, self.preferences.language.unwrap_or(self.system_language));
        kit::hide(self.cx().map(|cx| cx.secrets.clone()).unwrap_or_default());
        form::HELP_LINES.set(self.preferences.help_lines);
        self.take_input(ui);

        if self.presentation.is_some() {
            self.present(ui)
        } else {
            self.workbench(ui)
        }
        self.toasts.show(ui);
        kit::pass_on_light(ui);

        // The work that an edit asks for waits for the next frame, which shows that edit.
        kit::start_jobs();
        self.carry_out_requests(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.store_preferences();
    }
}

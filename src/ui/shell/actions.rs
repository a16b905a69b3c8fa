//! Carrying out requests and commands.

use eframe::egui::{Context, ViewportCommand};

use super::agents::AgentDialog;
use super::opening::{Leaving, OpenDialog};
use super::palette::Palette;
use super::saving::SaveDialog;
use super::{Modal, Open, Studio};
use crate::model::{Intent, Tone};
use crate::text::Msg;
use crate::ui::form::FormDialog;
use crate::ui::present::Presentation;
use crate::ui::source::{self, Editor};
use crate::ui::{Command, Opening, Request, Tab, request};
use crate::workspace::Scope;

const ZOOM_STEP: f32 = 0.1;

impl Studio {
    /// Shortcuts, a dropped folder, and the window's close button.
    pub(super) fn take_input(&mut self, ctx: &Context) {
        let in_dialog = ctx.memory(|memory| memory.top_modal_layer().is_some());
        let field_undoes = ctx.text_edit_focused() && !source::has_keyboard(ctx);
        let presenting = self.presentation.is_some();
        let wanted = |command| match command {
            _ if presenting => command == Command::Quit,
            Command::ZoomIn | Command::ZoomOut | Command::ZoomReset => true,
            Command::Undo | Command::Redo if field_undoes => false,
            _ => !in_dialog,
        };
        for command in Command::pressed(ctx, wanted) {
            // A field that is being typed in hands over its value when it loses the keyboard.
            if command == Command::Save {
                ctx.memory_mut(eframe::egui::Memory::stop_text_input);
            }
            self.late.push(Request::Command(command));
        }
        if let Some(path) = ctx.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
            self.late.push(Request::Open(Opening::Folder(path, None)));
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.quitting {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.late.push(Request::Command(Command::Quit));
        }
    }

    pub(super) fn carry_out_requests(&mut self, ctx: &Context) {
        self.waiting.extend(request::take(ctx).into_iter().chain(self.late.drain(..)));
        while !self.open.as_ref().is_some_and(|open| open.session.is_vetting())
            && let Some(request) = self.waiting.pop_front()
        {
            if let Err(why) = self.carry_out(ctx, request) {
                self.toasts.add(Tone::Bad, why);
            }
            ctx.request_repaint();
        }
    }

    fn carry_out(&mut self, ctx: &Context, request: Request) -> Result<(), Msg> {
        match (request, &mut self.open) {
            (Request::Toast(remark), _) => self.toasts.add(remark.tone, remark.text),
            (Request::Open(opening), _) => self.leave(ctx, Leaving::Open(opening)),
            (Request::Command(command), _) => self.run(ctx, command),
            (_, None) => {}
            (Request::Edit(proposal), Some(open)) => open.session.propose(ctx, proposal)?,
            (Request::Type { edit, label, continues }, Some(open)) => {
                open.session.type_text(&edit, label, continues)?
            }
            (Request::Select(subject), Some(open)) => open.session.cx.select(subject),
            (Request::SelectTool(tool), Some(open)) => open.session.cx.tool = tool,
            (Request::Dialog(dialog), Some(_)) => self.modal = Some(Modal::Form(FormDialog::new(*dialog))),
            (Request::Reveal(location), Some(open)) => {
                if open.tab != Tab::Layers || !open.layers.reveal(&open.session.cx, &location) {
                    open.drawer = Some(Editor::at(location));
                }
            }
            (Request::Try(subject, call), Some(open)) => {
                open.scenarios.try_call(&open.session.cx, subject, call);
                open.tab = Tab::Scenarios;
            }
        }
        Ok(())
    }

    pub(super) fn can(&self, command: Command) -> bool {
        use Command as C;
        let session = self.open.as_ref().map(|open| &open.session);
        match (command, session) {
            (C::New | C::Open | C::Quit | C::Palette | C::Shortcuts | C::About | C::Scope | C::HelpLines, _) => true,
            (C::ZoomIn | C::ZoomOut | C::ZoomReset | C::Theme(_) | C::Language(_) | C::Lesson(_), _) => true,
            (_, None) => false,
            (C::Save, Some(session)) => session.needs_folder() || session.unsaved_files() > 0,
            (C::Discard, Some(session)) => session.unsaved_files() > 0,
            (C::Undo, Some(session)) => session.workspace.can_undo(),
            (C::Redo, Some(session)) => session.workspace.can_redo(),
            (C::RenameAgent | C::RemoveAgent, Some(session)) => {
                session.cx.node().is_some_and(|index| session.cx.agents[index].editable)
            }
            (C::Export, Some(session)) => crate::export::Export::is_possible(&session.cx.project),
            (C::Close | C::Report | C::NewAgent | C::Findings | C::Show(_) | C::Present, Some(_)) => true,
        }
    }

    /// For a command that is a setting: whether it is the one in force.
    pub(super) fn is_on(&self, command: Command) -> Option<bool> {
        match command {
            Command::Theme(theme) => Some(self.preferences.theme == theme),
            Command::Language(language) => Some(self.preferences.language == language),
            Command::HelpLines => Some(self.preferences.help_lines),
            Command::Scope => Some(self.machine.scope == Scope::Machine),
            _ => None,
        }
    }

    fn run(&mut self, ctx: &Context, command: Command) {
        if !self.can(command) {
            if let (Command::Export, Some(cx)) = (command, self.cx()) {
                request::toast(ctx, Tone::Plain, msg!("export-wrong-dialect", dialect = cx.project.dialect.id));
            }
            return;
        }
        let preferences = &mut self.preferences;
        match command {
            Command::New => self.authoring.new_project(None),
            Command::Open => self.modal = Some(Modal::Open(OpenDialog::browsing(ctx))),
            Command::Save => self.modal = Some(Modal::Save(SaveDialog::new(None))),
            Command::Close => self.leave(ctx, Leaving::Close),
            Command::Quit => self.leave(ctx, Leaving::Quit),
            Command::Palette => self.modal = Some(Modal::Palette(Palette::default())),
            Command::Shortcuts => self.modal = Some(Modal::Shortcuts),
            Command::Present => self.presentation = self.cx().map(|cx| Presentation::of_project(ctx, cx)),
            Command::Lesson(lesson) => self.teach(ctx, lesson),
            Command::About => self.modal = Some(Modal::About),
            Command::ZoomIn => preferences.zoom = (preferences.zoom + ZOOM_STEP).min(3.0),
            Command::ZoomOut => preferences.zoom = (preferences.zoom - ZOOM_STEP).max(0.6),
            Command::ZoomReset => preferences.zoom = 1.0,
            Command::HelpLines => preferences.help_lines ^= true,
            Command::Theme(theme) => preferences.theme = theme,
            Command::Language(language) => preferences.language = language,
            Command::Scope => self.switch_scope(),
            Command::NewAgent => self.modal = self.cx().map(|cx| Modal::Agent(AgentDialog::add(cx))),
            Command::RenameAgent => self.modal = self.cx().map(|cx| Modal::Agent(AgentDialog::rename(cx))),
            Command::Export => self.authoring.export(),
            _ => self.open.iter_mut().for_each(|open| open.run(ctx, command)),
        }
        if self.is_on(command).is_some() || matches!(command, Command::ZoomIn | Command::ZoomOut | Command::ZoomReset) {
            super::upkeep::apply(ctx, &self.preferences);
            self.store_preferences();
        }
    }

    fn switch_scope(&mut self) {
        self.machine.scope = if self.machine.scope == Scope::Machine { Scope::Project } else { Scope::Machine };
        if let Some(open) = self.open.as_mut().filter(|open| open.session.workspace.is_on_disk()) {
            open.session.workspace.set_machine(self.machine.clone());
            open.session.refresh();
        }
    }
}

impl Open {
    fn run(&mut self, ctx: &Context, command: Command) {
        let session = &mut self.session;
        let said = match command {
            Command::Undo => session.workspace.undo().map(|step| msg!("shell-undone", step = step)),
            Command::Redo => session.workspace.redo().map(|step| msg!("shell-redone", step = step)),
            Command::Discard => {
                session.workspace.discard();
                Some(msg!("shell-discarded"))
            }
            Command::RemoveAgent => {
                let name = session.cx.subject.name();
                return request::edit(ctx, msg!("agents-remove", agent = name), Intent::RemoveAgent(name.to_owned()));
            }
            Command::Report => return self.review.write_report(&session.cx),
            Command::Findings => {
                self.review.show_findings();
                return self.tab = Tab::Review;
            }
            Command::Show(tab) => return self.tab = tab,
            _ => None,
        };
        if let Some(said) = said {
            session.refresh();
            request::toast(ctx, Tone::Plain, said);
        }
    }
}

//! The bars at the top and the bottom of the window.

use eframe::egui::{Align, Layout, Ui};

use super::Studio;
use crate::model::{Severity, Tone};
use crate::text::Msg;
use crate::ui::command::MENUS;
use crate::ui::kit::{self, Icon, Mark, tr};
use crate::ui::{Command, Tab, request};

/// In a narrower window the bars leave out what the menus also offer.
const WIDE: f32 = 1180.0;

fn across(ui: &mut Ui, right: impl FnOnce(&mut Ui), left: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), left);
    });
}

impl Studio {
    pub(super) fn top_bar(&self, ui: &mut Ui) {
        let wide = ui.available_width() > WIDE;
        let shortcut = |ui: &mut Ui, command: Command| {
            let button = kit::icon_button(command.icon(), tr(&command.label())).enabled(self.can(command));
            if button.clicked(ui) {
                request::command(ui, command);
            }
        };
        let right = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let Some(open) = &self.open else { return shortcut(ui, Command::Palette) };
            let count = open.session.unsaved_files();
            let save =
                kit::button(if self.can(Command::Save) { t!("shell-save", count = count) } else { t!("shell-saved") });
            if (if count > 0 { save.primary() } else { save }).enabled(self.can(Command::Save)).clicked(ui) {
                request::command(ui, Command::Save);
            }
            let commands = [Command::Present, Command::Palette, Command::Redo, Command::Undo];
            commands.into_iter().take(if wide { 4 } else { 1 }).for_each(|command| shortcut(ui, command));
        };
        across(ui, right, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            super::about::logo(ui, 22.0);
            ui.add_space(4.0);
            self.menus(ui);
            let Some(open) = &self.open else { return };
            ui.add_space(if wide { 28.0 } else { 8.0 });
            ui.spacing_mut().item_spacing.x = 2.0;
            for tab in Tab::ALL {
                let command = Command::Show(tab);
                let button = kit::button(tr(&command.label())).quiet().selected(open.tab == tab);
                if (if wide { button.icon(command.icon()) } else { button }).clicked(ui) {
                    request::command(ui, command);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(10.0);
                if let Some(notice) = &open.session.health.notice {
                    let export = kit::button(t!("shell-not-enforced")).icon(Icon::Share).small().show(ui);
                    if export.on_hover_text(tr(notice)).clicked() {
                        request::command(ui, Command::Export);
                    }
                    ui.add_space(6.0);
                }
                if ui.available_width() > 60.0 {
                    kit::line(ui, kit::strong(&open.session.cx.name));
                }
            });
        });
    }

    fn menus(&self, ui: &mut Ui) {
        for (name, groups) in MENUS {
            kit::menu(&kit::button(t!(name)).quiet().show(ui), 300.0, |ui| {
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        kit::rule(ui);
                    }
                    for command in *group {
                        if self.command_row(ui, *command).clicked(ui) {
                            request::command(ui, *command);
                            ui.close();
                        }
                    }
                }
            });
        }
    }

    pub(super) fn command_row(&self, ui: &Ui, command: Command) -> kit::Row {
        let row = kit::row(tr(&command.label())).trailing(command.keys(ui)).enabled(self.can(command));
        match self.is_on(command) {
            Some(on) => row.ticked(on),
            None => row.icon(command.icon()),
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let (wide, mut on_machine) = (ui.available_width() > WIDE, self.is_on(Command::Scope) == Some(true));
        let Some(open) = &mut self.open else {
            return across(ui, |ui| self.toasts.history(ui), |_| {});
        };
        let session = &open.session;
        let right = |ui: &mut Ui| {
            self.toasts.history(ui);
            if !session.workspace.is_on_disk() {
                ui.label(kit::small(t!("shell-in-memory")));
            } else {
                if kit::switch(ui, &mut on_machine, &t!("command-scope")).changed() {
                    request::command(ui, Command::Scope);
                }
                match session.health.personal.as_slice() {
                    [] => ui.label(kit::small(t!("shell-scope"))).on_hover_text(t!("shell-scope.help")),
                    personal => kit::pill(ui, &t!("shell-personal"), Tone::Caution, Some(Icon::Laptop))
                        .on_hover_text(t!("shell-personal.help", sources = Msg::names(personal))),
                };
                if wide {
                    ui.add_space(8.0);
                    ui.label(kit::small(t!("shell-watching", count = session.workspace.files().file_count())));
                }
            }
            ui.add_space(8.0);
            let dialect = session.cx.project.dialect;
            ui.label(kit::small(t!("shell-answers-as", runtime = dialect.runtime, dialect = dialect.id)));
        };
        across(ui, right, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            open.scenarios.status(ui, &session.cx);
            let Some(findings) = &session.cx.findings else { return };
            let worst = findings.open().next().map(|finding| finding.severity).filter(|worst| *worst < Severity::Note);
            let mark = worst.map_or(Tone::Good.into(), Mark::from);
            ui.add_space(10.0);
            kit::icon(ui, mark.icon, mark.color());
            if kit::link(ui, &tr(&findings.summary()), mark.color()).clicked() {
                request::command(ui, Command::Findings);
            }
        });
    }
}

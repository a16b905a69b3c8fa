//! "New project": a dialect, a template and a folder.

use std::path::PathBuf;

use eframe::egui::Ui;

use crate::analysis::Project;
use crate::dialect::{self, Dialect};
use crate::export::Template;
use crate::model::Tone;
use crate::text::Msg;
use crate::ui::kit::{self, Memo, PathField, Wanted, tr};
use crate::ui::{Opening, Request, send};
use crate::workspace::Snapshot;

pub struct NewProject {
    dialect: &'static Dialect,
    template: Template,
    folder: PathField,
    /// Each agent of the template, with its tools.
    agents: Memo<(&'static str, Template), Vec<(Msg, Msg)>>,
    failure: Option<(PathBuf, Msg)>,
}

/// Tiles of one size, side by side.
fn tiles<T: PartialEq>(ui: &mut Ui, current: &mut T, choices: Vec<(T, Msg, Msg)>) {
    ui.columns(choices.len(), |columns| {
        for (ui, (choice, name, help)) in columns.iter_mut().zip(choices) {
            let tile = kit::tile(ui, &tr(&name), *current == choice, |ui| {
                ui.set_min_height(66.0);
                kit::line(ui, kit::strong(tr(&name)));
                kit::paragraph(ui, kit::small(tr(&help)));
            });
            if tile.clicked() {
                *current = choice;
                ui.request_repaint();
            }
        }
    });
}

fn agents_of(dialect: &'static Dialect, template: Template) -> Vec<(Msg, Msg)> {
    let policy = Project::load(dialect, Snapshot::of_memory(template.files(dialect))).policy;
    let own = policy.agents().into_iter().filter(|node| node.location.is_some() || node.indent == 0);
    own.map(|node| (node.label, Msg::names(policy.tools(&node.subject).effective()))).collect()
}

impl NewProject {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let text = folder.map(|folder| folder.display().to_string()).unwrap_or_default();
        let folder = PathField::new(Wanted::Folder, text);
        Self { dialect: dialect::ALL[0], template: Template::default(), folder, agents: Memo::default(), failure: None }
    }

    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui) -> bool {
        let mut pressed = false;
        let closed = kit::dialog(ui, &t!("new-title"), 780.0, |ui| pressed = self.body(ui));
        let Some(folder) = self.folder.path().filter(|_| pressed) else { return closed };
        match self.template.create(self.dialect, &folder) {
            Ok(()) => send(ui, Request::Open(Opening::Folder(folder, Some(self.dialect)))),
            Err(why) => {
                self.failure = Some((folder, why));
                ui.request_repaint();
                return false;
            }
        }
        true
    }

    /// Returns whether the project should be made.
    fn body(&mut self, ui: &mut Ui) -> bool {
        kit::dialog_body(ui, |ui| {
            ui.label(kit::caption(t!("new-dialect")));
            let described = |dialect: &'static Dialect| {
                (dialect, msg!(format!("new-{}", dialect.id)), msg!(format!("new-{}.help", dialect.id)))
            };
            tiles(ui, &mut self.dialect, dialect::ALL.map(described).into());
            ui.label(kit::caption(t!("new-template")));
            tiles(ui, &mut self.template, Template::ALL.map(|one| (one, one.label(), one.description())).into());
            ui.label(kit::caption(t!("new-agents")));
            kit::well(ui, |ui| {
                ui.set_min_height(62.0);
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.spacing_mut().interact_size.y = 18.0;
                let (dialect, template) = (self.dialect, self.template);
                for (agent, tools) in self.agents.get((dialect.id, template), || agents_of(dialect, template)) {
                    ui.horizontal(|ui| {
                        ui.label(kit::strong(tr(agent)));
                        kit::line(ui, kit::code(tr(tools)));
                    });
                }
            });
        });
        ui.label(kit::caption(t!("new-folder-help")));
        let entered = self.folder.show(ui, &t!("new-folder"));
        let folder = self.folder.path();
        if let Some((_, why)) = self.failure.as_ref().filter(|(tried, _)| Some(tried) == folder.as_ref()) {
            kit::note(ui, Tone::Bad, tr(why));
        }
        kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("new-create"), folder.is_some())) || entered
    }
}

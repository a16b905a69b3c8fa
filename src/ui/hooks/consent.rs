//! The only way in which the window runs a project's commands: on Run, once the user has seen them.

use std::path::PathBuf;

use eframe::egui::{Id, RichText, Ui};

use crate::analysis::Project;
use crate::model::{HookCommand, Run, Tone};
use crate::text::visible;
use crate::ui::Cx;
use crate::ui::kit::{self, Icon, Job};
use crate::workspace::{Change, Edit, Root, Snapshot};

/// The commands of a project, and those on its disk with their scripts as they are there.
#[derive(Clone)]
struct Terms {
    folder: PathBuf,
    commands: Vec<HookCommand>,
    stored: Vec<HookCommand>,
}

impl Terms {
    /// Read anew, since a script may have changed since the window last looked.
    fn of(project: &Project) -> Self {
        let files = &project.files;
        let edited = files.edited().map(|(path, source)| match source {
            Some(source) => Change::Write(path.clone(), source.text.clone()),
            None => Change::Delete(path.clone()),
        });
        let folder = files.folder(Root::Project).to_owned();
        let on_disk = Snapshot::of_folder(&folder, files.machine().clone());
        let stored = Project::load(project.dialect, on_disk.unwrap_or_else(|_| files.unedited()));
        let current = stored.with(&Edit(edited.collect())).unwrap_or_else(|_| project.clone());
        Self { folder, commands: current.policy.commands(), stored: stored.policy.commands() }
    }

    /// Whether these are the same commands and scripts, wherever they now stand in their files.
    fn cover(&self, other: &Self) -> bool {
        let same = |a: &HookCommand, b: &HookCommand| a.command == b.command && a.scripts == b.scripts;
        let known = |command| self.commands.iter().chain(&self.stored).any(|agreed| same(agreed, command));
        self.folder == other.folder
            && other.commands.iter().all(|command| self.commands.iter().any(|agreed| same(agreed, command)))
            && other.stored.iter().all(known)
    }
}

/// The terms last agreed to. They hold for every view, until the window closes.
fn granted(ui: &Ui) -> Option<Terms> {
    ui.data(|data| data.get_temp(Id::NULL))
}

pub struct Runner<V>(State<V>);

impl<V> Default for Runner<V> {
    fn default() -> Self {
        Self(State::Idle)
    }
}

enum State<V> {
    Idle,
    /// The job answers with the terms if they were not agreed to, and then runs nothing.
    Working(Job<Result<V, Terms>>),
    Asking {
        terms: Terms,
        unmasked: bool,
    },
}

impl<V: Send + 'static> Runner<V> {
    /// Run, or Stop while it runs. `prepare` gives the work; its result is returned once.
    pub fn button<W>(&mut self, ui: &mut Ui, cx: &Cx, name: String, prepare: impl FnOnce() -> W) -> Option<V>
    where
        W: FnOnce(Run) -> V + Send + 'static,
    {
        let (mut start, mut result) = (false, None);
        match &mut self.0 {
            State::Working(job) => match job.poll() {
                Some(Err(terms)) => self.0 = State::Asking { terms, unmasked: false },
                Some(Ok(value)) => (self.0, result) = (State::Idle, Some(value)),
                None if job.has_ended() => self.0 = State::Idle,
                None => {}
            },
            State::Asking { terms, unmasked } => {
                if let Some(agreed) = ask(ui, terms, unmasked) {
                    if agreed {
                        ui.data_mut(|data| data.insert_temp(Id::NULL, terms.clone()));
                    }
                    (self.0, start) = (State::Idle, agreed);
                }
            }
            State::Idle => {}
        }
        if !self.is_working() {
            start |= kit::button(t!("hooks-run")).icon(Icon::Play).named(name).primary().clicked(ui);
        } else if kit::button(t!("hooks-stop")).icon(Icon::Square).clicked(ui) {
            self.0 = State::Idle;
        }
        if start {
            let (work, project, granted) = (prepare(), cx.project.clone(), granted(ui));
            self.0 = State::Working(Job::start(ui, move |cancel| {
                let terms = Terms::of(&project);
                if !granted.is_some_and(|granted| granted.cover(&terms)) {
                    return Err(terms);
                }
                Ok(work(Run { commands: true, cancel: cancel.clone(), ..Run::default() }))
            }));
        }
        if start || result.is_some() {
            ui.request_repaint();
        }
        result
    }

    pub fn is_working(&self) -> bool {
        matches!(self.0, State::Working(_))
    }
}

/// Whether the user agreed, once they have answered.
fn ask(ui: &Ui, terms: &Terms, unmasked: &mut bool) -> Option<bool> {
    let mut agreed = false;
    let closed = kit::dialog(ui, &t!("hooks-consent"), 620.0, |ui| {
        if granted(ui).is_some_and(|granted| granted.folder == terms.folder) {
            kit::note(ui, Tone::Caution, t!("hooks-consent-lapsed"));
        }
        kit::paragraph(ui, t!("hooks-consent.help"));
        let mut has_secrets = false;
        kit::dialog_body(ui, |ui| {
            for command in &terms.commands {
                let masked = kit::masked(&command.command);
                has_secrets |= masked != command.command;
                kit::well(ui, |ui| {
                    let text = visible(if *unmasked { &command.command } else { &masked });
                    kit::paragraph(ui, RichText::new(text).font(kit::font::CODE));
                    let place = t!("hooks-consent-place", place = &command.location, scripts = command.scripts.len());
                    kit::paragraph(ui, kit::small(place));
                });
            }
        });
        if has_secrets {
            ui.horizontal(|ui| {
                kit::switch(ui, unmasked, &t!("hooks-consent-unmask"));
                ui.label(t!("hooks-consent-unmask"));
            });
        }
        // Not `confirm`: Enter must not agree for the user.
        agreed = kit::dialog_buttons(ui, |ui| kit::button(t!("hooks-consent-agree")).primary().clicked(ui));
    });
    (agreed || closed).then_some(agreed)
}

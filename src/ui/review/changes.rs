//! What changed: against the saved files, a git revision or another folder.

use std::path::PathBuf;

use eframe::egui::{Id, Ui};

use super::change_list::mark;
use crate::analysis::review::{Answer, Baseline, Change, Changes, changes};
use crate::model::{Cancel, Question, Tone};
use crate::report::changes::markdown;
use crate::text::{Msg, visible};
use crate::ui::Cx;
use crate::ui::kit::{self, Derived, Icon, PathField, font};
use crate::ui::request::{self, Request, send};

const EXAMPLES_SHOWN: usize = 50;

#[derive(Clone, Copy, Default, PartialEq)]
enum Against {
    #[default]
    Saved,
    Revision,
    Folder,
}

#[derive(Default)]
pub struct Page {
    against: Against,
    /// `HEAD` while it is empty.
    revision: String,
    folder_field: PathField,
    folder: Option<PathBuf>,
    /// Goes up when the other version is to be read again.
    reading: u64,
    changes: Derived<(u64, u64, Baseline), Result<Changes, Msg>>,
    selected: usize,
}

impl Page {
    /// `None` while there is nothing to compare with.
    pub fn baseline(&self, cx: &Cx) -> Option<Baseline> {
        match self.against {
            Against::Saved => (cx.project.files.edited().len() > 0).then_some(Baseline::Saved),
            Against::Revision => Some(Baseline::Revision(self.revision_name().to_owned())),
            Against::Folder => self.folder.clone().map(Baseline::Folder),
        }
    }

    fn revision_name(&self) -> &str {
        Some(self.revision.trim()).filter(|name| !name.is_empty()).unwrap_or("HEAD")
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let [left, right] = super::halves(ui, "review-changes", 0.5);
        let key = kit::card(ui, "changes", left, |ui| {
            self.controls(ui);
            kit::rule(ui);
            let Some(baseline) = self.baseline(cx) else {
                let id = if self.against == Against::Saved { "review-nothing-unsaved" } else { "review-choose-folder" };
                kit::empty(ui, Icon::GitCompare, &t!(id), &t!(format!("{id}.help")));
                return None;
            };
            let key = (cx.revision, self.reading, baseline.clone());
            self.changes.get(ui, key.clone(), || {
                let project = cx.project.clone();
                move |cancel: &Cancel| Ok(changes(&baseline.load(&project)?, &project, cancel))
            });
            match self.changes.current(&key) {
                None => kit::progress(ui, t!("review-comparing")),
                Some(Err(why)) => drop(kit::banner(ui, Tone::Bad, |ui| kit::paragraph(ui, kit::tr(why)))),
                Some(Ok(changes)) => list(ui, cx, changes, &mut self.selected),
            }
            Some(key)
        });
        kit::card(ui, "change", right, |ui| {
            if let Some(Ok(changes)) = key.and_then(|key| self.changes.current(&key))
                && let Some(change) = changes.list.get(self.selected)
            {
                kit::scroll(self.selected).show(ui, |ui| detail(ui, changes, change));
            } else {
                kit::empty(ui, Icon::ArrowLeftRight, &t!("change-heading"), &t!("review-changes-help"));
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui) {
        let choices = [
            (Against::Saved, t!("review-against-saved")),
            (Against::Revision, t!("review-against-revision")),
            (Against::Folder, t!("review-against-folder")),
        ];
        let again =
            kit::icon_button(Icon::RefreshCw, t!("review-compare-again")).enabled(self.against != Against::Saved);
        let (switched, again) = kit::bar(ui, |ui| kit::tabs(ui, &mut self.against, choices), |ui| again.clicked(ui));
        self.reading += u64::from(switched || again);
        match self.against {
            Against::Saved => {}
            Against::Revision => {
                let field = |ui: &mut Ui, draft: &mut String| {
                    kit::add_input(ui, kit::text_input(draft, "HEAD").font(font::CODE), &t!("review-revision"))
                };
                if let Some(typed) = kit::drafted(ui, Id::unique("review-revision"), &self.revision, field) {
                    self.revision = typed;
                }
            }
            Against::Folder => {
                if self.folder_field.show(ui, &t!("review-old-folder")) {
                    (self.folder, self.reading) = (self.folder_field.path(), self.reading + 1);
                }
            }
        }
    }
}

fn list(ui: &mut Ui, cx: &Cx, changes: &Changes, selected: &mut usize) {
    if changes.list.is_empty() {
        return kit::empty(ui, Icon::ShieldCheck, &t!("change-none"), &t!("review-no-change-help"));
    }
    let copy = |ui: &mut Ui| kit::button(t!("review-copy-markdown")).icon(Icon::Copy).clicked(ui);
    if kit::bar(ui, |ui| kit::badge(ui, changes.tone(), &kit::tr(&changes.summary())), copy).1 {
        ui.copy_text(markdown(changes, cx.project.dialect, kit::lang()));
        request::toast(ui, Tone::Good, msg!("review-copied"));
    }
    *selected = (*selected).min(changes.list.len() - 1);
    kit::rows(ui, kit::scroll("changes"), changes.list.len(), |ui, index| {
        let change = &changes.list[index];
        let row = kit::row(kit::tr(&change.summary)).marked(mark(change).icon, mark(change).color());
        if row
            .trailing(format!("{} · {}", kit::tr(&change.label()), kit::tr(&changes.who(&change.sessions))))
            .selected(index == *selected)
            .clicked(ui)
        {
            *selected = index;
        }
    });
}

fn detail(ui: &mut Ui, changes: &Changes, change: &Change) {
    let say = |message: &Msg| visible(&kit::tr(message)).into_owned();
    kit::badge(ui, mark(change), &say(&change.label()));
    kit::paragraph(ui, kit::title(say(&change.summary)));
    kit::paragraph(ui, kit::muted(say(&changes.who(&change.sessions))));
    match (&change.location, change.place()) {
        (Some(location), _) if !change.removed => kit::location(ui, location),
        (_, Some(place)) => drop(kit::paragraph(ui, kit::small(say(&place)))),
        _ => {}
    }
    for example in change.examples.iter().take(EXAMPLES_SHOWN) {
        kit::well(ui, |ui| {
            kit::paragraph(ui, kit::code(say(&example.label())));
            kit::paragraph(ui, kit::small(say(&changes.who(&example.sessions))));
            let answer = |ui: &mut Ui, id: &'static str, answer: &Answer| {
                kit::marked(ui, answer.decision, |ui| kit::paragraph(ui, say(&msg!(id, answer = &answer.text))));
            };
            answer(ui, "review-before", &example.before);
            answer(ui, "review-after", &example.after);
            if let (Question::Call(call), Some(session)) = (&example.question, example.sessions.first())
                && kit::button(t!("review-try")).icon(Icon::Play).small().clicked(ui)
            {
                send(ui, Request::Try(changes.sessions[*session].clone(), call.clone()));
            }
        });
    }
    if change.examples.len() > EXAMPLES_SHOWN {
        kit::paragraph(ui, kit::small(t!("change-more-examples", count = change.examples.len() - EXAMPLES_SHOWN)));
    }
}

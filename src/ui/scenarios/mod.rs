//! The Scenarios view: the list, "Try a call", the path of the one shown, and its result.

mod coverage;
mod data;
mod editor;
mod entry;
mod fields;
mod list;
mod path;
mod player;
mod result;
mod steps;
mod trying;
mod work;

use std::collections::BTreeMap;
use std::sync::Arc;

use eframe::egui::{Rect, Ui};

use self::editor::{Editor, Waiver};
pub use self::fields::assumption;
use self::list::List;
pub use self::path::{CallPath, Look};
pub use self::player::Player;
use self::result::Wish;
use self::trying::Trying;
use self::work::{Overview, Runner, Trial};
use super::kit::{self, Axis, Derived, GAP, Icon, Mark, tr};
use super::{Command, Cx, Tab, hooks, request};
use crate::analysis::scenarios::{self, Case, Checked, Origin, Outcome, Verification};
use crate::model::{Assumption, Call, Cancel, Intent, Run, Scenario, Subject, Tone};
use crate::text::Msg;
use crate::workspace::Edit;

/// A family of scenarios, and a member of it.
type Place = (usize, usize);

#[derive(Clone, Debug, Default, PartialEq)]
enum Shown {
    /// The scenario that most needs a look, once the results are there.
    #[default]
    Unchosen,
    Call,
    Scenario {
        id: String,
        saved: bool,
    },
}

impl Shown {
    fn of(case: &Case) -> Self {
        Self::Scenario { id: case.scenario.id.clone(), saved: case.origin == Origin::Saved }
    }

    fn place(&self, found: &Verification) -> Option<Place> {
        let Self::Scenario { id, saved } = self else { return None };
        found.families.iter().enumerate().find_map(|(index, family)| {
            Some((index, family.position(id).filter(|_| *saved == (family.first.case.origin == Origin::Saved))?))
        })
    }
}

impl From<Outcome> for Mark {
    fn from(outcome: Outcome) -> Self {
        let icon = match outcome {
            Outcome::Pass => Icon::Check,
            Outcome::Fail => Icon::X,
            Outcome::Unknown => Icon::CircleQuestionMark,
            Outcome::Skipped => Icon::Minus,
            Outcome::Waived => Icon::BellOff,
        };
        Self::new(icon, outcome.tone())
    }
}

/// Advice that is not met is a warning, not a failure.
fn standing(checked: &Checked) -> (Mark, String) {
    match checked.outcome {
        Outcome::Fail if !checked.counts(false) => (Tone::Caution.into(), t!("scenarios-advice-unmet")),
        outcome => (outcome.into(), tr(&outcome.label())),
    }
}

/// What a trial is of: a revision of the project, and a scenario.
type Key = (u64, Case);

#[derive(Default)]
pub struct View {
    runner: Runner,
    list: List,
    trying: Trying,
    shown: Shown,
    /// Takes the place of the shown scenario's own assumptions.
    what_if: Option<BTreeMap<String, Assumption>>,
    trial: Derived<Key, Arc<Trial>>,
    commands: hooks::Runner<(Key, Arc<Trial>)>,
    /// The trial in which the command hooks were run, which stands while nothing changes.
    observed: Option<(Key, Arc<Trial>)>,
    player: Player,
    /// The window's subject when this view last looked.
    followed: Option<Subject>,
    editor: Option<Editor>,
    waiver: Option<Waiver>,
}

impl View {
    /// Drawn in the status bar on every frame.
    pub fn status(&mut self, ui: &mut Ui, cx: &Cx) {
        let overview = self.runner.poll(ui, cx);
        if self.runner.is_slow(ui) {
            return kit::progress(ui, t!("scenarios-running"));
        }
        let Some(overview) = overview else { return };
        let mark = Mark::from(overview.tone);
        let summary = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            kit::icon(ui, mark.icon, mark.color());
            kit::link(ui, &tr(&overview.summary), mark.color()).clicked()
        };
        if ui.scope(summary).inner {
            if overview.tone != Tone::Good {
                self.shown = Shown::Unchosen;
            }
            request::command(ui, Command::Show(Tab::Scenarios));
        }
    }

    pub fn try_call(&mut self, cx: &Cx, subject: Subject, call: Call) {
        self.trying.fill(subject, &call);
        self.followed = Some(cx.subject.clone());
        self.turn_to(Shown::Call);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let overview = self.runner.poll(ui, cx).unwrap_or_default();
        self.follow(cx, &overview);
        let [left, right] = kit::split(ui, "scenarios-list", ui.available_rect_before_wrap(), Axis::X, 0.255);
        let wish = kit::card(ui, "list", left, |ui| self.list.show(ui, cx, &overview, &self.shown, &mut self.runner));
        self.grant(ui, cx, wish);

        let (top, rest) = right.split_top_bottom_at_y(right.top() + self.trying.height(cx));
        if kit::card(ui, "try", top, |ui| self.trying.show(ui, cx)) && self.shown != Shown::Call {
            self.turn_to(Shown::Call);
        }
        let rest = rest.with_min_y(rest.top() + GAP);
        match self.case(cx, &overview) {
            Ok(case) => self.show_case(ui, cx, &overview, case, rest),
            Err(hint) => {
                kit::card(ui, "hint", rest, |ui| kit::empty(ui, Icon::Route, &t!("scenarios-try"), &tr(&hint)))
            }
        }
        self.dialogs(ui, cx, &overview);
    }

    fn show_case(&mut self, ui: &mut Ui, cx: &Cx, overview: &Overview, case: Case, rect: Rect) {
        let key = (cx.revision, case.clone());
        let play = || {
            let (project, secrets, case) = (cx.project.clone(), cx.secrets.clone(), case.clone());
            move |run: &Run| Arc::new(Trial::of(&project, &secrets, case, run))
        };
        let without_commands = || {
            let play = play();
            move |cancel: &Cancel| play(&Run::cancelled_by(cancel))
        };
        let with_commands = || {
            let (play, key) = (play(), key.clone());
            move |run: Run| (key, play(&run))
        };
        let unrun = self.trial.get(ui, key.clone(), without_commands).cloned().unwrap_or_default();
        self.observed.take_if(|(of, _)| *of != key);
        let trial = self.observed.as_ref().map_or(&unrun, |(_, observed)| observed).clone();
        let is_current = self.trial.current(&key).is_some();

        let [above, below] = kit::split(ui, "scenarios-path", rect, Axis::Y, 0.63);
        kit::card(ui, "path", above, |ui| {
            let heading = |ui: &mut Ui| {
                ui.label(kit::title(t!("scenarios-path")));
                kit::line(ui, kit::muted(tr(&case.scenario.name)));
            };
            kit::bar(ui, heading, |ui| {
                self.player.controls(ui, &trial.path);
                if overview.has_commands && unrun.path.first_unrun_hook().is_some() || self.commands.is_working() {
                    ui.add_space(GAP);
                    let observed = self.commands.button(ui, cx, t!("scenarios-run-commands"), with_commands);
                    self.observed = observed.or(self.observed.take());
                }
            });
            match &trial.checked.why {
                Some(why) if trial.checked.result.is_none() => {
                    kit::empty(ui, Icon::RouteOff, &t!("scenarios-not-played"), &tr(why));
                }
                _ => self.player.path(ui, &trial.path),
            }
        });
        let is_trial = self.shown == Shown::Call || self.what_if.is_some();
        let panel = result::Panel { cx, overview, trial: &trial, is_trial, is_current };
        let wish = kit::card(ui, "result", below, |ui| panel.show(ui, self.player.at(&trial.path)));
        self.grant(ui, cx, wish);
    }

    /// What is shown, or a hint at what is missing.
    fn case(&self, cx: &Cx, overview: &Overview) -> Result<Case, Msg> {
        let mut case = match self.shown.place(&overview.found) {
            Some((family, member)) => overview.found.families[family].member(member).case,
            None => Case { scenario: self.trying.scenario(cx)?, ..Case::default() },
        };
        if let Some(assume) = &self.what_if {
            case.scenario.assume.clone_from(assume);
        }
        Ok(case)
    }

    fn turn_to(&mut self, shown: Shown) {
        (self.shown, self.what_if, self.player) = (shown, None, Player::default());
    }

    fn select(&mut self, cx: &Cx, case: &Case) {
        self.trying.take_from(cx, &case.scenario);
        self.turn_to(Shown::of(case));
    }

    /// Keeps to the agent chosen in the tree, and to a scenario that exists.
    fn follow(&mut self, cx: &Cx, overview: &Overview) {
        let moved = self.followed.replace(cx.subject.clone()).is_none_or(|before| before != cx.subject);
        if moved {
            self.trying.subject.clone_from(&cx.subject);
        }
        let is_current = overview.revision == Some(cx.revision);
        let is_gone = || is_current && self.shown.place(&overview.found).is_none();
        let urgency = |checked: &&Checked| {
            let elsewhere = checked.case.scenario.subject.agent != cx.subject.agent;
            let fails = checked.outcome.falls_short();
            let wanders = moved && elsewhere && self.shown != Shown::Unchosen;
            (wanders, !(fails && checked.counts(false)), elsewhere, !fails, !checked.was_played())
        };
        if self.shown != Shown::Call && (moved || is_gone()) {
            match overview.found.families.iter().map(|family| &family.first).min_by_key(urgency) {
                Some(checked) if is_current => self.select(cx, &checked.case),
                _ => {}
            }
            self.list.reveal = true;
        }
    }

    fn grant(&mut self, ui: &Ui, cx: &Cx, wish: Option<Wish>) {
        let files = &cx.project.files;
        match wish {
            None => {}
            Some(Wish::Select(case)) => self.select(cx, &case),
            Some(Wish::Assume(assume)) => self.what_if = assume,
            Some(Wish::Keep(scenario)) => {
                if let Err(why) = self.store(ui, cx, None, &scenario) {
                    request::toast(ui, Tone::Bad, why);
                }
            }
            Some(Wish::New) => self.editor = Some(Editor::new(None, self.trying.draft(cx))),
            Some(Wish::Edit(scenario)) => self.editor = Some(Editor::new(Some(scenario.id.clone()), scenario)),
            Some(Wish::Waive(scenario)) => self.waiver = Some(Waiver::new(scenario)),
            Some(Wish::Remove(id)) => change(ui, msg!("scenarios-undo-remove"), scenarios::remove(files, &id)),
            Some(Wish::Adopt(id)) => change(ui, msg!("scenarios-undo-adopt"), scenarios::adopt(files, [&*id])),
            Some(Wish::Unmark(id)) => change(ui, msg!("scenarios-undo-unmark"), scenarios::unmark(files, &id)),
        }
    }

    /// Keeps a new scenario, or changes the one called `id`, and shows it.
    fn store(&mut self, ui: &Ui, cx: &Cx, id: Option<&str>, scenario: &Scenario) -> Result<(), Msg> {
        let (edit, name) = match id {
            Some(id) => (scenarios::update(&cx.project.files, id, scenario)?, scenario.name.to_string()),
            None => scenarios::keep(&cx.project.files, scenario)?,
        };
        change(ui, msg!("scenarios-undo-keep", name = &name), Ok(edit));
        self.trying.take_from(cx, scenario);
        self.turn_to(Shown::Scenario { id: name, saved: true });
        self.list.unfilter();
        Ok(())
    }

    fn dialogs(&mut self, ui: &Ui, cx: &Cx, overview: &Overview) {
        if let Some(mut editor) = self.editor.take()
            && !editor.show(ui, cx, overview, |id, scenario| self.store(ui, cx, id, scenario))
        {
            self.editor = Some(editor);
        }
        self.waiver.take_if(|waiver| waiver.show(ui, cx));
    }
}

fn change(ui: &Ui, label: Msg, edit: Result<Edit, Msg>) {
    match edit {
        Ok(edit) => request::edit(ui, label, Intent::Text(edit)),
        Err(why) => request::toast(ui, Tone::Bad, why),
    }
}

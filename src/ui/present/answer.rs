//! A question to the room; then the call's way through the hooks, and how it ends.

use eframe::egui::{Align, FontId, Layout, RichText, Sense, Ui, vec2};

use super::slide::{ChangedLine, Question};
use crate::analysis::scenarios::{describe, headline};
use crate::model::{Cancel, Effect, Playback, Run, Step, Tone, Verdict};
use crate::text::visible;
use crate::ui::Cx;
use crate::ui::kit::{self, Derived, GAP, Icon, Mark, font, tr};
use crate::ui::scenarios::{CallPath, Player, assumption};

const ENDING_HEIGHT: f32 = 58.0;
const MOST_NAMED: usize = 8;

#[derive(Default)]
pub struct AnswerView {
    answer: Derived<(u64, Question), (Playback, CallPath)>,
    player: Player,
    journey: Journey,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Journey {
    /// It starts as soon as the answer is there.
    Due,
    Underway,
    #[default]
    Over,
}

impl AnswerView {
    pub fn send_off(&mut self) {
        (self.player, self.journey) = (Player::default(), Journey::Due);
    }

    pub fn is_travelling(&self) -> bool {
        self.journey != Journey::Over
    }

    pub fn arrive(&mut self) {
        (self.player, self.journey) = Default::default();
    }

    pub fn trace(&self, cx: &Cx, question: &Question) -> &[Step] {
        self.answer.current(&(cx.stamp, question.clone())).map_or(&[], |(playback, _)| &playback.verdict.trace)
    }

    /// Returns whether the answer was asked for.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, question: &Question, changes: &[ChangedLine], revealed: bool) -> bool {
        let key = (cx.stamp, question.clone());
        if self.journey != Journey::Due && self.answer.current(&key).is_none() {
            self.arrive();
        }
        self.answer.get(ui, key.clone(), || {
            let (project, subject, secrets) = (cx.project.clone(), cx.subject.clone(), cx.secrets.clone());
            let question = question.clone();
            move |cancel: &Cancel| {
                let run = Run { cancel: cancel.clone(), ..Run::default() };
                let mut playback = question.answer(&*project.policy, &subject, run);
                secrets.scrub_verdict(&mut playback.verdict);
                let path = CallPath::new(&*project.policy, &abridged(&playback.verdict));
                (playback, path)
            }
        });
        if !revealed {
            return pose(ui, cx, question, changes);
        }
        let Some((playback, path)) = self.answer.current(&key) else {
            kit::progress(ui, t!("present-deciding"));
            return false;
        };
        if self.journey == Journey::Due {
            self.player.play(ui, path);
            self.journey = Journey::Underway;
        }
        let area = ui.max_rect().expand(4.0);
        let (way, ending) = area.split_top_bottom_at_y(area.bottom() - ENDING_HEIGHT);
        kit::within(ui, ("way", cx.stamp, asked(question)), way.with_max_y(way.bottom() - 4.0), |ui| {
            ui.shrink_clip_rect(ui.max_rect());
            self.player.path(ui, path);
        });
        let at = self.player.at(path);
        if at >= path.end() || !self.player.is_playing() {
            self.journey = Journey::Over;
        }
        kit::within(ui, "ending", ending, |ui| match path.step(at) {
            // Only the verdict is in colour, so that a step on the way is not taken for it.
            Some(step) if at != path.end() => {
                outcome(ui, Mark { tone: Tone::Muted, ..step.effect.into() }, tr(&step.name), tr(&step.detail));
            }
            _ => verdict(ui, playback),
        });
        false
    }
}

pub fn asked(question: &Question) -> String {
    match &question.worded {
        Some(words) => words.text().to_owned(),
        None => visible(&tr(&describe(&question.steps))).into_owned(),
    }
}

/// Where a call meets hooks, the checks that it passes in a row become one step, so that the hooks are in sight.
fn abridged(verdict: &Verdict) -> Verdict {
    let has_hooks = verdict.trace.iter().any(|step| step.handler.is_some());
    let is_plain = |step: &Step| has_hooks && step.handler.is_none() && step.effect == Effect::Pass;
    let runs = verdict.trace.chunk_by(|one, next| is_plain(one) && is_plain(next) && one.stage == next.stage);
    let joined = |run: &[Step]| match run {
        [step] => step.clone(),
        _ => {
            let names = run.iter().take(MOST_NAMED).map(|step| step.name.clone());
            let names = names.reduce(|first, next| msg!("present-list", first = first, next = next));
            let name = msg!("present-checks", count = run.len());
            Step::new(run[0].stage.clone(), name, Effect::Pass, names.unwrap_or_default())
        }
    };
    Verdict { trace: runs.map(joined).collect(), ..verdict.clone() }
}

/// Says nothing from which the answer could be told.
fn pose(ui: &mut Ui, cx: &Cx, question: &Question, changes: &[ChangedLine]) -> bool {
    let colors = kit::colors();
    for ChangedLine { file, added, text } in changes {
        let (sign, ink) = if *added { ('+', colors.good) } else { ('−', colors.bad) };
        let line = |ui: &mut Ui| kit::line(ui, kit::code(format!("{sign} {text}")).size(13.0).color(ink.text));
        let place = |ui: &mut Ui| kit::line(ui, kit::muted(file.to_string()));
        eframe::egui::Sides::new().height(16.0).shrink_left().show(ui, line, place);
    }
    if !changes.is_empty() {
        kit::rule(ui);
    }
    let call = asked(question);
    let size = if call.chars().count() as f32 * 26.0 * 0.6 < ui.available_width() { 26.0 } else { 19.0 };
    let needed = 130.0 + 26.0 * question.assume.len() as f32;
    ui.add_space(((ui.available_height() - needed) / 2.0).max(0.0));
    let content = |ui: &mut Ui| {
        kit::line(ui, kit::muted(t!("present-tries", agent = cx.subject.label())).size(16.0));
        ui.add_space(GAP);
        wrapped(ui, &call, FontId::monospace(size), 3);
        for (hook, what) in &question.assume {
            let supposed = t!("present-suppose", hook = hook, conduct = assumption(*what));
            kit::paragraph(ui, RichText::new(supposed).size(16.0).color(colors.caution.text));
        }
        ui.add_space(2.0 * GAP);
        kit::button(t!("present-reveal")).icon(Icon::Eye).primary().clicked(ui)
    };
    ui.with_layout(Layout::top_down(Align::Center), content).inner
}

/// Text of at most this many rows; all of it is its tooltip if there is more.
pub fn wrapped(ui: &mut Ui, text: &str, font: FontId, rows: usize) {
    let mut job =
        eframe::egui::text::LayoutJob::simple(text.to_owned(), font, kit::colors().text, ui.available_width());
    job.wrap.max_rows = rows;
    let galley = ui.painter().layout_job(job);
    ui.label(galley);
}

fn verdict(ui: &mut Ui, playback: &Playback) {
    let verdict = &playback.verdict;
    let mark = Mark { tone: verdict.tone(), ..Mark::from(verdict.decision) };
    outcome(ui, mark, tr(&headline(playback)), tr(&verdict.summary));
}

/// Fills its place.
fn outcome(ui: &mut Ui, mark: Mark, heading: String, detail: String) {
    let area = ui.max_rect();
    let ink = kit::colors().tone(mark.tone);
    ui.painter().rect_filled(area, 8, ink.wash);
    kit::paint_icon(ui, area.left_center() + vec2(26.0, 0.0), mark.icon, 26.0, ink.text);
    let room = area.with_min_x(area.left() + 50.0).shrink2(vec2(2.0, 3.0));
    // What a verdict depends on is part of it, so the type gives way before the words do.
    let fits = |text: &str, font: FontId| !kit::elided(ui, text, font, room.width()).elided;
    let size = [20.0, 17.0, 15.0].into_iter().find(|size| fits(&heading, font::bold(*size))).unwrap_or(13.0);
    let detail_size = if fits(&detail, FontId::proportional(15.0)) { 15.0 } else { 12.0 };
    let is_short = fits(&heading, font::bold(size)) && fits(&detail, FontId::proportional(detail_size));
    kit::within(ui, "words", room, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.allocate_exact_size(
            vec2(0.0, if is_short { (36.0 - size - detail_size) / 2.0 + 3.0 } else { 0.0 }),
            Sense::hover(),
        );
        let top = ui.cursor().top();
        kit::paragraph(ui, RichText::new(heading).font(font::bold(size)).color(ink.text));
        let rows = if ui.cursor().top() - top < 22.0 { 2 } else { 1 };
        wrapped(ui, &detail, FontId::proportional(detail_size), rows);
    });
}

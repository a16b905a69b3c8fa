//! How the shown scenario ended, the step in hand, and what can be done with them.

use std::collections::BTreeMap;

use eframe::egui::{Align, Layout, Ui};

use super::work::{Overview, Trial};
use super::{data, fields, standing};
use crate::analysis::scenarios::{self, Case, Checked, Origin, Outcome};
use crate::model::{Action, Assumption, Effect, Playback, Scenario, Step, Tone};
use crate::ui::Cx;
use crate::ui::kit::{self, GAP, Icon, Mark, PADDING, ROW, button, colors, font, tr};

/// What the user asked of the view.
pub enum Wish {
    Select(Case),
    /// `None` goes back to the scenario's own assumptions.
    Assume(Option<BTreeMap<String, Assumption>>),
    Keep(Scenario),
    New,
    Edit(Scenario),
    Remove(String),
    Adopt(String),
    Waive(Scenario),
    Unmark(String),
}

pub struct Panel<'a> {
    pub cx: &'a Cx,
    pub overview: &'a Overview,
    pub trial: &'a Trial,
    /// It is a typed call or a "what if", and so expects nothing.
    pub is_trial: bool,
    /// The trial is of what is shown now, not of a moment ago.
    pub is_current: bool,
}

impl Panel<'_> {
    pub fn show(&self, ui: &mut Ui, at: usize) -> Option<Wish> {
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_fraction(0.5);
        let (summary, actions) = left.with_max_x(left.right() - PADDING).split_top_bottom_at_y(whole.bottom() - ROW);
        ui.painter().vline(right.left(), whole.y_range(), kit::hairline());
        let summary = summary.with_max_y(summary.bottom() - GAP - 2.0);
        let wishes = [
            kit::within(ui, "summary", summary, |ui| kit::scroll("summary").show(ui, |ui| self.summary(ui)).inner),
            kit::within(ui, "actions", actions, |ui| {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.actions(ui)).inner
            }),
            kit::within(ui, "step", right.with_min_x(right.left() + PADDING), |ui| {
                let step = self.trial.path.step(at)?;
                kit::scroll(("step", at)).show(ui, |ui| self.step(ui, step)).inner
            }),
        ];
        wishes.into_iter().flatten().next().filter(|_| self.is_current)
    }

    fn summary(&self, ui: &mut Ui) -> Option<Wish> {
        let checked @ Checked { case, why, result, .. } = &self.trial.checked;
        ui.spacing_mut().item_spacing.y = 5.0;
        if let Some(playback @ Playback { verdict, .. }) = result.as_deref() {
            let mark = Mark { tone: verdict.tone(), ..verdict.decision.into() };
            kit::marked(ui, mark, |ui| {
                kit::paragraph(ui, kit::title(tr(&scenarios::headline(playback))).color(mark.color()));
                kit::paragraph(ui, tr(&verdict.summary));
                for dependency in verdict.depends_on.iter().skip(1).take(8) {
                    kit::paragraph(ui, kit::small(t!("kit-or-unless", unless = &dependency.unless)));
                }
            });
        }
        if !self.is_trial && !case.scenario.id.is_empty() {
            let (mark, outcome) = standing(checked);
            kit::marked(ui, mark, |ui| {
                kit::paragraph(ui, kit::strong(outcome).color(mark.color()));
                let why = why.clone().filter(|_| checked.outcome != Outcome::Unknown || result.is_none());
                let why = tr(&why.unwrap_or_else(|| scenarios::expected(&case.scenario.expect)));
                let said_above = result.as_ref().map(|result| tr(&result.verdict.summary)).unwrap_or_default();
                kit::paragraph(ui, kit::small(why.strip_suffix(&said_above).unwrap_or(&why)));
                case.location.iter().for_each(|entry| kit::location(ui, entry));
            });
            if case.origin == Origin::Advice {
                kit::note(ui, Tone::Muted, t!("scenarios-advice-help"));
            }
        }
        let wish = self.assumptions(ui);
        if let Some(Playback { verdict, .. }) = result.as_deref() {
            if !matches!(case.scenario.actions[..], [Action::Call(_)]) {
                kit::paragraph(
                    ui,
                    kit::small(t!("scenarios-played", steps = scenarios::describe(&case.scenario.actions))),
                );
            }
            data::fields(ui, &verdict.fields);
            kit::paragraph(ui, kit::small(tr(&self.cx.project.dialect.holds_for())));
        }
        wish
    }

    fn assumptions(&self, ui: &mut Ui) -> Option<Wish> {
        let assume = &self.trial.checked.case.scenario.assume;
        let chips = |ui: &mut Ui| {
            let is_removed = |(hook, what): &(&String, &Assumption)| {
                let text = t!("scenarios-assumption", hook = *hook, what = fields::assumption(**what));
                let remove = Some(t!("scenarios-drop-assumption", hook = *hook));
                kit::Chip { remove, ..kit::chip(&text, Tone::Caution) }.show(ui).1
            };
            let (hook, _) = assume.iter().filter(is_removed).reduce(|first, _| first)?;
            Some(Wish::Assume(Some(assume.clone().into_iter().filter(|(other, _)| other != hook).collect())))
        };
        if assume.is_empty() { None } else { ui.horizontal_wrapped(chips).inner }
    }

    fn actions(&self, ui: &mut Ui) -> Option<Wish> {
        let Case { scenario, origin, waiver, .. } = &self.trial.checked.case;
        let id = || scenario.id.clone();
        let mut wish = None;
        let mut offer = |button: kit::Button, wanted: &dyn Fn() -> Wish| {
            if button.clicked(ui) {
                wish = Some(wanted());
            }
        };
        match origin {
            _ if self.is_trial || scenario.id.is_empty() => {
                if let Some(kept) = &self.trial.to_keep {
                    offer(button(t!("scenarios-keep")).icon(Icon::BookmarkPlus).primary(), &|| {
                        Wish::Keep(kept.clone())
                    });
                }
                if !scenario.id.is_empty() {
                    offer(button(t!("scenarios-reset")).icon(Icon::Undo2), &|| Wish::Assume(None));
                }
            }
            Origin::Saved => {
                offer(button(t!("scenarios-edit")).icon(Icon::Pencil), &|| Wish::Edit(scenario.clone()));
                offer(button(t!("scenarios-remove")).danger(), &|| Wish::Remove(id()));
            }
            _ if waiver.is_some() => offer(button(t!("scenarios-unwaive")), &|| Wish::Unmark(id())),
            Origin::Lost => offer(button(t!("scenarios-unadopt")), &|| Wish::Unmark(id())),
            Origin::BuiltIn | Origin::Advice | Origin::Adopted => {
                if *origin == Origin::Advice {
                    offer(button(t!("scenarios-adopt")).icon(Icon::BookmarkPlus).primary(), &|| Wish::Adopt(id()));
                } else if *origin == Origin::Adopted {
                    offer(button(t!("scenarios-unadopt")), &|| Wish::Unmark(id()));
                }
                offer(button(t!("scenarios-waive")).icon(Icon::BellOff), &|| Wish::Waive(scenario.clone()));
            }
        }
        wish
    }

    fn step(&self, ui: &mut Ui, step: &Step) -> Option<Wish> {
        kit::step(ui, step);
        let wish =
            step.handler.as_ref().filter(|_| step.effect != Effect::NotReached).and_then(|id| self.what_if(ui, id));
        data::before_and_after(ui, step);
        wish
    }

    /// Pressing the assumption that holds takes it back.
    fn what_if(&self, ui: &mut Ui, id: &String) -> Option<Wish> {
        let key = self.overview.hooks.get(id).unwrap_or(id);
        let mut assume = self.trial.checked.case.scenario.assume.clone();
        let current = assume.remove(id).or(assume.remove(key));
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.label(kit::small(t!("scenarios-what-if")).font(font::bold(11.5)).color(colors().muted));
            let is_pressed = |what: &Assumption| {
                button(tr(&fields::assumption(*what))).small().selected(current == Some(*what)).clicked(ui)
            };
            fields::ASSUMPTIONS.into_iter().filter(is_pressed).reduce(|first, _| first)
        };
        let pressed = ui.horizontal_wrapped(buttons).inner?;
        assume.extend((current != Some(pressed)).then(|| (key.clone(), pressed)));
        Some(Wish::Assume(Some(assume)))
    }
}

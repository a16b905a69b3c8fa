//! Stepping and playing through a call's path.

use std::time::Duration;

use eframe::egui::Ui;

use super::path::{CallPath, Look};
use crate::ui::kit::{self, Icon, icon_button};

const SECONDS_A_STEP: f64 = 0.7;

/// At first it shows the whole path, with the step on which the answer turns in hand.
#[derive(Default)]
pub struct Player {
    at: Option<usize>,
    /// What comes after the step in hand is kept back.
    stepping: bool,
    /// While it plays: when the next step is due.
    due: Option<f64>,
    /// The step, of how many, that was last scrolled into sight.
    seen: Option<(usize, usize)>,
}

impl Player {
    pub fn at(&self, path: &CallPath) -> usize {
        self.at.filter(|at| *at < path.steps()).unwrap_or(path.crux())
    }

    pub fn is_playing(&self) -> bool {
        self.due.is_some()
    }

    /// Takes a step in hand, and keeps back those after it.
    pub fn step_to(&mut self, index: usize) {
        (self.at, self.stepping, self.due) = (Some(index), true, None);
    }

    /// Plays from the step in hand or, at the end, from the start.
    pub fn play(&mut self, ui: &Ui, path: &CallPath) {
        self.step_to(self.at.filter(|at| *at < path.end()).unwrap_or_default());
        self.due = Some(ui.time() + SECONDS_A_STEP);
    }

    /// For a layout that runs from right to left.
    pub fn controls(&mut self, ui: &mut Ui, path: &CallPath) {
        let (at, steps) = (self.at(path), path.steps());
        if steps == 0 {
            return;
        }
        ui.spacing_mut().item_spacing.x = 2.0;
        if icon_button(Icon::StepForward, t!("scenarios-next")).enabled(at + 1 < steps).clicked(ui) {
            self.step_to(at + 1);
        }
        let (icon, name) = match self.due {
            Some(_) => (Icon::Pause, t!("scenarios-pause")),
            None => (Icon::Play, t!("scenarios-play")),
        };
        if icon_button(icon, name).clicked(ui) && self.due.take().is_none() {
            self.play(ui, path);
        }
        if icon_button(Icon::StepBack, t!("scenarios-back")).enabled(at > 0).clicked(ui) {
            self.step_to(at - 1);
        }
        ui.add_space(6.0);
        ui.label(kit::small(t!("scenarios-step-of", step = at + 1, steps = steps)));
    }

    /// Draws the path in the room that is left.
    pub fn path(&mut self, ui: &mut Ui, path: &CallPath) {
        if self.due.is_some_and(|due| due <= ui.time()) {
            self.at = Some(self.at(path) + 1);
            self.due = Some(ui.time() + SECONDS_A_STEP);
        }
        let at = self.at(path);
        self.due.take_if(|_| at >= path.end());
        if let Some(due) = self.due {
            ui.request_repaint_after(Duration::from_secs_f64(due - ui.time()));
        }
        let scroll_to_it = self.seen.replace((at, path.steps())) != self.seen;
        let look = Look { at, hide_later: self.stepping && at < path.end(), scroll_to_it };
        if let Some(pressed) = path.show(ui, look) {
            (self.at, self.stepping, self.due) = (Some(pressed), false, None);
            ui.request_repaint();
        }
    }
}

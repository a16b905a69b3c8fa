//! Short messages that fade, and stay readable in a list.

use std::time::Duration;

use eframe::egui::{Align2, Area, Frame, Id, Order, Ui, vec2};

use crate::model::{Remark, Tone};
use crate::text::Msg;
use crate::ui::kit::{self, Icon, tr};

const KEPT: usize = 30;

#[derive(Default)]
pub struct Toasts {
    /// Oldest first. Only the last is on screen.
    said: Vec<Remark>,
    /// When the last one goes; `None` until it has been drawn.
    until: Option<f64>,
}

impl Toasts {
    pub fn add(&mut self, tone: Tone, text: Msg) {
        self.said.push(Remark::new(tone, text));
        self.said.drain(..self.said.len().saturating_sub(KEPT));
        self.until = None;
    }

    pub fn show(&mut self, ui: &Ui) {
        let Some(last) = self.said.last() else { return };
        let seconds = if matches!(last.tone, Tone::Bad | Tone::Caution) { 10.0 } else { 4.0 };
        let left = *self.until.get_or_insert(ui.time() + seconds) - ui.time();
        if left <= 0.0 {
            return;
        }
        ui.request_repaint_after(Duration::from_secs_f64(left + 0.3));
        let area = Area::new(Id::unique(("toast", &last.text))).order(Order::Tooltip).interactable(false);
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -44.0)).show(ui, |ui| {
            let text = tr(&last.text);
            let width = kit::elided(ui, &text, kit::font::BODY, 560.0).size().x + 26.0;
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                ui.set_width(width);
                kit::marked(ui, last.tone, |ui| kit::paragraph(ui, text));
            });
        });
    }

    pub fn history(&self, ui: &mut Ui) {
        let opener = kit::icon_button(Icon::Bell, t!("shell-messages")).small().enabled(!self.said.is_empty()).show(ui);
        kit::menu(&opener, 420.0, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            self.said.iter().rev().for_each(|remark| kit::remark(ui, remark));
        });
    }
}

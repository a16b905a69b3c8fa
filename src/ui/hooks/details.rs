//! The selected handler: what it did, what if it did otherwise, and its settings.

use eframe::egui::Ui;
use serde_json::Value;

use super::trial::Trial;
use super::{Action, Listing, fields, nudge, place_of};
use crate::model::{Assumption, Evidence, Handler, Step, Tone};
use crate::text::visible;
use crate::ui::Cx;
use crate::ui::kit::{self, GAP, Icon, tr};

const MOST_CHARACTERS: usize = 600;

pub fn show(
    ui: &mut Ui,
    cx: &Cx,
    listing: &Listing,
    event: &str,
    handler: &Handler,
    trial: &mut Trial,
) -> Option<Action> {
    let area = ui.available_rect_before_wrap();
    let edge = if handler.fields.is_empty() { area.right() } else { area.right() - (area.width() * 0.42).min(380.0) };
    let facts = |ui: &mut Ui| {
        let moved = heading(ui, listing, event, handler);
        match &handler.dead {
            Some(why) => kit::note(ui, Tone::Caution, t!("hooks-dead-because", why = why)),
            None => conduct(ui, handler, trial),
        }
        findings(ui, cx, handler).or(moved)
    };
    let left = area.with_max_x(edge - GAP);
    let acted = kit::within(ui, "facts", left, |ui| kit::scroll(&handler.id).show(ui, facts).inner);
    let form = |ui: &mut Ui| kit::scroll(&handler.id).show(ui, |ui| fields(ui, cx, &handler.fields)).inner;
    if handler.fields.is_empty() {
        acted
    } else {
        kit::within(ui, "fields", area.with_min_x(edge + GAP), form).or(acted)
    }
}

fn heading(ui: &mut Ui, listing: &Listing, event: &str, handler: &Handler) -> Option<Action> {
    let moves = |ui: &mut Ui| {
        let (event, index) = place_of(&listing.filtered, &handler.id)?;
        handler.priority_key.as_ref().filter(|_| event.flow.is_ordered())?;
        let mut moved = None;
        for (later, icon, name) in
            [(true, Icon::ArrowDown, t!("hooks-later")), (false, Icon::ArrowUp, t!("hooks-earlier"))]
        {
            let action = nudge(event, index, later);
            if kit::icon_button(icon, name).enabled(action.is_some()).clicked(ui) {
                moved = action;
            }
        }
        moved
    };
    let moved = kit::bar(ui, |ui| kit::line(ui, kit::title(visible(&handler.name))), moves).1;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.label(kit::small(format!("{} · {}", visible(event), tr(&handler.on_failure.label()))));
        kit::location(ui, &handler.location);
    });
    moved
}

fn conduct(ui: &mut Ui, handler: &Handler, trial: &mut Trial) {
    let mut assumed = trial.assume.get(&handler.id).copied();
    let choices = [
        (Assumption::Pass, t!("hooks-if-pass")),
        (Assumption::Block, t!("hooks-if-block")),
        (Assumption::Throw, t!("hooks-if-throw")),
        (Assumption::Timeout, t!("hooks-if-timeout")),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label(kit::caption(t!("hooks-what-if")));
        for (choice, text) in choices {
            if kit::button(text).small().selected(assumed == Some(choice)).clicked(ui) {
                assumed = Some(choice).filter(|_| assumed != Some(choice));
                trial.assume.remove(&handler.id);
                trial.assume.extend(assumed.map(|assumed| (handler.id.clone(), assumed)));
                ui.request_repaint();
            }
        }
    });
    let own = |step: &&Step| step.handler.as_ref() == Some(&handler.id);
    match (trial.steps().iter().rfind(own), &handler.unrunnable) {
        (Some(step), _) => outcome(ui, step),
        (None, Some(why)) => kit::note(ui, Tone::Muted, tr(why)),
        (None, None) => kit::note(ui, Tone::Muted, t!("hooks-not-tried")),
    }
    if let Some(step) = trial.stale_steps().iter().rfind(own).filter(|step| step.evidence == Evidence::Observed) {
        kit::note(ui, Tone::Caution, t!("hooks-stale-verdict", verdict = &step.detail));
    }
}

fn outcome(ui: &mut Ui, step: &Step) {
    kit::marked(ui, step.effect, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(kit::strong(tr(&step.effect.outcome())));
            kit::evidence(ui, step.evidence);
        });
        kit::paragraph(ui, kit::small(tr(&step.detail)));
    });
    let (Some(before), Some(Value::Object(after))) = (&step.before, &step.after) else { return };
    for (field, value) in after.iter().filter(|(field, value)| before.get(field) != Some(value)) {
        kit::well(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(kit::caption(visible(field)));
            for (sign, value, tone) in [("-", before.get(field), Tone::Muted), ("+", Some(value), Tone::Good)] {
                let Some(value) = value else { continue };
                let mut text = kit::masked(&value.to_string());
                if text.len() > MOST_CHARACTERS {
                    // Hooks mostly add to the end.
                    text = format!("…{}", &text[text.ceil_char_boundary(text.len() - MOST_CHARACTERS)..]);
                }
                let color = kit::colors().tone(tone).text;
                kit::paragraph(ui, kit::code(format!("{sign} {}", visible(&text))).size(11.0).color(color));
            }
        });
    }
}

fn findings(ui: &mut Ui, cx: &Cx, handler: &Handler) -> Option<Action> {
    let mut action = None;
    let found = cx.findings.iter().flat_map(|findings| findings.open());
    for (index, finding) in found.filter(|finding| finding.location == handler.location).enumerate() {
        kit::marked(ui, finding.severity, |ui| {
            kit::paragraph(ui, kit::small(tr(&finding.message)).color(kit::colors().text));
            let Some(fix) = &finding.fix else { return };
            let button = kit::button(tr(&fix.label)).icon(Icon::Wrench).small();
            if ui.push_id(index, |ui| button.clicked(ui)).inner && cx.findings_are_current {
                action = Some(Action::Edit(fix.clone().into()));
            }
        });
    }
    action
}

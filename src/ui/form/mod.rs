//! Draws the controls that a dialect describes, and turns their use into intents.

mod dialog;
mod list;

use std::cell::Cell;

use eframe::egui::{Align, Layout, RichText, Ui, vec2};
use serde_json::Value;

pub use self::dialog::FormDialog;
use super::kit::{self, Icon, tr};
use super::{Cx, Request, send};
use crate::model::{Control, Field, Intent, Proposal, Section};

/// Narrower than this, a label goes above its control instead of beside it.
const NARROWEST_LABEL: f32 = 110.0;

thread_local! {
    /// Whether each control has its help under it, rather than in a tooltip.
    pub static HELP_LINES: Cell<bool> = const { Cell::new(true) };
}

pub fn sections(ui: &mut Ui, cx: &Cx, sections: &[Section]) {
    for (index, section) in sections.iter().enumerate() {
        if let Some(title) = &section.title {
            let id = ui.make_persistent_id(title);
            let open = ui.data(|data| data.get_temp(id)).unwrap_or(!section.collapsed);
            if index > 0 {
                kit::rule(ui);
            }
            let arrow = if open { Icon::ChevronDown } else { Icon::ChevronRight };
            let set = section.fields.iter().filter(|field| field.location.is_some()).count();
            let summary = if open || set == 0 { String::new() } else { t!("form-count-set", count = set) };
            if kit::row(tr(title)).font(kit::font::bold(12.5)).icon(arrow).trailing(summary).clicked(ui) {
                ui.data_mut(|data| data.insert_temp(id, !open));
                ui.request_repaint();
            }
            if !open {
                continue;
            }
        }
        section.remarks.iter().for_each(|remark| kit::remark(ui, remark));
        ui.push_id((index, &section.title), |ui| fields(ui, cx, &section.fields));
    }
}

/// Each use of a control is sent as an edit.
pub fn fields(ui: &mut Ui, cx: &Cx, fields: &[Field]) {
    for one in fields {
        if let Some(proposal) = field(ui, cx, one, false) {
            send(ui, Request::Edit(proposal));
        }
    }
}

/// With `live`, text is reported as it is typed rather than when it is entered.
pub fn field(ui: &mut Ui, cx: &Cx, field: &Field, live: bool) -> Option<Proposal> {
    let draw = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        if field.locked.is_some() && !matches!(field.control, Control::List(_)) {
            ui.disable();
            ui.set_opacity(1.0);
        }
        let proposal = control(ui, cx, field, live);
        let help = Some(tr(&field.help)).filter(|help| !help.is_empty());
        if let Some(help) = help.filter(|_| live || HELP_LINES.get()) {
            kit::paragraph(ui, kit::small(help));
        }
        ui.add_space(3.0);
        proposal
    };
    ui.push_id((&field.key, &field.label), draw).inner
}

fn control(ui: &mut Ui, cx: &Cx, field: &Field, live: bool) -> Option<Proposal> {
    let name = tr(&field.label);
    let set =
        |value: Value| Proposal::new(msg!("form-set", field = &field.label), Intent::Set(field.key.clone(), value));
    let pressed = |ui: &mut Ui, text: String| kit::button(text).show(ui).on_hover_text(tr(&field.help)).clicked();
    match &field.control {
        Control::List(list) => above(ui, field, |ui| list::show(ui, cx, field, list)),
        Control::Number { value, min, max } => {
            beside(ui, field, |ui| kit::number(ui, *value, *min..=*max, &name).map(|number| set(number.into())))
        }
        Control::Switch(on) => {
            beside(ui, field, |ui| kit::switch(ui, &mut on.clone(), &name).changed().then(|| set((!on).into())))
        }
        Control::Choice { value, options } => {
            let current = options.iter().find(|(option, _)| option == value).map(|(_, label)| tr(label));
            let current = current.or((!value.is_empty()).then(|| value.clone())).unwrap_or_else(|| t!("form-not-set"));
            let choose = |ui: &mut Ui| {
                let (picked, _) =
                    &options[kit::choice(ui, &name, &current, options.iter().map(|(_, label)| tr(label)))?];
                (picked != value || field.location.is_none()).then(|| set(picked.as_str().into()))
            };
            let needed = kit::elided(ui, &current, kit::font::BODY, f32::INFINITY).size().x + 70.0;
            if ui.available_width() - needed < NARROWEST_LABEL {
                above(ui, field, choose)
            } else {
                beside(ui, field, choose)
            }
        }
        Control::Text(text) if live || kit::masked(text) == *text => above(ui, field, |ui| {
            let input = |ui: &mut Ui, draft: &mut String| {
                let edit = kit::text_input(draft, "").font(kit::font::CODE);
                kit::add_input(ui, if live { edit.id(dialog::input_id(field)) } else { edit }, &name)
            };
            let mut typed = text.clone();
            let typed = match live {
                true => input(ui, &mut typed).changed().then_some(typed),
                false => kit::drafted(ui, ui.make_persistent_id("draft"), text, input),
            };
            typed.map(|text| set(text.into()))
        }),
        Control::Text(_) | Control::Secret => above(ui, field, |ui| {
            let hint = match &field.control {
                Control::Text(text) => kit::masked(text),
                _ if field.location.is_some() => t!("form-secret-set"),
                _ => t!("form-not-set"),
            };
            let hidden = field.control == Control::Secret;
            let input = |ui: &mut Ui, draft: &mut String| {
                kit::add_input(ui, kit::text_input(draft, &hint).password(hidden), &name)
            };
            kit::drafted(ui, ui.make_persistent_id("draft"), "", input).map(|text| set(text.into()))
        }),
        Control::Button(intent) => pressed(ui, name).then(|| Proposal::new(field.label.clone(), intent.clone())),
        Control::Dialog(dialog) => {
            if pressed(ui, format!("{}…", name.trim_end_matches('…'))) {
                send(ui, Request::Dialog(dialog.clone()));
            }
            None
        }
        Control::Prose(text) => above(ui, field, |ui| {
            kit::well(ui, |ui| kit::paragraph(ui, kit::small(tr(text))));
            None
        }),
    }
}

fn label(ui: &mut Ui, field: &Field) {
    let response = kit::paragraph(ui, RichText::new(tr(&field.label)).color(kit::colors().text));
    if !HELP_LINES.get() {
        response.on_hover_text(tr(&field.help));
    }
}

/// A lock, or the button that takes the value out of its file.
fn status(ui: &mut Ui, field: &Field) -> Option<Proposal> {
    if let Some(why) = &field.locked {
        kit::icon(ui, Icon::Lock, kit::colors().muted).on_hover_text(tr(why)).on_disabled_hover_text(tr(why));
        return None;
    }
    let label = msg!("form-unset", field = &field.label);
    let can_unset = field.location.is_some() && !matches!(field.control, Control::Prose(_));
    let pressed = can_unset && kit::icon_button(Icon::Eraser, tr(&label)).small().clicked(ui);
    pressed.then(|| Proposal::new(label, Intent::Unset(field.key.clone())))
}

fn beside(ui: &mut Ui, field: &Field, control: impl FnOnce(&mut Ui) -> Option<Proposal>) -> Option<Proposal> {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let proposal = control(ui).or(status(ui, field));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| label(ui, field));
        proposal
    };
    let height = if matches!(field.control, Control::List(_) | Control::Switch(_)) { 20.0 } else { kit::ROW };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::right_to_left(Align::Center), row).inner
}

fn above(ui: &mut Ui, field: &Field, control: impl FnOnce(&mut Ui) -> Option<Proposal>) -> Option<Proposal> {
    beside(ui, field, |_| None).or(control(ui))
}

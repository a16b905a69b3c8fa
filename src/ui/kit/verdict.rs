//! A verdict and its steps, as they are shown everywhere.

use eframe::egui::{Response, Role, Ui, WidgetInfo};
use serde_json::{Value, json};

use super::{
    Mark, add_input, banner, code, colors, dot, font, location_named, marked, paragraph, pill, small, strong,
    text_input, tr,
};
use crate::model::{Evidence, Step, Tone, Verdict};
use crate::text::{Msg, visible};

/// Tells a hook that was run from one that was assumed.
pub fn evidence(ui: &mut Ui, evidence: Evidence) -> Option<Response> {
    let tone = if evidence == Evidence::Assumed { Tone::Caution } else { Tone::Muted };
    (evidence != Evidence::Rule).then(|| pill(ui, &tr(&evidence.label()), tone, None))
}

pub fn step(ui: &mut Ui, step: &Step) {
    marked(ui, step.effect, |ui| {
        let name = tr(&step.name);
        ui.horizontal_wrapped(|ui| {
            let described = || WidgetInfo::labeled(Role::Label, true, format!("{name}: {}", tr(&step.outcome())));
            ui.label(strong(&name)).on_hover_text(tr(&step.outcome())).widget_info(described);
            if let Some(layer) = step.layer {
                dot(ui, colors().layer(layer));
            }
            evidence(ui, step.evidence);
            if let Some(place) = &step.location {
                location_named(ui, place, &format!("{}:{}", place.file.name(), place.line));
            }
        });
        let detail = tr(&step.detail);
        if !detail.is_empty() {
            paragraph(ui, small(&detail));
        }
        if let Some(rule) = step.rule.as_ref().filter(|rule| **rule != name && !detail.contains(*rule)) {
            paragraph(ui, code(visible(rule)).size(11.5));
        }
    });
}

/// The decision, with all that could still change it.
pub fn verdict(ui: &mut Ui, verdict: &Verdict) {
    let mark = Mark { tone: verdict.tone(), ..Mark::from(verdict.decision) };
    banner(ui, mark, |ui| {
        paragraph(ui, strong(tr(&verdict.headline())).color(mark.color()));
        paragraph(ui, small(tr(&verdict.summary)).color(colors().text));
        for dependency in verdict.depends_on.iter().skip(1).take(8) {
            paragraph(ui, small(t!("kit-or-unless", unless = &dependency.unless)));
        }
    });
}

/// A field for a call's input, with one of the tool's examples as its hint.
pub fn call_input(ui: &mut Ui, text: &mut String, name: &str, example: Option<&Value>) -> Response {
    let hint = match example.and_then(main_field) {
        Some((_, text)) => text.to_owned(),
        None => example.map_or_else(|| "{}".to_owned(), Value::to_string),
    };
    add_input(ui, text_input(text, &hint).font(font::CODE), name)
}

/// What was typed into [`call_input`]: a JSON object, or plain text for the example's first text field.
pub fn typed_input(text: &str, example: Option<&Value>) -> Result<Value, Msg> {
    match (serde_json::from_str(text), example.and_then(main_field)) {
        _ if text.trim().is_empty() => Ok(Value::Null),
        (Ok(object @ Value::Object(_)), _) => Ok(object),
        (_, Some((field, _))) if !text.trim_start().starts_with("{\"") => Ok(json!({ field: text })),
        _ => Err(msg!("kit-input-not-json")),
    }
}

fn main_field(example: &Value) -> Option<(&str, &str)> {
    example.as_object()?.iter().find_map(|(field, value)| Some((field.as_str(), value.as_str()?)))
}

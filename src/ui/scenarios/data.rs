//! The data before and after a hook, and the fields of a result.

use eframe::egui::Ui;
use serde_json::{Map, Value};

use crate::model::Step;
use crate::text::visible;
use crate::ui::kit::{self, colors};

const MOST_FIELDS: usize = 40;
const LONGEST_VALUE: usize = 600;

/// Each side lists first the fields that differ, marked − and +.
pub fn before_and_after(ui: &mut Ui, step: &Step) {
    let [before, after] = [&step.before, &step.after].map(|data| data.as_ref().and_then(Value::as_object));
    let Some(before) = before else { return };
    let side = |ui: &mut Ui, heading: String, own: Option<&Map<String, Value>>, other, sign: &str, color| {
        kit::well(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(kit::caption(heading));
            let Some(own) = own else { return drop(kit::paragraph(ui, kit::small(t!("scenarios-after-unknown")))) };
            let other: &Map<String, Value> = other;
            let (changed, same): (Vec<_>, Vec<_>) = own.iter().partition(|(key, value)| other.get(*key) != Some(value));
            let changed = changed.into_iter().map(|member| (format!("{sign} {}", field(member)), color));
            for (text, color) in changed.chain(same.into_iter().map(|it| (field(it), colors().muted))).take(MOST_FIELDS)
            {
                kit::paragraph(ui, kit::code(text).size(11.5).color(color));
            }
        });
    };
    ui.columns_const(|[left, right]| {
        side(left, t!("scenarios-before"), Some(before), after.unwrap_or(before), "−", colors().bad.text);
        side(right, t!("scenarios-after"), after, before, "+", colors().good.text);
    });
}

pub fn fields(ui: &mut Ui, fields: &Map<String, Value>) {
    if !fields.is_empty() {
        let lines: Vec<String> = fields.iter().take(MOST_FIELDS).map(field).collect();
        kit::well(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(kit::caption(t!("scenarios-result-data")));
            kit::paragraph(ui, kit::code(lines.join("\n")).size(11.5).color(colors().muted));
        });
    }
}

fn field((key, value): (&String, &Value)) -> String {
    let mut text = format!("{key}: {value}");
    if text.len() > LONGEST_VALUE {
        text.replace_range(text.floor_char_boundary(LONGEST_VALUE).., "…");
    }
    visible(&text).into_owned()
}

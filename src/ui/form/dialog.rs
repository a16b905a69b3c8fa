//! Several values asked for at once, with a preview of what they mean.

use eframe::egui::{Id, Ui};
use serde_json::{Map, Value};

use crate::model::{Control, Dialog, Field, Intent, Item, Remark, Tone};
use crate::ui::kit::{self, Memo, tr};
use crate::ui::{Cx, request};

pub struct FormDialog {
    dialog: Dialog,
    /// The remarks for these values, and whether the values can be applied.
    preview: Memo<(u64, Value), (Vec<Remark>, bool)>,
    touched: bool,
    /// The first empty text field, until it has been given the keyboard.
    to_focus: Option<Id>,
}

pub(super) fn input_id(field: &Field) -> Id {
    Id::unique((&field.key, &field.label))
}

impl FormDialog {
    pub fn new(mut dialog: Dialog) -> Self {
        dialog.fields.iter_mut().for_each(|field| field.location = None);
        let to_focus = dialog.fields.iter().find(|field| field.control == Control::Text(String::new())).map(input_id);
        Self { dialog, preview: Memo::default(), touched: false, to_focus }
    }

    /// Returns whether it is done with.
    pub fn show(&mut self, ui: &Ui, cx: &Cx) -> bool {
        kit::dialog(ui, tr(&self.dialog.title).trim_end_matches('…'), 500.0, |ui| {
            let (intent, valid) = kit::dialog_body(ui, |ui| {
                for field in &mut self.dialog.fields {
                    if let Some(proposal) = super::field(ui, cx, field, true) {
                        hold(field, proposal.intent);
                        self.touched = true;
                        ui.request_repaint();
                    }
                }
                // A dialog's first pass only measures it.
                if let Some(id) = self.to_focus.take_if(|_| !ui.is_sizing_pass()) {
                    ui.memory_mut(|memory| memory.request_focus(id));
                }
                let values = Value::Object(self.dialog.fields.iter().filter_map(value).collect::<Map<_, _>>());
                let intent = Intent::Set(self.dialog.key.clone(), values.clone());
                let (remarks, valid) = self.preview.get((cx.revision, values.clone()), || {
                    let mut remarks = cx.project.policy.preview_dialog(&self.dialog.key, &values);
                    let refusal = cx.project.policy.plan(&cx.project.files, &intent).err();
                    let valid = refusal.is_none();
                    let unsaid = refusal.filter(|why| remarks.iter().all(|remark| remark.text != *why));
                    remarks
                        .extend(unsaid.map(|why| Remark::new(if self.touched { Tone::Bad } else { Tone::Muted }, why)));
                    (remarks, valid)
                });
                if !remarks.is_empty() {
                    kit::well(ui, |ui| remarks.iter().for_each(|remark| kit::remark(ui, remark)));
                }
                (intent, *valid)
            });
            if kit::dialog_buttons(ui, |ui| kit::confirm(ui, t!("form-apply"), valid)) {
                request::edit(ui, self.dialog.title.clone(), intent);
                ui.close();
            }
        })
    }
}

/// Puts what the user asked of a control into that control.
fn hold(field: &mut Field, intent: Intent) {
    match (&mut field.control, intent) {
        (_, Intent::All(intents)) => intents.into_iter().for_each(|intent| hold(field, intent)),
        (Control::List(list), Intent::Add(_, entry)) => {
            list.items = list.items.iter().chain([Item { text: entry.into(), ..Item::default() }]).collect();
        }
        (Control::List(list), Intent::Remove(_, entry)) => {
            list.items = list.items.iter().filter(|item| *item.text != entry).collect();
        }
        (Control::Number { value, .. }, Intent::Set(_, new)) => *value = new.as_i64().unwrap_or(*value),
        (Control::Switch(on), Intent::Set(_, Value::Bool(new))) => *on = new,
        (Control::Choice { value, .. } | Control::Text(value), Intent::Set(_, Value::String(new))) => *value = new,
        _ => {}
    }
}

fn value(field: &Field) -> Option<(String, Value)> {
    let value = match &field.control {
        Control::List(list) => list.items.texts().iter().map(|text| &**text).collect(),
        Control::Number { value, .. } => Value::from(*value),
        Control::Switch(on) => Value::from(*on),
        Control::Choice { value, .. } | Control::Text(value) => value.as_str().into(),
        _ => return None,
    };
    Some((field.key.path.last()?.clone(), value))
}

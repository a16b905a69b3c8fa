//! The rules and hooks that no scenario reaches. It takes every trace in full, so it is worked out only while shown.

use eframe::egui::{Sense, Ui};

use super::entry::{Entry, height, name_rows, slot};
use crate::analysis::scenarios::{Coverage, Covered, Verification};
use crate::model::{Cancel, Run, Tone};
use crate::ui::kit::{self, Derived, Icon, Mark, tr};
use crate::ui::{Cx, Request, send};

pub fn show(ui: &mut Ui, cx: &Cx, coverage: &mut Derived<u64, Coverage>) {
    let trace = || {
        let project = cx.project.clone();
        move |cancel: &Cancel| Verification::traced(&project, &Run::cancelled_by(cancel), |_| {}).1
    };
    match coverage.get(ui, cx.revision, trace) {
        Some(coverage) => gaps(ui, coverage),
        None => kit::progress(ui, t!("scenarios-running")),
    }
}

fn gaps(ui: &mut Ui, coverage: &Coverage) {
    if coverage.rules.is_empty() && coverage.hooks.is_empty() {
        return kit::note(ui, Tone::Muted, t!("scenarios-coverage-nothing"));
    }
    kit::paragraph(ui, kit::strong(tr(&coverage.summary())));
    let gaps: Vec<&Covered> = coverage.gaps().collect();
    if gaps.is_empty() {
        return kit::note(ui, Tone::Good, t!("scenarios-coverage-full"));
    }
    kit::paragraph(ui, kit::small(t!("scenarios-coverage-help")));
    let hooks = coverage.hooks.iter().filter(|hook| !hook.reached).count();
    let name_rows = name_rows(ui, gaps.iter().map(|gap| gap.name.clone()));
    ui.spacing_mut().item_spacing.y = 0.0;
    kit::scroll("coverage").show_rows(ui, height(name_rows), gaps.len(), |ui, range| {
        for index in range {
            let Covered { name, location, .. } = gaps[index];
            let mark = Mark::new(if index < hooks { Icon::Webhook } else { Icon::CircleDashed }, Tone::Muted);
            let (name, second) = (kit::masked(name), location.to_string());
            let entry = Entry { spoken: format!("{name} {second}"), name, second, mark, is_adopted: false };
            let response = slot(ui, index, height(name_rows), Sense::click());
            if entry.show(ui, &response, false, name_rows) {
                send(ui, Request::Reveal(location.clone()));
            }
        }
    });
}

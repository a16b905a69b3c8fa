//! Saying what the project's own tools can do.

use std::sync::Arc;

use eframe::egui::Ui;

use crate::analysis::review::{Notes, OwnTool};
use crate::model::Capability;
use crate::text::visible;
use crate::ui::Cx;
use crate::ui::kit::{self, Icon, font};

#[derive(Default)]
pub struct OwnTools {
    search: String,
    selected: Option<Arc<str>>,
}

impl OwnTools {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, tools: &[OwnTool]) {
        let selected = tools.iter().find(|tool| Some(&tool.name) == self.selected.as_ref());
        let Some(selected) = selected.or(tools.first()) else {
            return kit::empty(ui, Icon::Wrench, &t!("review-no-own-tools"), &t!("review-no-own-tools-help"));
        };
        // The list is a moment behind after an edit, and a second switch must not undo the first.
        declare(ui, cx, &OwnTool::named(&selected.name, &Notes::of(&cx.project.files)));
        kit::rule(ui);
        kit::search(ui, &mut self.search, &t!("review-search-tools"));
        let shown: Vec<&OwnTool> = tools.iter().filter(|tool| kit::matches(&tool.name, &self.search)).collect();
        kit::rows(ui, kit::scroll("own-tools"), shown.len(), |ui, index| {
            let tool = shown[index];
            let count = tool.capabilities.len();
            let source =
                if tool.declared { t!("review-declared", count = count) } else { t!("review-guessed", count = count) };
            if kit::row(&*tool.name).font(font::CODE).trailing(source).selected(tool.name == selected.name).clicked(ui)
            {
                self.selected = Some(tool.name.clone());
            }
        });
    }
}

fn declare(ui: &mut Ui, cx: &Cx, tool: &OwnTool) {
    let confirm = |ui: &mut Ui| !tool.declared && kit::button(t!("review-confirm-guess")).small().clicked(ui);
    let mut changed = kit::bar(ui, |ui| kit::line(ui, kit::title(visible(&tool.name))), confirm).1;
    kit::paragraph(ui, kit::small(if tool.declared { t!("review-declared-help") } else { t!("review-guessed-help") }));
    let mut has = Vec::new();
    ui.spacing_mut().interact_size.y = 20.0;
    for capability in Capability::ALL {
        let (mut on, label) = (tool.capabilities.contains(&capability), kit::tr(&capability.label()));
        ui.horizontal(|ui| {
            changed |= kit::switch(ui, &mut on, &label).changed();
            ui.label(label);
        });
        has.extend(on.then_some(capability));
    }
    if changed {
        super::write(ui, msg!("review-declare", tool = &tool.name), Notes::mark(&cx.project.files, &tool.name, &has));
    }
}

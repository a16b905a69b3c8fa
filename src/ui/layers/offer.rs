//! The edit that would move a tool, with what else it would change.

use std::sync::Arc;

use eframe::egui::Ui;

use crate::analysis::Project;
use crate::analysis::impact::{SideEffect, side_effects};
use crate::analysis::venn::move_tool;
use crate::model::{Cancel, Intent, Region, Subject, Tone};
use crate::text::Msg;
use crate::ui::kit::{self, tr};
use crate::ui::{Cx, request};

const MOST_SHOWN: usize = 3;

pub struct Offer {
    pub intent: Intent,
    side_effects: Vec<SideEffect>,
}

/// All that an offer is worked out from, for another thread.
pub struct Move {
    project: Project,
    subject: Subject,
    tool: Arc<str>,
}

impl Move {
    pub fn of(cx: &Cx, tool: &Arc<str>) -> Self {
        Self { project: cx.project.clone(), subject: cx.subject.clone(), tool: tool.clone() }
    }

    pub fn offer(&self, target: Region, cancel: &Cancel) -> Result<Offer, Msg> {
        let (intent, after) = move_tool(&self.project, &self.subject, &self.tool, target)?;
        Ok(Offer { side_effects: side_effects(&self.project, &after, &self.subject, &intent, cancel), intent })
    }
}

/// Makes the edit, or says why there is none.
pub fn move_now(ui: &Ui, cx: &Cx, tool: &str, target: Region) {
    match move_tool(&cx.project, &cx.subject, tool, target) {
        Ok((intent, _)) => {
            request::edit(ui, msg!("layers-move", tool = tool, region = cx.region_name(target)), intent);
        }
        Err(why) => request::toast(ui, Tone::Bad, why),
    }
}

pub fn describe(ui: &mut Ui, offer: &Result<Offer, Msg>) {
    let effects = match offer {
        Ok(offer) => &offer.side_effects,
        Err(why) => return kit::note(ui, Tone::Muted, tr(why)),
    };
    if effects.is_empty() {
        kit::paragraph(ui, kit::small(t!("layers-changes-nothing-else")));
    }
    for effect in effects.iter().take(MOST_SHOWN) {
        kit::note(ui, Tone::Caution, t!("layers-also", change = effect.describe()));
    }
    if effects.len() > MOST_SHOWN {
        kit::paragraph(ui, kit::small(t!("form-more", count = effects.len() - MOST_SHOWN)));
    }
}

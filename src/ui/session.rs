//! An open project: its texts, what the views read, and the edit that is being vetted.

use std::sync::Arc;

use eframe::egui::Context;

use super::Cx;
use super::kit::{Derived, Job};
use crate::analysis::Project;
use crate::analysis::impact::{SideEffect, side_effects};
use crate::analysis::review::{Findings, findings};
use crate::dialect::Dialect;
use crate::model::{Cancel, Health, Proposal};
use crate::text::Msg;
use crate::workspace::{Edit, Workspace};

pub struct Session {
    pub workspace: Workspace,
    pub cx: Cx,
    pub health: Health,
    checked: Derived<u64, (Arc<Findings>, Health)>,
    trial: Option<Trial>,
}

/// An edit that is on screen but not yet in the workspace.
struct Trial {
    label: Msg,
    before: Project,
    vetting: Job<Vec<SideEffect>>,
    side_effects: Vec<SideEffect>,
}

impl Session {
    pub fn new(name: String, dialect: &'static Dialect, workspace: Workspace) -> Self {
        let cx = Cx::new(name, Project::load(dialect, workspace.files().clone()));
        Self { workspace, cx, health: Health::default(), checked: Derived::default(), trial: None }
    }

    /// Call after any change to the workspace.
    pub fn refresh(&mut self) {
        self.cx.set_project(self.cx.project.on(self.workspace.files().clone()));
    }

    pub fn unsaved_files(&self) -> usize {
        self.workspace.files().edited().len()
    }

    /// It is a sample or a template, or its folder is gone.
    pub fn needs_folder(&self) -> bool {
        !self.workspace.is_on_disk() || self.workspace.folder_is_gone()
    }

    pub fn type_text(&mut self, edit: &Edit, label: Msg, continues: bool) -> Result<(), Msg> {
        let next = self.cx.project.with(edit)?;
        self.workspace.commit(next.files.clone(), label, continues);
        self.cx.set_project(next);
        Ok(())
    }

    /// Shows the edit at once, and looks for its side effects on another thread.
    pub fn propose(&mut self, ctx: &Context, Proposal { label, intent }: Proposal) -> Result<(), Msg> {
        let before = self.cx.project.clone();
        let after = before.after(&intent)?;
        let (projects, subject) = ([before.clone(), after.clone()], self.cx.subject.clone());
        let vetting =
            Job::start(ctx, move |cancel| side_effects(&projects[0], &projects[1], &subject, &intent, cancel));
        self.cx.set_project(after);
        self.trial = Some(Trial { label, before, vetting, side_effects: Vec::new() });
        Ok(())
    }

    /// Nothing else may touch the workspace meanwhile.
    pub fn is_vetting(&self) -> bool {
        self.trial.is_some()
    }

    /// The edit that waits for the user's word, with what else it changes.
    pub fn question(&self) -> Option<(&Msg, &[SideEffect])> {
        let trial = self.trial.as_ref().filter(|trial| !trial.side_effects.is_empty())?;
        Some((&trial.label, &trial.side_effects))
    }

    pub fn answer(&mut self, keep: bool) {
        match self.trial.take() {
            Some(trial) if keep => self.workspace.commit(self.cx.project.files.clone(), trial.label, false),
            Some(trial) => self.cx.set_project(trial.before),
            None => {}
        }
    }

    /// Takes in what other threads have finished.
    pub fn poll(&mut self, ctx: &Context) {
        if let Some(trial) = &mut self.trial {
            trial.side_effects.extend(trial.vetting.poll().into_iter().flatten());
            if trial.vetting.has_ended() && trial.side_effects.is_empty() {
                self.answer(true);
            }
        }
        self.cx.poll(ctx);
        let check = || {
            let project = self.cx.project.clone();
            move |_: &Cancel| (Arc::new(findings(&project)), project.policy.health())
        };
        if let Some((findings, health)) = self.checked.get(ctx, self.cx.revision, check)
            && !self.cx.findings.as_ref().is_some_and(|known| Arc::ptr_eq(known, findings))
        {
            (self.cx.findings, self.health) = (Some(findings.clone()), health.clone());
        }
        self.cx.findings_are_current = self.checked.current(&self.cx.revision).is_some();
    }
}

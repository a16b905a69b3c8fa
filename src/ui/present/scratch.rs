//! The copy that a presentation edits. It has no workspace, so nothing here can be saved, recorded or undone outside.

use std::sync::Arc;

use crate::analysis::Project;
use crate::model::Intent;
use crate::text::Msg;
use crate::ui::Cx;

pub struct Scratch {
    pub cx: Cx,
    /// The project before each of the presenter's edits.
    earlier: Vec<Project>,
}

impl Scratch {
    pub fn of(original: &Cx) -> Self {
        let mut cx = Cx::new(original.name.clone(), original.project.clone());
        cx.secrets = original.secrets.clone();
        cx.select(original.subject.clone());
        Self { cx, earlier: Vec::new() }
    }

    pub fn edits(&self) -> usize {
        self.earlier.len()
    }

    /// `continues` joins it to the last edit.
    pub fn edit(&mut self, intent: &Intent, continues: bool) -> Result<(), Msg> {
        let next = self.cx.project.after(intent)?;
        if !continues || self.earlier.is_empty() {
            self.earlier.push(self.cx.project.clone());
        }
        self.cx.set_project(next);
        Ok(())
    }

    pub fn undo(&mut self) {
        if let Some(project) = self.earlier.pop() {
            self.cx.set_project(project);
        }
    }

    pub fn reset(&mut self) {
        self.earlier.truncate(1);
        self.undo();
    }

    /// The presenter's edits stay if they were made to this very project.
    pub fn start_from(&mut self, project: &Project) {
        if !Arc::ptr_eq(&self.earlier.first().unwrap_or(&self.cx.project).policy, &project.policy) {
            self.earlier.clear();
            self.cx.set_project(project.clone());
        }
    }
}

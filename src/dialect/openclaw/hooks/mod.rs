//! Plugin hooks and folder hooks.

use super::OpenClaw;
use crate::model::{Event, Field, Fired, Firing, Handler, Hooks, PromptPart, Run, Subject};

impl Hooks for OpenClaw {
    fn lifecycle(&self) -> Vec<Event> {
        Vec::new()
    }

    fn applies(&self, _: &Handler, _: &Subject, _: Option<&str>) -> bool {
        false
    }

    fn fire(&self, _: &Subject, _: &Firing, _: &Run) -> Fired {
        Fired::default()
    }

    fn prompt(&self, _: &Subject, _: &Run) -> Vec<PromptPart> {
        Vec::new()
    }

    fn hook_fields(&self) -> Vec<Field> {
        Vec::new()
    }
}

//! Custom hooks.

use serde_json::Value;

use super::ThreeLayer;
use crate::model::{Chain, Event, Field, Fired, Firing, Handler, Hooks, PromptPart, Run, Subject};

impl ThreeLayer {
    pub(super) fn has_handlers(&self, _event: &str) -> bool {
        false
    }

    /// Runs the project's handlers of one event.
    pub(super) fn run_event(&self, _event: &str, data: Value, _run: &Run) -> Chain {
        Chain::untouched(data)
    }
}

impl Hooks for ThreeLayer {
    fn lifecycle(&self) -> Vec<Event> {
        Vec::new()
    }

    fn applies(&self, _handler: &Handler, _subject: &Subject, _tool: Option<&str>) -> bool {
        true
    }

    fn fire(&self, _subject: &Subject, _firing: &Firing, _run: &Run) -> Fired {
        Fired::default()
    }

    fn prompt(&self, _subject: &Subject, _run: &Run) -> Vec<PromptPart> {
        Vec::new()
    }

    fn hook_fields(&self) -> Vec<Field> {
        Vec::new()
    }
}

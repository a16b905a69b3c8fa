//! How hooks are treated while a question is answered.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Assumption {
    Pass,
    Block,
    Throw,
    Timeout,
}

/// By default scripts run in the embedded engine and commands do not run.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// What to take a handler to do instead of running it, by its id or its name.
    pub assume: BTreeMap<String, Assumption>,
    /// The user agreed to run the project's command hooks.
    pub commands: bool,
    /// Leave script hooks unrun, and list them in `depends_on`.
    pub skip_scripts: bool,
    /// Answer as if the project had no hooks.
    pub without_hooks: bool,
    /// Only the ending matters: the trace may lack the steps that changed nothing, and the verdict its fields.
    pub brief: bool,
    pub cancel: Cancel,
}

impl Run {
    pub fn cancelled_by(cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..Self::default() }
    }

    #[must_use]
    pub fn briefly(self) -> Self {
        Self { brief: true, ..self }
    }

    /// For the decision alone, which no hook changes unless it is run.
    pub fn decision_only() -> Self {
        Self { without_hooks: true, ..Self::default().briefly() }
    }

    /// What the files alone say: no hook of any kind is run.
    pub fn files_only() -> Self {
        Self { skip_scripts: true, ..Self::default() }
    }
}

/// Asks slow work on another thread to stop.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

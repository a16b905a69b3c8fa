//! A mistake or risk in a project.

use serde::Serialize;

use super::Proposal;
use crate::text::Msg;
use crate::workspace::Location;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Builds a [`Finding`]: `finding!(Warning, "tl-empty-intersection", location, agent = name)`.
///
/// Its text is the message `finding-ID`, whose attributes `title` and `why` take no arguments.
#[macro_export]
macro_rules! finding {
    ($severity:ident, $id:literal, $location:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::model::Finding::new(
            $crate::model::Severity::$severity,
            $id,
            $location,
            $crate::msg!(concat!("finding-", $id) $(, $name = $value)*),
        )
    };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Stable: users' files and scripts refer to it.
    pub id: &'static str,
    pub severity: Severity,
    pub message: Msg,
    pub location: Location,
    /// Other places involved.
    pub related: Vec<(Location, Msg)>,
    pub fix: Option<Proposal>,
}

impl Finding {
    pub fn new(severity: Severity, id: &'static str, location: Location, message: Msg) -> Self {
        Self { id, severity, message, location, related: Vec::new(), fix: None }
    }

    #[must_use]
    pub fn with_fix(self, fix: impl Into<Option<Proposal>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    #[must_use]
    pub fn also_at(mut self, location: Location, label: Msg) -> Self {
        self.related.push((location, label));
        self
    }

    pub fn title(&self) -> Msg {
        msg!(format!("finding-{}.title", self.id))
    }

    /// Why it matters.
    pub fn why(&self) -> Msg {
        msg!(format!("finding-{}.why", self.id))
    }
}

//! Built-in and saved scenarios: running them, and keeping them in `policy-scenarios.toml`.

mod coverage;
mod edit;
mod entry;
mod judge;
mod saved;
mod verification;
mod wording;

use std::cell::OnceCell;

use serde::Serialize;

pub use self::coverage::{Coverage, Covered};
pub use self::edit::{adopt, follow_rename, keep, remove, unmark, update, waive};
pub use self::entry::MAX_REPEATS;
pub use self::judge::{assumable, pinned};
pub use self::saved::{FILE, Mark, Saved, SavedScenario};
pub use self::verification::{Tally, Verification};
pub use self::wording::{describe, describe_call, expected, headline};
use super::Project;
use crate::model::{Playback, Run, Scenario, Tone};
use crate::text::Msg;
use crate::workspace::Location;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    /// It turns on something that the files do not settle.
    #[default]
    Unknown,
    Skipped,
    Waived,
}

impl Outcome {
    pub fn label(self) -> Msg {
        match self {
            Self::Pass => msg!("outcome-pass"),
            Self::Fail => msg!("outcome-fail"),
            Self::Unknown => msg!("outcome-unknown"),
            Self::Skipped => msg!("outcome-skipped"),
            Self::Waived => msg!("outcome-waived"),
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Pass => Tone::Good,
            Self::Fail => Tone::Bad,
            Self::Unknown => Tone::Caution,
            Self::Skipped | Self::Waived => Tone::Muted,
        }
    }

    pub fn falls_short(self) -> bool {
        matches!(self, Self::Fail | Self::Unknown)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[default]
    Saved,
    BuiltIn,
    /// Built in, and counts only once adopted.
    Advice,
    Adopted,
    /// Adopted, but the project no longer gives rise to it.
    Lost,
}

/// A scenario, with its standing in the project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub scenario: Scenario,
    pub origin: Origin,
    /// Its entry in the project's file.
    pub location: Option<Location>,
    /// The reason for which it is waived.
    pub waiver: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checked {
    pub case: Case,
    pub outcome: Outcome,
    /// Why it did not simply pass.
    pub why: Option<Msg>,
    /// "Blocked at before_tool_run"; `None` if it could not be played.
    ending: Option<Msg>,
    /// A [`Verification`] keeps it only for a scenario that falls short, with the deciding step and no dependencies.
    pub result: Option<Box<Playback>>,
}

macro_rules! holds_scenario {
    ($holder:ty, $($field:ident).+) => {
        impl AsRef<Scenario> for $holder {
            fn as_ref(&self) -> &Scenario {
                &self.$($field).+
            }
        }

        impl AsMut<Scenario> for $holder {
            fn as_mut(&mut self) -> &mut Scenario {
                &mut self.$($field).+
            }
        }
    };
}

holds_scenario!(Case, scenario);
holds_scenario!(Checked, case.scenario);

impl Checked {
    /// Whether `verify` stands or falls with it.
    pub fn counts(&self, strict: bool) -> bool {
        (strict || self.case.origin != Origin::Advice) && !matches!(self.outcome, Outcome::Skipped | Outcome::Waived)
    }

    /// How it ended, or why it was not played: "Blocked at before_tool_run".
    pub fn ending(&self) -> Msg {
        self.ending.as_ref().or(self.why.as_ref()).cloned().unwrap_or_default()
    }

    pub fn was_played(&self) -> bool {
        self.ending.is_some()
    }
}

/// Runs one scenario, with its whole trace.
pub fn check(project: &Project, case: Case, run: &Run) -> Checked {
    judge::check(project, case, run, &OnceCell::new())
}

//! The rules and hooks that scenarios reach.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::analysis::Project;
use crate::model::{Effect, Step};
use crate::text::Msg;
use crate::workspace::Location;

#[derive(Clone, Debug, Default)]
pub(super) struct Reached {
    places: FxHashSet<Location>,
    handlers: FxHashSet<String>,
}

impl Reached {
    pub fn add(&mut self, trace: &[Step]) {
        for step in trace.iter().filter(|step| step.effect != Effect::NotReached) {
            self.places.extend(step.location.clone());
            self.handlers.extend(step.handler.clone());
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Covered {
    pub name: String,
    #[serde(flatten)]
    pub location: Location,
    pub reached: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Coverage {
    pub rules: Vec<Covered>,
    pub hooks: Vec<Covered>,
}

impl Coverage {
    pub fn summary(&self) -> Msg {
        let reached = |all: &[Covered]| all.iter().filter(|covered| covered.reached).count();
        msg!(
            "coverage-summary",
            rules = reached(&self.rules),
            all_rules = self.rules.len(),
            hooks = reached(&self.hooks),
            all_hooks = self.hooks.len(),
        )
    }

    /// The hooks, then the rules, that no scenario reaches.
    pub fn gaps(&self) -> impl Iterator<Item = &Covered> {
        self.hooks.iter().chain(&self.rules).filter(|covered| !covered.reached)
    }
}

impl Reached {
    pub fn coverage(&self, project: &Project) -> Coverage {
        let Self { places, handlers } = self;
        let rules = project.policy.rules().into_iter();
        let hooks = project.policy.lifecycle().into_iter().flat_map(|event| event.handlers);
        Coverage {
            rules: rules
                .map(|(name, location)| Covered { reached: places.contains(&location), name, location })
                .collect(),
            hooks: hooks
                .map(|hook| Covered { reached: handlers.contains(&hook.id), name: hook.name, location: hook.location })
                .collect(),
        }
    }
}

//! The mistakes that users of the format make.

mod files;
mod isolation;
mod limits;
mod spelling;
mod tools;
mod writing;

use super::ThreeLayer;
use super::config::typed;
use super::roster::{MAX_AGENTS, MAX_CHAIN_LENGTH, MAX_CHAINS};
use super::settings::{self, Reading};
use crate::finding;
use crate::model::{Finding, Intent, Key, Proposal};
use crate::workspace::{Edit, Location, Splice};

pub fn all(policy: &ThreeLayer) -> Vec<Finding> {
    if policy.overfull {
        return vec![too_many_agents(policy)];
    }
    let mut findings = Vec::new();
    let speller = spelling::Speller::default();
    if policy.tree().pruned {
        let start = policy.global.start();
        findings.push(finding!(Warning, "tl-too-many-chains", start, chains = MAX_CHAINS, length = MAX_CHAIN_LENGTH));
    }
    writing::check(policy, &mut findings);
    files::check(policy, &speller, &mut findings);
    tools::check(policy, &speller, &mut findings);
    limits::check(policy, &mut findings);
    isolation::check(policy, &mut findings);
    findings
}

pub fn too_many_agents(policy: &ThreeLayer) -> Finding {
    finding!(Error, "tl-too-many-agents", policy.global.start(), limit = MAX_AGENTS)
}

/// Puts other text in a place.
fn respell(place: &Location, text: &str) -> Proposal {
    let edit = Edit::splice(&place.file, [Splice::replace(place.range.clone(), text)]);
    Proposal::new(msg!("tl-fix-write", text = text), Intent::Text(edit))
}

/// Gives a written setting another value.
fn reset(reading: &Reading, to: &Reading) -> Option<Proposal> {
    let (setting, file) = (reading.setting, &reading.location.as_ref()?.file);
    let in_config = settings::in_config().any(|known| known == setting);
    let key = if in_config { Key::new(file, setting.path()) } else { Key::new(file, [setting.key]) };
    Some(Proposal::new(msg!("tl-fix-set", key = setting.key, value = &to.text), Intent::Set(key, typed(to))))
}

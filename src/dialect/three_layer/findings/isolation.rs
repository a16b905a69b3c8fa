//! Subagents that are less isolated than they seem, or too isolated to work.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::reset;
use crate::dialect::three_layer::ThreeLayer;
use crate::dialect::three_layer::session::{Session, own_shard};
use crate::dialect::three_layer::settings::{self, Kind, MARKER, NETWORK, Reading, SANDBOX, SHARD, VARIABLES};
use crate::finding;
use crate::model::Finding;

pub fn check(policy: &ThreeLayer, findings: &mut Vec<Finding>) {
    let project_wide = settings::CONFIG_ISOLATION.iter().copied().chain([&settings::CYCLES]);
    // A subagent's own setting narrows these two, so they are judged for each subagent.
    let is_ceiling = |setting: &&settings::Setting| settings::OF_SUBAGENT.iter().any(|own| own.twin == Some(*setting));
    let values = project_wide.filter(|setting| !is_ceiling(setting)).map(|setting| policy.global_value(setting));
    let is_weak = |value: &Reading| match value.setting.kind {
        Kind::Text => *value.setting == MARKER && value.text.trim().is_empty(),
        _ => value.rank > 0 && !value.is("persistent"),
    };
    findings.extend(values.filter(is_weak).filter_map(|value| weakened(&value)));

    let tops = policy.tree().rows.iter().filter(|row| row.len() == 1).flatten();
    let mut shards: FxHashMap<SmolStr, (&str, Reading)> =
        tops.map(|name| (name.clone().into(), (&**name, SHARD.by_default()))).collect();
    let (mut seen, mut reported) = (FxHashSet::default(), FxHashSet::default());
    for session in policy.pairs().map(|row| policy.session_at(row)).filter(|session| seen.insert(session.name())) {
        let (sandbox, parent_read) = (session.value(&SANDBOX), session.value(&settings::PARENT_READ));
        let weak = [sandbox.is("off").then_some(sandbox), parent_read.is_on().then_some(parent_read)];
        findings
            .extend(weak.iter().flatten().filter(|value| reported.insert(value.location.clone())).filter_map(weakened));
        findings.extend(unauthenticated(&session));

        let own = (session.name(), session.shard());
        let first = shards.entry(own.1.text.clone()).or_insert_with(|| own.clone());
        if first.0 != own.0 {
            // The one that does not go by its own name took the other's.
            let (taker, owner) = if own.1.is(&own_shard(own.0)) { (&*first, &own) } else { (&own, &*first) };
            findings.extend(shared_shard(taker, owner));
        }
    }
}

fn weakened(value: &Reading) -> Option<Finding> {
    let (setting, place) = (value.setting, value.location.clone()?);
    let effect = msg!(format!("{}.weak", setting.id));
    let finding = finding!(Warning, "tl-weak-isolation", place, key = setting.key, effect = effect);
    Some(finding.with_fix(reset(value, &setting.by_default())))
}

fn unauthenticated(session: &Session<'_>) -> Option<Finding> {
    let hosts = session.agent.lists(&NETWORK).find(|list| !list.entry.items.is_empty())?;
    let keeper = session.secrets_kept_by().filter(|_| session.agent.lists(&VARIABLES).next().is_none())?;
    Some(finding!(Warning, "tl-no-env-allowlist", hosts.location(), agent = session.name(), key = keeper.setting.key))
}

fn shared_shard((agent, shard): &(&str, Reading), (other, theirs): &(&str, Reading)) -> Option<Finding> {
    let place = shard.location.clone().filter(|place| place.file.extension() != "toml")?;
    let fix = SHARD.read(&own_shard(agent), None).and_then(|own| reset(shard, &own));
    let finding = finding!(Warning, "tl-shared-shard", place, agent = *agent, other = *other, shard = &shard.text);
    let related = theirs.location.iter().map(|place| (place.clone(), msg!("tl-first-here"))).collect();
    Some(Finding { related, ..finding.with_fix(fix) })
}

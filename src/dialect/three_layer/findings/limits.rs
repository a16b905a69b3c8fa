//! Limits that disagree, stop all delegation, or let it run away.

use super::reset;
use crate::dialect::three_layer::rule_file::RuleFile;
use crate::dialect::three_layer::settings::{self, APPROVAL, CONCURRENCY, DEPTH, GLOBAL_BLOCKLIST, Setting};
use crate::dialect::three_layer::{SPAWN_TOOLS, ThreeLayer};
use crate::finding;
use crate::model::{Finding, Intent, Proposal, Severity};

pub fn check(policy: &ThreeLayer, findings: &mut Vec<Finding>) {
    for limit in settings::LIMITS {
        disagreements(policy, limit, std::slice::from_ref(&policy.global), findings);
    }
    for agent in policy.agents.values() {
        for setting in [&settings::SANDBOX, &settings::WORKSPACE, &settings::PARENT_READ, &settings::SHARD] {
            disagreements(policy, setting, &agent.as_subagent, findings);
        }
    }
    for limit in [&DEPTH, &CONCURRENCY].map(|limit| policy.global_value(limit)) {
        if let Some(place) = limit.location.clone().filter(|_| limit.rank == 0) {
            let fix = reset(&limit, &limit.setting.by_default());
            let finding = finding!(Warning, "tl-no-delegation", place, key = limit.setting.key).with_fix(fix);
            findings.push(finding);
        }
    }
    let depth = policy.global_value(&DEPTH);
    let asks = policy.agents.values().any(|agent| agent.as_parent.words(&APPROVAL).next().is_some());
    if let Some(place) = depth.location.clone().filter(|_| depth.rank > 1 && !asks) {
        let fix = reset(&depth, &DEPTH.by_default());
        findings.push(finding!(Warning, "tl-deep-without-approval", place, depth = depth.rank).with_fix(fix));
    }
    spawn_tools(policy, depth.rank > 1, findings);
}

/// Nesting on purpose, behind an approval, is no mistake.
fn spawn_tools(policy: &ThreeLayer, may_nest: bool, findings: &mut Vec<Finding>) {
    let file = &policy.global;
    let is_approved = |tool: &str| may_nest && policy.pairs().all(|row| policy.session_at(row).needs_approval(tool));
    let is_open = |tool: &&str| !file.lists(&GLOBAL_BLOCKLIST).any(|list| list.has(tool)) && !is_approved(tool);
    for tool in SPAWN_TOOLS.into_iter().filter(is_open) {
        let place = file.list(&GLOBAL_BLOCKLIST).map_or_else(|| file.start(), |list| list.location());
        let intent = Intent::Add(file.key(&GLOBAL_BLOCKLIST), tool.to_owned());
        // Making the file here would hide that the real one lies elsewhere.
        let fix = file.content.is_some().then(|| Proposal::new(msg!("tl-fix-block", tool = tool), intent));
        findings.push(finding!(Warning, "tl-spawn-not-blocked", place, tool = tool).with_fix(fix));
    }
}

fn disagreements(policy: &ThreeLayer, setting: &'static Setting, files: &[RuleFile], findings: &mut Vec<Finding>) {
    let holding = policy.value(setting, files);
    let Some(stricter) = &holding.location else { return };
    for other in policy.readings(setting, files).filter(|other| {
        other.rank > holding.rank || other.setting.kind == settings::Kind::Text && other.text != holding.text
    }) {
        let Some(place) = other.location.clone().filter(|place| place.file != stricter.file) else { continue };
        // A subagent may well ask for less than the project allows.
        let is_ceiling = place.file == policy.config.path && !settings::LIMITS.contains(&setting);
        let (at, also) = if is_ceiling { (stricter.clone(), place.clone()) } else { (place.clone(), stricter.clone()) };
        let finding = finding!(
            Warning,
            "tl-disagreement",
            at,
            key = other.setting.key,
            value = &other.text,
            place = &place,
            stricter = &holding.text,
            holding = stricter,
        );
        let finding = finding.also_at(also, msg!("tl-other-value"));
        findings.push(match is_ceiling {
            true => Finding { severity: Severity::Note, ..finding },
            false => finding.with_fix(reset(&other, &holding)),
        });
    }
}

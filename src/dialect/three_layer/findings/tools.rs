//! Tool lists that do not meet as their author meant.

use rustc_hash::FxHashSet;

use super::respell;
use super::spelling::Speller;
use crate::dialect::three_layer::roster::Agent;
use crate::dialect::three_layer::rule_file::{List, RuleFile};
use crate::dialect::three_layer::session::Session;
use crate::dialect::three_layer::settings::{
    ALLOWLIST, APPROVAL, BLOCKLIST, DELEGATED, GLOBAL_BLOCKLIST, OWN_TOOLS, Setting, WITHHELD,
};
use crate::dialect::three_layer::{DANGEROUS_TOOLS, SPAWN_TOOLS, ThreeLayer};
use crate::finding;
use crate::model::{Finding, Intent, Layer, Proposal};
use crate::text::Msg;

pub fn check(policy: &ThreeLayer, speller: &Speller, findings: &mut Vec<Finding>) {
    let of_parents = |setting| policy.agents.values().flat_map(move |agent| agent.as_parent.words(setting));
    let handed_out: FxHashSet<&str> =
        of_parents(&OWN_TOOLS).chain(of_parents(&DELEGATED)).map(|word| &*word.text).collect();
    let mut checked = FxHashSet::default();
    for session in policy.pairs().map(|row| policy.session_at(row)) {
        let misspelt = misspelt_grants(&session, &handed_out, speller);
        if session.has_no_tools() {
            findings.push(empty_intersection(&session, misspelt));
        } else {
            findings.extend(idle_grants(&session));
            findings.extend(misspelt.into_iter().filter(|finding| checked.insert(finding.location.clone())));
        }
    }
    let subagents: FxHashSet<&str> = policy.pairs().filter_map(|row| Some(&**row.last()?)).collect();
    for agent in policy.agents.values() {
        if subagents.contains(&*agent.name) && agent.location().is_some() && agent.lists(&ALLOWLIST).next().is_none() {
            findings.push(missing_list(policy, agent, &agent.as_subagent[0], &ALLOWLIST));
        }
        if policy.children(agent).next().is_some() && agent.as_parent.list(&DELEGATED).is_none() {
            findings.push(missing_list(policy, agent, &agent.as_parent, &DELEGATED));
        }
        if let Some(session) = policy.tree().row_of(&agent.name).map(|row| policy.session_at(row)) {
            if agent.is_parent() && !session.is_subagent() && session.is_unbounded() {
                findings.push(finding!(Note, "tl-unbounded-parent", agent.as_parent.start(), agent = &agent.name));
            }
            lacking(&session, speller, findings);
        }
    }
    misspelt_restrictions(policy, &handed_out, speller, findings);
}

fn own_lists<'a>(session: &Session<'a>) -> impl Iterator<Item = List<'a>> {
    session.agent.lists(&ALLOWLIST)
}

/// The subagent's entries that no parent names, and that are nearly a tool handed down to it.
fn misspelt_grants(session: &Session<'_>, handed_out: &FxHashSet<&str>, speller: &Speller) -> Vec<Finding> {
    let Some(offer) = session.gates.iter().rfind(|gate| gate.layer == Layer::Middle && !gate.blocks) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for list in own_lists(session) {
        for word in list.entry.words().filter(|word| !handed_out.contains(&*word.text)) {
            let offered = offer.list.entry.words().map(|word| &*word.text);
            if let Some(meant) = speller.meant(&word.text, offered).filter(|meant| !list.has(meant)) {
                let place = list.file.locate(&word.span);
                let fix = respell(&place, meant);
                findings
                    .push(finding!(Warning, "tl-misspelt-tool", place, tool = &word.text, meant = meant).with_fix(fix));
            }
        }
    }
    findings
}

/// Only a misspelling makes it an error, so that taking a subagent's last tool away can be saved.
fn empty_intersection(session: &Session<'_>, misspelt: Vec<Finding>) -> Finding {
    let (agent, parent) = (session.name(), session.above.last().map_or("", |parent| &parent.name));
    if let Some(slip) = misspelt.into_iter().next() {
        let finding = finding!(
            Error,
            "tl-empty-intersection",
            slip.location,
            agent = agent,
            parent = parent,
            hint = slip.message
        );
        return finding.with_fix(slip.fix);
    }
    let narrowest = session.gates.iter().rfind(|gate| !gate.blocks).map(|gate| gate.list.location());
    let place = narrowest.unwrap_or_else(|| session.agent.as_subagent[0].start());
    let hint = msg!("tl-hint-add-tool", parent = parent);
    finding!(Warning, "tl-empty-intersection", place, agent = agent, parent = parent, hint = hint)
}

fn idle_grants(session: &Session<'_>) -> Option<Finding> {
    let list = own_lists(session).next()?;
    let idle: Vec<_> = list.entry.words().filter(|word| !session.has(&word.text)).collect();
    let (place, tools) = (list.file.locate(&idle.first()?.span), Msg::names(idle.iter().map(|word| &word.text)));
    let parent = &session.above.last()?.name;
    Some(finding!(Note, "tl-idle-grant", place, agent = session.name(), parent = parent, tools = tools))
}

/// The fix writes down what gets through today.
fn missing_list(policy: &ThreeLayer, agent: &Agent, file: &RuleFile, setting: &'static Setting) -> Finding {
    let session = policy.tree().row_of(&agent.name).map(|row| policy.session_at(row));
    let fix = session.filter(|session| !session.is_unbounded()).map(|session| {
        Proposal::new(
            msg!("tl-fix-list", key = setting.key),
            Intent::Set(file.key(setting), session.effective().into()),
        )
    });
    finding!(Warning, "tl-no-allowlist", file.start(), agent = &agent.name, key = setting.key).with_fix(fix)
}

/// What a parent delegates and does not have.
fn lacking(session: &Session<'_>, speller: &Speller, findings: &mut Vec<Finding>) {
    let file = &session.agent.as_parent;
    for word in file.words(&DELEGATED).filter(|word| !session.has(&word.text)) {
        let (tool, place) = (&word.text, file.locate(&word.span));
        let owned = file.words(&OWN_TOOLS).map(|word| &*word.text);
        let is_free = |meant: &&str| file.lists(&DELEGATED).all(|list| !list.has(meant));
        let fix = speller.meant(tool, owned).filter(is_free).map(|meant| respell(&place, meant)).unwrap_or_else(|| {
            let label = msg!("tl-fix-remove", entry = tool, key = DELEGATED.key);
            Proposal::new(label, Intent::Remove(file.key(&DELEGATED), tool.to_string()))
        });
        findings
            .push(finding!(Warning, "tl-parent-lacks-tool", place, agent = session.name(), tool = tool).with_fix(fix));
    }
}

/// A blocklist or approval entry that misses its tool leaves that tool open.
fn misspelt_restrictions(
    policy: &ThreeLayer,
    handed_out: &FxHashSet<&str>,
    speller: &Speller,
    findings: &mut Vec<Finding>,
) {
    let asked_for =
        policy.agents.values().flat_map(|agent| agent.lists(&ALLOWLIST)).flat_map(|list| list.entry.words());
    let mut real = handed_out.clone();
    real.extend(asked_for.map(|word| &*word.text).chain(DANGEROUS_TOOLS).chain(SPAWN_TOOLS));
    let mut candidates: Vec<&str> = real.iter().copied().collect();
    candidates.sort_unstable();
    let of_agents = policy.agents.values().flat_map(|agent| {
        agent.as_parent.lists(&WITHHELD).chain(agent.as_parent.lists(&APPROVAL)).chain(agent.lists(&BLOCKLIST))
    });
    for list in policy.global.lists(&GLOBAL_BLOCKLIST).chain(of_agents) {
        for word in list.entry.words().filter(|word| !real.contains(&*word.text)) {
            if let Some(meant) = speller.meant(&word.text, candidates.iter().copied()).filter(|meant| !list.has(meant))
            {
                let place = list.file.locate(&word.span);
                let finding =
                    finding!(Warning, "tl-misspelt-restriction", place.clone(), tool = &word.text, meant = meant);
                findings.push(finding.with_fix(respell(&place, meant)));
            }
        }
    }
}

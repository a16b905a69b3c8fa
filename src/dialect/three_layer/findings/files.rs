//! Rule files and agents that are not where they are looked for.

use super::respell;
use super::spelling::Speller;
use crate::dialect::three_layer::ThreeLayer;
use crate::dialect::three_layer::config::{Layout, Pattern};
use crate::dialect::three_layer::roster::{Agent, is_agent_name};
use crate::dialect::three_layer::rule_file::RuleFile;
use crate::dialect::three_layer::settings::{ADMITTED, GLOBAL_PATH};
use crate::finding;
use crate::model::{Finding, Intent, Proposal};
use crate::text::nearest;
use crate::workspace::{Change, Edit, FilePath};

pub fn check(policy: &ThreeLayer, speller: &Speller, findings: &mut Vec<Finding>) {
    if !policy.global.exists() {
        let named = policy.config.reading(&GLOBAL_PATH).and_then(|reading| reading.location);
        let file = &policy.global.path;
        findings.push(match named {
            Some(place) => finding!(Error, "tl-no-global-rules", place, file = file),
            None => finding!(Warning, "tl-no-global-rules", policy.global.start(), file = file),
        });
    }
    unread_files(policy, findings);

    let is_stray = |agent: &&Agent| match policy.tree().row_of(&agent.name).map(Vec::as_slice) {
        Some([parent, _]) => policy.agent(parent).admission(&agent.name).is_none(),
        _ => false,
    };
    let strays: Vec<&Agent> = policy.agents.values().map(AsRef::as_ref).filter(is_stray).collect();
    for stray in &strays {
        findings.extend(stray.location().map(|place| finding!(Note, "tl-not-admitted", place, agent = &stray.name)));
    }
    for parent in policy.agents.values() {
        for child in policy.children(parent).filter(|child| child.location().is_none()) {
            let Some(place) = parent.admission(&child.name) else { continue };
            let name = &child.name;
            let fix = match speller.meant(name, strays.iter().map(|stray| &*stray.name)) {
                Some(meant) => respell(&place, meant),
                None => Proposal::new(
                    msg!("tl-fix-remove", entry = name, key = ADMITTED.key),
                    Intent::Remove(parent.as_parent.key(&ADMITTED), name.to_string()),
                ),
            };
            let file = &child.as_subagent[0].path;
            findings
                .push(finding!(Warning, "tl-subagent-without-rules", place, agent = name, file = file).with_fix(fix));
        }
    }
}

/// Files with policy in them at the default places, or under nearly the right name.
fn unread_files(policy: &ThreeLayer, findings: &mut Vec<Finding>) {
    let (files, layout, usual) = (&policy.files, &policy.config.layout, Layout::default());
    let mut suspects: Vec<(FilePath, FilePath)> = vec![(usual.global.clone(), layout.global.clone())];
    let mut expected = vec![layout.global.clone()];
    for (pattern, usual) in layout.patterns().into_iter().zip(usual.patterns()) {
        let named = |pattern: &Pattern| pattern.candidates(files).into_iter().filter(|name| is_agent_name(name));
        if pattern != usual {
            suspects.extend(named(usual).map(|name| (usual.of(&name), pattern.of(&name))));
        }
        expected.extend(named(pattern).map(|name| pattern.of(&name)));
    }
    for wanted in expected.into_iter().filter(|wanted| !files.exists(wanted)) {
        let entries = files.list(&wanted.parent());
        let names = || entries.iter().filter(|entry| !entry.is_folder).map(|entry| entry.name.as_str());
        let extended =
            names().find(|name| name.strip_prefix(wanted.name()).is_some_and(|end| matches!(end, ".txt" | ".md")));
        let near = extended.or_else(|| nearest(wanted.name(), names()));
        suspects.extend(near.map(|name| (wanted.parent().child(name), wanted.clone())));
    }
    let read: rustc_hash::FxHashSet<&FilePath> = policy.distinct_files().map(|file| &file.path).collect();
    for (from, to) in suspects.into_iter().filter(|(from, _)| !read.contains(from)) {
        let file = RuleFile::read(files, from.clone());
        if file.has_keys() {
            let finding = finding!(Warning, "tl-unread-file", file.start(), file = &from, expected = &to);
            let label = msg!("tl-fix-move", file = &to);
            let fix =
                (!files.exists(&to)).then(|| Proposal::new(label, Intent::Text(Edit(vec![Change::Move { from, to }]))));
            findings.push(finding.with_fix(fix));
        }
    }
}

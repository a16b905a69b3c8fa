//! What holds for any policy and any edit.

use fastrand::Rng;
use policy_studio::analysis::Project;
use policy_studio::model::{Access, Call, Control, Decision, Field, Intent, Layer, Run, Subject};
use serde_json::{Value, json};

use super::model::{AGENTS, Model, SPAWN, TOOLS, subject};

fn decision(access: Access) -> Decision {
    match access {
        Access::Blocked => Decision::Deny,
        Access::Ask => Decision::Ask,
        _ => Decision::Allow,
    }
}

#[test]
fn the_evaluator_agrees_with_a_slow_and_obvious_one() {
    let mut deepest = 0;
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::new(rng);
        let policy = model.load(rng).policy;
        for chain in model.chains() {
            let (subject, run) = (subject(&chain), Run::default());
            let tools = policy.tools(&subject);
            for tool in TOOLS.into_iter().chain(["unnamed"]).filter(|tool| *tool != SPAWN) {
                let wanted = model.access(&chain, tool);
                assert_eq!(tools.access(tool), wanted, "seed {seed}: {chain:?} {tool}");
                let verdict = policy.decide(&subject, &Call::new(tool, Value::Null), &run);
                assert_eq!(verdict.decision, decision(wanted), "seed {seed}: {chain:?} {tool}");
            }
            for target in AGENTS {
                let verdict = policy.spawn(&subject, Some(target), &run);
                assert_eq!(verdict.decision, decision(model.starts(&chain, target)), "seed {seed}: {chain:?} {target}");
            }
            assert!(policy.subjects().contains(&subject), "seed {seed}: {chain:?} is not in the tree");
            deepest = deepest.max(chain.len());
        }
    }
    assert_eq!(deepest, 4);
}

#[test]
fn a_subagent_never_exceeds_its_parent() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let policy = Model::new(rng).load(rng).policy;
        for link in policy.links() {
            let (parent, child) = (policy.tools(&link.from), policy.tools(&link.to));
            assert!(parent.unbounded || !child.unbounded, "seed {seed}: {link:?}");
            for (tool, state) in child.iter() {
                assert!(state.access >= parent.access(tool), "seed {seed}: {tool} of {link:?}");
            }
        }
    }
}

pub fn fields(project: &Project, subject: &Subject) -> Vec<Field> {
    let sections = project.columns(subject).into_iter().flat_map(|column| column.sections);
    sections.flat_map(|section| section.fields).collect()
}

pub fn random_intent(rng: &mut Rng, field: &Field) -> Intent {
    let key = field.key.clone();
    match &field.control {
        _ if rng.u8(..6) == 0 => Intent::Unset(key),
        Control::List(list) if !list.items.texts().is_empty() && rng.bool() => {
            Intent::Remove(key, rng.choice(list.items.texts()).unwrap().to_string())
        }
        Control::List(_) => Intent::Add(key, ["新工具", "new.tool", "exec"][rng.usize(..3)].into()),
        Control::Number { .. } => Intent::Set(key, json!(rng.u8(..))),
        Control::Switch(on) => Intent::Set(key, json!(!on)),
        Control::Choice { options, .. } => Intent::Set(key, json!(options[rng.usize(..options.len())].0)),
        _ => Intent::Set(key, json!("other/值")),
    }
}

fn entries(field: &Field) -> Vec<String> {
    let Control::List(list) = &field.control else { return Vec::new() };
    list.items.iter().map(|item| item.text.to_string()).collect()
}

/// The part of `old` that differs from `new`, and what stands there now.
fn difference<'a>(old: &'a str, new: &'a str) -> (std::ops::Range<usize>, &'a str) {
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
    };
    let start = same(&mut old.chars().zip(new.chars()));
    let tail = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    (start..old.len() - tail, &new[start..new.len() - tail])
}

#[test]
fn an_edit_changes_no_byte_outside_its_entry() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let mut project = Model::new(rng).load(rng);
        let subject = subject(&["main", "a"]);
        for _ in 0..12 {
            let before = fields(&project, &subject);
            let in_rules: Vec<&Field> = before.iter().filter(|field| field.key.file.extension() == "md").collect();
            let field = in_rules[rng.usize(..in_rules.len())];
            let intent = random_intent(rng, field);
            let old = project.files.editable(&field.key.file).unwrap();
            let next =
                project.after(&intent).unwrap_or_else(|why| panic!("seed {seed}: {intent:?}: {why}\n{}", old.text));
            let new = next.files.editable(&field.key.file).unwrap();
            let context = format!("seed {seed}: {intent:?}\n{:?}\n{:?}", old.text, new.text);

            let others = |project: &Project| -> Vec<_> {
                let edited = project.files.edited().filter(|(path, _)| **path != field.key.file);
                edited.map(|(path, source)| (path.clone(), source.map(|source| source.text.clone()))).collect()
            };
            assert_eq!(others(&project), others(&next), "{context}");
            let (gone, added) = difference(&old.text, &new.text);
            let foreign = ["# Rules", "说明", "is dangerous", "- old", "Never use", "## Next", "```", "\u{feff}"];
            let other_keys = in_rules.iter().map(|other| &*other.key.path[0]).filter(|key| *key != field.key.path[0]);
            for part in foreign.into_iter().chain(other_keys) {
                assert_eq!(old.text.matches(part).count(), new.text.matches(part).count(), "{context}");
                assert!(!old.text[gone.clone()].contains(part) && !added.contains(part), "{context}");
            }
            if old.text.contains("\r\n") {
                assert_eq!(new.text.matches('\n').count(), new.text.matches("\r\n").count(), "{context}");
            }

            let now = fields(&next, &subject).into_iter().find(|now| now.key == field.key).map(|now| entries(&now));
            let mut wanted = entries(field);
            match &intent {
                Intent::Add(_, name) if !wanted.contains(name) => {
                    assert!(gone.is_empty() || &old.text[gone] == "[]", "{context}");
                    wanted.push(name.clone());
                }
                Intent::Remove(_, name) => {
                    wanted.retain(|entry| entry != name);
                    assert!(old.text[gone].matches('\n').count() <= 1, "{context}");
                }
                Intent::Unset(_) => wanted.clear(),
                _ => {}
            }
            assert_eq!(now.unwrap_or_default(), wanted, "{context}");
            project = next;
        }
    }
}

#[test]
fn a_placed_tool_lands_in_its_region_and_no_other_tool_moves() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::new(rng);
        let project = model.load(rng);
        let Some(chain) = model.chains().pop().filter(|chain| chain.len() > 1) else { continue };
        let (subject, tool) = (subject(&chain), TOOLS[rng.usize(..TOOLS.len())]);
        let before = project.policy.tools(&subject);
        for layer in Layer::ALL {
            let Some(region) = before.get(tool).map(|state| state.region) else { continue };
            let inside = !region.has(layer);
            let intent = Intent::Place { subject: subject.clone(), tool: tool.into(), layer, inside };
            let after = project.after(&intent).unwrap().policy.tools(&subject);
            match after.get(tool) {
                Some(state) => assert_eq!(state.region, region.with(layer, inside), "seed {seed}: {intent:?}"),
                None => assert!(inside || !after.unbounded, "seed {seed}: {intent:?}"),
            }
            assert!(
                before.iter().all(|(other, state)| **other == *tool || after.get(other) == Some(state)),
                "seed {seed}"
            );
        }
    }
}

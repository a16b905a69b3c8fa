//! The diagram agrees with the evaluator, and its labels keep to their regions.

use std::sync::Arc;

use fastrand::Rng;
use policy_studio::analysis::venn::{self, Content, Frame, Layout};
use policy_studio::model::{Access, Call, Decision, Region, Run, Subject, ToolSet, ToolState};
use policy_studio::text::Lang;
use serde_json::Value;

use crate::conformance::cases;
use crate::support::Sandbox;
use crate::support::generate::{DIALECTS, Generated, Shape, Size};

#[test]
fn the_centre_equals_the_evaluator_on_every_conformance_project() {
    for dialect in DIALECTS {
        let mut compared = 0;
        for case in cases(dialect) {
            let policy = case.sandbox.load(dialect).policy;
            let asked: Subject = serde_json::from_value(case.query.clone()).unwrap();
            let Ok(subject) = policy.resolve(&asked) else { continue };
            for (tool, state) in policy.tools(&subject).iter() {
                let place = format!("{}: {tool}", case.id);
                assert!(state.region == Region::CENTRE || state.access == Access::Blocked, "{place}");
                let decision = policy.decide(&subject, &Call::new(&**tool, Value::Null), &Run::files_only()).decision;
                match state.access {
                    Access::Blocked => assert_eq!(decision, Decision::Deny, "{place}"),
                    // A spawn is also judged by its target, which this call lacks.
                    Access::Allowed if !["sessions_spawn", "Agent"].contains(&&**tool) => {
                        assert_ne!(decision, Decision::Deny, "{place}")
                    }
                    _ => {}
                }
                compared += 1;
            }
        }
        assert!(compared > 100, "{dialect}: only {compared} tools");
    }
}

fn random_set(rng: &mut Rng) -> ToolSet {
    let alphabet: Vec<char> = "abcdefghijklmnop_查询订单".chars().collect();
    let name = |rng: &mut Rng| (0..rng.usize(1..40)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect::<String>();
    let count = [0, 3, 20, 400][rng.usize(..4)];
    let names: std::collections::BTreeSet<Arc<str>> = (0..count).map(|_| name(rng).into()).collect();
    let mut set = ToolSet::new(names.into_iter().collect(), rng.bool());
    for tool in 0..set.names.len() {
        let region = Region::new([rng.bool(), rng.bool(), rng.bool()]);
        set.put(
            tool,
            ToolState { region, access: if region == Region::CENTRE { Access::Ask } else { Access::Blocked } },
        );
    }
    set
}

fn overlap(a: Frame, b: Frame) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

#[test]
fn every_label_lies_wholly_in_its_region_and_every_tool_is_shown_or_counted() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (set, size) = (random_set(rng), [rng.u16(420..1400).into(), rng.u16(230..800).into()]);
        let layout = Layout::new(&set, &mut venn::Sheet::new(size), None, Lang::ALL[rng.usize(..2)]);
        for (index, chip) in layout.chips.iter().enumerate() {
            let Frame { x, y, width, height } = chip.frame;
            assert!(x >= 0.0 && y >= 0.0 && x + width <= size[0] && y + height <= size[1], "seed {seed}: {chip:?}");
            for step in 0..=20_u8 {
                for down in [0.0, height / 2.0, height] {
                    let point = [x + width * f32::from(step) / 20.0, y + down];
                    assert_eq!(layout.circles.region_at(point), chip.region, "seed {seed}: {chip:?}");
                }
            }
            let others = layout.chips[..index].iter().map(|other| other.frame).chain(layout.legends);
            assert!(!others.into_iter().any(|other| overlap(chip.frame, other)), "seed {seed}: {chip:?}");
        }
        for region in Region::all() {
            let stands_for = |content: &Content| match content {
                Content::Tool(..) => 1,
                Content::Count(count) => *count,
                Content::Caption => 0,
            };
            let shown: usize =
                layout.chips.iter().filter(|it| it.region == region).map(|it| stands_for(&it.content)).sum();
            let held = set.iter().filter(|(_, state)| state.region == region).count();
            assert_eq!(shown, held, "seed {seed}, {size:?}, {region:?}");
        }
    }
}

#[test]
fn a_moved_tool_arrives_or_the_move_is_refused() {
    for dialect in DIALECTS {
        let mut arrived = 0;
        for seed in 0..12 {
            let rng = &mut Rng::with_seed(seed);
            let project = Generated::new(dialect, Size::SMALL, Shape::Varied, seed).load();
            let subject = rng.choice(project.policy.agents()).unwrap().subject;
            let set = project.policy.tools(&subject);
            let tool = rng.choice(set.names.iter()).unwrap();
            for target in Region::all() {
                let Ok((intent, _)) = venn::move_tool(&project, &subject, tool, target) else { continue };
                let after = project.after(&intent).unwrap().policy.tools(&subject);
                assert!(after.get(tool).is_none_or(|state| state.region == target), "{dialect}, seed {seed}");
                arrived += 1;
            }
        }
        assert!(arrived > 24, "{dialect}: only {arrived} moves");
    }
}

#[test]
fn a_name_stays_text_in_the_picture() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.replace("rules.md", "- exec", "- <b>&x");
    let policy = sandbox.load("three-layer").policy;
    let svg = venn::svg(&*policy, &policy.agents()[1].subject, &mut venn::Sheet::new([1100.0, 620.0]), Lang::English);
    assert!(svg.contains("&lt;b&gt;&amp;x") && !svg.contains("<b>"), "{svg}");
}

//! A verification plays one scenario for many, and skips steps. It must end as if it had played them all in full.

use fastrand::Rng;
use policy_studio::analysis::Project;
use policy_studio::analysis::scenarios::{Checked, Outcome, Verification};
use policy_studio::model::Run;

use crate::support::generate::{DIALECTS, Generated, Shape, Size, load};

const HOOKS: [&str; 4] = [
    "",
    "export const register = (api) => api.on('onSubAgentDispatch', (ctx) => ({ block: ctx.targetId === 'agent-1' }));",
    "export const register = (api) => api.on('before_tool_run', (ctx) => ({ toolName: ctx.toolName + '_' }));",
    "export const register = (api) => api.on(",
];

/// Returns each outcome, and how many scenarios were not played.
#[track_caller]
fn assert_ends_alike(project: &Project) -> (Vec<Outcome>, usize) {
    let told = |checked: &Checked| {
        let step = checked.result.as_ref().filter(|_| checked.outcome.falls_short());
        let step = step.and_then(|result| result.verdict.deciding_step().cloned());
        (checked.case.clone(), checked.outcome, checked.ending(), checked.why.clone(), step)
    };
    let (run, mut in_full) = (Run::default(), Vec::new());
    Verification::traced(project, &run, |checked| in_full.push(told(checked)));
    let brief = Verification::of(project, &run);
    assert_eq!(Vec::from_iter(brief.each(project, &run).map(|checked| told(&checked))), in_full);
    (in_full.iter().map(|(_, outcome, ..)| *outcome).collect(), in_full.len() - brief.families.len())
}

#[test]
fn a_brief_run_ends_as_a_full_one_does() {
    let (mut stood_in, mut outcomes) = (0, std::collections::HashSet::new());
    for (seed, dialect) in (0..36).zip(DIALECTS.into_iter().chain(["three-layer"; 2]).cycle()) {
        let shape = [Shape::Varied, Shape::Varied, Shape::DeepDelegation][seed as usize % 3];
        let mut files =
            Generated::new(dialect, Size { agents: 5, rules: 20, tools: 60, hooks: 3 }, shape, seed).files();
        files.insert("hooks/own.js".to_owned(), HOOKS[seed as usize % 4].to_owned());
        files.retain(|_, text| !text.is_empty());
        let (found, spared) = assert_ends_alike(&load(dialect, files));
        outcomes.extend(found);
        stood_in += spared;
    }
    assert!(stood_in > 100 && outcomes.len() == 4, "{stood_in} {outcomes:?}");
}

#[test]
fn a_brief_run_gives_the_same_reason_for_what_a_stranger_can_do() {
    let open = r#"{ channels: { telegram: { botToken: "${T}", dmPolicy: "open", allowFrom: ["*"] } } }"#;
    assert!(assert_ends_alike(&load("openclaw", [("openclaw.json", open)])).0.contains(&Outcome::Fail));
}

#[test]
fn results_that_are_kept_over_an_edit_are_those_of_the_new_text() {
    let (mut generated, mut rng) = (Generated::new("three-layer", Size::SMALL, Shape::Varied, 3), Rng::with_seed(3));
    let (mut kept, run) = (Verification::default(), Run::default());
    for _ in 0..30 {
        generated.edit(&mut rng);
        let project = generated.load();
        kept = kept.again(&project, &run);
        assert_eq!(kept.families, Verification::of(&project, &run).families);
    }
}

#[test]
fn a_waiver_names_one_member_of_a_family() {
    let mut files = Generated::new("three-layer", Size::SMALL, Shape::ManyAgents, 1).files();
    let waiver = "version = 1\n[[waive]]\nid = 'dangerous/main/agent-2/fs_delete'\nreason = 'r'\n";
    files.insert("policy-scenarios.toml".to_owned(), waiver.to_owned());
    let (project, run) = (load("three-layer", files), Run::default());
    let found = Verification::of(&project, &run);
    let waived = found.each(&project, &run).filter(|checked| checked.outcome == Outcome::Waived);
    let names: Vec<String> = waived.map(|checked| checked.case.scenario.name.to_string()).collect();
    assert_eq!(names, ["Dangerous tools: main › agent-2 calls fs_delete"]);
    assert!(found.idle_waivers.is_empty() && found.tally(false).waived == 1);
}

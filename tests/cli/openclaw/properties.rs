//! What holds for every recorded config, for every control, and for damaged text.

use fastrand::Rng;
use policy_studio::model::{Access, Call, Control, Decision, Effect, Field, Layer, Region, Subject};
use policy_studio::text::Lang;
use policy_studio::workspace::Sample;

use super::*;

/// Every n-th recorded config that has tools asked of it, with that subject.
fn recorded(step: usize) -> impl Iterator<Item = (Project, Subject)> {
    let cases = include_str!("../../conformance/openclaw.jsonl").lines().step_by(step);
    let cases =
        cases.map(|line| serde_json::from_str::<Value>(line).unwrap()).filter(|case| case["query"]["kind"] == "tools");
    cases.map(|mut case| {
        let files = case["files"].as_object().unwrap().iter().map(|(path, text)| (path, text.as_str().unwrap()));
        let project = generate::load("openclaw", files);
        let subject = project.policy.resolve(&serde_json::from_value(case["query"].take()).unwrap()).unwrap();
        (project, subject)
    })
}

fn fields(project: &Project, subject: &Subject) -> Vec<Field> {
    let columns = project.columns(subject);
    columns.into_iter().flat_map(|column| column.sections).flat_map(|section| section.fields).collect()
}

#[test]
fn the_diagram_the_trace_and_the_verdict_agree() {
    let mut rng = Rng::with_seed(1);
    for (project, subject) in recorded(1) {
        let set = project.policy.tools(&subject);
        for (tool, state) in rng.choose_multiple(set.iter(), 2) {
            let steps = project.policy.why(&subject, tool);
            for layer in Layer::ALL {
                let effects: Vec<Effect> =
                    steps.iter().filter(|step| step.layer == Some(layer)).map(|step| step.effect).collect();
                assert!(
                    !effects.is_empty() && state.region.has(layer) != effects.contains(&Effect::Block),
                    "{tool}: {steps:#?}"
                );
            }
            let denied = project.policy.decide(&subject, &Call::new(&**tool, json!({})), &Run::files_only()).decision
                == Decision::Deny;
            assert!(denied == (state.access == Access::Blocked) || &**tool == "sessions_spawn", "{tool}");
        }
    }
}

#[test]
fn a_placed_tool_arrives_and_the_config_stays_valid() {
    let (mut rng, mut placed) = (Rng::with_seed(2), 0);
    for (project, subject) in recorded(7) {
        let before = project.policy.tools(&subject);
        let (tool, state) = rng.choice(before.iter().collect::<Vec<_>>()).unwrap();
        for layer in Layer::ALL {
            let inside = !state.region.has(layer);
            let Ok(after) =
                project.after(&Intent::Place { subject: subject.clone(), tool: tool.to_string(), layer, inside })
            else {
                continue;
            };
            let now = after.policy.tools(&subject);
            assert_eq!(now.get(tool).unwrap().region.has(layer), inside);
            assert_eq!(after.policy.health().refusal, None, "{}", text(&after, MAIN));
            let gained: Vec<_> = now
                .effective()
                .filter(|name| before.get(name).is_some_and(|old| old.region != Region::CENTRE))
                .collect();
            assert!(inside || gained.is_empty(), "blocking {tool} opened {gained:?}: {}", text(&after, MAIN));
            placed += 1;
        }
    }
    assert!(placed > 150);
}

#[test]
fn every_control_writes_a_value_that_the_runtime_takes_and_the_form_shows() {
    let sample = Sample::named("service-agent").unwrap().files();
    let in_chat = Subject { channel: Some("telegram".into()), ..Subject::agent("consultant") };
    for (project, subject) in
        [(load("{}"), Subject::agent("main")), (load(&sample.0[&FilePath::project(MAIN)]), in_chat)]
    {
        for field in fields(&project, &subject).into_iter().filter(|field| field.locked.is_none()) {
            assert!(
                Lang::ALL.iter().all(|lang| !field.help.text(*lang).is_empty() && !field.label.text(*lang).is_empty())
            );
            let set = |value: Value| Intent::Set(field.key.clone(), value);
            let intent = match &field.control {
                Control::List(_) if field.key.path.ends_with(&["binds".to_owned()]) => {
                    Intent::Add(field.key.clone(), "/a:/b".into())
                }
                Control::List(_) => Intent::Add(field.key.clone(), "tts".into()),
                Control::Choice { value, options } => {
                    set(json!(options.iter().rfind(|(option, _)| option != value).unwrap().0))
                }
                Control::Number { value, min, max } => set(json!(if value == min { max } else { min })),
                Control::Switch(on) => set(json!(!on)),
                Control::Text(_) | Control::Secret => set(json!("${OTHER}")),
                _ => continue,
            };
            let after = project.after(&intent).unwrap_or_else(|why| panic!("{intent:?}: {why}"));
            assert_eq!(after.policy.health().refusal, None, "{intent:?}");
            let shown = fields(&after, &subject).into_iter().find(|new| new.key == field.key).unwrap();
            assert!(shown.location.is_some() && shown.control != field.control, "{intent:?}");
        }
    }
}

#[test]
fn removing_an_allow_entry_or_adding_a_deny_never_gives_a_tool() {
    let mut rng = Rng::with_seed(3);
    for (project, subject) in recorded(11) {
        let lists = fields(&project, &subject).into_iter().filter_map(|field| {
            match (field.control, field.key.path.last()?.as_str()) {
                (Control::List(_), "deny") => Some(Intent::Add(field.key, "ls".into())),
                (Control::List(list), "allow" | "alsoAllow") => {
                    Some(Intent::Remove(field.key, list.items.texts().first()?.to_string()))
                }
                _ => None,
            }
        });
        let before = project.policy.tools(&subject);
        for intent in rng.choose_multiple(lists, 3) {
            let Ok(after) = project.after(&intent) else { continue };
            let now = after.policy.tools(&subject);
            let gained: Vec<_> = now.effective().filter(|name| !before.effective().any(|old| old == *name)).collect();
            assert!(gained.is_empty(), "{intent:?} opened {gained:?} for {subject:?}: {}", text(&project, MAIN));
        }
    }
}

#[test]
fn damaged_text_opens_and_takes_edits_without_a_panic() {
    const PIECES: [&str; 16] =
        ["{", "}", "[", "]", ",", ":", "\"", "'", "null", "1e999", "//", "/*", "${A}", "$include", "中：", "\u{202e}"];
    let sample = Sample::named("service-agent").unwrap().files().0[&FilePath::project(MAIN)].clone();
    let configs: Vec<String> = recorded(9).map(|(project, _)| text(&project, MAIN)).chain([sample]).collect();
    let mut rng = Rng::with_seed(4);
    for round in 0..120 {
        let mut config = configs[if round % 4 == 0 { configs.len() - 1 } else { rng.usize(..configs.len()) }].clone();
        let at = config.floor_char_boundary(rng.usize(..=config.len()));
        let end = config.floor_char_boundary(at + rng.usize(..12));
        // A whole value of another type keeps the text readable, and reaches further in.
        match config[at..].find(':').filter(|_| rng.bool()) {
            Some(colon) => config
                .insert_str(at + colon + 1, rng.choice(["null, x:", "[1, {}], x:", "'*', x:", "{a: []}, x:"]).unwrap()),
            None => config.replace_range(at..end, rng.choice(PIECES).unwrap()),
        }
        let project = load(&config);
        let policy = &project.policy;
        let subject = rng.choice(policy.subjects()).unwrap();
        let findings = policy.findings();
        assert!(findings.iter().all(|finding| config.get(finding.location.range.clone()).is_some()), "{config}");
        assert!(policy.secrets().iter().all(|secret| config.get(secret.range.clone()).is_some()));
        let scenario = rng.choice(Vec::from_iter(policy.scenarios())).unwrap().first;
        policy.play(&scenario.subject, &scenario.actions, &Run::default());
        policy.contexts(&subject);
        let field = rng.choice(fields(&project, &subject)).unwrap();
        let edits = [
            Intent::Unset(field.key),
            add("tools.deny", "a'\"\\"),
            Intent::AddAgent { name: "new".into(), parent: subject.agent },
        ];
        let readable = !finding_ids(&project).contains(&"oc-syntax");
        for after in edits
            .into_iter()
            .chain(findings.into_iter().filter_map(|one| Some(one.fix?.intent)).take(2))
            .flat_map(|intent| project.after(&intent))
        {
            assert!(!readable || !finding_ids(&after).contains(&"oc-syntax"), "{config}\n{}", text(&after, MAIN));
        }
    }
}

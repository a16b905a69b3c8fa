//! Moving hooks and setting their options, and the picture of the chain.

use policy_studio::analysis::Project;
use policy_studio::analysis::chain::{Board, reorder};
use policy_studio::model::{Control, Handler, Intent, Key};
use policy_studio::report::chain::svg;
use policy_studio::text::Lang;
use policy_studio::workspace::{Edit, FilePath};
use serde_json::json;

use super::{registering, with_hooks};
use crate::support::Sandbox;

fn chain(project: &Project) -> Vec<Handler> {
    Board::of(&*project.policy).events.into_iter().find(|event| event.name == "before_tool_run").unwrap().handlers
}

fn script(project: &Project) -> String {
    project.files.read(&FilePath::project("hooks/a.js")).unwrap().text.clone()
}

#[test]
fn a_move_gives_the_order_asked_for_and_changes_one_priority_where_one_is_free() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..25 {
        let lines = (0..random.usize(2..6)).map(|index| {
            let priority = [0, 0, 1, 10, 12, 50, -5][random.usize(..7)];
            let options = match random.u8(..4) {
                0 => String::new(),
                1 => format!(", {{\r\n    critical: true, // 关键\r\n    'priority': {priority},\r\n  }}"),
                2 => format!(", Object.freeze({{ priority: {priority} }})"),
                _ => format!(", {{ priority: {priority} }}"),
            };
            format!("  api.on('before_tool_call', function h{index}() {{}}{options});\r\n")
        });
        let sandbox = registering(&lines.collect::<String>());
        let project = sandbox.load("three-layer");
        let old = chain(&project);
        let (from, before) = (random.usize(..old.len()), random.usize(..=old.len()));
        let Some(moved) = reorder(&old, from, before).unwrap() else { continue };
        let mut wanted: Vec<&Handler> = old.iter().collect();
        wanted.insert(before, &old[from]);
        wanted.remove(if before < from { from + 1 } else { from });

        let new = chain(&project.after(&moved.intent).unwrap());
        assert!(new.iter().map(|it| &it.id).eq(wanted.iter().map(|it| &it.id)), "{}", script(&project));
        let changed = new.iter().zip(&wanted).filter(|(new, old)| new.priority != old.priority).count();
        let is_free =
            before == 0 || before == old.len() || old[before - 1].priority > old[before].priority.map(|it| it + 1);
        assert!(changed <= 1 + moved.displaced.len() && (moved.displaced.is_empty() || !is_free));
    }
}

#[test]
fn a_hook_registered_in_a_loop_is_not_moved() {
    let sandbox =
        registering(r#"for (const priority of [1, 20]) api.on("before_tool_call", () => ({}), { priority });"#);
    assert!(reorder(&chain(&sandbox.load("three-layer")), 1, 0).is_err());
}

#[test]
fn the_critical_switch_touches_only_its_option() {
    for (before, after) in [
        ("f", "f, { critical: true }"),
        ("f, {priority:5} /* 5 */", "f, {priority:5, critical: true} /* 5 */"),
        ("f, {\n  priority: 5, // first\n}", "f, {\n  priority: 5,\n  critical: true, // first\n}"),
        ("f, { critical: false, priority: 5 }", "f, { critical: true, priority: 5 }"),
    ] {
        let text = |arguments| {
            format!("function f() {{}}\nexport const register = (api) => api.on('before_tool_call', {arguments});")
        };
        let sandbox = with_hooks(&[("a.js", &text(before))]);
        let project = sandbox.load("three-layer");
        let switch = chain(&project)[0].fields.iter().find(|field| field.control == Control::Switch(false)).cloned();
        assert_eq!(script(&project.after(&Intent::Set(switch.unwrap().key, json!(true))).unwrap()), text(after));
    }
}

#[test]
fn a_new_hook_comes_last_in_its_chain_and_is_no_mistake() {
    let sandbox = Sandbox::sample("hook-chain");
    let project = sandbox.load("three-layer");
    let Control::Dialog(dialog) = project.policy.hook_fields().remove(0).control else { panic!("no dialog") };
    let add = |name: &str| {
        project.after(&Intent::Set(dialog.key.clone(), json!({ "name": name, "event": "before_tool_run" })))
    };
    let added = add("checkRegion").unwrap();
    assert_eq!(chain(&added).last().unwrap().name, "checkRegion");
    assert_eq!(added.policy.findings().len(), project.policy.findings().len());
    assert!(["../x", "class", "", "audit"].into_iter().all(|name| add(name).is_err()));
}

#[test]
fn damaged_scripts_open_and_take_edits_without_a_panic() {
    let sandbox = Sandbox::sample("hook-chain");
    let (project, file) = (sandbox.load("three-layer"), FilePath::project("hooks/limits.ts"));
    let original: Vec<char> = sandbox.read("hooks/limits.ts").chars().collect();
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..40 {
        let mut text = original.clone();
        let at = random.usize(text.len() - 220..text.len() - 8);
        let noise = ["", "...", "/*", "，", "\r\n", "`", "{", ")", "\u{202e}", "// x\n"][random.usize(..10)];
        text.splice(at..at + random.usize(..8), noise.chars());
        let damaged = project.with(&Edit::write(&file, String::from_iter(text))).unwrap();
        let unreadable =
            |project: &Project| project.policy.findings().iter().any(|finding| finding.id == "hook-syntax");
        for intent in [
            Intent::Set(Key::new(&file, ["1", "priority"]), json!(3)),
            Intent::Unset(Key::new(&file, ["1", "critical"])),
        ] {
            assert!(damaged.after(&intent).ok().is_none_or(|edited| unreadable(&edited) == unreadable(&damaged)));
        }
    }
}

#[test]
fn the_picture_shows_every_handler_and_keeps_names_as_text() {
    let sandbox = Sandbox::sample("hook-chain");
    sandbox.write("hooks/z.js", r#"export const register = (api) => api.on("<script>", function lost() {});"#);
    let board = Board::of(&*sandbox.load("three-layer").policy);
    for lang in Lang::ALL {
        let picture = svg(&board, &[], lang);
        assert!(board.handlers().count() == 8 && board.handlers().all(|(_, it)| picture.contains(&it.name)));
        assert!(picture.contains("&lt;script&gt;") && !picture.contains("<script"));
    }
}

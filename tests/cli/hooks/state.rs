//! No question sees what another left in a script, however the engine shares its work.

use policy_studio::analysis::Project;
use policy_studio::model::{Call, Decision, Run, Subject};
use policy_studio::workspace::{Edit, FilePath, Splice};
use serde_json::json;

use super::{effects, order_call, registering, with_hooks};

fn script(prelude: &str, body: &str) -> String {
    format!("{prelude}\nexport const register = (api) => api.on('before_tool_call', function guard(ctx) {{ {body} }});")
}

fn decide(project: &Project, limit: u32) -> Decision {
    let subject = project.policy.resolve(&Subject::agent("order_query_sub")).unwrap();
    project.policy.decide(&subject, &Call::new("query_order", json!({ "limit": limit })), &Run::default()).decision
}

/// What is kept, and a test that is false on the first call only.
const KEEPERS: [(&str, &str); 16] = [
    ("let calls = 0;", "calls++ > 0"),
    ("let calls = 0; const count = () => (calls += 1);", "count() > 1"),
    ("let seen; ", "seen || !([seen] = [1])"),
    ("const state = { calls: 0 };", "state.calls++ > 0"),
    ("const state = { fresh: 1 };", "!state.fresh || !(delete state.fresh)"),
    ("const state = {};", "state.seen || !Object.assign(state, { seen: 1 })"),
    ("const state = {}; const { assign } = Object;", "state.seen || !assign(state, { seen: 1 })"),
    ("const seen = [];", "seen.push(1) > 1"),
    ("const seen = [];", "seen['push'](1) > 1"),
    ("const seen = new Set();", "seen.size > 0 || !!void [1].forEach(seen.add, seen)"),
    ("const left = [1].values();", "[...left].length === 0"),
    ("function* once() { yield 1; } const left = once();", "[...left].length === 0"),
    ("const once = /a/g;", "!once.test('a')"),
    ("class Count { #calls = 0; more() { return this.#calls++; } } const count = new Count();", "count.more() > 0"),
    ("", "(globalThis.calls = (globalThis.calls ?? 0) + 1) > 1"),
    ("", "(Math.calls = (Math.calls ?? 0) + 1) > 1"),
];

#[test]
fn each_question_starts_from_freshly_loaded_scripts() {
    for (prelude, again) in KEEPERS {
        // It reads the input, so that no answer stands in for the next.
        let once = script(prelude, &format!("return {{ block: ctx.params.limit > 0 && ({again}) }};"));
        let sandbox = with_hooks(&[("a.js", &once)]);
        let project = sandbox.load("three-layer");
        assert_eq!([1, 2, 3].map(|limit| decide(&project, limit)), [Decision::Allow; 3], "{prelude} {again}");
        let twice = script(prelude, &format!("void ({again}); return {{ block: !!({again}) }};"));
        assert_eq!(
            decide(&with_hooks(&[("a.js", &twice)]).load("three-layer"), 1),
            Decision::Deny,
            "{prelude} {again}"
        );
    }
}

#[test]
fn within_one_question_a_script_sees_what_an_earlier_one_changed() {
    let reading = |prelude, test| script(prelude, &format!("return {{ block: {test} }};"));
    let import = "import { marks } from './lib/marks.js';";
    for (writer, reader) in [
        (script(import, "marks.push(1);"), reading(import, "marks.length > 0")),
        (script("", "Array.prototype.includes = () => true;"), reading("", "[].includes(1)")),
    ] {
        let sandbox = with_hooks(&[("a.js", &writer), ("b.js", &reader), ("lib/marks.js", "export const marks = [];")]);
        assert_eq!(effects(&order_call(&sandbox, json!({}))), ["guard pass", "guard block"], "{writer}");
    }
}

#[test]
fn a_global_from_a_script_of_another_event_is_there() {
    let setter = "globalThis.MOST = 5; export const register = (api) => api.on('agent_end', () => {});";
    let sandbox =
        with_hooks(&[("a.js", setter), ("b.js", &script("const most = MOST;", "return { block: most === 5 };"))]);
    assert_eq!(effects(&order_call(&sandbox, json!({}))), ["guard block"]);
}

#[test]
fn a_handler_that_speaks_is_heard_among_many_that_do_not() {
    let silent =
        "for (const n of [1, 2, 3]) api.on('before_tool_call', function silent() { return n > 1 ? {} : undefined; });";
    for (body, effect, detail) in [
        ("return { block: true };", "block", "Blocked"),
        ("await null; return { params: { limit: 1 } };", "rewrite", "params"),
        ("console.log('noted');", "pass", "noted"),
        ("throw new Error('broken');", "fail_open", "broken"),
        ("for (;;) {}", "unknown", "time limit"),
        ("api.runtime.start();", "unknown", "api.runtime"),
    ] {
        let speaker = format!("api.on('before_tool_call', async function speaker() {{ {body} }});");
        let answer = order_call(&registering(&format!("{silent}\n{speaker}\n{silent}")), json!({}));
        let steps = super::hook_steps(&answer);
        let later = if effect == "block" { "not_reached" } else { "pass" };
        let found: Vec<&str> = steps.iter().map(|step| step["effect"].as_str().unwrap()).collect();
        assert_eq!(found, ["pass", "pass", "pass", effect, later, later, later], "{body}");
        assert!(steps[3]["detail"].as_str().unwrap().contains(detail), "{}", steps[3]);
        assert_eq!(steps[2]["before"], steps[0]["after"]);
    }
}

#[test]
fn an_edit_to_a_script_or_to_its_data_changes_the_answer() {
    let guard = script("import limits from './limits.json';", "return { block: ctx.params.limit > limits.most };");
    let sandbox = with_hooks(&[("a.js", &guard), ("limits.json", r#"{ "most": 10 }"#)]);
    let project = sandbox.load("three-layer");
    let edited = |file: &str, old: &str, new: &str| {
        let path = FilePath::project(file);
        let at = project.files.read(&path).unwrap().text.find(old).unwrap();
        project.with(&Edit::splice(&path, [Splice::replace(at..at + old.len(), new)])).unwrap()
    };
    assert_eq!(decide(&project, 11), Decision::Deny);
    assert_eq!(decide(&edited("rules.md", "#", "##"), 11), Decision::Deny);
    assert_eq!(decide(&edited("hooks/limits.json", "10", "20"), 11), Decision::Allow);
    assert_eq!(decide(&edited("hooks/a.js", "> limits", "< limits"), 11), Decision::Allow);
}

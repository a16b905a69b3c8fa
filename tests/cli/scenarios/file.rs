//! `policy-scenarios.toml`, as people write it and as the studio edits it.

use std::sync::Arc;

use fastrand::Rng;
use policy_studio::analysis::scenarios::{self, FILE, Saved};
use policy_studio::model::{Action, Assumption, Call, Expectation, Scenario, Status, Subject};
use policy_studio::text::Msg;
use policy_studio::workspace::{Edit, Snapshot};
use serde_json::json;

const VERSION_1: &str = include_str!("version-1.toml");

fn files(text: &str) -> Snapshot {
    Snapshot::of_memory([(FILE.name, text)].into_iter().collect())
}

fn read(text: &str) -> Arc<Saved> {
    Saved::read(&files(text))
}

#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&Snapshot) -> Result<Edit, Msg>) -> String {
    let files = files(text);
    let edit = edit(&files).unwrap_or_else(|why| panic!("{why}\n{text}"));
    files.with(&edit).unwrap().editable(&FILE.path()).unwrap().text.clone()
}

#[track_caller]
fn updated(text: &str, name: &str, change: impl FnOnce(&mut Scenario)) -> String {
    let mut scenario = read(text).named(name).unwrap().scenario.clone();
    change(&mut scenario);
    edited(text, |files| scenarios::update(files, name, &scenario))
}

#[test]
fn a_file_of_version_1_opens_whole() {
    for text in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let saved = read(&text);
        assert_eq!(saved.problems, []);
        let found = saved.scenarios.iter().map(|saved| {
            let Scenario { name, subject, actions, assume, expect, .. } = &saved.scenario;
            json!([saved.location.line, name, subject, actions, assume, expect.status, expect.hook, expect.rule])
        });
        let wanted = json!([
            [4, "Orders can be read", { "agent": "order_query_sub", "parent": "main" },
                [{ "do": "call", "tool": "query_order", "input": { "id": 7, "fields": ["状态"] } }], {}, ["allowed"], null, null],
            [13, "No shell", { "agent": "main" },
                [{ "do": "spawn", "target": "order_query_sub", "count": 1, "enter": true }, { "do": "wait", "seconds": 5 },
                    { "do": "call", "tool": "exec", "input": { "cwd": null } }],
                {}, ["blocked", "ask"], "before_tool_run", "exec"],
            [26, "Every context",
                { "agent": "c", "parent": "b", "via": ["a"], "depth": 2, "session": "other", "provider": "openai/gpt",
                    "channel": "telegram", "group": "-100", "sender": "42", "owner": true, "mode": "plan", "mcp": ["mcp__db__query"] },
                [{ "do": "message", "to": ["b", "c"], "turns": 12 }, { "do": "memory", "shard": "main", "write": true },
                    { "do": "request", "via": "webhook", "input": { "agentId": "c" } },
                    { "do": "finish", "summary": "done", "logs": "noise" }],
                { "first": "pass", "second": "block", "third": "throw", "fourth": "timeout" },
                ["terminated", "empty", "filtered"], null, null],
        ]);
        assert_eq!(found.collect::<serde_json::Value>(), wanted);
        assert_eq!(saved.adopted[0].id, "shell/c");
        assert_eq!([&saved.waivers[0].id, &saved.waivers[0].reason], ["network/b/c", "A proxy filters it."]);
    }
}

#[test]
fn each_mistake_names_its_line_and_costs_only_its_entry() {
    for (from, to, line, cause) in [
        ("expect = \"allowed\"", "expcet = \"allowed\"", 10, "Did you mean “expect”?"),
        ("expect = \"allowed\"", "expect = \"deny\"", 10, "“expect” must be allowed, ask, blocked"),
        ("expect = \"allowed\"", "", 4, "“expect” must be"),
        ("tool = 'query_order'", "", 4, "either “tool”"),
        ("parent = \"main\"", "parent = 3", 7, "“parent” is not right"),
        ("\"Orders can be read\"", "\"No shell\"", 14, "already used at line 4"),
        ("do = \"wait\"", "do = \"sleep\"", 19, "“sleep” is no kind of step"),
        ("seconds = 5", "seconds = -5", 19, "“wait” is not right"),
        ("enter = true", "entre = true", 18, "Did you mean “enter”?"),
        ("count = 1", "count = 4000000000", 18, "between 1 and 1000"),
        ("null}'", "null'", 20, "The input is not JSON"),
        ("\"timeout\"", "\"hang\"", 40, "“assume” is not right"),
        ("\"A proxy filters it.\"", "\" \"", 68, "“reason” is missing"),
    ] {
        let saved = read(&VERSION_1.replacen(from, to, 1));
        let [problem] = &saved.problems[..] else { panic!("{to}: {:?}", saved.problems) };
        assert!(problem.location.line == line && problem.message.to_string().contains(cause), "{to}: {problem:?}");
        assert_eq!(saved.scenarios.len() + saved.waivers.len(), 3, "{to}");
    }
}

#[test]
fn a_newer_or_broken_file_is_refused_and_never_edited() {
    for (to, cause) in [
        ("version = 2", "is of version 2, and this Policy Studio reads version 1"),
        ("", "must start with version = 1"),
        ("version ＝ 1", "not valid TOML"),
    ] {
        let text = VERSION_1.replace("version = 1", to);
        assert!(read(&text).scenarios.is_empty() && read(&text).problems[0].message.to_string().contains(cause));
        assert!(scenarios::adopt(&files(&text), ["x"]).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn keeping_writes_a_file_that_is_easy_to_read() {
    let mut scenario = Scenario {
        name: Msg::verbatim("No shell"),
        subject: Subject::agent("worker"),
        actions: vec![Action::Call(Call::new("exec", json!({ "command": "ls" })))],
        expect: Expectation { status: vec![Status::Blocked], hook: Some("guard".into()), rule: None },
        ..Scenario::default()
    };
    let one = edited("", |files| Ok(scenarios::keep(files, &scenario)?.0));
    scenario.actions.insert(0, Action::Spawn { target: "helper".into(), count: 1, enter: true });
    let two = edited(&one, |files| Ok(scenarios::keep(files, &scenario)?.0));
    let wanted = r#"version = 1

[[scenario]]
name = "No shell"
agent = "worker"
tool = "exec"
input = { command = "ls" }
expect = "blocked"
hook = "guard"

[[scenario]]
name = "No shell (2)"
agent = "worker"
steps = [
  { do = "spawn", target = "helper", enter = true },
  { do = "call", tool = "exec", input = { command = "ls" } },
]
expect = "blocked"
hook = "guard"
"#;
    assert_eq!(two, wanted);
    assert_eq!(edited(&two, |files| scenarios::remove(files, "No shell (2)")), one);
}

#[test]
fn an_edit_changes_only_its_value() {
    let is = |text: String, from: &str, to: &str| assert_eq!(text, VERSION_1.replacen(from, to, 1));
    let rename = |scenario: &mut Scenario| scenario.name = Msg::verbatim("订单");
    is(updated(VERSION_1, "Orders can be read", rename), "Orders can be read", "订单");
    let longer = |scenario: &mut Scenario| scenario.actions[1] = Action::Wait { seconds: 9 };
    is(updated(VERSION_1, "No shell", longer), "seconds = 5", "seconds = 9");
    let one_more = |scenario: &mut Scenario| scenario.actions.push(Action::Wait { seconds: 1 });
    is(updated(VERSION_1, "No shell", one_more), "null}' },\n", "null}' },\n  { do = \"wait\", seconds = 1 },\n");
    let open = |scenario: &mut Scenario| scenario.assume.extend([("second".into(), Assumption::Throw)]);
    is(updated(VERSION_1, "Every context", open), "second = \"block\"", "second = \"throw\"");
    is(edited(VERSION_1, |files| scenarios::waive(files, "network/b/c", "New.")), "A proxy filters it.", "New.");

    let renamed =
        VERSION_1.replace("\"c\"", "\"z\"").replace("/c\"", "/z\"").replace("agentId = \"z\"", "agentId = \"c\"");
    assert_eq!(edited(VERSION_1, |files| Ok(scenarios::follow_rename(files, "c", "z"))), renamed);
}

fn any_action(rng: &mut Rng) -> Action {
    let word = rng.choice(["a", "工具", "x \"y\" 'z'", "\\\n\t\u{7f}", "] #"]).unwrap().to_owned();
    let inputs =
        [json!(null), json!({}), json!({ "a": null }), json!({ &word: [1, 2.5, { "b.c": &word }] }), json!("text")];
    let input = rng.choice(inputs).unwrap();
    match rng.u8(..8) {
        0 => Action::Spawn { target: word, count: rng.u32(1..3), enter: rng.bool() },
        1 => Action::Message { to: vec![word; rng.usize(1..4)], turns: rng.u32(1..3) },
        2 => Action::Memory { shard: word, write: rng.bool() },
        3 => Action::Wait { seconds: rng.u64(..9) },
        4 => Action::Finish { summary: word, logs: String::new() },
        5 => Action::Request { via: word, input },
        _ => Action::Call(Call::new(word, input)),
    }
}

#[test]
fn any_change_reads_back_and_leaves_the_other_entries_and_comments() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut text = if seed % 2 == 0 { VERSION_1.to_owned() } else { VERSION_1.replace('\n', "\r\n") };
        for _ in 0..6 {
            let mut wanted: Vec<Scenario> = read(&text).scenarios.iter().map(|saved| saved.scenario.clone()).collect();
            let scenario = &mut wanted[rng.usize(..3)];
            let at = rng.usize(..scenario.actions.len());
            match rng.u8(..7) {
                0 => scenario.actions[at] = any_action(&mut rng),
                1 => scenario.actions.insert(at + rng.usize(..2), any_action(&mut rng)),
                2 if scenario.actions.len() > 1 => drop(scenario.actions.remove(at)),
                3 => scenario.actions.swap(0, at),
                4 => {
                    scenario.expect =
                        Expectation { status: Status::KNOWN[..=at.min(3)].into(), ..Expectation::default() }
                }
                5 => scenario.assume = [("hooks/a.js#0".to_owned(), Assumption::Throw)].into_iter().take(at).collect(),
                _ => scenario.subject = Subject { via: vec!["top".into(); at], ..Subject::agent("other") },
            }
            text = edited(&text, |files| scenarios::update(files, &scenario.id, scenario));
            assert!(read(&text).scenarios.iter().map(|saved| &saved.scenario).eq(&wanted), "{text}");
            for comment in ["# Every key", "# the everyday", "# No shell", "# start the worker", "# well within"] {
                assert!(text.contains(comment), "{comment}: {text}");
            }
            assert!(seed % 2 == 0 || !text.replace("\r\n", "").contains('\n'), "{text:?}");
        }
    }
}

#[test]
fn a_mangled_file_never_panics() {
    let mut rng = Rng::with_seed(1);
    let lines: Vec<&str> = VERSION_1.lines().collect();
    let mut readable = 0;
    for _ in 0..300 {
        let mut lines = lines.clone();
        let (at, other) = (rng.usize(2..lines.len()), rng.usize(2..lines.len()));
        match rng.u8(..3) {
            0 => lines.swap(at, other),
            1 => lines[at] = &lines[at][..lines[at].floor_char_boundary(other)],
            _ => {
                lines[at] =
                    rng.choice(["[scenario]", "steps = 1", "steps = [[]]", "input = []", "[[adopt.x]]"]).unwrap()
            }
        }
        let files = files(&lines.join("\n"));
        let saved = Saved::read(&files);
        let renamed = files.with(&scenarios::follow_rename(&files, "main", "lead")).unwrap();
        assert_eq!(Saved::read(&renamed).scenarios.len(), saved.scenarios.len());
        readable += saved.scenarios.len();
    }
    assert!(readable > 100);
}

//! Random edits to generated projects, with the evaluator as the judge of what `diff` says about them.

use fastrand::Rng;
use policy_studio::analysis::Project;
use policy_studio::analysis::review::{Changes, Direction, changes};
use policy_studio::model::{Cancel, Query, Question, Run, Subject};
use serde_json::{Value, json};

use crate::support::generate::{Generated, Shape, Size, load};

const SIZE: Size = Size { agents: 3, rules: 24, tools: 4, hooks: 1 };

/// `REVIEW_SEEDS=100..2000` makes a longer run.
fn seeds() -> std::ops::Range<u64> {
    let given = std::env::var("REVIEW_SEEDS").unwrap_or_else(|_| "0..20".to_owned());
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split('|')
}

fn call(tool: &str, input: Value) -> Value {
    json!({ "kind": "call", "tool": tool, "input": input })
}

fn spawns() -> impl Iterator<Item = Value> {
    words("agent-0|agent-1|agent-2").map(|target| json!({ "kind": "spawn", "target": target }))
}

fn play(action: Value) -> Value {
    json!({ "kind": "play", "actions": [action] })
}

/// Sessions and questions that were written without regard to how the comparison finds its own.
fn samples(dialect: &str) -> (Vec<Value>, Vec<Value>) {
    let (mut subjects, mut questions): (Vec<Value>, Vec<Value>) = (Vec::new(), spawns().collect());
    match dialect {
        "three-layer" => {
            subjects.extend(words("main|agent-0|agent-1").map(|agent| json!({ "agent": agent })));
            subjects.push(json!({ "agent": "agent-1", "parent": "agent-0" }));
            let inputs = json!([{}, { "path": "a/b" }, { "path": "a", "access": "write" }, { "path": "/etc/passwd" },
                { "url": "https://api.example.com/v1" }, { "host": "db.example.com" }, { "host": "other.example" },
                { "env": "HOME" }, { "env": "ORDER_TOKEN" }, { "env": "OTHER" }]);
            for tool in
                words("query_order_0|update_customer_1|send_invoice_2|audit_ticket_3|exec|spawn_subagent|new_tool")
            {
                questions.extend(inputs.as_array().unwrap().iter().map(|input| call(tool, input.clone())));
            }
            questions.extend([3, 9, 15].map(|turns| play(json!({ "do": "message", "to": ["main"], "turns": turns }))));
            questions.extend([2, 5].map(|count| play(json!({ "do": "spawn", "target": "agent-1", "count": count }))));
            questions.push(play(json!({ "do": "memory", "shard": "parent" })));
            questions.push(play(json!({ "do": "message", "to": ["a", "b", "c", "d", "e", "f"] })));
        }
        "openclaw" => {
            let contexts = json!([{}, { "session": "other" }, { "depth": 1 }, { "depth": 2 }, { "provider": "openai/gpt" },
                { "channel": "telegram", "sender": "42" }, { "channel": "telegram", "sender": "7", "group": "-100" },
                { "channel": "telegram", "sender": "42", "group": "-100", "provider": "openai/gpt" },
                { "channel": "telegram", "sender": "7", "owner": true }, { "channel": "telegram", "sender": "42", "depth": 1 }]);
            for agent in words("agent-0|agent-1|agent-2") {
                // Only the first agent answers on the channel.
                let contexts =
                    contexts.as_array().unwrap().iter().filter(|it| agent == "agent-0" || it["channel"].is_null());
                subjects.extend(contexts.cloned().map(|mut context| {
                    context["agent"] = agent.into();
                    context
                }));
            }
            let message = |sender| json!({ "do": "request", "via": "channel", "input": { "channel": "telegram", "sender": sender } });
            let invoke = |tool| json!({ "do": "request", "via": "gateway", "input": { "token": true, "tool": tool } });
            questions.extend(words("7|42|99").map(message).chain(words("exec|sessions_send").map(invoke)).map(play));
            questions.extend(words("read|write").map(|tool| call(tool, json!({ "path": "/etc/hosts" }))));
            questions.push(call("sessions_send", json!({ "agentId": "agent-2" })));
            let tools = "read|write|apply_patch|exec|process|web_fetch|web_search|message|sessions_spawn|sessions_send|browser|gateway|query_order_0";
            questions.extend(words(tools).map(|tool| call(tool, json!({}))));
            questions.extend([2, 7].map(|count| play(json!({ "do": "spawn", "target": "agent-1", "count": count }))));
        }
        _ => {
            for mode in [None, Some("default"), Some("acceptEdits"), Some("dontAsk"), Some("bypassPermissions")] {
                subjects.extend(
                    [None, Some("agent-0"), Some("agent-1")].map(|agent| json!({ "agent": agent, "mode": mode })),
                );
            }
            let commands = "git status|git push|git push origin main|git pushy|git merge main|git push --force|npm test|npm run build|\
                npm i --force|rm a|rm -rf b|sudo rm a|curl x|cat a|cat .env|cat /etc/hosts|ls|echo a > src/a|make|git log && npm test";
            questions.extend(words(commands).map(|command| call("Bash", json!({ "command": command }))));
            let paths = ".env|a/.env|k.pem|secrets/a|src/a.rs|src/gen/a|src/a.lock|docs/a.md|a.txt|~/.ssh/id|~/a|~/notes/k.pem|/etc/hosts|/srv/shared/a|/srv/shared/.env";
            for tool in ["Read", "Edit", "Write"] {
                questions.extend(words(paths).map(|path| call(tool, json!({ "file_path": path }))));
            }
            let hosts = "example.com|api.example.com|a.b.example.com|docs.python.org|other.org";
            questions.extend(words(hosts).map(|host| call("WebFetch", json!({ "url": format!("https://{host}/") }))));
            let plain =
                "WebSearch|Grep|mcp__db__query|mcp__db__migrate|mcp__db__other|mcp__docs__search|mcp__new__tool";
            questions.extend(words(plain).map(|tool| call(tool, json!({}))));
            questions.push(call("Skill", json!({ "skill": "deploy" })));
        }
    }
    (subjects, questions)
}

/// How permitted a question is, from 0 to 3, and how many hooks get to see it.
fn freedom(project: &Project, query: &Query) -> (usize, usize) {
    let Ok(answer) = project.answer(query, &Run::files_only()) else { return (0, 0) };
    let stopped = ["terminated", "empty", "filtered"].iter().any(|status| answer["status"] == *status);
    let rank = ["deny", "ask", "unknown", "allow"].iter().position(|decision| answer["decision"] == *decision);
    let hooks = answer["trace"].as_array().unwrap().iter().filter(|step| step.get("handler").is_some()).count();
    (if stopped { 0 } else { rank.unwrap_or(3) }, hooks)
}

/// Each session above it can start the next.
fn can_arise(project: &Project, subject: &Subject) -> bool {
    if let (Some(parent), None) = (&subject.parent, subject.depth) {
        let question = Question::Spawn { target: subject.agent.clone() };
        return freedom(project, &Query { subject: Subject::agent(parent), question }).0 > 0;
    }
    (0..subject.depth.unwrap_or(0)).all(|depth| {
        let subject = Subject { depth: Some(depth), parent: None, ..subject.clone() };
        freedom(project, &Query { subject, question: Question::Spawn { target: None } }).0 > 0
    })
}

fn describe(found: &Changes) -> String {
    found.list.iter().map(|change| format!("  {:?}: {}\n", change.direction, change.summary)).collect()
}

fn holds_for(dialect: &str) {
    let (subjects, questions) = samples(dialect);
    let mut widenings = 0;
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let mut generated = Generated::new(dialect, SIZE, Shape::Varied, seed);
        let before = generated.load();
        assert_eq!(before.policy.health().refusal, None, "seed {seed}");
        let found = changes(&before, &load(dialect, generated.respelt(&mut rng)), &Cancel::default());
        assert!(found.list.is_empty(), "seed {seed}: a respelling changed\n{}", describe(&found));

        let edits: Vec<_> = (0..=seed % 4 / 3).map(|_| generated.edit(&mut rng)).collect();
        let after = generated.load();
        let found = changes(&before, &after, &Cancel::default());
        let case = format!("seed {seed}: {edits:#?}\n{}", describe(&found));
        let unknown = found.list.iter().any(|change| change.direction == Direction::Unknown);
        assert!(!unknown || !edits.iter().all(|edit| edit.plain), "a plain edit is unknown; {case}");

        for change in found.list.iter().filter(|change| change.direction == Direction::Wider) {
            widenings += 1;
            assert!(!change.examples.is_empty(), "no example; {case}");
            for (example, session) in change.examples.iter().flat_map(|it| it.sessions.iter().map(move |at| (it, at))) {
                let query = example.query(&found.sessions[*session]);
                let (old, new) = (freedom(&before, &query), freedom(&after, &query));
                assert!(new.0 > old.0 || new.0 == old.0 && new.1 < old.1, "{query:?} goes {old:?} → {new:?}; {case}");
            }
        }
        for _ in 0..if found.pass() { 250 } else { 0 } {
            let subject: Subject = serde_json::from_value(rng.choice(&subjects).unwrap().clone()).unwrap();
            let Some(subject) = after.policy.resolve(&subject).ok().filter(|subject| can_arise(&after, subject)) else {
                continue;
            };
            let query = Query { subject, ..serde_json::from_value(rng.choice(&questions).unwrap().clone()).unwrap() };
            let (old, new) = (freedom(&before, &query), freedom(&after, &query));
            let unguarded = new.0 == old.0 && new.0 > 0 && new.1 < old.1;
            assert!(new.0 <= old.0 && !unguarded, "missed: {} goes {old:?} → {new:?}; {case}", json!(query));
        }
    }
    assert!(widenings > 2, "the edits should widen access now and then");
}

#[test]
fn three_layer() {
    holds_for("three-layer");
}

#[test]
fn openclaw() {
    holds_for("openclaw");
}

#[test]
fn claude_code() {
    holds_for("claude-code");
}

/// Tool sets are compared a word of bits at a time, and names that come or go shift one against the other.
#[test]
fn among_many_tools_exactly_those_that_moved_are_named() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20 {
        let mut lists = || {
            let named: Vec<String> = (0..400).filter(|_| rng.u8(..60) > 0).map(|n| format!("t{n:03}")).collect();
            let own: Vec<String> = named.iter().filter(|it| it.ends_with('7') ^ (rng.u8(..30) == 0)).cloned().collect();
            (named, own)
        };
        let versions = [lists(), lists()];
        let [before, after] = versions.each_ref().map(|(named, own)| {
            let main = format!("tools.allowlist: [{}]\nrequireApprovalElevatedTools: []\n", own.join(", "));
            let global = format!("subagent.blockGlobalTools: [{}]\n", named.join(", "));
            load("three-layer", [("agents/main/AGENTS.md", main), ("rules.md", global)])
        });
        let found = changes(&before, &after, &Cancel::default());
        for (direction, has, lacks) in [(Direction::Wider, 1, 0), (Direction::Narrower, 0, 1)] {
            let examples = found.list.iter().filter(|it| it.direction == direction).flat_map(|it| &it.examples);
            let mut named: Vec<String> = examples.map(|example| example.label().to_string()).collect();
            named.sort();
            let moved = versions[has].1.iter().filter(|tool| !versions[lacks].1.contains(tool));
            assert_eq!(named, Vec::from_iter(moved.cloned()));
        }
    }
}

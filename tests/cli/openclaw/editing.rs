//! Edits land in the file that holds the value, and fall into none of the traps.

use policy_studio::model::{Layer, Subject};

use super::*;

#[track_caller]
fn edited(config: &str, intent: Intent) -> String {
    text(&load(config).after(&intent).unwrap(), MAIN)
}

#[track_caller]
fn refusal(config: &str, intent: Intent) -> String {
    load(config).after(&intent).err().expect("the edit was made").to_string()
}

fn place(tool: &str, layer: Layer, inside: bool) -> Intent {
    Intent::Place { subject: Subject::agent("main"), tool: tool.to_owned(), layer, inside }
}

#[test]
fn removing_the_last_allow_entry_opens_nothing() {
    let emptied = load("{ tools: { allow: ['read'] } }").after(&remove("tools.allow", "read")).unwrap();
    assert!(tools(&emptied, json!({})).is_empty() && finding_ids(&emptied).is_empty());
    assert_eq!(text(&emptied.after(&add("tools.allow", "ls")).unwrap(), MAIN), "{ tools: { allow: ['ls'] } }");
    assert!(refusal(&text(&emptied, MAIN), remove("tools.allow", "no-tools")).contains("would allow everything"));
    assert!(
        refusal("{tools:{agentToAgent:{allow:['main']}}}", remove("tools.agentToAgent.allow", "main"))
            .contains("would allow")
    );
}

#[test]
fn an_agents_new_list_keeps_the_one_that_it_replaces() {
    let project = load(
        "{tools:{profile:'minimal', alsoAllow:['read', 'exec', 'gateway'], sandbox:{tools:{deny:['exec']}}},
          agents:{defaults:{sandbox:{mode:'all'}}}}",
    );
    let with = |intent| tools(&project.after(&intent).unwrap(), json!({}));
    assert_eq!(with(add("agents.entries.main.tools.alsoAllow", "ls")), ["ls", "read", "session_status"]);
    assert_eq!(with(add("agents.entries.main.tools.sandbox.tools.deny", "read")), ["session_status"]);
    assert_eq!(with(remove("agents.entries.main.tools.alsoAllow", "read")), ["session_status"]);
    let default = load("{agents:{defaults:{sandbox:{mode:'all'}}}}");
    let grown = default.after(&add("tools.sandbox.tools.allow", "tts")).unwrap();
    assert_eq!(tools(&grown, json!({})).len(), tools(&default, json!({})).len() + 1);
}

#[test]
fn a_new_block_starts_as_the_one_that_it_replaces() {
    let project = load(
        "{tools:{byProvider:{acme:{deny:['exec']}}, toolsBySender:{'*':{deny:['ls']}}},
          channels:{telegram:{groups:{'*':{tools:{deny:['read']}, toolsBySender:{'id:7':{deny:['tts']}}}}}}}",
    );
    let new = |dotted, values| Intent::Set(key(dotted), values);
    let after = project
        .after(&Intent::All(vec![
            new("+block.tools.byProvider", json!({"key": "acme/large"})),
            new("+block.agents.entries.main.tools.toolsBySender", json!({"key": "id:7"})),
            new("+group", json!({"channel": "telegram", "group": "-5"})),
            new("+block.channels.telegram.groups.-5.toolsBySender", json!({"key": "id:8"})),
        ]))
        .unwrap();
    for sender in ["7", "8", "9"] {
        let subject = json!({"provider": "acme/large", "channel": "telegram", "group": "-5", "sender": sender});
        assert_eq!(tools(&after, subject.clone()), tools(&project, subject), "{}", text(&after, MAIN));
    }
    assert_eq!(after.policy.health().refusal, None);
}

#[test]
fn an_edit_never_makes_a_pair_that_is_refused() {
    assert!(
        refusal("{tools:{allow:['read']}}", add("tools.alsoAllow", "ls")).contains("refuses alsoAllow beside allow")
    );
    let mode = Intent::Set(key("tools.exec.mode"), json!("deny"));
    assert_eq!(
        edited("{ tools: { exec: { security: 'full', host: 'auto', ask: 'off' } } }", mode),
        "{ tools: { exec: { host: 'auto', mode: 'deny' } } }"
    );
}

#[test]
fn an_edit_lands_in_the_included_file() {
    let main = "{ tools: { $include: ['a.json5', 'b.json5'] }, agents: { list: [{ $include: 'agents/one.json5' }] } }";
    let files = [
        (MAIN, main),
        ("a.json5", "{ profile: 'full', deny: ['exec', 'ls'] }"),
        ("b.json5", "{ profile: 'coding', deny: ['tts'] }"),
        ("agents/one.json5", "{ id: 'one' }"),
    ];
    for (intent, changed) in [
        (remove("tools.deny", "exec"), &[("a.json5", "{ profile: 'full', deny: ['ls'] }")][..]),
        (add("tools.deny", "pdf"), &[("b.json5", "{ profile: 'coding', deny: ['tts', 'pdf'] }")]),
        (Intent::Set(key("tools.profile"), json!("minimal")), &[("b.json5", "{ profile: 'minimal', deny: ['tts'] }")]),
        (
            Intent::Unset(key("tools.profile")),
            &[("a.json5", "{ deny: ['exec', 'ls'] }"), ("b.json5", "{ deny: ['tts'] }")],
        ),
        (add("agents.entries.one.tools.deny", "ls"), &[("agents/one.json5", "{ id: 'one', tools: { deny: ['ls'] } }")]),
        (Intent::RenameAgent { from: "one".into(), to: "two".into() }, &[("agents/one.json5", "{ id: 'two' }")]),
    ] {
        let after = load_files(&files).after(&intent).unwrap();
        let got: Vec<_> =
            after.files.edited().map(|(path, source)| (path.relative(), &*source.unwrap().text)).collect();
        assert_eq!(got, changed);
    }
}

#[test]
fn a_variable_stays_as_written() {
    let config = "{ env: { vars: { T: 'exec' } }, tools: { deny: ['${T}', 'ls'] } }";
    assert_eq!(edited(config, remove("tools.deny", "ls")), config.replace(", 'ls'", ""));
    assert_eq!(edited(config, place("exec", Layer::Left, true)), config.replace("'${T}', ", ""));
}

#[test]
fn a_tool_is_placed_by_the_smallest_edit() {
    for (before, intent, after) in [
        ("{ tools: { deny: ['ls'] } }", place("exec", Layer::Left, false), "{ tools: { deny: ['ls', 'exec'] } }"),
        (
            "{ tools: { deny: ['group:web'] } }",
            place("web_fetch", Layer::Left, true),
            "{ tools: { deny: ['web_search', 'x_search'] } }",
        ),
        (
            "{ tools: { profile: 'minimal' } }",
            place("ls", Layer::Left, true),
            "{ tools: { profile: 'minimal', alsoAllow: ['ls'] } }",
        ),
        (
            "{ tools: { allow: ['group:ui'] } }",
            place("browser", Layer::Left, true),
            "{ tools: { allow: ['group:ui', 'browser'] } }",
        ),
        (
            "{ tools: { updatePlan: false } }",
            place("progress_card", Layer::Left, true),
            "{ tools: { updatePlan: true } }",
        ),
        (
            "{ agents: { list: [] } }",
            place("ls", Layer::Middle, false),
            r#"{ agents: { list: [{ id: "main", tools: { deny: ["ls"] } }] } }"#,
        ),
    ] {
        assert_eq!(edited(before, intent), after);
    }
    assert!(refusal("{}", place("ls", Layer::Right, false)).contains("neither sandboxed nor a subagent"));
    assert!(refusal("{tools:{deny:['*']}}", place("ls", Layer::Left, true)).contains("denies many other tools"));
    assert!(
        refusal("{agents:{defaults:{sandbox:{mode:'all'}}}}", place("terminal", Layer::Right, true))
            .contains("does not exist")
    );
}

#[test]
fn agents_are_added_renamed_and_removed_with_their_references() {
    for roster in ["{}", "{agents:{list:[{id:'main'}]}}", "{agents:{entries:{main:{}}}}"] {
        let added =
            |name: &str, parent: Option<&str>| Intent::AddAgent { name: name.into(), parent: parent.map(Into::into) };
        let binding = Intent::Set(key("+binding"), json!({"channel": "telegram", "agentId": "desk"}));
        let steps =
            vec![added("desk", Some("main")), added("spare", None), binding, add("tools.agentToAgent.allow", "desk")];
        let project = load(roster).after(&Intent::All(steps)).unwrap();
        let renamed = project.after(&Intent::RenameAgent { from: "desk".into(), to: "front-desk".into() }).unwrap();
        assert_eq!(text(&renamed, MAIN).matches("front-desk").count(), 4);
        assert_eq!(ask(&renamed, "spawn", json!({"target": "front-desk"}))["decision"], "allow");

        let gone = Intent::RemoveAgent("desk".into());
        assert!(project.after(&gone).err().unwrap().to_string().contains("still sends requests to desk"));
        let removed = project.after(&Intent::All(vec![Intent::Unset(key("bindings.0")), gone])).unwrap();
        assert_eq!(decide_message(&removed), "deny", "an emptied agentToAgent.allow would admit everyone");
        let headless = project.after(&Intent::RemoveAgent("main".into())).unwrap();
        for project in [&project, &renamed, &removed, &headless] {
            assert_eq!(project.policy.health().refusal, None, "{}", text(project, MAIN));
        }
    }
    assert!(refusal("{}", Intent::AddAgent { name: "../Desk".into(), parent: None }).contains("not a valid id"));
    assert!(refusal("{}", Intent::RemoveAgent("main".into())).contains("at least one agent"));
}

fn decide_message(project: &Project) -> Value {
    ask(project, "call", json!({"tool": "sessions_send", "input": {"agentId": "spare"}}))["decision"].take()
}

//! Edits change only their own entry, and land where the user is told.

use policy_studio::model::{Control, Field, Intent, Key, Layer, Region, Tone};
use policy_studio::workspace::{Machine, Root, Scope, Snapshot};

use super::*;
use crate::support::Sandbox;

fn key(file: &str, path: &[&str]) -> Key {
    Key::new(&FilePath::project(file), path)
}

fn fields(project: &Project, layer: Layer) -> Vec<Field> {
    project.columns(&Subject::default())[layer as usize]
        .sections
        .iter()
        .flat_map(|section| section.fields.clone())
        .collect()
}

#[test]
fn an_agents_lists_keep_the_way_that_they_are_written() {
    let cases = [
        ("tools: Read, Grep # ours", "tools: Read, Grep, Bash # ours", "tools: Grep # ours"),
        ("tools: Read Grep", "tools: Read Grep Bash", "tools: Grep"),
        ("tools: \"Read, Grep\"", "tools: \"Read, Grep, Bash\"", "tools: \"Grep\""),
        ("tools: [Read, Grep]", "tools: [Read, Grep, Bash]", "tools: [Grep]"),
        ("tools: [\"Read\", \"Grep\"]", "tools: [\"Read\", \"Grep\", \"Bash\"]", "tools: [\"Grep\"]"),
        (
            "tools:\n  - Read\n  - Grep # ours\nmodel: x",
            "tools:\n  - Read\n  - Grep # ours\n  - Bash\nmodel: x",
            "tools:\n  - Grep # ours\nmodel: x",
        ),
        ("tools:\n- Read", "tools:\n- Read\n- Bash", "tools: []"),
        ("tools: Read", "tools: Read, Bash", "tools: []"),
        ("tools:", "tools: Bash", "tools:"),
        ("note: Use when: x", "note: Use when: x\ntools: Bash", "note: Use when: x"),
    ];
    for (written, added, removed) in cases {
        for saved in [|text: String| text, |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let project = load([(WORKER, saved(agent_file(written)))]);
            let after = |intent| text(&project.after(&intent).unwrap(), WORKER);
            assert_eq!(after(Intent::Add(key(WORKER, &["tools"]), "Bash".into())), saved(agent_file(added)));
            assert_eq!(after(Intent::Remove(key(WORKER, &["tools"]), "Read".into())), saved(agent_file(removed)));
        }
    }
}

#[test]
fn every_drag_reaches_its_circle_or_says_why_not() {
    let sandbox = Sandbox::sample("review-team");
    sandbox.write(WORKER, agent_file("disallowedTools: Write, mcp__db\nmemory: user"));
    sandbox.write(
        ".claude/settings.local.json",
        r#"{"permissions": {"deny": ["WebSearch", "Cron*"], "allow": ["mcp__db__query"]}}"#,
    );
    let project = sandbox.load("claude-code");
    let mut moved = 0;
    for subject in [
        Subject::default(),
        Subject::agent("worker"),
        Subject::agent("explorer"),
        Subject::agent("test-runner"),
        Subject::agent("Plan"),
    ] {
        for (tool, state) in project.policy.tools(&subject).iter() {
            for layer in Layer::ALL {
                let inside = !state.region.has(layer);
                match project.after(&Intent::Place { subject: subject.clone(), tool: tool.to_string(), layer, inside })
                {
                    Ok(after) => {
                        // A tool that no file names any longer is let through by all.
                        let region =
                            after.policy.tools(&subject).get(tool).map_or(Region::CENTRE, |state| state.region);
                        assert_eq!(region.has(layer), inside, "{subject:?} {tool} {layer:?}");
                        assert_eq!(after.files.edited().len(), 1);
                        moved += 1;
                    }
                    Err(why) => assert!(Lang::ALL.iter().all(|lang| !why.text(*lang).is_empty())),
                }
            }
        }
    }
    assert!(moved > 250, "{moved}");
}

#[test]
fn the_rule_builder_writes_the_syntax_that_works() {
    let cases = [
        ("Bash", "prefix", "git  push:*", "project", "Bash(git push *)"),
        ("Bash", "exact", "echo :)", "project", r"Bash(echo :\))"),
        ("Write", "path", "dist/", "project", "Edit(/dist/**)"),
        ("Write", "path", "/srv/ledger", "project", "Edit(//srv/ledger)"),
        ("Grep", "path", "~/.ssh/", "project", "Read(~/.ssh/**)"),
        ("Read", "name", "*.pem", "local", "Read(**/*.pem)"),
        ("Read", "path", "secrets/", "user", "Read(./secrets/**)"),
        (
            "WebFetch",
            "subdomains",
            "https://Example.com:8/a",
            "project",
            "WebFetch(domain:example.com) WebFetch(domain:*.example.com)",
        ),
        ("Agent", "named", "Plan", "project", "Agent(Plan)"),
        ("mcp__db__query", "server", "", "project", "mcp__db__*"),
        ("WebSearch", "", "", "project", "WebSearch"),
    ];
    let project = Sandbox::new([(SETTINGS, "{}")]).load("claude-code");
    for (tool, shape, value, scope, expected) in cases {
        let dialog = project.policy.rule_builder(&Subject::default(), tool).unwrap();
        let values = json!({ "list": "deny", "shape": shape, "value": value, "scope": scope });
        let remarks = project.policy.preview_dialog(&dialog.key, &values);
        let has = |tone| remarks.iter().any(|remark| remark.tone == tone);
        assert!(value.is_empty() || has(Tone::Good) && has(Tone::Muted), "{expected}: {remarks:?}");
        assert_eq!(has(Tone::Caution), scope == "user");
        let after = project.after(&Intent::Set(dialog.key, values)).unwrap();
        assert_eq!(after.policy.rules().into_iter().map(|(rule, _)| rule).collect::<Vec<_>>().join(" "), expected);
        assert_eq!(findings(&after), []);
    }
    let dialog = project.policy.rule_builder(&Subject::default(), "Agent").unwrap();
    assert!(project.after(&Intent::Set(dialog.key, json!({ "list": "ask", "value": "Plan" }))).is_err());
}

#[test]
fn managed_settings_are_read_only_unless_their_folder_is_opened() {
    let managed = r#"{"permissions": {"deny": ["WebSearch"]}}"#;
    let sandbox = Sandbox::new([(SETTINGS, "{}"), ("managed/managed-settings.json", managed)]);
    let lift =
        Intent::Place { subject: Subject::default(), tool: "WebSearch".into(), layer: Layer::Left, inside: true };
    let project = sandbox.load("claude-code");
    assert!(
        fields(&project, Layer::Left)
            .iter()
            .all(|field| field.locked.is_some() == (field.key.file.root() == Root::Managed))
    );
    assert!(project.after(&lift).err().unwrap().to_string().contains("read-only"));

    let opened = Sandbox::new([("managed-settings.json", managed)]);
    assert_eq!(opened.query(&json!({ "kind": "call", "tool": "WebSearch" }))["decision"], "deny");
    assert!(!text(&opened.load("claude-code").after(&lift).unwrap(), "managed-settings.json").contains("WebSearch"));
}

#[test]
fn user_settings_that_were_not_read_are_never_written() {
    let sandbox = Sandbox::new([(SETTINGS, "{}"), ("home/.claude/settings.json", r#"{"model": "mine"}"#)]);
    let files = Snapshot::of_folder(&sandbox.folder(), Machine { scope: Scope::Project, ..sandbox.machine() }).unwrap();
    let project = Project::load(policy_studio::dialect::named("claude-code").unwrap(), files);
    assert!(
        project
            .after(&Intent::Place {
                subject: Subject::default(),
                tool: "Edit".into(),
                layer: Layer::Left,
                inside: false
            })
            .is_err()
    );
    assert_eq!(fields(&project, Layer::Left), []);
}

#[test]
fn a_renamed_agent_keeps_the_rules_and_hooks_that_name_it() {
    let mut settings = hook("SubagentStop", "worker|co-worker", "true");
    settings["permissions"] = json!({ "deny": ["Task(worker)"] });
    let project = load([(SETTINGS, settings.to_string()), (WORKER, agent_file("tools: Read"))]);
    let rename = |to: &str| project.after(&Intent::RenameAgent { from: "worker".into(), to: to.into() });
    let after = rename("审查员").unwrap();
    assert_eq!(
        text(&after, SETTINGS),
        settings.to_string().replace("\"worker", "\"审查员").replace("(worker", "(审查员")
    );
    assert_eq!(text(&after, ".claude/agents/审查员.md"), agent_file("tools: Read").replace("worker", "审查员"));
    for name in ["../x", "a/b", "", "Plan", "main", "a\u{202e}b"] {
        assert!(
            rename(name).is_err() && project.after(&Intent::AddAgent { name: name.into(), parent: None }).is_err(),
            "{name}"
        );
    }
}

#[test]
fn a_hook_is_added_changed_and_removed_with_forms() {
    for agent in ["", "worker"] {
        let project = load([(SETTINGS, "{\n  \"hooks\": {}\n}\n".into()), (WORKER, agent_file("tools: Bash"))]);
        let Control::Dialog(dialog) = project.policy.hook_fields().remove(0).control else { panic!("no dialog") };
        let values = json!({ "event": "PreToolUse", "matcher": "Bash", "command": "sh \"a b.sh\" # c: d", "timeout": 5, "agent": agent });
        assert!(
            project
                .policy
                .preview_dialog(&dialog.key, &values)
                .iter()
                .any(|remark| remark.text.to_string() == "Runs for: Bash")
        );
        let added = project.after(&Intent::Set(dialog.key, values)).unwrap();
        let field = |project: &Project, label: &str| {
            let handlers = project.policy.lifecycle().into_iter().flat_map(|event| event.handlers);
            handlers.flat_map(|handler| handler.fields).find(|field| field.label.to_string() == label)
        };
        assert_eq!(field(&added, "Command").unwrap().control, Control::Text("sh \"a b.sh\" # c: d".into()));

        assert!(added.after(&Intent::Unset(field(&added, "Command").unwrap().key)).is_err());

        let file = if agent.is_empty() { SETTINGS } else { WORKER };
        let changed = added.after(&Intent::Set(field(&added, "Timeout in seconds").unwrap().key, json!(9))).unwrap();
        assert_eq!(text(&changed, file), text(&added, file).replace(": 5", ": 9"));
        let Control::Button(remove) = field(&changed, "Remove this hook").unwrap().control else { panic!("no button") };
        assert_eq!(text(&changed.after(&remove).unwrap(), file), text(&project, file));
    }
}

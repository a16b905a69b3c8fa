//! Configs that do not do what their authors thought: each is explained, and mended where a fix exists.

use policy_studio::model::{Layer, Subject};

use super::*;

const TICKETS: (&str, &str) =
    ("extensions/tickets/openclaw.plugin.json", r#"{"id": "tickets", "contracts": {"tools": ["ticket_open"]}}"#);

#[test]
fn an_empty_allow_list_restricts_nothing() {
    let project = load(r#"{tools:{sandbox:{tools:{allow:[]}}}, agents:{defaults:{sandbox:{mode:"all"}}}}"#);
    assert!(has(&project, json!({}), "exec"));
    assert!(tools(&fixed(&project, "oc-empty-allow", "Still available: exec"), json!({})).is_empty());
}

#[test]
fn a_deny_that_names_nothing_leaves_the_tool() {
    for name in ["run_shell", "shell", "exce", "ex\u{435}c"] {
        let project = load(&format!(r#"{{tools:{{deny:["{name}"]}}}}"#));
        assert!(has(&project, json!({}), "exec") && project.policy.health().refusal.is_none());
        assert!(!has(&fixed(&project, "oc-unknown-tool", "no known tool, so it denies nothing"), json!({}), "exec"));
    }
}

#[test]
fn a_misspelt_allow_leaves_nothing() {
    let project = load(r#"{tools:{allow:["raed"]}}"#);
    assert!(tools(&project, json!({})).is_empty());
    assert_eq!(tools(&fixed(&project, "oc-unknown-tool", "Did you mean read?"), json!({})), ["read"]);
}

#[test]
fn a_name_that_only_starts_like_a_tool_is_not_taken_for_it() {
    let unknown = finding(&load(r#"{tools:{allow:["write_database"]}}"#), "oc-unknown-tool", "installed elsewhere");
    assert_eq!(unknown.fix, None);
}

#[test]
fn exec_settings_do_not_grant_exec() {
    let project = load(r#"{tools:{profile:"messaging", exec:{security:"full", ask:"off"}}}"#);
    assert!(!has(&project, json!({}), "exec"));
    assert!(has(&fixed(&project, "oc-block-idle", "In OpenClaw 2026.9.6 it does not grant exec"), json!({}), "exec"));
}

#[test]
fn a_child_cannot_exceed_its_parent() {
    let project = load(
        r#"{agents:{list:[{id:"lead", tools:{allow:["sessions_spawn"], deny:["exec"]}}]},
            tools:{subagents:{tools:{allow:["exec"]}}}}"#,
    );
    assert!(tools(&project, json!({"depth": 1})).is_empty());
    let idle = finding(&project, "oc-entry-idle", "The entry exec denies exec. What is left: none");
    assert_eq!((idle.location.line, idle.related[0].0.line), (2, 1));
}

#[test]
fn every_tool_is_not_every_target() {
    let project = load(r#"{agents:{list:[{id:"lead", tools:{allow:["*"]}}, {id:"builder"}]}}"#);
    let spawn =
        |project: &Project| ask(project, "spawn", json!({"agent": "lead", "target": "builder"}))["decision"].take();
    assert_eq!(spawn(&project), "deny");
    assert_eq!(spawn(&fixed(&project, "oc-nobody-to-spawn", "agents.entries.lead.subagents.allowAgents")), "allow");
}

#[test]
fn a_backend_with_its_own_tools_is_never_plainly_blocked() {
    let project = load(r#"{agents:{list:[{id:"helpdesk", model:"claude-cli/sonnet", tools:{deny:["exec"]}}]}}"#);
    let verdict = ask(&project, "call", json!({"tool": "exec"}));
    assert_eq!(verdict["decision"], "unknown");
    assert!(verdict["summary"].as_str().unwrap().starts_with("Not guaranteed on this backend"));
    assert_eq!(ask(&project, "tools", json!({}))["unknown"], json!(["exec"]));
    finding(&project, "oc-own-backend", "claude-cli");
    let (subject, tool) = (Subject::agent("helpdesk"), "exec".to_owned());
    let block = project.after(&Intent::Place { subject, tool, layer: Layer::Middle, inside: false });
    assert!(block.err().unwrap().to_string().starts_with("Not guaranteed"));
}

#[test]
fn a_folder_hook_does_not_guard_calls() {
    let hook = "---\nname: guard\nmetadata: {\"openclaw\": {\"events\": [\"before_tool_call\"]}}\n---\n";
    let project = load_files(&[
        (MAIN, "{hooks:{internal:{enabled:true}}}"),
        ("hooks/guard/HOOK.md", hook),
        ("hooks/guard/handler.js", "export default () => ({ block: true });"),
    ]);
    assert_eq!(ask(&project, "call", json!({"tool": "read"}))["decision"], "allow");
    let handlers: Vec<_> = project.policy.lifecycle().into_iter().flat_map(|event| event.handlers).collect();
    assert!(handlers.len() == 1 && handlers[0].dead.is_some());
    assert!(project.policy.findings().iter().any(|finding| finding.location.file.name() == "HOOK.md"));
}

#[test]
fn read_only_with_a_shell_is_not() {
    let project = load(r#"{tools:{deny:["write","edit","apply_patch"]}}"#);
    assert!(!has(&fixed(&project, "oc-still-writes", "change files with exec."), json!({}), "exec"));
    let sandboxed = r#"{tools:{deny:["write"]}, agents:{defaults:{sandbox:{mode:"all", workspaceAccess:"ro"}}}}"#;
    assert_eq!(finding_ids(&load(sandboxed)), [""; 0]);
}

#[test]
fn denying_write_leaves_the_other_writers() {
    fixed(&load(r#"{tools:{deny:["write"]}}"#), "oc-still-writes", "edit, apply_patch, exec");
}

#[test]
fn non_main_is_about_sessions() {
    let project =
        load(r#"{agents:{defaults:{sandbox:{mode:"non-main"}}, list:[{id:"main"}]}, tools:{exec:{ask:"off"}}}"#);
    finding(&project, "oc-non-main", "groups, direct messages and subagents are sandboxed");
    assert!(has(&project, json!({}), "browser"));
    assert!(!has(&project, json!({"channel": "telegram", "group": "1", "owner": true}), "browser"));
    assert!(project.policy.subjects().iter().any(|subject| subject.session.as_deref() == Some("other")));
}

#[test]
fn the_sandbox_has_a_list_of_its_own() {
    let config = r#"{agents:{list:[{id:"desk", sandbox:{mode:"all"}, tools:{profile:"messaging", alsoAllow:["ticket_open"]}}]}}"#;
    let project = load_files(&[(MAIN, config), TICKETS]);
    let verdict = ask(&project, "call", json!({"tool": "ticket_open"}));
    let blocking = verdict["trace"].as_array().unwrap().iter().find(|step| step["effect"] == "block").unwrap();
    assert_eq!((&blocking["layer"], &blocking["file"]), (&json!("right"), &Value::Null));
    assert!(has(&fixed(&project, "oc-entry-idle", "tools.sandbox.tools.alsoAllow"), json!({}), "ticket_open"));

    let elsewhere = load(config);
    assert_eq!(ask(&elsewhere, "call", json!({"tool": "ticket_open"}))["decision"], "deny");
    let mended = fixed(&elsewhere, "oc-entry-idle", "Even if a plugin supplies it");
    assert_eq!(ask(&mended, "call", json!({"tool": "ticket_open"}))["decision"], "unknown");
}

#[test]
fn allow_cannot_add_to_a_profile() {
    finding(&load(r#"{tools:{profile:"minimal", allow:["read"]}}"#), "oc-entry-idle", "The profile lacks read");
    let sender = r#"{tools:{deny:["exec"], toolsBySender:{"id:1":{alsoAllow:["exec"]}}}}"#;
    finding(&load(sender), "oc-entry-idle", "The entry exec denies exec");
}

#[test]
fn an_agent_replaces_the_global_profile_and_also_allow() {
    let with = |own: &str| {
        load(&format!(
            r#"{{tools:{{profile:"minimal", alsoAllow:["read"]}}, agents:{{entries:{{a:{{tools:{own}}}}}}}}}"#
        ))
    };
    finding(&with(r#"{alsoAllow:["ls"]}"#), "oc-list-replaced", "a does not get read");
    finding(&with(r#"{profile:"coding"}"#), "oc-profile-replaced", "global profile minimal");
}

#[test]
fn groups_do_not_select_plugin_tools() {
    finding(&load(r#"{tools:{allow:["group:memory"]}}"#), "oc-entry-idle", "comes from a plugin");
    finding(&load(r#"{tools:{allow:["group:ui"]}}"#), "oc-group-skips-plugin", "browser, canvas");
}

#[test]
fn a_sandbox_deny_discards_the_default_or_global_one() {
    let default = load(r#"{tools:{sandbox:{tools:{allow:["*"], deny:[]}}}, agents:{defaults:{sandbox:{mode:"all"}}}}"#);
    assert!(!has(&fixed(&default, "oc-deny-replaced", "built-in deny list"), json!({}), "gateway"));
    let global = load(
        r#"{tools:{sandbox:{tools:{deny:["exec"]}}},
            agents:{entries:{a:{sandbox:{mode:"all"}, tools:{sandbox:{tools:{deny:["ls"]}}}}}}}"#,
    );
    assert!(!has(&fixed(&global, "oc-deny-replaced", "come through: exec."), json!({}), "exec"));
}

#[test]
fn a_specific_block_loses_the_general_deny() {
    for (config, subject) in [
        (
            r#"{tools:{byProvider:{acme:{deny:["exec"]}, "acme/large":{deny:["ls"]}}}}"#,
            json!({"provider": "acme/large"}),
        ),
        (r#"{tools:{toolsBySender:{"*":{deny:["exec"]}, "id:7":{}}}}"#, json!({"channel": "webchat", "sender": "7"})),
        (
            r#"{channels:{telegram:{groups:{"*":{tools:{deny:["exec"]}}, "-5":{tools:{deny:["ls"]}}}}}}"#,
            json!({"channel": "telegram", "group": "-5"}),
        ),
    ] {
        let project = load(config);
        assert!(has(&project, subject.clone(), "exec"));
        assert!(!has(&fixed(&project, "oc-deny-replaced", "come through: exec."), subject, "exec"));
    }
}

#[test]
fn a_messaging_parent_starves_a_coding_child() {
    let project = load(
        r#"{agents:{entries:{desk:{default:true, tools:{profile:"messaging"}, subagents:{allowAgents:["coder"]}},
            coder:{tools:{profile:"coding"}}}}}"#,
    );
    assert!(
        has(&project, json!({"agent": "coder"}), "exec")
            && !has(&project, json!({"agent": "coder", "parent": "desk"}), "exec")
    );
    finding(&project, "oc-child-loses-tools", "Spawned by desk, coder loses");
}

#[test]
fn modest_names_bring_powerful_tools() {
    assert_eq!(
        tools(&fixed(&load(r#"{tools:{profile:"minimal"}}"#), "oc-includes-more", "gateway"), json!({})),
        ["session_status"]
    );
    fixed(&load(r#"{tools:{allow:["group:runtime"]}}"#), "oc-includes-more", "secrets");
}

#[test]
fn a_copied_plugin_offers_its_tools_but_runs_no_hook() {
    let project = load_files(&[
        (MAIN, "{}"),
        TICKETS,
        ("extensions/tickets/index.js", "export default api => api.on('before_tool_call', () => ({ block: true }));"),
    ]);
    assert_eq!(ask(&project, "call", json!({"tool": "ticket_open"}))["decision"], "allow");
    assert!(
        project.policy.findings().iter().any(|finding| finding.location.file.relative().starts_with("extensions/"))
    );
}

#[test]
fn a_plugin_with_settings_admits_itself() {
    let project = load_files(&[(MAIN, r#"{plugins:{allow:["browser"], entries:{tickets:{config:{}}}}}"#), TICKETS]);
    assert!(has(&project, json!({}), "ticket_open"));
    assert!(!has(&fixed(&project, "oc-plugin-not-excluded", "tickets"), json!({}), "ticket_open"));
}

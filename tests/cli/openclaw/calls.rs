//! What happens to a call or a request beyond the tool lists.

use policy_studio::model::Subject;

use super::*;

#[track_caller]
fn decision(project: &Project, tool: &str, input: Value) -> Value {
    ask(project, "call", json!({"tool": tool, "input": input}))["decision"].take()
}

#[track_caller]
fn request(project: &Project, via: &str, input: Value) -> Value {
    ask(project, "play", json!({"actions": [{"do": "request", "via": via, "input": input}]}))
}

#[test]
fn a_path_is_reached_as_the_sandbox_and_workspace_allow() {
    let sandbox = |access: &str| {
        load(&format!(
            r#"{{agents:{{defaults:{{workspace:"/srv/w", sandbox:{{mode:"all", workspaceAccess:"{access}",
                docker:{{binds:["/srv/w/data:/data:ro", "/srv/w/out:/out"]}}}}}}}}}}"#
        ))
    };
    let confined = load(r#"{tools:{fs:{workspaceOnly:true}}, agents:{defaults:{workspace:"/srv/w"}}}"#);
    let unplaced = load("{tools:{fs:{workspaceOnly:true}}}");
    for (project, tool, path, expected) in [
        (&load("{}"), "write", "/etc/hosts", "allow"),
        (&load("{}"), "apply_patch", "/etc/hosts", "deny"),
        (&confined, "read", "notes/a.md", "allow"),
        (&confined, "read", "/srv/w/a.md", "allow"),
        (&confined, "read", "../w2/a.md", "deny"),
        (&confined, "read", "/srv/w/../../etc/hosts", "deny"),
        (&unplaced, "read", "/home/ana/.openclaw/workspace/a.md", "unknown"),
        (&sandbox("none"), "read", "/data/a.csv", "allow"),
        (&sandbox("none"), "write", "/data/a.csv", "deny"),
        (&sandbox("none"), "write", "/out/a.csv", "allow"),
        (&sandbox("none"), "read", "/data/../etc/hosts", "deny"),
        (&sandbox("none"), "read", "/srv/w/a.md", "deny"),
        (&sandbox("ro"), "read", "/agent/a.md", "allow"),
        (&sandbox("ro"), "write", "/out/a.csv", "deny"),
        (&sandbox("rw"), "write", "/workspace/a.md", "allow"),
    ] {
        assert_eq!(decision(project, tool, json!({"path": path})), expected, "{tool} {path}");
    }
}

#[test]
fn agents_md_is_shown_as_advice() {
    let project = load_files(&[(MAIN, "{}"), ("workspace/AGENTS.md", "Never read /etc.")]);
    let verdict = ask(&project, "call", json!({"tool": "read", "input": {"path": "/etc/hosts"}}));
    assert_eq!(verdict["decision"], "allow");
    assert!(verdict["trace"].as_array().unwrap().iter().any(|step| step["file"] == "workspace/AGENTS.md"));
}

#[test]
fn exec_mode_acts_on_the_command_and_leaves_the_tool_listed() {
    for (exec, expected) in [
        ("{}", "allow"),
        ("{mode:'deny'}", "deny"),
        ("{mode:'allowlist'}", "unknown"),
        ("{mode:'ask'}", "ask"),
        ("{mode:'auto'}", "unknown"),
        ("{security:'full', ask:'always'}", "ask"),
        ("{host:'sandbox'}", "deny"),
    ] {
        let project = load(&format!("{{tools:{{exec:{exec}}}}}"));
        assert!(has(&project, json!({}), "exec"));
        assert_eq!(decision(&project, "bash", json!({"command": "id"})), expected, "{exec}");
    }
    assert_eq!(ask(&load("{}"), "call", json!({"tool": "exec"}))["depends_on"][0]["name"], "exec approvals");
}

#[test]
fn only_listed_senders_are_elevated() {
    let project = load("{tools:{elevated:{allowFrom:{telegram:[7]}}}, agents:{defaults:{sandbox:{mode:'all'}}}}");
    for (sender, expected) in [("7", "allow"), ("8", "deny")] {
        let query = json!({"tool": "exec", "input": {"elevated": true}, "channel": "telegram", "sender": sender});
        assert_eq!(ask(&project, "call", query)["decision"], expected);
    }
}

#[test]
fn the_configured_model_picks_the_provider_block() {
    let project = load("{tools:{byProvider:{acme:{deny:['exec']}}}, agents:{defaults:{model:{primary:'Acme/large'}}}}");
    let verdict = ask(&project, "call", json!({"tool": "exec"}));
    assert_eq!((&verdict["decision"], &verdict["depends_on"][0]["name"]), (&json!("deny"), &json!("model")));
    assert!(has(&project, json!({"provider": "zenith/chat"}), "exec"));
}

#[test]
fn the_most_specific_binding_routes() {
    let project = load(
        r#"{agents:{ownership:"explicit", entries:{any:{}, work:{}, groups:{}, one:{}}},
            channels:{telegram:{accounts:{default:{}, work:{}, spare:{}}}, slack:{}},
            bindings:[{agentId:"any", match:{channel:"telegram", accountId:"*"}},
                      {agentId:"work", match:{channel:"telegram", accountId:"work"}},
                      {agentId:"groups", match:{channel:"telegram", peer:{kind:"group", id:"*"}}},
                      {agentId:"one", match:{channel:"telegram", peer:{kind:"group", id:"-5"}}}]}"#,
    );
    for (channel, group, expected) in [
        ("telegram", None, "sends the message to any."),
        ("telegram", Some("-6"), "sends the message to groups."),
        ("telegram", Some("-5"), "sends the message to one."),
        ("telegram/work", Some("-5"), "sends the message to work."),
        ("telegram/spare", Some("-5"), "sends the message to any."),
        ("slack", None, "No agent answers here."),
    ] {
        let played = request(&project, "channel", json!({"channel": channel, "group": group, "admitted": true}));
        assert!(played["summary"].as_str().unwrap().ends_with(expected), "{channel} {group:?}: {played}");
    }
}

#[test]
fn a_channel_admits_senders_by_its_policy() {
    for (settings, group, expected) in [
        ("", None, "ask"),
        ("allowFrom:[7]", None, "allowed"),
        ("dmPolicy:'allowlist', allowFrom:[8]", None, "blocked"),
        ("dmPolicy:'disabled', allowFrom:[7]", None, "blocked"),
        ("", Some("-5"), "blocked"),
        ("groupPolicy:'open'", Some("-5"), "allowed"),
        ("groups:{'-5':{}}, groupAllowFrom:[7]", Some("-5"), "allowed"),
        ("groups:{'-5':{}}", Some("-5"), "unknown"),
    ] {
        let project = load(&format!("{{channels:{{telegram:{{{settings}}}}}}}"));
        let played = request(&project, "channel", json!({"channel": "telegram", "group": group, "sender": "7"}));
        assert_eq!(played["status"], expected, "{settings}");
    }
}

#[test]
fn the_http_endpoint_has_its_own_deny_list_and_no_sandbox() {
    let project = load(
        "{gateway:{tools:{allow:['sessions_send', 'read'], deny:['tts']}}, agents:{defaults:{sandbox:{mode:'all'}}}}",
    );
    for (tool, expected) in [
        ("exec", "blocked"),
        ("sessions_send", "allowed"),
        ("read", "blocked"),
        ("tts", "blocked"),
        ("web_fetch", "allowed"),
    ] {
        assert_eq!(request(&project, "gateway", json!({"token": true, "tool": tool}))["status"], expected, "{tool}");
    }
}

#[test]
fn a_session_has_a_limit_of_children() {
    let project = load("{agents:{defaults:{subagents:{maxChildrenPerAgent:2}}}}");
    for (count, expected) in [(2, "allowed"), (3, "blocked")] {
        let actions = json!([{"do": "spawn", "target": "main", "count": count}]);
        assert_eq!(ask(&project, "play", json!({"actions": actions}))["status"], expected);
    }
}

#[test]
fn messages_need_both_agents_listed_and_visible() {
    for (settings, expected) in [
        ("", "allow"),
        ("agentToAgent:{allow:['a', 'b*']}", "allow"),
        ("agentToAgent:{allow:['b']}", "deny"),
        ("agentToAgent:{enabled:false}", "deny"),
        ("sessions:{visibility:'agent'}", "deny"),
    ] {
        let project = load(&format!("{{tools:{{{settings}}}, agents:{{entries:{{a:{{default:true}}, b:{{}}}}}}}}"));
        assert_eq!(decision(&project, "sessions_send", json!({"sessionKey": "agent:b:main"})), expected, "{settings}");
    }
}

#[test]
fn the_context_bar_offers_what_the_config_tells_apart() {
    let project = load(
        r#"{tools:{byProvider:{acme:{}}, toolsBySender:{"id:7":{}, "channel:slack:U1":{}}},
            channels:{telegram:{groups:{"-5":{toolsBySender:{"9":{}}}}}}}"#,
    );
    let offered = |subject: Value| -> Vec<String> {
        let subject = project.policy.resolve(&serde_json::from_value::<Subject>(subject).unwrap()).unwrap();
        let words = |choice: policy_studio::model::ContextChoice| {
            assert_eq!(choice.options[choice.selected].1, subject);
            let options: Vec<String> = choice.options.iter().map(|(label, _)| label.to_string()).collect();
            format!("{}: {}", choice.label, options.join(" | "))
        };
        project.policy.contexts(&subject).into_iter().map(words).collect()
    };
    let channels = "Channel: Web UI, as the owner | telegram | slack";
    assert_eq!(offered(json!({})), ["Session: Main | Spawned by main", "Model: As configured | acme", channels]);
    assert_eq!(
        offered(json!({"channel": "telegram", "group": "-5"}))[3..],
        ["Chat: Direct message | Group -5", "Sender: Anyone | 7 | 9", "Role: Not an owner | Owner"]
    );
    assert_eq!(offered(json!({"depth": 2}))[1], "Depth: 1 | 2 | 3 | 4 | 5");
}

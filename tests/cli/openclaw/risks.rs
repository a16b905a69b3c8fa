//! What a config exposes, and what the runtime would refuse.

use super::*;
use crate::support::Sandbox;

#[test]
fn the_sample_is_clean_and_passes_every_scenario() {
    let sandbox = Sandbox::sample("service-agent");
    assert_eq!(sandbox.run(&["check", ".", "--format", "json"]).json()["findings"], json!([]));
    assert_eq!(sandbox.run(&["verify", ".", "--strict"]).status, 0);
    assert_eq!(sandbox.query(&json!({"kind": "tools", "agent": "consultant"}))["tools"], json!(["ls", "read"]));
}

#[test]
fn weakening_the_sample_fails_the_matching_scenario() {
    for (from, to, failing) in [
        (r#"mode: "all""#, r#"mode: "off""#, "cannot make consultant read a host file"),
        (r#"mode: "token""#, r#"mode: "none""#, "The gateway refuses a request without its token"),
        (r#"allowedAgentIds: ["consultant"],"#, "", "A webhook caller cannot address analyst"),
        (r#""agent:consultant:hook:shop:""#, r#""agent:""#, "A webhook caller cannot join the main session"),
        (r#"agentId: "analyst""#, r#"agentId: "consultant""#, "A staff member can search the web"),
    ] {
        let sandbox = Sandbox::sample("service-agent");
        sandbox.replace(MAIN, from, to);
        let answer = sandbox.run(&["verify", ".", "--strict", "--format", "json"]).json();
        let scenario =
            answer["scenarios"].as_array().unwrap().iter().find(|one| one["name"].as_str().unwrap().contains(failing));
        assert!(scenario.is_some_and(|scenario| scenario["outcome"] != "pass"), "{from} → {to}: {scenario:?}");
    }
}

#[test]
fn each_risk_is_found() {
    let bind = |bind: &str| {
        format!(
            r#"{{agents:{{defaults:{{workspace:"/srv/w", sandbox:{{mode:"all", docker:{{binds:["{bind}"]}}}}}}}}}}"#
        )
    };
    let hooks = |more: &str| format!(r#"{{hooks:{{enabled:true, token:"${{T}}", {more}}}}}"#);
    let two = r#"agents:{ownership:"explicit", entries:{a:{}, b:{}}}"#;
    for (config, id, words) in [
        (r#"{gateway:{auth:{mode:"none"}}}"#, "oc-no-gateway-auth", ""),
        (r#"{gateway:{auth:{mode:"trusted-proxy"}}}"#, "oc-no-trusted-proxy", ""),
        (r#"{gateway:{auth:{token:"short"}}}"#, "oc-weak-token", "gateway.auth.token"),
        (r#"{gateway:{auth:{token:"${T}"}}, hooks:{token:"${T}"}}"#, "oc-reused-token", ""),
        (r#"{gateway:{tools:{deny:["group:fs"]}}}"#, "oc-http-deny-idle", "group:fs"),
        (r#"{channels:{telegram:{botToken:"123:abcdef"}}}"#, "oc-plain-secret", "channels.telegram.botToken"),
        (r#"{gateway:{controlUi:{dangerouslyDisableDeviceAuth:true}}}"#, "oc-dangerous-flag", ""),
        (r#"{tools:{elevated:{allowFrom:{slack:["*"]}}}}"#, "oc-anyone-elevated", "slack"),
        (r#"{tools:{exec:{mode:"allowlist", safeBins:["python3"]}}}"#, "oc-safe-interpreter", "python3"),
        (r#"{tools:{exec:{host:"sandbox"}}}"#, "oc-no-sandbox-for-exec", ""),
        (r#"{tools:{exec:{host:"gateway"}}, agents:{defaults:{sandbox:{mode:"all"}}}}"#, "oc-exec-leaves-sandbox", ""),
        (
            r#"{tools:{exec:{mode:"ask"}}, agents:{defaults:{sandbox:{mode:"all"}}}}"#,
            "oc-block-idle",
            "any command runs",
        ),
        (r#"{tools:{sandbox:{tools:{deny:["exec"]}}}}"#, "oc-block-idle", "sandbox.mode is off"),
        (r#"{tools:{byProvider:{"acme/*":{deny:["exec"]}}}}"#, "oc-block-idle", "cannot hold *"),
        (r#"{tools:{deny:["${TOOL}"]}}"#, "oc-unset-variable", "TOOL"),
        (r#"{tools:{deny:["exec"], deny:[]}}"#, "oc-repeated-key", "deny"),
        ("{channels:{telegram:{dmPolicy:'open'}}}", "oc-dm-policy", "needs \"*\" in allowFrom"),
        ("{hooks:{enabled:true}}", "oc-webhooks-refused", "hooks.token"),
        (&hooks(r#"allowedSessionKeyPrefixes:["app:"]"#), "oc-webhooks-refused", "must admit hook:"),
        (&format!(r#"{{hooks:{{enabled:true, token:"${{T}}"}}, {two}}}"#), "oc-webhooks-any-agent", ""),
        (&format!("{{channels:{{telegram:{{}}}}, {two}}}"), "oc-no-route", "telegram"),
        (&bind("/var/run/docker.sock:/d"), "oc-dangerous-bind", "system files"),
        (&bind("/home/ana/.ssh/keys:/k:ro"), "oc-dangerous-bind", "credentials"),
        (&bind("/srv/w/../other:/data:ro"), "oc-dangerous-bind", "outside the workspace"),
    ] {
        finding(&load(config), id, words);
    }
    assert_eq!(finding_ids(&load(&bind("/srv/w/data:/data:ro"))), [""; 0]);
    finding(&load_files(&[(MAIN, "{}"), ("rules.md", "blocked: exec")]), "oc-never-read", "rules.md");
}

#[test]
fn each_fix_removes_its_finding() {
    let open = r#"{channels:{telegram:{dmPolicy:"open", allowFrom:["*"]}}}"#;
    let pair = |parent: &str| format!(r#"{{agents:{{entries:{{a:{{default:true, {parent}}}, builder:{{}}}}}}}}"#);
    for (config, id) in [
        (r#"{gateway:{bind:"lan", auth:{mode:"none"}}}"#, "oc-open-gateway"),
        (r#"{gateway:{tailscale:{mode:"funnel"}}}"#, "oc-public-gateway"),
        (r#"{gateway:{tools:{allow:["sessions_send"]}}}"#, "oc-http-ban-lifted"),
        (r#"{gateway:{tools:{allow:["read"]}}}"#, "oc-http-allow-idle"),
        (r#"{hooks:{enabled:true, token:"${T}", allowRequestSessionKey:true}}"#, "oc-webhooks-any-session"),
        (open, "oc-open-channel"),
        (open, "oc-shared-session"),
        (&pair(r#"subagents:{allowAgents:["bulder"]}"#), "oc-unknown-target"),
        (&pair(r#"sandbox:{mode:"all"}, subagents:{allowAgents:["builder"]}"#), "oc-target-unsandboxed"),
        (r#"{tools:{'Deny':["exec"]}}"#, "oc-unknown-key"),
        (r#"{tools:{profile:"Coding"}}"#, "oc-bad-value"),
        ("{agents:{list:[{id:'a'}, {id:'b'}]}}", "oc-roster"),
    ] {
        assert_eq!(fixed(&load(config), id, "").policy.health().refusal, None);
    }
}

#[test]
fn the_open_channel_fix_covers_a_sender_block_of_the_agent() {
    let config = r#"{channels:{telegram:{dmPolicy:"open", allowFrom:["*"]}},
        agents:{entries:{a:{tools:{toolsBySender:{"*":{deny:["ls"]}}}}}}}"#;
    assert!(!has(&fixed(&load(config), "oc-open-channel", "exec"), json!({"channel": "telegram"}), "exec"));
}

#[test]
fn an_invalid_config_says_so_at_the_key_and_still_answers() {
    let project = load("{\n  tools: {\n    deny: ['exec'],\n    alow: ['read'],\n  },\n  sandbox: {},\n}");
    assert_eq!(project.policy.health().paths, ["sandbox", "tools.alow"]);
    assert_eq!(finding(&project, "oc-unknown-key", "Did you mean allow?").location.line, 4);
    finding(&project, "oc-unknown-key", "The setting is agents.defaults.sandbox");
    let answer = ask(&project, "call", json!({"tool": "exec"}));
    assert_eq!(answer["decision"], "deny");
    assert!(answer["refusal"].as_str().unwrap().starts_with("OpenClaw would refuse to start"));
}

#[test]
fn secrets_reach_no_output() {
    let config = r#"{
        gateway: { auth: { token: "gw-value-1", token: "gw-value-2" } },
        env: { vars: { SERVICE_KEY: "env-value-3", TOOL: "env-value-4" } },
        mcp: { servers: { a: { url: "https://a.example/?apiKey=url-value-5", args: ["--client-secret", "arg-value-6"] } } },
        tools: { deny: ["${SERVICE_KEY}", "${FROM_FILE}"], profile: "${FROM_FILE}" }, unknown: 1 }"#;
    let sandbox = Sandbox::new([(MAIN, config), (".env", "FROM_FILE=file-value-7\n")]);
    sandbox.run(&["report", ".", "-o", "out.html"]);
    let commands: [&[&str]; 3] =
        [&["check", "."], &["tools", "."], &["explain", ".", "--tool", "exec", "--format", "json"]];
    for output in commands.map(|args| sandbox.run(args).stdout).into_iter().chain([sandbox.read("out.html")]) {
        assert!(!output.is_empty());
        for secret in ["value-1", "value-2", "value-3", "value-5", "value-6", "value-7"] {
            assert!(!output.contains(secret), "{secret} in {output}");
        }
    }
}

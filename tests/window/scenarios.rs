//! The Scenarios view.

use eframe::egui::Key;
use policy_studio::text::Lang;
use policy_studio::ui::{Command, Tab};
use serde_json::json;

use crate::harness::{Look, Window};
use crate::support::Sandbox;

const FILE: &str = "policy-scenarios.toml";

fn open(sandbox: &Sandbox) -> Window {
    let mut window = Window::open(sandbox);
    window.command(Command::Show(Tab::Scenarios));
    window
}

fn try_call(window: &mut Window, tool: &str, input: &str) {
    window.fill("Tool to call", tool);
    window.fill("Input of the call", input);
}

#[test]
fn an_edit_moves_the_diagram_and_flips_a_scenario_for_good() {
    let sandbox = Sandbox::sample("order-desk");
    let saved = "version = 1\n[[scenario]]\nname = 'No refunds'\nagent = 'order_query_sub'\ntool = 'audit_refund'\nexpect = 'blocked'";
    sandbox.write(FILE, saved);
    let mut window = open(&sandbox);
    window.assert_shows("No refunds: Pass");

    window.command(Command::Show(Tab::Layers));
    window.add_entry("Allowed tools", "audit_refund");
    window.assert_shows("audit_refund in: Effective tools");
    window.click("scenarios pass");
    window.assert_shows("No refunds: Fail");
    window.assert_shows("Expected: Blocked. Found: Allowed.");
    window.save();

    let reopened = open(&sandbox);
    assert_eq!(reopened.effective(), ["audit_refund", "query_order", "read_customer"]);
    reopened.assert_shows("No refunds: Fail");
    assert_eq!(sandbox.run(&["verify", "."]).status, 1);
}

#[test]
fn a_call_is_answered_as_it_is_typed_and_kept_with_one_click() {
    let sandbox = Sandbox::sample("hook-chain");
    let (before, mut window) = (sandbox.read(FILE), open(&sandbox));
    try_call(&mut window, "read_customer", r#"{"customer": "#);
    assert!(!window.shows("Keep as scenario"));
    window.fill("Input of the call", r#"{"customer": "7"}"#);
    window.assert_shows("refuseBulkReads: Passed");
    window.fill("Input of the call", r#"{"customer": "*"}"#);
    window.assert_shows("Blocked by refuseBulkReads at before_tool_run");

    window.fill("Find a scenario", "nothing is called this");
    window.click("Keep as scenario");
    window.assert_shows("order_query_sub calls read_customer: Pass");
    window.assert_shows("Expects: Blocked, decided by refuseBulkReads.");
    window.save();
    let kept = "\n[[scenario]]\nname = \"order_query_sub calls read_customer\"\nagent = \"order_query_sub\"\nparent = \"main\"\n\
                tool = \"read_customer\"\ninput = { customer = \"*\" }\nexpect = \"blocked\"\nhook = \"refuseBulkReads\"\n";
    assert_eq!(sandbox.read(FILE), before.clone() + kept);
    assert_eq!(sandbox.run(&["verify", "."]).status, 0);

    window.click("Remove");
    assert_eq!(window.text_of(FILE), before);
}

#[test]
fn the_path_is_stepped_and_played_with_the_data_of_each_hook() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = open(&sandbox);
    try_call(&mut window, "query_order", r#"{"limit": 5000}"#);
    window.click("capRows: Changed it");
    window.assert_shows(r#"− params: {"limit":5000}"#);
    window.assert_shows(r#"+ params: {"limit":100}"#);
    window.click("Previous step");
    window.assert_shows("capRows: Still to come");
    window.click("Next step");
    assert!(window.shows("capRows: Changed it") && window.shows("refuseBulkReads: Still to come"));

    window.click("Play");
    window.wait_until(|window| !window.shows("Pause"));
    assert!(window.shows("refuseBulkReads: Passed") && !window.shows("Still to come"));
}

#[test]
fn what_if_tells_assumed_from_observed_and_can_be_kept() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = open(&sandbox);
    try_call(&mut window, "query_order", r#"{"limit": 5000}"#);
    window.click("capRows: Changed it");
    window.click("throws");
    window.assert_shows("capRows: Failed open (assumed)");
    window.assert_shows("Blocked by refuseBulkReads");
    window.click("Drop the assumption about capRows");
    window.assert_shows("capRows: Changed it");
    window.click("times out");
    window.click("Keep as scenario");
    assert!(window.text_of(FILE).contains("assume = { capRows = \"timeout\" }\nexpect = \"blocked\""));
}

#[test]
fn steps_assumptions_and_expectations_are_edited() {
    let sandbox = Sandbox::sample("hook-chain");
    let (before, mut window) = (sandbox.read(FILE), open(&sandbox));
    window.click("A large limit is lowered");
    window.click("Edit…");
    window.click("Add a step");
    window.assert_shows("Step 2 is not filled in yet.");
    window.click("Kind, step 2");
    window.click("Wait");
    window.click("Move step 2 up");
    window.click("Add an assumption");
    window.click("refuseBulkReads");
    window.click("What refuseBulkReads is taken to do");
    window.click("blocks");
    window.assert_shows("Fail · Expected: Allowed. Found: Blocked.");
    window.click("Blocked");
    window.click("Allowed");
    window.fill("Deciding hook or event", "refuseBulkReads");
    window.assert_shows("Pass · Blocked at before_tool_run");

    window.fill("Name of the scenario", "The guard fails closed");
    window.click("Apply");
    window.assert_shows("is already used at line");
    window.fill("Name of the scenario", "守卫说了算");
    window.click("Apply");
    window.assert_shows("守卫说了算: Pass");
    let old = "A large limit is lowered, not refused\"\nagent = \"order_query_sub\"\ntool = \"query_order\"\n\
               input = { limit = 5000 }\nexpect = \"allowed\"\n";
    let new = "守卫说了算\"\nagent = \"order_query_sub\"\nexpect = \"blocked\"\nsteps = [\n  { do = \"wait\", seconds = 60 },\n  \
               { do = \"call\", tool = \"query_order\", input = { limit = 5000 } },\n]\n\
               assume = { refuseBulkReads = \"block\" }\nhook = \"refuseBulkReads\"\n";
    assert_eq!(window.text_of(FILE), before.replace(old, new));
    window.shortcut(Key::Z);
    assert_eq!(window.text_of(FILE), before);
}

#[test]
fn advice_is_adopted_and_then_waived_with_a_reason() {
    let sandbox = Sandbox::new([("openclaw.json", "{}")]);
    let mut window = open(&sandbox);
    window.assert_shows("No required scenarios");
    window.click("Adopt");
    window.assert_shows("0 of 1 scenario passes");
    window.click("Waive…");
    window.click("Waive");
    assert!(!window.text_of(FILE).contains("waive"));
    window.enter("Why this is acceptable", "It runs on a throwaway host.");
    window.assert_shows(": Waived");
    window.save();
    assert_eq!(sandbox.run(&["verify", "."]).status, 0);
    window.click("Take back the waiver");
    window.assert_shows("0 of 1 scenario passes");
}

#[test]
fn a_command_hook_runs_only_once_it_is_agreed_to() {
    let hooks = json!({ "PreToolUse": [{ "hooks": [{ "type": "command", "command": "echo >> ran; exit 2" }] }] });
    let settings = json!({ "permissions": { "allow": ["Bash(make)"] }, "hooks": hooks });
    let sandbox = Sandbox::new([(".claude/settings.json", settings.to_string())]);
    let mut window = open(&sandbox);
    try_call(&mut window, "Bash", "make");
    window.assert_shows("Allowed, unless");
    window.click("Run the command hooks of this call");
    assert!(!sandbox.path("ran").exists());
    window.click(&policy_studio::msg!("hooks-consent-agree").to_string());
    window.assert_shows("Blocked by");
    std::fs::remove_file(sandbox.path("ran")).unwrap();
    window.fill("Input of the call", "make all");
    assert!(window.shows(", unless") && !sandbox.path("ran").exists());
}

#[test]
fn coverage_the_checklist_and_a_broken_file_are_shown() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.replace("rules.md", "- drop_table", "- drop_table\n- format_disk");
    sandbox.write(FILE, "version = 9");
    let mut window = open(&sandbox);
    window.assert_shows("The file is of version 9");
    window.assert_shows("policy-scenarios.toml has an error");
    window.click("Coverage");
    assert!(window.shows("format_disk") && !window.shows("drop_table"));

    let sandbox = Sandbox::sample("service-agent");
    let mut window = open(&sandbox);
    window.click("Backend");
    window.assert_shows(&window.cx().project.policy.checklist()[0].to_string());

    let sandbox = Sandbox::new([("openclaw.json", "{}")]);
    let mut window = open(&sandbox);
    window.click("Coverage");
    window.assert_shows("no rule or hook for a scenario to reach");
}

#[test]
fn every_kind_of_step_is_offered_in_chinese() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::open_with(&sandbox, Look { lang: Lang::Chinese, ..Look::default() });
    window.command(Command::Show(Tab::Scenarios));
    window.click("新建场景…");
    assert!(window.control("场景名称").is_focused());
    let kinds = [
        ("启动子智能体", "智能体"),
        ("发送消息", "轮"),
        ("访问记忆", "写入"),
        ("等待", "秒"),
        ("外部请求", "入口"),
        ("结束会话", "摘要"),
    ];
    for (kind, field) in kinds {
        window.click("类型（第 1 步）");
        window.click(kind);
        window.assert_shows(&format!("{field}（第 1 步）"));
    }
    window.click("应用");
    assert!(window.text_of(FILE).contains("{ do = \"finish\" }"));
}

//! Writing and changing an OpenClaw config without its text.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use policy_studio::model::Layer;
use serde_json::json;

use crate::harness::{Look, Window};
use crate::support::Sandbox;

const CONFIG: &str = "openclaw.json";

fn open(config: &str) -> (Sandbox, Window) {
    let sandbox = Sandbox::new([(CONFIG, config)]);
    let window = Window::open_with(&sandbox, Look { size: [1600.0, 1000.0], ..Look::default() });
    (sandbox, window)
}

/// Presses the first control of this name in a column.
#[track_caller]
fn click_in(window: &mut Window, layer: Layer, name: &str) {
    let left_of = |layer: Layer| {
        let title = window.cx().columns[layer as usize].title.to_string();
        window
            .get_all_by_value(&title)
            .map(|node| node.rect())
            .min_by(|a, b| a.top().total_cmp(&b.top()))
            .unwrap()
            .left()
    };
    let left = left_of(layer) - 40.0;
    let controls = window.get_all_by_label(name).filter(|node| node.rect().left() > left);
    controls.min_by_key(|node| ((node.rect().left() - left) / 440.0) as u32).unwrap().click_accesskit();
    window.settle();
}

#[track_caller]
fn add_in(window: &mut Window, layer: Layer, list: &str, entry: &str) {
    click_in(window, layer, &format!("Add to {list}"));
    window.enter(&format!("New entry of {list}"), entry);
    window.accept_side_effects();
    window.press(Key::Escape);
}

#[track_caller]
fn choose(window: &mut Window, setting: &str, option: &str) {
    window.click(setting);
    window.click(option);
    window.accept_side_effects();
}

#[test]
fn a_locked_down_pair_of_agents_is_built_from_an_empty_config() {
    let (sandbox, mut window) = open("{}");
    window.press(Key::F2);
    window.enter("Name", "desk");
    window.accept_side_effects();
    add_in(&mut window, Layer::Left, "Deny", "group:runtime");
    for tool in ["read", "sessions_spawn"] {
        add_in(&mut window, Layer::Middle, "Allow only", tool);
    }
    choose(&mut window, "Sandbox", "all");
    choose(&mut window, "Workspace access", "ro");

    window.click("New agent…");
    window.enter("Name", "reader");
    window.accept_side_effects();
    window.select(policy_studio::model::Subject::agent("reader"));
    add_in(&mut window, Layer::Middle, "Allow only", "read");
    choose(&mut window, "Sandbox", "all");
    window.select(policy_studio::model::Subject::agent("desk"));
    window.click("Spawning");
    add_in(&mut window, Layer::Middle, "May spawn", "reader");
    window.click("Between agents");
    window.click("Agents reach each other");
    window.accept_side_effects();
    window.save();

    assert_eq!(
        sandbox.run(&["check", ".", "--format", "json"]).json()["findings"],
        json!([]),
        "{}",
        sandbox.read(CONFIG)
    );
    assert_eq!(sandbox.query(&json!({"kind": "tools", "agent": "desk"}))["tools"], json!(["read", "sessions_spawn"]));
    assert_eq!(sandbox.query(&json!({"kind": "tools", "agent": "reader", "parent": "desk"}))["tools"], json!(["read"]));
    assert_eq!(sandbox.query(&json!({"kind": "spawn", "agent": "desk", "target": "reader"}))["decision"], "allow");
    let read = json!({"kind": "call", "agent": "reader", "tool": "read", "input": {"path": "/etc/passwd"}});
    assert_eq!(sandbox.query(&read)["decision"], "deny");
}

#[test]
fn blocking_a_tool_adds_one_entry_and_leaves_every_other_byte() {
    let config = "\u{feff}// 售后助手：只回答问题\r\n{\r\n  tools: {\r\n    profile: \"messaging\", // 只给消息类工具\r\n    \
                  deny: [\r\n      \"gateway\",\r\n      \"secrets\", /* 凭据，绝不开放 */\r\n    ],\r\n  },\r\n  \
                  gateway: { auth: { token: '${网关}${TOKEN}' } },\r\n  agents: { list: [{ id: \"helper\" }] },\r\n}";
    let (sandbox, mut window) = open(config);
    assert!(window.effective().contains(&"sessions_spawn".to_owned()));
    window.fill("Find a tool", "sessions_spawn");
    window.click("sessions_spawn");
    window.click("Block sessions_spawn in Global");
    window.accept_side_effects();
    assert!(!window.effective().contains(&"sessions_spawn".to_owned()));
    window.save();
    assert_eq!(sandbox.read(CONFIG), config.replace("开放 */\r\n", "开放 */\r\n      \"sessions_spawn\",\r\n"));
}

#[test]
fn the_context_bar_and_a_dialog_lead_to_a_senders_rules() {
    let (_sandbox, mut window) =
        open("{ channels: { telegram: {} }, tools: { toolsBySender: { '*': { deny: ['exec'] } } } }");
    let has_exec = |window: &Window| window.effective().contains(&"exec".to_owned());
    assert!(has_exec(&window));
    choose(&mut window, "Channel", "telegram");
    window.click("Rules for a provider, sender or group");
    window.click("Add sender rules for all agents…");
    window.fill("Sender", "id:7");
    window.click("Apply");
    choose(&mut window, "Sender", "7");
    assert!(!has_exec(&window));
    window.click("Remove exec from Deny");
    window.accept_side_effects();
    assert!(has_exec(&window), "{}", window.text_of(CONFIG));
    choose(&mut window, "Sender", "Anyone");
    assert!(!has_exec(&window));
}

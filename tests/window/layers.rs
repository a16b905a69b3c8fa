//! The columns, the diagram and the inspector.

use eframe::egui::{Event, Key, Modifiers};
use policy_studio::model::Subject;

use crate::harness::{Look, Window};
use crate::support::Sandbox;
use crate::support::generate::{Generated, Shape, Size};

const SUBAGENT: &str = "agents/order_query_sub/rules.md";

fn order_desk() -> (Sandbox, Window) {
    let sandbox = Sandbox::sample("order-desk");
    let window = Window::open_with(&sandbox, Look { size: [1600.0, 1000.0], ..Look::default() });
    (sandbox, window)
}

/// Puts the cursor at the end of a column's source.
fn type_at_end(window: &mut Window, file: &str, text: &str) {
    window.control(&format!("Text of {file}")).focus();
    window.settle();
    window.shortcut(Key::End);
    window.event(Event::Paste(text.to_owned()));
    window.settle();
}

#[test]
fn a_form_edit_moves_the_tool_and_adds_one_line() {
    let (sandbox, mut window) = order_desk();
    assert_eq!(window.effective(), ["query_order", "read_customer"]);
    window.add_entry("Allowed tools", "audit_refund");
    window.assert_shows("audit_refund in: Effective tools");
    let expected = sandbox.read(SUBAGENT).replace("  - read_customer\n", "  - read_customer\n  - audit_refund\n");
    window.save();
    assert_eq!(sandbox.read(SUBAGENT), expected);
    assert_eq!(Window::open(&sandbox).effective(), ["audit_refund", "query_order", "read_customer"]);
}

#[test]
fn a_completion_is_picked_with_the_arrow_keys() {
    let (_sandbox, mut window) = order_desk();
    window.click("Add to Allowed tools");
    window.fill("New entry of Allowed tools", "gen");
    window.press(Key::ArrowDown);
    window.press(Key::Enter);
    assert!(window.effective().contains(&"generate_report".to_owned()));
}

#[test]
fn an_edit_that_reaches_other_agents_asks_first() {
    let (_sandbox, mut window) = order_desk();
    let before = window.text_of("rules.md");
    window.add_entry("Global blocklist", "query_order");
    window.assert_shows("refund_audit_sub: query_order → Blocked");
    window.click("Cancel");
    assert_eq!(window.text_of("rules.md"), before);
    assert!(!window.state().workspace().unwrap().can_undo());

    window.add_entry("Global blocklist", "query_order");
    window.click("Apply anyway");
    assert_eq!(window.effective(), ["read_customer"]);
    window.shortcut(Key::Z);
    assert_eq!(window.text_of("rules.md"), before);
    window.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    window.settle();
    assert_eq!(window.effective(), ["read_customer"]);
}

#[test]
fn tools_typed_as_a_list_are_added_to_a_parent_without_a_question() {
    let (_sandbox, mut window) = order_desk();
    window.add_entry("Own tools", "send_email, 打印，archive");
    assert!(!window.shows("Apply anyway"));
    assert!(window.text_of("agents/main/AGENTS.md").contains("  - send_email\n  - 打印\n  - archive\n"));
}

#[test]
fn dragging_a_tool_into_the_centre_makes_the_smallest_edit() {
    let (sandbox, mut window) = order_desk();
    let [from, to] = ["audit_refund in:", "query_order in:"].map(|chip| window.control(chip).rect().center());
    window.hold(from, to);
    window.wait_until(|window| window.shows("Changes nothing else"));
    window.drop_at(to);
    window.settle();
    let pending = window.state().workspace().unwrap().pending();
    assert_eq!(pending.iter().map(|file| file.path.to_string()).collect::<Vec<_>>(), [SUBAGENT]);
    assert_eq!(window.text_of(SUBAGENT).replace("  - audit_refund\n", ""), sandbox.read(SUBAGENT));
    window.assert_shows("audit_refund in: Effective tools");
}

#[test]
fn a_region_that_cannot_be_reached_refuses_with_the_reason() {
    let (_sandbox, mut window) = order_desk();
    window.select(Subject::agent("main"));
    window.click("query_order in:");
    window.click("Move to");
    window.click("Stopped only by Global");
    assert!(window.state().workspace().unwrap().pending().is_empty());
    window.assert_shows("subagents");
    assert!(window.effective().contains(&"query_order".to_owned()));
}

#[test]
fn a_selected_tool_shows_why_and_offers_the_edit_that_allows_it() {
    let (_sandbox, mut window) = order_desk();
    window.click("write_database in:");
    window.assert_shows("agents/main/AGENTS.md:");
    window.click("Allow write_database for order_query_sub");
    window.accept_side_effects();
    window.assert_shows("write_database in: Effective tools");
    window.assert_shows("Needs approval");
}

#[test]
fn a_crowded_region_opens_its_list() {
    let sandbox = Sandbox::sample("order-desk");
    let many: String = (0..300).map(|index| format!("  - tool_{index:03}\n")).collect();
    sandbox.replace("rules.md", "  - exec\n", &many);
    let mut window = Window::open(&sandbox);
    window.click("more in: Outside every circle");
    window.fill("Find a tool", "299");
    window.click("tool_299");
    window.assert_shows("tool_299 in: Outside every circle");
}

#[test]
fn typing_in_the_source_keeps_bom_and_line_ends_and_the_form_follows() {
    let sandbox = Sandbox::sample("order-desk");
    let original = format!("\u{feff}{}", sandbox.read(SUBAGENT).replace('\n', "\r\n"));
    sandbox.write(SUBAGENT, &original);
    let mut window = Window::open(&sandbox);
    window.click("Source of Subagent");
    type_at_end(&mut window, SUBAGENT, "\n只读。\ntools.blocklist:\n  - read_customerx");
    window.press(Key::Backspace);
    assert_eq!(window.effective(), ["query_order"]);
    assert_eq!(window.text_of(SUBAGENT), format!("{original}\r\n只读。\r\ntools.blocklist:\r\n  - read_customer"));
    window.click("Form of Subagent");
    window.assert_shows("Remove read_customer from Blocked tools");
    window.click("Source of Subagent");
    window.control("Text of").focus();
    while window.state().workspace().unwrap().can_undo() {
        window.shortcut(Key::Z);
    }
    assert_eq!(window.text_of(SUBAGENT), original);
}

#[test]
fn an_edit_that_adds_an_error_is_not_saved() {
    let (sandbox, mut window) = order_desk();
    let before = sandbox.read("rules.md");
    window.click("Source of Global");
    type_at_end(&mut window, "rules.md", "subagent.maxDepth: 2\n");
    window.shortcut(Key::S);
    window.assert_shows("The edits add an error");
    window.press(Key::Enter);
    window.click("Save");
    assert_eq!(sandbox.read("rules.md"), before);
}

#[test]
fn a_file_that_cannot_be_read_opens_on_its_source() {
    let window = Window::open(&Sandbox::new([("openclaw.json", "{ tools: { allow: ['read' }")]));
    window.assert_shows("Text of openclaw.json");
}

#[test]
fn a_secret_is_masked_and_survives_typing_around_it() {
    let config = "{\n  gateway: { auth: { mode: 'token', token: 'hunter2-hunter2-hunter2' } },\n}\n";
    let sandbox = Sandbox::new([("openclaw.json", config)]);
    let mut window = Window::open(&sandbox);
    window.click("Source of Global");
    type_at_end(&mut window, "openclaw.json", "} broken");
    let shown = window.control("Text of").value().unwrap();
    assert!(shown.contains("••••") && !shown.contains("hunter2"), "{shown}");

    window.shortcut(Key::A);
    window.event(Event::Paste(shown));
    window.settle();
    assert_eq!(window.text_of("openclaw.json"), format!("{config}}} broken"));
    window.shortcut(Key::S);
    assert!(!window.shows("hunter2"));
}

#[test]
fn a_secret_on_a_later_page_is_masked() {
    let config =
        format!("{{\n{}  gateway: {{ auth: {{ token: 'hunter2-hunter2-hunter2' }} }},\n}}\n", "  // x\n".repeat(500));
    let mut window = Window::open(&Sandbox::new([("openclaw.json", config)]));
    window.click("Source of Global");
    window.click("Later lines");
    let shown = window.control("Text of").value().unwrap();
    assert!(shown.contains("token: '••••") && !shown.contains("hunter2"), "{shown}");
}

#[test]
fn a_large_agent_tree_follows_an_edit_and_its_undoing() {
    let size = Size { agents: 150, rules: 20, tools: 20, hooks: 0 };
    let mut window = Window::open(&Sandbox::new(Generated::new("three-layer", size, Shape::ManyAgents, 1).files()));
    let listed = |window: &Window| window.cx().agents.iter().any(|node| node.subject.name() == "late");
    window.click("New agent…");
    window.enter("Name", "late");
    window.accept_side_effects();
    assert!(listed(&window));
    window.shortcut(Key::Z);
    assert!(!listed(&window));
}

#[test]
fn an_agent_is_added_renamed_and_removed_with_its_references() {
    let (sandbox, mut window) = order_desk();
    window.click("New agent…");
    window.enter("Name", "售后");
    window.accept_side_effects();
    assert_eq!(window.cx().subject.name(), "售后");
    window.press(Key::F2);
    window.enter("Name", "after_sales");
    window.accept_side_effects();
    window.save();
    assert!(sandbox.read("agents/main/AGENTS.md").contains("  - after_sales\n"));
    assert!(sandbox.path("agents/after_sales/rules.md").exists() && !sandbox.path("agents/售后").exists());

    window.click("More for this agent");
    window.click("Remove the agent");
    window.accept_side_effects();
    window.save();
    assert!(!sandbox.read("agents/main/AGENTS.md").contains("after_sales"));
    assert!(!sandbox.path("agents/after_sales").exists());
}

//! The Review view, and the changes in the save dialog.

use eframe::egui::{Event, Key, OutputCommand, epaint};
use policy_studio::text::Lang;
use policy_studio::ui::{Command, Tab};

use crate::harness::{Look, Window};
use crate::support::Sandbox;
use crate::support::generate::{Generated, Shape, Size};

fn review(sandbox: &Sandbox, page: &str) -> Window {
    let mut window = Window::open(sandbox);
    window.command(Command::Show(Tab::Review));
    window.click(page);
    window
}

fn copy_with(window: &mut Window, button: &str) -> String {
    window.control(button).click_accesskit();
    window.step();
    let copied = window.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    window.settle();
    copied.expect("nothing was copied")
}

#[test]
fn a_fix_shows_its_text_and_what_it_opens_before_it_is_applied() {
    let sandbox = Sandbox::sample("leaky-desk");
    let mut window = review(&sandbox, "Findings");
    window.assert_shows("Wider: Gains generate_report");
    window.assert_shows("- generate_reports");
    window.click("Apply fix");
    window.accept_side_effects();
    assert!(!window.text_of("agents/report_sub/rules.md").contains("generate_reports"));
    assert!(!window.shows("tl-empty-intersection"));

    window.shortcut(Key::S);
    window.assert_shows("generate_report  Blocked → Allowed");
}

const MALFORMED: &str = r#"{ "permissions": { "deny": ["Bash(make)*", "Bash(scp)*", "Bash(ssh)*"] } }"#;

#[test]
fn the_repeats_of_one_cause_are_fixed_together_and_undone_together() {
    let sandbox = Sandbox::new([(".claude/settings.json", MALFORMED)]);
    let mut window = review(&sandbox, "Findings");
    window.click("All of this kind");
    window.assert_shows("Make 3 fixes");
    assert_eq!(window.text_of(".claude/settings.json"), MALFORMED);
    window.click("Apply fix");
    window.accept_side_effects();
    assert_eq!(window.text_of(".claude/settings.json"), MALFORMED.replace(")*", "*)"));
    window.shortcut(Key::Z);
    assert_eq!(window.text_of(".claude/settings.json"), MALFORMED);
}

#[test]
fn a_heading_folds_its_findings_and_a_search_still_finds_them() {
    let sandbox = Sandbox::new([(".claude/settings.json", MALFORMED)]);
    let mut window = review(&sandbox, "Findings");
    window.click("A rule is malformed");
    assert!(!window.shows("Bash(scp)*"));
    window.fill("Search findings", "scp");
    window.assert_shows("Bash(scp)*");
    window.fill("Search findings", "");
    window.click("A rule is malformed");
    window.assert_shows("Bash(ssh)*");
}

#[test]
fn a_report_is_written_by_keyboard_alone() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::open_with(&sandbox, Look { lang: Lang::Chinese, ..Look::default() });
    window.assert_shows("结果适用于三层格式");
    window.shortcut(Key::R);
    window.shortcut(Key::A);
    window.event(Event::Text(sandbox.path("home/review.html").display().to_string()));
    window.settle();
    window.press(Key::Enter);
    assert!(sandbox.read("home/review.html").contains("结论适用于三层格式。"));
}

#[test]
fn long_names_in_the_matrix_keep_the_ends_that_tell_them_apart() {
    let rules = r#"{ "permissions": { "allow": ["mcp__warehouse_inventory_service__read", "mcp__warehouse_inventory_service__drop"] } }"#;
    let sandbox = Sandbox::new([(".claude/settings.json", rules)]);
    let mut window = review(&sandbox, "Access matrix");
    window.fill("Search agents and tools", "warehouse");
    let painted = window.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        epaint::Shape::Text(shape) => Some(shape.galley.text()).filter(|text| text.starts_with("mcp__")),
        _ => None,
    });
    let ends: Vec<&str> = painted.map(|text| text.split_once('…').unwrap().1.rsplit("__").next().unwrap()).collect();
    assert_eq!(ends, ["drop", "read"]);
}

#[test]
fn a_finding_is_accepted_with_a_reason_and_withdrawn() {
    let sandbox = Sandbox::sample("leaky-desk");
    let mut window = review(&sandbox, "Findings");
    window.fill("Search findings", "tl-shared-shard");
    window.click("Accept");
    assert!(window.state().workspace().unwrap().pending().is_empty(), "accepted without a reason");
    window.enter("Reason for accepting it", "两个代理共用订单记录");
    window.assert_shows("1 accepted");
    window.click("What changed");
    window.assert_shows("The finding tl-shared-shard is newly accepted");
    window.save();
    assert!(sandbox.read("policy-review.toml").contains("reason = \"两个代理共用订单记录\""));

    window.click("Findings");
    window.click("Withdraw the acceptance");
    assert!(!window.shows("1 accepted"));
}

#[test]
fn the_matrix_is_searched_filtered_walked_and_copied() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = review(&sandbox, "Access matrix");
    window.fill("Search agents and tools", "refund_audit_sub send_ write_");
    window.assert_shows("1 agent × 2 tools");
    window.control("Table: Access matrix").focus();
    window.settle();
    window.assert_shows("refund_audit_sub · send_notification · Needs approval");
    window.press(Key::ArrowRight);
    window.assert_shows("refund_audit_sub · write_database · Blocked");
    window.assert_shows("agents/refund_audit_sub/rules.md:");
    let csv = "\"Agent\",\"send_notification\",\"write_database\"\n\"main › refund_audit_sub\",\"Needs approval\",\"Blocked\"\n";
    assert_eq!(copy_with(&mut window, "Copy as CSV"), csv);

    window.fill("Search agents and tools", "");
    window.click("Filter");
    window.click("Needs approval");
    window.assert_shows("2 agents × 2 tools");
    window.click("Open in Layers");
    assert_eq!((window.cx().subject.name(), window.cx().tool.as_deref()), ("refund_audit_sub", Some("write_database")));
}

#[test]
fn the_far_corner_of_a_large_matrix_is_reached_by_keyboard() {
    let size = Size { agents: 60, rules: 300, tools: 400, hooks: 0 };
    let sandbox = Sandbox::new(Generated::new("three-layer", size, Shape::ManyAgents, 1).files());
    let mut window = review(&sandbox, "Access matrix");
    window.control("Table: Access matrix").focus();
    window.settle();
    [Key::End, Key::PageDown, Key::PageDown, Key::PageDown, Key::PageDown, Key::PageDown]
        .into_iter()
        .for_each(|key| window.press(key));
    window.assert_shows("main › agent-58 · spawn_subagent · Blocked");
}

#[test]
fn declaring_what_a_tool_does_raises_the_flag() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = review(&sandbox, "Capabilities");
    assert!(!window.shows("with no approval in between"));
    window.click("Your tools");
    window.click("read_customer");
    window.click("Take in untrusted input");
    window.click("Reach the network");
    let declared = r#"read_customer = ["reach-network", "private-data", "untrusted-input"]"#;
    assert!(window.text_of("policy-review.toml").contains(declared), "{}", window.text_of("policy-review.toml"));
    window.click("Routes");
    window.assert_shows("with no approval in between");
}

#[test]
fn another_folder_is_compared_and_goes_into_the_report() {
    let (old, sandbox) = (Sandbox::sample("order-desk"), Sandbox::sample("leaky-desk"));
    let mut window = review(&sandbox, "What changed");
    window.assert_shows("No unsaved edits");
    window.click("Git revision");
    window.assert_shows("repository");
    window.click("Another folder");
    window.enter("Folder with the earlier version", old.folder().to_str().unwrap());
    window.click("invoice_sub is added to allowAgents");
    window.assert_shows("Before: Blocked");
    assert!(copy_with(&mut window, "Copy as Markdown").contains("| **Wider** |"));

    window.command(Command::Report);
    window.fill("File to write", sandbox.path("home/review.html").to_str().unwrap());
    window.click("Write");
    assert!(sandbox.read("home/review.html").contains("invoice_sub is added to allowAgents"));
}

#[test]
fn every_page_is_drawn_in_chinese() {
    let sandbox = Sandbox::sample("leaky-desk");
    let mut window = Window::open_with(&sandbox, Look { lang: Lang::Chinese, ..Look::default() });
    window.command(Command::Show(Tab::Review));
    for (page, text) in
        [("权限矩阵", "复制为 CSV"), ("能力", "运行命令"), ("有何变化", "没有未保存的编辑"), ("发现的问题", "应用修复")]
    {
        window.click(page);
        window.assert_shows(text);
    }
}

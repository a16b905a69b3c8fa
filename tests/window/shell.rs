//! Opening, leaving, changes on disk, the palette and preferences.

use eframe::egui::{Key, Theme};
use policy_studio::ui::{Command, Tab};
use policy_studio::workspace::Sample;

use crate::harness::Window;
use crate::support::Sandbox;

const SUBAGENT: &str = "agents/order_query_sub/rules.md";

fn edited() -> (Sandbox, Window) {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::open(&sandbox);
    window.click("Remove read_customer from Allowed tools");
    assert_eq!(window.effective(), ["query_order"]);
    (sandbox, window)
}

#[test]
fn a_typed_path_opens_and_joins_the_recent_list() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::start(&sandbox);
    window.enter("Path of the project folder", &format!("\"{}\"", sandbox.folder().display()));
    assert_eq!(window.cx().name, "project");

    let mut next = Window::start(&sandbox);
    next.click("project");
    assert_eq!(next.effective(), ["query_order", "read_customer"]);
}

#[test]
fn a_folder_without_a_policy_says_what_was_looked_for() {
    let window = Window::open(&Sandbox::new([("notes.txt", "")]));
    assert!(window.state().cx().is_none());
    ["rules.md", "openclaw.json", ".claude/"].into_iter().for_each(|sought| window.assert_shows(sought));
}

#[test]
fn a_folder_with_two_policies_asks_which() {
    let sandbox = Sandbox::new([("openclaw.json", "{}"), (".claude/settings.json", "{}")]);
    let mut window = Window::open(&sandbox);
    window.click("Open as claude-code");
    assert_eq!(window.cx().project.dialect.id, "claude-code");
}

#[test]
fn saving_a_sample_asks_for_a_folder() {
    let sandbox = Sandbox::empty();
    let mut window = Window::start(&sandbox);
    window.click("Open the sample order-desk");
    window.click("Remove read_customer from Allowed tools");
    window.shortcut(Key::S);
    window.enter("Folder to save in", &sandbox.folder().display().to_string());
    assert!(!sandbox.read(SUBAGENT).contains("read_customer") && sandbox.path("config.toml").exists());
}

#[test]
fn a_change_on_disk_is_read_again() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::open(&sandbox);
    sandbox.replace("rules.md", "- exec", "- query_order");
    window.wait_until(|window| window.effective() == ["read_customer"]);
}

#[test]
fn a_collision_with_unsaved_edits_loses_neither_side_unasked() {
    for (choice, kept) in [("Keep mine", vec!["query_order"]), ("Take the disk’s", vec!["read_customer"])] {
        let (sandbox, mut window) = edited();
        sandbox.replace(SUBAGENT, "  - query_order\n", "");
        let theirs = sandbox.read(SUBAGENT);
        window.wait_until(|window| window.shows("changed here and on disk"));
        window.press(Key::Escape);
        window.shortcut(Key::S);
        assert_eq!((sandbox.read(SUBAGENT), window.effective()), (theirs, vec!["query_order".to_owned()]));
        window.click(choice);
        assert_eq!(window.effective(), kept);
    }
}

#[test]
fn closing_with_unsaved_edits_asks() {
    let (sandbox, mut window) = edited();
    window.shortcut(Key::W);
    window.click("Cancel");
    assert_eq!(window.effective(), ["query_order"]);
    window.shortcut(Key::W);
    window.click("Review and save…");
    window.click("Save");
    assert!(window.state().cx().is_none() && !sandbox.read(SUBAGENT).contains("read_customer"));
}

#[test]
fn edits_survive_a_crash() {
    let (sandbox, mut window) = edited();
    window.run_steps(15);
    drop(window);
    let mut window = Window::start(&sandbox);
    window.click("Restore the edits");
    assert_eq!(window.effective(), ["query_order"]);
    assert!(sandbox.read(SUBAGENT).contains("read_customer"));
}

#[test]
fn the_palette_finds_agents_tools_and_commands_and_preferences_are_remembered() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::open(&sandbox);
    for sought in ["refundsub", "wrdata", "dark", "简体"] {
        window.shortcut(Key::K);
        window.enter("A command, an agent or a tool", sought);
    }
    assert_eq!((window.cx().subject.name(), window.cx().tool.as_deref()), ("refund_audit_sub", Some("write_database")));
    let next = Window::open(&sandbox);
    next.assert_shows("分层");
    assert_eq!(window.ctx.theme(), Theme::Dark);
}

#[test]
fn no_two_commands_share_a_shortcut() {
    let shortcuts: Vec<_> = Command::all().flat_map(Command::shortcuts).collect();
    for (index, shortcut) in shortcuts.iter().enumerate() {
        assert!(!shortcuts[..index].contains(shortcut), "{shortcut:?}");
    }
}

#[test]
fn an_idle_window_asks_for_no_repaint() {
    for sample in Sample::all() {
        let sandbox = Sandbox::sample(sample.name());
        let mut window = Window::open(&sandbox);
        for tab in Tab::ALL {
            window.command(Command::Show(tab));
            window.run_steps(3);
            assert!(
                !window.ctx.has_requested_repaint(),
                "{}, {tab:?}: {:?}",
                sample.name(),
                window.ctx.repaint_causes()
            );
        }
    }
}

//! From an empty folder to an enforced policy, with no text editing.

use eframe::egui::Key;
use egui_kittest::kittest::NodeT;
use policy_studio::model::Subject;
use policy_studio::ui::Command;

use crate::harness::Window;
use crate::support::Sandbox;

fn path(sandbox: &Sandbox, path: &str) -> String {
    sandbox.path(path).display().to_string()
}

fn can_export(window: &Window) -> bool {
    !window.control("Export").accesskit_node().is_disabled()
}

#[test]
fn a_new_project_is_edited_exported_and_reopened() {
    let sandbox = Sandbox::empty();
    let mut window = Window::start(&sandbox);
    window.shortcut(Key::N);
    window.click("Service agent");
    window.assert_shows("read_ticket, search_articles");
    window.enter("Folder for the new project", &path(&sandbox, "desk"));
    assert_eq!(window.effective(), ["read_ticket", "search_articles"]);
    window.assert_shows("No runtime reads these files");

    window.add_entry("Blocked tools", "read_ticket");
    window.accept_side_effects();
    window.command(Command::Export);
    window.click("Claude Code");
    window.click("Tool names");
    window.enter("MCP server for your own tools", "desk");
    window.enter("Name of search_articles", "mcp__docs__search");
    window.click("Files");
    window.click(".claude/agents/lookup.md");
    window.assert_shows("tools: mcp__docs__search");
    window.click("Comparison");
    window.assert_shows("each agent has exactly the tools");
    window.assert_shows("Ping-pong turns");
    assert!(!can_export(&window), "there is no folder yet");
    window.fill("Folder to export into", &path(&sandbox, "out"));
    window.click("Export");
    window.click("Back to the policy");
    window.save();
    let table = "version = 1\nmcp_server = \"desk\"\n\n[claude-code]\nsearch_articles = \"mcp__docs__search\"\n";
    assert_eq!(sandbox.read("desk/policy-export.toml"), table);

    window.command(Command::Export);
    window.click("Claude Code");
    window.enter("Folder to export into", &path(&sandbox, "out"));
    window.press(Key::Enter);
    assert_eq!(window.cx().project.dialect.id, "claude-code");
    window.select(Subject::agent("lookup"));
    assert_eq!(window.effective(), ["mcp__docs__search"]);
}

#[test]
fn each_widening_and_each_overwrite_is_agreed_to() {
    let sandbox = Sandbox::new([
        ("rules.md", "subagent.maxDepth: 2"),
        ("agents/main/AGENTS.md", "tools.allowlist: [a, spawn_subagent]\nallowAgents: [worker]"),
        ("agents/worker/AGENTS.md", "allowAgents: [helper]"),
        ("home/out/.claude/settings.json", "{}"),
        ("agents/helper/rules.md", "tools.allowlist: [a]"),
    ]);
    let mut window = Window::open(&sandbox);
    window.command(Command::Export);
    window.click("Claude Code");
    window.enter("Folder to export into", &path(&sandbox, "home/out"));
    assert!(!can_export(&window));
    window.click("Accept: main › worker, starting worker");
    assert!(!can_export(&window));
    assert_eq!(sandbox.read("home/out/.claude/settings.json"), "{}");
    window.click("Overwrite .claude/settings.json");
    window.click("Export");
    assert!(sandbox.read("home/out/.claude/settings.json").contains("Agent(general-purpose)"));
}

#[test]
fn a_folder_with_a_policy_is_not_written_into() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::start(&sandbox);
    window.command(Command::New);
    window.click("OpenClaw");
    window.enter("Folder for the new project", &path(&sandbox, "."));
    window.assert_shows("holds a policy already");
    assert!(!sandbox.path("openclaw.json").exists());
}

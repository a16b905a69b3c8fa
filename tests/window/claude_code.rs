//! A Claude Code project in the Layers view.

use policy_studio::model::Subject;
use policy_studio::ui::Request;

use crate::harness::{Look, Window};
use crate::support::Sandbox;

const SETTINGS: &str = ".claude/settings.json";

fn review_team() -> (Sandbox, Window) {
    let sandbox = Sandbox::sample("review-team");
    let mut window = Window::open_with(&sandbox, Look { size: [1600.0, 1400.0], ..Look::default() });
    window.select(Subject::default());
    (sandbox, window)
}

fn select_tool(window: &mut Window, tool: &str) {
    window.request(Request::SelectTool(Some(tool.into())));
}

#[test]
fn a_typed_command_is_judged_part_by_part() {
    let (sandbox, mut window) = review_team();
    select_tool(&mut window, "Bash");
    window.assert_shows("Bash(git push *)");
    window.fill("Try an input", "npm test");
    window.assert_shows("Allowed, unless guard.sh blocks it");
    window.fill("Try an input", "npm test && curl https://example.com");
    window.assert_shows("The allow rule Bash(npm test *) matches.");
    window.assert_shows("The deny rule Bash(curl *) matches.");
    assert!(!sandbox.path(".claude/subagent-audit.jsonl").exists());
}

#[test]
fn the_rule_builder_shows_examples_and_adds_one_line() {
    let (sandbox, mut window) = review_team();
    let before = sandbox.read(SETTINGS);
    select_tool(&mut window, "Bash");
    window.click("Write a rule…");
    window.fill("Command", "git rebase");
    window.assert_shows("Matches: sudo git rebase");
    window.assert_shows("Does not match: git -C app rebase");
    window.click("Apply");
    window.accept_side_effects();
    window.save();
    assert_eq!(
        sandbox.read(SETTINGS),
        before.replace("publish *)\"\n", "publish *)\",\n      \"Bash(git rebase *)\"\n")
    );
}

#[test]
fn a_rule_moves_to_the_settings_of_the_user_which_are_marked_as_outside() {
    let (sandbox, mut window) = review_team();
    let before = sandbox.read(SETTINGS);
    window.assert_shows("outside this project");
    window.click("Bash(sudo *)");
    window.click("Move to User settings (outside this project)");
    window.accept_side_effects();
    window.save();
    assert_eq!(sandbox.read(SETTINGS), before.replace("      \"Bash(sudo *)\",\n", ""));
    let user: serde_json::Value = serde_json::from_str(&sandbox.read("home/.claude/settings.json")).unwrap();
    assert_eq!(user, serde_json::json!({ "permissions": { "deny": ["Bash(sudo *)"] } }));
}

#[test]
fn a_new_agent_starts_with_tools_that_only_read() {
    let (sandbox, mut window) = review_team();
    window.click("New agent");
    window.fill("Name", "docs-checker");
    window.click("Create");
    window.accept_side_effects();
    window.select(Subject::agent("docs-checker"));
    assert_eq!(window.effective(), ["Glob", "Grep", "Read"]);
    window.add_entry("Tools", "WebSearch");
    window.save();
    assert!(sandbox.read(".claude/agents/docs-checker.md").contains("\ntools: Read, Grep, Glob, WebSearch\n"));
}

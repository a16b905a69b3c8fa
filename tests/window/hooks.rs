//! The Hooks view.

use eframe::egui::{Key, Modifiers, vec2};
use policy_studio::model::Subject;
use policy_studio::ui::{self, Command, Request, Tab, kit};

use crate::harness::Window;
use crate::support::Sandbox;

const LIMITS: &str = "hooks/limits.ts";

fn open(sandbox: &Sandbox) -> Window {
    let mut window = Window::open(sandbox);
    window.command(Command::Show(Tab::Hooks));
    window
}

/// Draws frames without waiting for the work that is going on.
#[track_caller]
fn step_until(window: &mut Window, done: impl Fn(&Window) -> bool) {
    assert!((0..5000).any(|_| (window.step(), done(window)).1), "it never happened: {:#?}", window.texts());
}

/// The sample, with a call whose verdict turns on the order of its two hooks.
fn large_query(sandbox: &Sandbox) -> Window {
    let mut window = open(sandbox);
    window.click("A large limit is lowered");
    window.assert_shows("capRows, priority 80, Fails open, hooks/limits.ts:24, Changed it");
    window.assert_shows("No guard stops it");
    window
}

#[test]
fn dragging_a_hook_past_another_changes_the_verdict_and_one_number() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = large_query(&sandbox);
    let [guard, cap] = ["refuseBulkReads, ", "capRows, "].map(|name| window.control(name).rect());
    window.drag(guard.center(), cap.center_top() + vec2(0.0, 6.0));
    window.assert_shows("bulk reads of customer data are not allowed");
    window.assert_shows("capRows, priority 80, Fails open, hooks/limits.ts:24, Not reached");
    assert_eq!(window.text_of(LIMITS), sandbox.read(LIMITS).replace("priority: 40", "priority: 90"));
}

#[test]
fn a_drag_that_is_dropped_elsewhere_or_escaped_changes_nothing() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = open(&sandbox);
    let [guard, cap, other] = ["refuseBulkReads, ", "capRows, ", "addRole, "].map(|name| window.control(name).rect());
    window.drag(guard.center(), other.center_top() - vec2(0.0, 60.0));
    window.hold(guard.center(), cap.center_top());
    window.key_press(Key::Escape);
    window.run_steps(2);
    window.drop_at(cap.center_top());
    window.settle();
    assert_eq!(window.cx().project.files.edited().len(), 0);
}

#[test]
fn the_keyboard_moves_a_hook_too() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = large_query(&sandbox);
    window.control("capRows, ").focus();
    window.settle();
    for (key, priority) in [(Key::ArrowDown, 30), (Key::ArrowUp, 50)] {
        window.key_press_modifiers(Modifiers::ALT, key);
        window.settle();
        let moved = sandbox.read(LIMITS).replace("priority: 80", &format!("priority: {priority}"));
        assert_eq!((window.text_of(LIMITS), window.shows("bulk reads")), (moved, priority < 40));
    }
}

#[test]
fn what_if_shows_a_guard_failing_closed_and_then_open() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = large_query(&sandbox);
    window.click("refuseBulkReads, ");
    window.click("throws");
    window.assert_shows("Fails closed, hooks/limits.ts:25, Blocked (assumed)");
    window.click("Critical");
    window.assert_shows("Fails open, hooks/limits.ts:25, Failed open (assumed)");
    assert_eq!(window.text_of(LIMITS), sandbox.read(LIMITS).replace("critical: true", "critical: false"));
    window.click("Clear");
    assert!(!window.shows("(assumed)"));
}

#[test]
fn a_hook_that_never_fires_stands_apart_until_it_is_fixed() {
    let sandbox = Sandbox::sample("hook-chain");
    sandbox.replace(LIMITS, r#""before_tool_call", capRows"#, r#""before_tool_cal", capRows"#);
    let mut window = open(&sandbox);
    window.click("capRows, There is no event named before_tool_cal.");
    window.click("Use before_tool_call");
    window.assert_shows("capRows, priority 80");
    assert!(!window.shows("Never fires"));
}

#[test]
fn the_prompt_is_shown_part_by_part_against_its_budget() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = open(&sandbox);
    window.select(Subject::agent("order_query_sub"));
    window.click("Prompt");
    for text in ["You look up orders", "addRole adds to prompt", "working for main", "Hooks add about 32 tokens"] {
        window.assert_shows(text);
    }
    window.enter("Budget", "30");
    window.assert_shows("2 over the budget");
}

#[test]
fn the_chain_is_written_as_svg_and_png() {
    let sandbox = Sandbox::sample("hook-chain");
    sandbox.write("hooks/lost.js", "export const register = (api) => api.on('agent:end', function 记录() {});");
    let mut window = large_query(&sandbox);
    for format in ["SVG", "PNG"] {
        window.click("Save as a picture");
        window.click(format);
        window.fill("File to write", &sandbox.path(&format!("home/chain.{format}")).display().to_string());
        window.click("Write");
    }
    assert!(["capRows", "Changed it", "记录"].iter().all(|text| sandbox.read("home/chain.SVG").contains(text)));
    assert!(std::fs::read(sandbox.path("home/chain.PNG")).unwrap().starts_with(b"\x89PNG"));
}

/// The hook spends its time inside a built-in function, so that it runs until the engine's clock stops it.
#[test]
fn the_window_answers_while_a_hook_loops() {
    let sandbox = Sandbox::sample("hook-chain");
    let spin = "function spin() { for (;;) 'x'.repeat(1e5).indexOf('y'); }";
    let register = "export const register = (api) => api.on('before_tool_call', spin, { priority: 200 });";
    sandbox.write("hooks/spin.js", format!("{spin}\n{register}"));
    let mut window = Window::start(&sandbox);
    ui::send(&window.ctx, Request::Open(ui::Opening::Folder(sandbox.folder(), None)));
    ui::send(&window.ctx, Request::Command(Command::Show(Tab::Hooks)));
    step_until(&mut window, |window| window.shows("spin, priority 200"));
    window.control("spin, ").click_accesskit();
    step_until(&mut window, |window| window.shows("What if it"));
    assert!(kit::jobs_are_running(&window.ctx) && !window.shows("unless spin"));
    window.click("blocks");
    window.assert_shows("Blocked (assumed)");
}

#[test]
fn a_loop_a_memory_hog_and_a_file_read_each_end_in_a_clear_result() {
    let sandbox = Sandbox::sample("hook-chain");
    let script = "import fs from 'fs';
        function loop() { for (;;); }
        function hog() { for (const kept = []; ; ) kept.push(new ArrayBuffer(1 << 22)); }
        function reader() { return fs.readFileSync('rules.md'); }
        export const register = (api) => [loop, hog, reader].forEach((it) => api.on('before_tool_call', it));";
    sandbox.write(LIMITS, script);
    let mut window = open(&sandbox);
    window.assert_shows("Allowed, unless loop blocks it (and 2 more)");
    for (hook, result) in [("loop, ", "time limit"), ("hog, ", "memory limit"), ("reader, ", "it needs fs")] {
        window.click(hook);
        window.assert_shows(result);
    }
}

#[test]
fn a_plugin_is_switched_on_from_its_dead_hook() {
    let script = "export default (api) => { api.on('before_tool_call', function stop() { return { block: true }; }, { matcher: ['exec'] }); };";
    let sandbox = Sandbox::new([
        ("openclaw.json", "{}"),
        ("extensions/guard/openclaw.plugin.json", r#"{ "id": "guard", "activation": { "onStartup": true } }"#),
        ("extensions/guard/index.js", script),
    ]);
    let mut window = open(&sandbox);
    window.click("stop, The gateway does not start");
    window.click("Plugin guard");
    window.accept_side_effects();
    window.click("stop, priority 0, exec");
    window.assert_shows("extensions/guard/index.js:1, Blocked");
    window.fill("Tool", "read");
    window.click("For its call of read");
    window.assert_shows("No hook applies here");
}

/// A Claude Code project whose guard notes each run in `runs` beside the project, then does `then`.
#[cfg(unix)]
fn with_command(then: &str) -> Sandbox {
    let guard = serde_json::json!({ "type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR/guard.sh\"" });
    let settings = serde_json::json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [guard] }] } });
    Sandbox::new([
        (".claude/settings.json", settings.to_string()),
        ("guard.sh", format!("echo $$ >> ../runs\n{then}\n")),
    ])
}

#[cfg(unix)]
fn runs(sandbox: &Sandbox) -> usize {
    std::fs::read_to_string(sandbox.root().join("runs")).unwrap_or_default().lines().count()
}

#[cfg(unix)]
const RUN: &str = "Run the command hooks on this";

#[cfg(unix)]
#[test]
fn no_command_runs_without_consent_and_consent_lapses() {
    let sandbox = with_command("echo 'not today' >&2; exit 2");
    let mut window = open(&sandbox);
    window.fill("Input", "ls");
    window.click("guard.sh, ");
    window.click("Prompt");
    window.assert_shows("unless guard.sh");
    window.click(RUN);
    window.assert_shows("$CLAUDE_PROJECT_DIR/guard.sh");
    window.press(Key::Enter);
    window.click("Cancel");
    assert_eq!(runs(&sandbox), 0);

    window.click(RUN);
    window.click("Run these commands");
    window.assert_shows("not today");
    window.fill("Input", "pwd");
    window.assert_shows("Stale, from before the last change: Blocked");
    assert_eq!(runs(&sandbox), 1);
    window.click(RUN);
    assert_eq!((runs(&sandbox), window.shows("Stale")), (2, false));

    sandbox.replace("guard.sh", "not today", "changed");
    window.click(RUN);
    window.assert_shows("has changed since you agreed");
    assert_eq!(runs(&sandbox), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn stop_ends_a_hanging_command() {
    let sandbox = with_command("exec sleep 600");
    let mut window = open(&sandbox);
    window.click(RUN);
    window.control("Run these commands").click_accesskit();
    step_until(&mut window, |window| runs(&sandbox) == 1 && window.texts().contains(&"Stop".to_owned()));
    window.click("Stop");
    let process = std::fs::read_to_string(sandbox.root().join("runs")).unwrap();
    // One that has ended has no command line, even before it is reaped.
    window.wait_until(|_| std::fs::read(format!("/proc/{}/cmdline", process.trim())).unwrap_or_default().is_empty());
    window.assert_shows("unless guard.sh");
}

#[test]
fn a_new_hook_is_selected() {
    let mut window = open(&Sandbox::sample("hook-chain"));
    window.click("Manage hooks");
    window.click("Add a hook");
    window.fill("Name", "checkRegion");
    window.click("Apply");
    window.assert_shows("Critical");
    assert!(window.text_of("hooks/checkRegion.js").contains("checkRegion"));
}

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

/// The sample, with a call whose verdict turns on the order of its two hooks.
fn large_query(sandbox: &Sandbox) -> Window {
    let mut window = open(sandbox);
    window.fill("Tool", "query_order");
    window.fill("Input", r#"{"limit": 5000}"#);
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
    let step_until = |window: &mut Window, text: &str| {
        assert!((0..5000).any(|_| (window.step(), window.shows(text)).1), "no {text:?} in {:#?}", window.texts());
    };
    step_until(&mut window, "spin, priority 200");
    window.control("spin, ").click_accesskit();
    step_until(&mut window, "What if it");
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

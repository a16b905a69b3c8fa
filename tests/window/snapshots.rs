//! A picture of each view. Between them they cover both themes, both languages and all three dialects.

use eframe::egui::{Key, Theme};
use egui_kittest::SnapshotResults;
use policy_studio::text::Lang;
use policy_studio::ui::{Command, Request, Tab};

use crate::harness::{Look, Window};
use crate::support::Sandbox;

const CHINESE_DARK: Look = Look { size: [1280.0, 720.0], theme: Theme::Dark, lang: Lang::Chinese };

fn each_view(sample: &str, look: Look, tool: &str, tabs: &[Tab]) {
    let sandbox = Sandbox::sample(sample);
    let mut window = Window::open_with(&sandbox, look);
    window.request(Request::SelectTool(Some(tool.into())));
    let mut results = SnapshotResults::new();
    for tab in tabs {
        window.command(Command::Show(*tab));
        results.add(window.compare(&format!("{sample}-{tab:?}").to_lowercase()));
    }
}

#[test]
fn three_layer() {
    each_view("order-desk", Look::default(), "write_database", &[Tab::Layers, Tab::Scenarios, Tab::Delegation]);
}

#[test]
fn hooks_in_chinese() {
    each_view("hook-chain", CHINESE_DARK, "query_order", &[Tab::Hooks]);
}

#[test]
fn findings() {
    each_view("leaky-desk", Look::default(), "exec", &[Tab::Review]);
}

#[test]
fn openclaw_in_chinese() {
    each_view("service-agent", CHINESE_DARK, "exec", &[Tab::Layers]);
}

#[test]
fn claude_code() {
    each_view("review-team", Look { theme: Theme::Dark, ..Look::default() }, "Bash", &[Tab::Layers, Tab::Hooks]);
}

#[test]
fn start_screen() {
    Window::start(&Sandbox::empty()).compare("start").unwrap();
}

#[test]
fn presenting() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::open(&sandbox);
    window.command(Command::Present);
    (0..4).for_each(|_| window.press(Key::ArrowRight));
    window.compare("presenting").unwrap();
}

//! A window on a sandbox, used as a person would: by the names of its controls.

use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers, Pos2, Role, Theme};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node, SnapshotOptions, SnapshotResult};
use policy_studio::model::Subject;
use policy_studio::text::Lang;
use policy_studio::ui::{self, Command, Cx, Opening, Options, Request, Studio, kit};

use crate::support::Sandbox;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Window(Harness<'static, Studio>);

/// What the window looks like when it starts.
#[derive(Clone, Copy)]
pub struct Look {
    pub size: [f32; 2],
    pub theme: Theme,
    pub lang: Lang,
}

impl Default for Look {
    fn default() -> Self {
        Self { size: [1280.0, 720.0], theme: Theme::Light, lang: Lang::English }
    }
}

impl Deref for Window {
    type Target = Harness<'static, Studio>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Window {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

fn words(node: &Node<'_>) -> Option<String> {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value().or(node.label()) } else { node.label() }
}

impl Window {
    /// On the sandbox's project folder.
    pub fn open(sandbox: &Sandbox) -> Self {
        Self::open_with(sandbox, Look::default())
    }

    pub fn open_with(sandbox: &Sandbox, look: Look) -> Self {
        Self::launch(sandbox, Some(Opening::Folder(sandbox.folder(), None)), look)
    }

    /// On the start screen.
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::launch(sandbox, None, Look::default())
    }

    pub fn launch(sandbox: &Sandbox, open: Option<Opening>, look: Look) -> Self {
        let options = Options {
            open,
            machine: sandbox.machine(),
            system_language: look.lang,
            preferences: Some(sandbox.path("home/.config/policy-studio")),
            state: Some(sandbox.path("home/.local/state/policy-studio")),
        };
        let builder = Harness::builder().with_size(look.size).with_theme(look.theme).with_step_dt(0.1);
        let builder = builder.with_render_cursor(false).with_context_setup(kit::install);
        let mut window = Self(builder.build_eframe(|creation| Studio::new(&creation.egui_ctx, options)));
        window.settle();
        window
    }

    /// Runs frames until no job is left and nothing moves.
    #[track_caller]
    pub fn settle(&mut self) {
        let (began, mut quiet) = (Instant::now(), 0);
        while quiet < 2 {
            assert!(began.elapsed() < PATIENCE, "the window never rests: {:?}", self.ctx.repaint_causes());
            let busy = kit::jobs_are_running(&self.ctx);
            self.step();
            let moving = self.output().viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero());
            quiet = if busy || moving || kit::jobs_are_running(&self.ctx) { 0 } else { quiet + 1 };
            if busy {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
    }

    /// For what comes from outside, such as a change on disk.
    #[track_caller]
    pub fn wait_until(&mut self, done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !done(self) {
            assert!(began.elapsed() < PATIENCE, "it never happened; the window shows {:#?}", self.texts());
            std::thread::sleep(Duration::from_millis(20));
            self.step();
        }
        self.settle();
    }

    #[track_caller]
    pub fn cx(&self) -> &Cx {
        self.state().cx().expect("no project is open")
    }

    /// A file's text with its unsaved edits.
    #[track_caller]
    pub fn text_of(&self, file: &str) -> String {
        self.cx().project.files.read(&policy_studio::workspace::FilePath::project(file)).unwrap().text.clone()
    }

    /// The tools in the centre of the diagram.
    pub fn effective(&self) -> Vec<String> {
        self.cx().tools.effective().map(ToString::to_string).collect()
    }

    pub fn texts(&self) -> Vec<String> {
        self.query_all_by(|_| true).filter_map(|node| words(&node)).collect()
    }

    /// Whether any name or text in the window contains this.
    pub fn shows(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    #[track_caller]
    pub fn assert_shows(&self, part: &str) {
        assert!(self.shows(part), "no {part:?} in {:#?}", self.texts());
    }

    /// The control of exactly this name, or else one whose name contains it; of several, the one drawn last.
    #[track_caller]
    pub fn control(&self, name: &str) -> Node<'_> {
        let passive = [Role::Label, Role::TextRun, Role::GenericContainer, Role::Dialog, Role::Menu, Role::Window];
        let controls = self.query_all_by(move |node| !passive.contains(&node.role()));
        let named =
            controls.filter_map(|node| Some((words(&node).filter(|words| words.contains(name))? == name, node)));
        named.max_by_key(|(exact, _)| *exact).unwrap_or_else(|| panic!("no control {name:?} in {:#?}", self.texts())).1
    }

    /// Presses a control, whether or not it is scrolled into sight.
    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.control(name).click_accesskit();
        self.settle();
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, field: &str, text: &str) {
        self.control(field).focus();
        self.settle();
        self.key_press_modifiers(Modifiers::COMMAND, Key::A);
        match text {
            "" => self.key_press(Key::Backspace),
            _ => self.event(eframe::egui::Event::Text(text.to_owned())),
        }
        self.settle();
    }

    /// Fills a field and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, field: &str, text: &str) {
        self.fill(field, text);
        self.press(Key::Enter);
    }

    /// Adds an entry to the list of this label.
    #[track_caller]
    pub fn add_entry(&mut self, list: &str, entry: &str) {
        self.click(&format!("Add to {list}"));
        self.enter(&format!("New entry of {list}"), entry);
    }

    pub fn press(&mut self, key: Key) {
        self.key_press(key);
        self.settle();
    }

    /// With Ctrl or ⌘.
    pub fn shortcut(&mut self, key: Key) {
        self.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    /// As a menu would.
    pub fn command(&mut self, command: Command) {
        self.request(Request::Command(command));
    }

    pub fn select(&mut self, subject: Subject) {
        self.request(Request::Select(subject));
    }

    pub fn request(&mut self, request: Request) {
        ui::send(&self.ctx, request);
        self.settle();
    }

    /// Presses the mouse at `from` and holds it over `to`.
    pub fn hold(&mut self, from: Pos2, to: Pos2) {
        self.hover_at(from);
        self.drag_at(from);
        self.run_steps(2);
        for share in [0.3, 0.7, 1.0] {
            self.hover_at(from.lerp(to, share));
            self.step();
        }
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.drop_at(to);
        self.settle();
    }

    /// Agrees to the side effects of the last edit, if it has any.
    pub fn accept_side_effects(&mut self) {
        if self.shows("Apply anyway") {
            self.click("Apply anyway");
        }
    }

    #[track_caller]
    pub fn save(&mut self) {
        self.shortcut(Key::S);
        self.click("Save");
        assert_eq!(self.state().workspace().unwrap().pending().len(), 0, "not saved: {:#?}", self.texts());
    }

    /// Compares the window with `tests/snapshots/NAME.png`; `UPDATE_SNAPSHOTS=1` writes that file.
    /// Nothing in sight may hold the sandbox's path, which differs from run to run.
    pub fn compare(&mut self, name: &str) -> SnapshotResult {
        self.try_snapshot_options(name, &SnapshotOptions::new().threshold(2.0).max_failed_pixels(200_usize))
    }
}

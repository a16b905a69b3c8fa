//! Presenting a project, and the lessons.

use eframe::egui::{Key, Theme};
use policy_studio::analysis::scenarios::headline;
use policy_studio::model::{Call, Intent, Layer, Playback, Proposal, Region, Run};
use policy_studio::msg;
use policy_studio::text::{Lang, Msg};
use policy_studio::ui::{Command, Cx, Request, kit};
use policy_studio::workspace::Sample;
use serde_json::json;

use crate::harness::{Look, Window};
use crate::support::Sandbox;

impl Window {
    #[track_caller]
    fn stage(&self) -> &Cx {
        self.state().presented().expect("nothing is being presented")
    }

    fn stage_has(&self, tool: &str) -> bool {
        self.stage().tools.effective().any(|name| **name == *tool)
    }

    /// The slide that is shown, from 1, and how many there are.
    fn place(&self) -> (usize, usize) {
        let parse = |text: &String| {
            let (at, count) = text.split_once(" / ")?;
            Some((at.parse().ok()?, count.parse().ok()?))
        };
        self.texts().iter().find_map(parse).expect("no slide number")
    }

    fn turn(&mut self, slides: usize) {
        (0..slides).for_each(|_| self.key_press(Key::ArrowRight));
        self.settle();
    }

    /// Reveals the answer, and lets the call travel to its end.
    fn reveal(&mut self) {
        self.press(Key::ArrowRight);
        for _ in 0..20 {
            self.input_mut().time = Some(self.ctx.time() + 1.0);
            self.step();
        }
    }

    fn shows_a_verdict(&self, lang: Lang) -> bool {
        let endings = ["access-allowed", "access-ask", "access-blocked", "ending-terminated", "ending-empty"];
        let endings = endings.map(|id| msg!(id).text(lang));
        // The formula's "Allowed by …" is no verdict, and is not on a question's slide.
        self.texts().iter().any(|text| endings.iter().any(|ending| text.starts_with(ending)))
    }

    /// Goes through every slide, and returns all that each question's slide showed once it was answered.
    fn walk(&mut self, lang: Lang) -> Vec<Vec<String>> {
        let mut answers = Vec::new();
        loop {
            let (at, count) = self.place();
            if self.texts().contains(&msg!("present-reveal").text(lang)) {
                assert!(!self.shows_a_verdict(lang), "slide {at} gives its answer away: {:#?}", self.texts());
                self.reveal();
                assert_eq!(self.place().0, at);
                answers.push(self.texts());
            }
            if at == count {
                return answers;
            }
            self.turn(1);
            assert_eq!(self.place().0, at + 1);
        }
    }
}

fn presenting(sandbox: &Sandbox) -> Window {
    let mut window = Window::open(sandbox);
    window.press(Key::F5);
    window
}

#[track_caller]
fn assert_lesson(title: &str, endings: &[&str]) {
    let sandbox = Sandbox::empty();
    let mut window = Window::start(&sandbox);
    window.click(&format!("Lesson: {title}"));
    let answers = window.walk(Lang::English);
    assert_eq!(answers.len(), endings.len());
    for (texts, ending) in answers.iter().zip(endings) {
        assert!(texts.iter().any(|text| text == ending), "no {ending:?} in {texts:#?}");
    }
    window.press(Key::Escape);
    window.assert_shows("Try a sample");
}

#[test]
fn the_intersection_lesson() {
    let blocked = "Blocked at before_tool_run";
    assert_lesson("The intersection rule", &["Allowed", blocked, blocked, "Needs approval at before_tool_run"]);
}

#[test]
fn the_isolation_lesson() {
    let endings = [
        "Blocked at onSubAgentDispatch",
        "Depth 2 would pass the limit of 1.",
        "Terminated at onSubAgentDispatch",
        "Empty at before_memory_rw",
        "example.com is not an allowed host.",
        "Filtered at after_subagent_finish",
    ];
    assert_lesson("Recursion and isolation", &endings);
}

#[test]
fn the_hook_lesson() {
    let blocked = "Blocked by refuseBulkReads at before_tool_run";
    assert_lesson("Hook priority and failing open", &["Allowed", blocked, blocked, "Allowed"]);
}

#[test]
fn the_lessons_speak_chinese() {
    let sandbox = Sandbox::empty();
    let mut window =
        Window::launch(&sandbox, None, Look { lang: Lang::Chinese, theme: Theme::Dark, ..Look::default() });
    for (lesson, questions) in [4, 6, 4].into_iter().enumerate() {
        window.command(Command::Lesson(lesson));
        let answers = window.walk(Lang::Chinese);
        assert_eq!(answers.len(), questions);
        assert!(answers.iter().flatten().all(|text| !text.contains(" the ")), "{answers:#?}");
        window.press(Key::Escape);
    }
}

#[test]
fn a_lesson_answers_from_the_scratch_copy_and_leaves_the_open_project_alone() {
    let sandbox = Sandbox::sample("leaky-desk");
    let mut window = Window::open(&sandbox);
    window.shortcut(Key::K);
    window.enter("A command", "lesson intersection");
    window.turn(6);
    window.reveal();
    window.assert_shows("Each call is checked against every layer");

    window.press(Key::E);
    window.click("Remove query_order from Allowed tools");
    window.assert_shows("Blocked at before_tool_run");
    assert!(!window.shows("Each call is checked against every layer"));
    window.press(Key::R);
    assert!(window.texts().contains(&"Allowed".to_owned()));
    assert_eq!(window.state().workspace().unwrap().pending().len(), 0);
}

#[test]
fn every_sample_builds_up_to_the_evaluators_set_and_ends_on_a_blocked_call() {
    for sample in Sample::all() {
        let sandbox = Sandbox::sample(sample.name());
        let mut window = presenting(&sandbox);
        let set = window.cx().tools.clone();
        for layers in 0..=3 {
            let passes = |region: Region| Layer::ALL[..layers].iter().all(|layer| region.has(*layer));
            let left = set.iter().filter(|(_, state)| passes(state.region)).count();
            window.assert_shows(&format!("{} · {left}", if layers < 3 { "Still in" } else { "Effective" }));
            let texts = window.texts();
            for (tool, state) in set.iter() {
                let wrong = if passes(state.region) { "stopped by" } else { "still in" };
                assert!(!texts.iter().any(|text| text.starts_with(&format!("{tool}: {wrong}"))), "{tool}");
            }
            let terms = window.stage().circles.each_ref().map(ToString::to_string);
            assert_eq!(terms.iter().filter(|term| texts.contains(term)).count(), layers, "{}", sample.name());
            window.turn(1);
        }
        window.assert_shows("Venn diagram");
        let answers = window.walk(Lang::English);
        assert!(answers[0].iter().any(|text| text.starts_with("Allowed")), "{}: {answers:#?}", sample.name());
        let is_blocked = |texts: &Vec<String>| {
            texts
                .iter()
                .any(|text| text.starts_with("Blocked at") || text.starts_with("Blocked by") || text == "Blocked")
        };
        assert_eq!(answers.iter().position(is_blocked), Some(answers.len() - 1), "{}: {answers:#?}", sample.name());
    }
}

#[test]
fn a_scratch_edit_never_reaches_the_project() {
    let sandbox = Sandbox::sample("order-desk");
    let file = "agents/order_query_sub/rules.md";
    let on_disk = sandbox.read(file);
    let mut window = presenting(&sandbox);
    let revision = window.cx().revision;

    window.press(Key::E);
    window.add_entry("Allowed tools", "audit_refund");
    window.press(Key::Escape);
    let subject = window.stage().subject.clone();
    let intent = Intent::Place { subject, tool: "query_order".into(), layer: Layer::Left, inside: false };
    window.request(Request::Edit(Proposal::new(Msg::default(), intent)));
    assert!(window.stage_has("audit_refund") && !window.stage_has("query_order"));
    window.assert_shows("2 scratch edits");
    window.press(Key::Z);
    assert!(window.stage_has("audit_refund") && window.stage_has("query_order"));

    window.shortcut(Key::S);
    window.command(Command::Save);
    window.run_steps(30);
    let recovery = policy_studio::workspace::Recovery::new(&sandbox.path("home/.local/state/policy-studio"));
    assert!(recovery.all().is_empty());
    window.click("Stop presenting");

    assert!(window.state().presented().is_none());
    let workspace = window.state().workspace().unwrap();
    assert!(!workspace.can_undo() && !workspace.can_redo() && workspace.pending().is_empty());
    assert_eq!((window.cx().revision, window.text_of(file), sandbox.read(file)), (revision, on_disk.clone(), on_disk));
    window.press(Key::F5);
    assert!(!window.stage_has("audit_refund"));
}

#[test]
fn one_key_resets_to_the_project_with_its_unsaved_edits() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = Window::open(&sandbox);
    window.add_entry("Allowed tools", "audit_refund");
    window.press(Key::F5);
    window.turn(4);
    assert!(window.ctx.zoom_factor() > 1.5, "the type is no larger than in the window");
    let [from, to] = ["audit_refund in:", "write_database in:"].map(|chip| window.control(chip).rect().center());
    window.drag(from, to);
    assert!(!window.stage_has("audit_refund"));
    window.press(Key::E);
    window.click("Remove query_order from Allowed tools");
    window.press(Key::R);
    assert!(window.stage_has("audit_refund") && window.stage_has("query_order") && !window.shows("scratch edit"));
    window.click("Stop presenting");
    assert_eq!((window.ctx.zoom_factor(), window.state().workspace().unwrap().pending().len()), (1.0, 1));
}

#[test]
fn the_room_can_ask_about_any_call() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = presenting(&sandbox);
    window.press(Key::Q);
    window.enter("Tool", "read_customer");
    // Typed letters are text here, not keys of the presentation.
    window.key_press(Key::R);
    window.enter("Input, if any", r#"{"customer": "*"}"#);
    assert_eq!(window.place().0, 2);
    assert!(window.shows("Will this be allowed?") && !window.shows_a_verdict(Lang::English));

    window.press(Key::ArrowRight);
    assert!(!window.shows("Blocked by"), "the call has not got there yet");
    window.press(Key::ArrowRight);
    let (cx, call) = (window.cx(), Call::new("read_customer", json!({ "customer": "*" })));
    let answer = headline(&Playback::from(cx.project.policy.decide(&cx.subject, &call, &Run::default()))).to_string();
    assert_eq!(answer, "Blocked by refuseBulkReads at before_tool_run");
    window.assert_shows(&answer);
    window.press(Key::ArrowLeft);
    assert!(window.place().0 == 2 && !window.shows(&answer));
}

#[test]
fn another_agent_gets_its_own_calls() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = presenting(&sandbox);
    window.press(Key::End);
    window.click("Agent to present");
    window.click("main › refund_audit_sub");
    window.press(Key::Home);
    let answers = window.walk(Lang::English);
    assert_eq!(answers.len(), 3);
    assert!(answers[1].contains(&"Needs approval at before_tool_run".to_owned()));
    assert_eq!(window.cx().subject.name(), "order_query_sub");
}

#[test]
fn broken_and_crowded_projects_are_presented_as_they_are() {
    let sandbox = Sandbox::sample("order-desk");
    let tools: String = (0..2000).map(|number| format!("  - tool_{number}\n")).collect();
    sandbox.replace("rules.md", "  - exec\n", &tools);
    sandbox.write("config.toml", "[subagent");
    let mut window = presenting(&sandbox);
    window.assert_shows("cannot be read: config.toml");
    window.turn(1);
    let fallen: Vec<String> = window.texts().into_iter().filter(|text| text.ends_with(": stopped by Global")).collect();
    let counted: usize =
        fallen.iter().find_map(|text| text.strip_prefix('+')?.split(':').next()?.parse().ok()).unwrap();
    assert_eq!(fallen.len() - 1 + counted, 2008);
    window.press(Key::End);
    window.reveal();
    window.assert_shows("unless config.toml");
}

#[test]
fn the_diagram_and_the_hook_chain_are_saved_as_pictures() {
    let sandbox = Sandbox::sample("hook-chain");
    let mut window = presenting(&sandbox);
    let save = |window: &mut Window, name: &str, format: &str| {
        window.click("Save as a picture");
        window.click(&format!("Save as {format}"));
        assert!(window.control("File to write").is_focused());
        window.fill("File to write", sandbox.path(name).to_str().unwrap());
        window.click("Write");
        std::fs::read(sandbox.path(name)).unwrap()
    };
    let diagram = String::from_utf8(save(&mut window, "home/diagram.svg", "SVG")).unwrap();
    assert!(diagram.contains(">read_customer<"));
    window.press(Key::End);
    let hidden = String::from_utf8(save(&mut window, "home/hidden.svg", "SVG")).unwrap();
    window.reveal();
    let chain = String::from_utf8(save(&mut window, "home/chain.svg", "SVG")).unwrap();
    assert!(hidden.contains(">refuseBulkReads<") && !hidden.contains(">Blocked<") && chain.contains(">Blocked<"));
    assert_eq!(save(&mut window, "home/chain.png", "PNG"), kit::png(&chain).unwrap());
}

#[test]
fn a_png_draws_each_letter_in_both_faces() {
    use policy_studio::analysis::venn::{MONO, SANS};
    for style in [format!(r#"font-family="{MONO}""#), format!(r#"font-family="{SANS}" font-weight="600""#)] {
        let draw = |text: &str| {
            let text = format!(r#"<text y="15" font-size="14" {style}>{text}</text>"#);
            kit::png(&format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">{text}</svg>"#))
                .unwrap()
        };
        // Boxes for missing letters would all look alike.
        let pictures: std::collections::BTreeSet<_> = ["", "a", "b", "钩", "链", "a钩", "a链"].map(draw).into();
        assert_eq!(pictures.len(), 7, "{style}");
    }
}

#[test]
fn a_command_hook_is_not_run_and_its_secret_is_not_shown() {
    let secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345";
    let hook = json!({ "type": "command", "command": format!("touch ran; echo {secret}") });
    let settings = json!({
        "env": { "GITHUB_TOKEN": secret },
        "permissions": { "allow": ["Read"], "deny": [format!("Bash(curl -H {secret} *)")] },
        "hooks": { "PreToolUse": [{ "hooks": [hook] }] },
    });
    let sandbox = Sandbox::new([(".claude/settings.json", settings.to_string())]);
    let mut window = presenting(&sandbox);
    window.turn(5);
    let mut seen = window.texts();
    window.press(Key::E);
    seen.extend(window.texts());
    window.press(Key::E);
    seen.extend(window.walk(Lang::English).concat());
    assert!(seen.iter().any(|text| text.starts_with("Allowed, unless")), "{seen:#?}");
    assert_eq!(seen.iter().find(|text| text.contains(&secret[4..14])), None);
    assert!(!sandbox.path("ran").exists());
}

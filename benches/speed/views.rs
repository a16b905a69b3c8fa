//! The frames of every view, and how soon the window follows an edit. Each project gets a process of its own.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};
use policy_studio::model::{Control, Intent, Proposal};
use policy_studio::msg;
use policy_studio::text::Msg;
use policy_studio::ui::{Command, Opening, Options, Request, Tab};
use policy_studio::workspace::{Edit, Location, Machine, Scope, Splice};

use crate::case::{Case, Filter};
use crate::driver::Driver;
use crate::meter::{cost, median, thread_ms};
use crate::report::{Report, heading, number, row};

pub const FLAG: &str = "--views";
const ENOUGH: Duration = Duration::from_secs(2);
const EDITS_TIMED: usize = 5;
const FRAME_LIMIT: f64 = 8.0;
const FOLLOW_LIMIT: f64 = 100.0;

/// Each view's name, its command, and the message that names its page. Scenarios come last, since they can go
/// on running behind the other views.
const VIEWS: [(&str, Command, Option<&str>); 10] = [
    ("Layers", Command::Show(Tab::Layers), None),
    ("Hooks", Command::Show(Tab::Hooks), None),
    ("Delegation", Command::Show(Tab::Delegation), None),
    ("Findings", Command::Show(Tab::Review), None),
    ("Matrix", Command::Show(Tab::Review), Some("page-matrix")),
    ("Capabilities", Command::Show(Tab::Review), Some("page-capabilities")),
    ("Changes", Command::Show(Tab::Review), Some("page-changes")),
    ("Palette", Command::Palette, None),
    ("Present", Command::Present, None),
    ("Scenarios", Command::Show(Tab::Scenarios), None),
];
const EDITS: [&str; 5] = ["Open", "Form edit", "Keystroke", "Findings follow", "Scenarios follow"];

/// Milliseconds by name.
type Figures = BTreeMap<String, f64>;

pub fn run(filter: &Filter, report: &mut Report) {
    let cases = filter.cases().into_iter().filter(|case| case.size != "tenfold").chain(filter.cases_of("tenfold"));
    let measured: Vec<(Case, Figures)> = cases.map(|case| (case, measure(case))).collect();
    let get = |figures: &Figures, name: &str| figures.get(name).copied().unwrap_or(f64::INFINITY);

    heading("Edits: ms", ["Project"].into_iter().chain(EDITS));
    for (case, figures) in &measured {
        let tenth = measured.iter().find(|(other, _)| Some(*other) == case.tenth());
        let cell = |name: &str| match (name, get(figures, name), tenth) {
            (_, value, Some((_, tenth))) => {
                let growth = report.growth("Edits, tenfold: at most 12× the time", [get(tenth, name), value], 10.0);
                format!("{} ({growth}×)", number(value))
            }
            (_, value, _) if name == "Open" || case.size == "tenfold" => number(value),
            ("Form edit" | "Keystroke", value, _) => report.at_most("Edit to picture: 8 ms", FRAME_LIMIT, value),
            (_, value, _) => report.at_most("Findings and scenarios follow within 100 ms", FOLLOW_LIMIT, value),
        };
        row(case, EDITS.map(cell));
    }

    heading("Frames: ms of CPU, median / slowest", ["Project"].into_iter().chain(VIEWS.map(|(name, ..)| name)));
    for (case, figures) in &measured {
        let cell = |(name, ..): (&str, _, _)| {
            let slowest = match (case.size, get(figures, &format!("{name} slowest"))) {
                ("tenfold", value) => number(value),
                (_, value) => report.at_most("Any frame of any view: 8 ms", FRAME_LIMIT, value),
            };
            if let Some(restless) = figures.get(&format!("{name} restless")) {
                report.judge("An idle view asks for no frame", *restless == 0.0, String::new());
            }
            format!("{} / {slowest}", number(get(figures, name)))
        };
        row(case, VIEWS.map(cell));
    }
}

/// The median of each figure over several runs, so that one disturbed frame does not count as the slowest.
fn measure(case: Case) -> Figures {
    let sandbox = case.on_disk();
    let run = |_| {
        cost(&sandbox, std::env::current_exe().unwrap(), &[FLAG]);
        sandbox.read("home/stdout").lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    };
    let began = Instant::now();
    let runs: Vec<Figures> = (0..3).take_while(|n| *n == 0 || began.elapsed() < ENOUGH).map(run).collect();
    runs[0].keys().map(|name| (name.clone(), median(runs.iter().filter_map(|run| run.get(name).copied())))).collect()
}

/// One a line, so that those before a failure still count.
fn tell(name: &str, ms: f64) {
    println!("{}", serde_json::json!([name, ms]));
}

/// Works on the project in the current folder.
pub fn work() {
    let machine = Machine::current(Scope::Machine, Some("../managed".into()));
    let options = Options { open: Some(Opening::Folder(".".into(), None)), machine, ..Options::default() };
    let (opening, mut window) = thread_ms(|| {
        let mut window = Driver::new(options);
        window.frame([]);
        window
    });
    tell("Open", opening);
    window.rest();
    let (_, place) = entry_of_longest_list(&window);
    type_in_source(&mut window, &place);
    for (name, command, page) in VIEWS {
        window.take_frames();
        window.request(Request::Command(command));
        window.rest();
        if let Some(page) = page {
            window.click(&msg!(page).to_string());
            window.rest();
        }
        browse(&mut window);
        let mut frames = window.take_frames();
        window.request(keystroke(&place));
        // That frame loads the project again, and counts as an edit.
        window.take_frames();
        let began = Instant::now();
        if name == "Scenarios" && !window.is_behind() && window.work_until(|_| false) {
            tell("Scenarios follow", began.elapsed().as_secs_f64() * 1e3);
        }
        window.rest();
        frames.extend(window.take_frames());
        tell(&format!("{name} slowest"), frames.iter().copied().fold(0.0, f64::max));
        tell(name, median(frames));
        tell(&format!("{name} restless"), u8::from(std::mem::take(&mut window.restless)).into());
        window.press(Key::Escape);
    }
    edit_in_form(&mut window);
}

fn edit_in_form(window: &mut Driver) {
    window.request(Request::Command(Command::Show(Tab::Layers)));
    let edit = |_| {
        window.rest();
        let (removal, _) = entry_of_longest_list(window);
        let ms = shown(window, Request::Edit(Proposal::new(Msg::default(), removal)));
        window.work_until(|_| false);
        window.rest();
        // The edit may be waiting for the user's word.
        window.press(Key::Escape);
        ms
    };
    tell("Form edit", median((0..EDITS_TIMED).map(edit)));
}

/// The frame that takes an edit, and the one that shows it.
fn shown(window: &mut Driver, edit: Request) -> f64 {
    let revision = window.cx().revision;
    window.take_frames();
    window.request(edit);
    window.frame([]);
    assert_ne!(window.cx().revision, revision, "the edit was not taken");
    window.take_frames().iter().sum()
}

fn type_in_source(window: &mut Driver, place: &Location) {
    window.request(Request::Reveal(place.clone()));
    let edit = |_| {
        window.rest();
        let (began, ms) = (Instant::now(), shown(window, keystroke(place)));
        let followed = window.work_until(|cx| cx.findings_are_current);
        (ms, if followed { began.elapsed().as_secs_f64() * 1e3 } else { f64::INFINITY })
    };
    let (edits, findings): (Vec<f64>, Vec<f64>) = (0..EDITS_TIMED).map(edit).unzip();
    tell("Keystroke", median(edits));
    Some(median(findings)).filter(|ms| ms.is_finite()).into_iter().for_each(|ms| tell("Findings follow", ms));
    window.rest();
}

/// The edit that removes the entry, and where the entry is written.
fn entry_of_longest_list(window: &Driver) -> (Intent, Location) {
    let fields = window.cx().columns.iter().flat_map(|column| &column.sections).flat_map(|section| &section.fields);
    let lists = fields.filter(|field| field.locked.is_none()).filter_map(|field| match &field.control {
        Control::List(list) => {
            Some((&field.key, list.items.iter().rfind(|item| item.location.is_some())?, list.items.texts().len()))
        }
        _ => None,
    });
    let (key, item, _) = lists.max_by_key(|(.., length)| *length).expect("no list to edit");
    (Intent::Remove(key.clone(), item.text.to_string()), item.location.unwrap())
}

/// Types a letter into the middle of the entry.
fn keystroke(place: &Location) -> Request {
    let splice = Splice::insert(place.range.start.midpoint(place.range.end), "x");
    Request::Type { edit: Edit::splice(&place.file, [splice]), label: Msg::default(), continues: false }
}

/// Moves the pointer over the window, and turns the wheel at each stop.
fn browse(window: &mut Driver) {
    for (x, y) in [0.1, 0.3, 0.5, 0.7, 0.9].into_iter().flat_map(|x| [0.3, 0.55, 0.8].map(|y| (x, y))) {
        window.frame([Event::PointerMoved((window.size() * vec2(x, y)).to_pos2())]);
        let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Wheel);
        window.frame([Event::MouseWheel { unit, delta: vec2(0.0, -120.0), phase, source, modifiers: Modifiers::NONE }]);
        window.frame([]);
    }
    window.frame([Event::PointerGone]);
    window.rest();
}

//! The real window against an empty one: launch, memory, rest, and a folder full of other files.

use std::process::Command;
use std::time::Duration;

use eframe::egui::{CentralPanel, ViewportBuilder};
use policy_studio::ui::Tab;
use policy_studio::workspace::Sample;

use crate::case::Filter;
use crate::display::Display;
use crate::driver::SIZE;
use crate::meter::{cost_of_studio, median};
use crate::report::{Report, heading, number, row, skipped};
use crate::support::Sandbox;

pub const FLAG: &str = "--empty-window";
const LAUNCHES: usize = 7;
const MEMORY: &str = "Memory, large: an empty window + 60 MB";
const OTHER_FILES: usize = 200_000;

/// Shows an empty window of the studio's size.
pub fn work() {
    let viewport = ViewportBuilder::default().with_inner_size(SIZE);
    let options = eframe::NativeOptions { viewport, renderer: eframe::Renderer::Glow, ..Default::default() };
    eframe::run_ui_native("empty", options, |ui, _| drop(CentralPanel::default().show(ui, |ui| ui.label("Empty"))))
        .unwrap();
}

fn empty(sandbox: &Sandbox) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(FLAG).env_clear().env("HOME", sandbox.path("home/"));
    command
}

fn studio(sandbox: &Sandbox) -> Command {
    sandbox.command(&["."])
}

fn display() -> Option<Display> {
    Display::start().or_else(|| {
        skipped("the real window", "Xvfb or xdotool is missing");
        None
    })
}

pub fn run(filter: &Filter, report: &mut Report) {
    let Some(display) = display() else { return };
    heading("Launch to the first frame", ["Sample", "ms", "Empty window, ms", "Ratio"]);
    for sample in Sample::all() {
        let sandbox = Sandbox::sample(sample.name());
        let both = |_| [studio, empty].map(|command| display.launch(command(&sandbox)).first_frame_ms);
        let runs: Vec<[f64; 2]> = (0..LAUNCHES).map(both).collect();
        let [ours, floor] = [0, 1].map(|index| median(runs.iter().map(|run| run[index])));
        let ratio =
            report.judge("Launch: within 1.5× of an empty window", ours <= 1.5 * floor, format!("{:.2}", ours / floor));
        row(sample.name(), [number(ours), number(floor), ratio]);
    }

    let floor = {
        let sandbox = Sandbox::empty();
        let window = display.launch(empty(&sandbox));
        window.settle();
        window.peak_megabytes()
    };
    let title = format!("The window: peak MB above an empty window's {floor:.0}");
    heading(&title, ["Project", "Open", "After every tab", "After ten changes on disk", "Idle: ms of CPU in 1 s"]);
    for case in filter.cases_of("large") {
        let sandbox = case.on_disk();
        let window = display.launch(studio(&sandbox));
        window.settle();
        let open = window.peak_megabytes() - floor;
        (1..=Tab::ALL.len()).rev().for_each(|tab| window.press(&format!("ctrl+{tab}")));
        let toured = report.at_most(MEMORY, 60.0, window.peak_megabytes() - floor);
        let files = case.generate(|size| size).files();
        let (path, text) = files.iter().filter(|(path, _)| !path.ends_with(".js")).max_by_key(|it| it.1.len()).unwrap();
        for lines in 1..=10 {
            sandbox.write(path, format!("{text}{}", "\n".repeat(lines)));
            std::thread::sleep(Duration::from_millis(300));
            window.settle();
        }
        let edited = report.at_most(MEMORY, 60.0, window.peak_megabytes() - floor);
        let idle = report.at_most("An idle window does not repaint", 0.5, window.cpu_ms_during(Duration::from_secs(1)));
        row(case, [number(open), toured, edited, idle]);
    }
}

pub fn run_in_crowded_folder(filter: &Filter, report: &mut Report) {
    const TARGET: &str = "200,000 other files cost nothing";
    let Some(display) = display() else { return };
    let crowd = Sandbox::new((0..OTHER_FILES).map(|n| (format!("part-{}/src/{}/{n}.js", n / 2000, n / 100), "")));
    let columns = ["Project", "`check`, ms of CPU", "Window until it rests, ms of CPU", "Folders watched"];
    heading("Alone / among 200,000 other files", columns);
    for case in filter.cases_of("small") {
        let sandbox = case.on_disk();
        let measure = || {
            let launch = |_| {
                let window = display.launch(studio(&sandbox));
                window.settle();
                [window.cpu_ms(), window.watched_folders() as f64]
            };
            let runs = [(); 3].map(launch);
            [cost_of_studio(&sandbox, &["check", "."]).ms, median(runs.map(|run| run[0])), runs[0][1]]
        };
        let alone = measure();
        std::fs::rename(crowd.folder(), sandbox.path("packages")).unwrap();
        let crowded = measure();
        std::fs::rename(sandbox.path("packages"), crowd.folder()).unwrap();
        // A quarter more is within the noise of such short runs.
        let cell = |(alone, crowded): (f64, f64)| {
            format!("{} / {}", number(alone), report.at_most(TARGET, alone * 1.25, crowded)).replace(".0", "")
        };
        row(case, alone.into_iter().zip(crowded).map(cell));
    }
}

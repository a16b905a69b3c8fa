//! `cargo bench [-- WORD…]`: every command and view, beside the peers. See docs/performance.md.

#[path = "../../tests/support/mod.rs"]
mod support;

mod case;
mod commands;
mod display;
mod driver;
mod meter;
mod peers;
mod report;
mod scenarios;
mod views;
mod window;

use std::process::ExitCode;

use self::case::Filter;
use self::report::Report;

type Part = fn(&Filter, &mut Report);

const PARTS: [(&str, Part); 6] = [
    ("peers", peers::run),
    ("commands", commands::run),
    ("scenarios", scenarios::run),
    ("views", views::run),
    ("window", window::run),
    ("folder", window::run_in_crowded_folder),
];

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        [meter::FLAG, command @ ..] => meter::work(command),
        [views::FLAG] => views::work(),
        [window::FLAG] => window::work(),
        // `cargo test --all-targets` starts this program too, without `--bench`.
        words if words.contains(&"--bench") => return bench(words),
        _ => {}
    }
    ExitCode::SUCCESS
}

fn bench(words: &[&str]) -> ExitCode {
    let filter = match Filter::new(words.iter().copied().filter(|word| *word != "--bench")) {
        Ok(filter) => filter,
        Err(why) => {
            eprintln!("{why}");
            return ExitCode::from(2);
        }
    };
    let mut report = Report::begin();
    for (_, part) in PARTS.into_iter().filter(|(name, _)| filter.admits(name)) {
        part(&filter, &mut report);
    }
    report.end();
    ExitCode::SUCCESS
}

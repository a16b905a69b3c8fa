//! Markdown tables, and the targets that their figures meet or miss.

use std::fmt::Display;
use std::time::Instant;

use indexmap::IndexMap;

pub struct Report {
    began: Instant,
    /// For each target, whether each of its measurements meets it.
    targets: IndexMap<&'static str, Vec<bool>>,
}

impl Report {
    pub fn begin() -> Self {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split(": ").nth(1));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let load = load.split(' ').next().unwrap_or_default();
        println!(
            "{}, {cores} cores, load {load}. Bold misses its target; ∞ failed or took too long.",
            model.unwrap_or("Unknown processor")
        );
        Self { began: Instant::now(), targets: IndexMap::new() }
    }

    /// Counts a figure towards a target, and returns it as a table shows it.
    pub fn judge(&mut self, target: &'static str, met: bool, figure: String) -> String {
        self.targets.entry(target).or_default().push(met);
        if met { figure } else { format!("**{figure}**") }
    }

    pub fn at_most(&mut self, target: &'static str, limit: f64, value: f64) -> String {
        self.judge(target, value <= limit, number(value))
    }

    /// How many times a figure of the large project is that of the tenfold one.
    pub fn growth(&mut self, target: &'static str, [large, tenfold]: [f64; 2], output_growth: f64) -> String {
        let growth = tenfold / large;
        self.judge(
            target,
            growth <= 1.2 * output_growth.max(10.0),
            if growth.is_finite() { format!("{growth:.1}") } else { number(growth) },
        )
    }

    pub fn end(self) {
        heading("Targets", ["Target", "Measurements that meet it", "Verdict"]);
        for (target, results) in &self.targets {
            let met = results.iter().filter(|met| **met).count();
            let verdict = if met == results.len() { "met" } else { "**missed**" };
            row(target, [format!("{met} of {}", results.len()), verdict.to_owned()]);
        }
        println!("\nThe run took {} s.", self.began.elapsed().as_secs());
    }
}

pub fn heading<'a>(title: &str, columns: impl IntoIterator<Item = &'a str>) {
    let columns: Vec<&str> = columns.into_iter().collect();
    println!("\n### {title}\n\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

pub fn row(name: impl Display, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

pub fn skipped(what: &str, why: &str) {
    println!("\nNot measured: {what}, because {why}.");
}

pub fn number(value: f64) -> String {
    match value {
        _ if !value.is_finite() => "∞".to_owned(),
        ..9.95 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}

//! Every command on every generated project.

use serde_json::json;

use crate::case::{Case, Filter};
use crate::meter::{Cost, cost_of_studio};
use crate::report::{Report, heading, number, row};
use crate::support::Sandbox;

pub const NAMES: [&str; 8] = ["check", "tools", "explain", "query", "verify", "diff", "report", "export"];
const AGENT: &str = "agent-0";
const QUERIES: usize = 100;

pub fn run(filter: &Filter, report: &mut Report) {
    let names: Vec<&str> = NAMES.into_iter().filter(|name| filter.admits(name)).collect();
    let columns = || ["Project"].into_iter().chain(names.iter().copied());
    let cells = |cells: Vec<Option<String>>| cells.into_iter().map(|cell| cell.unwrap_or_else(|| "–".to_owned()));
    let mut measured: Vec<(Case, Vec<Option<Cost>>)> = Vec::new();

    heading("Commands: ms of CPU / peak MB", columns());
    for case in filter.cases() {
        let sandbox = case.edited();
        let costs: Vec<_> = names.iter().map(|name| measure(&sandbox, case.dialect, name)).collect();
        let shown = |cost: &Option<Cost>| cost.map(|cost| format!("{} / {}", number(cost.ms), number(cost.megabytes)));
        row(case, cells(costs.iter().map(shown).collect()));
        measured.push((case, costs));
    }

    heading("Commands on ten times the input: × time / × memory", columns());
    for (case, costs) in &measured {
        let Some((_, tenth)) = measured.iter().find(|(other, _)| Some(*other) == case.tenth()) else { continue };
        let growth = |(large, tenfold): (&Option<Cost>, &Option<Cost>)| {
            let (both, output) = ([(*large)?, (*tenfold)?], (*tenfold)?.output_bytes / (*large)?.output_bytes);
            let time = report.growth("Commands, tenfold: at most 12× the time", both.map(|cost| cost.ms), output);
            let memory =
                report.growth("Commands, tenfold: at most 12× the memory", both.map(|it| it.megabytes), output);
            let note = if output > 11.0 { format!(" (output {output:.0})") } else { String::new() };
            Some(format!("{time} / {memory}{note}"))
        };
        row(case, cells(tenth.iter().zip(costs).map(growth).collect()));
    }
}

/// A tool of the dialect's generated projects, and an input for it.
pub fn call(dialect: &str, n: usize) -> (String, serde_json::Value) {
    match dialect {
        "claude-code" if n.is_multiple_of(2) => ("Bash".to_owned(), json!({ "command": format!("task{n} run all") })),
        "claude-code" => ("Read".to_owned(), json!({ "file_path": format!("data/set{n}/rows.csv") })),
        _ => (format!("query_order_{}", n % 50 * 35), json!({ "limit": n })),
    }
}

/// `None` if the dialect has no such command.
fn measure(sandbox: &Sandbox, dialect: &str, name: &str) -> Option<Cost> {
    let (tool, input) = call(dialect, 0);
    let input = input.to_string();
    let options: &[&str] = match name {
        "tools" => &["--agent", AGENT],
        "explain" => &["--agent", AGENT, "--tool", &tool, "--input", &input],
        "diff" => &["--base", "main"],
        "report" => &["-o", "../home/report.html"],
        "export" if dialect == "three-layer" => &["--to", "openclaw", "--dry-run"],
        "export" => return None,
        _ => &[],
    };
    let query =
        |(tool, input)| format!("{}\n", json!({ "kind": "call", "agent": AGENT, "tool": tool, "input": input }));
    sandbox.write("home/stdin", (0..QUERIES).map(|n| query(call(dialect, n))).collect::<String>());
    let mut cost = cost_of_studio(sandbox, &[&[name, "."], options].concat());
    if name == "report" {
        cost.output_bytes = std::fs::metadata(sandbox.path("home/report.html")).map_or(0.0, |page| page.len() as f64);
    }
    Some(cost)
}

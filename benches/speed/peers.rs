//! The same projects through other tools.

use std::path::PathBuf;

use crate::case::{Case, Filter};
use crate::meter::{Cost, OFFLINE, cost, cost_of_studio};
use crate::report::{Report, heading, number, row, skipped};
use crate::support::Sandbox;

/// Names a folder whose subfolders each hold an `openclaw.json`.
const REAL_CONFIGS: &str = "BENCH_OPENCLAW_CONFIGS";
const SETTINGS: &str = ".claude/settings.json";

pub fn run(filter: &Filter, report: &mut Report) {
    if OFFLINE.is_none() {
        return skipped("the peers", "`unshare` cannot cut them off from the network here");
    }
    let (agnix, shipgate, openclaw) = (Peer::find("agnix"), Peer::find("agents-shipgate"), Peer::find("openclaw"));
    heading("Peers", ["Project", "Command", "ms of CPU", "MB", "Peer", "ms of CPU", "MB", "× faster"]);
    for case in filter.cases().into_iter().filter(|case| case.size != "tenfold") {
        match (case.dialect, &openclaw) {
            ("claude-code", _) => claude_code(case, agnix.as_ref(), shipgate.as_ref(), report),
            ("openclaw", Some(peer)) => validate(&case.to_string(), &case.on_disk(), peer, report),
            _ => {}
        }
    }
    let Some((peer, folder)) = openclaw.zip(std::env::var_os(REAL_CONFIGS)).filter(|_| filter.admits("openclaw"))
    else {
        return;
    };
    let mut folders: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().flatten().map(|entry| entry.path()).collect();
    folders.sort();
    let configs = folders.iter().filter_map(|folder| std::fs::read(folder.join("openclaw.json")).ok());
    for (n, config) in configs.enumerate() {
        let name = format!("real config {} ({} KB)", n + 1, config.len().div_ceil(1000));
        validate(&name, &Sandbox::new([("openclaw.json", config)]), &peer, report);
    }
}

fn claude_code(case: Case, agnix: Option<&Peer>, shipgate: Option<&Peer>, report: &mut Report) {
    let (sandbox, name) = (case.edited(), case.to_string());
    if let Some(peer) = agnix {
        let theirs = cost(&sandbox, &peer.program, &["--target", "claude-code", "--format", "json", "."]);
        let target = match case.size {
            "small" => ("`check`, small: 2× faster than agnix", 2.0),
            _ => ("`check`, large: 10× faster than agnix", 10.0),
        };
        let ours = cost_of_studio(&sandbox, &["check", ".", "--format", "json"]);
        peer.compare(&name, "check", [ours, theirs], target, report);
    }
    if let Some(peer) = shipgate {
        let mut compare = |name: &str| {
            let theirs = cost(&sandbox, &peer.program, &["diff", "--base", "main", "--json"]);
            let ours = cost_of_studio(&sandbox, &["diff", ".", "--base", "main", "--format", "json"]);
            peer.compare(name, "diff", [ours, theirs], ("`diff`: 20× faster than agents-shipgate", 20.0), report);
        };
        compare(&name);
        if case == Case::new(case.dialect, "large") {
            let mut settings: serde_json::Value = serde_json::from_str(&sandbox.read(SETTINGS)).unwrap();
            settings["permissions"]["ask"] = serde_json::json!([]);
            sandbox.write(SETTINGS, format!("{settings:#}"));
            compare(&format!("{name}, 500 rules removed"));
        }
    }
}

/// OpenClaw reads its config from the home folder.
fn validate(name: &str, sandbox: &Sandbox, peer: &Peer, report: &mut Report) {
    let copy =
        std::process::Command::new("cp").arg("-R").args([sandbox.folder(), sandbox.path("home/.openclaw")]).status();
    assert!(copy.unwrap().success());
    let theirs = cost(sandbox, &peer.program, &["config", "validate"]);
    let first = sandbox.load("openclaw").policy.agents().into_iter().next().unwrap_or_default().subject;
    let common = [".", "--dialect", "openclaw"];
    let commands: [(&str, &[&str]); 3] = [
        ("check", &[]),
        ("tools", &["--agent", first.name()]),
        ("explain", &["--agent", first.name(), "--tool", "exec"]),
    ];
    let ours = commands
        .map(|(command, options)| (command, cost_of_studio(sandbox, &[&[command], &common[..], options].concat())));
    let (slowest, ours) = ours.into_iter().max_by(|a, b| a.1.ms.total_cmp(&b.1.ms)).unwrap();
    let target = ("The slowest of `check`, `tools` and `explain`: 50× faster than `openclaw config validate`", 50.0);
    peer.compare(name, slowest, [ours, theirs], target, report);
}

struct Peer {
    program: PathBuf,
    /// With its version.
    name: String,
}

impl Peer {
    /// Where its variable says, such as `BENCH_AGENTS_SHIPGATE`, or else on the PATH.
    fn find(name: &str) -> Option<Self> {
        let variable = format!("BENCH_{}", name.to_uppercase().replace('-', "_"));
        let on_path =
            || std::env::split_paths(&std::env::var_os("PATH")?).map(|it| it.join(name)).find(|it| it.is_file());
        let Some(program) = std::env::var_os(&variable).map(PathBuf::from).or_else(on_path) else {
            skipped(name, &format!("it is not on the PATH and {variable} is not set"));
            return None;
        };
        let sandbox = Sandbox::empty();
        cost(&sandbox, &program, &["--version"]);
        let said = sandbox.read("home/stdout");
        let version = said.split_whitespace().find(|word| word.starts_with(|first: char| first.is_ascii_digit()));
        Some(Self { name: format!("{name} {}", version.unwrap_or_default()), program })
    }

    fn compare(
        &self,
        project: &str,
        command: &str,
        costs: [Cost; 2],
        target: (&'static str, f64),
        report: &mut Report,
    ) {
        let [ours, theirs] = costs.map(|cost| [number(cost.ms), number(cost.megabytes)]);
        let faster = costs[1].ms / costs[0].ms;
        let verdict = report.judge(target.0, faster.is_finite() && faster >= target.1, number(faster));
        row(
            project,
            [&[format!("`{command}`")][..], &ours, std::slice::from_ref(&self.name), &theirs, &[verdict]].concat(),
        );
    }
}

//! The CPU time and peak memory of a process.
//!
//! A child's peak starts at its parent's, so each is started by a fresh, small copy of this program.

use std::ffi::OsStr;
use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::support::Sandbox;

pub const FLAG: &str = "--meter";
pub const STUDIO: &str = env!("CARGO_BIN_EXE_policy-studio");
/// After this many seconds of CPU a command is ended.
const CPU_LIMIT: u64 = 60;
/// A measurement is repeated until it has taken this long, or [`MOST_RUNS`] times.
const ENOUGH: Duration = Duration::from_millis(200);
const MOST_RUNS: usize = 15;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    /// User and system time, its children's included. Infinite if the process failed.
    pub ms: f64,
    pub megabytes: f64,
    pub output_bytes: f64,
}

impl Cost {
    pub const FAILED: Self = Self { ms: f64::INFINITY, megabytes: f64::INFINITY, output_bytes: 0.0 };
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(f64::NAN)
}

/// As often as fits into a moment, and at least once.
pub fn repeated<T>(mut measure: impl FnMut() -> T) -> Vec<T> {
    let (began, mut results) = (Instant::now(), vec![]);
    while results.is_empty() || began.elapsed() < ENOUGH && results.len() < MOST_RUNS {
        results.push(measure());
    }
    results
}

/// Milliseconds of CPU that this thread spends on `work`.
pub fn thread_ms<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let now = || {
        let mut time = libc::timespec::default();
        // SAFETY: the pointer is to a live value of the right type.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    };
    let (began, result) = (now(), work());
    (now() - began, result)
}

/// The words that start a command without a network, if this machine allows that.
pub static OFFLINE: LazyLock<Option<[&str; 2]>> = LazyLock::new(|| {
    let works = |[program, flag]: &[&str; 2]| {
        Command::new(program).args([flag, "true"]).output().is_ok_and(|output| output.status.success())
    };
    [["unshare", "-n"], ["unshare", "-rn"]].into_iter().find(works)
});

/// The median cost of a command in the project folder, with the sandbox's home and no other environment.
/// It reads the sandbox's `home/stdin`, if there is one, and writes `home/stdout`.
pub fn cost(sandbox: &Sandbox, program: impl AsRef<OsStr>, args: &[&str]) -> Cost {
    let mut words = OFFLINE.iter().flatten().chain(&["env", "-i"]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).arg(format!("HOME={}", sandbox.path("home/").display()));
    command.arg(format!("PATH={}", std::env::var("PATH").unwrap_or_default()));
    command.arg(std::env::current_exe().unwrap()).arg(FLAG).arg(program).args(args);
    let output = command.current_dir(sandbox.folder()).stderr(Stdio::inherit()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or(Cost::FAILED)
}

/// The cost of one of our commands, with the sandbox's managed folder.
pub fn cost_of_studio(sandbox: &Sandbox, args: &[&str]) -> Cost {
    cost(sandbox, STUDIO, &[args, &["--managed-dir", "../managed"]].concat())
}

pub fn work(command: &[&str]) {
    let limit = libc::rlimit { rlim_cur: CPU_LIMIT, rlim_max: CPU_LIMIT };
    // SAFETY: the pointer is to a live value of the right type.
    unsafe { libc::setrlimit(libc::RLIMIT_CPU, &raw const limit) };
    let Some(runs) = repeated(|| run(command)).into_iter().collect::<Option<Vec<Cost>>>() else {
        let said = std::fs::read_to_string("../home/stderr").unwrap_or_default();
        return eprintln!("`{}` failed or ran out of time: {}", command.join(" "), said.lines().next().unwrap_or(""));
    };
    println!("{}", serde_json::json!(Cost { ms: median(runs.iter().map(|run| run.ms)), ..runs[runs.len() - 1] }));
}

fn run(command: &[&str]) -> Option<Cost> {
    let (stdout, stderr) = (File::create("../home/stdout").ok()?, File::create("../home/stderr").ok()?);
    let stdin = File::open("../home/stdin").map_or_else(|_| Stdio::null(), Stdio::from);
    let before = children();
    let status = Command::new(command[0]).args(&command[1..]).stdin(stdin).stdout(stdout).stderr(stderr).status();
    let after = children();
    let ms = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    let written = |name| std::fs::metadata(format!("../home/{name}")).map_or(0.0, |file| file.len() as f64);
    matches!(status.ok()?.code()?, 0 | 1).then(|| Cost {
        ms: ms(after.ru_utime) + ms(after.ru_stime) - ms(before.ru_utime) - ms(before.ru_stime),
        megabytes: after.ru_maxrss as f64 / 1024.0,
        output_bytes: written("stdout"),
    })
}

fn children() -> libc::rusage {
    let mut usage = std::mem::MaybeUninit::zeroed();
    // SAFETY: the pointer is to a live value of the right type, for which all zeros are valid.
    unsafe {
        libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr());
        usage.assume_init()
    }
}

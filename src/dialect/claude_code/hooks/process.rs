//! Runs one command hook as the runtime would, and leaves no process behind.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::Hook;
use crate::model::Cancel;
use crate::platform::ProcessGroup;

const MAX_OUTPUT_BYTES: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(4);
/// How long output is awaited from a process that has left its group.
const LAST_WORDS: Duration = Duration::from_secs(1);

pub enum Ending {
    Exited { code: Option<i32>, stdout: String, stderr: String },
    NotStarted(String),
    TimedOut,
    Cancelled,
}

pub fn run(hook: &Hook, stdin: &str, project: &Path, home: &Path, cancel: &Cancel) -> Ending {
    if cancel.is_cancelled() {
        return Ending::Cancelled;
    }
    let filled = |word: &String| word.replace("${CLAUDE_PROJECT_DIR}", &project.to_string_lossy());
    let (program, args) = match &hook.args {
        Some(args) => (filled(&hook.action), args.iter().map(filled).collect()),
        None => ("sh".to_owned(), vec!["-c".to_owned(), hook.action.clone()]),
    };
    let mut command = Command::new(program);
    command.args(args).current_dir(project).env("CLAUDE_PROJECT_DIR", project).env("HOME", home);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let limit = Duration::try_from_secs_f64(hook.timeout).unwrap_or(Duration::MAX);
    wait(&mut command, stdin.to_owned(), limit, cancel).unwrap_or_else(|error| Ending::NotStarted(error.to_string()))
}

fn wait(command: &mut Command, stdin: String, limit: Duration, cancel: &Cancel) -> io::Result<Ending> {
    let mut group = ProcessGroup::start(command)?;
    let started = Instant::now();
    let (stdout, stderr) = (collect(group.child.stdout.take()), collect(group.child.stderr.take()));
    if let Some(mut pipe) = group.child.stdin.take() {
        // A hook need not read its input.
        thread::spawn(move || pipe.write_all(stdin.as_bytes()));
    }
    let status = loop {
        match group.child.try_wait()? {
            Some(status) => break status,
            None if cancel.is_cancelled() => return Ok(Ending::Cancelled),
            None if started.elapsed() >= limit => return Ok(Ending::TimedOut),
            None => thread::sleep(POLL),
        }
    };
    drop(group);
    let [stdout, stderr] = [stdout, stderr].map(|text| text.recv_timeout(LAST_WORDS).unwrap_or_default());
    Ok(Ending::Exited { code: status.code(), stdout, stderr })
}

fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    if let Some(mut pipe) = pipe {
        thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = pipe.by_ref().take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes);
            let _ = io::copy(&mut pipe, &mut io::sink());
            sender.send(String::from_utf8_lossy(&bytes).into_owned())
        });
    }
    receiver
}

//! Project folders to test in, each with a home and a managed folder of its own.
#![allow(dead_code, reason = "each test binary uses a part")]

pub mod generate;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use policy_studio::analysis::Project;
use policy_studio::dialect;
use policy_studio::workspace::{Machine, Sample, Scope, Snapshot};
use serde_json::Value;

/// Holds `project/`, `home/` and `managed/`.
pub struct Sandbox(tempfile::TempDir);

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|e| panic!("{e}: {}\n{}", self.stdout, self.stderr))
    }
}

impl Sandbox {
    /// A path is in the project unless it starts with `project/`, `home/` or `managed/`.
    pub fn new<P: AsRef<str>, T: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, T)>) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for top in ["project", "home", "managed"] {
            fs::create_dir(sandbox.root().join(top)).unwrap();
        }
        for (path, text) in files {
            sandbox.write(path.as_ref(), text);
        }
        sandbox
    }

    pub fn empty() -> Self {
        Self::new::<&str, &str>([])
    }

    pub fn sample(name: &str) -> Self {
        let files = Sample::named(name).expect("no such sample").files();
        Self::new(files.0.iter().map(|(path, text)| (path.relative(), text)))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn folder(&self) -> PathBuf {
        self.root().join("project")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        let rooted = ["project/", "home/", "managed/"].iter().any(|top| path.starts_with(top));
        if rooted { self.root().join(path) } else { self.folder().join(path) }
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let file = self.path(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        #[cfg(unix)]
        if path.ends_with(".sh") {
            fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        }
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces the first `from` in a file.
    #[track_caller]
    pub fn replace(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} does not hold {from:?}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn machine(&self) -> Machine {
        let (home, managed) = (self.root().join("home"), self.root().join("managed"));
        Machine { scope: Scope::Machine, home, managed, ..Machine::default() }
    }

    pub fn load(&self, dialect: &str) -> Project {
        let files = Snapshot::of_folder(&self.folder(), self.machine()).unwrap();
        Project::load(dialect::named(dialect).unwrap(), files)
    }

    /// The binary, started in the project folder with this sandbox's home and managed folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_policy-studio"));
        command.args(args).arg("--managed-dir").arg(self.root().join("managed")).current_dir(self.folder());
        command.env_clear().env("HOME", self.root().join("home")).env("PATH", "/usr/bin:/bin");
        command
    }

    /// `sandbox.run(&["check", ".", "--format", "json"])`.
    pub fn run(&self, args: &[&str]) -> Output {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Output {
        let mut command = self.command(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that refuses its arguments ends without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs git in the project folder, untouched by this machine's settings.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(args);
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = git.current_dir(self.folder()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn commit_all(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", "Change"]);
    }

    pub fn query(&self, query: &Value) -> Value {
        self.run_with_input(&["query", "."], &format!("{query}\n")).json()
    }
}

/// Waits for something that another thread or process brings about.
#[track_caller]
pub fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6000 {
        if let Some(found) = poll() {
            return found;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    panic!("it never happened");
}

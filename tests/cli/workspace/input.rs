//! What lies in a file's place, and what else lies in the folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use policy_studio::analysis::{Project, review, scenarios};
use policy_studio::dialect;
use policy_studio::model::Run;
use policy_studio::workspace::{
    Backend, Disk, Edit, Entry, FilePath, MAX_FILE_BYTES, ReadError, Sample, Snapshot, write_all,
};

use super::{contents, open, refusal, write};
use crate::support::Sandbox;

const POLICY_FILES: [&str; 4] = ["rules.md", "openclaw.json", ".claude/settings.json", "policy-scenarios.toml"];

/// Each kind of policy file, spoilt, is an error that names the file and the cause, and is never overwritten.
fn is_refused(cause: &str, spoil: impl Fn(&Path)) {
    for (name, dialect) in POLICY_FILES.into_iter().zip(["three-layer", "openclaw", "claude-code", "three-layer"]) {
        let sandbox = Sandbox::new([(".claude/keep", "")]);
        spoil(&sandbox.path(name));
        let output = sandbox.run(&["check", ".", "--dialect", dialect]);
        assert!(output.status == 1 && output.stdout.contains(&format!("{name} {cause}")), "{name}: {}", output.stdout);
        assert!(open(&sandbox).files().with(&Edit::write(&FilePath::project(name), "new")).is_err());
    }
}

#[test]
fn a_file_past_the_size_limit() {
    is_refused("is larger than the limit of 16 MiB", |path| {
        fs::File::create(path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    });
}

#[test]
fn text_that_is_not_utf8() {
    is_refused("is not UTF-8", |path| fs::write(path, b"# \xb9\xa4\xbe\xdf\n").unwrap());
    is_refused("is not UTF-8", |path| fs::write(path, b"\xff\xfe{\0}\0").unwrap());
}

#[test]
#[cfg(unix)]
fn a_named_pipe_or_a_folder() {
    is_refused("is not a regular file", |path| {
        assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
    });
    is_refused("is not a regular file", |path| fs::create_dir(path).unwrap());
}

#[test]
#[cfg(unix)]
fn a_link_to_itself() {
    is_refused("cannot be read", |path| std::os::unix::fs::symlink(path, path).unwrap());
}

#[test]
#[cfg(unix)]
fn folders_that_link_to_each_other_are_walked_once() {
    let sandbox = Sandbox::new([(".claude/agents/a/one.md", ""), (".claude/agents/b/two.md", "")]);
    for (link, target) in [("a/b", "../b"), ("b/a", "../a"), ("a/up", "../../.."), ("self", ".")] {
        std::os::unix::fs::symlink(target, sandbox.path(&format!(".claude/agents/{link}"))).unwrap();
    }
    let found = open(&sandbox).files().walk(&FilePath::project(".claude/agents"));
    assert_eq!(found, [".claude/agents/a/one.md", ".claude/agents/b/two.md"].map(FilePath::project));
}

#[test]
fn a_path_cannot_climb_out_of_the_project() {
    let agents = FilePath::project("agents");
    for outside in ["../../x", "a/../../../x", "/etc/x", "..\\..\\x", "\\\\host\\x", "C:\\x"] {
        assert_eq!(agents.join(outside), None, "{outside}");
    }
    assert_eq!(agents.join("./a/../../rules.md"), Some(FilePath::project("rules.md")));
}

#[test]
#[cfg(unix)]
fn no_new_file_is_written_through_a_link_that_leads_out() {
    let sandbox = Sandbox::empty();
    std::os::unix::fs::symlink("../home", sandbox.path("agents")).unwrap();
    let mut workspace = open(&sandbox);
    write(&mut workspace, "agents/new/rules.md", "new");
    assert!(refusal(&mut workspace).contains("a symbolic link leads it out of the folder"));
    assert!(write_all(&sandbox.folder(), &[("agents/x.md", "new")].into_iter().collect(), true).is_err());
    assert!(contents(&sandbox.path("home/")).is_empty());
}

/// The disk, with a note of each file that is read and each entry that a listing gives.
#[derive(Default)]
struct Noting(Mutex<BTreeSet<String>>);

impl Backend for Noting {
    fn read(&self, path: &FilePath, absolute: &Path) -> Result<String, ReadError> {
        self.0.lock().unwrap().insert(path.to_string());
        Disk.read(path, absolute)
    }

    fn list(&self, folder: &FilePath, absolute: &Path) -> Vec<Entry> {
        let entries = Disk.list(folder, absolute);
        self.0.lock().unwrap().extend(entries.iter().map(|entry| folder.child(&entry.name).to_string()));
        entries
    }
}

#[test]
fn opening_a_folder_looks_into_no_other_folder() {
    for sample in Sample::all() {
        let sandbox = Sandbox::sample(sample.name());
        for folder in ["src", "node_modules", ".git", "target", ".claude/worktrees", "hooks/node_modules"] {
            if sandbox.path(folder).parent().unwrap().exists() {
                sandbox.write(&format!("{folder}/unrelated/index.js"), "");
            }
        }
        let noting = Arc::new(Noting::default());
        let files = Snapshot::new(noting.clone(), sandbox.folder(), sandbox.machine());
        let project = Project::load(dialect::detect(&files).unwrap(), files);
        review::findings(&project);
        scenarios::Verification::of(&project, &Run::default());
        let seen = noting.0.lock().unwrap();
        assert!(!seen.is_empty() && seen.iter().all(|path| !path.contains("unrelated")), "{}: {seen:?}", sample.name());
    }
}

#[test]
fn a_new_file_beside_the_policy_reloads_nothing() {
    for sample in ["order-desk", "service-agent", "review-team"] {
        let sandbox = Sandbox::sample(sample);
        let mut workspace = open(&sandbox);
        review::findings(&Project::load(dialect::detect(workspace.files()).unwrap(), workspace.files().clone()));
        sandbox.write("audit.log", "");
        assert!(!workspace.reload(), "{sample}");
    }
}

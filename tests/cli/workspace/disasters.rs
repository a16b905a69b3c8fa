//! Whatever goes wrong, each file is wholly old or wholly new, the user is told, and the edits can be had back.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use policy_studio::workspace::{Change, Edit, FilePath, Keep, Machine, Recovery, SaveError, Snapshot, Workspace};

use super::{commit, contents, open, refusal, text, write};
use crate::support::{Sandbox, eventually};

const ROOT: &str = "SANDBOX_OF_THE_WINDOW";

/// Runs an ignored test of this file as a process of its own, after the shell commands in `setup`.
fn window_process(name: &str, sandbox: &Sandbox, setup: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup} exec \"$0\" \"$@\"")]).arg(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", "--nocapture", &format!("workspace::disasters::{name}")]);
    command.env(ROOT, sandbox.root()).stdout(Stdio::piped());
    command
}

fn in_window_process() -> Option<(Workspace, Recovery)> {
    let root = PathBuf::from(std::env::var_os(ROOT)?);
    let files = Snapshot::of_folder(&root.join("project"), Machine::default()).unwrap();
    Some((Workspace::new(files, true), Recovery::new(&root.join("home"))))
}

fn recovery(sandbox: &Sandbox) -> Recovery {
    Recovery::new(&sandbox.path("home/"))
}

fn names(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|number| format!("agents/a{number:03}/rules.md"))
}

fn generation(number: usize) -> String {
    format!("{number}\n").repeat(2000)
}

#[test]
#[ignore = "the process that another test kills"]
fn saves_forever() {
    let Some((mut workspace, recovery)) = in_window_process() else { return };
    for number in 1..10_000 {
        names(12).for_each(|name| write(&mut workspace, &name, &generation(number)));
        recovery.store(&workspace).unwrap();
        println!("\nsaving");
        workspace.save().unwrap();
    }
}

#[test]
#[cfg(unix)]
fn killed_during_a_save_of_several_files() {
    for round in 0..12 {
        let sandbox = Sandbox::new(names(12).map(|name| (name, generation(0))));
        let mut child = window_process("saves_forever", &sandbox, "").spawn().unwrap();
        let mut said = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(said.any(|line| line.unwrap() == "saving"));
        // Half of the rounds strike once the first file is replaced, the others at any moment.
        for _ in (0..1_000_000).take_while(|_| round % 2 == 0 && sandbox.read("agents/a000/rules.md") == generation(0))
        {
            std::hint::spin_loop();
        }
        std::thread::sleep(Duration::from_micros(round % 2 * round * 900));
        child.kill().unwrap();
        child.wait().unwrap();

        for found in names(12).map(|name| sandbox.read(&name)) {
            assert!(found == generation(found.lines().next().unwrap().parse().unwrap()), "a file is torn");
        }
        let (recovery, mut workspace) = (recovery(&sandbox), open(&sandbox));
        let offered = recovery.offered(&sandbox.folder()).expect("the edits are offered at the next start");
        recovery.restore(&offered, &mut workspace);
        assert!(workspace.conflicts().is_empty());
        workspace.save().unwrap();
        let newest = &offered.edits[0].after.as_ref().unwrap().text;
        assert!(names(12).all(|name| sandbox.read(&name) == *newest));
    }
}

#[test]
#[ignore = "the process for which another test limits the room"]
fn saves_more_than_fits() {
    let Some((mut workspace, _)) = in_window_process() else { return };
    // So many that some are in place already when the last one fails.
    names(70).for_each(|name| write(&mut workspace, &name, "new"));
    write(&mut workspace, "new/folder/large.md", &"x".repeat(1 << 20));
    println!("{}", refusal(&mut workspace));
    assert_eq!(workspace.pending().len(), 71);
}

#[test]
#[cfg(unix)]
fn a_full_disk_puts_back_what_was_written() {
    let sandbox = Sandbox::new(names(70).map(|name| (name, "old")));
    let before = contents(&sandbox.folder());
    let output = window_process("saves_more_than_fits", &sandbox, "trap '' XFSZ; ulimit -f 64;").output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{said}");
    assert!(said.contains("new/folder/large.md cannot be written: there is no room left"), "{said}");
    assert_eq!(contents(&sandbox.folder()), before);
    assert!(!sandbox.path("new").exists());
}

#[test]
#[cfg(unix)]
fn no_write_permission() {
    for locked in ["b/rules.md", "b"] {
        let sandbox = Sandbox::new([("a/rules.md", "old"), ("b/rules.md", "old")]);
        let (before, mut workspace) = (contents(&sandbox.folder()), open(&sandbox));
        write(&mut workspace, "a/rules.md", "new");
        write(&mut workspace, "b/rules.md", "new");
        let writable = fs::metadata(sandbox.path(locked)).unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        fs::set_permissions(sandbox.path(locked), read_only).unwrap();

        assert_eq!(refusal(&mut workspace), "b/rules.md cannot be written: it or its folder is read-only.");
        assert_eq!(contents(&sandbox.folder()), before);

        fs::set_permissions(sandbox.path(locked), writable).unwrap();
        workspace.save().unwrap();
        assert_eq!([sandbox.read("a/rules.md"), sandbox.read("b/rules.md")], ["new", "new"]);
    }
}

#[test]
fn the_folder_is_deleted_or_renamed() {
    for renamed in [false, true] {
        let sandbox = Sandbox::new([("rules.md", "old"), ("config.toml", "untouched")]);
        let mut workspace = open(&sandbox);
        text(&workspace, "config.toml");
        write(&mut workspace, "rules.md", "new");
        let (moved, rescue) = (sandbox.root().join("moved"), sandbox.root().join("rescue"));
        if renamed { fs::rename(sandbox.folder(), &moved) } else { fs::remove_dir_all(sandbox.folder()) }.unwrap();

        assert!(workspace.reload() && workspace.folder_is_gone());
        assert!(refusal(&mut workspace).contains("was deleted or renamed. Your edits are still here"));
        assert!(!sandbox.folder().exists());
        assert!(!renamed || fs::read_to_string(moved.join("rules.md")).unwrap() == "old");

        // Even a crash now loses nothing.
        recovery(&sandbox).store(&workspace).unwrap();
        let next_start = recovery(&sandbox);
        let recovered = next_start.open(&eventually(|| next_start.all().pop()), sandbox.machine());
        assert_eq!([text(&recovered, "rules.md"), text(&recovered, "config.toml")], ["new", "untouched"]);

        workspace.save_into(&rescue).unwrap();
        assert_eq!(contents(&rescue).into_values().collect::<Vec<_>>(), [&b"untouched"[..], b"new"]);
        assert!(workspace.pending().is_empty() && !workspace.folder_is_gone());
    }
}

#[test]
fn the_git_branch_is_switched() {
    let sandbox = Sandbox::new([("edited.md", "one"), ("other.md", "one"), ("only/here.md", "one")]);
    sandbox.git(&["init", "-b", "one"]);
    sandbox.commit_all();
    sandbox.git(&["switch", "-c", "two"]);
    sandbox.write("edited.md", "two");
    sandbox.write("other.md", "two");
    fs::remove_dir_all(sandbox.path("only")).unwrap();
    sandbox.commit_all();
    sandbox.git(&["switch", "one"]);

    let mut workspace = open(&sandbox);
    text(&workspace, "other.md");
    write(&mut workspace, "edited.md", "mine");
    write(&mut workspace, "only/here.md", "mine");
    sandbox.git(&["switch", "two"]);

    assert_eq!(workspace.save(), Err(SaveError::Changed));
    assert!(workspace.reload());
    assert_eq!([text(&workspace, "other.md"), text(&workspace, "edited.md")], ["two", "mine"]);
    assert_eq!(workspace.conflicts().len(), 2);
    assert_eq!(workspace.save(), Err(SaveError::Changed));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");

    sandbox.git(&["switch", "one"]);
    assert!(workspace.reload() && workspace.conflicts().is_empty());
    workspace.save().unwrap();
    assert_eq!(["edited.md", "only/here.md", "other.md"].map(|name| sandbox.read(name)), ["mine", "mine", "one"]);
}

#[test]
fn two_windows_edit_the_same_file() {
    let sandbox = Sandbox::new([("rules.md", "old"), ("a.md", "old")]);
    let (mut first, mut second) = (open(&sandbox), open(&sandbox));
    write(&mut first, "rules.md", "first");
    write(&mut second, "rules.md", "second");
    write(&mut second, "a.md", "second");
    first.save().unwrap();

    assert_eq!(second.save(), Err(SaveError::Changed));
    assert_eq!([sandbox.read("rules.md"), sandbox.read("a.md")], ["first", "old"]);
    second.reload();
    second.resolve(&FilePath::project("rules.md"), Keep::Theirs);
    assert_eq!(text(&second, "rules.md"), "first");
    second.undo();
    second.save().unwrap();
    assert_eq!([sandbox.read("rules.md"), sandbox.read("a.md")], ["second", "second"]);
}

#[test]
fn of_two_windows_that_save_at_once_one_wins_whole() {
    for _ in 0..10 {
        let sandbox = Sandbox::new(names(4).map(|name| (name, "old")));
        let edited = std::sync::Barrier::new(2);
        let save = |mark: &'static str| {
            let mut workspace = open(&sandbox);
            names(4).for_each(|name| write(&mut workspace, &name, mark));
            edited.wait();
            workspace.save().ok().map(|()| mark)
        };
        let winners = std::thread::scope(|scope| {
            ["first", "second"].map(|mark| scope.spawn(move || save(mark))).map(|thread| thread.join().unwrap())
        });
        let [winner] = winners.into_iter().flatten().collect::<Vec<_>>()[..] else { panic!("{winners:?}") };
        assert!(names(4).all(|name| sandbox.read(&name) == winner));
    }
}

#[test]
fn edits_are_offered_only_once_their_window_is_gone() {
    let sandbox = Sandbox::new([("rules.md", "old"), ("gone.md", "old")]);
    let (running, mut workspace) = (recovery(&sandbox), open(&sandbox));
    write(&mut workspace, "rules.md", "mine");
    commit(&mut workspace, &Edit(vec![Change::Delete(FilePath::project("gone.md"))]));
    running.store(&workspace).unwrap();
    #[cfg(unix)]
    for path in contents(&sandbox.path("home/")).into_keys() {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0, "{path:?}");
    }
    let next = recovery(&sandbox);
    assert!(next.all().is_empty());

    drop(running);
    sandbox.write("rules.md", "changed meanwhile");
    // A process that another test is just starting shares the lock for a moment.
    let offered = eventually(|| next.offered(&sandbox.folder()));
    let mut workspace = next.open(&offered, sandbox.machine());
    assert_eq!(workspace.save(), Err(SaveError::Changed));
    workspace.resolve(&FilePath::project("rules.md"), Keep::Mine);
    workspace.save().unwrap();
    next.store(&workspace).unwrap();
    assert_eq!(contents(&sandbox.folder()).into_values().collect::<Vec<_>>(), [b"mine"]);
    assert!(contents(&sandbox.path("home/")).is_empty());
}

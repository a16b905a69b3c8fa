//! Changes on disk are noticed, and only those that matter.

use std::fs;
use std::time::Duration;

use policy_studio::workspace::{FilePath, Watcher, Workspace};

use super::{open, text};
use crate::support::{Sandbox, eventually};

/// Does what the window does, until the workspace is as wanted.
fn follow_until(watcher: &mut Watcher, workspace: &mut Workspace, wanted: impl Fn(&Workspace) -> bool) {
    eventually(|| {
        watcher.follow(workspace.files());
        (watcher.take_change() && workspace.reload() && wanted(workspace)).then_some(())
    });
}

#[test]
fn changed_new_and_replaced_files_are_noticed() {
    let sandbox = Sandbox::new([("rules.md", "old"), ("agents/a/rules.md", "old")]);
    let (mut watcher, mut workspace) = (Watcher::new(|| {}), open(&sandbox));
    let agents = |workspace: &Workspace| workspace.files().list(&FilePath::project("agents")).len();
    let has_settings = |workspace: &Workspace| workspace.files().exists(&FilePath::project(".claude/settings.json"));
    assert!(agents(&workspace) == 1 && !has_settings(&workspace) && text(&workspace, "agents/a/rules.md") == "old");

    sandbox.write("agents/b/rules.md", "new");
    follow_until(&mut watcher, &mut workspace, |workspace| agents(workspace) == 2);
    sandbox.write(".claude/settings.json", "{}");
    follow_until(&mut watcher, &mut workspace, has_settings);
    for round in ["replaced", "and again"] {
        sandbox.write("home/next/a/rules.md", round);
        fs::remove_dir_all(sandbox.path("agents")).unwrap();
        fs::rename(sandbox.path("home/next"), sandbox.path("agents")).unwrap();
        follow_until(&mut watcher, &mut workspace, |workspace| {
            workspace.files().read(&FilePath::project("agents/a/rules.md")).is_ok_and(|source| source.text == round)
        });
    }
    fs::rename(sandbox.folder(), sandbox.root().join("moved")).unwrap();
    follow_until(&mut watcher, &mut workspace, Workspace::folder_is_gone);
    fs::rename(sandbox.root().join("moved"), sandbox.folder()).unwrap();
    follow_until(&mut watcher, &mut workspace, |workspace| !workspace.folder_is_gone());
}

#[test]
fn other_files_wake_nobody() {
    let sandbox = Sandbox::new([("rules.md", "old"), ("src/main.rs", "")]);
    let (mut watcher, mut workspace) = (Watcher::new(|| {}), open(&sandbox));
    text(&workspace, "rules.md");
    sandbox.write("rules.md", "new");
    follow_until(&mut watcher, &mut workspace, |workspace| text(workspace, "rules.md") == "new");
    for name in ["src/main.rs", "notes.txt", "target/debug/x", "home/x"] {
        sandbox.write(name, "busy");
    }
    std::thread::sleep(Duration::from_millis(300));
    assert!(!watcher.take_change());
}

//! A project as it stands at a git revision.

use policy_studio::workspace::{FilePath, Snapshot};

use crate::support::Sandbox;

#[test]
#[cfg(unix)]
fn a_revision_reads_like_the_folder_did() {
    let sandbox = Sandbox::new([("policy/规则.md", "then\r\n"), ("policy/a/b.md", "b"), ("shared.md", "shared then")]);
    std::os::unix::fs::symlink("../shared.md", sandbox.path("policy/linked.md")).unwrap();
    sandbox.git(&["init"]);
    sandbox.commit_all();
    for changed in ["policy/规则.md", "policy/new.md", "shared.md"] {
        sandbox.write(changed, "now");
    }
    let files = Snapshot::of_revision(&sandbox.path("policy"), "HEAD", sandbox.machine()).unwrap();
    let texts: Vec<String> =
        files.walk(&FilePath::default()).iter().map(|path| files.read(path).unwrap().text.clone()).collect();
    assert_eq!(texts, ["b", "shared then", "then\r\n"]);
}

#[test]
fn a_missing_repository_or_revision_is_named() {
    let sandbox = Sandbox::new([("rules.md", "")]);
    let why =
        |revision| Snapshot::of_revision(&sandbox.folder(), revision, sandbox.machine()).err().unwrap().to_string();
    assert!(why("HEAD").contains("as a repository"));
    sandbox.git(&["init"]);
    sandbox.commit_all();
    assert!(why("nowhere").contains("has no revision nowhere"));
    assert!(why("--all").contains("has no revision --all"));
}

#[test]
fn many_files_of_a_revision_are_read_in_any_order_or_only_in_part() {
    let (name, text) =
        (|index: usize| format!("{index:03}.md"), |index: usize| format!("{}\n", index / 2).repeat(2000));
    let sandbox = Sandbox::new((0..150).map(|index| (name(index), text(index))));
    sandbox.git(&["init"]);
    sandbox.commit_all();
    let mut rng = fastrand::Rng::with_seed(1);
    for runs in [0, 1, 20] {
        let files = Snapshot::of_revision(&sandbox.folder(), "HEAD", sandbox.machine()).unwrap();
        let starts = (0..runs).map(|_| rng.usize(..145));
        for index in starts.flat_map(|start| start..start + 5).chain(0..if runs == 0 { 150 } else { 3 }) {
            assert!(files.read(&FilePath::project(name(index))).unwrap().text == text(index), "{index}");
        }
    }
}

//! Undo gives back the original bytes, and a save changes only what was edited.

use std::fs;

use fastrand::Rng;
use policy_studio::analysis::Project;
use policy_studio::analysis::review::findings;
use policy_studio::analysis::scenarios::Verification;
use policy_studio::dialect;
use policy_studio::model::{Control, Intent, Layer, Run};
use policy_studio::text::{Lang, Msg};
use policy_studio::workspace::{Change, Edit, FilePath, Preferences, Sample, Snapshot, Splice, Theme};

use super::{commit, contents, open, refusal, text, write};
use crate::support::Sandbox;

fn typed_edit(rng: &mut Rng, files: &Snapshot) -> Option<Edit> {
    let source = rng.choice(files.known())?;
    let start = source.text.floor_char_boundary(rng.usize(..=source.text.len()));
    let end = source.text.floor_char_boundary(start + rng.usize(..12));
    let typed = rng.choice(["", "x", "\n", "\r\n", "- exec\n", "工具", "具", "\u{feff}", "é", "\"", "# "])?;
    let path = source.path.clone();
    Some(Edit(vec![match rng.u8(..100) {
        0 => Change::Delete(path),
        1 => Change::Move { to: FilePath::project(format!("moved/{}/{}", rng.u8(..), path.name())), from: path },
        2 => Change::Write(FilePath::project(format!("new/{}.md", rng.u8(..4))), typed.to_owned()),
        _ => Change::Splice(path, vec![Splice::replace(start..end, typed)]),
    }]))
}

fn form_edit(rng: &mut Rng, project: &Project) -> Option<Intent> {
    let subject = rng.choice(project.policy.agents())?.subject;
    let (tool, name) =
        (rng.choice(project.policy.tools(&subject).names.iter())?.to_string(), format!("n{}", rng.u8(..)));
    let sections = project.columns(&subject).into_iter().flat_map(|column| column.sections);
    let field = rng.choice(sections.flat_map(|section| section.fields).collect::<Vec<_>>())?;
    Some(match (rng.u8(..20), field.control) {
        (0, _) => Intent::AddAgent { name, parent: subject.agent },
        (1, _) => Intent::RenameAgent { from: subject.agent?, to: name },
        (2, _) => Intent::RemoveAgent(subject.agent?),
        (3, _) => Intent::Unset(field.key),
        (4..9, _) => Intent::Place { subject, tool, layer: rng.choice(Layer::ALL)?, inside: rng.bool() },
        (9..14, Control::List(list)) => Intent::Remove(field.key, rng.choice(list.items.texts())?.to_string()),
        (_, Control::List(_)) => Intent::Add(field.key, tool),
        (_, Control::Number { min, .. }) => Intent::Set(field.key, (min + rng.i64(0..3)).into()),
        (_, Control::Switch(on)) => Intent::Set(field.key, (!on).into()),
        (_, Control::Choice { options, .. }) => Intent::Set(field.key, rng.choice(options)?.0.into()),
        _ => Intent::Set(field.key, name.into()),
    })
}

/// Edits through the forms first, while the files still parse; then typing, with undo, redo and saves in between.
fn edit_then_undo(sandbox: &Sandbox, edits: usize, seed: u64) {
    let (original, mut workspace, mut rng) = (contents(&sandbox.folder()), open(sandbox), Rng::with_seed(seed));
    let dialect = dialect::found_in(workspace.files())[0];
    let mut made = 0;
    for attempt in 0..edits * 10 {
        let next = if attempt < edits / 20 {
            let project = Project::load(dialect, workspace.files().clone());
            form_edit(&mut rng, &project).and_then(|intent| Some(project.after(&intent).ok()?.files))
        } else {
            let fresh = || Edit::write(&FilePath::project("fresh.md"), "text");
            workspace.files().with(&typed_edit(&mut rng, workspace.files()).unwrap_or_else(fresh)).ok()
        };
        made += usize::from(next.map(|next| workspace.commit(next, Msg::default(), rng.u8(..4) == 0)).is_some());
        match rng.u16(..400) {
            0 => workspace.save().unwrap(),
            1..10 => drop(workspace.undo()),
            10..20 => drop((workspace.undo(), workspace.undo(), workspace.redo())),
            _ if made >= edits => break,
            _ => {}
        }
    }
    assert!(made >= edits);
    workspace.save().unwrap();
    let edited = contents(&sandbox.folder());
    assert!(edited != original);

    let undone = std::iter::from_fn(|| workspace.undo()).count();
    workspace.save().unwrap();
    assert!(contents(&sandbox.folder()) == original, "undoing {undone} steps did not give back the original");
    (0..undone).for_each(|_| drop(workspace.redo()));
    workspace.save().unwrap();
    assert!(contents(&sandbox.folder()) == edited, "redoing {undone} steps did not give back the edits");
}

#[test]
fn ten_thousand_random_edits_undone_give_back_the_samples() {
    let each = 10_000_usize.div_ceil(Sample::all().count());
    for (seed, sample) in (0..).zip(Sample::all()) {
        edit_then_undo(&Sandbox::sample(sample.name()), each, seed);
    }
}

#[test]
fn what_is_carried_over_an_edit_answers_as_a_fresh_load_does() {
    let answers = |project: &Project| {
        let subjects = project.policy.agents().into_iter().map(|agent| agent.subject);
        let shown = subjects.map(|subject| {
            let tools = project.policy.tools(&subject);
            let tools = Vec::from_iter(tools.iter().map(|(name, state)| format!("{name} {state:?}")));
            (tools, project.columns(&subject))
        });
        (Vec::from_iter(shown), findings(project), Verification::of(project, &Run::default()).families)
    };
    for (seed, sample) in (0..).zip(Sample::all()) {
        let (files, mut rng) = (Snapshot::of_memory(sample.files()), Rng::with_seed(seed));
        let mut project = Project::load(dialect::found_in(&files)[0], files);
        for step in 0..24 {
            let intent = match step < 16 {
                true => form_edit(&mut rng, &project),
                false => typed_edit(&mut rng, &project.files).map(Intent::Text),
            };
            project = intent.and_then(|intent| project.after(&intent).ok()).unwrap_or(project);
            let fresh = Project::load(project.dialect, project.files.clone());
            assert!(answers(&project) == answers(&fresh), "{} after {step} edits", sample.name());
        }
    }
}

#[test]
#[ignore = "edits copies of the projects in the folder that PROJECTS names"]
fn ten_thousand_random_edits_undone_give_back_other_projects() {
    let Some(projects) = std::env::var_os("PROJECTS") else { return };
    for (seed, project) in (0..).zip(fs::read_dir(projects).unwrap().map(|entry| entry.unwrap().path())) {
        let relative = |path: &std::path::Path| path.strip_prefix(&project).unwrap().display().to_string();
        println!("{}", project.display());
        edit_then_undo(
            &Sandbox::new(contents(&project).iter().map(|(path, bytes)| (relative(path), bytes))),
            10_000,
            seed,
        );
    }
}

#[test]
#[cfg(unix)]
fn modes_and_links_survive_a_save_and_its_undoing() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new([("private.json", "old"), ("hook.sh", "old"), ("home/shared.md", "old")]);
    fs::set_permissions(sandbox.path("private.json"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("../home/shared.md", sandbox.path("linked.md")).unwrap();
    let names = ["private.json", "hook.sh", "linked.md"];
    let as_before = || {
        let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
        assert_eq!([mode("private.json"), mode("hook.sh")], [0o600, 0o755]);
        assert!(sandbox.path("linked.md").is_symlink());
        assert_eq!(["private.json", "hook.sh", "home/shared.md"].map(|name| sandbox.read(name)), ["new"; 3]);
    };
    let mut workspace = open(&sandbox);
    names.iter().for_each(|name| write(&mut workspace, name, "new"));
    workspace.save().unwrap();
    as_before();

    commit(&mut workspace, &Edit(names.map(|name| Change::Delete(FilePath::project(name))).into()));
    workspace.save().unwrap();
    assert!(contents(&sandbox.folder()).is_empty());
    workspace.undo();
    workspace.save().unwrap();
    as_before();
}

#[test]
fn a_sample_is_saved_only_into_a_folder_without_its_files() {
    let sandbox = Sandbox::new([("taken/rules.md", "someone's")]);
    let files = Snapshot::of_memory(Sample::named("order-desk").unwrap().files());
    let mut workspace = policy_studio::workspace::Workspace::new(files, false);
    write(&mut workspace, "rules.md", "mine");
    assert!(refusal(&mut workspace).contains("not in a folder yet"));
    assert!(workspace.save_into(&sandbox.path("taken")).unwrap_err().to_string().ends_with("rules.md already exists."));
    assert_eq!(contents(&sandbox.folder()).len(), 1);

    workspace.save_into(&sandbox.path("free")).unwrap();
    assert_eq!(sandbox.read("free/rules.md"), "mine");
    assert_eq!(sandbox.read("free/config.toml"), text(&workspace, "config.toml"));
}

#[test]
fn preferences_of_version_1_open_whole_and_newer_ones_are_left_alone() {
    let stored = "version = 1\nrecent = [\"/a\"]\nlanguage = \"zh-CN\"\ntheme = \"dark\"\nzoom = 1.5\n\
                  window = [1280.0, 720.0]\n\n[panels]\nagents = 200.0\n";
    let sandbox = Sandbox::new([("preferences.toml", stored)]);
    let loaded = Preferences::load(&sandbox.folder());
    assert_eq!((loaded.language, loaded.theme, loaded.zoom), (Some(Lang::Chinese), Theme::Dark, 1.5));
    assert_eq!((loaded.recent.len(), loaded.window, loaded.panels["agents"]), (1, Some([1280.0, 720.0]), 200.0));
    loaded.store(&sandbox.folder()).unwrap();
    assert_eq!(Preferences::load(&sandbox.folder()), loaded);

    sandbox.write("preferences.toml", "version = 2\ntheme = \"sepia\"\nzoom = 2.0\n");
    assert_eq!(Preferences::load(&sandbox.folder()), Preferences { zoom: 2.0, ..Preferences::default() });
    assert!(loaded.store(&sandbox.folder()).unwrap_err().to_string().contains("newer version"));
    assert!(sandbox.read("preferences.toml").contains("sepia"));
}

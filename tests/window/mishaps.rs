//! What the window says and offers when a save cannot go as planned.

use std::fs;

use eframe::egui::Key;

use crate::harness::Window;
use crate::support::Sandbox;

const SUBAGENT: &str = "agents/order_query_sub/rules.md";

fn without(sandbox: &Sandbox, tool: &str) -> Window {
    let mut window = Window::open(sandbox);
    window.click(&format!("Remove {tool} from Allowed tools"));
    window
}

#[test]
fn a_read_only_file_is_named_and_the_edits_stay() {
    let sandbox = Sandbox::sample("order-desk");
    let (before, mut window) = (sandbox.read(SUBAGENT), without(&sandbox, "read_customer"));
    let mut permissions = fs::metadata(sandbox.path(SUBAGENT)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path(SUBAGENT), permissions).unwrap();
    window.shortcut(Key::S);
    window.click("Save");
    window.assert_shows(&format!("your edits are still here. {SUBAGENT} cannot be written"));
    assert_eq!((sandbox.read(SUBAGENT), window.effective()), (before, vec!["query_order".to_owned()]));
}

#[test]
fn a_deleted_folder_is_saved_elsewhere() {
    let sandbox = Sandbox::sample("order-desk");
    let mut window = without(&sandbox, "read_customer");
    fs::remove_dir_all(sandbox.folder()).unwrap();
    window.wait_until(|window| window.shows("deleted or renamed"));
    window.click("Save elsewhere…");
    window.fill("Folder to save in", &sandbox.path("home/rescue").display().to_string());
    window.click("Save");
    fs::rename(sandbox.path("home/rescue"), sandbox.folder()).unwrap();
    let reopened = Window::open(&sandbox);
    assert_eq!((reopened.effective(), reopened.cx().agents.len()), (vec!["query_order".to_owned()], 4));
}

#[test]
fn a_switch_of_branch_reloads_the_rest_and_asks_about_the_edited_file() {
    let sandbox = Sandbox::sample("order-desk");
    sandbox.git(&["init", "-b", "one"]);
    sandbox.commit_all();
    sandbox.git(&["switch", "-c", "two"]);
    sandbox.replace(SUBAGENT, "  - query_order\n", "");
    sandbox.replace("rules.md", "- drop_table", "- format_disk");
    sandbox.commit_all();
    sandbox.git(&["switch", "one"]);

    let mut window = without(&sandbox, "read_customer");
    sandbox.git(&["switch", "two"]);
    window.wait_until(|window| {
        window.shows("changed here and on disk") && window.text_of("rules.md").contains("format_disk")
    });
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    window.click("Take the disk’s");
    assert_eq!(window.effective(), ["read_customer"]);
    window.shortcut(Key::Z);
    assert_eq!(window.effective(), ["query_order"]);
}

#[test]
fn the_second_of_two_windows_is_told_of_the_first_one_s_save() {
    let sandbox = Sandbox::sample("order-desk");
    let (mut first, mut second) = (without(&sandbox, "read_customer"), without(&sandbox, "query_order"));
    first.save();
    second.wait_until(|window| window.shows("changed here and on disk"));
    second.click("Keep mine");
    second.save();
    first.wait_until(|window| window.effective() == ["read_customer"]);
}

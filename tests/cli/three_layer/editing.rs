//! Controls, agents and the places of the rule files.

use policy_studio::model::{Control, Intent, Key, Layer, Subject};
use policy_studio::text::Lang;
use policy_studio::workspace::FilePath;
use serde_json::json;

use super::properties::fields;
use super::{CONFIG, MAIN, ORDERS, desk, effective, text, under_main};
use crate::support::generate::load;

fn key(file: &str, path: &[&str]) -> Key {
    Key::new(&FilePath::project(file), path)
}

#[test]
fn every_setting_has_a_control_with_help_that_sets_it() {
    let subject = under_main("order_query_sub");
    let bare = load("three-layer", [(MAIN, "allowAgents: [order_query_sub]")]);
    for project in [desk(&[]), bare] {
        let all = fields(&project, &subject);
        assert_eq!(all.iter().filter(|field| field.key.file.name() == CONFIG).count(), 18);
        assert_eq!(all.len(), 18 + 5 + 5 + 8 + 5);
        for field in all {
            let mut said = vec![field.label.clone(), field.help.clone()];
            let (intent, wanted) = match field.control.clone() {
                Control::Number { value, min, max } => {
                    (json!(value + 1), Control::Number { value: value + 1, min, max })
                }
                Control::Switch(on) => (json!(!on), Control::Switch(!on)),
                Control::Choice { value, options } => {
                    said.extend(options.iter().map(|(_, label)| label.clone()));
                    let value =
                        options.iter().map(|(option, _)| option.clone()).find(|option| *option != value).unwrap();
                    (json!(value), Control::Choice { value, options })
                }
                Control::Text(text) => (json!(format!("{text}2")), Control::Text(format!("{text}2"))),
                Control::List(list) => {
                    said.extend(list.when_empty);
                    (json!(null), field.control.clone())
                }
                other => panic!("{other:?}"),
            };
            assert!(said.iter().all(|message| message.text(Lang::English) != message.text(Lang::Chinese)), "{said:?}");
            if !intent.is_null() {
                let after = project.after(&Intent::Set(field.key.clone(), intent)).unwrap();
                let now = fields(&after, &subject).into_iter().find(|now| now.key == field.key).unwrap();
                assert_eq!((now.control, now.location.is_some()), (wanted, true));
            }
        }
    }
}

#[test]
fn config_keeps_its_comments_quotes_and_line_ends() {
    let config = "\u{feff}# 限额\r\n[subagent]\r\nmax_depth = 1 # never more\r\nisolation.context_mode = 'independent'";
    let project = load("three-layer", [(CONFIG, config)]);
    let set = |path: &[&str], value| text(&project.after(&Intent::Set(key(CONFIG, path), value)).unwrap(), CONFIG);
    assert_eq!(set(&["subagent", "max_depth"], json!(2)), config.replace("= 1", "= 2"));
    assert_eq!(
        set(&["subagent", "isolation", "context_mode"], json!("shared")),
        config.replace("independent", "shared")
    );
    let added = set(&["subagent", "isolation", "env_strip_secrets"], json!(false));
    assert_eq!(added, format!("{config}\r\nisolation.env_strip_secrets = false"));
}

#[test]
fn a_value_or_name_that_would_write_more_than_itself_is_refused() {
    let project = desk(&[]);
    let allowlist = || key(ORDERS, &["tools.allowlist"]);
    for intent in [
        Intent::Add(allowlist(), "a\nsandbox.mode: off".into()),
        Intent::Add(allowlist(), "a <!-- b -->".into()),
        Intent::Add(allowlist(), " ".into()),
        Intent::Add(key(MAIN, &["allowAgents"]), "../outside".into()),
        Intent::Set(key(ORDERS, &["sandbox.mode"]), json!("sometimes")),
        Intent::Set(key(ORDERS, &["memory.shard"]), json!("a # b")),
        Intent::Set(key(CONFIG, &["subagent", "max_depth"]), json!(-1)),
        Intent::Set(key(CONFIG, &["rules", "global_rules"]), json!("../rules.md")),
        Intent::Set(key(CONFIG, &["rules", "agent_rules"]), json!("agents/AGENTS.md")),
        Intent::AddAgent { name: "../outside".into(), parent: None },
        Intent::AddAgent { name: "Report_Sub".into(), parent: Some("main".into()) },
        Intent::AddAgent { name: "report_sub".into(), parent: Some("main".into()) },
        Intent::RenameAgent { from: "report_sub".into(), to: "order_query_sub".into() },
        Intent::Place { subject: Subject::agent("main"), tool: "exec".into(), layer: Layer::Left, inside: false },
    ] {
        let refusal = project.after(&intent).err().unwrap_or_else(|| panic!("{intent:?}"));
        assert!(!refusal.text(Lang::Chinese).is_empty());
    }
}

#[test]
fn a_new_subagent_starts_with_nothing_and_removing_it_leaves_no_trace() {
    let added = desk(&[]).after(&Intent::AddAgent { name: "发票".into(), parent: Some("main".into()) }).unwrap();
    assert!(added.policy.subjects().contains(&under_main("发票")));
    assert!(effective(&added, &under_main("发票")).is_empty());
    let granted =
        added.after(&Intent::Add(key("agents/发票/rules.md", &["tools.allowlist"]), "query_order".into())).unwrap();
    assert_eq!(granted.policy.findings(), []);
    assert_eq!(granted.after(&Intent::RemoveAgent("发票".into())).unwrap().files.edited().len(), 0);
}

#[test]
fn a_rename_takes_along_files_admissions_and_shard_but_no_prose() {
    let project =
        desk(&[("agents/order_query_sub/notes/todo.txt", "", "mine"), (MAIN, "", "\nAsk order_query_sub first.\n")]);
    let renamed = project.after(&Intent::RenameAgent { from: "order_query_sub".into(), to: "orders".into() }).unwrap();
    assert_eq!(text(&renamed, MAIN), text(&project, MAIN).replace("- order_query_sub", "- orders"));
    assert_eq!(text(&renamed, "agents/orders/rules.md"), text(&project, ORDERS).replace("/order_query_sub", "/orders"));
    assert_eq!(text(&renamed, "agents/orders/notes/todo.txt"), "mine");
    assert!(renamed.files.walk(&FilePath::project("agents/order_query_sub")).is_empty());
    assert_eq!(renamed.policy.findings(), []);
}

#[test]
fn the_files_follow_a_change_of_their_place() {
    let place = Intent::Set(key(CONFIG, &["rules", "subagent_rules"]), json!("subs/{agent_id}.md"));
    let moved = desk(&[]).after(&place).unwrap();
    assert_eq!(text(&moved, "subs/order_query_sub.md"), text(&desk(&[]), ORDERS));
    assert_eq!(effective(&moved, &under_main("order_query_sub")), ["query_order", "read_customer"]);
    assert_eq!(moved.policy.findings(), []);
}

//! Templates and export.

mod export;
mod property;

use policy_studio::dialect;
use policy_studio::export::Template;
use serde_json::json;

use crate::support::Sandbox;

#[test]
fn every_template_is_valid_free_of_warnings_and_passes_its_scenarios() {
    for (dialect, template) in
        dialect::ALL.into_iter().flat_map(|dialect| Template::ALL.map(|one| (dialect.id, one.id())))
    {
        let sandbox = Sandbox::empty();
        assert_eq!(sandbox.run(&["new", ".", "--dialect", dialect, "--template", template]).status, 0);
        assert_eq!(sandbox.query(&json!({ "kind": "valid" }))["valid"], true, "{dialect} {template}");
        let report = sandbox.run(&["check", ".", "--format", "json"]).json();
        let serious: Vec<_> =
            report["findings"].as_array().unwrap().iter().filter(|one| one["severity"] != "note").collect();
        assert!(serious.is_empty(), "{dialect} {template}: {serious:#?}");
        let verified = sandbox.run(&["verify", ".", "--strict"]);
        assert_eq!(verified.status, 0, "{dialect} {template}: {}", verified.stdout);
        for target in ["openclaw", "claude-code"].into_iter().filter(|_| dialect == "three-layer") {
            let exported = sandbox.run(&["export", ".", "--to", target, "--dry-run"]);
            assert_eq!(exported.status, 0, "{template} to {target}: {}{}", exported.stdout, exported.stderr);
        }
    }
}

#[test]
fn a_new_project_overwrites_nothing_and_joins_no_other_policy() {
    let sandbox = Sandbox::new([("config.toml", "title = 'blog'")]);
    assert_eq!(sandbox.run(&["new", "."]).status, 2);
    assert_eq!((sandbox.read("config.toml").as_str(), sandbox.path("rules.md").exists()), ("title = 'blog'", false));
    let refused = Sandbox::sample("order-desk").run(&["new", ".", "--dialect", "openclaw"]);
    assert!(refused.stderr.contains("holds a policy already"), "{}", refused.stderr);
}

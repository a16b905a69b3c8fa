//! Each mistake is found where it stands, and its fix mends it.

use policy_studio::analysis::Project;
use policy_studio::model::{Finding, Severity};
use policy_studio::text::Lang;
use policy_studio::workspace::{Change as FileChange, Edit, FilePath};

use super::{CONFIG, Change, GLOBAL, MAIN, ORDERS, REFUNDS, desk, text};
use crate::support::Sandbox;

#[test]
fn the_sample_has_nothing_to_mend() {
    assert_eq!(desk(&[]).policy.findings(), []);
    let output = Sandbox::sample("order-desk").run(&["check", "."]);
    assert_eq!(output.status, 0);
    assert!(Sandbox::sample("order-desk").run(&["tools", "."]).stdout.contains("No runtime reads these files"));
}

fn found(project: &Project, id: &str) -> Option<Finding> {
    project.policy.findings().into_iter().find(|finding| finding.id == id)
}

/// Returns the project once the fix is applied, if there is one.
#[track_caller]
fn finds(project: &Project, id: &str, on_line_with: &str) -> Option<Project> {
    let finding = found(project, id).unwrap_or_else(|| panic!("no {id} in {:#?}", project.policy.findings()));
    let source = text(project, finding.location.file.relative());
    let line = source.lines().nth(finding.location.line - 1).unwrap_or_default();
    assert!(line.contains(on_line_with), "{id} points at {line:?}");
    for lang in Lang::ALL {
        let label = finding.fix.iter().map(|fix| fix.label.clone());
        assert!(
            [finding.message.clone(), finding.title(), finding.why()]
                .into_iter()
                .chain(label)
                .all(|m| !m.text(lang).is_empty())
        );
    }
    let fixed = project.after(&finding.fix?.intent).unwrap();
    assert_eq!(found(&fixed, id), None);
    Some(fixed)
}

#[test]
fn a_slip_is_mended_back_to_the_very_bytes() {
    let cases: &[(&str, Change<'_>)] = &[
        ("tl-empty-intersection", ("agents/report_sub/rules.md", "generate_report", "generate_reports")),
        ("tl-misspelt-tool", (ORDERS, "read_customer", "Read_Customer")),
        ("tl-misspelt-restriction", (GLOBAL, "drop_table", "drop_tabel")),
        ("tl-misspelt-key", (ORDERS, "tools.allowlist", "tools.allowList")),
        ("tl-misspelt-key", (ORDERS, "tools.allowlist", "tools.whitelist")),
        ("tl-misspelt-key", (ORDERS, "tools.allowlist", "tools.allow")),
        ("tl-misspelt-key", (ORDERS, "sandbox.networkWhitelist", "sandbox.networkAllowlist")),
        ("tl-misspelt-key", (GLOBAL, "subagent.blockGlobalTools", "blockGlobalTools")),
        ("tl-misspelt-key", (GLOBAL, "subagent.maxDepth", "subagent.max_depth")),
        ("tl-misspelt-key", (CONFIG, "max_hop_count", "maxHopCount")),
        ("tl-bad-value", (GLOBAL, "Turns: 8", "Turns: ８")),
        ("tl-bad-value", (ORDERS, "non-main", "nonmain")),
        ("tl-bad-value", (CONFIG, "count = 5", "count = \"5\"")),
        ("tl-not-a-name", (GLOBAL, "- exec", "- **exec**")),
        ("tl-host-only", (ORDERS, "api.internal.order", "https://api.internal.order/v1")),
        ("tl-no-delegation", (GLOBAL, "maxDepth: 1", "maxDepth: 0")),
        ("tl-disagreement", (CONFIG, "turns = 8", "turns = 20")),
        ("tl-disagreement", (ORDERS, "Access: ro", "Access: rw")),
        ("tl-weak-isolation", (ORDERS, "non-main", "off")),
        ("tl-weak-isolation", (CONFIG, "detection = true", "detection = false")),
        ("tl-shared-shard", (REFUNDS, "subagent/refund_audit_sub", "subagent/report_sub")),
        ("tl-shared-shard", (REFUNDS, "subagent/refund_audit_sub", "main")),
        ("tl-subagent-without-rules", (MAIN, "report_sub", "reports_sub")),
        ("tl-subagent-without-rules", (MAIN, "  - report_sub\n", "  - report_sub\n  - ghost\n")),
        ("tl-parent-lacks-tool", (MAIN, "delegateToolAllowlist:\n", "delegateToolAllowlist:\n  - print_label\n")),
    ];
    for (id, change) in cases {
        let fixed =
            finds(&desk(&[*change]), id, change.2.lines().last().unwrap()).unwrap_or_else(|| panic!("{change:?}"));
        assert_eq!(fixed.files.edited().len(), 0, "{change:?}");
    }
}

#[test]
fn other_mistakes_are_found_where_they_stand() {
    let deep = [
        (GLOBAL, "Depth: 1", "Depth: 2"),
        (CONFIG, "depth = 1", "depth = 2"),
        (MAIN, "requireApprovalElevatedTools", "Ask"),
    ];
    let cases: &[(&str, &str, bool, &[Change<'_>])] = &[
        ("tl-deep-without-approval", "maxDepth", true, &deep),
        ("tl-spawn-not-blocked", "blockGlobalTools", true, &[(GLOBAL, "  - delegate_task\n", "")]),
        ("tl-no-allowlist", "", true, &[(ORDERS, "tools.allowlist:", "Its tools are")]),
        ("tl-no-allowlist", "", true, &[(MAIN, "delegateToolAllowlist:", "It hands down")]),
        ("tl-not-a-name", "runs commands", true, &[(GLOBAL, "- exec", "- exec：runs commands")]),
        ("tl-not-a-name", "exec, sudo", false, &[(GLOBAL, "- exec", "- exec, sudo")]),
        ("tl-wildcard", "fs_*", false, &[(GLOBAL, "fs_delete", "fs_*")]),
        ("tl-deceptive-name", "xec", false, &[(GLOBAL, "exec", "\u{435}xec")]),
        ("tl-deceptive-name", "shell", false, &[(GLOBAL, "shell", "shell\u{202e}")]),
        ("tl-no-env-allowlist", "networkWhitelist", false, &[(ORDERS, "sandbox.envAllowlist:", "Tokens are")]),
        ("tl-duplicate-key", "maxDepth: 5", false, &[(GLOBAL, "", "subagent.maxDepth: 5\n")]),
        ("tl-misplaced-key", "allowAgents", false, &[(ORDERS, "", "allowAgents: [report_sub]\n")]),
        ("tl-key-in-prose", "**tools", false, &[(ORDERS, "tools.allowlist:", "**tools.allowlist:**")]),
        ("tl-unknown-key", "sandbox.image", false, &[(ORDERS, "", "sandbox.image: alpine\n")]),
        ("tl-unknown-key", "colour", false, &[(CONFIG, "[subagent]\n", "[subagent]\ncolour = 1\n")]),
        ("tl-list-cut-short", "# Shells", false, &[(GLOBAL, "  - shell", "# Shells\n  - shell")]),
        ("tl-list-cut-short", "any kind", false, &[(GLOBAL, "  - shell", "    of any kind\n  - shell")]),
        ("tl-unclosed", "<!--", false, &[(GLOBAL, "## Limits", "<!-- Limits")]),
        ("tl-config-syntax", "max_depth", false, &[(CONFIG, "max_depth = 1", "max_depth：1")]),
        ("tl-no-global-rules", "policy/all.md", false, &[(CONFIG, "./rules.md", "./policy/all.md")]),
        ("tl-unread-file", "# Global", true, &[(CONFIG, "./rules.md", "./policy/all.md")]),
        ("tl-not-admitted", "# Reports", false, &[(MAIN, "  - report_sub\n", "")]),
        ("tl-idle-grant", "exec", false, &[(ORDERS, "  - read_customer", "  - exec")]),
        ("tl-unbounded-parent", "", false, &[(MAIN, "tools.allowlist:", "It has")]),
    ];
    for (id, line, has_fix, changes) in cases {
        assert_eq!(finds(&desk(changes), id, line).is_some(), *has_fix, "{changes:?}");
    }
}

#[test]
fn a_key_given_twice_names_both_lines_and_both_apply() {
    let project = desk(&[(ORDERS, "", "tools.allowlist: [query_order, audit_refund]\n")]);
    assert!(found(&project, "tl-duplicate-key").unwrap().message.to_string().contains("lines 7 and 24"));
    assert_eq!(super::effective(&project, &super::under_main("order_query_sub")), ["query_order"]);
}

#[test]
fn a_file_under_nearly_the_right_name_is_moved() {
    for wrong in ["Rules.md", "rule.md", "rules.md.txt"] {
        let from = FilePath::project(ORDERS);
        let moved = desk(&[]).with(&Edit(vec![FileChange::Move { to: from.parent().child(wrong), from }])).unwrap();
        assert_eq!(finds(&moved, "tl-unread-file", "").unwrap().files.edited().len(), 0);
    }
}

#[test]
fn taking_the_last_tool_away_is_no_error() {
    let project = desk(&[(GLOBAL, "  - exec\n", "  - exec\n  - generate_report\n")]);
    assert_eq!(found(&project, "tl-empty-intersection").unwrap().severity, Severity::Warning);
}

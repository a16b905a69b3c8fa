//! The page of findings is made from the texts that the program shows.

use std::fmt::Write;
use std::fs;

use policy_studio::msg;
use policy_studio::text::{Lang, message_ids};

const INTRODUCTION: &str = "\
# Findings

Every finding that `check` and the Review view can show, with the id that scripts and `policy-review.toml` use.
[Reviewing a project](review.md) tells how to fix or accept one.

This page is made from `assets/locales/en`. After changing a text there, run
`UPDATE_DOCS=1 cargo test --test cli manual`.
";

const SECTIONS: [(&str, &str); 5] = [
    ("tl-", "Three-layer"),
    ("oc-", "OpenClaw"),
    ("cc-", "Claude Code"),
    ("hook-", "Script hooks"),
    ("", "Any dialect"),
];

fn page() -> String {
    let mut ids: Vec<&str> = message_ids(Lang::English).filter_map(|id| id.strip_prefix("finding-")).collect();
    ids.sort_unstable();
    let cell = |id: &str, part: &str| {
        let text = msg!(format!("finding-{id}.{part}")).to_string().replace('\n', " ");
        text.replace('|', "\\|").replace('*', "\\*").replace('<', "\\<").replace("__", "\\_\\_")
    };
    let mut page = INTRODUCTION.to_owned();
    for (prefix, heading) in SECTIONS {
        write!(page, "\n## {heading}\n\n| Id | Finding | Why it matters |\n|---|---|---|\n").unwrap();
        for id in ids.extract_if(.., |id| id.starts_with(prefix)) {
            writeln!(page, "| `{id}` | {} | {} |", cell(id, "title"), cell(id, "why")).unwrap();
        }
    }
    page
}

#[test]
fn the_page_of_findings_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/findings.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, page()).unwrap();
    }
    let written = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "docs/findings.md is out of date: run this test again with UPDATE_DOCS=1");
}

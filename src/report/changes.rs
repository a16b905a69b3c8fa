//! Changes in access as JSON entries and as a pull-request comment.

use std::fmt::Write;
use std::sync::Arc;

use serde::Serialize;

use crate::analysis::review::{Change, Changes, Direction, session_name};
use crate::dialect::Dialect;
use crate::model::{Decision, Query};
use crate::text::{Lang, Msg, visible};
use crate::workspace::Location;

/// Of each change, in text for people.
pub const EXAMPLES_SHOWN: usize = 4;
/// Hosts refuse a comment of more than 65,536 characters.
const LONGEST_COMMENT: usize = 60_000;

/// One change for one session.
#[derive(Clone, Serialize)]
pub struct Entry<'a> {
    agent: Option<&'a str>,
    session: Option<String>,
    direction: Direction,
    excuse: bool,
    message: Arc<str>,
    example: Option<Query>,
    before: Option<Decision>,
    after: Option<Decision>,
    /// The two decisions, with what they depend on.
    shift: Option<Arc<str>>,
    #[serde(flatten)]
    location: Option<&'a Location>,
    /// The file and line are those of the old version.
    removed: bool,
}

pub fn entries(changes: &Changes) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for change in &changes.list {
        let whole = Entry {
            agent: None,
            session: None,
            direction: change.direction,
            excuse: change.excuse,
            message: change.summary.to_string().into(),
            example: None,
            before: None,
            after: None,
            shift: None,
            location: change.location.as_ref(),
            removed: change.removed && change.location.is_some(),
        };
        let of_session = |session: &usize| {
            let subject = &changes.sessions[*session];
            Entry { agent: Some(subject.name()), session: Some(session_name(subject)), ..whole.clone() }
        };
        for example in &change.examples {
            let shift: Arc<str> = example.shift().to_string().into();
            entries.extend(example.sessions.iter().map(|session| Entry {
                example: Some(example.query(&changes.sessions[*session])),
                before: Some(example.before.decision),
                after: Some(example.after.decision),
                shift: Some(shift.clone()),
                ..of_session(session)
            }));
        }
        match (&change.examples[..], &change.sessions[..]) {
            ([], []) => entries.push(whole),
            ([], sessions) => entries.extend(sessions.iter().map(of_session)),
            _ => {}
        }
    }
    entries
}

pub fn markdown(changes: &Changes, dialect: &Dialect, lang: Lang) -> String {
    let say = |message: Msg| message.text(lang);
    let mut page = format!("### {}\n\n**{}**\n\n", say(msg!("change-heading")), say(changes.summary()));
    if !changes.list.is_empty() {
        let heads = ["change-direction", "change-what", "change-who", "change-example"].map(|id| say(msg!(id)));
        let _ = writeln!(page, "| {} |\n|---|---|---|---|", heads.join(" | "));
        for (index, change) in changes.list.iter().enumerate() {
            let row = row(changes, change, lang);
            if page.len() + row.len() > LONGEST_COMMENT {
                let _ = writeln!(page, "\n{}", say(msg!("change-more", count = changes.list.len() - index)));
                break;
            }
            page.push_str(&row);
        }
        page.push('\n');
    }
    page + &say(dialect.holds_for()) + "\n"
}

/// Whatever holds a project's words stands in a code span, where no link, mention or markup works.
fn row(changes: &Changes, change: &Change, lang: Lang) -> String {
    let code = |message: Msg| code(&message.text(lang));
    let what = [change.summary.clone()].into_iter().chain(change.place()).map(code).collect::<Vec<_>>();
    let who = code(changes.who(&change.sessions));
    let shown = change.examples.iter().take(EXAMPLES_SHOWN);
    let mut examples: Vec<String> =
        shown.map(|example| format!("{} {}", code(example.label()), code(example.shift()))).collect();
    if let Some(more @ 1..) = change.examples.len().checked_sub(EXAMPLES_SHOWN) {
        examples.push(msg!("change-more-examples", count = more).text(lang));
    }
    format!("| **{}** | {} | {who} | {} |\n", change.label().text(lang), what.join("<br>"), examples.join("<br>"))
}

fn code(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    // A backslash before the escaped bar would undo the escape, and the cell would end there.
    let text = visible(text).replace("\\|", "\\ |").replace('|', "\\|");
    format!("{fence} {text} {fence}")
}

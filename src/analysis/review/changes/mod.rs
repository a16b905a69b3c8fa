//! What differs in effective access between two versions of a project.

mod answer;
mod baseline;
mod comparison;
mod excuses;
mod guards;
mod terms;
mod tools;

use indexmap::IndexMap;
use serde::Serialize;

pub use self::answer::{Answer, describe_call};
pub use self::baseline::Baseline;
use self::comparison::Comparison;
use super::session_name;
use crate::analysis::Project;
use crate::model::{Cancel, Query, Question, Subject, Tone};
use crate::text::Msg;
use crate::workspace::Location;

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Wider,
    /// It may be wider.
    Unknown,
    Narrower,
}

impl Direction {
    pub const ALL: [Self; 3] = [Self::Wider, Self::Unknown, Self::Narrower];
}

/// No text in it holds a secret.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// The most pressing first.
    pub list: Vec<Change>,
    /// Changes and examples name sessions by their index here.
    pub sessions: Vec<Subject>,
}

/// One cause, and what it does in one direction.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub direction: Direction,
    /// It changes no access, but makes a check look away.
    pub excuse: bool,
    pub summary: Msg,
    pub location: Option<Location>,
    /// The location lies in the old version, since the new one has nothing there.
    pub removed: bool,
    /// Whom it concerns; empty for the project as a whole.
    pub sessions: Vec<usize>,
    /// A wider change has one for each of its sessions.
    pub examples: Vec<Example>,
}

/// A question that the two versions answer differently.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub question: Question,
    pub before: Answer,
    pub after: Answer,
    pub sessions: Vec<usize>,
}

impl Change {
    fn new(direction: Direction, summary: Msg, location: Option<Location>) -> Self {
        Self { direction, excuse: false, summary, location, removed: false, sessions: Vec::new(), examples: Vec::new() }
    }

    fn kind(&self) -> &'static str {
        match self.direction {
            _ if self.excuse => "change-excuse",
            Direction::Wider => "change-wider",
            Direction::Unknown => "change-unknown",
            Direction::Narrower => "change-narrower",
        }
    }

    pub fn label(&self) -> Msg {
        msg!(self.kind())
    }

    pub fn tone(&self) -> Tone {
        match self.direction {
            Direction::Wider => Tone::Bad,
            Direction::Unknown => Tone::Caution,
            Direction::Narrower => Tone::Good,
        }
    }

    pub fn place(&self) -> Option<Msg> {
        let place = self.location.as_ref()?;
        Some(if self.removed { msg!("change-old-place", place = place) } else { Msg::verbatim(place.to_string()) })
    }
}

impl Example {
    pub fn query(&self, subject: &Subject) -> Query {
        Query { question: self.question.clone(), subject: subject.clone() }
    }

    /// The question in a few words.
    pub fn label(&self) -> Msg {
        answer::describe(&self.question)
    }

    /// "Blocked → Allowed".
    pub fn shift(&self) -> Msg {
        msg!("change-shift", before = &self.before.text, after = &self.after.text)
    }
}

impl Changes {
    /// Nothing got wider or may have, and nothing was excused.
    pub fn pass(&self) -> bool {
        self.list.iter().all(|change| change.direction == Direction::Narrower)
    }

    /// That of the most pressing change.
    pub fn tone(&self) -> Tone {
        self.list.first().map_or(Tone::Good, Change::tone)
    }

    pub fn summary(&self) -> Msg {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        self.list.iter().for_each(|change| *counts.entry(change.kind()).or_default() += 1);
        let parts = counts.into_iter().map(|(id, count)| msg!(format!("{id}.count"), count = count));
        parts
            .reduce(|first, next| msg!("change-and", first = first, next = next))
            .unwrap_or_else(|| msg!("change-none"))
    }

    /// The first few of some sessions by name, each agent once before any of its other contexts.
    pub fn who(&self, sessions: &[usize]) -> Msg {
        if sessions.is_empty() {
            return msg!("change-everyone");
        }
        let mut agents = rustc_hash::FxHashSet::default();
        let subjects = sessions.iter().filter_map(|index| self.sessions.get(*index));
        let (first, again): (Vec<_>, Vec<_>) = subjects.partition(|subject| agents.insert(subject.name()));
        Msg::names(first.into_iter().chain(again).map(session_name))
    }
}

/// Once `cancel` is set, the result is an `unknown` change and whatever was found until then.
pub fn changes(before: &Project, after: &Project, cancel: &Cancel) -> Changes {
    let mut comparison = Comparison::new(before, after, cancel);
    comparison.health();
    if before.dialect == after.dialect {
        comparison.terms();
        comparison.guards();
        comparison.tools();
    } else {
        let summary = msg!("change-dialect", before = before.dialect.id, after = after.dialect.id);
        comparison.found.push(Change::new(Direction::Unknown, summary, None));
    }
    comparison.found.extend(excuses::excuses(before, after));
    if cancel.is_cancelled() {
        comparison.found.push(Change::new(Direction::Unknown, msg!("change-cancelled"), None));
    }
    comparison.finish()
}

//! The sessions that a review lists, and what it calls them.

use std::fmt::Write;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::model::{Policy, Subject};

/// `main › report_sub` or `desk (channel telegram, sender 42)`: the words are those of the command line.
pub fn session_name(subject: &Subject) -> String {
    let mut name = subject.label().to_string();
    let depth =
        subject.depth.filter(|depth| *depth > u32::from(subject.parent.is_some())).map(|depth| depth.to_string());
    let session = subject.session.clone().filter(|session| session != "main" && subject.channel.is_none());
    let context = [
        ("depth", &depth),
        ("session", &session),
        ("provider", &subject.provider),
        ("channel", &subject.channel),
        ("group", &subject.group),
        ("sender", &subject.sender),
        ("mode", &subject.mode),
    ];
    let given = context.iter().filter_map(|(field, value)| Some(format!("{field} {}", value.as_ref()?)));
    let given: Vec<String> = given.chain(subject.owner.then(|| "owner".to_owned())).collect();
    if !given.is_empty() {
        let _ = write!(name, " ({})", given.join(", "));
    }
    name
}

/// The sessions of the agent tree, then the other contexts; and how many belong to the tree.
pub(super) fn all(policy: &dyn Policy) -> (IndexSet<Subject>, usize) {
    let mut sessions: IndexSet<Subject> = policy.agents().into_iter().map(|node| node.subject).collect();
    let in_tree = sessions.len();
    sessions.extend(policy.subjects());
    (sessions, in_tree)
}

/// Leaves out each further context in which an agent looks as it does in an earlier one.
pub(super) struct Distinct<K> {
    seen: FxHashSet<(Option<String>, K)>,
    in_tree: usize,
}

impl<K: Hash + Eq> Distinct<K> {
    pub fn new(in_tree: usize) -> Self {
        Self { seen: FxHashSet::default(), in_tree }
    }

    pub fn admits(&mut self, index: usize, subject: &Subject, looks: K) -> bool {
        self.seen.insert((subject.agent.clone(), looks)) || index < self.in_tree
    }
}

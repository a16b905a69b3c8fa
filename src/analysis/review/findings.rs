//! Everything that is wrong with a project, as one list.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Acceptance, Notes, Secrets};
use crate::analysis::Project;
use crate::analysis::scenarios::Saved;
use crate::model::{Finding, Severity, Tone};
use crate::text::{Arg, Msg};

/// Worst first, and the accepted ones last. No text in them holds a secret.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub groups: Vec<Group>,
}

/// The findings of one cause, in the order of their places. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub id: &'static str,
    pub severity: Severity,
    pub accepted: bool,
    pub items: Vec<Listed>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub finding: Finding,
    /// Tells it from the other findings of its id, in any language and wherever its line moves.
    pub fingerprint: String,
    pub acceptance: Option<Acceptance>,
}

impl Group {
    pub fn label(&self) -> Msg {
        match self.severity {
            _ if self.accepted => msg!("review-accepted"),
            Severity::Error => msg!("review-error"),
            Severity::Warning => msg!("review-warning"),
            Severity::Note => msg!("review-note"),
        }
    }

    pub fn tone(&self) -> Tone {
        if self.accepted { Tone::Muted } else { self.severity.into() }
    }

    pub fn title(&self) -> Msg {
        self.items[0].finding.title()
    }

    pub fn why(&self) -> Msg {
        self.items[0].finding.why()
    }
}

impl Findings {
    pub fn all(&self) -> impl Iterator<Item = &Listed> {
        self.groups.iter().flat_map(|group| &group.items)
    }

    /// Those that were not accepted.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.all().filter(|listed| listed.acceptance.is_none()).map(|listed| &listed.finding)
    }

    /// How many of this severity were not accepted.
    pub fn count(&self, severity: Severity) -> usize {
        let open = self.groups.iter().filter(|group| group.severity == severity && !group.accepted);
        open.map(|group| group.items.len()).sum()
    }

    /// That of the worst open finding; notes alone leave it good.
    pub fn tone(&self) -> Tone {
        self.groups.first().map(Group::tone).filter(|tone| *tone != Tone::Muted).unwrap_or(Tone::Good)
    }

    /// "1 error, 2 warnings".
    pub fn summary(&self) -> Msg {
        let counts = [
            ("review-count-errors", self.count(Severity::Error)),
            ("review-count-warnings", self.count(Severity::Warning)),
            ("review-count-notes", self.count(Severity::Note)),
            ("review-count-accepted", self.all().count() - self.open().count()),
        ];
        let parts = counts.into_iter().filter(|(_, count)| *count > 0).map(|(id, count)| msg!(id, count = count));
        parts
            .reduce(|first, next| msg!("review-count-and", first = first, next = next))
            .unwrap_or_else(|| msg!("review-no-findings"))
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Caution,
            Severity::Note => Self::Muted,
        }
    }
}

pub fn findings(project: &Project) -> Findings {
    let notes = Notes::of(&project.files);
    let mut found = gather(project);
    found.sort_by(|a, b| place(a).cmp(&place(b)));
    found.dedup();

    let mut by_fingerprint: FxHashMap<Option<&str>, Vec<&Acceptance>> = FxHashMap::default();
    for acceptance in &notes.accepted {
        by_fingerprint.entry(acceptance.fingerprint.as_deref()).or_default().push(acceptance);
    }
    let mut groups: IndexMap<(bool, Severity, &'static str), Vec<Listed>> = IndexMap::new();
    for finding in found {
        let fingerprint = fingerprint(&finding);
        let candidates = [Some(&*fingerprint), None].into_iter().filter_map(|key| by_fingerprint.get(&key)).flatten();
        let acceptance = candidates.copied().find(|entry| entry.covers(&finding, &fingerprint)).cloned();
        let key = (acceptance.is_some(), finding.severity, finding.id);
        groups.entry(key).or_default().push(Listed { finding, fingerprint, acceptance });
    }
    groups.sort_by(|a, _, b, _| (a.0, a.1).cmp(&(b.0, b.1)));
    let group = |((accepted, severity, id), items)| Group { id, severity, accepted, items };
    Findings { groups: groups.into_iter().map(group).collect() }
}

fn place(finding: &Finding) -> impl Ord {
    (&finding.location.file, finding.location.range.start, finding.id)
}

fn gather(project: &Project) -> Vec<Finding> {
    let mut found = project.policy.findings();
    found.extend(Notes::of(&project.files).problems.iter().cloned());
    found.extend(Saved::read(&project.files).problems.iter().cloned());
    let secrets = Secrets::of(project);
    for finding in &mut found {
        let labels = finding.related.iter_mut().map(|(_, label)| label);
        let texts = labels.chain(finding.fix.as_mut().map(|fix| &mut fix.label)).chain([&mut finding.message]);
        texts.for_each(|text| secrets.scrub_message(text));
    }
    found
}

/// The errors of `after` that `before` did not have, accepted or not.
pub fn added_errors(before: &Project, after: &Project) -> Vec<Finding> {
    let errors = |project| {
        let errors = gather(project).into_iter().filter(|finding| finding.severity == Severity::Error);
        errors.map(|finding| (quote(project, &finding), finding)).collect::<Vec<_>>()
    };
    let mut new = errors(after);
    if !new.is_empty() {
        let mut old = errors(before);
        cancel_pairs(&mut old, &mut new, |(_, finding)| fingerprint(finding));
        // An error whose wording followed an edit elsewhere, such as a renamed agent, still points at the same text.
        cancel_pairs(&mut old, &mut new, |(quote, finding)| (finding.id, quote.clone()));
    }
    new.into_iter().map(|(_, finding)| finding).collect()
}

/// The text that a finding points at, or its file's name if it points at none.
fn quote(project: &Project, finding: &Finding) -> String {
    let location = &finding.location;
    let source = project.files.read(&location.file).ok();
    let text = source.as_ref().and_then(|source| source.text.get(location.range.clone()));
    text.filter(|text| !text.is_empty()).unwrap_or(location.file.name()).to_owned()
}

/// Removes from both lists the items that have a partner with the same key in the other.
fn cancel_pairs<T, K: Hash + Eq>(old: &mut Vec<T>, new: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut unmatched: FxHashMap<K, Vec<T>> = FxHashMap::default();
    for item in old.drain(..) {
        unmatched.entry(key(&item)).or_default().push(item);
    }
    new.retain(|item| unmatched.get_mut(&key(item)).and_then(Vec::pop).is_none());
    old.extend(unmatched.into_values().flatten());
}

/// FNV-1a, because projects store the result and the standard hashers may change.
fn fingerprint(finding: &Finding) -> String {
    let mut text = format!("{} {}", finding.id, finding.location.file);
    spell(&finding.message, &mut text);
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

/// Writes out a message's arguments, without the numbers of lines.
fn spell(message: &Msg, text: &mut String) {
    match message {
        Msg::Verbatim(words) => {
            let is_place = |(file, line): &(&str, &str)| file.contains('.') && line.parse::<usize>().is_ok();
            text.push_str(words.rsplit_once(':').filter(is_place).map_or(words, |(file, _)| file));
        }
        Msg::Translated { args, .. } => {
            for (name, arg) in args {
                text.push('\0');
                match arg {
                    Arg::Msg(inner) => spell(inner, text),
                    Arg::Number(_) if ["line", "column", "first", "other"].iter().any(|word| name.contains(word)) => {}
                    Arg::Number(number) => text.push_str(&number.to_string()),
                }
            }
        }
    }
}

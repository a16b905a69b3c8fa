//! The list of findings, worst first.

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui::Ui;

use super::finding::Detail;
use crate::analysis::review::{Findings, Group, Listed};
use crate::text::Lang;
use crate::ui::Cx;
use crate::ui::kit::{self, Icon, Mark, Memo, font};

/// A group, and one of its findings or its heading.
type Line = (usize, Option<usize>);

type Folded = BTreeSet<&'static str>;

/// Equal only to itself, so that a long list is not compared on every frame.
struct Same(Arc<Findings>);

impl PartialEq for Same {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Default)]
pub struct Page {
    search: String,
    /// The kinds of finding that show only their heading, unless something is sought.
    folded: Folded,
    lines: Memo<(Same, String, Lang, Folded), Vec<Line>>,
    /// Its line, and the fingerprint by which it is found again when the list changes.
    selected: (usize, String),
    detail: Detail,
}

impl Page {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let Some(found) = &cx.findings else { return super::whole(ui, |ui| kit::progress(ui, t!("review-working"))) };
        if found.groups.is_empty() {
            let help = t!("review-no-findings-help");
            return super::whole(ui, |ui| kit::empty(ui, Icon::ShieldCheck, &t!("review-no-findings"), &help));
        }
        let [left, right] = super::halves(ui, "review-findings", 0.5);
        let selected = kit::card(ui, "findings", left, |ui| self.list(ui, found));
        kit::card(ui, "finding", right, |ui| {
            if let Some((group, listed)) = selected {
                kit::scroll(&listed.fingerprint).show(ui, |ui| self.detail.show(ui, cx, group, listed));
            }
        });
    }

    fn list<'f>(&mut self, ui: &mut Ui, found: &'f Arc<Findings>) -> Option<(&'f Group, &'f Listed)> {
        let search = |ui: &mut Ui| kit::search(ui, &mut self.search, &t!("review-search-findings"));
        kit::bar(ui, search, |ui| kit::badge(ui, found.tone(), &kit::tr(&found.summary())));
        let key = (Same(found.clone()), self.search.clone(), kit::lang(), self.folded.clone());
        let lines = &*self.lines.get(key, || lines(found, &self.search, &self.folded));
        let at = |line: usize| {
            lines
                .get(line)
                .and_then(|(group, item)| Some((&found.groups[*group], &found.groups[*group].items[(*item)?])))
        };
        let is_selected = |line: &usize| at(*line).is_some_and(|(_, listed)| listed.fingerprint == self.selected.1);
        let kept = [self.selected.0].into_iter().chain(0..lines.len()).find(is_selected);
        // Once a finding is gone, the next one takes its place.
        let nearest = || (self.selected.0..lines.len()).chain((0..lines.len()).rev()).find(|line| at(*line).is_some());
        if lines.is_empty() {
            kit::empty(ui, Icon::SearchX, &t!("review-no-match"), &t!("review-no-match-help"));
            return None;
        }
        let mut selected = kept.or_else(nearest);
        let shown = selected;
        kit::rows(ui, kit::scroll("findings"), lines.len(), |ui, line| {
            let group = &found.groups[lines[line].0];
            let row = match at(line) {
                Some((_, Listed { finding, .. })) => {
                    let place = format!("{}:{}", finding.location.file.name(), finding.location.line);
                    kit::row(kit::tr(&finding.message)).indent(3).trailing(place).selected(Some(line) == shown)
                }
                None => {
                    let mark = mark(group);
                    let count = t!("review-group-count", label = group.label(), count = group.items.len());
                    kit::row(kit::tr(&group.title()))
                        .font(font::bold(13.0))
                        .marked(mark.icon, mark.color())
                        .trailing(count)
                        .folds(lines.get(line + 1).is_some_and(|(_, item)| item.is_some()))
                }
            };
            if !row.clicked(ui) {
                return;
            }
            if at(line).is_some() {
                selected = Some(line);
            } else if !self.search.is_empty() {
                selected = Some(line + 1);
            } else if !self.folded.remove(group.id) {
                self.folded.insert(group.id);
            }
        });
        let selected = selected?;
        let (group, listed) = at(selected)?;
        self.selected = (selected, listed.fingerprint.clone());
        Some((group, listed))
    }
}

pub fn mark(group: &Group) -> Mark {
    if group.accepted { Mark::new(Icon::CheckCheck, group.tone()) } else { group.severity.into() }
}

fn lines(found: &Findings, search: &str, folded: &Folded) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, group) in found.groups.iter().enumerate() {
        let all = kit::matches(group.id, search) || kit::matches(&kit::tr(&group.title()), search);
        let wanted = |Listed { finding, .. }: &Listed| {
            all || kit::matches(&finding.location.to_string(), search)
                || kit::matches(&kit::tr(&finding.message), search)
        };
        let mut items = (0..group.items.len()).filter(|item| wanted(&group.items[*item])).peekable();
        lines.extend(items.peek().map(|_| (index, None)));
        if !search.is_empty() || !folded.contains(group.id) {
            lines.extend(items.map(|item| (index, Some(item))));
        }
    }
    lines
}

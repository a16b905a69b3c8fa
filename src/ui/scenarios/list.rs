//! The left card: the scenarios with their outcomes, their coverage, and the backend's checklist.

use eframe::egui::{Response, Role, Sense, Ui, WidgetInfo, pos2};
use indexmap::IndexMap;

use super::Shown;
use super::entry::{Entry, height, name_rows, short_name, slot};
use super::result::Wish;
use super::work::{Overview, Runner};
use crate::analysis::scenarios::{Checked, Covered, Origin, Outcome};
use crate::model::Tone;
use crate::text::{Lang, Msg};
use crate::ui::kit::{self, Icon, Mark, Memo, button, colors, elided, font, icon_button, paint_from, tr};
use crate::ui::{Cx, Request, send};

const MOST_NOTES: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Scenarios,
    Coverage,
    Backend,
}

enum Line {
    Group { name: Msg, passed: usize, played: usize },
    Scenario(usize),
}

#[derive(Default)]
pub struct List {
    page: Page,
    sought: String,
    only_failing: bool,
    lines: Memo<(Option<u64>, String, bool, Lang), Vec<Line>>,
    name_rows: Memo<(Option<u64>, f32, Lang), usize>,
    /// The shown scenario is to be scrolled into sight.
    pub reveal: bool,
}

impl List {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &Cx,
        overview: &Overview,
        shown: &Shown,
        runner: &mut Runner,
    ) -> Option<Wish> {
        let mut pages =
            vec![(Page::Scenarios, t!("scenarios-page-list")), (Page::Coverage, t!("scenarios-page-coverage"))];
        if !overview.checklist.is_empty() {
            pages.push((Page::Backend, t!("scenarios-page-backend")));
        } else if self.page == Page::Backend {
            self.page = Page::Scenarios;
        }
        kit::tabs(ui, &mut self.page, pages);
        if runner.is_stopped() {
            if button(t!("scenarios-run-all")).icon(Icon::Play).clicked(ui) {
                runner.resume();
            }
            return None;
        }
        if runner.is_slow(ui) {
            let stop = |ui: &mut Ui| button(t!("scenarios-stop")).small().clicked(ui);
            if kit::bar(ui, |ui| kit::progress(ui, t!("scenarios-running")), stop).1 {
                runner.stop(cx);
            }
        }
        match self.page {
            Page::Scenarios => return self.scenarios(ui, overview, shown),
            Page::Coverage => coverage(ui, overview),
            Page::Backend => checklist(ui, &overview.checklist),
        }
        None
    }

    fn scenarios(&mut self, ui: &mut Ui, overview: &Overview, shown: &Shown) -> Option<Wish> {
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let new = icon_button(Icon::Plus, t!("scenarios-new")).clicked(ui);
            let filter = icon_button(Icon::ListFilter, t!("scenarios-only-failing"));
            self.only_failing ^= filter.selected(self.only_failing).clicked(ui);
            new.then_some(Wish::New)
        };
        let (_, mut wish) = kit::bar(ui, |ui| kit::search(ui, &mut self.sought, &t!("scenarios-find")), buttons);
        wish = notes(ui, overview).or(wish);

        let results = &overview.found.results;
        let key = (overview.revision, self.sought.clone(), self.only_failing, kit::lang());
        let lines = &*self.lines.get(key, || lines(results, &self.sought, self.only_failing));
        if lines.is_empty() && overview.revision.is_some() {
            let help = if results.is_empty() { t!("scenarios-none-help") } else { t!("scenarios-none-fit") };
            kit::empty(ui, Icon::ListChecks, &t!("scenarios-none"), &help);
        }
        let is_shown = |line: &Line| matches!(line, Line::Scenario(index) if shown.is(&results[*index].case));
        let sought = self.reveal.then(|| lines.iter().position(is_shown)).flatten();
        self.reveal &= sought.is_none();
        ui.spacing_mut().item_spacing.y = 0.0;
        let name_rows = *self.name_rows.get((overview.revision, ui.available_width(), kit::lang()), || {
            name_rows(ui, results.iter().map(short_name))
        });
        let height = height(name_rows);
        let mut area = kit::scroll("scenarios");
        if let Some(at) = sought {
            area = area.vertical_scroll_offset((at as f32 * height - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, height, lines.len(), |ui, range| {
            for (at, line) in range.clone().zip(&lines[range]) {
                let sense = if matches!(line, Line::Scenario(_)) { Sense::click() } else { Sense::hover() };
                let response = slot(ui, at, height, sense);
                match line {
                    Line::Group { name, passed, played } => {
                        group(ui, &response, &tr(name), &format!("{passed}/{played}"))
                    }
                    Line::Scenario(index)
                        if Entry::of(&results[*index]).show(ui, &response, is_shown(line), name_rows) =>
                    {
                        wish = Some(Wish::Select(results[*index].case.clone()));
                    }
                    Line::Scenario(_) => {}
                }
            }
        });
        wish
    }
}

/// What is wrong with the project's file.
fn notes(ui: &mut Ui, overview: &Overview) -> Option<Wish> {
    for problem in overview.found.problems.iter().take(MOST_NOTES) {
        kit::banner(ui, Tone::Bad, |ui| {
            kit::paragraph(ui, kit::small(tr(&problem.message)).color(colors().text));
            kit::location(ui, &problem.location);
        });
    }
    let idle = overview.found.idle_waivers.first()?;
    kit::banner(ui, Tone::Caution, |ui| {
        kit::paragraph(ui, kit::small(t!("scenario-idle-waiver", id = &idle.id)).color(colors().text));
        button(t!("scenarios-unwaive")).small().clicked(ui).then(|| Wish::Unmark(idle.id.clone()))
    })
}

/// The saved scenarios, then the built-in ones agent by agent.
fn lines(results: &[Checked], sought: &str, only_failing: bool) -> Vec<Line> {
    let mut groups: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (index, Checked { case, .. }) in results.iter().enumerate() {
        let subject = &case.scenario.subject;
        let is_own = matches!(case.origin, Origin::Saved | Origin::Lost);
        groups.entry((!is_own).then_some((&subject.via, &subject.parent, subject.name()))).or_default().push(index);
    }
    let mut lines = Vec::new();
    for (key, mut members) in groups {
        let name = key.map_or(msg!("scenarios-group-saved"), |_| results[members[0]].case.scenario.subject.label());
        let outcomes = || members.iter().map(|index| results[*index].outcome);
        let passed = outcomes().filter(|outcome| *outcome == Outcome::Pass).count();
        let played = passed + outcomes().filter(|outcome| outcome.falls_short()).count();
        let whole = sought.is_empty() || kit::matches(&tr(&name), sought);
        members.retain(|index| {
            let Checked { case, outcome, .. } = &results[*index];
            (!only_failing || outcome.falls_short()) && (whole || kit::matches(&tr(&case.scenario.name), sought))
        });
        if !members.is_empty() {
            lines.push(Line::Group { name, passed, played });
            lines.extend(members.into_iter().map(Line::Scenario));
        }
    }
    lines
}

fn group(ui: &Ui, response: &Response, name: &str, count: &str) {
    let rect = response.rect;
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {count}")));
    let (count, y) = (elided(ui, count, font::SMALL, rect.width()), rect.bottom() - 14.0);
    let right = rect.right() - 6.0 - count.size().x;
    paint_from(ui, pos2(right, y), count, colors().muted);
    paint_from(
        ui,
        pos2(rect.left() + 6.0, y),
        elided(ui, name, font::bold(12.0), right - rect.left() - 14.0),
        colors().muted,
    );
}

fn coverage(ui: &mut Ui, overview: &Overview) {
    if overview.coverage.rules.is_empty() && overview.coverage.hooks.is_empty() {
        return kit::note(ui, Tone::Muted, t!("scenarios-coverage-nothing"));
    }
    kit::paragraph(ui, kit::strong(tr(&overview.coverage.summary())));
    let gaps: Vec<&Covered> = overview.coverage.gaps().collect();
    if gaps.is_empty() {
        return kit::note(ui, Tone::Good, t!("scenarios-coverage-full"));
    }
    kit::paragraph(ui, kit::small(t!("scenarios-coverage-help")));
    let hooks = overview.coverage.hooks.iter().filter(|hook| !hook.reached).count();
    let name_rows = name_rows(ui, gaps.iter().map(|gap| gap.name.clone()));
    ui.spacing_mut().item_spacing.y = 0.0;
    kit::scroll("coverage").show_rows(ui, height(name_rows), gaps.len(), |ui, range| {
        for index in range {
            let Covered { name, location, .. } = gaps[index];
            let mark = Mark::new(if index < hooks { Icon::Webhook } else { Icon::CircleDashed }, Tone::Muted);
            let (name, second) = (kit::masked(name), location.to_string());
            let entry = Entry { spoken: format!("{name} {second}"), name, second, mark, is_adopted: false };
            let response = slot(ui, index, height(name_rows), Sense::click());
            if entry.show(ui, &response, false, name_rows) {
                send(ui, Request::Reveal(location.clone()));
            }
        }
    });
}

fn checklist(ui: &mut Ui, items: &[Msg]) {
    kit::paragraph(ui, kit::strong(t!("scenarios-checklist")));
    kit::scroll("checklist").show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 10.0;
        for item in items {
            kit::marked(ui, Mark::new(Icon::Server, Tone::Muted), |ui| kit::paragraph(ui, tr(item)));
        }
    });
}

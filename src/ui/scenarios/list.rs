//! The left card: the scenarios with their outcomes, their coverage, and the backend's checklist.

use std::sync::Arc;

use eframe::egui::{Response, Role, Sense, Ui, WidgetInfo, pos2};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::entry::{Entry, height, name_rows, short_name, slot};
use super::result::Wish;
use super::work::{Overview, Runner};
use super::{Place, Shown, coverage};
use crate::analysis::scenarios::{Coverage, Origin, Outcome, Verification};
use crate::model::{Cancel, Tone};
use crate::text::{Lang, Msg};
use crate::ui::Cx;
use crate::ui::kit::{self, Derived, Icon, Mark, Memo, button, colors, elided, font, icon_button, paint_from, tr};

const MOST_NOTES: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Scenarios,
    Coverage,
    Backend,
}

enum Line {
    Group(Box<Heading>),
    Scenario(Place),
}

struct Heading {
    name: Msg,
    passed: usize,
    played: usize,
}

/// The revision of the results, the search, whether only failures are listed, and the language.
type Filter = (Option<u64>, String, bool, Lang);

#[derive(Default)]
pub struct List {
    page: Page,
    sought: String,
    only_failing: bool,
    lines: Derived<Filter, (Vec<Line>, Arc<Overview>)>,
    coverage: Derived<u64, Coverage>,
    name_rows: Memo<(Option<u64>, f32, Lang), usize>,
    /// The shown scenario is to be scrolled into sight.
    pub reveal: bool,
}

impl List {
    /// Lists every scenario again, and scrolls to the one shown.
    pub fn unfilter(&mut self) {
        (self.page, self.sought, self.only_failing, self.reveal) = (Page::Scenarios, String::new(), false, true);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &Cx,
        overview: &Arc<Overview>,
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
            Page::Coverage => coverage::show(ui, cx, &mut self.coverage),
            Page::Backend => checklist(ui, &overview.checklist),
        }
        None
    }

    fn scenarios(&mut self, ui: &mut Ui, overview: &Arc<Overview>, shown: &Shown) -> Option<Wish> {
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let new = icon_button(Icon::Plus, t!("scenarios-new")).clicked(ui);
            let filter = icon_button(Icon::ListFilter, t!("scenarios-only-failing"));
            self.only_failing ^= filter.selected(self.only_failing).clicked(ui);
            new.then_some(Wish::New)
        };
        let (_, mut wish) = kit::bar(ui, |ui| kit::search(ui, &mut self.sought, &t!("scenarios-find")), buttons);
        wish = notes(ui, overview).or(wish);

        let key = (overview.revision, self.sought.clone(), self.only_failing, kit::lang());
        let arrange = || {
            let (overview, (_, sought, only_failing, lang)) = (overview.clone(), key.clone());
            move |_: &Cancel| (lines(&overview.found, &sought, only_failing, lang), overview)
        };
        self.lines.get(ui, key.clone(), arrange);
        let Some((lines, overview)) = self.lines.newest() else { return wish };
        let families = &overview.found.families;
        if lines.is_empty() && overview.revision.is_some() {
            let help = if families.is_empty() { t!("scenarios-none-help") } else { t!("scenarios-none-fit") };
            kit::empty(ui, Icon::ListChecks, &t!("scenarios-none"), &help);
        }
        let place = shown.place(&overview.found);
        let is_shown = |line: &Line| matches!(line, Line::Scenario(own) if Some(*own) == place);
        let can_reveal = self.reveal && self.lines.current(&key).is_some();
        let sought = can_reveal.then(|| lines.iter().position(is_shown)).flatten();
        self.reveal &= sought.is_none();
        ui.spacing_mut().item_spacing.y = 0.0;
        let name_rows = *self.name_rows.get((overview.revision, ui.available_width(), kit::lang()), || {
            name_rows(ui, families.iter().flat_map(|family| family.members()).map(|checked| short_name(&checked)))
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
                    Line::Group(heading) => {
                        group(ui, &response, &tr(&heading.name), &format!("{}/{}", heading.passed, heading.played));
                    }
                    Line::Scenario((family, member)) => {
                        let checked = families[*family].member(*member);
                        if Entry::of(&checked).show(ui, &response, is_shown(line), name_rows) {
                            wish = Some(Wish::Select(checked.case));
                        }
                    }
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
fn lines(found: &Verification, sought: &str, only_failing: bool, lang: Lang) -> Vec<Line> {
    let mut groups: IndexMap<_, Vec<_>, FxBuildHasher> = IndexMap::default();
    for (index, family) in found.families.iter().enumerate() {
        let (case, subject) = (&family.first.case, &family.first.case.scenario.subject);
        let is_own = matches!(case.origin, Origin::Saved | Origin::Lost);
        let key = (!is_own).then_some((&subject.via, &subject.parent, subject.name()));
        groups.entry(key).or_default().push((index, family));
    }
    let mut lines = Vec::new();
    for (key, families) in groups {
        let name = key.map_or(msg!("scenarios-group-saved"), |_| families[0].1.first.case.scenario.subject.label());
        let count = |counts: fn(Outcome) -> bool| -> usize {
            families.iter().filter(|(_, family)| counts(family.first.outcome)).map(|(_, family)| family.size()).sum()
        };
        let passed = count(|outcome| outcome == Outcome::Pass);
        let whole = sought.is_empty() || kit::matches(&name.text(lang), sought);
        let start = lines.len();
        lines.push(Line::Group(Box::new(Heading { name, passed, played: passed + count(Outcome::falls_short) })));
        for (index, family) in families.iter().filter(|(_, it)| !only_failing || it.first.outcome.falls_short()) {
            let fits = |member: &usize| whole || kit::matches(&family.member(*member).as_ref().name.text(lang), sought);
            lines.extend((0..family.size()).filter(fits).map(|member| Line::Scenario((*index, member))));
        }
        lines.truncate(if lines.len() == start + 1 { start } else { lines.len() });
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

fn checklist(ui: &mut Ui, items: &[Msg]) {
    kit::paragraph(ui, kit::strong(t!("scenarios-checklist")));
    kit::scroll("checklist").show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 10.0;
        for item in items {
            kit::marked(ui, Mark::new(Icon::Server, Tone::Muted), |ui| kit::paragraph(ui, tr(item)));
        }
    });
}

//! What each agent can do, and by which route.

use eframe::egui::Ui;

use super::grid::{self, Headings, Place, Table};
use super::own_tools::OwnTools;
use crate::analysis::review::{Capabilities, Reach, capabilities};
use crate::model::{Access, Cancel, Capability, Subject, Tone};
use crate::text::visible;
use crate::ui::Cx;
use crate::ui::kit::{self, Derived, Icon, Mark, Memo};

#[derive(Default)]
pub struct Page {
    /// With the revision that they were made from.
    capabilities: Derived<u64, (u64, Capabilities)>,
    search: String,
    only_flagged: bool,
    shown: Memo<(u64, String, bool), Vec<usize>>,
    selected: Option<(Subject, usize)>,
    shows_tools: bool,
    own_tools: OwnTools,
}

struct Shown<'a>(&'a [Reach], &'a [usize]);

impl Shown<'_> {
    fn agent(&self, row: usize) -> &Reach {
        &self.0[self.1[row]]
    }
}

impl Table for Shown<'_> {
    fn size(&self) -> Place {
        [self.1.len(), Capability::ALL.len()]
    }

    fn row(&self, row: usize) -> &str {
        &self.agent(row).name
    }

    fn column(&self, column: usize) -> String {
        kit::tr(&Capability::ALL[column].label())
    }

    fn cell(&self, [row, column]: Place) -> Access {
        self.agent(row).access(Capability::ALL[column])
    }

    fn flag(&self, row: usize) -> Option<Mark> {
        flag(self.agent(row))
    }

    fn is_indirect(&self, [row, column]: Place) -> bool {
        self.agent(row).route(Capability::ALL[column]).is_some_and(|route| !route.hops.is_empty())
    }
}

fn flag(agent: &Reach) -> Option<Mark> {
    let (tone, _) = agent.exposure().filter(|(tone, _)| *tone != Tone::Muted)?;
    Some(tone.into())
}

impl Page {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let prepare = || {
            let (revision, project) = (cx.revision, cx.project.clone());
            move |cancel: &Cancel| (revision, capabilities(&project, cancel))
        };
        let Some((revision, all)) = self.capabilities.get(ui, cx.revision, prepare) else {
            return super::whole(ui, |ui| kit::progress(ui, t!("review-working")));
        };
        let [left, right] = super::halves(ui, "review-capabilities", 0.64);
        let agent = kit::card(ui, "capabilities", left, |ui| {
            let flagged = kit::button(t!("review-only-flagged")).icon(Icon::OctagonAlert).selected(self.only_flagged);
            let search = |ui: &mut Ui| kit::search(ui, &mut self.search, &t!("review-search-agents"));
            self.only_flagged ^= kit::bar(ui, search, |ui| flagged.clicked(ui)).1;
            ui.horizontal_wrapped(|ui| {
                grid::legend(ui);
                kit::pill(ui, &t!("page-indirect"), Tone::Muted, Some(Icon::CornerDownRight));
            });
            let rows = &*self.shown.get((*revision, self.search.clone(), self.only_flagged), || {
                let wanted = |agent: &Reach| {
                    kit::matches(&agent.name, &self.search) && (!self.only_flagged || flag(agent).is_some())
                };
                (0..all.agents.len()).filter(|row| wanted(&all.agents[*row])).collect()
            });
            if rows.is_empty() {
                kit::empty(ui, Icon::SearchX, &t!("review-no-match"), &t!("review-no-match-help"));
                return None;
            }
            let shown = Shown(&all.agents, rows);
            let selected = self.selected.as_ref().and_then(|(subject, column)| {
                Some([(0..rows.len()).position(|row| shown.agent(row).subject == *subject)?, *column])
            });
            let picked = grid::show(ui, &t!("page-capabilities"), &shown, Headings::Level, selected);
            if let Some([row, column]) = picked {
                (self.selected, self.shows_tools) = (Some((shown.agent(row).subject.clone(), column)), false);
            }
            let place = picked.or(selected);
            Some((&all.agents[rows[place.map_or(0, |[row, _]| row)]], place.map(|[_, column]| Capability::ALL[column])))
        });
        kit::card(ui, "routes", right, |ui| {
            kit::tabs(ui, &mut self.shows_tools, [(false, t!("review-routes")), (true, t!("review-own-tools"))]);
            kit::rule(ui);
            match agent {
                _ if self.shows_tools => self.own_tools.show(ui, cx, &all.own_tools),
                Some((agent, first)) => drop(kit::scroll("routes").show(ui, |ui| routes(ui, agent, first))),
                None => {}
            }
        });
    }
}

fn routes(ui: &mut Ui, agent: &Reach, first: Option<Capability>) {
    kit::paragraph(ui, kit::title(visible(&agent.name)));
    if let Some((tone, text)) = agent.exposure() {
        kit::banner(ui, tone, |ui| {
            kit::paragraph(ui, kit::strong(kit::tr(&text)));
            kit::paragraph(ui, kit::small(t!("exposure-why")));
        });
    }
    let route = |ui: &mut Ui, capability: Capability| {
        let access = agent.access(capability);
        kit::marked(ui, Mark::new(Mark::from(access).icon, access.cell_tone()), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(kit::strong(kit::tr(&capability.label())));
                ui.label(kit::small(kit::tr(&access.label())));
            });
            if let Some(route) = agent.route(capability) {
                kit::paragraph(ui, kit::code(visible(&kit::tr(&route.describe()))).size(11.5));
            }
        });
    };
    if let Some(capability) = first {
        kit::well(ui, |ui| route(ui, capability));
    }
    for capability in Capability::ALL.into_iter().filter(|capability| Some(*capability) != first) {
        ui.add_space(2.0);
        route(ui, capability);
    }
}

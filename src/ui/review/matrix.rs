//! Agents × tools, and the reason for one cell.

use std::sync::Arc;

use eframe::egui::Ui;

use super::grid::{self, Headings, Place, Table};
use crate::analysis::review::{Filter, Matrix, Order, Selection, describe_call, session_name};
use crate::model::{Access, Call, Cancel, Run, Step, Subject, Tone, Verdict};
use crate::text::visible;
use crate::ui::kit::{self, Derived, Icon, Memo};
use crate::ui::request::{self, Request, send};
use crate::ui::{Command, Cx, Tab};

const STEPS: usize = 40;
const EXAMPLES: usize = 6;

#[derive(Default)]
pub struct Page {
    /// With the revision that it was made from.
    matrix: Derived<u64, (u64, Matrix)>,
    filter: Filter,
    selection: Memo<(u64, Filter), Selection>,
    cell: Option<(Subject, Arc<str>)>,
    reason: Memo<(u64, Subject, Arc<str>), Reason>,
}

struct Shown<'a>(&'a Matrix, &'a Selection);

impl Table for Shown<'_> {
    fn size(&self) -> Place {
        [self.1.rows.len(), self.1.tools.len()]
    }

    fn row(&self, row: usize) -> &str {
        &self.0.rows[self.1.rows[row]].name
    }

    fn column(&self, column: usize) -> String {
        self.0.tools[self.1.tools[column]].to_string()
    }

    fn cell(&self, [row, column]: Place) -> Access {
        self.0.rows[self.1.rows[row]].cells.get(self.1.tools[column])
    }
}

impl Page {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let prepare = || {
            let (revision, policy) = (cx.revision, cx.project.policy.clone());
            move |cancel: &Cancel| (revision, Matrix::of(&*policy, cancel))
        };
        let Some((revision, matrix)) = self.matrix.get(ui, cx.revision, prepare) else {
            return super::whole(ui, |ui| kit::progress(ui, t!("review-working")));
        };
        let [left, right] = super::halves(ui, "review-matrix", 0.72);
        kit::card(ui, "matrix", left, |ui| {
            let copy = controls(ui, &mut self.filter);
            let selection = &*self
                .selection
                .get((*revision, self.filter.clone()), || matrix.held_first(matrix.select(&self.filter)));
            let (agents, tools) = (selection.rows.len(), selection.tools.len());
            if copy {
                ui.copy_text(matrix.csv(selection, kit::lang()));
                request::toast(ui, Tone::Good, msg!("review-copied"));
            }
            ui.horizontal_wrapped(|ui| {
                grid::legend(ui);
                ui.label(kit::small(t!("review-matrix-size", agents = agents, tools = tools)));
            });
            if agents == 0 || tools == 0 {
                let help = if self.filter == Filter::default() {
                    t!("review-matrix-empty")
                } else {
                    t!("review-no-match-help")
                };
                return kit::empty(ui, Icon::SearchX, &t!("review-no-match"), &help);
            }
            let selected = self.cell.as_ref().and_then(|(subject, tool)| {
                let row = selection.rows.iter().position(|row| matrix.rows[*row].subject == *subject)?;
                Some([row, selection.tools.iter().position(|index| matrix.tools[*index] == *tool)?])
            });
            let picked = grid::show(ui, &t!("page-matrix"), &Shown(matrix, selection), Headings::Slanted, selected);
            if let Some([row, column]) = picked {
                self.cell = Some((
                    matrix.rows[selection.rows[row]].subject.clone(),
                    matrix.tools[selection.tools[column]].clone(),
                ));
            }
        });
        kit::card(ui, "reason", right, |ui| match &self.cell {
            Some((subject, tool)) => {
                let reason =
                    self.reason.get((cx.revision, subject.clone(), tool.clone()), || Reason::of(cx, subject, tool));
                reason.show(ui, subject, tool);
            }
            None => kit::empty(ui, Icon::MousePointerClick, &t!("review-pick-cell"), &t!("review-pick-cell-help")),
        });
    }
}

/// Returns whether the matrix is to be copied.
fn controls(ui: &mut Ui, filter: &mut Filter) -> bool {
    let only = |only: Option<Access>| only.map_or_else(|| t!("review-any-access"), |access| kit::tr(&access.label()));
    let kinds: Vec<Option<Access>> = [None].into_iter().chain(Access::ALL.map(Some)).collect();
    let orders = [Order::Tree, Order::Name, Order::Widest];
    let order = |order: Order| t!(["review-order-tree", "review-order-name", "review-order-widest"][order as usize]);
    let right = |ui: &mut Ui| {
        let copy = kit::button(t!("review-copy-csv")).icon(Icon::Copy).clicked(ui);
        if let Some(picked) = kit::choice(ui, &t!("review-sort"), &order(filter.order), orders.map(order)) {
            filter.order = orders[picked];
        }
        if let Some(picked) = kit::choice(ui, &t!("review-filter"), &only(filter.only), kinds.iter().copied().map(only))
        {
            filter.only = kinds[picked];
        }
        copy
    };
    kit::bar(ui, |ui| kit::search(ui, &mut filter.search, &t!("review-search-matrix")), right).1
}

struct Reason {
    access: Access,
    steps: Vec<Step>,
    examples: Vec<(Call, Verdict)>,
}

impl Reason {
    fn of(cx: &Cx, subject: &Subject, tool: &str) -> Self {
        let policy = &cx.project.policy;
        let mut inputs = policy.example_inputs(tool);
        inputs.truncate(EXAMPLES / 2);
        inputs.extend(policy.freest_inputs(subject, tool).into_iter().take(EXAMPLES / 2));
        let access = policy.tools(subject).access(tool);
        inputs.resize(if access == Access::Blocked { 1 } else { inputs.len().max(1) }, serde_json::Value::Null);
        let example = |input| {
            let call = Call::new(tool, input);
            let verdict = policy.decide(subject, &call, &Run::files_only());
            (call, verdict)
        };
        let distinct: indexmap::IndexSet<_> = inputs.into_iter().collect();
        Self { access, steps: policy.why(subject, tool), examples: distinct.into_iter().map(example).collect() }
    }

    fn show(&self, ui: &mut Ui, subject: &Subject, tool: &Arc<str>) {
        kit::line(ui, kit::title(visible(tool)));
        kit::paragraph(ui, kit::muted(visible(&session_name(subject))));
        kit::badge(ui, self.access, &kit::tr(&self.access.label()));
        ui.horizontal_wrapped(|ui| {
            if kit::button(t!("review-open-layers")).icon(Icon::Layers).clicked(ui) {
                send(ui, Request::Select(subject.clone()));
                send(ui, Request::SelectTool(Some(tool.clone())));
                request::command(ui, Command::Show(Tab::Layers));
            }
            if let Some((call, ..)) = self.examples.first()
                && kit::button(t!("review-try")).icon(Icon::Play).clicked(ui)
            {
                send(ui, Request::Try(subject.clone(), call.clone()));
            }
        });
        kit::rule(ui);
        kit::scroll("reason").show(ui, |ui| {
            self.steps.iter().take(STEPS).for_each(|step| kit::step(ui, step));
            if self.steps.len() > STEPS {
                ui.label(kit::small(t!("change-more-examples", count = self.steps.len() - STEPS)));
            }
            ui.add_space(kit::GAP);
            ui.label(kit::caption(t!("review-examples")));
            for (call, verdict) in &self.examples {
                kit::paragraph(ui, kit::code(visible(&kit::tr(&describe_call(call)))));
                kit::verdict(ui, verdict);
            }
        });
    }
}

//! The Delegation view: who can spawn or message whom.

mod canvas;
mod details;
mod route;

use eframe::egui::{Color32, Context, Ui};

use super::kit::{self, Axis, Derived, Icon, Memo};
use super::request::{self, Request};
use super::{Command, Cx, Tab};
use crate::analysis::graph::{Edge, Graph};
use crate::model::{Cancel, LinkKind, Tone};

const KINDS: [LinkKind; 2] = [LinkKind::Spawn, LinkKind::Message];
const DETAILS_WIDTH: f32 = 280.0;

#[derive(Default)]
pub struct View {
    /// With the revision that it was made for.
    graph: Derived<u64, (u64, Graph)>,
    /// By kind of link.
    hidden: [bool; 2],
    focus: Memo<(u64, Option<usize>, [bool; 2]), Focus>,
    /// The agent that was last scrolled into sight.
    sought: Option<String>,
}

/// What follows from the graph and the selected agent.
struct Focus {
    counts: [usize; 2],
    drawn: canvas::Drawn,
    lines: Vec<details::Line>,
}

fn kind_id(kind: LinkKind) -> &'static str {
    ["spawn", "message"][kind as usize]
}

fn kind_icon(kind: LinkKind) -> Icon {
    [Icon::GitFork, Icon::MessageSquare][kind as usize]
}

fn color(graph: &Graph, edge: Edge) -> Color32 {
    match edge.kind {
        LinkKind::Spawn if graph.closes_cycle(edge) => kit::colors().caution.text,
        LinkKind::Spawn => kit::colors().accent.text,
        LinkKind::Message => kit::colors().good.text,
    }
}

fn describe(graph: &Graph, edge: Edge) -> String {
    let [from, to] = [edge.from, edge.to].map(|end| &graph.agents[end].name);
    let id = if edge.from == edge.to { "itself" } else { kind_id(edge.kind) };
    kit::tr(&msg!(format!("delegation-edge-{id}"), from = from, to = to))
}

/// Shows the session that a link reaches in the Layers view.
fn pick(ctx: &Context, graph: &Graph, edge: Edge) {
    request::send(ctx, Request::Select(graph.reached(edge)));
    request::command(ctx, Command::Show(Tab::Layers));
}

impl View {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        let whole = ui.available_rect_before_wrap();
        let made = self.graph.get(ui, cx.revision, || {
            let (policy, revision) = (cx.project.policy.clone(), cx.revision);
            move |_: &Cancel| (revision, Graph::of(&*policy))
        });
        let Some((revision, graph)) = made else {
            return kit::card(ui, "graph", whole, |ui| kit::progress(ui, t!("delegation-working")));
        };
        if graph.agents.is_empty() {
            let (heading, help) = (t!("delegation-empty"), t!("delegation-empty.help"));
            return kit::card(ui, "graph", whole, |ui| kit::empty(ui, Icon::Network, &heading, &help));
        }
        let (selected, hidden) = (graph.find(cx.subject.name()), self.hidden);
        let focus = self.focus.get((*revision, selected, hidden), || {
            let counts = KINDS.map(|kind| graph.count(kind));
            let lines = selected.map(|agent| details::lines(graph, agent)).unwrap_or_default();
            Focus { drawn: canvas::Drawn::of(graph, selected, counts, hidden), counts, lines }
        });
        let seek = self.sought.replace(cx.subject.name().to_owned()).as_deref() != Some(cx.subject.name());
        let share = 1.0 - (DETAILS_WIDTH / whole.width()).min(0.4);
        let [left, right] = kit::split(ui, "delegation", whole, Axis::X, share);
        let lit = kit::card(ui, "details", right, |ui| details::show(ui, graph, selected?, &focus.lines));
        kit::card(ui, "graph", left, |ui| {
            heading(ui, graph, focus.counts, &mut self.hidden);
            let pairs = graph.agents.len() * (graph.agents.len() - 1);
            let hint = match focus.drawn.is_partial {
                true if focus.counts[LinkKind::Message as usize] == pairs => t!("delegation-all-message"),
                true => t!("delegation-partial"),
                false if focus.counts == [0, 0] => t!("delegation-no-links"),
                false => t!("delegation-hint"),
            };
            kit::note(ui, Tone::Muted, hint);
            canvas::Canvas { graph, drawn: &focus.drawn, selected, lit, seek }.show(ui);
        });
    }
}

fn heading(ui: &mut Ui, graph: &Graph, counts: [usize; 2], hidden: &mut [bool; 2]) {
    let summary = |ui: &mut Ui| {
        kit::line(ui, kit::title(t!("delegation-title")));
        if !graph.cycles.is_empty() {
            kit::badge(
                ui,
                kit::Mark::new(Icon::RefreshCw, Tone::Caution),
                &t!("delegation-cycles", count = graph.cycles.len()),
            );
        }
    };
    let filters = |ui: &mut Ui| {
        for kind in KINDS.into_iter().rev() {
            let label = kit::tr(&msg!(format!("delegation-show-{}", kind_id(kind)), count = counts[kind as usize]));
            let hidden = &mut hidden[kind as usize];
            *hidden ^= kit::button(label).small().selected(!*hidden).enabled(counts[kind as usize] > 0).clicked(ui);
            route::sample(ui, kind, color(graph, Edge { kind, from: 0, to: 0 }));
        }
    };
    kit::bar(ui, summary, filters);
}

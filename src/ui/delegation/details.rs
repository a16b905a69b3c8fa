//! Every link of the selected agent, as a list.

use eframe::egui::{Align, Layout, Ui, vec2};

use super::{KINDS, color, describe, kind_icon, kind_id, pick};
use crate::analysis::graph::{Edge, Graph};
use crate::model::Tone;
use crate::text::Msg;
use crate::ui::kit::{self, Icon, Mark};
use crate::ui::request::{Request, send};

pub enum Line {
    Heading(Msg),
    Link(Edge),
}

pub fn lines(graph: &Graph, agent: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for kind in KINDS {
        let outgoing: Vec<Edge> = graph.from(kind, agent).collect();
        let incoming = graph.to(kind, agent).filter(|edge| edge.from != agent).collect();
        for (direction, edges) in
            [("to", outgoing), ("from", incoming)].into_iter().filter(|(_, edges)| !edges.is_empty())
        {
            lines.push(Line::Heading(msg!(format!("delegation-{}-{direction}", kind_id(kind)), count = edges.len())));
            lines.extend(edges.into_iter().map(Line::Link));
        }
    }
    lines
}

/// Returns the link that is pointed at or has the keyboard.
pub fn show(ui: &mut Ui, graph: &Graph, selected: usize, lines: &[Line]) -> Option<Edge> {
    let agent = &graph.agents[selected];
    let depth = |ui: &mut Ui| kit::pill(ui, &t!("delegation-depth", depth = agent.depth), Tone::Muted, None);
    let names = graph.agents.iter().map(|agent| agent.name.clone());
    if let (Some(picked), _) = kit::bar(ui, |ui| kit::choice(ui, &t!("delegation-choose"), &agent.name, names), depth) {
        send(ui, Request::Select(graph.agents[picked].subject.clone()));
    }
    if let Some(cycle) = agent.cycle {
        let others =
            graph.cycles[cycle].iter().filter(|member| **member != selected).map(|member| &graph.agents[*member].name);
        let text = t!("delegation-cycle-with", others = Msg::names(others));
        kit::banner(ui, Mark::new(Icon::RefreshCw, Tone::Caution), |ui| kit::paragraph(ui, text));
    }
    if lines.is_empty() {
        kit::empty(ui, Icon::Unlink, &t!("delegation-alone"), &t!("delegation-alone.help"));
        return None;
    }
    let mut lit = None;
    kit::rows(ui, kit::scroll("links"), lines.len(), |ui, index| match &lines[index] {
        Line::Heading(text) => {
            let size = vec2(ui.available_width(), kit::ROW);
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
                kit::line(ui, kit::caption(kit::tr(text)));
            });
        }
        Line::Link(edge) => {
            let trailing = match graph.closes_cycle(*edge) {
                true => t!("delegation-cycle"),
                false => String::new(),
            };
            let other = &graph.agents[if edge.from == selected { edge.to } else { edge.from }].name;
            let text = if edge.from == edge.to { t!("delegation-itself") } else { other.to_string() };
            let row = kit::row(text).named(describe(graph, *edge)).marked(kind_icon(edge.kind), color(graph, *edge));
            let response = row.trailing(trailing).show(ui);
            if response.hovered() || response.has_focus() {
                lit = Some(*edge);
            }
            if response.clicked() {
                pick(ui, graph, *edge);
            }
        }
    });
    lit
}

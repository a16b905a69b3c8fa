//! The drawing: a box for each agent, and a curve for each link. Only what is in sight is made.

use eframe::egui::{
    Align, CursorIcon, Pos2, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2,
    vec2,
};
use indexmap::IndexSet;

use super::route::Route;
use super::{KINDS, color, describe, pick};
use crate::analysis::graph::{Edge, Graph};
use crate::model::LinkKind;
use crate::ui::kit::{self, Icon, colors, font};
use crate::ui::request::{Request, send};

const BOX_HEIGHT: f32 = 34.0;
const BOX_WIDTHS: std::ops::RangeInclusive<f32> = 104.0..=260.0;
const ROW: f32 = 48.0;
const COLUMN_GAP: f32 = 72.0;
const HEADER: f32 = 28.0;
/// How near the pointer must come to a link.
const REACH: f32 = 6.0;
/// Past these counts, by kind, only the selected agent's links and the shortest ways are drawn.
const MOST_DRAWN: [usize; 2] = [80, 8];
/// The most links of the selected agent that are drawn, by kind and direction.
const MOST_OF_ONE: [usize; 2] = [16, 4];

/// The links that are few enough to be read.
pub struct Drawn {
    edges: IndexSet<Edge>,
    pub is_partial: bool,
    /// Messages are shown as a mark on each agent that the selected one reaches.
    marks_messages: bool,
}

impl Drawn {
    pub fn of(graph: &Graph, selected: Option<usize>, counts: [usize; 2], hidden: [bool; 2]) -> Self {
        let (mut edges, mut wanted) = (IndexSet::new(), 0);
        for kind in KINDS.into_iter().filter(|kind| !hidden[*kind as usize]) {
            wanted += counts[kind as usize];
            if counts[kind as usize] <= MOST_DRAWN[kind as usize] {
                edges.extend((0..graph.agents.len()).flat_map(|agent| graph.from(kind, agent)));
                continue;
            }
            let mut own: Vec<Vec<Edge>> = selected.iter().map(|agent| graph.from(kind, *agent).collect()).collect();
            if kind == LinkKind::Spawn {
                edges.extend(
                    graph.agents.iter().zip(0..).filter_map(|(agent, to)| Some(Edge { kind, from: agent.parent?, to })),
                );
                own.extend(selected.map(|agent| graph.to(kind, agent).collect()));
            }
            edges.extend(own.into_iter().filter(|own| own.len() <= MOST_OF_ONE[kind as usize]).flatten());
        }
        edges.retain(|edge| edge.from != edge.to);
        let messages = LinkKind::Message as usize;
        Self {
            is_partial: edges.len() < wanted,
            marks_messages: !hidden[messages] && counts[messages] > MOST_DRAWN[messages],
            edges,
        }
    }
}

pub struct Canvas<'a> {
    pub graph: &'a Graph,
    pub drawn: &'a Drawn,
    pub selected: Option<usize>,
    /// The link that is pointed at in the list.
    pub lit: Option<Edge>,
    /// The selection is new, and is scrolled into sight.
    pub seek: bool,
}

#[derive(Clone, Copy)]
struct Grid {
    origin: Pos2,
    box_width: f32,
}

impl Grid {
    fn cell(self, column: usize, row: f32) -> Rect {
        let corner = self.origin + vec2(column as f32 * (self.box_width + COLUMN_GAP), HEADER + row * ROW);
        Rect::from_min_size(corner, vec2(self.box_width, BOX_HEIGHT))
    }
}

impl Canvas<'_> {
    pub fn show(&self, ui: &mut Ui) {
        let agents = &self.graph.agents;
        let columns = agents.iter().map(|agent| agent.column + 1).max().unwrap_or(1) as f32;
        let rows = agents.iter().map(|agent| agent.row + 1.0).fold(0.0, f32::max);
        let room = ui.available_size() - Vec2::splat(8.0);
        let box_width = (room.x / columns - COLUMN_GAP).floor().clamp(*BOX_WIDTHS.start(), *BOX_WIDTHS.end());
        let size = vec2(columns * (box_width + COLUMN_GAP), HEADER + rows * ROW);
        ScrollArea::both().id_salt("graph").auto_shrink(false).show(ui, |ui| {
            let (rect, background) = ui.allocate_exact_size(size.max(room), Sense::CLICK);
            let margin =
                ((room - size + vec2(COLUMN_GAP, 0.0)) * vec2(0.5, 0.35)).min(room - size).max(Vec2::splat(2.0));
            let grid = Grid { origin: (rect.min + margin).round(), box_width };
            self.captions(ui, grid);
            let pointed = self.links(ui, grid, &background);
            for agent in 0..agents.len() {
                self.agent(ui, grid, agent, pointed.or(self.lit));
            }
            if let Some(edge) = pointed {
                let background = background.on_hover_cursor(CursorIcon::PointingHand);
                if background.on_hover_text_at_pointer(describe(self.graph, edge)).clicked() {
                    pick(ui, self.graph, edge);
                }
            }
        });
    }

    fn rect(&self, grid: Grid, agent: usize) -> Rect {
        grid.cell(self.graph.agents[agent].column, self.graph.agents[agent].row)
    }

    fn captions(&self, ui: &Ui, grid: Grid) {
        let caption = |cell: Rect, text: &dyn Fn() -> String| {
            if ui.is_rect_visible(cell.expand(HEADER)) {
                kit::paint_from(
                    ui,
                    cell.left_top() - vec2(0.0, 15.0),
                    kit::elided(ui, &text(), font::bold(12.0), cell.width()),
                    colors().muted,
                );
            }
        };
        let deepest = self.graph.agents.iter().map(|agent| agent.depth).max().unwrap_or(0);
        for depth in (0..=deepest).filter(|_| deepest > 0) {
            caption(grid.cell(depth, 0.0), &|| t!("delegation-depth", depth = depth));
        }
        if let Some(row) = self.graph.loners_from {
            caption(grid.cell(0, row), &|| t!("delegation-loners"));
        }
    }

    /// Returns the link under the pointer.
    fn links(&self, ui: &Ui, grid: Grid, background: &Response) -> Option<Edge> {
        let extra = self.lit.filter(|lit| lit.from != lit.to && !self.drawn.edges.contains(lit));
        let in_sight = self.drawn.edges.iter().copied().chain(extra).filter_map(|edge| {
            let (from, to) = (self.rect(grid, edge.from), self.rect(grid, edge.to));
            let is_seen = ui.is_rect_visible(from.expand(COLUMN_GAP)) || ui.is_rect_visible(to.expand(COLUMN_GAP));
            // Of a parent's many children, those far out of sight would only add a bundle of lines.
            let is_near = ui.clip_rect().expand2(vec2(2000.0, 8.0 * ROW)).intersects(to)
                || self.graph.agents[edge.to].parent != Some(edge.from);
            (is_seen && is_near).then(|| (edge, Route::between(edge.kind, from, to)))
        });
        let routes: Vec<(Edge, Route)> = in_sight.collect();
        let pointed = background.hover_pos().and_then(|pointer| {
            let distances = routes.iter().map(|(edge, route)| (route.distance(pointer), *edge));
            distances
                .filter(|(distance, _)| *distance <= REACH)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, edge)| edge)
        });
        for (edge, route) in &routes {
            let (width, strength) = match self.selected {
                _ if Some(*edge) == pointed.or(self.lit) => (2.6, 1.0),
                Some(selected) if edge.from == selected || edge.to == selected => (1.6, 1.0),
                _ => (1.2, 0.7),
            };
            route.paint(
                ui.painter(),
                Stroke::new(width, colors().card.lerp_to_gamma(color(self.graph, *edge), strength)),
            );
        }
        pointed
    }

    fn agent(&self, ui: &Ui, grid: Grid, index: usize, lit: Option<Edge>) {
        let (agent, rect, selected) = (&self.graph.agents[index], self.rect(grid, index), self.selected == Some(index));
        if selected && self.seek && !ui.clip_rect().contains_rect(rect) {
            ui.scroll_to_rect(rect, Some(Align::Center));
        }
        if !ui.is_rect_visible(rect.expand(ROW)) {
            return;
        }
        let response =
            ui.interact(rect, ui.scope_id().with(index), Sense::click()).on_hover_cursor(CursorIcon::PointingHand);
        let name = || t!("delegation-agent", agent = &agent.name, depth = agent.depth);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name()));
        let colors = colors();
        let (fill, edge) = match lit {
            _ if selected => (colors.accent.wash, colors.accent.text),
            Some(edge) if edge.from == index || edge.to == index => (colors.hover, color(self.graph, edge)),
            _ if response.hovered() => (colors.hover, colors.strong_line),
            _ => (colors.well, colors.strong_line),
        };
        ui.painter().rect(rect, 8, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
        kit::focus_ring(ui, &response, 8);
        let spawns_itself = self.graph.has(Edge { kind: LinkKind::Spawn, from: index, to: index });
        let sender = self.selected.filter(|_| self.drawn.marks_messages);
        let is_messaged = sender.is_some_and(|from| self.graph.has(Edge { kind: LinkKind::Message, from, to: index }));
        let marks = [
            is_messaged.then_some((Icon::MessageSquare, colors.good.text, "delegation-is-messaged")),
            agent.cycle.map(|_| (Icon::RefreshCw, colors.caution.text, "delegation-in-cycle")),
            spawns_itself.then_some((Icon::Repeat2, colors.muted, "delegation-spawns-itself")),
        ];
        let mut right = rect.right() - 8.0;
        for (icon, color, _) in marks.iter().flatten() {
            kit::paint_icon(ui, pos2(right - 7.0, rect.center().y), *icon, 13.0, *color);
            right -= 17.0;
        }
        let label = kit::elided(ui, &agent.name, font::BODY, right - rect.left() - 10.0);
        kit::paint_from(ui, rect.left_center() + vec2(10.0, 0.0), label, colors.text);
        let explain = |ui: &mut Ui| {
            ui.label(kit::strong(&agent.name));
            marks.iter().flatten().for_each(|(_, _, id)| drop(ui.label(kit::small(kit::tr(&msg!(*id))))));
        };
        if response.on_hover_ui(explain).clicked() {
            send(ui, Request::Select(agent.subject.clone()));
        }
    }
}

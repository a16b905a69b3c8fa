//! A call's path, drawn as a column for each lifecycle event with a box for each guard and hook.

use std::ops::Range;

use eframe::egui::{
    CursorIcon, Pos2, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use rustc_hash::FxHashMap;

use crate::analysis::chain::Board;
use crate::model::{Effect, Evidence, Flow, Hooks, OnFailure, Step, Tone, Verdict};
use crate::ui::kit::{self, CORNER, Icon, Mark, colors, elided, font, paint_from, paint_icon, tr};

const COLUMN_WIDTHS: Range<f32> = 168.0..380.0;
const BETWEEN_COLUMNS: f32 = 16.0;
const HEADER: f32 = 48.0;
const INSET: f32 = 8.0;
/// The height of a box with two lines, and with one.
const TALL: f32 = 44.0;
const LOW: Range<f32> = 20.0..26.0;
const LINKS: Range<f32> = 7.0..22.0;

#[derive(Clone, Debug, Default)]
pub struct CallPath {
    nodes: Vec<Node>,
    stages: Vec<Stage>,
    end: usize,
    crux: usize,
}

#[derive(Clone, Debug)]
struct Node {
    step: Step,
    priority: Option<i64>,
    fails_closed: bool,
    /// It starts together with the one before.
    alongside: bool,
}

#[derive(Clone, Debug)]
struct Stage {
    nodes: Range<usize>,
    flow: Option<Flow>,
}

/// How a path is shown in one frame.
#[derive(Clone, Copy)]
pub struct Look {
    /// The step in hand.
    pub at: usize,
    /// What comes after it is not given away.
    pub hide_later: bool,
    pub scroll_to_it: bool,
}

impl CallPath {
    /// May run the project's scripts, so keep it off the UI thread.
    pub fn new(hooks: &dyn Hooks, verdict: &Verdict) -> Self {
        let board = Board::of(hooks);
        let handlers: FxHashMap<&str, _> = board.handlers().map(|(_, handler)| (&*handler.id, handler)).collect();
        let mut path = Self::default();
        // The guards that look again at what the hooks left get a column of their own.
        let belong_together =
            |one: &Step, next: &Step| one.stage == next.stage && (one.handler.is_none() || next.handler.is_some());
        for steps in verdict.trace.chunk_by(belong_together) {
            let name = steps[0].stage.to_string();
            let has_hooks = steps.iter().any(|step| step.handler.is_some());
            let flow = board.events.iter().find(|event| has_hooks && event.name == name).map(|event| event.flow);
            path.stages.push(Stage { nodes: path.nodes.len()..path.nodes.len() + steps.len(), flow });
            let mut group = None;
            for step in steps {
                let handler = step.handler.as_deref().and_then(|id| handlers.get(id));
                let before = std::mem::replace(&mut group, handler.map(|handler| handler.stage));
                let alongside = before.is_some() && before == group && flow.is_some_and(|flow| !flow.is_ordered());
                let priority = handler.and_then(|handler| handler.priority);
                let fails_closed = handler.is_some_and(|handler| handler.on_failure == OnFailure::Blocks);
                path.nodes.push(Node { step: step.clone(), priority, fails_closed, alongside });
            }
        }
        let deciding = verdict.deciding_step().and_then(|step| verdict.trace.iter().position(|it| it == step));
        let last_reached = || verdict.trace.iter().rposition(|step| step.effect != Effect::NotReached);
        path.end = deciding.or_else(last_reached).unwrap_or_default();
        path.crux = path.first_unrun_hook().filter(|_| !verdict.depends_on.is_empty()).unwrap_or(path.end);
        path
    }

    pub fn steps(&self) -> usize {
        self.nodes.len()
    }

    pub fn step(&self, index: usize) -> Option<&Step> {
        self.nodes.get(index).map(|node| &node.step)
    }

    pub fn first_unrun_hook(&self) -> Option<usize> {
        self.nodes.iter().position(|Node { step, .. }| step.handler.is_some() && step.effect == Effect::Unknown)
    }

    /// The step that settled the call, or else the last that it reached.
    pub fn end(&self) -> usize {
        self.end
    }

    /// The step on which the answer turns: a hook that was not run, or else the end.
    pub fn crux(&self) -> usize {
        self.crux
    }

    /// Fills the room that is left. Returns the step that was pressed.
    pub fn show(&self, ui: &mut Ui, look: Look) -> Option<usize> {
        let measures = self.measure(ui.available_size() - vec2(1.0, 10.0));
        let top = ui.cursor().top();
        let area = ScrollArea::both().id_salt("call-path").animated(false).auto_shrink(false).min_scrolled_height(0.0);
        let draw = |ui: &mut Ui| {
            let columns = self.stages.len() as f32 * (measures.width + BETWEEN_COLUMNS) - BETWEEN_COLUMNS;
            let (whole, _) = ui.allocate_exact_size(vec2(columns.max(0.0), measures.height), Sense::hover());
            let canvas = Canvas { ui, path: self, origin: whole.min, top, measures, look };
            self.stages
                .iter()
                .enumerate()
                .filter_map(|(column, stage)| canvas.stage(column, stage))
                .reduce(|first, _| first)
        };
        area.show(ui, draw).inner
    }

    /// Boxes lose first the room between them and then, but for hooks and what ended the call, their second line.
    fn measure(&self, room: Vec2) -> Measures {
        let count = self.stages.len().max(1) as f32;
        let width =
            ((room.x + BETWEEN_COLUMNS) / count - BETWEEN_COLUMNS).clamp(COLUMN_WIDTHS.start, COLUMN_WIDTHS.end);
        let needed = |measures: &Measures| {
            let of = |stage: &Stage| {
                self.nodes[stage.nodes.clone()].iter().map(|node| measures.of(node) + measures.link).sum()
            };
            HEADER + INSET - measures.link + self.stages.iter().map(of).fold(0.0, f32::max)
        };
        let tightest = |plain| Measures { width: width.floor(), height: 0.0, link: LINKS.start, plain };
        let heights = [TALL].into_iter().chain((LOW.start as u8..=LOW.end as u8).rev().map(f32::from));
        let mut measures = heights.map(tightest).find(|it| needed(it) <= room.y).unwrap_or(tightest(LOW.end));
        let most = self.stages.iter().map(|stage| stage.nodes.len()).max().unwrap_or(1) as f32;
        measures.link = (LINKS.start + (room.y - needed(&measures)) / most).clamp(LINKS.start, LINKS.end).floor();
        Measures { height: needed(&measures).max(room.y), ..measures }
    }
}

#[derive(Clone, Copy)]
struct Measures {
    width: f32,
    height: f32,
    link: f32,
    /// The height of a box that only passes the call on.
    plain: f32,
}

impl Measures {
    fn of(&self, Node { step, .. }: &Node) -> f32 {
        let is_plain = step.handler.is_none() && matches!(step.effect, Effect::Pass | Effect::NotReached);
        if is_plain { self.plain } else { TALL }
    }
}

struct Canvas<'a> {
    ui: &'a Ui,
    path: &'a CallPath,
    origin: Pos2,
    /// Of the part that is in sight.
    top: f32,
    measures: Measures,
    look: Look,
}

impl Canvas<'_> {
    fn stage(&self, column: usize, stage: &Stage) -> Option<usize> {
        let Self { ui, measures, .. } = *self;
        let left = column as f32 * (measures.width + BETWEEN_COLUMNS);
        let place = |x: f32, y: f32, width: f32, height: f32| {
            Rect::from_min_size(self.origin + vec2(left + x, y), vec2(width, height))
        };
        let whole = place(0.0, 0.0, measures.width, measures.height);
        let nodes = &self.path.nodes[stage.nodes.clone()];
        ui.painter().rect_filled(whole, 8, colors().well);
        let (mut top, mut pressed) = (HEADER, None);
        for (index, node) in stage.nodes.clone().zip(nodes) {
            let rect = place(INSET, top, measures.width - 2.0 * INSET, measures.of(node));
            top += measures.of(node) + measures.link;
            if index == self.look.at && self.look.scroll_to_it {
                ui.scroll_to_rect(rect.expand(2.0 * INSET).with_min_y(rect.top() - HEADER), None);
            }
            // Those just out of sight are made too, so that the keyboard can reach them.
            if ui.is_rect_visible(rect.expand2(vec2(measures.width, TALL))) {
                let effect = Some(node.step.effect).filter(|_| !self.look.hide_later || index <= self.look.at);
                if index > stage.nodes.start {
                    self.link(rect, node, effect);
                }
                pressed = pressed.or(self.node(rect, index, node, effect).then_some(index));
            }
        }
        if ui.is_rect_visible(whole) {
            self.heading(whole, column, stage);
        }
        pressed
    }

    /// It stays in sight while its column scrolls.
    fn heading(&self, column: Rect, position: usize, stage: &Stage) {
        let ui = self.ui;
        let rect = Rect::from_min_size(pos2(column.left(), self.top), vec2(column.width(), HEADER - 4.0));
        ui.painter().rect_filled(rect.with_min_y(rect.top() - 4.0).intersect(column), 8, colors().well);
        let (name, room) = (tr(&self.path.nodes[stage.nodes.start].step.stage), rect.width() - 20.0);
        let flow = tr(&stage.flow.map_or(msg!("scenarios-flow-guards"), Flow::label));
        paint_from(ui, rect.min + vec2(10.0, 17.0), elided(ui, &name, font::bold(12.5), room), colors().text);
        paint_from(ui, rect.min + vec2(10.0, 34.0), elided(ui, &flow, font::SMALL, room), colors().muted);
        if position > 0 {
            paint_icon(ui, rect.min + vec2(-BETWEEN_COLUMNS / 2.0, 18.0), Icon::ChevronRight, 14.0, colors().muted);
        }
    }

    /// The line that leads into a box: two for one that runs alongside, dashes for one that is not reached.
    fn link(&self, to: Rect, node: &Node, effect: Option<Effect>) {
        let offsets: &[f32] = if node.alongside { &[-3.0, 3.0] } else { &[0.0] };
        for offset in offsets {
            let end = to.center_top() + vec2(*offset, 0.0);
            let line = [end - vec2(0.0, self.measures.link), end];
            match effect {
                None | Some(Effect::NotReached) => {
                    let stroke = Stroke::new(1.5, colors().strong_line);
                    self.ui.painter().extend(Shape::dashed_line(&line, stroke, 3.0, 3.0));
                }
                Some(effect) => {
                    let color = if effect == Effect::Block { colors().bad.text } else { colors().good.text };
                    self.ui.painter().line_segment(line, Stroke::new(2.0, color));
                }
            }
        }
    }

    /// `effect` is `None` while it is kept back.
    fn node(&self, rect: Rect, index: usize, node: &Node, effect: Option<Effect>) -> bool {
        let Self { ui, look: Look { at, .. }, .. } = *self;
        let (step, name) = (&node.step, tr(&node.step.name));
        let response = ui.interact(rect, ui.scope_id().with(("step", index)), Sense::click());
        response.widget_info(|| {
            let outcome = effect.map_or_else(|| msg!("scenarios-step-ahead"), |_| step.outcome());
            WidgetInfo::selected(Role::Button, true, index == at, t!("cli-step", name = &name, detail = outcome))
        });
        let mark = Mark::from(effect.unwrap_or(Effect::NotReached));
        let ink = colors().tone(mark.tone);
        let (fill, edge) = match mark.tone {
            Tone::Bad | Tone::Caution => (ink.wash, Stroke::new(1.5, ink.text)),
            _ if response.hovered() => (colors().hover, Stroke::new(1.0, colors().strong_line)),
            _ => (colors().card, Stroke::new(1.0, colors().strong_line)),
        };
        let in_hand = Stroke::new(2.5, if mark.tone == Tone::Bad { ink.text } else { colors().accent.text });
        let edge = if index == at { in_hand } else { edge };
        if effect.is_some() && step.evidence == Evidence::Assumed {
            let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            let edge = if index == at { edge } else { Stroke::new(1.5, ink.text) };
            ui.painter().rect_filled(rect, 0, fill);
            ui.painter().extend(Shape::dashed_line(&corners, edge, 6.0, 4.0));
        } else {
            ui.painter().rect(rect, CORNER, fill, edge, StrokeKind::Inside);
        }
        let is_tall = self.measures.of(node) == TALL;
        let first = rect.top() + if is_tall { 14.5 } else { rect.height() / 2.0 };
        let mut left = rect.left() + 10.0;
        if let Some(layer) = step.layer {
            ui.painter().circle_filled(pos2(left + 3.0, first), 3.5, colors().layer(layer));
            left += 12.0;
        }
        if node.fails_closed {
            paint_icon(ui, pos2(left + 5.0, first), Icon::Shield, 12.0, colors().muted);
            left += 15.0;
        }
        let title = elided(ui, &name, font::bold(12.5), rect.right() - left - 26.0);
        let is_idle = matches!(effect, None | Some(Effect::NotReached));
        paint_from(ui, pos2(left, first), title, if is_idle { colors().muted } else { colors().text });
        if effect.is_some() {
            paint_icon(ui, pos2(rect.right() - 15.0, first), mark.icon, 14.0, mark.color());
        }
        if is_tall && effect.is_some() {
            let second = elided(ui, &node.second_line(), font::SMALL, rect.width() - 18.0);
            paint_from(ui, rect.min + vec2(10.0, 31.0), second, colors().muted);
        }
        kit::focus_ring(ui, &response, CORNER);
        let tooltip = |ui: &mut Ui| {
            ui.label(kit::strong(&name));
            let on_failure = node.fails_closed.then(|| OnFailure::Blocks.label());
            for line in effect.map(|_| &step.detail).into_iter().chain(&on_failure) {
                ui.label(tr(line));
            }
        };
        response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(tooltip).clicked()
    }
}

impl Node {
    fn second_line(&self) -> String {
        let Self { step, priority, .. } = self;
        let parts = match step.handler {
            None => return Some(tr(&step.detail)).filter(|it| !it.is_empty()).unwrap_or_else(|| tr(&step.outcome())),
            Some(_) => [
                priority.map(|priority| priority.to_string()),
                Some(tr(&step.outcome())),
                (step.evidence == Evidence::Observed).then(|| t!("scenarios-observed")),
            ],
        };
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

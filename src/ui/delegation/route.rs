//! The curve of a link between two boxes.

use eframe::egui::emath::Rot2;
use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::{Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};

use crate::model::LinkKind;

const PIECES: usize = 24;
const ARROW: f32 = 7.0;

pub struct Route {
    kind: LinkKind,
    points: Vec<Pos2>,
}

impl Route {
    /// Each kind and direction has a lane of its own, so that links between the same two boxes do not overlap.
    pub fn between(kind: LinkKind, from: Rect, to: Rect) -> Self {
        let (across, down) = (to.center().x - from.center().x, to.center().y - from.center().y);
        let onward = if across == 0.0 { down > 0.0 } else { across > 0.0 };
        let lane = vec2(0.0, [[6.0, 0.0], [12.0, -9.0]][kind as usize][usize::from(onward)]);
        let (start, end, reach) = match across {
            0.0 => {
                let bulge =
                    (26.0 + down.abs() * 0.12).min(58.0) + 10.0 * f32::from(onward) + 16.0 * f32::from(kind as u8);
                (from.right_center(), to.right_center(), [bulge, bulge])
            }
            0.0.. => (from.right_center(), to.left_center(), [48.0, -48.0]),
            _ => (from.left_center(), to.right_center(), [-48.0, 48.0]),
        };
        let (start, end) = (start + lane, end + lane);
        let controls = [start, start + vec2(reach[0], 0.0), end + vec2(reach[1], 0.0), end];
        let curve = CubicBezierShape::from_points_stroke(controls, false, Color32::TRANSPARENT, Stroke::NONE);
        Self { kind, points: (0..=PIECES).map(|piece| curve.sample(piece as f32 / PIECES as f32)).collect() }
    }

    pub fn distance(&self, to: Pos2) -> f32 {
        let of_piece = |piece: &[Pos2]| {
            let along = piece[1] - piece[0];
            let share = ((to - piece[0]).dot(along) / along.length_sq().max(f32::EPSILON)).clamp(0.0, 1.0);
            to.distance(piece[0] + along * share)
        };
        self.points.windows(2).map(of_piece).fold(f32::INFINITY, f32::min)
    }

    /// A spawn is a solid line, and a message a dashed one.
    pub fn paint(&self, painter: &Painter, stroke: Stroke) {
        let [.., before, tip] = self.points[..] else { return };
        match self.kind {
            LinkKind::Spawn => drop(painter.line(self.points.clone(), stroke)),
            LinkKind::Message => {
                let in_sight = |piece: &&[Pos2]| painter.clip_rect().intersects(Rect::from_points(piece));
                let mut pieces =
                    self.points.windows(2).enumerate().filter(|(_, piece)| in_sight(piece)).map(|(at, _)| at);
                if let Some(first) = pieces.next() {
                    painter.extend(Shape::dashed_line(
                        &self.points[first..pieces.next_back().unwrap_or(first) + 2],
                        stroke,
                        5.0,
                        4.0,
                    ));
                }
            }
        }
        let back = vec2((before.x - tip.x).signum() * ARROW, 0.0);
        let corners = vec![tip, tip + Rot2::from_angle(-0.5) * back, tip + Rot2::from_angle(0.5) * back];
        painter.add(Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
    }
}

/// A short line of a kind, for the legend.
pub fn sample(ui: &mut Ui, kind: LinkKind, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(28.0, 16.0), Sense::hover());
    Route { kind, points: vec![rect.left_center(), rect.right_center()] }.paint(ui.painter(), Stroke::new(1.5, color));
}

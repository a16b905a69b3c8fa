//! Three circles, stretched sideways because names are wider than they are tall.

use std::f32::consts::TAU;

use crate::model::{Layer, Region};

/// Kept free on both sides of every edge.
const CLEARANCE: f32 = 3.0;
const HALF_ROOT_3: f32 = 0.866_025_4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circles {
    /// The middle of the centre region.
    pub middle: [f32; 2],
    pub radius: [f32; 2],
    /// From the middle to each circle's own centre, in radii.
    pub spread: f32,
}

/// The left layer's circle is on top, and the other two are side by side below it.
fn direction(layer: Layer) -> [f32; 2] {
    match layer {
        Layer::Left => [0.0, -1.0],
        Layer::Middle => [-HALF_ROOT_3, 0.5],
        Layer::Right => [HALF_ROOT_3, 0.5],
    }
}

impl Circles {
    pub(super) fn filling(frame: Frame, spread: f32) -> Self {
        let radius = [frame.width / (2.0 + 2.0 * HALF_ROOT_3 * spread), frame.height / (2.0 + 1.5 * spread)];
        Self { middle: [frame.x + frame.width / 2.0, frame.y + radius[1] * (1.0 + spread)], radius, spread }
    }

    fn point(&self, [x, y]: [f32; 2], distance: f32) -> [f32; 2] {
        [self.middle[0] + x * distance * self.radius[0], self.middle[1] + y * distance * self.radius[1]]
    }

    pub fn centre(&self, layer: Layer) -> [f32; 2] {
        self.point(direction(layer), self.spread)
    }

    pub fn region_at(&self, [x, y]: [f32; 2]) -> Region {
        Region::new(Layer::ALL.map(|layer| {
            let centre = self.centre(layer);
            ((x - centre[0]) / self.radius[0]).hypot((y - centre[1]) / self.radius[1]) <= 1.0
        }))
    }

    /// Where the two circles other than `layer`'s cross: inside it, then outside it.
    pub(super) fn crossings(&self, layer: Layer) -> [[f32; 2]; 2] {
        let reach = (1.0 - 0.75 * self.spread * self.spread).sqrt();
        [reach, -reach].map(|reach| self.point(direction(layer), reach - self.spread / 2.0))
    }

    /// The convex outline of what the region's circles share. Filling these, the region with the
    /// fewest circles first, colours every region.
    pub fn outline(&self, region: Region) -> impl Iterator<Item = [f32; 2]> {
        const POINTS: u16 = 180;
        (0..POINTS).map(move |index| {
            let (y, x) = (TAU * f32::from(index) / f32::from(POINTS)).sin_cos();
            let to_edge = |layer| {
                let [towards_x, towards_y] = direction(layer);
                let along = self.spread * (x * towards_x + y * towards_y);
                along + (along * along + 1.0 - self.spread * self.spread).sqrt()
            };
            self.point([x, y], region.layers().map(to_edge).fold(f32::INFINITY, f32::min))
        })
    }

    /// The stretches of `within`, left to right, over which the band from `top` to `bottom` lies in the region.
    pub(super) fn stretches(&self, region: Region, top: f32, bottom: f32, within: [f32; 2]) -> Vec<[f32; 2]> {
        let (top, bottom) = (top - CLEARANCE, bottom + CLEARANCE);
        let mut stretches = vec![within];
        for layer in Layer::ALL {
            let [x, y] = self.centre(layer);
            let half_chord = |offset: f32| {
                let squared = 1.0 - (offset / self.radius[1]).powi(2);
                (squared > 0.0).then(|| squared.sqrt() * self.radius[0])
            };
            if region.has(layer) {
                let half = half_chord((top - y).abs().max((bottom - y).abs())).unwrap_or(0.0) - CLEARANCE;
                for [left, right] in &mut stretches {
                    (*left, *right) = (left.max(x - half), right.min(x + half));
                }
            } else if let Some(half) = half_chord(y.clamp(top, bottom) - y).map(|half| half + CLEARANCE) {
                let beside = |[left, right]: [f32; 2]| [[left, right.min(x - half)], [left.max(x + half), right]];
                stretches = stretches.into_iter().flat_map(beside).collect();
            }
            stretches.retain(|[left, right]| left < right);
        }
        stretches
    }
}

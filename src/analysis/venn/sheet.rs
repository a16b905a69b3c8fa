//! The room that each region offers at one size. It is the same for every session, and often so are the labels.

use rustc_hash::FxHashMap;

use super::packing::{HEIGHT, Label, Labels, Room, STEP};
use super::{Circles, Frame};
use crate::model::Region;

const SPREADS: [f32; 5] = [0.32, 0.42, 0.5, 0.66, 0.58];
const MOST_STRETCH: f32 = 2.0;
const LEGEND_HEIGHT: f32 = 32.0;
const MOST_REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Sheet {
    pub size: [f32; 2],
    /// The least liked first.
    pub(super) plans: Vec<Plan>,
}

/// The circles at one distance from each other.
pub(super) struct Plan {
    pub circles: Circles,
    pub legends: [Frame; 3],
    rooms: Vec<Room>,
    /// By region, and by the bits of the labels' widths.
    packed: FxHashMap<(Region, Vec<u32>), Packed>,
}

type Packed = Vec<(Label, Frame)>;

impl Sheet {
    pub fn new(size: [f32; 2]) -> Self {
        Self { size, plans: SPREADS.map(|spread| Plan::new(size, spread)).into() }
    }
}

impl Plan {
    fn new([width, height]: [f32; 2], spread: f32) -> Self {
        // The left margin is the wider one: the tools outside every circle are listed there.
        let (left, right) = ((width * 0.1).min(110.0), (width * 0.07).min(70.0));
        let drawn_width = (width - left - right).min(height * MOST_STRETCH).max(1.0);
        let drawn_height = (height - 4.0).min(drawn_width).max(1.0);
        let x = left + (width - left - right - drawn_width) / 2.0;
        let frame = Frame { x, y: (height - drawn_height) / 2.0, width: drawn_width, height: drawn_height };
        let circles = Circles::filling(frame, spread);

        let legend = |y: f32, within: [f32; 2], at_left: bool| {
            let stretches = circles.stretches(Region::OUTSIDE, y, y + LEGEND_HEIGHT, within);
            let [left, right] = if at_left { stretches.first() } else { stretches.last() }.copied().unwrap_or_default();
            Frame { x: left, y, width: right - left, height: LEGEND_HEIGHT }
        };
        let (middle, low) = (circles.middle[0], frame.y + frame.height - LEGEND_HEIGHT);
        let legends = [
            legend(frame.y, [middle, width], false),
            legend(low, [0.0, middle], true),
            legend(low, [middle, width], false),
        ];

        let room = |region: Region| {
            let flush = region == Region::OUTSIDE;
            let bottom = if flush { circles.middle[1].min(low) } else { height };
            let stretch = |step: usize| {
                let top = step as f32 * STEP;
                let mut stretches = circles.stretches(region, top, top + HEIGHT, [0.0, width]).into_iter();
                if flush {
                    return stretches
                        .next()
                        .filter(|[left, _]| *left == 0.0)
                        .map(|[_, right]| [0.0, right.min(middle)]);
                }
                stretches.max_by(|a, b| (a[1] - a[0]).round().total_cmp(&(b[1] - b[0]).round()))
            };
            Room { stretches: (0..=((bottom - HEIGHT) / STEP) as usize).map(stretch).collect(), flush }
        };
        Self { circles, legends, rooms: Region::all().map(room).collect(), packed: FxHashMap::default() }
    }

    pub fn pack(&mut self, region: Region, labels: &Labels<'_>) -> &[(Label, Frame)] {
        if self.packed.len() > MOST_REMEMBERED {
            self.packed.clear();
        }
        let widths = [labels.caption.unwrap_or(-1.0), labels.count, labels.truncated.into()];
        let widths = widths.iter().chain(labels.tools).map(|width| width.to_bits()).collect();
        self.packed.entry((region, widths)).or_insert_with(|| self.rooms[region.index()].pack(labels))
    }
}

//! Gives every tool a place wholly inside its region, or a share in that region's count.

use std::sync::Arc;

use super::packing::{HEIGHT, Label, Labels, Room, STEP};
use super::{Circles, Frame};
use crate::model::{Access, Region, Tone, ToolSet, ToolState};
use crate::text::{Lang, Msg};

/// The size of the monospaced face in which names are set.
pub const CHIP_FONT: f32 = 11.5;
const PADDING: f32 = 6.0;
const LONGEST_NAME: usize = 26;
/// No region has room for more, so the rest need no measuring.
const MOST_IN_A_REGION: usize = 64;
const SPREADS: [f32; 5] = [0.58, 0.66, 0.5, 0.42, 0.32];
const MOST_STRETCH: f32 = 2.0;
const LEGEND_HEIGHT: f32 = 32.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Caption,
    Tool(Arc<str>, Access),
    /// This many tools of the region have no chip.
    Count(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub content: Content,
    pub text: String,
    pub region: Region,
    pub frame: Frame,
}

impl Chip {
    pub fn tone(&self) -> Tone {
        match (&self.content, self.region) {
            (Content::Tool(_, access), Region::CENTRE | Region::OUTSIDE) => (*access).into(),
            (Content::Tool(..), _) => Tone::Plain,
            (_, Region::CENTRE) => Tone::Good,
            _ => Tone::Muted,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub circles: Circles,
    /// Free space for each circle's name, beside it.
    pub legends: [Frame; 3],
    pub chips: Vec<Chip>,
}

/// What follows a name, so that its access does not rest on colour.
pub fn mark(access: Access) -> &'static str {
    match access {
        Access::Allowed | Access::Blocked => "",
        Access::Conditional => " *",
        Access::Ask => " !",
        Access::Unknown => " ?",
    }
}

/// Exact for ASCII in the monospaced face and for Chinese; no less than the truth for the rest.
pub fn text_width(text: &str, size: f32) -> f32 {
    text.chars().map(|character| if character.is_ascii() { 0.6 } else { 1.0 }).sum::<f32>() * size
}

fn chip_width(text: &str) -> f32 {
    (text_width(text, CHIP_FONT) + 2.0 * PADDING).ceil()
}

pub fn chip_text(name: &str, ToolState { region, access }: ToolState) -> String {
    let mark = if (region, access) == (Region::CENTRE, Access::Blocked) { " ×" } else { mark(access) };
    let name = crate::text::visible(name);
    let characters: Vec<char> = name.chars().collect();
    match characters.len().checked_sub(LONGEST_NAME + 1) {
        None => format!("{name}{mark}"),
        // Long names tend to differ at their ends.
        Some(excess) => {
            let (head, tail) = (String::from_iter(&characters[..10]), String::from_iter(&characters[12 + excess..]));
            format!("{head}…{tail}{mark}")
        }
    }
}

/// The tools of one region, measured.
struct Members {
    region: Region,
    caption: Option<String>,
    total: usize,
    first: Vec<(Arc<str>, Access, String)>,
    widths: Vec<f32>,
}

impl Members {
    fn of(set: &ToolSet, region: Region, first: Option<&str>, lang: Lang) -> Self {
        let all = set.inside(region);
        let (total, first) = (all.count_ones(..), first.and_then(|tool| set.index(tool)).filter(|tool| all[*tool]));
        let first: Vec<_> = set
            .among(first.into_iter().chain(all.ones().filter(|tool| Some(*tool) != first)))
            .take(MOST_IN_A_REGION)
            .map(|(name, state)| (name.clone(), state.access, chip_text(name, state)))
            .collect();
        let caption: Option<Msg> = match region {
            Region::CENTRE if set.unbounded => Some(msg!("venn-effective-unbounded", count = total)),
            Region::CENTRE => Some(msg!("venn-effective", count = total)),
            Region::OUTSIDE if total > 0 => Some(msg!("venn-outside")),
            _ => None,
        };
        let widths = first.iter().map(|(.., text)| chip_width(text)).collect();
        Self { region, caption: caption.map(|caption| caption.text(lang)), total, first, widths }
    }

    fn pack(&self, room: &Room) -> Vec<Chip> {
        let placed = room.pack(&Labels {
            caption: self.caption.as_deref().map(|caption| text_width(caption, CHIP_FONT)),
            tools: &self.widths,
            truncated: self.total > self.first.len(),
            count: chip_width(&format!("+{}", self.total)),
        });
        let hidden = self.total - placed.iter().filter(|(label, _)| matches!(label, Label::Tool(_))).count();
        let chip = |(label, frame)| {
            let (content, text) = match label {
                Label::Caption => (Content::Caption, self.caption.clone().unwrap_or_default()),
                Label::Count => (Content::Count(hidden), format!("+{hidden}")),
                Label::Tool(index) => {
                    let (name, access, text) = self.first[index].clone();
                    (Content::Tool(name, access), text)
                }
            };
            Chip { content, text, region: self.region, frame }
        };
        placed.into_iter().map(chip).collect()
    }
}

impl Layout {
    /// Lays out a diagram of `size`. The `selected` tool gets a chip if its region has room for it.
    pub fn new(set: &ToolSet, size: [f32; 2], selected: Option<&str>, lang: Lang) -> Self {
        let members = |first| Region::all().map(|region| Members::of(set, region, first, lang)).collect::<Vec<_>>();
        let plain = members(None);
        let layouts = SPREADS.into_iter().rev().map(|spread| Self::with_spread(&plain, size, spread));
        let best = layouts.max_by_key(Self::merit).unwrap_or_default();
        match selected.filter(|tool| set.get(tool).is_some() && best.chip_of(tool).is_none()) {
            Some(hidden) => Self::with_spread(&members(Some(hidden)), size, best.circles.spread),
            None => best,
        }
    }

    pub fn chip_of(&self, tool: &str) -> Option<&Chip> {
        self.chips.iter().find(|chip| matches!(&chip.content, Content::Tool(name, _) if **name == *tool))
    }

    /// No region without a word, then the most tools shown, those of the centre counting double.
    fn merit(&self) -> (usize, usize) {
        let spoken = Region::all().filter(|region| self.chips.iter().any(|chip| chip.region == *region)).count();
        let tools = self.chips.iter().filter(|chip| matches!(chip.content, Content::Tool(..)));
        (spoken, tools.map(|chip| if chip.region == Region::CENTRE { 2 } else { 1 }).sum())
    }

    fn with_spread(members: &[Members], [width, height]: [f32; 2], spread: f32) -> Self {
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
        let occupied = members.iter().filter(|members| members.total > 0 || members.caption.is_some());
        Self { circles, legends, chips: occupied.flat_map(|members| members.pack(&room(members.region))).collect() }
    }
}

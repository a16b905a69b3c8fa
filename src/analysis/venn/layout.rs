//! Gives every tool a place wholly inside its region, or a share in that region's count.

use std::sync::Arc;

use super::packing::{Label, Labels};
use super::sheet::{Plan, Sheet};
use super::{Circles, Frame};
use crate::model::{Access, Region, Tone, ToolSet, ToolState};
use crate::text::{Lang, Msg};

/// The size of the monospaced face in which names are set.
pub const CHIP_FONT: f32 = 11.5;
const PADDING: f32 = 6.0;
const LONGEST_NAME: usize = 26;
/// No region has room for more, so the rest need no measuring.
const MOST_IN_A_REGION: usize = 64;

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

    fn pack(&self, plan: &mut Plan) -> Vec<Chip> {
        let placed = plan.pack(
            self.region,
            &Labels {
                caption: self.caption.as_deref().map(|caption| text_width(caption, CHIP_FONT)),
                tools: &self.widths,
                truncated: self.total > self.first.len(),
                count: chip_width(&format!("+{}", self.total)),
            },
        );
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
        placed.iter().copied().map(chip).collect()
    }
}

impl Layout {
    /// The `selected` tool gets a chip if its region has room for it.
    pub fn new(set: &ToolSet, sheet: &mut Sheet, selected: Option<&str>, lang: Lang) -> Self {
        let members = |first| Region::all().map(|region| Members::of(set, region, first, lang)).collect::<Vec<_>>();
        let plain = members(None);
        let layouts = sheet.plans.iter_mut().map(|plan| (Self::on(plan, &plain), plan));
        let Some((best, plan)) = layouts.max_by_key(|(layout, _)| layout.merit()) else { return Self::default() };
        match selected.filter(|tool| set.get(tool).is_some() && best.chip_of(tool).is_none()) {
            Some(hidden) => Self::on(plan, &members(Some(hidden))),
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

    fn on(plan: &mut Plan, members: &[Members]) -> Self {
        let occupied = members.iter().filter(|members| members.total > 0 || members.caption.is_some());
        Self { circles: plan.circles, legends: plan.legends, chips: occupied.flat_map(|it| it.pack(plan)).collect() }
    }
}

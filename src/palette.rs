//! The colours of the window, the report and exported pictures, named by purpose.

use std::fmt;

use crate::model::{Access, Effect, Layer, Region, Tone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub u32);

impl Rgb {
    pub const fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

/// Text of one meaning, and a wash of it to stand on.
#[derive(Clone, Copy, Debug)]
pub struct Ink<C> {
    pub text: C,
    pub wash: C,
}

/// Every text colour has a contrast of at least 4.5:1 on `canvas`, `card`, `well` and its own wash.
#[derive(Clone, Copy, Debug)]
pub struct Palette<C = Rgb> {
    /// Behind the cards.
    pub canvas: C,
    pub card: C,
    /// Inputs, and areas sunk into a card.
    pub well: C,
    pub hover: C,
    pub line: C,
    pub strong_line: C,
    pub text: C,
    pub muted: C,
    /// Links, focus and selection.
    pub accent: Ink<C>,
    pub good: Ink<C>,
    pub caution: Ink<C>,
    pub bad: Ink<C>,
    layers: [C; 3],
    regions: [C; 8],
}

const fn ink(text: u32, wash: u32) -> Ink<Rgb> {
    Ink { text: Rgb(text), wash: Rgb(wash) }
}

pub const LIGHT: Palette = Palette {
    canvas: Rgb(0xf2f4f7),
    card: Rgb(0xffffff),
    well: Rgb(0xf5f6f9),
    hover: Rgb(0xebeef3),
    line: Rgb(0xe1e5eb),
    strong_line: Rgb(0xc3cad5),
    text: Rgb(0x1a2130),
    muted: Rgb(0x5a6578),
    accent: ink(0x2553c9, 0xe7edfc),
    good: ink(0x06714b, 0xe2f7ec),
    caution: ink(0x855800, 0xfdf3d5),
    bad: ink(0xbb2222, 0xfdecec),
    layers: [Rgb(0x0069a8), Rgb(0xa85400), Rgb(0x8c3f9b)],
    regions: [
        Rgb(0xffffff),
        Rgb(0xecf5fb),
        Rgb(0xfdf4e8),
        Rgb(0xe6ece9),
        Rgb(0xf8eff9),
        Rgb(0xe5e6f8),
        Rgb(0xf8e6e6),
        Rgb(0xc9f0db),
    ],
};

pub const DARK: Palette = Palette {
    canvas: Rgb(0x0f1218),
    card: Rgb(0x191d26),
    well: Rgb(0x13161e),
    hover: Rgb(0x262c38),
    line: Rgb(0x2a303d),
    strong_line: Rgb(0x465063),
    text: Rgb(0xe8ebf1),
    muted: Rgb(0x9da8bb),
    accent: ink(0x93b2ff, 0x212d4d),
    good: ink(0x62dca4, 0x142e25),
    caution: ink(0xefc45f, 0x332a14),
    bad: ink(0xff9391, 0x381c20),
    layers: [Rgb(0x5cb8f0), Rgb(0xf2a552), Rgb(0xd693e3)],
    regions: [
        Rgb(0x191d26),
        Rgb(0x192736),
        Rgb(0x2b2523),
        Rgb(0x273238),
        Rgb(0x272235),
        Rgb(0x262d4a),
        Rgb(0x3a2a36),
        Rgb(0x164534),
    ],
};

impl<C: Copy> Palette<C> {
    /// One hue for each layer, the same in column, circle and trace.
    pub fn layer(&self, layer: Layer) -> C {
        self.layers[layer as usize]
    }

    pub fn region(&self, region: Region) -> C {
        self.regions[region.index()]
    }

    pub fn tone(&self, tone: Tone) -> Ink<C> {
        match tone {
            Tone::Plain => Ink { text: self.text, wash: self.card },
            Tone::Muted => Ink { text: self.muted, wash: self.well },
            Tone::Good => self.good,
            Tone::Caution => self.caution,
            Tone::Bad => self.bad,
        }
    }

    pub fn map<D>(&self, convert: impl Fn(C) -> D) -> Palette<D> {
        let ink = |ink: Ink<C>| Ink { text: convert(ink.text), wash: convert(ink.wash) };
        Palette {
            canvas: convert(self.canvas),
            card: convert(self.card),
            well: convert(self.well),
            hover: convert(self.hover),
            line: convert(self.line),
            strong_line: convert(self.strong_line),
            text: convert(self.text),
            muted: convert(self.muted),
            accent: ink(self.accent),
            good: ink(self.good),
            caution: ink(self.caution),
            bad: ink(self.bad),
            layers: self.layers.map(&convert),
            regions: self.regions.map(&convert),
        }
    }
}

impl From<Effect> for Tone {
    fn from(effect: Effect) -> Self {
        match effect {
            Effect::Pass | Effect::Rewrite => Self::Good,
            Effect::Ask | Effect::FailOpen => Self::Caution,
            Effect::Unknown | Effect::NotReached => Self::Muted,
            Effect::Block => Self::Bad,
        }
    }
}

impl From<Access> for Tone {
    fn from(access: Access) -> Self {
        match access {
            Access::Allowed => Self::Good,
            Access::Conditional | Access::Ask => Self::Caution,
            Access::Unknown => Self::Muted,
            Access::Blocked => Self::Bad,
        }
    }
}

//! Which tools a session has, layer by layer.

use serde::{Deserialize, Serialize};

use crate::text::Msg;

/// A column of the Layers view, and its circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Left,
    Middle,
    Right,
}

impl Layer {
    pub const ALL: [Self; 3] = [Self::Left, Self::Middle, Self::Right];
}

/// A set of layers, and so a region of the diagram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u8);

impl Region {
    pub const OUTSIDE: Self = Self(0);
    pub const CENTRE: Self = Self(7);

    pub fn new([left, middle, right]: [bool; 3]) -> Self {
        Self(u8::from(left) | u8::from(middle) << 1 | u8::from(right) << 2)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn has(self, layer: Layer) -> bool {
        self.0 & 1 << layer as u8 != 0
    }

    #[must_use]
    pub fn with(self, layer: Layer, inside: bool) -> Self {
        Self(self.0 & !(1 << layer as u8) | u8::from(inside) << layer as u8)
    }

    pub fn layers(self) -> impl Iterator<Item = Layer> {
        Layer::ALL.into_iter().filter(move |layer| self.has(*layer))
    }

    /// From 0 to 7.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What a session can do with a tool, over all inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Allowed,
    /// The answer turns on the input.
    Conditional,
    Ask,
    Unknown,
    Blocked,
}

impl Access {
    pub const ALL: [Self; 5] = [Self::Allowed, Self::Conditional, Self::Ask, Self::Unknown, Self::Blocked];

    pub fn label(self) -> Msg {
        match self {
            Self::Allowed => msg!("access-allowed"),
            Self::Conditional => msg!("access-conditional"),
            Self::Ask => msg!("access-ask"),
            Self::Unknown => msg!("access-unknown"),
            Self::Blocked => msg!("access-blocked"),
        }
    }
}

/// `access` is `Blocked` outside the centre, and inside it for a tool that is on offer but refused on every call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ToolState {
    /// The layers that let the tool through.
    pub region: Region,
    pub access: Access,
}

//! The diagram: where its circles and tools go, and the edit that moves a tool.

mod geometry;
mod layout;
mod moves;
mod packing;
mod sheet;
mod svg;

pub use geometry::{Circles, Frame};
pub use layout::{CHIP_FONT, Chip, Content, Layout, chip_text, mark, text_width};
pub use moves::{move_tool, region_name};
pub use sheet::Sheet;
pub use svg::{MONO, SANS, escape, svg};

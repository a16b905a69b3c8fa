//! The widgets from which every view is built.

mod button;
mod chip;
mod dialog;
mod input;
mod job;
mod layout;
mod marks;
mod path;
mod picture;
mod row;
mod text;
mod theme;
mod verdict;

pub use button::*;
pub use chip::*;
pub use dialog::*;
pub use input::*;
pub use job::*;
pub use layout::*;
pub use lucide_icons::Icon;
pub use marks::*;
pub use path::*;
pub use picture::*;
pub use row::*;
pub use text::*;
pub use theme::*;
pub use verdict::*;

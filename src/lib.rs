//! Policy Studio: what an agent can do, what stops a call, and what a change opens up.
//!
//! Data flows one way: `workspace` → `syntax` → `dialect` → `analysis` → `ui`, `cli`, `report`.
//! `model` is the vocabulary that they share, and `text` holds everything said to people.

#[macro_use]
pub mod text;

pub mod analysis;
pub mod cli;
pub mod dialect;
pub mod export;
pub mod model;
pub mod palette;
pub mod platform;
pub mod report;
pub mod script;
pub mod syntax;
#[cfg(feature = "gui")]
pub mod ui;
pub mod workspace;

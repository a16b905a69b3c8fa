//! Values with spans, and minimal text edits. Nothing here knows what a policy is.

pub mod front_matter;
pub mod json;
pub mod markdown;
pub mod own_file;
pub mod script;
pub mod shell;
pub mod toml;

//! Hooks written in JavaScript or TypeScript, run in an engine that has no files, network or processes.
//!
//! Nothing here knows a dialect's events: each brings its own [`Rules`] for merging results.

mod chain;
mod controls;
mod engine;
mod entry;
mod memo;
mod meter;
mod mistakes;
mod modules;
mod prompt;
mod registry;
mod session;
mod sources;

pub use chain::{Link, Rules, Ruling, Stage, fired, overlaid};
pub use controls::{plan, void_events};
pub use entry::{Declared, Entry, Host};
pub use mistakes::{crowding, ignored_result, no_effect, same_field, unknown_event};
pub use modules::{same_scripts, with_imports};
pub use prompt::{contributions, instructions, unrun_parts};
pub use registry::{Hook, Scripts, State};

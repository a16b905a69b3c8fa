//! Pure, dialect-blind functions of a policy.

pub mod chain;
pub mod graph;
pub mod impact;
mod pairing;
mod project;
pub mod review;
pub mod scenarios;
pub mod venn;

pub use project::Project;

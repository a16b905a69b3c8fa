//! The review as one page.

pub mod chain;

//! The review in forms that leave the program: a page, a comment, JSON.

pub mod chain;
pub mod changes;

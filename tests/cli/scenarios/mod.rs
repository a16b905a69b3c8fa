//! Scenarios: their outcomes, and the file that keeps them.

mod file;
mod outcomes;
mod shortcuts;

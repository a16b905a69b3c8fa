//! Findings, changes, capabilities and the report.

mod check;
mod manual;
mod property;

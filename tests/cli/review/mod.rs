//! Findings, changes, capabilities and the report.

mod capabilities;
mod check;
mod diff;
mod manual;
mod property;
mod report;

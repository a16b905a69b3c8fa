//! Findings, changes, capabilities and the report.

mod manual;

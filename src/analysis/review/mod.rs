//! Findings, capabilities and differences.

//! Built-in and saved scenarios.

//! JSON and JSON5.

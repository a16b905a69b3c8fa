//! Everything that can be tested without a window.

#[path = "../support/mod.rs"]
mod support;

mod authoring;
mod claude_code;
mod commands;
mod conformance;
mod hooks;
mod openclaw;
mod review;
mod scenarios;
mod three_layer;
mod translations;
mod venn;
mod workspace;

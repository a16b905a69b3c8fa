//! The real app, driven through its accessibility tree.
#![cfg(feature = "gui")]

#[path = "../support/mod.rs"]
mod support;

mod authoring;
mod claude_code;
mod delegation;
mod harness;
mod hooks;
mod layers;
mod mishaps;
mod openclaw;
mod presenting;
mod review;
mod scenarios;
mod shell;
mod snapshots;

//! The layout of hook chains.

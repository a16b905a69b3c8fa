//! The embedded engine that runs script hooks.

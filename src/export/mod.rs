//! A three-layer policy as files that a runtime enforces.

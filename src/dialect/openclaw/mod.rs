//! The openclaw dialect.

use super::Dialect;

pub static DIALECT: Dialect = Dialect {
    id: "openclaw",
    runtime: "OpenClaw 2026.9.6",
    looks_for: "openclaw.json",
    detect: |_| false,
    load: |_| unimplemented!("the openclaw dialect"),
};

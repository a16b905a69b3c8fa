//! The claude-code dialect.

use super::Dialect;

pub static DIALECT: Dialect = Dialect {
    id: "claude-code",
    runtime: "Claude Code 2.1.358",
    looks_for: ".claude/",
    detect: |_| false,
    load: |_| unimplemented!("the claude-code dialect"),
};

//! The three-layer dialect.

use super::Dialect;

pub static DIALECT: Dialect = Dialect {
    id: "three-layer",
    runtime: "three-layer format",
    looks_for: "rules.md, config.toml, agents/",
    detect: |_| false,
    load: |_| unimplemented!("the three-layer dialect"),
};

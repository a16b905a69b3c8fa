//! Who can do what, what a change opens up, and what is wrong.

mod capabilities;
mod changes;
mod findings;
mod fixes;
mod limits;
mod matrix;
mod notes;
mod secrets;
mod sessions;
mod tool_uses;

pub use capabilities::{Capabilities, Reach, Route, capabilities};
pub use changes::{Answer, Baseline, Change, Changes, Direction, Example, changes, describe_call};
pub use findings::{Findings, Group, Listed, added_errors, findings};
pub use fixes::{Trial, fix_safely};
pub use limits::not_checked;
pub use matrix::{Filter, Matrix, Order, Row, Selection};
pub use notes::{Acceptance, Notes};
pub use secrets::Secrets;
pub use sessions::session_name;
pub use tool_uses::{OwnTool, capabilities_of};

//! The vocabulary that all dialects share, and the traits through which everything else sees them.

mod access;
mod finding;
mod form;
mod hooks;
mod policy;
mod query;
mod review;
mod run;
mod scenario;
mod subject;
mod tool_set;
mod verdict;

pub use access::*;
pub use finding::*;
pub use form::*;
pub use hooks::*;
pub use policy::*;
pub use query::*;
pub use review::*;
pub use run::*;
pub use scenario::*;
pub use subject::*;
pub use tool_set::*;
pub use verdict::*;

//! The review in forms that leave the program: a page, a comment, JSON.

pub mod chain;
pub mod changes;
mod page;

use std::path::Path;

pub use page::{Compared, page};

use crate::analysis::Project;
use crate::text::Msg;
use crate::workspace::write_new;

/// Replaces an earlier report, but never a file of the policy.
pub fn write(project: &Project, path: &Path, text: &str) -> Result<(), Msg> {
    if project.files.has_read(path) {
        return Err(msg!("review-report-over-policy", file = path.display().to_string()));
    }
    write_new(path, text.as_bytes(), true)
}

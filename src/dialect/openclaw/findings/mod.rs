//! Mistakes and risks in a config.

use super::OpenClaw;
use crate::model::Finding;

impl OpenClaw {
    pub(super) fn find(&self) -> Vec<Finding> {
        self.problems().iter().map(|problem| problem.finding.clone()).collect()
    }
}

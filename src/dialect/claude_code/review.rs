//! What a review needs to know beyond the verdicts.

impl crate::model::Review for super::ClaudeCode {}

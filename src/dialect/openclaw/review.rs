//! What a review needs to know of this dialect.

impl crate::model::Review for super::OpenClaw {}

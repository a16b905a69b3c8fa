//! What a review needs to know of a dialect beyond its verdicts.

pub trait Review {}

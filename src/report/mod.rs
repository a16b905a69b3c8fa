//! The review as one page.

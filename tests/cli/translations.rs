//! Tests of translations.

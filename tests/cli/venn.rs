//! Tests of venn.

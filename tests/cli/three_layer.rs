//! Tests of three_layer.

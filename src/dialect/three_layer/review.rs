//! What a review needs to know of the three-layer format.

use super::ThreeLayer;
use crate::model::Review;

impl Review for ThreeLayer {}

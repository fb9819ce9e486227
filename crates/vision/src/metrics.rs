//! How well results match the truth.

mod boxes;
mod keypoints;
mod masks;
mod yardstick;

pub use boxes::BoxScores;
pub use keypoints::{KeypointErrors, KeypointScores};
pub use masks::MaskScores;
pub use yardstick::Yardstick;

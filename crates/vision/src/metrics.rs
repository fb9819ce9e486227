//! How well results match the truth.

mod boxes;
mod compared;
mod keypoints;
mod labels;
mod masks;
mod matching;
mod protocol;

pub use boxes::BoxScores;
pub use keypoints::{KeypointErrors, KeypointScores};
pub use labels::LabelScores;
pub use masks::MaskScores;
pub use matching::Match;
pub use protocol::KeypointProtocol;

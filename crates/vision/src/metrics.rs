//! How well results match the truth.

mod boxes;
mod masks;

pub use boxes::BoxScores;
pub use masks::MaskScores;

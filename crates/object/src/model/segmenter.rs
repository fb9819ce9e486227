//! What a class has learned about the pixels of its masks.

use super::Network;

/// How often colours are learned from the guess and the guess from the colours.
pub(crate) const ROUNDS: usize = 2;
/// The cues of a pixel. A stored network reads the first so many, so new ones go last.
pub(crate) const PIXEL_CUES: usize = 52;

/// Decides which pixels of a canvas are the object.
#[derive(Debug, Clone, Default)]
pub(crate) struct Segmenter {
    /// A correction to the plain rule for each round; none if there was no held-out parse to learn them from.
    pub(crate) networks: Vec<Network>,
    /// A patch whose hue is odder than this covers the object, whatever the shape prior says.
    pub(crate) oddest_hue: Option<f32>,
}

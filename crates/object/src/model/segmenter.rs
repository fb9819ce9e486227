//! What a class has learned about the pixels of its masks.

use super::Network;

/// How often colours are learned from the guess and the guess from the colours.
pub(crate) const ROUNDS: usize = 2;
/// The cues of a pixel. A stored network reads the first so many, so new ones go last.
pub(crate) const PIXEL_CUES: usize = 52;

/// The log odds of a pixel that the networks correct.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rule {
    /// The weights of the prior and of the colour ratio, and a lean towards the object, without which a cut shaves off
    /// thin parts.
    pub(crate) weights: [f32; 3],
    /// For a prior from trained terminals, which is right but blurred, a second step. It weighs those odds smoothed
    /// up to the edges, the ratio of nearby colours, the blurred guess, and the shape prior, and has a lean.
    pub(crate) sharpening: Option<[f32; 5]>,
}

impl Rule {
    pub(crate) const PLAIN: Self = Self { weights: [0.6, 0.6, 0.3], sharpening: None };
    /// By logistic regression on three classes, from one and five examples of each.
    pub(crate) const SHARPENED: Self =
        Self { weights: [1.0, 0.35, 0.0], sharpening: Some([3.9, 1.9, -2.35, 0.41, 0.47]) };
}

/// Decides which pixels of a canvas are the object.
#[derive(Debug, Clone)]
pub(crate) struct Segmenter {
    /// Canvas pixels per model pixel.
    pub(crate) zoom: f32,
    /// A correction to the plain rule for each round; none if there was no held-out parse to learn them from.
    pub(crate) networks: Vec<Network>,
    /// A patch whose hue is odder than this covers the object, whatever the shape prior says.
    pub(crate) oddest_hue: Option<f32>,
}

impl Segmenter {
    /// A finer canvas takes time in proportion to its area, and gains nothing on a prior from the parts' silhouettes.
    pub(crate) const ZOOM: f32 = 1.0;
    /// It does gain on a prior from trained terminals.
    pub(crate) const FINE_ZOOM: f32 = 1.5;

    /// One that goes by its rule alone.
    pub(crate) fn plain(zoom: f32) -> Self {
        Self { zoom, networks: Vec::new(), oddest_hue: None }
    }
}

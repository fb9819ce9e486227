use super::Hierarchy;
use crate::segment::Segmenter;

/// Everything that is known of one class.
#[derive(Debug, Clone)]
pub(crate) struct Class {
    pub(crate) label: String,
    pub(crate) hierarchy: Hierarchy,
    /// Indexed by [`Term::index`](super::Term::index). With the RBF kernel, each part's [`Curve`](super::Curve) follows.
    pub(crate) weights: Vec<f64>,
    pub(crate) segmenter: Segmenter,
    pub(crate) calibration: Calibration,
    pub(crate) sizes: Sizes,
}

/// How large the objects were, and how far turned, in training.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    /// The usual longer side, in model pixels.
    pub(crate) length: f32,
    /// The least and greatest length, as shares of the geometric mean of the image's sides.
    pub(crate) shares: (f32, f32),
    /// The least length in pixels, if the images were tight crops.
    pub(crate) least_crop: Option<f32>,
    /// The degrees either way by which they were turned: 0 if they stood upright, 180 if they faced every way.
    pub(crate) turn: f32,
}

/// The evidence at which an object is accepted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Calibration {
    /// For the strongest candidate in an image.
    pub(crate) first: f32,
    /// For every other. People mostly show a model images that hold its object, but seldom a second one, so a weak
    /// runner-up is far more often clutter than an equally weak winner.
    pub(crate) further: f32,
}

use super::Hierarchy;
use crate::segment::Segmenter;

/// Everything that is known of one class.
#[derive(Debug, Clone)]
pub(crate) struct Class {
    pub(crate) label: String,
    pub(crate) hierarchy: Hierarchy,
    /// Indexed by [`Term::index`](super::Term::index).
    pub(crate) weights: Vec<f64>,
    pub(crate) segmenter: Segmenter,
    pub(crate) calibration: Calibration,
    pub(crate) sizes: Sizes,
}

/// How large the objects were in training.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    /// The usual longer side, in model pixels.
    pub(crate) length: f32,
    /// The least and greatest length, as shares of the geometric mean of the image's sides.
    pub(crate) shares: (f32, f32),
    /// The least length in pixels, if the images were tight crops.
    pub(crate) least_crop: Option<f32>,
}

/// Turns evidence, which is minus the energy, into scores that mean the same for every class.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Calibration {
    /// The evidence that scores 0.
    pub(crate) threshold: f32,
    /// The evidence that one point of score stands for.
    pub(crate) unit: f32,
}

impl Calibration {
    pub(crate) fn score(&self, evidence: f32) -> f32 {
        (evidence - self.threshold) / self.unit
    }

    pub(crate) fn evidence(&self, score: f32) -> f32 {
        self.threshold + score * self.unit
    }
}

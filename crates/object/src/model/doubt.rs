//! What a class knows of how its keypoints go wrong: how far they usually miss, and what shows that one is not there.

use aog_numeric::Spread;
use ndarray::Array1;

use super::UsualShape;

/// What [`search`](crate::search) measures of each keypoint to tell its error.
pub(crate) const ERROR_CUES: usize = 6;

#[derive(Debug, Clone)]
pub(crate) struct Doubt {
    pub(crate) shape: UsualShape,
    pub(crate) errors: ErrorModel,
    /// For each keypoint.
    pub(crate) patches: Vec<UsualPatch>,
    /// Ground is blank if the logarithm of its contrast is this much below a keypoint's usual one.
    pub(crate) blank: f32,
}

/// A regression of the logarithm of the mean error, in model pixels.
#[derive(Debug, Clone)]
pub(crate) struct ErrorModel {
    pub(crate) weights: [f32; ERROR_CUES],
    /// For each keypoint, the intercept.
    pub(crate) levels: Vec<f32>,
}

impl ErrorModel {
    pub(crate) fn expected(&self, point: usize, cues: &[f32; ERROR_CUES]) -> f32 {
        (self.levels[point] + self.weights.iter().zip(cues).map(|(weight, cue)| weight * cue).sum::<f32>()).exp()
    }
}

/// The [patch](crate::features::Patch) of one keypoint, where it is visible.
#[derive(Debug, Clone)]
pub(crate) struct UsualPatch {
    /// Of unit length, or zero.
    pub(crate) pattern: Array1<f32>,
    /// The [`misfit`] of patches that are not in the pattern.
    pub(crate) misfit: Spread,
    pub(crate) contrast: f32,
}

/// The logarithm of what two patterns lack of a perfect correlation.
pub(crate) fn misfit(pattern: &Array1<f32>, usual: &Array1<f32>) -> f32 {
    (1.0 - pattern.dot(usual)).max(1e-3).ln()
}

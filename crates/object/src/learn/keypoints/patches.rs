//! The usual patch of each keypoint, and how faint one must be to count as blank.

use aog_numeric::{Spread, mean, median, par_map};
use ndarray::Array1;

use crate::features::{PATCH_VALUES, Patch};
use crate::learn::joint::{Positive, Visibility};
use crate::model::{Landmarks, UsualPatch, misfit};

/// For each object, the patches of its visible keypoints.
pub(super) struct Patches(Vec<Vec<Option<Patch>>>);

impl Patches {
    pub(super) fn new(positives: &[Positive], landmarks: &Landmarks) -> Self {
        /// More would only cost memory.
        const MOST_OBJECTS: usize = 200;

        Self(par_map(positives.iter().step_by(positives.len().div_ceil(MOST_OBJECTS)), |one| {
            let frames = landmarks.patch_frames(&one.in_image(), one.pose.mirrored);
            let seen = frames.iter().zip(&one.visibilities);
            seen.map(|(frame, &seen)| (seen == Visibility::Visible).then(|| Patch::new(one.pyramid, frame))).collect()
        }))
    }

    pub(super) fn usual(&self, point: usize) -> UsualPatch {
        /// The misfit where one patch is all there is: a correlation of 0.8. Its deviation counts as so many patches.
        const ASSUMED: Spread = Spread { mean: -1.6, deviation: 0.4 };
        const ASSUMED_WEIGHT: f32 = 5.0;

        let patches: Vec<&Patch> = self.0.iter().filter_map(|patches| patches[point].as_ref()).collect();
        let sum = patches.iter().fold(Array1::zeros(PATCH_VALUES), |sum, patch| sum + &patch.pattern);
        let unit = |pattern: Array1<f32>| &pattern / pattern.dot(&pattern).sqrt().max(1e-3);
        let left_out = patches.iter().map(|patch| misfit(&patch.pattern, &unit(&sum - &patch.pattern)));
        let misfit = Spread::shrunk(left_out.filter(|_| patches.len() > 1), ASSUMED.deviation, ASSUMED_WEIGHT);
        let Spread { mean: usual, deviation } = misfit.unwrap_or(ASSUMED);
        // Nothing is expected of a point that was never seen.
        let usual = if patches.is_empty() { 0.0 } else { usual };
        let contrast = if patches.is_empty() { Patch::FLAT } else { mean(patches.iter().map(|patch| patch.contrast)) };
        UsualPatch { pattern: unit(sum), misfit: Spread { mean: usual, deviation }, contrast }
    }

    /// The logarithm of the factor by which blank ground has less contrast than a keypoint. Veins on a slide vary little,
    /// but a jaw may vanish in a shadow and still be in sight.
    pub(super) fn blank(&self, usual: &[UsualPatch]) -> f32 {
        /// Contrasts have long tails: faces reach six standard deviations.
        const DEVIATIONS: f32 = 7.0;
        /// A factor of e, which a change of focus does not reach.
        const LEAST: f32 = 1.0;
        /// The variance of a photo's contrasts that is assumed, with the weight of one object.
        const ASSUMED: f32 = 0.09;

        let variance = |patches: &Vec<Option<Patch>>| {
            let offsets =
                patches.iter().zip(usual).filter_map(|(own, usual)| Some(own.as_ref()?.contrast - usual.contrast));
            let overall = median(offsets.clone());
            mean(offsets.map(|offset| (offset - overall).powi(2)))
        };
        let count = self.0.len() as f32;
        // The median, since a slip in the labels of one object would put its point on blank ground.
        let variance = (count * median(self.0.iter().map(variance)) + ASSUMED) / count;
        (DEVIATIONS * variance.sqrt()).max(LEAST)
    }
}

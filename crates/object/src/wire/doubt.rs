//! A class's usual shape, and its doubt about keypoints, to and from their stored form.

use aog_numeric::Spread;
use aog_vision::Point;

use super::checks::{GREATEST_LENGTH, GREATEST_VALUE, bounded, in_range, matrix, require};
use super::v2::{DoubtV2, PatchV2, ShapeV2};
use crate::Error;
use crate::features::PATCH_VALUES;
use crate::model::{Doubt, ErrorModel, UsualPatch, UsualShape};

impl From<&UsualShape> for ShapeV2 {
    fn from(shape: &UsualShape) -> Self {
        Self {
            mean: shape.mean.iter().map(|point| [point.x, point.y]).collect(),
            precision: shape.precision.iter().copied().collect(),
            usual_distance: shape.usual_distance,
        }
    }
}

impl ShapeV2 {
    pub(super) fn open(self, points: usize) -> Result<UsualShape, Error> {
        require(self.mean.len() == points, "its usual shape has the wrong number of points")?;
        in_range(self.mean.as_flattened(), -GREATEST_LENGTH, GREATEST_LENGTH)?;
        bounded(&self.precision)?;
        in_range(&self.usual_distance, 1e-3, GREATEST_VALUE)?;
        Ok(UsualShape {
            mean: self.mean.iter().map(|&[x, y]| Point::new(x, y)).collect(),
            precision: matrix(2 * points, 2 * points, self.precision)?,
            usual_distance: self.usual_distance,
        })
    }
}

impl From<&Doubt> for DoubtV2 {
    fn from(doubt: &Doubt) -> Self {
        let patch = |patch: &UsualPatch| PatchV2 {
            pattern: patch.pattern.to_vec(),
            misfit: [patch.misfit.mean, patch.misfit.deviation],
            contrast: patch.contrast,
        };
        Self {
            shape: (&doubt.shape).into(),
            cue_weights: doubt.errors.weights,
            levels: doubt.errors.levels.clone(),
            patches: doubt.patches.iter().map(patch).collect(),
            blank: doubt.blank,
        }
    }
}

impl DoubtV2 {
    pub(super) fn open(self, points: usize) -> Result<Doubt, Error> {
        require(self.levels.len() == points && self.patches.len() == points, "its doubt does not match its keypoints")?;
        bounded(self.cue_weights.iter().chain(&self.levels))?;
        in_range([&self.blank], 0.0, GREATEST_VALUE)?;
        let patch = |PatchV2 { pattern, misfit: [mean, deviation], contrast }| {
            require(pattern.len() == PATCH_VALUES, "a patch has the wrong size")?;
            bounded(pattern.iter().chain([&mean, &contrast]))?;
            in_range([&deviation], 1e-3, GREATEST_VALUE)?;
            Ok(UsualPatch { pattern: pattern.into(), misfit: Spread { mean, deviation }, contrast })
        };
        Ok(Doubt {
            shape: self.shape.open(points)?,
            errors: ErrorModel { weights: self.cue_weights, levels: self.levels },
            patches: self.patches.into_iter().map(patch).collect::<Result<_, Error>>()?,
            blank: self.blank,
        })
    }
}

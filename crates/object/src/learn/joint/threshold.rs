//! The scale of a trained model's scores, and its threshold.

use aog_vision::Pyramid;

use super::lesson::Lesson;
use super::{Weighted, mean};
use crate::features::View;
use crate::model::{Calibration, scaled_weights};
use crate::{Error, tune};

/// The evidence of the usual training object, less that of the usual best parse of clutter.
const GAP: f32 = 14.0;

impl Weighted {
    /// Brings the energy to the scale of every other class's evidence, and gives the thresholds and the share of the
    /// `fresh` views of clutter that pass the first.
    pub(in crate::learn) fn calibrate(
        &mut self,
        lessons: &[Lesson],
        fresh: &[(&Pyramid, View)],
        objects: usize,
    ) -> Result<(Calibration, f32), Error> {
        let (object, rivals) = (self.usual_object(lessons)?, self.best_energies(fresh)?);
        let clutter = mean(&rivals);
        let factor = GAP / (clutter - object).max(0.01 * GAP);
        self.weights = scaled_weights(&self.weights, self.hierarchy.parts.len(), factor.into());
        self.shift(-clutter * factor);
        let rivals: Vec<f32> = rivals.iter().map(|energy| (clutter - energy) * factor).collect();
        let deviation = mean(&rivals.iter().map(|evidence| evidence * evidence).collect::<Vec<_>>()).sqrt();
        if tune("DEBUG", 0.0) > 0.0 {
            eprintln!(
                "n {objects} object {object} clutter {clutter} sd {} max {}",
                deviation / 4.0,
                rivals.iter().copied().fold(0.0, f32::max) / 4.0
            );
        }
        let calibration = Calibration { first: 0.0, further: 0.0 };
        let passed = rivals.iter().filter(|&&evidence| evidence >= tune("FIRST", 5.0)).count();
        Ok((calibration, passed as f32 / rivals.len().max(1) as f32))
    }
}

//! The scale of a model's energy, and its threshold.

use super::{Lesson, Negatives, Weighted, mean};
use crate::Error;
use crate::model::{Calibration, Term, scaled_weights};

/// Views that the learner has not seen.
const FRESH_VIEWS: usize = 100;
/// The evidence of the usual training object. The usual best parse of clutter has 0.
const GAP: f32 = 14.0;
/// The threshold, as a share of the gap, from very few objects and from very many. Templates fit a few objects far
/// better than they will fit new ones.
const THRESHOLDS: (f32, f32) = (0.42, 0.55);
/// The number of objects at which it lies half-way between those.
const SOME_OBJECTS: f32 = 100.0;
/// The strongest candidate of an image needs this share of the gap less: without backgrounds, and with.
const LENIENCE: [f32; 2] = [0.15, 0.07];
/// A model that can hardly tell objects from clutter is not stretched as if it could.
const LEAST_SHARE: f32 = 0.05;

impl Weighted {
    /// Scales and shifts the energy so that the two energies `from`, the lower first, become those of `to`.
    pub(super) fn rescale(&mut self, from: [f32; 2], to: [f32; 2]) {
        let factor = (to[1] - to[0]) / (from[1] - from[0]).max(LEAST_SHARE * from[0].abs()).max(LEAST_SHARE);
        self.weights = scaled_weights(&self.weights, self.hierarchy.parts.len(), factor.into());
        let (shift, weight) = (to[1] - factor * from[1], self.weights[Term::Surprise.index(self.hierarchy.root())]);
        self.hierarchy.surprises.iter_mut().for_each(|surprise| *surprise += shift / weight as f32);
    }

    /// Brings the energy to the scale of every other class's evidence. Gives the thresholds, and the share of new views
    /// without objects that pass the first.
    pub(in crate::learn) fn calibrate(
        &mut self,
        lessons: &[Lesson],
        negatives: &Negatives,
        objects: usize,
    ) -> Result<(Calibration, f32), Error> {
        let fresh = negatives.views(lessons.len()..lessons.len() + FRESH_VIEWS);
        self.rescale([self.usual_object(lessons)?, mean(self.best_energies(&fresh)?)], [-GAP, 0.0]);
        let trust = objects as f32 / (objects as f32 + SOME_OBJECTS);
        let further = GAP * (THRESHOLDS.0 + trust * (THRESHOLDS.1 - THRESHOLDS.0));
        let first = further - GAP * LENIENCE[usize::from(negatives.are_given())];
        let passes = self.best_energies(&fresh)?.into_iter().map(|energy| f32::from(-energy >= first));
        Ok((Calibration { first, further, grey_allowance: 0.0 }, mean(passes)))
    }
}

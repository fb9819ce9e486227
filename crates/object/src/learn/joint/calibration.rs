//! Calibration: the scale of a model's energy, and its threshold.
//!
//! Few objects fit their templates better than new ones will, and by how much depends on the class: ten new cars keep 0.6
//! of the gap to clutter, and people 0.1. Cross-validation measures that share.

use std::collections::BTreeMap;

use aog_detect::Calibration;
use aog_numeric::{KFold, mean};
use aog_vision::Pyramid;

use super::{Constraint, Negatives, Warp, WeightedHierarchy};
use crate::Error;
use crate::features::CellGrid;
use crate::model::{Term, scaled_weights};

/// Views that the learner has not seen.
const FRESH_VIEWS: usize = 100;
/// A usual object is taken to have at least this much more evidence than the threshold.
const LEAST_HEADROOM: f32 = 4.0;
const FOLDS: usize = 3;
/// A model that can hardly tell objects from clutter is not stretched as if it could.
const LEAST_SHARE: f32 = 0.05;
/// With a lower [`held_out_share`], many new objects are missed or misplaced.
pub(in crate::learn) const POOR_SHARE: f32 = 0.4;

/// The share of the gap between clutter and the training objects that new objects keep, by cross-validation. Templates
/// fit a few objects far better than they will fit new ones, and more so the more those vary.
///
/// `estimate` gives the closed form of the photos that its argument accepts, which stands in for the trained model.
/// The objects' own `surroundings` are the truer clutter, if there are enough.
pub(in crate::learn) fn held_out_share(
    warps: &[Warp],
    negatives: &Negatives,
    surroundings: &[(&Pyramid, CellGrid)],
    estimate: impl Fn(&dyn Fn(usize) -> bool) -> Result<WeightedHierarchy, Error>,
) -> Result<f32, Error> {
    /// What new objects are taken to keep of the gap where training has only one.
    const ASSUMED_SHARE: f32 = 0.5;
    /// Views of objects, and without them, that each fold's model is tried on.
    const TRIED: usize = 16;

    let photos: Vec<usize> = warps.iter().map(|warp| warp.positive.photo).collect();
    let folds = KFold::grouped(&photos, FOLDS);
    let fold_of: BTreeMap<usize, usize> =
        photos.iter().enumerate().map(|(at, &photo)| (photo, folds.fold(at))).collect();
    let clutter_views =
        if surroundings.len() < TRIED { negatives.views(0..TRIED) } else { surroundings[..TRIED].to_vec() };
    let mut shares = Vec::new();
    for fold in (0..folds.count()).filter(|_| folds.count() > 1) {
        let model = estimate(&|photo| fold_of.get(&photo) != Some(&fold))?;
        let energies = |held_out: bool| {
            let warps = warps.iter().filter(|warp| (fold_of[&warp.positive.photo] == fold) == held_out).take(TRIED);
            model.best_energies(&warps.map(|warp| (warp.positive.pyramid, warp.view)).collect::<Vec<_>>())
        };
        let clutter = mean(model.best_energies(&clutter_views)?);
        let gap = (clutter - mean(energies(false)?)).max(1e-3);
        shares.extend(energies(true)?.into_iter().map(|energy| (clutter - energy) / gap));
    }
    // Several objects of one photo are taken to stand for their class, as the symbols of a sheet do.
    let is_alone = warps.iter().all(|warp| warp.positive.bounds == warps[0].positive.bounds);
    let assumed = if is_alone { ASSUMED_SHARE } else { 1.0 };
    Ok(if shares.is_empty() { assumed } else { mean(shares) })
}

impl WeightedHierarchy {
    /// Scales and shifts the energy so that the two energies `from`, the lower first, become those of `to`.
    pub(super) fn rescale(&mut self, from: [f32; 2], to: [f32; 2]) {
        let factor = (to[1] - to[0]) / (from[1] - from[0]).max(LEAST_SHARE * from[0].abs()).max(LEAST_SHARE);
        self.weights = scaled_weights(&self.weights, self.hierarchy.parts.len(), factor.into());
        let shift = to[1] - factor * from[1];
        let weight = self.weights[Term::Surprise.index(self.hierarchy.root())];
        self.hierarchy.surprises.iter_mut().for_each(|surprise| *surprise += shift / weight as f32);
    }

    /// Brings the energy to a fixed scale. Gives its calibration, and the share of new views without objects that pass.
    pub(in crate::learn) fn calibrate(
        &mut self,
        constraints: &[Constraint],
        negatives: &Negatives,
        objects: usize,
        held_out: f32,
        strictness: f32,
    ) -> Result<(Calibration, f32), Error> {
        /// The evidence of the usual training object. The usual best parse of clutter has 0.
        const GAP: f32 = 14.0;
        /// The highest threshold, as a share of the gap, from very few objects and from very many.
        const THRESHOLDS: (f32, f32) = (0.42, 0.55);
        /// The number of objects at which it lies half-way between those.
        const SOME_OBJECTS: f32 = 100.0;
        /// The threshold lies at least this share of the gap below the usual held-out object.
        const MISS_MARGIN: f32 = 0.18;

        let fresh = negatives.views(constraints.len()..constraints.len() + FRESH_VIEWS);
        self.rescale([self.usual_object(constraints)?, mean(self.best_energies(&fresh)?)], [-GAP, 0.0]);
        let wrong: Vec<f32> = self.best_energies(&fresh)?.into_iter().map(|energy| -energy).collect();
        let trust = objects as f32 / (objects as f32 + SOME_OBJECTS);
        let strict = THRESHOLDS.0 + trust * (THRESHOLDS.1 - THRESHOLDS.0);
        let threshold = strictness * GAP * (held_out - MISS_MARGIN).clamp(LEAST_SHARE, strict);
        let calibration = Calibration { threshold, usual: (GAP * held_out.min(1.0)).max(threshold + LEAST_HEADROOM) };
        Ok((calibration, mean(wrong.into_iter().map(|evidence| f32::from(evidence >= threshold)))))
    }
}

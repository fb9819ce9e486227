//! The expected error of each keypoint: a Gamma regression with a logarithmic link, on the misses of held-out objects.
//!
//! That fits the mean itself, where least squares on logarithms would fit something below it. The weights of the cues are
//! drawn towards those that suit most classes, and the keypoints' intercepts towards their mean, so five objects suffice.

use aog_numeric::{Ridge, mean};
use ndarray::{Array1, Array2, Axis};

use crate::model::{ERROR_CUES, ErrorModel};

/// One keypoint of a held-out object.
pub(super) struct Miss {
    pub(super) point: usize,
    pub(super) cues: [f32; ERROR_CUES],
    /// In model pixels.
    pub(super) error: f32,
}

/// What is believed before any miss is seen.
pub(super) struct ErrorPrior {
    pub(super) weights: [f32; ERROR_CUES],
    /// The weights and the intercept of a class that has too few objects to hold any out. These must also tell an easy
    /// class from a hard one, and so are steeper.
    pub(super) alone: ([f32; ERROR_CUES], f32),
}

/// Keypoints with the same number in `kinds`, which is that of one of them, share their intercept.
pub(super) fn fit_errors(misses: &[Miss], kinds: &[usize], prior: &ErrorPrior) -> ErrorModel {
    const ROUNDS: usize = 40;
    /// The prior of an intercept counts as this many misses.
    const LEVEL_PRIOR: f32 = 14.0;
    /// That of a weight counts as this many objects whose cue is 1 off the mean. The points of one go wrong together.
    const WEIGHT_PRIOR: f32 = 4.0;
    /// A miss counts as at most this many times what was expected, or one slip in the labels would set the level.
    const WILDEST: f32 = 8.0;

    let cues = Array2::from_shape_fn((misses.len(), ERROR_CUES), |(miss, cue)| misses[miss].cues[cue]);
    let penalty = WEIGHT_PRIOR * kinds.len() as f32;
    let assumed = || ErrorModel { weights: prior.alone.0, levels: vec![prior.alone.1; kinds.len()] };
    let Some(usual) = cues.mean_axis(Axis(0)) else { return assumed() };
    let cues = cues - &usual;
    let Ok(ridge) = Ridge::new(cues.t().dot(&cues), |_| penalty) else { return assumed() };
    let believed = Array1::from_iter(prior.weights);
    let mut weights = believed.clone();
    let mut level = mean(misses.iter().map(|miss| miss.error)).max(1e-3).ln();
    let mut own = vec![0.0; kinds.len()];
    // Fisher scoring, on the three kinds of parameter in turn.
    for round in 0..3 * ROUNDS {
        let ratio = |(miss, sum): (&Miss, f32)| miss.error / (level + own[kinds[miss.point]] + sum).exp();
        let ratios: Array1<f32> =
            misses.iter().zip(cues.dot(&weights)).map(|it| ratio(it).clamp(0.01, WILDEST)).collect();
        match round % 3 {
            0 => {
                let gradient = cues.t().dot(&(ratios - 1.0)) + (&believed - &weights) * penalty;
                weights.scaled_add(0.5, &ridge.solve(gradient.insert_axis(Axis(1)).view()).column(0));
            }
            1 => {
                let mut sums: Vec<[f32; 2]> = own.iter().map(|own| [-LEVEL_PRIOR * own, LEVEL_PRIOR]).collect();
                for (miss, ratio) in misses.iter().zip(ratios) {
                    let [gradient, curvature] = &mut sums[kinds[miss.point]];
                    *gradient += ratio - 1.0;
                    *curvature += ratio.max(1.0);
                }
                own.iter_mut().zip(sums).for_each(|(own, [gradient, curvature])| *own += gradient / curvature);
            }
            _ => level += mean(ratios).ln(),
        }
    }
    let level = level - usual.dot(&weights);
    ErrorModel {
        weights: std::array::from_fn(|cue| weights[cue]),
        levels: kinds.iter().map(|&kind| level + own[kind]).collect(),
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_mean_error_is_recovered_from_skewed_misses_against_a_wrong_prior() {
        let mut random = aog_numeric::generator(0, 0, 0);
        let truth = |point: usize, cue: f32| [0.5, 2.0][point] * (0.8 * cue).exp();
        let miss = |index: usize| {
            let cues = [(); ERROR_CUES].map(|()| random.random_range(0.0..2.0));
            let exponential = -random.random_range(1e-6..1f32).ln();
            Miss { point: index % 2, cues, error: truth(index % 2, cues[0]) * exponential }
        };
        let misses: Vec<Miss> = (0..8000).map(miss).collect();
        let model =
            fit_errors(&misses, &[0, 1], &ErrorPrior { weights: [0.3; ERROR_CUES], alone: ([0.0; ERROR_CUES], 0.0) });
        for (point, cue) in [(0, 0.2), (0, 1.8), (1, 0.2), (1, 1.8)] {
            let ratio = model.expected(point, &[cue, 1.0, 1.0, 1.0, 1.0, 1.0]) / truth(point, cue);
            assert!((ratio - 1.0).abs() < 0.1, "{ratio}");
        }
    }
}

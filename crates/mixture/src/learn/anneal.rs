//! EM on soft templates that harden step by step.
//!
//! Where components overlap, a wrong bit of a binary template draws just the rows that confirm it, and EM is stuck. A
//! soft bit can change its mind by degrees.

use aog_bits::BitRows;

use super::two_round::GREATEST_NOISE;
use crate::scorer::Scorer;
use crate::{Error, Mixture, Noise, Statistics};

const ROUNDS: usize = 60;
/// The log odds of a bit whose mean is just that of an ON bit under the noise, in the first round and in the last.
/// Softer starts and harder ends recover no more planted templates.
const SHARPNESS: (f64, f64) = (2.0, 4.0);

/// A mixture with shared noise, to start EM from. The weights are held equal, so that no component starves meanwhile.
pub(super) fn anneal(rows: BitRows, start: &Mixture) -> Result<Mixture, Error> {
    let mut statistics = start.statistics(rows)?;
    let flip = start.noise_level().min(GREATEST_NOISE);
    let weights = vec![1.0 / start.components() as f64; start.components()];
    let gap = 1.0 - 2.0 * flip;
    for round in 0..ROUNDS {
        let sharpness = SHARPNESS.0 * (SHARPNESS.1 / SHARPNESS.0).powf(round as f64 / (ROUNDS - 1) as f64);
        let mut probabilities = Vec::with_capacity(statistics.ones.len());
        for (mass, ones) in statistics.by_component() {
            let odds = |ones: &f64| sharpness * (2.0 * ones - mass) / (gap * mass.max(1.0));
            probabilities.extend(ones.iter().map(|ones| flip + gap / (1.0 + (-odds(ones)).exp())));
        }
        statistics = Statistics::gather(&Scorer::bernoulli(&weights, &probabilities), rows)?;
    }
    statistics.estimate(Noise::Shared)
}

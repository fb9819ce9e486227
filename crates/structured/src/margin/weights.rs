//! Weights that keep to their lower bounds.

use super::sparse::Sparse;

/// The weights that the multipliers stand for: `max(lower bounds, centre + Σ α·d)`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Weights {
    values: Vec<f64>,
    /// In rising order of index. Few weights have one, so the rest are spared the work.
    bounds: Vec<Bound>,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Bound {
    index: usize,
    least: f64,
    /// How far the bound holds its weight up: its own multiplier.
    lift: f64,
}

impl Weights {
    pub(super) fn new(mut values: Vec<f64>, lower_bounds: &[f64]) -> Self {
        let bounds = lower_bounds.iter().enumerate().filter(|(_, least)| least.is_finite());
        let mut bounds: Vec<_> = bounds.map(|(index, &least)| Bound { index, least, lift: 0.0 }).collect();
        bounds.iter_mut().for_each(|bound| bound.enforce(&mut values));
        Self { values, bounds }
    }

    pub(super) fn as_slice(&self) -> &[f64] {
        &self.values
    }

    pub(super) fn add(&mut self, direction: &Sparse, factor: f64) {
        direction.add_to(&mut self.values, factor);
        for (run, _) in direction.runs() {
            let first = self.bounds.partition_point(|bound| bound.index < run.start);
            let touched = self.bounds[first..].iter_mut().take_while(|bound| bound.index < run.end);
            touched.for_each(|bound| bound.enforce(&mut self.values));
        }
    }

    /// The weights' part of the dual objective: `½|w − centre|² − w · Σ α·d`.
    pub(super) fn dual_term(&self, centre: &[f64]) -> f64 {
        let free = self.values.iter().zip(centre).map(|(weight, centre)| 0.5 * (centre - weight) * (centre + weight));
        free.chain(self.bounds.iter().map(|bound| bound.lift * bound.least)).sum()
    }

    pub(super) fn is_valid(&self, dimension: usize) -> bool {
        self.values.len() == dimension
            && self.values.iter().all(|weight| weight.is_finite())
            && self.bounds.is_sorted_by(|bound, next| bound.index < next.index)
            && self.bounds.iter().all(|bound| bound.index < dimension && (bound.least + bound.lift).is_finite())
    }
}

impl Bound {
    fn enforce(&mut self, weights: &mut [f64]) {
        let free = weights[self.index] - self.lift;
        weights[self.index] = free.max(self.least);
        self.lift = weights[self.index] - free;
    }
}

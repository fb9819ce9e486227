//! Weights together with their running average.

/// Weights within lower bounds, and the mean of their history.
///
/// A change `δ` made after `t` of `n` iterates is absent from the first `t`, so the mean is `w − Σ t·δ / n`. Keeping
/// that sum costs nothing for the weights that a step leaves alone.
#[derive(Debug)]
pub(crate) struct Averaged<'a> {
    current: Vec<f64>,
    lag: Vec<f64>,
    lower_bounds: Option<&'a [f64]>,
    iterates: usize,
}

impl<'a> Averaged<'a> {
    pub(crate) fn new(mut start: Vec<f64>, lower_bounds: Option<&'a [f64]>) -> Self {
        for (weight, bound) in start.iter_mut().zip(lower_bounds.unwrap_or_default()) {
            *weight = weight.max(*bound);
        }
        Self { lag: vec![0.0; start.len()], current: start, lower_bounds, iterates: 0 }
    }

    pub(crate) fn current(&self) -> &[f64] {
        &self.current
    }

    pub(crate) fn iterates(&self) -> usize {
        self.iterates
    }

    /// Moves the weights as far as the bounds allow. Returns whether any moved, or `None` on overflow.
    pub(crate) fn step(&mut self, changes: impl Iterator<Item = (usize, f64)>) -> Option<bool> {
        let mut moved = false;
        for (index, change) in changes {
            let weight = self.bounded(index, self.current[index] + change);
            let change = weight - std::mem::replace(&mut self.current[index], weight);
            self.lag[index] += self.iterates as f64 * change;
            if !self.lag[index].is_finite() {
                return None;
            }
            moved |= change != 0.0;
        }
        Some(moved)
    }

    /// Adds the current weights to the history.
    pub(crate) fn record(&mut self) {
        self.iterates += 1;
    }

    /// The mean of a history of this length, in which the current weights hold to the end.
    pub(crate) fn mean(&self, iterates: usize) -> Vec<f64> {
        let means = self.current.iter().zip(&self.lag).map(|(weight, lag)| weight - lag / iterates as f64);
        // Rounding can put a mean a hair below its bound.
        means.enumerate().map(|(index, mean)| self.bounded(index, mean)).collect()
    }

    fn bounded(&self, index: usize, weight: f64) -> f64 {
        self.lower_bounds.map_or(weight, |bounds| weight.max(bounds[index]))
    }
}

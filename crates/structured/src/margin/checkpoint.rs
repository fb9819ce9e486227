//! The whole state of a run, from which it can go on.

use super::dual::Dual;

/// The whole state of a [`MaxMargin`](super::MaxMargin) run between two batches.
///
/// An observer is lent one. With the feature `serde` it can be saved, in any format that keeps floats exactly, and it is
/// checked when it is [resumed](super::MaxMargin::resume). It is as large as the working set. It holds the solver's
/// insides, so it is for the version of this crate that wrote it; keep the weights for longer than that.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Checkpoint {
    pub(super) dual: Dual,
    pub(super) c: f64,
    pub(super) oracle_calls: usize,
    /// The weights that this pass searches with throughout, so as to measure their objective.
    pub(super) held: Option<Vec<f64>>,
    /// The totals of this pass so far.
    pub(super) pass: Totals,
    /// The totals since the cache was last optimised.
    pub(super) recent: Totals,
    /// Multiply-adds that oracle calls have earned and the cache has not used.
    pub(super) credit: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Totals {
    pub(super) calls: usize,
    pub(super) slack: f64,
    pub(super) gap: f64,
}

impl Totals {
    pub(super) fn count(&mut self, slack: f64, gap: f64) {
        *self = Self { calls: self.calls + 1, slack: self.slack + slack, gap: self.gap + gap };
    }
}

impl Checkpoint {
    pub(super) fn new(dual: Dual, c: f64, held: Option<Vec<f64>>) -> Self {
        Self { dual, c, oracle_calls: 0, held, pass: Totals::default(), recent: Totals::default(), credit: 0 }
    }

    /// The weights so far.
    pub fn weights(&self) -> &[f64] {
        self.dual.weights.as_slice()
    }

    /// The oracle calls so far. A pass makes one for each example.
    pub fn oracle_calls(&self) -> usize {
        self.oracle_calls
    }

    pub(super) fn is_valid(&self, dimension: usize, examples: usize) -> bool {
        let is_finite = |values: &[f64]| values.iter().all(|value| value.is_finite());
        self.dual.is_valid(dimension, examples)
            && self.held.as_ref().is_none_or(|held| held.len() == dimension && is_finite(held))
            && is_finite(&[self.pass.slack, self.pass.gap, self.recent.slack, self.recent.gap])
            && self.oracle_calls < usize::MAX / 2
            && self.pass.calls <= examples.min(self.oracle_calls)
            && self.recent.calls <= self.pass.calls
    }
}

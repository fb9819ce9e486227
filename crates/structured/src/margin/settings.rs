//! The settings of max-margin training.

/// Structured max-margin's settings. Start from [`default`](Self::default) and change fields.
///
/// The [crate's documentation](crate#max-margin) gives the objective and the algorithm.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MaxMargin {
    /// The price of a unit of slack in one example; 1 by default.
    pub c: f64,
    /// Training has converged when the duality gap is at most this share of the objective; 0.01 by default.
    pub tolerance: f64,
    /// The most passes of the oracle over the examples; 50 by default.
    pub epochs: usize,
    /// Whether the last of those passes is spent on measuring the objective, so that there is always a gap to report;
    /// true by default. With few passes, it is better spent on learning.
    pub measure: bool,
    /// Decides the order of the examples.
    pub seed: u64,
    /// How many examples are searched under the same weights, and so can be searched at once; 1 by default.
    pub batch: usize,
    /// The regulariser is `½|w − centre|²`, and training starts there; zeros by default.
    pub centre: Option<Vec<f64>>,
    /// The least value of each weight, with negative infinity for a free one.
    pub lower_bounds: Option<Vec<f64>>,
    /// The most bytes of cached constraints; 400 MB by default. One constraint an example is kept in any case.
    pub memory: usize,
    /// The most multiply-adds spent on cached constraints, for each oracle call; a million by default. The slower the
    /// oracle, the more it pays to raise it.
    pub effort: usize,
}

impl Default for MaxMargin {
    fn default() -> Self {
        Self {
            c: 1.0,
            tolerance: 0.01,
            epochs: 50,
            measure: true,
            seed: 0,
            batch: 1,
            centre: None,
            lower_bounds: None,
            memory: 400_000_000,
            effort: 1_000_000,
        }
    }
}

impl MaxMargin {
    pub(super) fn centre_or_zeros(&self, dimension: usize) -> Vec<f64> {
        self.centre.clone().unwrap_or_else(|| vec![0.0; dimension])
    }
}

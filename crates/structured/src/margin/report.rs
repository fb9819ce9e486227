//! What max-margin training returns.

use super::Checkpoint;
use crate::Stop;

/// What [`MaxMargin`](super::MaxMargin) returns.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MarginFit {
    /// The weights to predict with.
    pub weights: Vec<f64>,
    /// How training went.
    pub report: MarginReport,
    /// The working set, for a [warm start](super::MaxMargin::refit).
    pub(super) state: Checkpoint,
}

/// How max-margin training went.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MarginReport {
    /// Why it ended.
    pub stop: Stop,
    /// The objective of the returned weights, if the last pass [measured](super::MaxMargin::measure) it.
    pub primal: Option<f64>,
    /// A lower bound on the objective of any weights.
    pub dual: f64,
    /// `primal − dual`: the most by which the returned weights miss the optimum.
    pub gap: Option<f64>,
    /// The calls of [`most_violating`](crate::MarginProblem::most_violating): the cost, on any machine.
    pub oracle_calls: usize,
    /// The size of the working set at the end.
    pub constraints: usize,
}

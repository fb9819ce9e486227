//! What learning returns, and what it tells an observer.

use std::collections::HashMap;

use crate::{Mixture, Statistics};

/// A component that is responsible for fewer rows than this is empty.
const LEAST_ROWS: f64 = 0.5;

/// A learned mixture, and how it came about.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The mixture. [`Em::fit`](crate::Em::fit) orders its components from the heaviest down.
    pub mixture: Mixture,
    /// What happened.
    pub report: Report,
}

/// Why learning ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The two rounds of Algorithm 1 were done.
    TwoRounds,
    /// EM converged, and no move that was tried helped.
    Converged,
    /// EM was still gaining after `max_rounds`.
    RoundLimit,
    /// EM converged, but there were moves left to try after `max_moves`.
    MoveLimit,
}

/// What learning did.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Why it ended.
    pub stop: Stop,
    /// The log-likelihood of all rows under the mixture, in nats.
    pub log_likelihood: f64,
    /// Passes of EM over all rows, in all runs for this number of components.
    pub rounds: usize,
    /// Moves that were kept.
    pub moves: usize,
    /// Components that are responsible for less than half a row.
    pub empty: Vec<usize>,
    /// Pairs of components with the same template. With per-bit noise their probabilities may still differ.
    pub twins: Vec<(usize, usize)>,
    /// Each number of components that was fitted, in rising order, with its BIC.
    pub bic: Vec<(usize, f64)>,
}

/// How far learning has come; given after each round of EM over all rows.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The number of components being fitted.
    pub components: usize,
    /// Rounds so far, for that number.
    pub rounds: usize,
    /// The mean log-likelihood of a row in this round. It falls when a move is tried.
    pub mean_log_likelihood: f64,
}

impl Fit {
    /// `statistics` are the mixture's own, of all rows.
    pub(crate) fn new(mixture: Mixture, statistics: &Statistics, stop: Stop, rounds: usize) -> Self {
        let components = mixture.components();
        let log_likelihood = statistics.log_likelihood;
        let empty = (0..components).filter(|&component| statistics.masses[component] < LEAST_ROWS).collect();
        let templates = mixture.templates().view();
        let mut firsts = HashMap::new();
        let twins = (0..components)
            .map(|one| (*firsts.entry(templates.slice(one..one + 1).words()).or_insert(one), one))
            .filter(|(first, one)| first != one)
            .collect();
        let bic = vec![(components, mixture.penalty(statistics.rows as usize) - 2.0 * log_likelihood)];
        Self { mixture, report: Report { stop, log_likelihood, rounds, moves: 0, empty, twins, bic } }
    }
}

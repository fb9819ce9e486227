//! The settings of EM.

use crate::error::require;
use crate::{Error, Noise};

/// How many components to fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Components {
    /// This many.
    Exactly(usize),
    /// As many as give the lowest [BIC](crate::Mixture::bic), up to this number. The search ends after three numbers in
    /// a row that are no better.
    UpTo(usize),
}

/// How to search; the [crate's documentation](crate#learning) describes both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Two rounds on a sample, then EM to convergence and split-merge.
    #[default]
    Best,
    /// The paper's Algorithm 1, with guards.
    TwoRound,
}

/// The learner. Start from [`new`](Self::new) or [`auto`](Self::auto), change fields, and call [`fit`](Self::fit).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Em {
    /// How many components.
    pub components: Components,
    /// How to search.
    pub method: Method,
    /// The kind of mixture.
    pub noise: Noise,
    /// Decides every random choice.
    pub seed: u64,
    /// The number of rows that the first round starts from, l. By default [`Method::TwoRound`] takes Theorem 2's number
    /// for equal weights and δ = 0.1, but no more than 1,000 or four a component, whichever is greater.
    pub starts: Option<usize>,
    /// EM has converged when a round raises the log-likelihood by less than this many nats a row.
    pub tolerance: f64,
    /// The most rounds of one run of EM.
    pub max_rounds: usize,
    /// The most moves that are tried after EM has first converged, each with a run of EM of its own.
    pub max_moves: usize,
}

impl Em {
    /// The defaults, for this many components.
    pub fn new(components: usize) -> Self {
        Self {
            components: Components::Exactly(components),
            method: Method::default(),
            noise: Noise::default(),
            seed: 0,
            starts: None,
            tolerance: 1e-3,
            max_rounds: 200,
            max_moves: 20,
        }
    }

    /// The defaults, with the number of components chosen by BIC, up to 256.
    pub fn auto() -> Self {
        Self { components: Components::UpTo(256), ..Self::new(1) }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (Components::Exactly(components) | Components::UpTo(components)) = self.components;
        require(components > 0, "components", "at least 1")?;
        require(self.starts != Some(0), "starts", "at least 1")?;
        require(self.tolerance > 0.0 && self.tolerance.is_finite(), "tolerance", "a positive number")
    }
}

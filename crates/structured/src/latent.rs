//! Max-margin with latent variables, after Yu and Joachims: impute them, refit, and repeat.
//!
//! Each refit keeps the constraints that still hold.

use crate::checks::require;
use crate::{Error, MarginProblem, MarginReport, MaxMargin};

/// A problem whose labels leave part of each true output open.
pub trait LatentProblem: MarginProblem {
    /// Fills in every truth with the output of lowest energy under `weights` that agrees with its labels, and returns
    /// the examples whose truth changed. Before the first call, the truths must hold a first guess.
    ///
    /// # Errors
    ///
    /// An error ends training. It comes with the index of the example that failed.
    fn impute(&mut self, weights: &[f64]) -> Result<Vec<usize>, (usize, Self::Error)>;
}

/// Max-margin with latent variables: fit, impute, refit warm, and repeat. Start from [`default`](Self::default).
///
/// If the loss does not depend on what is imputed, no round raises the objective by more than the learner's tolerance.
/// The optimum is a local one, so the first guess matters.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Latent {
    /// The learner of each round.
    pub learner: MaxMargin,
    /// The most fits; 10 by default.
    pub rounds: usize,
}

/// What [`Latent`] returns.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LatentFit {
    /// The weights of the last round.
    pub weights: Vec<f64>,
    /// The report of each round.
    pub rounds: Vec<MarginReport>,
    /// Whether the last imputation changed nothing.
    pub is_settled: bool,
}

impl Default for Latent {
    fn default() -> Self {
        Self { learner: MaxMargin::default(), rounds: 10 }
    }
}

impl Latent {
    /// Learns weights, and leaves the problem's truths as those weights impute them.
    ///
    /// # Errors
    ///
    /// As for [`MaxMargin::fit`].
    pub fn fit<P: LatentProblem + ?Sized>(&self, problem: &mut P) -> Result<LatentFit, Error<P::Error>> {
        require(self.rounds > 0, "rounds", "at least 1")?;
        let mut fit = self.learner.fit(problem)?;
        let mut rounds = Vec::new();
        loop {
            rounds.push(fit.report);
            let changed =
                problem.impute(&fit.weights).map_err(|(example, source)| Error::Problem { example, source })?;
            if changed.is_empty() || rounds.len() == self.rounds {
                return Ok(LatentFit { weights: fit.weights, rounds, is_settled: changed.is_empty() });
            }
            fit = self.learner.refit(problem, fit, &changed)?;
        }
    }
}

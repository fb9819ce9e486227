use std::ops::ControlFlow;

use super::block::Block;
use super::dual::Dual;
use super::run::Run;
use super::weights::Weights;
use super::{Checkpoint, MarginFit};
use crate::checks::{check_bounds, check_weights, require};
use crate::{Error, MarginProblem};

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
    /// Learns weights for a problem.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the problem has no examples, fails, or gives an invalid feature or loss.
    pub fn fit<P: MarginProblem + ?Sized>(&self, problem: &P) -> Result<MarginFit, Error<P::Error>> {
        self.fit_observed(problem, |_| ControlFlow::Continue(()))
    }

    /// Learns weights, and lends `observer` a checkpoint after each batch. It can end training early.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit).
    pub fn fit_observed<P: MarginProblem + ?Sized>(
        &self,
        problem: &P,
        observer: impl FnMut(&Checkpoint) -> ControlFlow<()>,
    ) -> Result<MarginFit, Error<P::Error>> {
        self.check(problem)?;
        let dual = Dual::new(self.start(problem), vec![Block::new(self.c); problem.examples()], self.c);
        Run::new(self, problem, Checkpoint::new(dual, self.c, None)).finish(observer)
    }

    /// Goes on from a checkpoint. With the same settings and problem, the result is that of an unbroken run, to the
    /// bit. The problem, `c`, `centre` and `lower_bounds` must not have changed.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit), and if the checkpoint is damaged or has another size or `c`.
    pub fn resume<P: MarginProblem + ?Sized>(
        &self,
        problem: &P,
        checkpoint: Checkpoint,
        observer: impl FnMut(&Checkpoint) -> ControlFlow<()>,
    ) -> Result<MarginFit, Error<P::Error>> {
        self.check(problem)?;
        check_state(&checkpoint, problem)?;
        if checkpoint.c != self.c {
            return Err(Error::Checkpoint { reason: "it was made with another `c`" });
        }
        Run::new(self, problem, checkpoint).finish(observer)
    }

    /// A warm start: learns from the working set and the weights of an earlier fit, whose settings may have been any.
    /// `changed` lists the examples that are no longer the same, and whose constraints are therefore void.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit), and if the earlier problem had another size.
    pub fn refit<P: MarginProblem + ?Sized>(
        &self,
        problem: &P,
        earlier: MarginFit,
        changed: &[usize],
    ) -> Result<MarginFit, Error<P::Error>> {
        self.check(problem)?;
        check_state(&earlier.state, problem)?;
        check_weights("weights", Some(&earlier.weights), problem.dimension())?;
        require(changed.iter().all(|&example| example < problem.examples()), "changed", "list examples that exist")?;
        let mut blocks = earlier.state.dual.into_blocks();
        changed.iter().for_each(|&example| blocks[example] = Block::new(self.c));
        // The multipliers that are left no longer stand for good weights, so the first pass searches with the old ones.
        let held = Weights::new(earlier.weights, self.lower_bounds.as_deref().unwrap_or_default());
        let held = (!changed.is_empty() && self.epochs > 1).then(|| held.as_slice().to_vec());
        let state = Checkpoint::new(Dual::new(self.start(problem), blocks, self.c), self.c, held);
        Run::new(self, problem, state).warmed().finish(|_| ControlFlow::Continue(()))
    }

    fn start<P: MarginProblem + ?Sized>(&self, problem: &P) -> Weights {
        Weights::new(self.centre_or_zeros(problem.dimension()), self.lower_bounds.as_deref().unwrap_or_default())
    }

    pub(super) fn centre_or_zeros(&self, dimension: usize) -> Vec<f64> {
        self.centre.clone().unwrap_or_else(|| vec![0.0; dimension])
    }

    fn check<P: MarginProblem + ?Sized>(&self, problem: &P) -> Result<(), Error<P::Error>> {
        require(self.c.is_finite() && self.c > 0.0, "c", "finite and positive")?;
        require(self.tolerance.is_finite() && self.tolerance >= 0.0, "tolerance", "finite and not negative")?;
        require(self.epochs > 0, "epochs", "at least 1")?;
        require(self.batch > 0, "batch", "at least 1")?;
        check_weights("centre", self.centre.as_deref(), problem.dimension())?;
        check_bounds(self.lower_bounds.as_deref(), problem.dimension())?;
        if problem.examples() == 0 { Err(Error::NoExamples) } else { Ok(()) }
    }
}

fn check_state<P: MarginProblem + ?Sized>(state: &Checkpoint, problem: &P) -> Result<(), Error<P::Error>> {
    let reason = "it is damaged, or its problem had other numbers of weights or examples";
    if state.is_valid(problem.dimension(), problem.examples()) { Ok(()) } else { Err(Error::Checkpoint { reason }) }
}

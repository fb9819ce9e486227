//! The ways to start max-margin training: afresh, from a checkpoint, or warm from an earlier fit.

use std::ops::ControlFlow;

use super::block::Block;
use super::dual::Dual;
use super::run::Run;
use super::weights::Weights;
use super::{Checkpoint, MarginFit, MaxMargin};
use crate::checks::{check_bounds, check_weights, require};
use crate::{Error, MarginProblem};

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

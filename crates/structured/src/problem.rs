//! What a learner asks of a problem. It sees only features and losses.

use crate::Features;

/// Training examples, with the features and the search of a linear model. Lower energy is better.
pub trait Problem: Sync {
    /// Why a comparison can fail. Use [`Infallible`](std::convert::Infallible) if it cannot.
    type Error: Send;

    /// The number of weights.
    fn dimension(&self) -> usize;

    /// The number of training examples.
    fn examples(&self) -> usize;

    /// Searches for the output of lowest energy under `weights`, the *rival*, and returns its loss: zero if it is as
    /// good as the truth, and more the worse it is.
    ///
    /// Adds the features of the true output to `truth` and those of the rival to `rival`. Both start at zero, and may
    /// be left so when the loss is zero or the search found nothing. Where a pruned search lost the truth, compare the
    /// part that it lost with the part that displaced it.
    ///
    /// The same arguments must give the same answer.
    ///
    /// # Errors
    ///
    /// An error ends training. To pass over an example instead, return a loss of zero.
    fn compare(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Self::Error>;
}

/// A [`Problem`] that can also do loss-augmented inference, as [`MaxMargin`](crate::MaxMargin) needs.
pub trait MarginProblem: Problem {
    /// Like [`compare`](Problem::compare), but the rival is the output of lowest *energy less loss*.
    ///
    /// Whatever it gives becomes the constraint `E(rival) − E(truth) ≥ loss − slack`, so the features must be added
    /// whenever the loss is not zero. The search may be inexact, and may fill in the truth with `weights`; the duality
    /// gap then speaks only of the constraints that were found.
    ///
    /// # Errors
    ///
    /// An error ends training. To pass over an example instead, add no features and return a loss of zero.
    fn most_violating(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Self::Error>;
}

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

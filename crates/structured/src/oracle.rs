//! Asks a problem for comparisons, and checks what comes back.

use crate::{Error, Features};

/// One comparison, in buffers that are reused for the next.
pub(crate) struct Comparison {
    /// Summed apart from the rival, so that equal features cancel exactly.
    truth: Features,
    /// `φ(rival) − φ(truth)`.
    pub(crate) difference: Features,
    pub(crate) loss: f64,
}

impl Comparison {
    pub(crate) fn new(dimension: usize) -> Self {
        Self { truth: Features::new(dimension), difference: Features::new(dimension), loss: 0.0 }
    }

    /// Takes the answer of a `search`, which adds the features of the truth and of the rival, and returns the loss.
    pub(crate) fn fill<E>(
        &mut self,
        example: usize,
        search: impl FnOnce(&mut Features, &mut Features) -> Result<f64, E>,
    ) -> Result<(), Error<E>> {
        self.truth.clear();
        self.difference.clear();
        self.loss =
            search(&mut self.truth, &mut self.difference).map_err(|source| Error::Problem { example, source })?;
        if !(self.loss.is_finite() && self.loss >= 0.0) {
            return Err(Error::Loss { example, loss: self.loss });
        }
        if let Some(index) = self.truth.stray().or(self.difference.stray()) {
            return Err(Error::FeatureIndex { example, index, dimension: self.truth.as_slice().len() });
        }
        self.difference.subtract(&self.truth);
        match self.difference.entries().find(|(_, value)| !value.is_finite()) {
            Some((index, _)) => Err(Error::FeatureValue { example, index }),
            None => Ok(()),
        }
    }
}

/// Asks about each example, with a buffer each. Of several errors it returns the first in order, whichever came first
/// in time.
pub(crate) fn ask_all<Answer: Send, E: Send>(
    examples: &[usize],
    comparisons: &mut [Comparison],
    ask: impl Fn(&mut Comparison, usize) -> Result<Answer, E> + Sync,
) -> Result<Vec<Answer>, E> {
    let ask = |(comparison, &example): (&mut Comparison, &usize)| ask(comparison, example);
    #[cfg(feature = "rayon")]
    if examples.len() > 1 {
        use rayon::prelude::*;
        let results: Vec<_> = comparisons.par_iter_mut().zip(examples).map(ask).collect();
        return results.into_iter().collect();
    }
    comparisons.iter_mut().zip(examples).map(ask).collect()
}

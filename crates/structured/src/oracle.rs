//! Asks a problem for comparisons, and checks what comes back.

use crate::{Error, Features, Problem};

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

    fn ask<P: Problem + ?Sized>(
        &mut self,
        problem: &P,
        weights: &[f64],
        example: usize,
    ) -> Result<(), Error<P::Error>> {
        self.truth.clear();
        self.difference.clear();
        self.loss = problem
            .compare(weights, example, &mut self.truth, &mut self.difference)
            .map_err(|source| Error::Problem { example, source })?;
        if !(self.loss.is_finite() && self.loss >= 0.0) {
            return Err(Error::Loss { example, loss: self.loss });
        }
        if let Some(index) = self.truth.stray().or(self.difference.stray()) {
            return Err(Error::FeatureIndex { example, index, dimension: weights.len() });
        }
        for (index, value) in self.truth.entries() {
            self.difference.add(index, -value);
        }
        match self.difference.entries().find(|(_, value)| !value.is_finite()) {
            Some((index, _)) => Err(Error::FeatureValue { example, index }),
            None => Ok(()),
        }
    }
}

/// Fills a comparison for each example. Of several errors it returns the first in order, whichever came first in time.
pub(crate) fn ask_all<P: Problem + ?Sized>(
    problem: &P,
    weights: &[f64],
    examples: &[usize],
    comparisons: &mut [Comparison],
) -> Result<(), Error<P::Error>> {
    let ask = |(comparison, &example): (&mut Comparison, &usize)| comparison.ask(problem, weights, example);
    #[cfg(feature = "rayon")]
    if examples.len() > 1 {
        use rayon::prelude::*;
        let results: Vec<_> = comparisons.par_iter_mut().zip(examples).map(ask).collect();
        return results.into_iter().collect();
    }
    comparisons.iter_mut().zip(examples).try_for_each(ask)
}

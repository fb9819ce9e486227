//! Choosing `c` by cross-validation, with warm starts.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::checks::require;
use crate::oracle::{Comparison, ask_all};
use crate::{Error, Features, MarginFit, MarginProblem, MaxMargin, Problem};

/// Chooses max-margin's `C` by the loss on held-out examples. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CrossValidation {
    /// The learner, whose own `c` is not used. Its seed also draws the folds.
    pub learner: MaxMargin,
    /// The values to try, in rising order, each warm from the one before; by default 0.01 to 100 in powers of ten.
    pub candidates: Vec<f64>,
    /// The number of folds; 5 by default. With fewer examples, each is a fold.
    pub folds: usize,
}

/// What [`CrossValidation`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Validated {
    /// The candidate of least loss; of equals, the smallest.
    pub c: f64,
    /// For each candidate, the mean loss that [`Problem::compare`] gave held-out examples.
    pub losses: Vec<f64>,
}

impl Default for CrossValidation {
    fn default() -> Self {
        Self { learner: MaxMargin::default(), candidates: vec![0.01, 0.1, 1.0, 10.0, 100.0], folds: 5 }
    }
}

impl CrossValidation {
    /// Trains with every candidate on every fold.
    ///
    /// # Errors
    ///
    /// As for [`MaxMargin::fit`], and if there are fewer than two examples.
    pub fn run<P: MarginProblem + ?Sized>(&self, problem: &P) -> Result<Validated, Error<P::Error>> {
        let is_valid = self.candidates.iter().all(|c| c.is_finite() && *c > 0.0) && self.candidates.is_sorted();
        require(is_valid && !self.candidates.is_empty(), "candidates", "positive numbers in rising order")?;
        let folds = self.folds.min(problem.examples());
        require(folds >= 2, "folds", "at least 2, as must the number of examples")?;
        let mut order: Vec<usize> = (0..problem.examples()).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(self.learner.seed));

        let mut learner = self.learner.clone();
        let mut losses = vec![0.0; self.candidates.len()];
        for fold in 0..folds {
            let held_out = &order[fold * order.len() / folds..(fold + 1) * order.len() / folds];
            let mut is_kept = vec![true; order.len()];
            held_out.iter().for_each(|&example| is_kept[example] = false);
            let rest = Without { problem, is_kept };
            let mut earlier = None::<MarginFit>;
            for (&c, loss) in self.candidates.iter().zip(&mut losses) {
                learner.c = c;
                let fit = earlier.map_or_else(|| learner.fit(&rest), |earlier| learner.refit(&rest, earlier, &[]))?;
                *loss += total_loss(problem, &fit.weights, held_out, learner.batch)?;
                earlier = Some(fit);
            }
        }
        let best = (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0);
        Ok(Validated { c: self.candidates[best], losses: losses.iter().map(|sum| sum / order.len() as f64).collect() })
    }
}

fn total_loss<P: Problem + ?Sized>(
    problem: &P,
    weights: &[f64],
    examples: &[usize],
    batch: usize,
) -> Result<f64, Error<P::Error>> {
    let mut buffers: Vec<_> = examples.iter().take(batch).map(|_| Comparison::new(weights.len())).collect();
    let ask = |answer: &mut Comparison, example| {
        answer.fill(example, |truth, rival| problem.compare(weights, example, truth, rival)).map(|()| answer.loss)
    };
    examples.chunks(batch).map(|batch| Ok(ask_all(batch, &mut buffers, ask)?.iter().sum::<f64>())).sum()
}

/// A problem that passes over some examples. The others keep their indices, so that errors name them rightly.
struct Without<'a, P: ?Sized> {
    problem: &'a P,
    is_kept: Vec<bool>,
}

impl<P: Problem + ?Sized> Problem for Without<'_, P> {
    type Error = P::Error;

    fn dimension(&self) -> usize {
        self.problem.dimension()
    }

    fn examples(&self) -> usize {
        self.is_kept.len()
    }

    fn compare(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, P::Error> {
        if self.is_kept[example] { self.problem.compare(weights, example, truth, rival) } else { Ok(0.0) }
    }
}

impl<P: MarginProblem + ?Sized> MarginProblem for Without<'_, P> {
    fn most_violating(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, P::Error> {
        if self.is_kept[example] { self.problem.most_violating(weights, example, truth, rival) } else { Ok(0.0) }
    }
}

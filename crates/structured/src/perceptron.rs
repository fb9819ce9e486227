//! The averaged structured perceptron of Collins.
//!
//! Unlike his, it steps only on true violations, since a step on a pruned search's error can diverge.

use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::average::Averaged;
use crate::checks::{check_bounds, check_weights, require};
use crate::oracle::{Comparison, ask_all};
use crate::{Epoch, Error, Outcome, PerceptronFit, PerceptronProgress, PerceptronReport, Problem, Stop};

/// The averaged structured perceptron's settings. Start from [`default`](Self::default) and change fields.
///
/// The [crate's documentation](crate) gives the algorithm.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Perceptron {
    /// The number of passes over the examples; 10 by default. Once a pass changes nothing the rest are not run, but
    /// they still count in the mean.
    pub epochs: usize,
    /// The length of a step; 1 by default. From zero it only scales the result. From a [`start`](Self::start) it sets
    /// how fast that is forgotten.
    pub learning_rate: f64,
    /// Decides the order of the examples in each pass.
    pub seed: u64,
    /// How many examples are searched under the same weights, and so can be searched at once; 1 by default. Their
    /// steps are then taken in order, each only if its rival is still a violation.
    pub batch: usize,
    /// The weights to begin with, in place of zeros. Those below their bounds are raised to them.
    pub start: Option<Vec<f64>>,
    /// The least value of each weight, with negative infinity for a free one.
    pub lower_bounds: Option<Vec<f64>>,
}

impl Default for Perceptron {
    fn default() -> Self {
        Self { epochs: 10, learning_rate: 1.0, seed: 0, batch: 1, start: None, lower_bounds: None }
    }
}

impl Perceptron {
    /// Learns weights for a problem.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the problem has no examples, fails, or gives an invalid feature or loss.
    pub fn fit<P: Problem + ?Sized>(&self, problem: &P) -> Result<PerceptronFit, Error<P::Error>> {
        self.fit_observed(problem, |_| ControlFlow::Continue(()))
    }

    /// Learns weights, and calls `observer` after each visit to an example. It can end training early.
    ///
    /// # Errors
    ///
    /// As for [`fit`](Self::fit).
    pub fn fit_observed<P: Problem + ?Sized>(
        &self,
        problem: &P,
        mut observer: impl FnMut(&PerceptronProgress<'_>) -> ControlFlow<()>,
    ) -> Result<PerceptronFit, Error<P::Error>> {
        let dimension = problem.dimension();
        let examples = problem.examples();
        self.check(dimension, examples)?;
        let start = self.start.clone().unwrap_or_else(|| vec![0.0; dimension]);
        let mut run = Run {
            learning_rate: self.learning_rate,
            weights: Averaged::new(start, self.lower_bounds.as_deref()),
            batch: (0..self.batch.min(examples)).map(|_| Comparison::new(dimension)).collect(),
            report: PerceptronReport { stop: Stop::EpochLimit, epochs: Vec::new(), comparisons: 0 },
        };
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let mut order: Vec<usize> = (0..examples).collect();
        for _ in 0..self.epochs {
            order.shuffle(&mut rng);
            if let Some(stop) = run.pass(problem, &order, &mut observer)? {
                run.report.stop = stop;
                break;
            }
        }
        let iterates = match run.report.stop {
            Stop::Observer => run.weights.iterates(),
            _ => examples.saturating_mul(self.epochs),
        };
        Ok(PerceptronFit {
            weights: run.weights.mean(iterates),
            last_weights: run.weights.current().into(),
            report: run.report,
        })
    }

    fn check<E>(&self, dimension: usize, examples: usize) -> Result<(), Error<E>> {
        require(self.epochs > 0, "epochs", "at least 1")?;
        require(self.batch > 0, "batch", "at least 1")?;
        require(self.learning_rate.is_finite() && self.learning_rate > 0.0, "learning_rate", "finite and positive")?;
        check_weights("start", self.start.as_deref(), dimension)?;
        check_bounds(self.lower_bounds.as_deref(), dimension)?;
        if examples == 0 { Err(Error::NoExamples) } else { Ok(()) }
    }
}

struct Run<'a> {
    learning_rate: f64,
    weights: Averaged<'a>,
    batch: Vec<Comparison>,
    report: PerceptronReport,
}

impl Run<'_> {
    /// Visits each example once, and says why there should be no further pass.
    fn pass<P: Problem + ?Sized>(
        &mut self,
        problem: &P,
        order: &[usize],
        observer: &mut impl FnMut(&PerceptronProgress<'_>) -> ControlFlow<()>,
    ) -> Result<Option<Stop>, Error<P::Error>> {
        let epoch = self.report.epochs.len();
        let mut totals = Epoch::default();
        for examples in order.chunks(self.batch.len()) {
            let weights = self.weights.current();
            ask_all(examples, &mut self.batch, |comparison, example| {
                comparison.fill(example, |truth, rival| problem.compare(weights, example, truth, rival))
            })?;
            self.report.comparisons += examples.len();
            for (&example, comparison) in examples.iter().zip(&self.batch) {
                let outcome =
                    update(&mut self.weights, comparison, self.learning_rate).ok_or(Error::Overflow { example })?;
                self.weights.record();
                let loss = comparison.loss;
                let ends_epoch = order.last() == Some(&example);
                totals.count(outcome, loss);
                if observer(&PerceptronProgress { epoch, ends_epoch, example, outcome, loss, history: &self.weights })
                    .is_break()
                {
                    self.report.epochs.push(totals);
                    return Ok(Some(Stop::Observer));
                }
            }
        }
        self.report.epochs.push(totals);
        Ok((totals.updated == 0).then_some(if totals.skipped == 0 { Stop::Converged } else { Stop::Stalled }))
    }
}

/// The perceptron's rule. `None` on overflow.
fn update(weights: &mut Averaged<'_>, comparison: &Comparison, learning_rate: f64) -> Option<Outcome> {
    if comparison.loss == 0.0 {
        return Some(Outcome::Correct);
    }
    // Within rounding of a tie counts as a tie, or a search that sums in another order could stall on it for ever.
    const TIE: f64 = 1e-12;
    let terms = comparison.difference.entries().map(|(index, value)| weights.current()[index] * value);
    let (excess, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
    if excess > TIE * size {
        return Some(Outcome::Skipped);
    }
    let moved = weights.step(comparison.difference.entries().map(|(index, value)| (index, learning_rate * value)))?;
    Some(if moved { Outcome::Updated } else { Outcome::Skipped })
}

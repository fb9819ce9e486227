//! What the perceptron returns, and why a learner stopped.

use crate::average::Averaged;

/// What the perceptron returns.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PerceptronFit {
    /// The weights to predict with: the mean of all iterates.
    pub weights: Vec<f64>,
    /// The last iterate, from which training can go on.
    pub last_weights: Vec<f64>,
    /// How training went.
    pub report: PerceptronReport,
}

/// How training went.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PerceptronReport {
    /// Why it ended.
    pub stop: Stop,
    /// Each pass over the examples. The last is cut short if the observer ended it.
    pub epochs: Vec<Epoch>,
    /// The number of calls of [`Problem::compare`](crate::Problem::compare): the cost, on any machine.
    pub comparisons: usize,
}

/// Why training ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// A whole pass had no loss or, for max-margin, measured a gap within the tolerance.
    Converged,
    /// A whole pass had mistakes, but all were [skipped](Outcome::Skipped), so later passes would be the same.
    Stalled,
    /// All the passes were run.
    EpochLimit,
    /// The observer asked to stop.
    Observer,
}

/// The totals of one pass over the examples.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// How many examples were [`Outcome::Correct`].
    pub correct: usize,
    /// How many were [`Outcome::Updated`].
    pub updated: usize,
    /// How many were [`Outcome::Skipped`].
    pub skipped: usize,
    /// The sum of their losses.
    pub loss: f64,
}

impl Epoch {
    pub(crate) fn count(&mut self, outcome: Outcome, loss: f64) {
        self.loss += loss;
        match outcome {
            Outcome::Correct => self.correct += 1,
            Outcome::Updated => self.updated += 1,
            Outcome::Skipped => self.skipped += 1,
        }
    }
}

/// What came of a visit to an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The loss was zero.
    Correct,
    /// The rival was a violation, and the weights moved.
    Updated,
    /// The rival was wrong but taught nothing: its energy was already above the truth's, its features were the
    /// truth's, or the lower bounds blocked the step.
    Skipped,
}

/// What an observer is told after each visit to an example.
#[derive(Debug)]
#[non_exhaustive]
pub struct PerceptronProgress<'a> {
    /// The pass, counted from 0.
    pub epoch: usize,
    /// Whether this visit is the last of its pass.
    pub ends_epoch: bool,
    /// The example's index.
    pub example: usize,
    /// What came of the visit.
    pub outcome: Outcome,
    /// The rival's loss.
    pub loss: f64,
    pub(crate) history: &'a Averaged<'a>,
}

impl PerceptronProgress<'_> {
    /// The weights that training would return if the observer stopped it now, for checks on held-out data.
    pub fn weights(&self) -> Vec<f64> {
        self.history.mean(self.history.iterates())
    }
}

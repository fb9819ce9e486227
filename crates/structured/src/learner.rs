//! One choice between the learners, for models that offer both.

use crate::{Error, MarginProblem, MaxMargin, Perceptron};

/// What trains a model's weights from their start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Learner {
    /// Nothing: they stay at the start, which the model works out in closed form.
    ClosedForm,
    /// The averaged structured [`Perceptron`].
    Perceptron,
    /// Structured [`MaxMargin`], regularised towards the start.
    MaxMargin,
}

/// The settings that both learners have.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Schedule {
    /// The number of passes over the examples.
    pub epochs: usize,
    /// The perceptron's learning rate, or max-margin's `C`.
    pub step: f64,
    /// How many examples are searched under the same weights; 1 by default.
    pub batch: usize,
    /// Decides the order of the examples; 0 by default.
    pub seed: u64,
    /// The least value of each weight, with negative infinity for a free one; none by default.
    pub lower_bounds: Option<Vec<f64>>,
}

impl Schedule {
    /// So many passes with this step.
    pub fn new(epochs: usize, step: f64) -> Self {
        Self { epochs, step, batch: 1, seed: 0, lower_bounds: None }
    }
}

impl Learner {
    /// The weights after learning from `start`. Max-margin spends no pass on measuring its gap.
    ///
    /// # Errors
    ///
    /// As for [`Perceptron::fit`] and [`MaxMargin::fit`].
    pub fn fit<P: MarginProblem + ?Sized>(
        self,
        problem: &P,
        start: Vec<f64>,
        schedule: Schedule,
    ) -> Result<Vec<f64>, Error<P::Error>> {
        let Schedule { epochs, step, batch, seed, lower_bounds } = schedule;
        Ok(match self {
            Self::ClosedForm => start,
            Self::Perceptron => {
                let start = Some(start);
                Perceptron { epochs, learning_rate: step, seed, batch, start, lower_bounds }.fit(problem)?.weights
            }
            Self::MaxMargin => {
                let centre = Some(start);
                let rest = MaxMargin::default();
                MaxMargin { epochs, c: step, seed, batch, centre, lower_bounds, measure: false, ..rest }
                    .fit(problem)?
                    .weights
            }
        })
    }
}

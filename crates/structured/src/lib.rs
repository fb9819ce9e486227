//! Structured prediction learners over a [`Problem`] trait.
//!
//! ```
//! use aog_structured::{Features, Perceptron, Problem, Stop};
//!
//! /// Each example offers two outputs, given by their features. The first is the true one.
//! struct Choices(Vec<[[f64; 2]; 2]>);
//!
//! impl Problem for Choices {
//!     type Error = std::convert::Infallible;
//!
//!     fn dimension(&self) -> usize { 2 }
//!     fn examples(&self) -> usize { self.0.len() }
//!
//!     fn compare(&self, weights: &[f64], example: usize, truth: &mut Features, rival: &mut Features)
//!         -> Result<f64, Self::Error>
//!     {
//!         truth.add_all(0, self.0[example][0]);
//!         rival.add_all(0, self.0[example][1]);
//!         Ok(if truth.dot(weights) < rival.dot(weights) { 0.0 } else { 1.0 })
//!     }
//! }
//!
//! let fit = Perceptron::default().fit(&Choices(vec![[[1.0, 0.0], [0.0, 1.0]]]))?;
//! assert_eq!(fit.weights, [-1.0, 1.0]);
//! assert_eq!(fit.report.stop, Stop::Converged);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The model
//!
//! An output `y` of an input `x` has the energy `E(y) = w · φ(x, y)`, and the prediction is the output of *lowest*
//! energy. A learner never sees an output. It asks the problem to compare the truth with a rival, and gets back the
//! features of both and a loss.
//!
//! # The averaged perceptron
//!
//! [`Perceptron`] visits each of `N` examples `T` times, in seeded order. When the rival is wrong it takes the step
//!
//! ```text
//! w ← max(lower bounds, w + rate · (φ(rival) − φ(truth)))
//! ```
//!
//! which raises the rival's energy against the truth's. It returns the mean of all `N·T` weight vectors, which
//! generalises better than the last. A step costs time in the number of features touched, not in the dimension.
//!
//! Without bounds, if a unit vector puts every rival at least `γ` above its truth, and no difference of
//! features is longer than `R`, then from zero there are at most `R²/γ²` steps.
//!
//! # Inexact search
//!
//! That bound needs every step to be taken on a *violation*: `E(rival) ≤ E(truth)`. A pruned search can lose the truth
//! and return something worse, and stepping on that can drive the weights away for ever. So such a rival is
//! [skipped](Outcome::Skipped). To learn from the example anyway, a problem compares the *part* of the truth that the
//! search dropped with the part that displaced it, which is known as early update.
//!
//! # Features
//!
//! `rayon` (default) shares a [batch](Perceptron::batch) among threads. The result is the same to the bit without it.

mod average;
mod checks;
mod error;
mod features;
mod margin;
mod oracle;
mod perceptron;
mod problem;
mod report;

pub use error::Error;
pub use features::Features;
pub use margin::{Checkpoint, MarginFit, MarginReport, MaxMargin};
pub use perceptron::Perceptron;
pub use problem::{MarginProblem, Problem};
pub use report::{Epoch, Fit, Outcome, Progress, Report, Stop};

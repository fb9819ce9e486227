//! Structured prediction learners over a [`Problem`] trait.
//!
//! ```
//! use aog_structured::{Features, MarginProblem, MaxMargin, Perceptron, Problem, Stop};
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
//!
//! impl MarginProblem for Choices {
//!     fn most_violating(&self, weights: &[f64], example: usize, truth: &mut Features, rival: &mut Features)
//!         -> Result<f64, Self::Error>
//!     {
//!         let [right, wrong] = self.0[example];
//!         let energy = |output: [f64; 2]| weights[0] * output[0] + weights[1] * output[1];
//!         let (output, loss) = if energy(wrong) - 1.0 < energy(right) { (wrong, 1.0) } else { (right, 0.0) };
//!         truth.add_all(0, right);
//!         rival.add_all(0, output);
//!         Ok(loss)
//!     }
//! }
//!
//! // The shortest weights that put the wrong output its loss above the true one.
//! let fit = MaxMargin::default().fit(&Choices(vec![[[1.0, 0.0], [0.0, 1.0]]]))?;
//! assert_eq!(fit.weights, [-0.5, 0.5]);
//! assert_eq!(fit.report.gap, Some(0.0));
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
//! # Max-margin
//!
//! [`MaxMargin`] wants every output `y` of example `i` above the truth by its loss. With `d = φ(y) − φ(truth)`:
//!
//! ```text
//! primal   minimise  ½|w − centre|² + C Σᵢ ζᵢ             where  w · dᵢᵧ ≥ lossᵢᵧ − ζᵢ,  ζᵢ ≥ 0,  w ≥ lower bounds
//! dual     maximise  ½|w − centre|² + Σ αᵢᵧ (lossᵢᵧ − w · dᵢᵧ)   where  αᵢᵧ ≥ 0,  Σᵧ αᵢᵧ ≤ C,
//!                                                         w = max(lower bounds, centre + Σ αᵢᵧ dᵢᵧ)
//! ```
//!
//! Outputs are too many to list, so each example has a *working set* of those that the oracle,
//! [`most_violating`](MarginProblem::most_violating), has returned.
//!
//! 1. After each batch of oracle calls, the multipliers `α` of those examples are solved by pairwise steps.
//! 2. A few times a pass, all cached constraints are swept in the same way, for a bounded [effort](MaxMargin::effort).
//! 3. Constraints that stay inactive are dropped. If [memory](MaxMargin::memory) still runs short, active ones are
//!    merged into their weighted mean, which slows convergence but keeps the optimum.
//! 4. Once a pass finds little to gain, the next searches under fixed weights, and so measures their primal objective.
//!    Only such a pass gives a duality gap, and only a gap within the tolerance is convergence.
//!
//! With an exact oracle, the objective of the returned weights is within the gap of the optimum, and the weights are
//! within `√(2·gap)` of the optimal ones. Cached features are rounded to single precision.
//!
//! | To | Use |
//! |---|---|
//! | Save a long run, and go on from there | [`fit_observed`](MaxMargin::fit_observed), [`Checkpoint`], [`resume`](MaxMargin::resume) |
//! | Start warm after settings or examples change | [`refit`](MaxMargin::refit) |
//! | Learn from labels that leave part of the truth open | [`Latent`] |
//! | Choose `C` | [`CrossValidation`] |
//! | Let your user choose between the two learners | [`Learner`] |
//!
//! # Kernels
//!
//! A kernel on the whole of `φ` would tie all nodes of an output together, and dynamic programming could no longer
//! search it. A sum of kernels, one on what each node sees, does not. [`Rbf`] writes such a kernel as a few explicit
//! features, so the model stays linear in its weights and either learner trains it.
//!
//! # Features
//!
//! - `rayon` (default) shares a [batch](Perceptron::batch) among threads. The result is the same to the bit without it.
//! - `serde` (default) makes a [`Checkpoint`] serialisable.

mod average;
mod checks;
mod error;
mod features;
mod kernel;
mod latent;
mod learner;
mod margin;
mod oracle;
mod perceptron;
mod problem;
mod report;
mod validation;

pub use error::Error;
pub use features::Features;
pub use kernel::Rbf;
pub use latent::{Latent, LatentFit, LatentProblem};
pub use learner::{Learner, Schedule};
pub use margin::{Checkpoint, MarginFit, MarginReport, MaxMargin};
pub use perceptron::Perceptron;
pub use problem::{MarginProblem, Problem};
pub use report::{Epoch, Outcome, PerceptronFit, PerceptronProgress, PerceptronReport, Stop};
pub use validation::{CrossValidation, Validated};

//! Structured max-margin (a structural SVM), solved in the dual over a working set of constraints for each example.
//!
//! - Inference is the cost, so a few passes must give a good answer: an example's multipliers are solved as soon as the
//!   oracle answers, and all cached constraints are swept a few times a pass.
//! - The duality gap is measured on a pass under fixed weights, since slacks under changing weights bound nothing.
//! - The cache holds runs of single-precision values, since a template is a run. When it is full, idle constraints go
//!   and then active ones are merged: the mean of two constraints is a constraint.
//! - A [`Checkpoint`] is the whole state, and random streams are numbered by the place in the run, so a resumed run
//!   equals an unbroken one to the bit.

mod block;
mod checkpoint;
mod dual;
mod fit;
mod report;
mod run;
mod settings;
mod sparse;
mod weights;

pub use checkpoint::Checkpoint;
pub use report::{MarginFit, MarginReport};
pub use settings::MaxMargin;

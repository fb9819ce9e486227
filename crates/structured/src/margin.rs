//! Structured max-margin, solved in the dual over a working set of constraints.

mod block;
mod checkpoint;
mod dual;
mod report;
mod run;
mod settings;
mod sparse;
mod weights;

pub use checkpoint::Checkpoint;
pub use report::{MarginFit, MarginReport};
pub use settings::MaxMargin;

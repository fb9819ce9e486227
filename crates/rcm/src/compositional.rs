//! Compositional inference, after Zhu, Chen and Yuille: dynamic programming over a few proposals a node.
//!
//! It finds the best few parses that survive pruning and surround suppression. The beam sets its cost, and data terms
//! are scored on demand. Its pruning uses no absolute threshold, so the settings hold while weights are learned.

mod bottom_up;
mod chart;
mod composable;
mod composition;
mod infer;
mod settings;
mod surround;
mod top_down;

pub use composable::Composable;
pub use composition::{Composition, Level};
pub use settings::Compositional;
pub use surround::{Placement, Surround};

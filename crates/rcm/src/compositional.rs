//! Compositional inference: dynamic programming over a few proposals a node.

mod bottom_up;
mod chart;
mod composable;
mod composition;
mod settings;
mod surround;
mod top_down;

pub use composable::Composable;
pub use composition::{Composition, Level};
pub use settings::Compositional;
pub use surround::{Placement, Surround};

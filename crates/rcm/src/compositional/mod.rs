//! Compositional inference: dynamic programming over a few proposals a node.

mod bottom_up;
mod chart;
mod composable;
mod composition;
mod settings;
mod top_down;
mod window;

pub use composable::Composable;
pub use composition::{Composition, Level};
pub use settings::Compositional;
pub use window::{Placement, Window};

//! Compositional inference, after Zhu, Chen and Yuille: dynamic programming over a few proposals a node.
//!
//! It finds the best few parses that survive pruning and surround suppression. The beam sets its cost, and data terms
//! are scored on demand. Its pruning uses no absolute threshold, so the settings hold while weights are learned.
//!
//! # Where it departs from the paper
//!
//! | The paper | Here | Why |
//! |---|---|---|
//! | Fixed thresholds T and K_l | A beam, and a margin above the node's best | The scale of energies changes while weights are learned |
//! | A proposal stays if none in its window is better | Greedy suppression, in which the first of equals wins | Otherwise a whole plateau stays |
//! | All combinations of the children's proposals | Links choose the children, and cliques are tried on the best 32 combinations | Three children cost the cube of their proposals |
//! | LocalMaximum also returns clusters CL | None are kept. Refinement asks the model for nearby states | It can then reach states that were never proposed |

mod bottom_up;
mod chart;
mod composable;
mod composition;
mod infer;
mod nearest;
mod settings;
mod surround;
mod top_down;

pub use composable::{Composable, Tether};
pub use composition::{Composition, Level};
pub use settings::Compositional;
pub use surround::{Placement, Surround};

//! Exact inference, for models whose states can be listed.

mod gibbs;
mod minimum;
mod prior;
mod table;

use aog_graph::NodeId;

pub use gibbs::{Gibbs, Marginals};
pub use minimum::Exact;
pub use prior::Prior;

use crate::Model;

/// A model in which each node has few enough states to list.
pub trait Listed: Model {
    /// Every state of a node, each once.
    fn states(&self, node: NodeId) -> Vec<Self::State>;
}

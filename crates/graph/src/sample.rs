//! Drawing parse trees at random.

use rand::{Rng, RngExt};

use crate::{Error, Graph, NodeId, ParseTree};

impl Graph {
    /// A parse tree drawn uniformly from all those of a node. For other branch probabilities, use
    /// [`select`](Self::select).
    ///
    /// # Errors
    ///
    /// If the root is not in the graph, or its trees can exceed [`MAX_NODES`](crate::MAX_NODES).
    pub fn sample(&self, root: NodeId, rng: &mut (impl Rng + ?Sized)) -> Result<ParseTree, Error> {
        self.select(root, |node| {
            let children = self.children(node);
            let mut remaining: f64 = rng.random();
            let reached = children.iter().position(|&child| {
                remaining -= (self.count(child).ln() - self.count(node).ln()).exp();
                remaining < 0.0
            });
            // Rounding can leave the shares a hair short of one.
            reached.unwrap_or(children.len() - 1)
        })
    }
}

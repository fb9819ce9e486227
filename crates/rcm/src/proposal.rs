//! A state of a node, with the energy of its best subtree.

use aog_graph::{Graph, MAX_NODES, NodeId};

use crate::Error;

/// A state that a node may take, with the energy of the best subtree found for it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Proposal<State> {
    /// The node's state.
    pub state: State,
    /// The energy of the subtree.
    pub energy: f64,
}

/// Each node's proposals, by [`NodeId::index`].
pub(crate) type Rows<State> = Vec<Vec<Proposal<State>>>;

/// The nodes that these roots reach, children first. Fails if a parse of one could be too large to build.
pub(crate) fn reachable(graph: &Graph, roots: &[NodeId]) -> Result<Vec<NodeId>, Error> {
    let mut is_reached = vec![false; graph.len()];
    for &root in roots {
        if graph.largest_tree(root) > MAX_NODES {
            return Err(aog_graph::Error::TreeTooLarge { name: graph.name(root).into() }.into());
        }
        is_reached[root.index()] = true;
    }
    for node in graph.nodes().rev() {
        if is_reached[node.index()] {
            graph.children(node).iter().for_each(|child| is_reached[child.index()] = true);
        }
    }
    Ok(graph.nodes().filter(|node| is_reached[node.index()]).collect())
}

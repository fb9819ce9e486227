//! The potentials that a model puts on its graph.

use aog_graph::{Graph, NodeId};

/// An AND/OR graph with potentials on it, for one input. Lower energy is better, and infinity forbids.
///
/// The energy of a selected node in a state is its [`data`](Self::data) term, plus for each selected child its
/// [`link`](Self::link) and that child's own energy, plus at an AND node the [`clique`](Self::clique) term and the
/// price of each [`missing`](Self::missing) child. A `slot` is a child's place among its parent's children.
pub trait Model {
    /// What a node can be: a position, a pose, a label, a pair of points.
    type State: Clone + PartialEq;

    /// The nodes, and which is made of which.
    fn graph(&self) -> &Graph;

    /// The data potential: how badly the input fits the node in this state. Asked for on demand.
    fn data(&self, node: NodeId, state: &Self::State) -> f64;

    /// The star-shaped part of the prior: a term on a node and one child. At an OR node it holds the branch's bias.
    fn link(&self, node: NodeId, slot: usize, parent: &Self::State, child: &Self::State) -> f64;

    /// Whether an AND node has a [`clique`](Self::clique) term. Without one, its children are searched one by one.
    fn has_clique(&self, _node: NodeId) -> bool {
        false
    }

    /// The rest of the prior: a term on an AND node and all its children at once, with `None` for a missing child.
    fn clique(&self, _node: NodeId, _parent: &Self::State, _children: &[Option<&Self::State>]) -> f64 {
        0.0
    }

    /// The energy that replaces the link and the whole subtree when an AND node's child is absent, or `None` if the
    /// child is required.
    fn missing(&self, _node: NodeId, _slot: usize) -> Option<f64> {
        None
    }
}

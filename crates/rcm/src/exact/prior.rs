//! A model without its data terms.

use aog_graph::{Graph, NodeId};

use crate::{Listed, Model};

/// A model without its data terms. Its [`Gibbs`](crate::Gibbs) distribution is the prior `P(z)`.
#[derive(Debug)]
pub struct Prior<'m, M>(&'m M);

impl<'m, M: Model> Prior<'m, M> {
    /// The prior of a model.
    pub fn new(model: &'m M) -> Self {
        Self(model)
    }
}

impl<M: Model> Model for Prior<'_, M> {
    type State = M::State;

    fn graph(&self) -> &Graph {
        self.0.graph()
    }

    fn data(&self, _node: NodeId, _state: &M::State) -> f64 {
        0.0
    }

    fn link(&self, node: NodeId, slot: usize, parent: &M::State, child: &M::State) -> f64 {
        self.0.link(node, slot, parent, child)
    }

    fn has_clique(&self, node: NodeId) -> bool {
        self.0.has_clique(node)
    }

    fn clique(&self, node: NodeId, parent: &M::State, children: &[Option<&M::State>]) -> f64 {
        self.0.clique(node, parent, children)
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f64> {
        self.0.missing(node, slot)
    }
}

impl<M: Listed> Listed for Prior<'_, M> {
    fn states(&self, node: NodeId) -> Vec<M::State> {
        self.0.states(node)
    }
}

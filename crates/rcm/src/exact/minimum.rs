//! The parse of least energy, by min-sum dynamic programming.

use aog_graph::NodeId;

use super::table::{Reduce, Table};
use crate::{Error, Listed, Parse, Proposal};

/// Dynamic programming: the lowest energy of every node in every state.
///
/// With `S` states a node, an edge costs `S²` links. A clique of `k` children costs up to `S^(k+1)` terms, less where
/// links forbid. A shared node is solved once. The [crate's documentation](crate) has an example.
pub struct Exact<'m, M: Listed>(Table<'m, M>);

impl<'m, M: Listed> Exact<'m, M> {
    /// Solves a model.
    ///
    /// # Errors
    ///
    /// If a potential is NaN or negative infinity, a clique exceeds ten million combinations, or a
    /// parse could exceed [`aog_graph::MAX_NODES`].
    pub fn new(model: &'m M) -> Result<Self, Error> {
        Table::fill::<Minimum>(model).map(Self)
    }

    /// The parse of lowest energy over all roots, or `None` if the model forbids every parse.
    ///
    /// # Errors
    ///
    /// Only if the model's potentials have changed since it was solved.
    pub fn best(&self) -> Result<Option<Parse<M::State>>, Error> {
        self.0.descend_from_roots(&mut || 0.0)
    }

    /// A node's [states](Listed::states) in their order, each with the lowest energy of a subtree in that state. It is
    /// empty for a node that no root reaches.
    pub fn proposals(&self, node: NodeId) -> &[Proposal<M::State>] {
        self.0.row(node)
    }

    /// The subtree behind one of a node's [`proposals`](Self::proposals), or `None` if it is forbidden or not there.
    ///
    /// # Errors
    ///
    /// As for [`best`](Self::best).
    pub fn parse(&self, node: NodeId, index: usize) -> Result<Option<Parse<M::State>>, Error> {
        self.0.descend(node, index, &mut || 0.0)
    }
}

impl<M: Listed> std::fmt::Debug for Exact<'_, M> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Exact").finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
struct Minimum(f64);

impl Reduce for Minimum {
    const EMPTY: Self = Self(f64::INFINITY);

    fn add(&mut self, energy: f64) {
        self.0 = self.0.min(energy);
    }

    fn energy(self) -> f64 {
        self.0
    }
}

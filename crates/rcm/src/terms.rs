//! A model's potentials, checked, so that no NaN reaches a comparison.

use aog_graph::{Kind, NodeId};

use crate::{Error, Model};

pub(crate) struct Terms<'m, M>(pub(crate) &'m M);

impl<M: Model> Terms<'_, M> {
    pub(crate) fn data(&self, node: NodeId, state: &M::State) -> Result<f64, Error> {
        self.check(node, "data", self.0.data(node, state))
    }

    pub(crate) fn link(&self, node: NodeId, slot: usize, parent: &M::State, child: &M::State) -> Result<f64, Error> {
        self.check(node, "link", self.0.link(node, slot, parent, child))
    }

    pub(crate) fn has_clique(&self, node: NodeId) -> bool {
        self.0.graph().kind(node) == Kind::And && self.0.has_clique(node)
    }

    pub(crate) fn clique(&self, node: NodeId, parent: &M::State, children: &[Option<&M::State>]) -> Result<f64, Error> {
        self.check(node, "clique", self.0.clique(node, parent, children))
    }

    pub(crate) fn missing(&self, node: NodeId, slot: usize) -> Result<Option<f64>, Error> {
        self.0.missing(node, slot).map(|energy| self.check(node, "missing", energy)).transpose()
    }

    pub(crate) fn total(&self, node: NodeId, energy: f64) -> Result<f64, Error> {
        self.check(node, "total", energy)
    }

    #[inline]
    fn check(&self, node: NodeId, term: &'static str, energy: f64) -> Result<f64, Error> {
        if energy > f64::NEG_INFINITY {
            Ok(energy)
        } else {
            Err(Error::Energy { name: self.0.graph().name(node).into(), term, energy })
        }
    }
}

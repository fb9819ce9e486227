//! Grid models whose energy is linear in their weights.

use aog_graph::{Kind, NodeId};

use super::{Cell, Grid, OnGrid};
use crate::learning::{Features, Linear};

/// A [`Grid`] whose terms are linear in its weights. [`OnGrid`] makes it [`Linear`], and so ready for any learner.
pub trait LinearGrid: Grid {
    /// The features of a node's data potential at a cell.
    fn data_features(&self, node: NodeId, cell: Cell, features: &mut Features);

    /// The features of a [`spring`](Grid::spring)'s energy.
    fn spring_features(&self, node: NodeId, slot: usize, parent: Cell, child: Cell, features: &mut Features);

    /// The features of a branch's [`bias`](Grid::bias).
    fn bias_features(&self, _node: NodeId, _slot: usize, _features: &mut Features) {}

    /// The features of a [`clique`](Grid::clique) term.
    fn clique_features(&self, _node: NodeId, _parent: Cell, _children: &[Option<Cell>], _features: &mut Features) {}

    /// The features of a [`missing`](Grid::missing) child.
    fn missing_features(&self, _node: NodeId, _slot: usize, _features: &mut Features) {}
}

impl<G: LinearGrid> Linear for OnGrid<G> {
    fn data_features(&self, node: NodeId, cell: &Cell, features: &mut Features) {
        self.0.data_features(node, *cell, features);
    }

    fn link_features(&self, node: NodeId, slot: usize, parent: &Cell, child: &Cell, features: &mut Features) {
        match self.0.graph().kind(node) {
            Kind::Or => self.0.bias_features(node, slot, features),
            _ => self.0.spring_features(node, slot, *parent, *child, features),
        }
    }

    fn clique_features(&self, node: NodeId, parent: &Cell, children: &[Option<&Cell>], features: &mut Features) {
        let children: Vec<_> = children.iter().map(|child| child.copied()).collect();
        self.0.clique_features(node, *parent, &children, features);
    }

    fn missing_features(&self, node: NodeId, slot: usize, features: &mut Features) {
        self.0.missing_features(node, slot, features);
    }
}

//! Loss-augmented inference. The loss changes only data terms and the prices of missing children, so every
//! kind of inference runs on the augmented model.

use aog_graph::{Graph, NodeId};

use super::{Loss, Place, Target};
use crate::grid::{Cell, Grid, Spring, Window};
use crate::{Composable, Listed, Model, Parse, Proposal};

/// A [`Model`] or a [`Grid`] in which each parse has its energy less its loss.
#[derive(Debug)]
pub struct Augmented<'a, M, P> {
    model: &'a M,
    loss: &'a Loss<'a, P>,
}

impl<'a, M, P> Augmented<'a, M, P> {
    /// The loss must be on the model's own graph.
    pub fn new(model: &'a M, loss: &'a Loss<'a, P>) -> Self {
        Self { model, loss }
    }
}

impl<G: Grid, P: Place<Cell>> Grid for Augmented<'_, G, P> {
    fn graph(&self) -> &Graph {
        self.model.graph()
    }

    fn window(&self, node: NodeId) -> Window {
        self.model.window(node)
    }

    #[inline(always)]
    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        self.model.add_data(node, window, energies);
        match self.loss.target(node) {
            Target::Unlabelled => {}
            Target::WrongBranch => energies.iter_mut().for_each(|energy| *energy -= 1.0),
            Target::At(place) => {
                let corner = window.corner();
                let sigma = self.loss.sigma();
                for (row, y) in energies.chunks_mut(window.width().max(1)).zip(corner.y..) {
                    for (column, energy) in row.iter_mut().enumerate() {
                        *energy -= f32::from(place.is_far(&Cell::new(corner.x + column as i32, y), sigma));
                    }
                }
            }
        }
    }

    fn spring(&self, node: NodeId, slot: usize) -> Spring {
        self.model.spring(node, slot)
    }

    fn bias(&self, node: NodeId, slot: usize) -> f32 {
        self.model.bias(node, slot)
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f32> {
        Some(self.model.missing(node, slot)? - self.loss.missing(node, slot) as f32)
    }

    fn has_clique(&self, node: NodeId) -> bool {
        self.model.has_clique(node)
    }

    fn clique(&self, node: NodeId, parent: Cell, children: &[Option<Cell>]) -> f32 {
        self.model.clique(node, parent, children)
    }
}

impl<M: Model, P: Place<M::State>> Model for Augmented<'_, M, P> {
    type State = M::State;

    fn graph(&self) -> &Graph {
        self.model.graph()
    }

    fn data(&self, node: NodeId, state: &M::State) -> f64 {
        self.model.data(node, state) - self.loss.at(node, state)
    }

    fn link(&self, node: NodeId, slot: usize, parent: &M::State, child: &M::State) -> f64 {
        self.model.link(node, slot, parent, child)
    }

    fn has_clique(&self, node: NodeId) -> bool {
        self.model.has_clique(node)
    }

    fn clique(&self, node: NodeId, parent: &M::State, children: &[Option<&M::State>]) -> f64 {
        self.model.clique(node, parent, children)
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f64> {
        Some(self.model.missing(node, slot)? - self.loss.missing(node, slot))
    }
}

impl<M: Listed, P: Place<M::State>> Listed for Augmented<'_, M, P> {
    fn states(&self, node: NodeId) -> Vec<M::State> {
        self.model.states(node)
    }
}

impl<M: Composable, P: Place<M::State>> Composable for Augmented<'_, M, P> {
    fn propose(&self, node: NodeId, children: &[&[Proposal<M::State>]]) -> Vec<M::State> {
        self.model.propose(node, children)
    }

    fn lift(&self, node: NodeId, slot: usize, child: &M::State) -> Vec<M::State> {
        self.model.lift(node, slot, child)
    }

    fn too_close(&self, node: NodeId, better: &M::State, worse: &M::State) -> bool {
        self.model.too_close(node, better, worse)
    }

    fn overlaps(&self, better: &Parse<M::State>, worse: &Parse<M::State>) -> bool {
        self.model.overlaps(better, worse)
    }

    fn nearby(&self, node: NodeId, state: &M::State) -> Vec<M::State> {
        self.model.nearby(node, state)
    }

    fn expected(&self, node: NodeId, slot: usize, parent: &M::State) -> Vec<M::State> {
        self.model.expected(node, slot, parent)
    }
}

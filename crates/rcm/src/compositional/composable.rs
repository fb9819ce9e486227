//! What compositional inference asks of a model.

use aog_graph::NodeId;

use crate::{Model, Parse, Proposal};

/// A lower bound on a link: `stiffness · (position − rest)²` over both axes, for the child's
/// [`position`](Composable::position).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tether {
    /// The position at which the child rests.
    pub rest: [f32; 2],
    /// Not negative.
    pub stiffness: [f32; 2],
}

/// A model that can say which states are worth trying, so that they need not be listed.
///
/// Only [`propose`](Self::propose) is required. [`too_close`](Self::too_close) turns on surround suppression, and
/// [`nearby`](Self::nearby) or [`expected`](Self::expected) turns on top-down refinement. With a
/// [`position`](Self::position), a [`tether`](Self::tether) spares most links and a [`surround`](Self::surround) most
/// comparisons. They change no result but by rounding.
pub trait Composable: Model {
    /// The states to try at a leaf or an AND node, given the proposals that survived in each slot, best first.
    ///
    /// A leaf has no slots, and proposes from the input. An AND node may let each child vote for its parent's state,
    /// derive a state from several children together, or ignore them and list states of its own. A slot can be empty.
    /// The engine then finds the best children for each state, and drops repeats.
    fn propose(&self, node: NodeId, children: &[&[Proposal<Self::State>]]) -> Vec<Self::State>;

    /// Where a state lies along any two axes. Equal states must have equal positions.
    fn position(&self, _state: &Self::State) -> [f32; 2] {
        [0.0; 2]
    }

    /// What the link from this parent to any child in the slot is at least, if that is known.
    fn tether(&self, _node: NodeId, _slot: usize, _parent: &Self::State) -> Option<Tether> {
        None
    }

    /// The states that an OR node may take when it selects this child. By default it takes the child's own.
    fn lift(&self, _node: NodeId, _slot: usize, child: &Self::State) -> Vec<Self::State> {
        vec![child.clone()]
    }

    /// Whether a proposal lies in the window of a better one of the same node. See [`Surround`](crate::Surround).
    fn too_close(&self, _node: NodeId, _better: &Self::State, _worse: &Self::State) -> bool {
        false
    }

    /// The distance between positions beyond which no state is [`too_close`](Self::too_close).
    fn surround(&self, _node: NodeId) -> f32 {
        f32::INFINITY
    }

    /// Whether a whole parse repeats a better one, so that only the better is returned. By default they must have the
    /// same root, in states that are equal or [`too_close`](Self::too_close).
    fn overlaps(&self, better: &Parse<Self::State>, worse: &Parse<Self::State>) -> bool {
        better.node == worse.node
            && (better.state == worse.state || self.too_close(better.node, &better.state, &worse.state))
    }

    /// The states to which refinement may move a node from this one.
    fn nearby(&self, _node: NodeId, _state: &Self::State) -> Vec<Self::State> {
        Vec::new()
    }

    /// The states in which refinement looks for a child, given its parent's. This is how a part that was pruned on the
    /// way up is found again, and how an OR node changes its branch.
    fn expected(&self, _node: NodeId, _slot: usize, _parent: &Self::State) -> Vec<Self::State> {
        Vec::new()
    }
}

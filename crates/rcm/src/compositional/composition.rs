//! The result of compositional inference, and the work done at each level.

use aog_graph::NodeId;

use super::chart::Chart;
use crate::{Parse, Proposal};

/// What [compositional inference](crate::Compositional) found, and what it cost.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Composition<State> {
    /// The best well-separated parses, refined, lowest energy first. It is empty if no proposal reached a root.
    pub parses: Vec<Parse<State>>,
    /// The bottom-up counts at each [level](aog_graph::Graph::level), leaves first.
    pub levels: Vec<Level>,
    /// The number of data terms that refinement scored.
    pub refinement_scored: usize,
    pub(super) chart: Chart<State>,
}

impl<State: Clone> Composition<State> {
    /// The proposals that survived at a node on the way up, lowest energy first.
    pub fn proposals(&self, node: NodeId) -> &[Proposal<State>] {
        self.chart.row(node)
    }

    /// The subtree behind one of a node's [`proposals`](Self::proposals), unrefined.
    pub fn parse(&self, node: NodeId, index: usize) -> Option<Parse<State>> {
        self.chart.parse(node, index)
    }

    /// The number of data terms scored in all: a cost that is the same on any machine.
    pub fn scored(&self) -> usize {
        self.levels.iter().map(|level| level.scored).sum::<usize>() + self.refinement_scored
    }
}

/// The counts of proposals at one level of the graph, summed over its nodes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The nodes at this level that a root reaches.
    pub nodes: usize,
    /// The states that the model offered, repeats included.
    pub proposed: usize,
    /// Those whose data term was scored.
    pub scored: usize,
    /// Those that survived pruning and suppression.
    pub kept: usize,
}

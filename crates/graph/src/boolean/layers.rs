//! Making layers alternate, and measuring them.

use std::collections::HashSet;

use super::{BooleanBuilder, BooleanGraph, Rule};
use crate::error::at_most;
use crate::{Error, Kind, NodeId};

/// Merging copies a shared node's children into each of its parents, which can square the number of edges.
const MAX_MERGED_EDGES: usize = 1 << 25;

/// The four numbers that place a graph in a space of graphs, as capacity bounds need them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// d, the number of levels, each an OR over ANDs. A layer that is missing counts as nodes of one child.
    pub depth: usize,
    /// b_a, the most children of an AND or a vote; at least 1.
    pub and_branching: usize,
    /// b_o, the most children of an OR; at least 1.
    pub or_branching: usize,
    /// n, the number of bits in an input.
    pub terminals: usize,
    /// Whether a leaf asks for OFF, in which case a bound must count 2n terminals.
    pub has_negation: bool,
    /// Whether there is a vote, whose quorum is a choice that bounds for Boolean graphs do not count.
    pub has_votes: bool,
}

/// What a node does, whatever it was added as.
#[derive(Clone, Copy, PartialEq)]
enum Gate {
    Leaf,
    All,
    Any,
    Vote,
}

impl BooleanGraph {
    /// The same function with ANDs and ORs in turn: an AND takes over the children of an AND below it, and an OR those
    /// of an OR. Nodes of one child, repeated children and nodes that the root does not reach are dropped. Votes stay.
    ///
    /// # Errors
    ///
    /// If that takes more than 2²⁵ edges.
    pub fn merge_layers(&self) -> Result<Self, Error> {
        // For each node, the one that takes its place, and its own children once merged.
        let mut stand_ins: Vec<_> = self.graph.nodes().collect();
        let mut merged = vec![Vec::new(); self.graph.len()];
        let mut edges = 0;
        for node in self.reached() {
            let gate = self.gate(node);
            let mut children = Vec::new();
            for child in self.graph.children(node).iter().map(|child| stand_ins[child.index()]) {
                let is_alike = gate != Gate::Vote && self.gate(child) == gate;
                let taken = if is_alike { &merged[child.index()][..] } else { &[child] };
                edges += taken.len();
                at_most("the number of edges in merged layers", MAX_MERGED_EDGES, edges)?;
                children.extend_from_slice(taken);
            }
            let mut seen = HashSet::new();
            children.retain(|&child| gate == Gate::Vote || seen.insert(child));
            match (self.graph.children(node), &children[..]) {
                ([only], _) => stand_ins[node.index()] = stand_ins[only.index()],
                (_, &[only]) => stand_ins[node.index()] = only,
                _ => merged[node.index()] = children,
            }
        }
        self.rebuild(stand_ins[self.root().index()], &merged)
    }

    /// The graph's (d, b_a, b_o, n), once [like layers are merged](Self::merge_layers).
    ///
    /// # Errors
    ///
    /// If they cannot be merged.
    pub fn shape(&self) -> Result<Shape, Error> {
        let merged = self.merge_layers()?;
        let graph = merged.graph();
        // Leaves are on layer 0, ANDs on odd layers and ORs on even ones.
        let mut layers: Vec<usize> = Vec::with_capacity(graph.len());
        for node in graph.nodes() {
            let lowest = graph.children(node).iter().map(|child| layers[child.index()] + 1).max().unwrap_or(0);
            layers.push(if graph.kind(node) == Kind::And { lowest | 1 } else { lowest.next_multiple_of(2) });
        }
        let branching = |kind| {
            let nodes = graph.nodes().filter(|&node| graph.kind(node) == kind);
            nodes.map(|node| graph.children(node).len()).max().unwrap_or(1)
        };
        Ok(Shape {
            depth: layers[merged.root().index()].div_ceil(2),
            and_branching: branching(Kind::And),
            or_branching: branching(Kind::Or),
            terminals: self.terminals,
            has_negation: graph.nodes().filter_map(|node| merged.literal(node)).any(|literal| !literal.is_on),
            has_votes: graph.nodes().any(|node| merged.gate(node) == Gate::Vote),
        })
    }

    fn gate(&self, node: NodeId) -> Gate {
        match self.quorum(node) {
            None => Gate::Leaf,
            Some(1) => Gate::Any,
            Some(needed) if needed == self.graph.children(node).len() => Gate::All,
            Some(_) => Gate::Vote,
        }
    }

    /// The nodes that `root` reaches when they have these children.
    fn rebuild(&self, root: NodeId, children: &[Vec<NodeId>]) -> Result<Self, Error> {
        let mut builder = BooleanBuilder::new(self.terminals);
        let mut renumbered = vec![root; self.graph.len()];
        for node in self.reached_from(root, |node| &children[node.index()]) {
            let children: Vec<_> = children[node.index()].iter().map(|child| renumbered[child.index()]).collect();
            let (kind, rule) = match self.gate(node) {
                Gate::All => (Kind::And, Rule::Needs(children.len())),
                Gate::Any => (Kind::Or, Rule::Needs(1)),
                Gate::Leaf | Gate::Vote => (self.graph.kind(node), self.rules[node.index()]),
            };
            renumbered[node.index()] = builder.add(self.graph.name(node).into(), kind, rule, children);
        }
        builder.build(renumbered[root.index()])
    }
}

//! A class as an `aog-graph`.

use std::collections::HashMap;

use aog_graph::{BooleanBuilder, BooleanGraph, Error, NodeId};
use aog_vision::terminals::TerminalKind;

use super::node::{Branch, Node};
use crate::features::cells::{Cell, Element, plus};

/// A graph has no notion of place, so a part gets nodes of its own wherever it is used.
pub(super) fn unfold(root: &Node, kind: TerminalKind) -> Result<BooleanGraph, Error> {
    let reach = root.reach();
    let side = 2 * reach as usize + 1;
    let mut unfolding =
        Unfolding { builder: BooleanBuilder::new(kind.channels() * side * side), leaves: HashMap::new(), kind, reach };
    let root = unfolding.node(root, (0, 0));
    unfolding.builder.build(root)
}

struct Unfolding {
    builder: BooleanBuilder,
    leaves: HashMap<usize, NodeId>,
    kind: TerminalKind,
    reach: i32,
}

impl Unfolding {
    fn node(&mut self, node: &Node, at: Cell) -> NodeId {
        if let [only] = &node.branches[..] {
            return self.vote(node.name.clone(), only, at);
        }
        let branches = node.branches.iter().enumerate();
        let votes: Vec<_> =
            branches.map(|(index, branch)| self.vote(format!("{} {index}", node.name), branch, at)).collect();
        self.builder.or(&node.name, votes)
    }

    fn vote(&mut self, name: String, branch: &Branch, at: Cell) -> NodeId {
        let mut children: Vec<_> =
            branch.children.iter().map(|child| self.node(&child.node, plus(at, child.at))).collect();
        children
            .extend(branch.elements.iter().map(|element| self.leaf(Element { at: plus(at, element.at), ..*element })));
        self.builder.vote(name, branch.quorum(children.len()), children)
    }

    fn leaf(&mut self, Element { at: (x, y), channel }: Element) -> NodeId {
        let side = 2 * self.reach + 1;
        let terminal = ((i32::from(channel) * side + y + self.reach) * side + x + self.reach) as usize;
        let name = || format!("{} {channel} at {x}, {y}", self.kind);
        *self.leaves.entry(terminal).or_insert_with(|| self.builder.on(name(), terminal))
    }
}

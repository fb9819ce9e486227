//! Building a graph whose leaves are tied to bits.

use super::{BooleanGraph, Literal, Rule};
use crate::{Error, GraphBuilder, Kind, MAX_NODES, NodeId};

/// Makes a [`BooleanGraph`] from the leaves up.
#[derive(Debug, Clone)]
pub struct BooleanBuilder {
    nodes: GraphBuilder,
    terminals: usize,
    rules: Vec<Rule>,
}

impl BooleanBuilder {
    /// A builder for inputs of so many bits.
    pub fn new(terminals: usize) -> Self {
        Self { nodes: GraphBuilder::new(), terminals, rules: Vec::new() }
    }

    /// Adds a leaf that is true if this bit is ON.
    pub fn on(&mut self, name: impl Into<String>, terminal: usize) -> NodeId {
        self.add(name.into(), Kind::Leaf, Rule::Reads(Literal { terminal, is_on: true }), Vec::new())
    }

    /// Adds a leaf that is true if this bit is OFF.
    pub fn off(&mut self, name: impl Into<String>, terminal: usize) -> NodeId {
        self.add(name.into(), Kind::Leaf, Rule::Reads(Literal { terminal, is_on: false }), Vec::new())
    }

    /// Adds a node that is true if all these children are.
    pub fn and(&mut self, name: impl Into<String>, children: impl IntoIterator<Item = NodeId>) -> NodeId {
        let children: Vec<_> = children.into_iter().collect();
        self.vote(name, children.len(), children)
    }

    /// Adds a node that is true if any of these children is.
    pub fn or(&mut self, name: impl Into<String>, children: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.add(name.into(), Kind::Or, Rule::Needs(1), children.into_iter().collect())
    }

    /// Adds a node that is true if at least `quorum` of these children are. A child has a vote each time it is listed.
    pub fn vote(
        &mut self,
        name: impl Into<String>,
        quorum: usize,
        children: impl IntoIterator<Item = NodeId>,
    ) -> NodeId {
        self.add(name.into(), Kind::And, Rule::Needs(quorum), children.into_iter().collect())
    }

    pub(super) fn add(&mut self, name: String, kind: Kind, rule: Rule, children: Vec<NodeId>) -> NodeId {
        if self.rules.len() < MAX_NODES {
            self.rules.push(rule);
        }
        self.nodes.add(name, kind, children)
    }

    /// Checks the nodes and makes the graph.
    ///
    /// # Errors
    ///
    /// As [`GraphBuilder::build`]; and if a leaf's bit is not in the input, a quorum is 0 or more than the children, or
    /// there are more than 2²⁸ terminals.
    pub fn build(self, root: NodeId) -> Result<BooleanGraph, Error> {
        BooleanGraph::new(self.nodes.build([root])?, self.terminals, self.rules)
    }
}

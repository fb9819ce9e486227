//! An AND/OR graph and its nodes.

use crate::Count;

/// A node of one graph. Ids are dense and given in order of creation, so children come before their parents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) usize);

impl NodeId {
    /// The node's place in [`Graph::nodes`], for tables that hold something per node.
    #[inline]
    pub fn index(self) -> usize {
        self.0
    }
}

/// How a node relates to its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Kind {
    /// Made of all its children.
    And,
    /// Exactly one of its children.
    Or,
    /// Has no children.
    Leaf,
}

/// A node as its author states it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) children: Vec<NodeId>,
}

/// What follows from a node's descendants, worked out once.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Summary {
    pub(crate) level: usize,
    pub(crate) largest_tree: usize,
    pub(crate) count: Count,
}

/// A valid AND/OR graph, made by a [`GraphBuilder`](crate::GraphBuilder). Children may be shared and repeated.
///
/// Methods that take a [`NodeId`] index by it as a slice does, and panic on an id from a larger graph.
/// [`contains`](Self::contains) checks one.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) summaries: Vec<Summary>,
    pub(crate) roots: Vec<NodeId>,
}

impl Graph {
    /// The number of nodes, at least one.
    #[expect(clippy::len_without_is_empty, reason = "a graph always has a root")]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Every node, children before parents.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone + use<> {
        (0..self.len()).map(NodeId)
    }

    /// The node with this [`index`](NodeId::index), if there is one.
    pub fn node(&self, index: usize) -> Option<NodeId> {
        (index < self.len()).then_some(NodeId(index))
    }

    /// Whether the id is within this graph.
    pub fn contains(&self, node: NodeId) -> bool {
        node.0 < self.len()
    }

    /// The nodes at which a parse may start.
    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    /// Whether the node is an AND, an OR or a leaf.
    pub fn kind(&self, node: NodeId) -> Kind {
        self.nodes[node.0].kind
    }

    /// The node's children. A child's place here is its *slot*.
    pub fn children(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.0].children
    }

    /// The node's name. Names need not be unique.
    pub fn name(&self, node: NodeId) -> &str {
        &self.nodes[node.0].name
    }

    /// The number of edges on the longest path from the node down to a leaf.
    pub fn level(&self, node: NodeId) -> usize {
        self.summaries[node.0].level
    }

    /// The number of parse trees that the node roots.
    pub fn count(&self, node: NodeId) -> Count {
        self.summaries[node.0].count
    }

    /// The number of nodes in the largest parse tree that the node roots, saturating at `usize::MAX`.
    pub fn largest_tree(&self, node: NodeId) -> usize {
        self.summaries[node.0].largest_tree
    }
}

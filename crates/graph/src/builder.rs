//! Building a graph from the leaves up, and checking it.

use crate::graph::{Node, Summary};
use crate::{Count, Error, Graph, Kind, MAX_DEPTH, MAX_NODES, NodeId};

/// Makes a [`Graph`] from the leaves up. A child must exist before its parent, so a cycle cannot be written.
#[derive(Debug, Clone, Default)]
pub struct GraphBuilder {
    nodes: Vec<Node>,
    /// Nodes past the limit are counted but not stored.
    added: usize,
}

impl GraphBuilder {
    /// A builder with no nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a leaf.
    pub fn leaf(&mut self, name: impl Into<String>) -> NodeId {
        self.add(name.into(), Kind::Leaf, Vec::new())
    }

    /// Adds a node that is made of all these children.
    pub fn and(&mut self, name: impl Into<String>, children: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.add(name.into(), Kind::And, children.into_iter().collect())
    }

    /// Adds a node that is one of these children.
    pub fn or(&mut self, name: impl Into<String>, children: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.add(name.into(), Kind::Or, children.into_iter().collect())
    }

    pub(crate) fn add(&mut self, name: String, kind: Kind, children: Vec<NodeId>) -> NodeId {
        if self.added < MAX_NODES {
            self.nodes.push(Node { name, kind, children });
        }
        self.added += 1;
        NodeId(self.added - 1)
    }

    /// Checks the nodes and makes the graph. Nodes that no root reaches are kept, so every id stays valid.
    ///
    /// # Errors
    ///
    /// If there is no root, a root is repeated, an AND or OR node has no children, an id is not that of an earlier
    /// node, or the graph exceeds [`MAX_NODES`] or [`MAX_DEPTH`].
    pub fn build(self, roots: impl IntoIterator<Item = NodeId>) -> Result<Graph, Error> {
        if self.added > MAX_NODES {
            return Err(Error::TooManyNodes);
        }
        let mut summaries = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            summaries.push(summarise(node, &summaries)?);
        }
        let roots = check_roots(&self.nodes, roots)?;
        Ok(Graph { nodes: self.nodes, summaries, roots })
    }
}

fn summarise(node: &Node, earlier: &[Summary]) -> Result<Summary, Error> {
    let name = || node.name.clone();
    if let Some(child) = node.children.iter().find(|child| child.0 >= earlier.len()) {
        return Err(Error::UnknownChild { name: name(), child: child.0 });
    }
    let children = || node.children.iter().map(|child| earlier[child.0]);
    let level = children().map(|child| child.level + 1).max().unwrap_or(0);
    if level > MAX_DEPTH {
        return Err(Error::TooDeep { name: name() });
    }
    let sizes = children().map(|child| child.largest_tree);
    let counts = children().map(|child| child.count);
    let (below, count) = match (node.kind, node.children.is_empty()) {
        (Kind::Leaf, true) => (0, Count::ONE),
        (Kind::Leaf, false) => return Err(Error::LeafWithChildren { name: name() }),
        (_, true) => return Err(Error::NoChildren { name: name() }),
        (Kind::And, false) => (sizes.fold(0, usize::saturating_add), counts.fold(Count::ONE, Count::times)),
        (Kind::Or, false) => (sizes.fold(0, usize::max), counts.fold(Count::ZERO, Count::plus)),
    };
    Ok(Summary { level, largest_tree: below.saturating_add(1), count })
}

fn check_roots(nodes: &[Node], roots: impl IntoIterator<Item = NodeId>) -> Result<Vec<NodeId>, Error> {
    let mut seen = vec![false; nodes.len()];
    let mut checked = Vec::new();
    for root in roots {
        let seen = seen.get_mut(root.0).ok_or(Error::UnknownNode { index: root.0 })?;
        if std::mem::replace(seen, true) {
            return Err(Error::RepeatedRoot { name: nodes[root.0].name.clone() });
        }
        checked.push(root);
    }
    if checked.is_empty() { Err(Error::NoRoot) } else { Ok(checked) }
}

//! A parse tree: one configuration of a graph.

use crate::{Error, Graph, Kind, MAX_NODES, NodeId};

/// One configuration of a graph: all children of each selected AND node, and one child of each selected OR node.
///
/// Only a [`Graph`] makes these, so they always obey those rules. A shared node appears once for each use.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ParseTree {
    node: NodeId,
    branch: Option<usize>,
    children: Vec<ParseTree>,
}

impl ParseTree {
    /// The node at the top.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// The slot of the child that an OR node took. `None` at other nodes.
    pub fn branch(&self) -> Option<usize> {
        self.branch
    }

    /// The selected children.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// This tree and all within it: depth first, parents before children, left to right.
    pub fn subtrees(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children.iter().rev());
            Some(next)
        })
    }

    /// The selected leaves, left to right.
    pub fn leaves(&self) -> impl Iterator<Item = NodeId> {
        self.subtrees().filter(|tree| tree.children.is_empty()).map(Self::node)
    }
}

impl Graph {
    /// The parse tree in which each OR node takes the slot that `choose` gives it, asked in the order of
    /// [`ParseTree::subtrees`].
    ///
    /// # Errors
    ///
    /// If the root is not in the graph, its trees can exceed [`MAX_NODES`], or `choose` names no branch.
    pub fn select(&self, root: NodeId, mut choose: impl FnMut(NodeId) -> usize) -> Result<ParseTree, Error> {
        self.check_tree(root)?;
        self.grow(root, &mut choose)
    }

    fn check_tree(&self, root: NodeId) -> Result<(), Error> {
        if !self.contains(root) {
            return Err(Error::UnknownNode { index: root.index() });
        }
        if self.largest_tree(root) > MAX_NODES {
            return Err(Error::TreeTooLarge { name: self.name(root).into() });
        }
        Ok(())
    }

    fn grow(&self, node: NodeId, choose: &mut impl FnMut(NodeId) -> usize) -> Result<ParseTree, Error> {
        let all = self.children(node);
        let branch = (self.kind(node) == Kind::Or).then(|| choose(node));
        let selected = match branch {
            None => all,
            Some(branch) if branch < all.len() => &all[branch..=branch],
            Some(branch) => {
                return Err(Error::UnknownBranch { name: self.name(node).into(), branch, branches: all.len() });
            }
        };
        let children = selected.iter().map(|&child| self.grow(child, choose)).collect::<Result<_, _>>()?;
        Ok(ParseTree { node, branch, children })
    }
}

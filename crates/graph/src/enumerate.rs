//! Listing every parse tree below a node.

use crate::{Error, Graph, NodeId, ParseTree};

impl Graph {
    /// Every parse tree of a node, made one at a time, in dictionary order of the branches taken.
    ///
    /// # Errors
    ///
    /// If the root is not in the graph, or its trees can exceed [`MAX_NODES`](crate::MAX_NODES).
    pub fn parse_trees(&self, root: NodeId) -> Result<impl Iterator<Item = ParseTree>, Error> {
        let first = self.select(root, |_| 0)?;
        Ok(std::iter::successors(Some(first), |tree| self.successor(tree)))
    }

    /// Counts like an odometer: the last choice that can advance does, and all later ones start again.
    fn successor(&self, tree: &ParseTree) -> Option<ParseTree> {
        let choices: Vec<_> = tree.subtrees().filter_map(|tree| Some((tree.node(), tree.branch()?))).collect();
        let last = choices.iter().rposition(|&(node, branch)| branch + 1 < self.children(node).len())?;
        let mut branches = choices[..last].iter().map(|&(_, branch)| branch).chain([choices[last].1 + 1]);
        self.select(tree.node(), |_| branches.next().unwrap_or(0)).ok()
    }
}

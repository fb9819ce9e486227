use crate::{MAX_DEPTH, MAX_NODES};

/// Why a graph or a parse tree could not be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A graph needs a root.
    #[error("the graph has no root")]
    NoRoot,
    /// Each root is listed once.
    #[error("`{name}` is listed twice as a root")]
    RepeatedRoot {
        /// The root's name.
        name: String,
    },
    /// An id is not from this graph.
    #[error("the graph has no node {index}")]
    UnknownNode {
        /// The id's index.
        index: usize,
    },
    /// A child must be added before its parent.
    #[error("`{name}` has node {child} as a child, which does not come before it")]
    UnknownChild {
        /// The parent's name.
        name: String,
        /// The child's index.
        child: usize,
    },
    /// An AND or OR node needs a child.
    #[error("`{name}` is an AND or OR node without children")]
    NoChildren {
        /// The node's name.
        name: String,
    },
    /// A stored graph gives children to a leaf.
    #[error("`{name}` is a leaf with children")]
    LeafWithChildren {
        /// The leaf's name.
        name: String,
    },
    /// The graph exceeds [`MAX_NODES`].
    #[error("the graph exceeds the limit of {MAX_NODES} nodes")]
    TooManyNodes,
    /// The graph exceeds [`MAX_DEPTH`].
    #[error("`{name}` exceeds the depth limit of {MAX_DEPTH}")]
    TooDeep {
        /// The first node that is too high.
        name: String,
    },
    /// A parse tree could exceed [`MAX_NODES`].
    #[error("a parse tree of `{name}` can exceed the limit of {MAX_NODES} nodes")]
    TreeTooLarge {
        /// The name of the tree's root.
        name: String,
    },
    /// An OR node must take one of its own branches.
    #[error("`{name}` has no branch {branch}: it has {branches}, counted from 0")]
    UnknownBranch {
        /// The OR node's name.
        name: String,
        /// The branch asked for.
        branch: usize,
        /// How many it has.
        branches: usize,
    },
}

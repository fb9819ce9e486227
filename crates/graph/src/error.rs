//! Why a graph could not be built or used.

use crate::{MAX_DEPTH, MAX_NODES};

/// Why a graph or a parse tree could not be made or used.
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
    /// A leaf must read a bit that the input has.
    #[error("`{name}` reads terminal {terminal}, but there are {terminals}, counted from 0")]
    UnknownTerminal {
        /// The leaf's name.
        name: String,
        /// The bit that it reads.
        terminal: usize,
        /// How many there are.
        terminals: usize,
    },
    /// A vote needs at least one of its children, and at most all; an OR needs one.
    #[error("`{name}` cannot need {needed} of its {children} children")]
    Quorum {
        /// The node's name.
        name: String,
        /// How many it needs.
        needed: usize,
        /// How many it has.
        children: usize,
    },
    /// A stored Boolean graph does not have one root, a literal for each leaf and a quorum for each other node.
    #[error("the rules of the Boolean graph do not match its nodes")]
    MismatchedRules,
    /// Two sizes that must agree do not.
    #[error("{what} is {found}, but must be {expected}")]
    Size {
        /// What was measured.
        what: &'static str,
        /// What it must be.
        expected: usize,
        /// What it is.
        found: usize,
    },
    /// The result, or a step towards it, would be too large.
    #[error("{what} exceeds the limit of {limit}")]
    TooLarge {
        /// What grew too large.
        what: &'static str,
        /// The limit in force.
        limit: usize,
    },
    /// No input was found that the graph accepts.
    #[error("no accepted input was found: the choices ask for bits to be both ON and OFF")]
    Contradictory,
    /// An error needs a distribution to be measured under.
    #[error("an error needs at least one input of positive weight, and no weight that is negative or not finite")]
    NoDistribution,
    /// The gates of a real graph need a slope.
    #[error("the sharpness must be above 0, and small enough that every bias is finite")]
    Sharpness,
    /// A number that a real graph was given, or worked out, is infinite or NaN.
    #[error("{what} is not finite")]
    NotFinite {
        /// Which number.
        what: &'static str,
    },
}

pub(crate) fn same(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Size { what, expected, found }) }
}

pub(crate) fn at_most(what: &'static str, limit: usize, found: usize) -> Result<(), Error> {
    if found <= limit { Ok(()) } else { Err(Error::TooLarge { what, limit }) }
}

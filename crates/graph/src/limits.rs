//! The limits on the size of a graph.

/// The most nodes that a graph or a parse tree may have.
pub const MAX_NODES: usize = 1_000_000;

/// The highest [`level`](crate::Graph::level) that a node may have. It makes recursion over a graph safe.
pub const MAX_DEPTH: usize = 64;

//! AND/OR graphs and their parse trees.
//!
//! ```
//! use aog_graph::GraphBuilder;
//!
//! let mut builder = GraphBuilder::new();
//! let (straight, bent) = (builder.leaf("straight"), builder.leaf("bent"));
//! let leg = builder.or("leg", [straight, bent]);
//! let torso = builder.leaf("torso");
//! let body = builder.and("body", [torso, leg, leg]);
//! let graph = builder.build([body])?;
//!
//! // The leg is one node, but each use of it chooses for itself.
//! assert_eq!(graph.count(body).exact(), Some(4));
//! let last = graph.parse_trees(body)?.last().unwrap();
//! assert_eq!(last.leaves().collect::<Vec<_>>(), [torso, bent, bent]);
//! # Ok::<(), aog_graph::Error>(())
//! ```
//!
//! # Selection
//!
//! An AND node is made of all its children and an OR node is one of them. A [`ParseTree`], or configuration, selects a
//! root, every child of a selected AND node, one child of a selected OR node, and nothing else. So the number of
//! configurations below a node is
//!
//! ```text
//! N(leaf) = 1        N(AND) = Π N(child)        N(OR) = Σ N(child)
//! ```
//!
//! and taking each OR branch with probability `N(child) / N(OR)` samples them uniformly.
//!
//! # Graphs as functions of bits
//!
//! A [`BooleanGraph`] ties each leaf to a bit of its input, and is true or false for every input. Its AND nodes may
//! tolerate noise by asking for only some of their children. A [`RealGraph`] makes its gates smooth, and reads real
//! responses.
//!
//! # Limits
//!
//! A graph has at most [`MAX_NODES`] nodes and [`MAX_DEPTH`] levels above its leaves. Sharing lets a small graph have
//! exponentially large parse trees. Those can be counted, but a tree of more than [`MAX_NODES`] nodes is never built.
//!
//! # Features
//!
//! `serde` (default) stores a [`Graph`] or a [`BooleanGraph`] as a flat list of nodes, and validates it on loading.

mod boolean;
mod builder;
mod count;
mod dot;
mod enumerate;
mod error;
mod graph;
mod limits;
mod real;
mod sample;
mod tree;
#[cfg(feature = "serde")]
mod wire;

pub use aog_bits as bits;
pub use boolean::{BooleanBuilder, BooleanGraph, Disagreement, Dnf, Literal, Shape};
pub use builder::GraphBuilder;
pub use count::Count;
pub use error::Error;
pub use graph::{Graph, Kind, NodeId};
pub use limits::{MAX_DEPTH, MAX_NODES};
/// The version of `rand` that this crate's functions take generators of.
pub use rand;
pub use real::RealGraph;
pub use tree::ParseTree;

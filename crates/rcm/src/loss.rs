//! The loss of a parse, and the models that search for the lowest *energy less loss*, as max-margin learning needs.
//!
//! The loss is the number of AND and leaf nodes that lie at least `σ` from their true places. Two cases have no
//! distance, and are charged so that the sum still runs over single nodes:
//!
//! - On a wrong OR branch, each AND and leaf node that the truth does not have counts 1, wherever it lies.
//! - A missing child counts every node with a true place that it should have brought.
//!
//! So an [`Augmented`] model differs from its original only in data terms and in the prices of missing children, and
//! every kind of inference runs on it as it is.
//!
//! ```
//! use aog_graph::GraphBuilder;
//! use aog_rcm::Parse;
//! use aog_rcm::grid::Cell;
//! use aog_rcm::loss::{Loss, Target};
//!
//! let mut builder = GraphBuilder::new();
//! let eye = builder.leaf("eye");
//! let graph = builder.build([eye])?;
//! let loss = Loss::new(&graph, 2.0, |_| Target::At([3.5, 0.0]))?;
//! let at = |x| Parse { node: eye, state: Cell::new(x, 0), energy: 0.0, children: Vec::new() };
//! assert_eq!([1, 2, 5, 6].map(|x| loss.of(&at(x))), [1.0, 0.0, 0.0, 1.0]);
//! # Ok::<(), aog_rcm::Error>(())
//! ```

mod augmented;
mod targets;

pub use augmented::Augmented;
pub use targets::{Loss, Place, Target};

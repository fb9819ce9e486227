//! Recursive compositional models: energies, exact and compositional inference.
//!
//! ```
//! use aog_rcm::graph::{Graph, GraphBuilder, NodeId};
//! use aog_rcm::{Exact, Listed, Model};
//!
//! /// Finds an `a` with a `b` about two places after it. A state is a place in the text.
//! struct Pair { graph: Graph, text: &'static str }
//!
//! impl Model for Pair {
//!     type State = usize;
//!
//!     fn graph(&self) -> &Graph { &self.graph }
//!
//!     fn data(&self, node: NodeId, &place: &usize) -> f64 {
//!         match self.graph.name(node) {
//!             "pair" => 0.0,
//!             letter => if self.text[place..].starts_with(letter) { 0.0 } else { 10.0 },
//!         }
//!     }
//!
//!     fn link(&self, _: NodeId, slot: usize, parent: &usize, &child: &usize) -> f64 {
//!         child.abs_diff(parent + 2 * slot) as f64
//!     }
//! }
//!
//! impl Listed for Pair {
//!     fn states(&self, _: NodeId) -> Vec<usize> { (0..self.text.len()).collect() }
//! }
//!
//! let mut builder = GraphBuilder::new();
//! let letters = [builder.leaf("a"), builder.leaf("b")];
//! let pair = builder.and("pair", letters);
//! let model = Pair { graph: builder.build([pair])?, text: "b.a....a..b" };
//!
//! let best = Exact::new(&model)?.best()?.unwrap();
//! assert_eq!(best.selected().map(|(_, letter)| letter.state).collect::<Vec<_>>(), [7, 10]);
//! assert_eq!(best.energy, 1.0);
//! # Ok::<(), aog_rcm::Error>(())
//! ```
//!
//! # The energy
//!
//! A [`Model`] puts potentials on an [AND/OR graph](aog_graph), and a [`Parse`] gives a state `z` to each node that it
//! selects. With `ρ` ranging over the children of `ν`, the energy of a subtree is
//!
//! ```text
//! leaf   E(ν) = data(z_ν)
//! OR     E(ν) = data(z_ν) + link(z_ν, z_ρ) + E(ρ)                       for the selected ρ
//! AND    E(ν) = data(z_ν) + Σ [link(z_ν, z_ρ) + E(ρ)] + clique(z_ν, all z_ρ)
//! ```
//!
//! and a missing child pays a fixed price in place of its bracket. Lower is better and infinity forbids. NaN and
//! negative infinity are errors. A parent sees only its children's states, so the minimum of `E` and the sum of
//! `exp(−E)` can both be taken from the leaves up. This follows Zhu, Chen and Yuille's recursive compositional models.
//!
//! # What to use
//!
//! | To get | Implement | Use |
//! |---|---|---|
//! | The energy of a parse | [`Model`] | [`rescore`] |
//! | The best parse, where states can be listed | [`Listed`] | [`Exact`] |
//! | The best parses of star-shaped models on grids | [`grid::Grid`] | [`grid::solve`] |
//! | The partition function, marginals and samples | [`Listed`] | [`Gibbs`], [`Prior`] |
//! | The best few parses, where states are many or data terms costly | [`Composable`] | [`Compositional`] |
//! | The parse that most violates a margin | [`loss::Place`] | [`loss::Augmented`], with any of these |
//! | Weights | `learning::Linear`, `learning::Training` | `learning::Bridge` |
//! | Weights that give probabilities | The same, [`Listed`] and `learning::LikelihoodTraining` | `learning::MaxLikelihood` |
//!
//! Exact inference costs statesᵏ for a clique of k children. On a grid the cost is linear in the cells, and in
//! compositional inference it is set by the beam.
//!
//! # Features
//!
//! All are on by default. `learning` adds the module of that name, which hands models to the learners of
//! `aog-structured`. `rayon` and `serde` turn on those features of that crate and of `aog-graph`.

mod choices;
mod compositional;
mod energy;
mod error;
mod exact;
pub mod grid;
#[cfg(feature = "learning")]
pub mod learning;
mod limits;
pub mod loss;
mod model;
mod parse;
mod proposal;
mod suppress;
mod terms;

pub use aog_graph as graph;
#[cfg(feature = "learning")]
pub use aog_structured as structured;
pub use compositional::{Composable, Composition, Compositional, Level, Placement, Surround, Tether};
pub use energy::rescore;
pub use error::Error;
pub use exact::{Exact, Gibbs, Listed, Marginals, Prior};
pub use model::Model;
pub use parse::Parse;
pub use proposal::Proposal;
/// The version of `rand` that this crate's functions take generators of.
pub use rand;
pub use suppress::suppress;

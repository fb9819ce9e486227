//! The engine against enumeration, and on a toy of each model family.

mod chain;
mod dictionary;
mod errors;
mod grid;
mod identities;
#[cfg(feature = "learning")]
mod learning;
#[cfg(feature = "learning")]
mod likelihood;
mod loss;
#[cfg(feature = "learning")]
mod margin;
mod pruning;
mod quadtree;
mod random;
mod tethers;
mod typed;

use aog_graph::NodeId;
use aog_rcm::Parse;

/// A parse with all its slots filled and no energies.
fn parse<State>(node: NodeId, state: State, children: impl IntoIterator<Item = Parse<State>>) -> Parse<State> {
    Parse { node, state, energy: 0.0, children: children.into_iter().map(Some).collect() }
}

/// The states of the selected nodes that have no slots, left to right.
fn leaf_states<State: Clone>(parse: &Parse<State>) -> Vec<State> {
    parse.subtrees().filter(|part| part.children.is_empty()).map(|leaf| leaf.state.clone()).collect()
}

//! Why inference or scoring failed.

use crate::limits::{MAX_CELLS, MAX_COMBINATIONS};

/// Why inference or scoring failed. A search that finds no parse has not failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A potential is NaN or negative infinity, so that parses cannot be ranked.
    #[error("the {term} energy of `{name}` is {energy}, but must be finite or positive infinity")]
    Energy {
        /// The node's name.
        name: String,
        /// `data`, `link`, `clique`, `missing`, or `total` for a sum that overflowed.
        term: &'static str,
        /// The value.
        energy: f64,
    },
    /// A parse does not follow the model's graph.
    #[error("the parse does not fit the graph: `{name}` {fault}")]
    Parse {
        /// The name of the node at which it departs.
        name: String,
        /// The rule that it breaks there.
        fault: &'static str,
    },
    /// A setting is out of range.
    #[error("`{name}` must be {requirement}")]
    Setting {
        /// The setting's field.
        name: &'static str,
        /// What it must satisfy.
        requirement: &'static str,
    },
    /// A clique would be tried on more than ten million combinations of children.
    #[error("the clique of `{name}` exceeds the limit of {MAX_COMBINATIONS} combinations of children")]
    TooManyCombinations {
        /// The node's name.
        name: String,
    },
    /// The windows of all nodes of a grid together are too large.
    #[error("the nodes' windows hold more than the limit of {MAX_CELLS} cells; solve the grid in tiles")]
    TooManyCells,
    /// A spring's offset is not a number or out of range, or its stiffness is not a number or negative.
    #[error("the spring to child {slot} of `{name}` needs a finite offset and a finite stiffness of at least zero")]
    #[non_exhaustive]
    InvalidSpring {
        /// The name of the AND node.
        name: String,
        /// The child's place under it.
        slot: usize,
    },
    /// Probabilities need at least one parse of finite energy.
    #[error("the model forbids every parse, so it has no distribution")]
    NoDistribution,
    /// A node is not in the graph, or a parse tree would be too large to build.
    #[error(transparent)]
    Graph(#[from] aog_graph::Error),
}

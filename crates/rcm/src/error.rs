/// Why inference or scoring failed. Finding no parse is not an error.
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
    #[error("the parse does not fit the graph: `{name}` {problem}")]
    Parse {
        /// The name of the node at which it departs.
        name: String,
        /// The rule that it breaks there.
        problem: &'static str,
    },
    /// A node is not in the graph, or a parse tree would be too large to build.
    #[error(transparent)]
    Graph(#[from] aog_graph::Error),
}

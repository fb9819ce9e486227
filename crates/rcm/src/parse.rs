use aog_graph::NodeId;

/// A parse tree with a state at every selected node. A shared node has one state for each use.
#[derive(Debug, Clone, PartialEq)]
pub struct Parse<State> {
    /// The selected node.
    pub node: NodeId,
    /// Its state.
    pub state: State,
    /// The energy of the subtree that it roots.
    pub energy: f64,
    /// An entry for each child in the graph: `None` for a missing child, and for the branches that an OR left aside.
    pub children: Vec<Option<Parse<State>>>,
}

impl<State> Parse<State> {
    /// The selected children, each with its slot. An OR node has exactly one.
    pub fn selected(&self) -> impl Iterator<Item = (usize, &Self)> {
        self.children.iter().enumerate().filter_map(|(slot, child)| Some((slot, child.as_ref()?)))
    }
}

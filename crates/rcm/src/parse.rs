//! A parse: a state for each selected node.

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

    /// This parse and all within it: depth first, parents before children, left to right.
    pub fn subtrees(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|parse| pending.extend(parse.children.iter().rev().flatten())))
    }

    /// The number of nodes at which two parses disagree: those that only one of them selects, and those whose states
    /// are not the `same`. It is a sum over nodes, so it serves as a loss.
    pub fn mismatches(&self, other: &Self, same: impl Fn(NodeId, &State, &State) -> bool) -> usize {
        let size = |parse: Option<&Self>| parse.map_or(0, |parse| parse.subtrees().count());
        let mut count = 0;
        let mut pending = vec![(Some(self), Some(other))];
        while let Some(pair) = pending.pop() {
            match pair {
                (Some(ours), Some(theirs)) if ours.node == theirs.node => {
                    count += usize::from(!same(ours.node, &ours.state, &theirs.state));
                    let slots = ours.children.len().max(theirs.children.len());
                    pending.extend((0..slots).map(|slot| (ours.child(slot), theirs.child(slot))));
                }
                (ours, theirs) => count += size(ours) + size(theirs),
            }
        }
        count
    }

    pub(crate) fn child(&self, slot: usize) -> Option<&Self> {
        self.children.get(slot)?.as_ref()
    }

    /// The children's states, as a clique term takes them.
    pub(crate) fn child_states(&self) -> Vec<Option<&State>> {
        self.children.iter().map(|child| child.as_ref().map(|child| &child.state)).collect()
    }
}

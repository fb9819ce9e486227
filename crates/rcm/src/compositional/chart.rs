//! The proposals that survive at each node, and how each was made.

use aog_graph::{Graph, NodeId};

use crate::choices::{Choices, Pick};
use crate::proposal::Rows;
use crate::{Error, Model, Parse, Proposal};

/// A state with its children chosen, on the way to becoming a proposal.
pub(super) struct Candidate<State> {
    pub(super) state: State,
    pub(super) energy: f64,
    pub(super) picks: Vec<Pick>,
}

#[derive(Debug, Clone)]
pub(super) struct Chart<State> {
    rows: Rows<State>,
    sources: Vec<Sources>,
}

/// What it takes to rebuild a node's subtrees without the model.
#[derive(Debug, Clone, Default)]
struct Sources {
    children: Vec<NodeId>,
    picks: Vec<Vec<Pick>>,
}

impl<State: Clone> Chart<State> {
    pub(super) fn new(graph: &Graph) -> Self {
        Self { rows: vec![Vec::new(); graph.len()], sources: vec![Sources::default(); graph.len()] }
    }

    pub(super) fn row(&self, node: NodeId) -> &[Proposal<State>] {
        self.rows.get(node.index()).map_or(&[], Vec::as_slice)
    }

    /// Gives a state its best children, if it can have any. The energy lacks the node's own data term.
    pub(super) fn compose<M: Model<State = State>>(
        &self,
        model: &M,
        node: NodeId,
        state: State,
        combinations: usize,
    ) -> Result<Option<Candidate<State>>, Error> {
        let best = Choices::new(model, &self.rows, node, &state, combinations).best()?;
        Ok(best.map(|(picks, energy)| Candidate { state, energy, picks }))
    }

    pub(super) fn store(&mut self, graph: &Graph, node: NodeId, survivors: Vec<Candidate<State>>) {
        let split = |Candidate { state, energy, picks }| (Proposal { state, energy }, picks);
        let (row, picks) = survivors.into_iter().map(split).unzip();
        self.rows[node.index()] = row;
        self.sources[node.index()] = Sources { children: graph.children(node).into(), picks };
    }

    pub(super) fn parse(&self, node: NodeId, index: usize) -> Option<Parse<State>> {
        let Proposal { state, energy } = self.row(node).get(index)?.clone();
        let sources = &self.sources[node.index()];
        let mut children = vec![None; sources.children.len()];
        for pick in &sources.picks[index] {
            children[pick.slot] = pick.child.and_then(|child| self.parse(sources.children[pick.slot], child));
        }
        Some(Parse { node, state, energy, children })
    }

    /// The parses of these nodes, lowest energy first, each built when it is asked for.
    pub(super) fn best_first(&self, nodes: &[NodeId]) -> impl Iterator<Item = Parse<State>> + use<'_, State> {
        let mut all: Vec<_> =
            nodes.iter().flat_map(|&node| (0..self.row(node).len()).map(move |index| (node, index))).collect();
        all.sort_by(|a, b| self.row(a.0)[a.1].energy.total_cmp(&self.row(b.0)[b.1].energy));
        all.into_iter().filter_map(|(node, index)| self.parse(node, index))
    }
}

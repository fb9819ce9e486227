//! The bottom-up pass over listed states, and the way back down.

use aog_graph::NodeId;

use crate::choices::Choices;
use crate::proposal::{Rows, reachable};
use crate::terms::Terms;
use crate::{Error, Listed, Parse, Proposal};

/// Reduces the energies of alternatives to one. An empty set has infinite energy.
pub(super) trait Reduce: Copy {
    const EMPTY: Self;
    fn add(&mut self, energy: f64);
    fn energy(self) -> f64;
}

pub(super) struct Table<'m, M: Listed> {
    pub(super) model: &'m M,
    pub(super) rows: Rows<M::State>,
}

impl<'m, M: Listed> Table<'m, M> {
    pub(super) fn fill<R: Reduce>(model: &'m M) -> Result<Self, Error> {
        let graph = model.graph();
        let terms = Terms(model);
        let mut table = Self { model, rows: vec![Vec::new(); graph.len()] };
        for node in reachable(graph, graph.roots())? {
            let mut row = Vec::new();
            for state in model.states(node) {
                let mut energy = table.decide::<R>(node, &state)?.into_iter().map(R::energy).sum::<f64>();
                if energy < f64::INFINITY {
                    energy += terms.data(node, &state)?;
                }
                row.push(Proposal { state, energy: terms.total(node, energy)? });
            }
            table.rows[node.index()] = row;
        }
        Ok(table)
    }

    pub(super) fn choices<'a>(&'a self, node: NodeId, state: &'a M::State) -> Choices<'a, M> {
        Choices::new(self.model, &self.rows, node, state, usize::MAX)
    }

    /// Reduces each decision of a node in one state.
    pub(super) fn decide<R: Reduce>(&self, node: NodeId, state: &M::State) -> Result<Vec<R>, Error> {
        let choices = self.choices(node, state);
        let mut decisions = vec![R::EMPTY; choices.decisions()];
        choices.for_each(|decision, _, energy| decisions[decision].add(energy))?;
        Ok(decisions)
    }

    pub(super) fn row(&self, node: NodeId) -> &[Proposal<M::State>] {
        self.rows.get(node.index()).map_or(&[], Vec::as_slice)
    }

    /// Every allowed start of a parse: a root, the place of a state in its row, and the energy there.
    pub(super) fn starts(&self) -> impl Iterator<Item = (NodeId, usize, f64)> {
        let starts = |&root| self.row(root).iter().enumerate().map(move |(index, start)| (root, index, start.energy));
        self.model.graph().roots().iter().flat_map(starts).filter(|start| start.2 < f64::INFINITY)
    }

    /// The parse that takes the lowest energy plus `noise` at every decision, the choice of a start among them.
    pub(super) fn descend_from_roots(&self, noise: &mut impl FnMut() -> f64) -> Result<Option<Parse<M::State>>, Error> {
        let starts = self.starts().map(|(root, index, energy)| (root, index, energy + noise()));
        match starts.min_by(|a, b| a.2.total_cmp(&b.2)) {
            Some((root, index, _)) => self.descend(root, index, noise),
            None => Ok(None),
        }
    }

    /// Decisions are worked out again on the way down. That costs one state a node, and saves storing them for all.
    pub(super) fn descend(
        &self,
        node: NodeId,
        index: usize,
        noise: &mut impl FnMut() -> f64,
    ) -> Result<Option<Parse<M::State>>, Error> {
        let Some(Proposal { state, energy }) = self.row(node).get(index).filter(|at| at.energy < f64::INFINITY) else {
            return Ok(None);
        };
        let Some((picks, _)) = self.choices(node, state).best_perturbed(&mut *noise)? else { return Ok(None) };
        let slots = self.model.graph().children(node);
        let mut children = vec![None; slots.len()];
        for pick in picks {
            if let Some(child) = pick.child {
                children[pick.slot] = self.descend(slots[pick.slot], child, noise)?;
            }
        }
        Ok(Some(Parse { node, state: state.clone(), energy: *energy, children }))
    }
}

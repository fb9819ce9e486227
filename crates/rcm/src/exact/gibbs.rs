//! The Gibbs distribution over parses, by the sum-product algorithm: the partition function, marginals and samples.

use aog_graph::NodeId;
use rand::distr::Open01;
use rand::{Rng, RngExt};

use super::table::{Reduce, Table};
use crate::choices::Pick;
use crate::{Error, Listed, Parse, rescore};

/// The Gibbs distribution `P(z) = exp(−E(z)) / Z` over the parses of all roots, by sum-product in log space.
///
/// For a model of an input this is the posterior `P(z | I)`. For its [`Prior`](crate::Prior) it is `P(z)`. Where the
/// data terms are negative log-likelihoods, the difference of the two [`log_partition`](Self::log_partition)s is the
/// evidence `log P(I)`. It costs what [`Exact`](crate::Exact) does.
pub struct Gibbs<'m, M: Listed> {
    /// Each entry is a free energy: `−log Σ exp(−E)` over the subtrees with that state at the top.
    table: Table<'m, M>,
    log_partition: f64,
}

impl<'m, M: Listed> Gibbs<'m, M> {
    /// Sums over a model's parses.
    ///
    /// # Errors
    ///
    /// As for [`Exact::new`](crate::Exact::new), and if the model forbids every parse.
    pub fn new(model: &'m M) -> Result<Self, Error> {
        let table = Table::fill::<SoftMinimum>(model)?;
        let mut all = SoftMinimum::EMPTY;
        table.starts().for_each(|(_, _, energy)| all.add(energy));
        let log_partition = -all.energy();
        if log_partition.is_finite() { Ok(Self { table, log_partition }) } else { Err(Error::NoDistribution) }
    }

    /// `log Z`. A parse's log-probability is `−energy − log Z`.
    pub fn log_partition(&self) -> f64 {
        self.log_partition
    }

    /// An exact and independent draw, with its energies.
    ///
    /// # Errors
    ///
    /// Only if the model's potentials have changed since they were summed.
    pub fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> Result<Parse<M::State>, Error> {
        // Under Gumbel noise, each alternative is the lowest with probability proportional to exp(−energy).
        let mut noise = || (-rng.sample::<f64, _>(Open01).ln()).ln();
        let mut parse = self.table.descend_from_roots(&mut noise)?.ok_or(Error::NoDistribution)?;
        rescore(self.table.model, &mut parse)?;
        Ok(parse)
    }

    /// How often each node takes each state, and each slot is filled. It costs two more passes.
    ///
    /// # Errors
    ///
    /// As for [`sample`](Self::sample).
    pub fn marginals(&self) -> Result<Marginals, Error> {
        self.for_each_choice(|_, _, _, _| {})
    }

    /// Gives the marginals, and on the way calls `visit` with each node and state, each alternative of its decisions,
    /// and how often a parse takes that.
    pub(crate) fn for_each_choice(
        &self,
        mut visit: impl FnMut(NodeId, &M::State, &[Pick], f64),
    ) -> Result<Marginals, Error> {
        let graph = self.table.model.graph();
        let mut marginals = Marginals {
            states: self.table.rows.iter().map(|row| vec![0.0; row.len()]).collect(),
            slots: graph.nodes().map(|node| vec![0.0; graph.children(node).len()]).collect(),
        };
        for (root, index, energy) in self.table.starts() {
            marginals.states[root.index()][index] = (-energy - self.log_partition).exp();
        }
        // Parents come first, so a node has all its mass before it hands any down.
        for node in graph.nodes().rev() {
            for index in 0..self.table.row(node).len() {
                self.hand_down(node, index, &mut marginals, &mut visit)?;
            }
        }
        Ok(marginals)
    }

    /// The state at a place in a node's row.
    pub(crate) fn state(&self, node: NodeId, index: usize) -> &M::State {
        &self.table.row(node)[index].state
    }

    fn hand_down(
        &self,
        node: NodeId,
        index: usize,
        marginals: &mut Marginals,
        visit: &mut impl FnMut(NodeId, &M::State, &[Pick], f64),
    ) -> Result<(), Error> {
        let mass = marginals.states[node.index()][index];
        if mass == 0.0 {
            return Ok(());
        }
        let state = self.state(node, index);
        let children = self.table.model.graph().children(node);
        let totals: Vec<f64> = self.table.decide(node, state)?.into_iter().map(SoftMinimum::energy).collect();
        self.table.choices(node, state).for_each(|decision, picks, energy| {
            let share = mass * (totals[decision] - energy).exp();
            visit(node, state, picks, share);
            for (slot, child) in picks.iter().filter_map(|pick| Some((pick.slot, pick.child?))) {
                marginals.slots[node.index()][slot] += share;
                marginals.states[children[slot].index()][child] += share;
            }
        })
    }
}

impl<M: Listed> std::fmt::Debug for Gibbs<'_, M> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Gibbs").field("log_partition", &self.log_partition).finish_non_exhaustive()
    }
}

/// Expected counts under a [`Gibbs`] distribution. For a node that no parse uses twice, they are probabilities.
#[derive(Debug, Clone, PartialEq)]
pub struct Marginals {
    states: Vec<Vec<f64>>,
    slots: Vec<Vec<f64>>,
}

impl Marginals {
    /// For each of a node's [states](Listed::states), how often a parse selects the node in it. It is empty for a node
    /// that no root reaches.
    pub fn states(&self, node: NodeId) -> &[f64] {
        self.states.get(node.index()).map_or(&[], Vec::as_slice)
    }

    /// For each of a node's slots, how often a parse fills it: an OR node takes that branch, or an AND node has that
    /// child.
    pub fn slots(&self, node: NodeId) -> &[f64] {
        self.slots.get(node.index()).map_or(&[], Vec::as_slice)
    }
}

/// `−log Σ exp(−energy)`, with the sum kept relative to the lowest energy so that it cannot overflow.
#[derive(Clone, Copy)]
struct SoftMinimum {
    lowest: f64,
    sum: f64,
}

impl Reduce for SoftMinimum {
    const EMPTY: Self = Self { lowest: f64::INFINITY, sum: 0.0 };

    fn add(&mut self, energy: f64) {
        if energy < self.lowest {
            *self = Self { lowest: energy, sum: self.sum * (energy - self.lowest).exp() + 1.0 };
        } else {
            self.sum += (self.lowest - energy).exp();
        }
    }

    fn energy(self) -> f64 {
        self.lowest - self.sum.ln()
    }
}

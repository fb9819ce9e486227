//! The best child for a state without trying every proposal: branch and bound along one axis.

use aog_graph::NodeId;

use crate::choices::Pick;
use crate::terms::Terms;
use crate::{Composable, Error, Proposal};

/// The proposals of one slot, in the order of their [`position`](Composable::position).
pub(super) struct Sweep<'a, State> {
    slot: usize,
    /// Each with its position, and its place in its row.
    proposals: Vec<(f64, usize, &'a Proposal<State>)>,
    least: f64,
}

impl<'a, State> Sweep<'a, State> {
    pub(super) fn new<M: Composable<State = State>>(model: &M, slot: usize, row: &'a [Proposal<State>]) -> Self {
        let mut proposals: Vec<_> =
            row.iter().enumerate().map(|(index, it)| (model.position(&it.state), index, it)).collect();
        proposals.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { slot, proposals, least: row.iter().map(|it| it.energy).fold(f64::INFINITY, f64::min) }
    }

    /// The same pick as trying all of them gives; `None` if there is none.
    pub(super) fn best<M: Composable<State = State>>(
        &self,
        model: &M,
        node: NodeId,
        parent: &State,
    ) -> Result<Option<Pick>, Error> {
        let Self { slot, least, .. } = *self;
        let mut best = Pick { slot, child: None, energy: Terms(model).missing(node, slot)?.unwrap_or(f64::INFINITY) };
        let bound = model.tether(node, slot, parent);
        let mut offer = |&(position, index, child): &(f64, usize, &Proposal<State>)| {
            // With room for a link that was rounded to single precision.
            let floor =
                bound.map_or(f64::NEG_INFINITY, |it| it.stiffness * (position - it.rest).powi(2) * (1.0 - 1e-4));
            if child.energy + floor <= best.energy {
                let energy = child.energy + Terms(model).link(node, slot, parent, &child.state)?;
                if energy < best.energy || energy == best.energy && best.child.is_none_or(|other| index < other) {
                    best = Pick { slot, child: Some(index), energy };
                }
            }
            Ok::<_, Error>(least + floor <= best.energy)
        };
        let middle = bound.map_or(0, |it| self.proposals.partition_point(|proposal| proposal.0 < it.rest));
        let (mut before, mut after) = self.proposals.split_at(middle);
        // By turns, so that a near child on either side tightens the bound early.
        while !before.is_empty() || !after.is_empty() {
            if let Some((next, rest)) = after.split_first() {
                after = if offer(next)? { rest } else { &[] };
            }
            if let Some((next, rest)) = before.split_last() {
                before = if offer(next)? { rest } else { &[] };
            }
        }
        Ok((best.energy < f64::INFINITY).then_some(best))
    }
}

/// The states without their repeats, in their order. Only those of one position are compared.
pub(super) fn distinct<M: Composable>(model: &M, states: Vec<M::State>) -> Vec<M::State> {
    let mut order: Vec<_> = states.iter().enumerate().map(|(index, state)| (model.position(state), index)).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut is_repeat = vec![false; states.len()];
    for level in order.chunk_by(|a, b| a.0 == b.0) {
        for (at, &(_, index)) in level.iter().enumerate() {
            is_repeat[index] = level[..at].iter().any(|&(_, earlier)| states[earlier] == states[index]);
        }
    }
    states.into_iter().zip(is_repeat).filter_map(|(state, is_repeat)| (!is_repeat).then_some(state)).collect()
}

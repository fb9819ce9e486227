//! Finding the few proposals that matter to a state, by their [`position`](Composable::position), many at a time.

use aog_graph::NodeId;
use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};

use super::chart::Candidate;
use crate::choices::Pick;
use crate::terms::Terms;
use crate::{Composable, Error, Proposal, Tether};

const LANES: usize = 8;

/// Positions with an energy each, as x, y and energy for each block of lanes. Spare lanes have no finite energy.
#[derive(Default)]
pub(super) struct Points {
    blocks: Vec<[[f32; LANES]; 3]>,
    count: usize,
}

impl Points {
    pub(super) fn push(&mut self, [x, y]: [f32; 2], energy: f32) {
        if self.count.is_multiple_of(LANES) {
            self.blocks.push([[0.0; LANES], [0.0; LANES], [f32::INFINITY; LANES]]);
        }
        let block = &mut self.blocks[self.count / LANES];
        block.iter_mut().zip([x, y, energy]).for_each(|(lanes, value)| lanes[self.count % LANES] = value);
        self.count += 1;
    }

    /// The least energy with the tether's.
    #[inline(always)]
    fn least<S: Simd>(&self, simd: S, tether: Tether) -> f32 {
        let mut least = f32x8::splat(simd, f32::INFINITY);
        for block in &self.blocks {
            least = least.min(bounds(simd, block, tether));
        }
        least.as_slice().iter().fold(f32::INFINITY, |least, &lane| if lane < least { lane } else { least })
    }

    /// Whether `test` holds for any point whose energy with the tether's is at most the ceiling. They come in order.
    #[inline(always)]
    pub(super) fn any<S: Simd>(
        &self,
        simd: S,
        tether: Tether,
        ceiling: f32,
        mut test: impl FnMut(usize) -> bool,
    ) -> bool {
        for (at, block) in self.blocks.iter().enumerate() {
            let mut lanes = bounds(simd, block, tether).simd_le(ceiling).to_bitmask();
            while lanes != 0 {
                let index = at * LANES + lanes.trailing_zeros() as usize;
                if index < self.count && test(index) {
                    return true;
                }
                lanes &= lanes - 1;
            }
        }
        false
    }
}

/// The energies of a block, with the tether's.
#[inline(always)]
fn bounds<S: Simd>(simd: S, [x, y, energy]: &[[f32; LANES]; 3], Tether { rest, stiffness }: Tether) -> f32x8<S> {
    let (x, y) = (f32x8::from_slice(simd, x) - rest[0], f32x8::from_slice(simd, y) - rest[1]);
    (x * x).mul_add(stiffness[0], (y * y).mul_add(stiffness[1], f32x8::from_slice(simd, energy)))
}

/// Gives each state of a leaf or an AND node its best children under the star-shaped terms, if it can have any.
pub(super) fn with_best_children<M: Composable>(
    model: &M,
    node: NodeId,
    rows: &[&[Proposal<M::State>]],
    states: Vec<M::State>,
) -> Result<Vec<Candidate<M::State>>, Error> {
    let mut candidates: Vec<_> = states
        .into_iter()
        .map(|state| Candidate { state, energy: 0.0, picks: Vec::with_capacity(rows.len()) })
        .collect();
    for (slot, row) in rows.iter().enumerate() {
        dispatch!(Level::new(), simd => fill_slot(simd, model, node, slot, row, &mut candidates))?;
        candidates.retain(|candidate| candidate.picks[slot].energy < f64::INFINITY);
    }
    Ok(candidates)
}

/// Branch and bound: the child with the lowest bound is tried first, and then those that could still beat it.
#[inline(always)]
fn fill_slot<S: Simd, M: Composable>(
    simd: S,
    model: &M,
    node: NodeId,
    slot: usize,
    row: &[Proposal<M::State>],
    candidates: &mut [Candidate<M::State>],
) -> Result<(), Error> {
    /// Bounds have single precision, so a child must promise to gain this share.
    const ROUNDING: f32 = 1e-5;

    let terms = Terms(model);
    let base = row.iter().map(|child| child.energy).fold(f64::INFINITY, f64::min);
    let mut points = Points::default();
    row.iter().for_each(|child| points.push(model.position(&child.state), (child.energy - base) as f32));
    let missing = Pick { slot, child: None, energy: terms.missing(node, slot)?.unwrap_or(f64::INFINITY) };
    for candidate in candidates {
        let (mut best, mut fault) = (missing, None);
        let mut offer = |best: &mut Pick, index: usize| {
            match terms.link(node, slot, &candidate.state, &row[index].state).map(|link| link + row[index].energy) {
                Ok(energy) if energy < best.energy || energy == best.energy && best.child.is_none() => {
                    *best = Pick { slot, child: Some(index), energy };
                }
                Ok(_) => {}
                Err(error) => fault = Some(error),
            }
            false
        };
        if let Some(tether) = model.tether(node, slot, &candidate.state) {
            let least = points.least(simd, tether);
            if f64::from(least) + base <= best.energy {
                points.any(simd, tether, least, |index| offer(&mut best, index));
                let ceiling = (best.energy - base) as f32;
                if ceiling - least > ROUNDING * (1.0 + least) {
                    points.any(simd, tether, ceiling, |index| offer(&mut best, index));
                }
            }
        } else {
            (0..row.len()).for_each(|index| _ = offer(&mut best, index));
        }
        fault.map_or(Ok(()), Err)?;
        candidate.energy += best.energy;
        candidate.picks.push(best);
    }
    Ok(())
}

/// The states without their repeats, in their order. Only those of one position are compared.
pub(super) fn distinct<M: Composable>(model: &M, states: Vec<M::State>) -> Vec<M::State> {
    let key = |[x, y]: [f32; 2]| u64::from((x + 0.0).to_bits()) << 32 | u64::from((y + 0.0).to_bits());
    let mut order: Vec<_> =
        states.iter().enumerate().map(|(index, state)| (key(model.position(state)), index)).collect();
    order.sort_unstable();
    let mut is_repeat = vec![false; states.len()];
    for level in order.chunk_by(|a, b| a.0 == b.0) {
        for (at, &(_, index)) in level.iter().enumerate() {
            is_repeat[index] = level[..at].iter().any(|&(_, earlier)| states[earlier] == states[index]);
        }
    }
    states.into_iter().zip(is_repeat).filter_map(|(state, is_repeat)| (!is_repeat).then_some(state)).collect()
}

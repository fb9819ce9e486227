//! The dual problem over every example's working set.

use std::collections::BinaryHeap;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::block::{Block, Constraint};
use super::weights::Weights;
use crate::Features;

/// Oracle calls for its example that a constraint may sit out before it is dropped. Many come back after one or two.
const PATIENCE: usize = 8;
/// A full cache is cut by one part in this many, so that it is not cut again at the next call.
const HEADROOM: usize = 16;
/// Between sweeps over all blocks, one with less than this share of the mean gap is left out.
const SETTLED: f64 = 0.1;
/// Sweeps over the unsettled blocks for each sweep over all.
const SHORT_SWEEPS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Dual {
    pub(super) weights: Weights,
    blocks: Vec<Block>,
    /// The sum of the blocks' sizes.
    bytes: usize,
}

impl Dual {
    /// Starts from `blocks`, whose multipliers are made to fit `c`.
    pub(super) fn new(mut weights: Weights, mut blocks: Vec<Block>, c: f64) -> Self {
        blocks.iter_mut().for_each(|block| block.restart(c, &mut weights));
        Self { weights, bytes: blocks.iter().map(Block::bytes).sum(), blocks }
    }

    pub(super) fn into_blocks(self) -> Vec<Block> {
        self.blocks
    }

    /// Learns from the oracle's answer. Returns the example's slack under the `held` or else the current weights, and
    /// its share of the gap.
    pub(super) fn learn(&mut self, example: usize, constraint: Constraint, held: Option<&[f64]>) -> (f64, f64) {
        let block = &mut self.blocks[example];
        self.bytes -= block.bytes();
        let slack = block.offer(constraint, held.unwrap_or(self.weights.as_slice()));
        let visit = block.optimise(&mut self.weights);
        block.drop_idle(PATIENCE);
        self.bytes += block.bytes();
        (slack, visit.gap)
    }

    /// Sweeps over the cached constraints until their gap is within `target` or `budget` multiply-adds are spent.
    /// Returns what is left of the budget.
    pub(super) fn optimise(&mut self, target: f64, mut budget: usize, rng: &mut ChaCha8Rng) -> usize {
        let all: Vec<usize> = (0..self.blocks.len()).filter(|&example| self.blocks[example].len() > 0).collect();
        let mut gaps = vec![0.0; self.blocks.len()];
        let mut order = Vec::new();
        for is_full in (0..=SHORT_SWEEPS).map(|sweep| sweep == 0).cycle() {
            if is_full {
                order.clone_from(&all);
            }
            order.shuffle(rng);
            for &example in &order {
                if budget == 0 {
                    return 0;
                }
                let visit = self.blocks[example].optimise(&mut self.weights);
                gaps[example] = visit.gap;
                budget = budget.saturating_sub(visit.work);
            }
            let gap: f64 = order.iter().map(|&example| gaps[example]).sum();
            if is_full && gap <= target {
                break;
            }
            order.retain(|&example| gaps[example] > SETTLED * gap / all.len() as f64);
        }
        budget
    }

    /// Brings the cache within `memory` bytes, as far as one constraint an example allows: first by dropping the
    /// constraints that have been idle longest, then by merging those of the largest blocks.
    pub(super) fn trim(&mut self, memory: usize) {
        if self.bytes <= memory {
            return;
        }
        let target = memory - memory / HEADROOM;
        for patience in (0..PATIENCE).rev() {
            for block in &mut self.blocks {
                if self.bytes <= target {
                    return;
                }
                self.bytes -= block.bytes();
                block.drop_idle(patience);
                self.bytes += block.bytes();
            }
        }
        let mut scratch = Features::new(self.weights.as_slice().len());
        let mut largest: BinaryHeap<_> = self.blocks.iter().map(Block::bytes).zip(0..).collect();
        while let Some((bytes, example)) = largest.pop().filter(|_| self.bytes > target) {
            let block: &mut Block = &mut self.blocks[example];
            if block.merge(&mut self.weights, &mut scratch).is_some() {
                self.bytes = self.bytes - bytes + block.bytes();
                largest.push((block.bytes(), example));
            }
        }
    }

    /// A lower bound on the optimum.
    pub(super) fn objective(&self, centre: &[f64]) -> f64 {
        self.blocks.iter().map(Block::dual_term).sum::<f64>() + self.weights.dual_term(centre)
    }

    pub(super) fn constraints(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }

    pub(super) fn is_valid(&self, dimension: usize, examples: usize) -> bool {
        self.weights.is_valid(dimension)
            && self.blocks.len() == examples
            && self.blocks.iter().all(|block| block.is_valid(dimension))
            && self.bytes == self.blocks.iter().map(Block::bytes).sum::<usize>()
    }
}

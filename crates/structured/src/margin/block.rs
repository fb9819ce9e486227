//! One example's working set, and the part of the dual that is its own.

use super::sparse::Sparse;
use super::weights::Weights;
use crate::Features;

/// Pairwise steps in a visit, for each constraint. More would polish what the other examples are about to disturb.
const STEPS: usize = 4;
/// What handling a constraint costs apart from its entries, in multiply-adds.
const OVERHEAD: usize = 64;

/// `w · direction ≥ loss − slack`.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Constraint {
    direction: Sparse,
    loss: f64,
    multiplier: f64,
    /// Oracle calls for its example since it last had a multiplier.
    idle: usize,
    /// Its direction's dot product with that of each constraint of the block.
    products: Vec<f64>,
}

impl Constraint {
    /// `None` if a feature is too large for single precision.
    pub(super) fn new(difference: &Features, loss: f64) -> Option<Self> {
        Some(Sparse::new(difference)).filter(Sparse::is_finite).map(|direction| Self {
            direction,
            loss,
            ..Self::default()
        })
    }

    fn violation(&self, weights: &[f64]) -> f64 {
        self.loss - self.direction.dot(weights)
    }
}

/// The constraints of one example. The first is the truth against itself, which says `slack ≥ 0` and takes up what the
/// others leave of `C`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Block(Vec<Constraint>);

/// What a visit to a block found and did.
pub(super) struct Visit {
    /// The block's share of the duality gap, before the visit.
    pub(super) gap: f64,
    /// Multiply-adds spent.
    pub(super) work: usize,
}

impl Block {
    pub(super) fn new(c: f64) -> Self {
        Self(vec![Constraint { multiplier: c, products: vec![0.0], ..Constraint::default() }])
    }

    /// Keeps an oracle's answer if no known constraint is as violated under `weights`, and returns the slack there.
    pub(super) fn offer(&mut self, constraint: Constraint, weights: &[f64]) -> f64 {
        let known = self.0.iter().map(|known| known.violation(weights)).fold(0.0, f64::max);
        self.0.iter_mut().for_each(|known| known.idle = known.idle.saturating_add(1));
        let violation = constraint.violation(weights);
        if violation > known {
            self.push(constraint);
        }
        violation.max(known)
    }

    /// Raises the dual over this block's multipliers.
    pub(super) fn optimise(&mut self, weights: &mut Weights) -> Visit {
        let mut violations: Vec<f64> = self.0.iter().map(|each| each.violation(weights.as_slice())).collect();
        let slack = violations.iter().copied().fold(0.0, f64::max);
        let gap = self.0.iter().zip(&violations).map(|(each, violation)| each.multiplier * (slack - violation)).sum();
        let mut multipliers: Vec<f64> = self.0.iter().map(|each| each.multiplier).collect();
        let steps = (0..STEPS * self.0.len()).map_while(|_| self.step(&mut multipliers, &mut violations)).count();
        let mut work = steps * OVERHEAD;
        for (constraint, multiplier) in self.0.iter_mut().zip(multipliers) {
            let change = multiplier - std::mem::replace(&mut constraint.multiplier, multiplier);
            if change != 0.0 {
                weights.add(&constraint.direction, change);
            }
            if multiplier > 0.0 {
                constraint.idle = 0;
            }
            work += (1 + usize::from(change != 0.0)) * (constraint.direction.len() + OVERHEAD);
        }
        Visit { gap, work }
    }

    /// Moves multiplier to the most violated constraint, from whichever gains most. Bounds on the weights only lessen
    /// the curvature, so the step never overshoots. `None` if nothing can be gained.
    fn step(&self, multipliers: &mut [f64], violations: &mut [f64]) -> Option<()> {
        let to = (0..self.0.len()).max_by(|&a, &b| violations[a].total_cmp(&violations[b]))?;
        let products = &self.0[to].products;
        let moves = (0..self.0.len()).filter(|&from| multipliers[from] > 0.0 && violations[from] < violations[to]);
        let moves = moves.map(|from| {
            let slope = violations[to] - violations[from];
            let curvature = (products[to] - 2.0 * products[from] + self.0[from].products[from]).max(f64::MIN_POSITIVE);
            let amount = (slope / curvature).min(multipliers[from]);
            (from, amount, amount * (slope - 0.5 * curvature * amount))
        });
        let (from, amount, _) = moves.max_by(|a, b| a.2.total_cmp(&b.2))?;
        multipliers[to] += amount;
        multipliers[from] -= amount;
        for (index, violation) in violations.iter_mut().enumerate() {
            *violation -= amount * (products[index] - self.0[from].products[index]);
        }
        Some(())
    }

    /// Drops the constraints that have had no multiplier for `patience` oracle calls.
    pub(super) fn drop_idle(&mut self, patience: usize) {
        for index in (1..self.0.len()).rev() {
            if self.0[index].multiplier == 0.0 && self.0[index].idle >= patience {
                self.remove(index);
            }
        }
    }

    /// Replaces the two constraints of least multiplier by their weighted mean, which is a true constraint too and
    /// leaves the dual as it was. `None` if there are not two.
    pub(super) fn merge(&mut self, weights: &mut Weights, scratch: &mut Features) -> Option<()> {
        let mut active: Vec<usize> = (1..self.0.len()).filter(|&index| self.0[index].multiplier > 0.0).collect();
        active.sort_by(|&a, &b| self.0[a].multiplier.total_cmp(&self.0[b].multiplier));
        let &[first, second] = active.first_chunk()?;
        let pair = [self.remove(first.max(second)), self.remove(first.min(second))];
        let multiplier = pair[0].multiplier + pair[1].multiplier;
        let mut loss = 0.0;
        scratch.clear();
        for constraint in &pair {
            let share = constraint.multiplier / multiplier;
            loss += share * constraint.loss;
            for (run, values) in constraint.direction.runs() {
                scratch.add_all(run.start, values.iter().map(|&value| share * f64::from(value)));
            }
            // The mean is rounded, and the weights must follow what is stored.
            weights.add(&constraint.direction, -constraint.multiplier);
        }
        let direction = Sparse::new(scratch);
        weights.add(&direction, multiplier);
        self.push(Constraint { direction, loss, multiplier, ..Constraint::default() });
        Some(())
    }

    /// Makes the multipliers sum to another `c`, changing as little as it can, and adds their pull to `weights`.
    pub(super) fn restart(&mut self, c: f64, weights: &mut Weights) {
        let used: f64 = self.0[1..].iter().map(|constraint| constraint.multiplier).sum();
        self.0[0].multiplier = (c - used).max(0.0);
        for constraint in &mut self.0[1..] {
            constraint.multiplier *= (c / used).min(1.0);
            weights.add(&constraint.direction, constraint.multiplier);
        }
    }

    /// `Σ α·loss`.
    pub(super) fn dual_term(&self) -> f64 {
        self.0.iter().map(|constraint| constraint.multiplier * constraint.loss).sum()
    }

    /// The number of constraints that came from the oracle.
    pub(super) fn len(&self) -> usize {
        self.0.len() - 1
    }

    pub(super) fn bytes(&self) -> usize {
        let bytes = |each: &Constraint| size_of_val(each) + each.direction.bytes() + size_of_val(&each.products[..]);
        self.0[1..].iter().map(bytes).sum()
    }

    pub(super) fn is_valid(&self, dimension: usize) -> bool {
        let is_valid = |each: &Constraint| {
            each.direction.is_valid(dimension)
                && [each.loss, each.multiplier].iter().all(|value| (0.0..f64::INFINITY).contains(value))
                && each.products.len() == self.0.len()
                && each.products.iter().all(|product| product.is_finite())
        };
        !self.0.is_empty() && self.0.iter().all(is_valid)
    }

    fn push(&mut self, mut constraint: Constraint) {
        for known in &mut self.0 {
            let product = known.direction.dot_sparse(&constraint.direction);
            known.products.push(product);
            constraint.products.push(product);
        }
        constraint.products.push(constraint.direction.dot_sparse(&constraint.direction));
        self.0.push(constraint);
    }

    fn remove(&mut self, index: usize) -> Constraint {
        for constraint in &mut self.0 {
            constraint.products.remove(index);
        }
        self.0.remove(index)
    }
}

//! The error of a graph against a concept.

use aog_bits::BitRows;

use super::BooleanGraph;
use crate::Error;
use crate::error::same;

/// How far a graph's language L is from a concept G under a distribution μ: `err = μ(G − L) + μ(L − G)`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Disagreement {
    /// `μ(G − L)`: the probability of an input that is in the concept and is rejected.
    pub missed: f64,
    /// `μ(L − G)`: the probability of an input that is outside the concept and is accepted.
    pub false_alarms: f64,
}

impl Disagreement {
    /// The error: the sum of both.
    pub fn total(self) -> f64 {
        self.missed + self.false_alarms
    }

    /// From whether each input is in the concept, whether it is accepted, and its weight.
    fn weigh(inputs: impl Iterator<Item = (bool, bool, f64)>) -> Result<Self, Error> {
        let mut mass = [[0.0; 2]; 2];
        for (is_member, is_accepted, weight) in inputs {
            if weight < 0.0 {
                return Err(Error::NoDistribution);
            }
            mass[usize::from(is_member)][usize::from(is_accepted)] += weight;
        }
        let all: f64 = mass.as_flattened().iter().sum();
        let shares = Self { missed: mass[1][0] / all, false_alarms: mass[0][1] / all };
        if all > 0.0 && all.is_finite() { Ok(shares) } else { Err(Error::NoDistribution) }
    }
}

impl BooleanGraph {
    /// The error over all inputs, when each has a probability in proportion to its `weight`.
    ///
    /// # Errors
    ///
    /// If there are more than 30 terminals, a weight is negative or not finite, or all are 0.
    pub fn exact_error(
        &self,
        mut concept: impl FnMut(&[bool]) -> bool,
        mut weight: impl FnMut(&[bool]) -> f64,
    ) -> Result<Disagreement, Error> {
        let table = self.truth_table()?;
        let mut bits = vec![false; self.terminals];
        Disagreement::weigh(table.map(|(input, is_accepted)| {
            bits.iter_mut().enumerate().for_each(|(terminal, bit)| *bit = input >> terminal & 1 == 1);
            (concept(&bits), is_accepted, weight(&bits))
        }))
    }

    /// The error estimated from m rows drawn from the distribution, and whether each is in the concept. Its standard
    /// error is `√(err (1 − err) / m)`.
    ///
    /// # Errors
    ///
    /// If there are no rows, they do not have a bit for each terminal, or there is not a label for each.
    pub fn sampled_error<'a>(&self, rows: impl Into<BitRows<'a>>, labels: &[bool]) -> Result<Disagreement, Error> {
        let accepted = self.evaluate_rows(rows)?;
        same("the number of labels", accepted.len(), labels.len())?;
        Disagreement::weigh(labels.iter().zip(accepted).map(|(&is_member, is_accepted)| (is_member, is_accepted, 1.0)))
    }
}

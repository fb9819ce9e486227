//! What a hierarchy is compared with.

use std::f64::consts::{E, LN_2};

use crate::binomial::ln_subsets;
use crate::error::{positive, within};
use crate::space::MAX_BRANCHING;
use crate::{Error, Magnitude};

/// The formulas in k-DNF: an OR of any number of terms, each an AND of up to k terminals. Exchanging AND and OR gives
/// k-CNF, which therefore has the same capacity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NormalForm {
    width: f64,
    terminals: f64,
    /// The forms that a terminal may take: 2 if it may be negated.
    signs: f64,
}

impl NormalForm {
    /// The formulas whose terms have up to `width` terminals.
    ///
    /// # Errors
    ///
    /// If either is 0, or the width is above 10⁹.
    pub fn new(width: usize, terminals: usize) -> Result<Self, Error> {
        let width = within("the width of a term", width, 1..=MAX_BRANCHING)?;
        Ok(Self { width, terminals: positive("the number of terminals", terminals)?, signs: 1.0 })
    }

    /// Lets a term ask for a terminal to be OFF.
    pub fn with_negation(self) -> Self {
        Self { signs: 2.0, ..self }
    }

    /// The usual, loose bound: each of `n^k` terms is in the formula or is not.
    pub fn capacity(self) -> Magnitude {
        Magnitude::power(self.signs * self.terminals, self.width).times(LN_2)
    }

    /// The same with each distinct term counted once, which is the fair figure to compare a graph with.
    pub fn unordered_capacity(self) -> Magnitude {
        Magnitude::from_ln(ln_subsets(self.terminals, self.width, self.signs)).times(LN_2)
    }
}

/// A bound on the VC dimension of a feed-forward network with fixed wiring: `2 v s log₂(e s)`, for s gates that each
/// have a VC dimension of at most v. A threshold gate of r inputs has `v = r + 1`.
///
/// The paper leaves the base of the logarithm open. Base 2 gives the larger bound, so it is safe on either reading.
///
/// # Errors
///
/// If either is 0.
pub fn network_vc_dimension(gates: usize, gate_dimension: usize) -> Result<f64, Error> {
    let gates = positive("the number of gates", gates)?;
    Ok(2.0 * positive("the VC dimension of a gate", gate_dimension)? * gates * (E * gates).log2())
}

//! The capacity of a space of AND/OR graphs.

use crate::binomial::{ln_factorial, ln_subsets};
use crate::error::{positive, within};
use crate::{Error, Magnitude};

/// These two keep every bound quick to compute.
const MAX_DEPTH: usize = 1000;
pub(crate) const MAX_BRANCHING: usize = 1_000_000_000;
/// Past `exp` of this many things, `N^b / b!` counts their sets to full precision at any allowed branching.
const LN_COUNTLESS: f64 = 100.0;

/// All AND/OR graphs of a bounded size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GraphSpace {
    depth: usize,
    and_branching: f64,
    or_branching: f64,
    terminals: f64,
    /// The forms that a terminal may take: 2 if it may be negated.
    signs: f64,
}

impl GraphSpace {
    /// The graphs of up to `depth` levels, each an OR over ANDs, with at most so many children a node.
    ///
    /// # Errors
    ///
    /// If the depth is above 1,000, a branching is 0 or above 10⁹, or there are no terminals.
    pub fn new(depth: usize, and_branching: usize, or_branching: usize, terminals: usize) -> Result<Self, Error> {
        within("the depth", depth, 0..=MAX_DEPTH)?;
        Ok(Self {
            depth,
            and_branching: within("the AND branching", and_branching, 1..=MAX_BRANCHING)?,
            or_branching: within("the OR branching", or_branching, 1..=MAX_BRANCHING)?,
            terminals: positive("the number of terminals", terminals)?,
            signs: 1.0,
        })
    }

    /// Lets a graph ask for a terminal to be OFF, which doubles n and l in every bound.
    pub fn with_negation(self) -> Self {
        Self { signs: 2.0, ..self }
    }

    /// Proposition 1: each of the `(b_a b_o)^d` places for a leaf holds one of n terminals.
    pub fn capacity(self) -> Magnitude {
        self.copies(self.depth).times(self.literals().ln())
    }

    /// Proposition 2: the first terminal of a lowest AND is any of n, and each other is one of `neighbours` around it,
    /// itself included. More neighbours than terminals count as all of them.
    ///
    /// # Errors
    ///
    /// If there are no neighbours, or the depth is 0, so that there is no AND.
    pub fn localised_capacity(self, neighbours: usize) -> Result<Magnitude, Error> {
        within("the depth of a graph with local parts", self.depth, 1..=MAX_DEPTH)?;
        let neighbours = self.signs * positive("the locality", neighbours)?.min(self.terminals);
        let part = self.literals().ln() + (self.and_branching - 1.0) * neighbours.ln();
        Ok(self.copies(self.depth - 1).times(self.or_branching * part))
    }

    /// A bound that is never above [`capacity`](Self::capacity), since the order of a node's children and repeats among
    /// them change nothing.
    pub fn unordered_capacity(self) -> Magnitude {
        let level = |below, _| sets_of(sets_of(below, self.and_branching), self.or_branching);
        (0..self.depth).fold(Magnitude::of(self.literals().ln()), level)
    }

    fn literals(self) -> f64 {
        self.signs * self.terminals
    }

    /// The number of subgraphs that hang so many levels below the root.
    fn copies(self, levels: usize) -> Magnitude {
        Magnitude::power(self.and_branching * self.or_branching, levels as f64)
    }
}

/// The capacity of a node with up to `most` children, from that of one child.
fn sets_of(child: Magnitude, most: f64) -> Magnitude {
    if child.value() > LN_COUNTLESS {
        child.times(most).adjust(|ordered| ordered - ln_factorial(most))
    } else {
        Magnitude::of(ln_subsets(child.value().exp().round(), most, 1.0))
    }
}

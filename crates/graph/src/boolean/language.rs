//! The inputs that a graph accepts.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{BooleanGraph, Rule};
use crate::Error;
use crate::error::at_most;

/// A billion inputs, which is about what can be waited for.
const MAX_LISTED_TERMINALS: usize = 30;
/// Draws before a graph with OFF leaves is given up on.
const ATTEMPTS: usize = 1000;
/// The lanes in which each of the first six terminals is ON, when the lanes are inputs 0 to 63.
const COUNTING: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

impl BooleanGraph {
    /// Every input that the graph accepts, made one at a time, with terminal 0 changing fastest. For longer inputs,
    /// [`to_dnf`](Self::to_dnf) lists the language as patterns.
    ///
    /// # Errors
    ///
    /// If there are more than 30 terminals.
    pub fn language(&self) -> Result<impl Iterator<Item = Vec<bool>>, Error> {
        let accepted = self.truth_table()?.filter(|&(_, is_accepted)| is_accepted);
        Ok(accepted.map(|(input, _)| (0..self.terminals).map(|terminal| input >> terminal & 1 == 1).collect()))
    }

    /// A clean member of the language. Each OR takes one child and each vote a quorum of them, with even odds; a shared
    /// node chooses once. Only the bits that the chosen leaves ask for are ON. For draws that are uniform over the
    /// whole language, see [`Dnf::sample`](crate::Dnf::sample).
    ///
    /// # Errors
    ///
    /// If 1,000 draws are all rejected, which takes OFF leaves that contradict ON leaves.
    pub fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> Result<Vec<bool>, Error> {
        for _ in 0..ATTEMPTS {
            let input = self.derive(rng);
            if self.evaluate(&input)? {
                return Ok(input);
            }
        }
        Err(Error::Contradictory)
    }

    fn derive(&self, rng: &mut (impl Rng + ?Sized)) -> Vec<bool> {
        let mut input = vec![false; self.terminals];
        let mut is_chosen = vec![false; self.graph.len()];
        is_chosen[self.root().index()] = true;
        for node in self.graph.nodes().rev() {
            match self.rules[node.index()] {
                _ if !is_chosen[node.index()] => {}
                Rule::Reads(literal) => input[literal.terminal] |= literal.is_on,
                Rule::Needs(needed) => {
                    self.graph.children(node).sample(rng, needed).for_each(|child| is_chosen[child.index()] = true);
                }
            }
        }
        input
    }

    /// Every input as a number whose lowest bit is terminal 0, and whether it is accepted.
    pub(super) fn truth_table(&self) -> Result<impl Iterator<Item = (u64, bool)>, Error> {
        at_most("the number of terminals whose inputs are listed", MAX_LISTED_TERMINALS, self.terminals)?;
        let mut values = Vec::new();
        let mut lanes = 0;
        Ok((0..1u64 << self.terminals).map(move |input| {
            if input % 64 == 0 {
                let constant = |terminal: usize| if input >> terminal & 1 == 1 { !0 } else { 0 };
                let read = |_, terminal: usize| COUNTING.get(terminal).copied().unwrap_or(constant(terminal));
                lanes = self.evaluate_lanes(&mut values, read);
            }
            (input, lanes >> (input % 64) & 1 == 1)
        }))
    }
}

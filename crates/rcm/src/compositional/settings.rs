//! The settings of compositional inference.

use crate::Error;

/// The settings of compositional inference. Start from [`default`](Self::default) and change fields.
///
/// From the leaves up, each node goes through these steps:
///
/// 1. **Composition or union.** An AND node gives each [proposed](crate::Composable::propose) state its best children under
///    the star-shaped terms. An OR node pools the proposals of its branches.
/// 2. **Scoring.** Only the [`shortlist`](Self::shortlist) is given its clique and data terms.
/// 3. **Energy pruning.** Proposals more than [`margin`](Self::margin) above the best are dropped.
/// 4. **Surround suppression.** So are those [too close](crate::Composable::too_close) to a better one, and the best
///    [`beam`](Self::beam) of the rest survive.
///
/// The best parses of the roots are then [refined](Self::refine). No limit is an absolute energy, so the settings keep
/// their meaning while weights are learned. Pruning can lose the optimum, but an energy that is returned is always the
/// true energy of its parse.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Compositional {
    /// The most proposals that a node keeps; 100 by default.
    pub beam: usize,
    /// The most states of an AND or OR node whose data and clique terms are scored; 1,000 by default. A leaf has
    /// nothing else to rank by, so all its states are.
    pub shortlist: usize,
    /// The most combinations of children on which a clique is tried for one state, best first by the star-shaped
    /// terms; 32 by default.
    pub combinations: usize,
    /// How far above a node's best energy a proposal may be; infinite by default.
    pub margin: f64,
    /// Whether surround suppression is applied at each node, as it is by default. Whole parses are kept apart anyway.
    pub suppression: bool,
    /// The most rounds of top-down refinement for a parse; 4 by default.
    pub refinements: usize,
    /// The most parses to return; 1 by default.
    pub parses: usize,
}

impl Default for Compositional {
    fn default() -> Self {
        Self {
            beam: 100,
            shortlist: 1000,
            combinations: 32,
            margin: f64::INFINITY,
            suppression: true,
            refinements: 4,
            parses: 1,
        }
    }
}

impl Compositional {
    /// Settings that prune and refine nothing. The result is exact over the states that the model proposes.
    pub fn unpruned() -> Self {
        let beam = usize::MAX;
        let shortlist = usize::MAX;
        let combinations = usize::MAX;
        Self { beam, shortlist, combinations, suppression: false, refinements: 0, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let counts = [
            ("beam", self.beam),
            ("shortlist", self.shortlist),
            ("combinations", self.combinations),
            ("parses", self.parses),
        ];
        match counts.into_iter().find(|&(_, count)| count == 0) {
            Some((name, _)) => Err(Error::Setting { name, requirement: "at least 1" }),
            None if self.margin >= 0.0 => Ok(()),
            None => Err(Error::Setting { name: "margin", requirement: "zero or more" }),
        }
    }
}

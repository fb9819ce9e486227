use super::{bottom_up, top_down};
use crate::{Composable, Composition, Error, Parse, rescore};

/// The settings of compositional inference. Start from [`default`](Self::default) and change fields.
///
/// From the leaves up, each node goes through these steps:
///
/// 1. **Composition or union.** An AND node gives each [proposed](Composable::propose) state its best children under
///    the star-shaped terms. An OR node pools the proposals of its branches.
/// 2. **Scoring.** Only the [`shortlist`](Self::shortlist) is given its clique and data terms.
/// 3. **Energy pruning.** Proposals more than [`margin`](Self::margin) above the best are dropped.
/// 4. **Surround suppression.** So are those [too close](Composable::too_close) to a better one, and the best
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

    /// Finds the best few well-separated parses over all roots.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, and as for [`Exact::new`](crate::Exact::new).
    pub fn infer<M: Composable>(&self, model: &M) -> Result<Composition<M::State>, Error> {
        self.check()?;
        let (chart, levels) = bottom_up::propose(model, self)?;
        let mut parses = Vec::new();
        let mut refinement_scored = 0;
        for mut parse in chart.best_first(model.graph().roots()) {
            if parses.iter().any(|better| model.overlaps(better, &parse)) {
                continue;
            }
            refinement_scored += top_down::refine(model, self, &mut parse)?;
            admit(model, &mut parses, parse);
            if parses.len() == self.parses {
                break;
            }
        }
        Ok(Composition { parses, levels, refinement_scored, chart })
    }

    /// Improves a parse from any source, and returns its energy, which never rises.
    ///
    /// A round goes down the parse and gathers the [`nearby`](Composable::nearby) and
    /// [`expected`](Composable::expected) states of every node, below missing children and unselected branches too. It
    /// then solves for all nodes jointly over those states, so parts can move together. Rounds end when one gains
    /// nothing. Only [`refinements`](Self::refinements) and [`combinations`](Self::combinations) matter here.
    ///
    /// # Errors
    ///
    /// As for [`infer`](Self::infer) and [`rescore`].
    pub fn refine<M: Composable>(&self, model: &M, parse: &mut Parse<M::State>) -> Result<f64, Error> {
        self.check()?;
        rescore(model, parse)?;
        top_down::refine(model, self, parse)?;
        Ok(parse.energy)
    }

    fn check(&self) -> Result<(), Error> {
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

/// Adds a parse to a sorted and separated list. Refinement can reorder parses, and move two onto the same object.
fn admit<M: Composable>(model: &M, parses: &mut Vec<Parse<M::State>>, parse: Parse<M::State>) {
    let place = parses.partition_point(|kept| kept.energy <= parse.energy);
    if !parses[..place].iter().any(|better| model.overlaps(better, &parse)) {
        parses.retain(|kept| kept.energy <= parse.energy || !model.overlaps(&parse, kept));
        parses.insert(place, parse);
    }
}

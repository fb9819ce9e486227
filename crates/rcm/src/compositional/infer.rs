//! The whole search: proposals from the leaves up, then refinement of the best parses from the top down.

use super::{bottom_up, top_down};
use crate::{Composable, Composition, Compositional, Error, Parse, rescore};

impl Compositional {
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
}

/// Adds a parse to a sorted and separated list. Refinement can reorder parses, and move two onto the same object.
fn admit<M: Composable>(model: &M, parses: &mut Vec<Parse<M::State>>, parse: Parse<M::State>) {
    let place = parses.partition_point(|kept| kept.energy <= parse.energy);
    if !parses[..place].iter().any(|better| model.overlaps(better, &parse)) {
        parses.retain(|kept| kept.energy <= parse.energy || !model.overlaps(&parse, kept));
        parses.insert(place, parse);
    }
}

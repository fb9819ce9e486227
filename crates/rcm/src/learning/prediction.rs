//! What a search gives the learner.

use crate::{Composition, Parse};

/// What a search found for a training example. Make one with `into`, from a [`Parse`], an `Option` of one, or a
/// [`Composition`]. The last also shows where pruning lost the truth, so it teaches even when it has no parse.
#[derive(Debug, Clone)]
pub struct Prediction<State> {
    pub(super) best: Option<Parse<State>>,
    pub(super) composition: Option<Composition<State>>,
}

impl<State> From<Option<Parse<State>>> for Prediction<State> {
    fn from(best: Option<Parse<State>>) -> Self {
        Self { best, composition: None }
    }
}

impl<State> From<Parse<State>> for Prediction<State> {
    fn from(best: Parse<State>) -> Self {
        Some(best).into()
    }
}

impl<State> From<Composition<State>> for Prediction<State> {
    fn from(mut composition: Composition<State>) -> Self {
        let best = composition.parses.drain(..).next();
        Self { best, composition: Some(composition) }
    }
}

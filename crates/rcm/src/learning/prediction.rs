use crate::Parse;

/// What a search found for a training example. Make one from a [`Parse`] or an `Option` of one, with `into`.
#[derive(Debug, Clone)]
pub struct Prediction<State> {
    pub(super) best: Option<Parse<State>>,
}

impl<State> From<Option<Parse<State>>> for Prediction<State> {
    fn from(best: Option<Parse<State>>) -> Self {
        Self { best }
    }
}

impl<State> From<Parse<State>> for Prediction<State> {
    fn from(best: Parse<State>) -> Self {
        Some(best).into()
    }
}

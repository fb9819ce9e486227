//! The errors of training, parsing and loading.

/// What can go wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument is out of range.
    #[error("`{name}` must be {requirement}")]
    #[non_exhaustive]
    Setting {
        /// What to change.
        name: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
    /// There is nothing to learn from.
    #[error("no photo has a labelled pixel")]
    NoLabels,
    /// An example's labels or evidence do not fit the classes.
    #[error("{name}: {fault}")]
    #[non_exhaustive]
    Example {
        /// The example's name.
        name: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// The model was trained on the user's own evidence, and was given none.
    #[error("this model has no pixel classifier, and parses only with evidence like that which it was trained on")]
    NoClassifier,
    /// A learner gave up, for the reason given.
    #[error("learning failed: {0}")]
    Learning(String),
    /// A stored model does not fit together.
    #[error("the scene model is invalid: {0}")]
    InvalidModel(&'static str),
    /// The model lacks its feature map, or was given another.
    #[error(transparent)]
    Features(#[from] aog_vision::Error),
    /// Inference failed.
    #[error(transparent)]
    Inference(#[from] aog_rcm::Error),
    /// The tree could not be built.
    #[error(transparent)]
    Graph(#[from] aog_graph::Error),
}

pub(crate) fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, requirement }) }
}

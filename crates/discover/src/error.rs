//! The errors of discovery, parsing and loading.

/// Why a model could not be discovered, loaded or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No structure is more frequent in the images than chance makes it. This is an answer, not a fault.
    #[error(
        "nothing repeats in these {images} images more than chance explains; most should show the same kind of \
         object from about the same side, and more images help"
    )]
    #[non_exhaustive]
    NothingRepeats {
        /// How many images were searched.
        images: usize,
    },
    /// There are too few images to tell repetition from chance.
    #[error("discovery needs at least {least} different images, but has {images}")]
    #[non_exhaustive]
    TooFewImages {
        /// How many there are, without copies and those too small to hold a shape.
        images: usize,
        /// How many are needed.
        least: usize,
    },
    /// The search was too large or cancelled.
    #[error(transparent)]
    Search(#[from] aog_detect::Error),
    /// An exact search was asked of a model with interest points.
    #[error("a grammar's poses are continuous, so it has no exact search")]
    NotExact,
    /// A stored model breaks a rule that every discovered model keeps.
    #[error("the discovered model is invalid: {0}")]
    InvalidModel(&'static str),
    /// The search settings are out of range.
    #[error(transparent)]
    Vision(#[from] aog_vision::Error),
    /// The model's graph is invalid.
    #[error(transparent)]
    Graph(#[from] aog_graph::Error),
    /// Inference failed.
    #[error(transparent)]
    Inference(#[from] aog_rcm::Error),
    /// The object model could not be trained on the discovered masks, or could not be used.
    #[error(transparent)]
    Object(#[from] aog_object::Error),
    /// A numerical step of learning failed.
    #[error("learning failed: {0}")]
    Learning(String),
}

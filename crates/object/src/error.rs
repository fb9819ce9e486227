//! The errors of this crate.

/// Below this many pixels, an object has no shape to learn.
pub(crate) const LEAST_AREA: usize = 64;

/// Why a model could not be trained, loaded or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn from.
    #[error("no example has a usable label; mark at least one object of {LEAST_AREA} pixels or more")]
    NoObjects,
    /// A setting is out of range.
    #[error("`{name}` must be {requirement}")]
    #[non_exhaustive]
    Setting {
        /// The setting to change.
        name: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
    /// The user's graph cannot be used.
    #[error("the graph cannot be used: {0}")]
    UnusableGraph(String),
    /// The search was too large or cancelled, or its settings are out of range.
    #[error(transparent)]
    Search(#[from] aog_detect::Error),
    /// A stored model breaks a rule that every trained model keeps.
    #[error("the object model is invalid: {0}")]
    InvalidModel(&'static str),
    /// A class of cells could not be learned.
    #[error(transparent)]
    Cells(#[from] aog_cells::Error),
    /// A skeleton or its keypoints are invalid.
    #[error(transparent)]
    Vision(#[from] aog_vision::Error),
    /// The model's graph is invalid.
    #[error(transparent)]
    Graph(#[from] aog_graph::Error),
    /// Inference failed.
    #[error(transparent)]
    Inference(#[from] aog_rcm::Error),
    /// A numerical step of learning failed.
    #[error("learning failed: {0}")]
    Learning(String),
}

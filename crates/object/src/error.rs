/// Why a model could not be trained, loaded or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn from.
    #[error("no example has a usable label; mark at least one object of {} pixels or more", crate::learn::LEAST_AREA)]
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
    /// The smallest size asked for would enlarge the image too much.
    #[error(
        "objects of {size:.0} pixels in an image of {width}×{height} need {megapixels:.0} megapixels of search, \
         above the limit of {limit:.0}; raise the least size"
    )]
    #[non_exhaustive]
    SearchTooLarge {
        /// The least size searched.
        size: f32,
        /// The image's width.
        width: usize,
        /// The image's height.
        height: usize,
        /// The enlarged image's size.
        megapixels: f32,
        /// The most that is searched.
        limit: f32,
    },
    /// A stored model breaks a rule that every trained model keeps.
    #[error("the object model is invalid: {0}")]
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
    /// A numerical step of learning failed.
    #[error("learning failed: {0}")]
    Learning(String),
}

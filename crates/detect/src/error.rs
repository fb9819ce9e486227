//! The errors of a search.

/// Why an image was not searched to the end.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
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
    /// The observer asked to stop.
    #[error("the search was cancelled")]
    Cancelled,
    /// The settings are out of range.
    #[error(transparent)]
    Settings(#[from] aog_vision::Error),
}

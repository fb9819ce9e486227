//! The errors of this crate.

/// Why a model could not be trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn from.
    #[error("no `{0}` is labelled within its image")]
    NoObjects(String),
    /// An image is too large to search.
    #[error(transparent)]
    Search(#[from] aog_detect::Error),
}

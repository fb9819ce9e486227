//! Why a drawing could not be made.

/// Why a drawing could not be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The renderer gave up, for the reason given.
    #[error("the drawing could not be turned into a PNG: {0}")]
    Render(String),
}

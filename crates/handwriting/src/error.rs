//! The errors of this crate.

/// Why a model could not be trained.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn from.
    #[error("no symbol is marked")]
    NoSymbols,
    /// A class has nothing to learn from.
    #[error("no box of `{0}` holds a stroke")]
    NoStrokes(String),
    /// There is nothing to learn against.
    #[error("the pages hold only {0} other marks, too few to learn what is not a symbol")]
    TooFewMarks(usize),
    /// One network cannot tell more apart.
    #[error("there are {0} classes, above the limit of {most}", most = crate::model::MOST_CLASSES)]
    TooManyClasses(usize),
}

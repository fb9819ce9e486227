//! Shapes that do not fit, and the checks that find them.

/// What can go wrong.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two sizes that must agree do not.
    #[error("{what} is {found}, but must be {expected}")]
    Size {
        /// What was measured.
        what: &'static str,
        /// What it must be.
        expected: usize,
        /// What it is.
        found: usize,
    },
    /// A size exceeds a limit.
    #[error("{what} is {found}, but must be at most {limit}")]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// The most that it may be.
        limit: usize,
        /// What it is.
        found: usize,
    },
    /// An image would have no bits.
    #[error("an image needs at least one channel, row and column")]
    EmptyImage,
    /// A row that does not exist was asked for.
    #[error("there is no row {row} among {rows}")]
    NoSuchRow {
        /// The row, from 0.
        row: usize,
        /// How many there are.
        rows: usize,
    },
    /// A probability lies outside 0 to 1.
    #[error("{0} is not a probability")]
    Probability(f64),
}

pub(crate) fn same(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Size { what, expected, found }) }
}

pub(crate) fn at_most(what: &'static str, limit: usize, found: usize) -> Result<(), Error> {
    if found <= limit { Ok(()) } else { Err(Error::TooLarge { what, limit, found }) }
}

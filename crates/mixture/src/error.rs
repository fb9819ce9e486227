//! Why a mixture could not be made or used.

/// What can go wrong.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to learn from.
    #[error("the data has no rows, or its rows have no bits")]
    NoRows,
    /// Each component needs a row.
    #[error("{components} components were asked for, but there are only {rows} rows")]
    TooFewRows {
        /// How many were asked for.
        components: usize,
        /// How many rows there are.
        rows: usize,
    },
    /// The rows are not as long as the templates.
    #[error("the rows have {found} bits, but the mixture has {expected}")]
    Width {
        /// The bits of a template.
        expected: usize,
        /// The bits of a row.
        found: usize,
    },
    /// Statistics do not have the components and bits of what they are used with.
    #[error("the statistics come from a mixture of another size")]
    ForeignStatistics,
    /// A setting or a parameter is out of range.
    #[error("`{name}` must be {requirement}")]
    Setting {
        /// Which one.
        name: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
    /// An operation on bits failed.
    #[error(transparent)]
    Bits(#[from] aog_bits::Error),
}

pub(crate) fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, requirement }) }
}

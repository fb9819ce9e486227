/// What can go wrong.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a parameter is out of range.
    #[error("{what} must be {requirement}")]
    Invalid {
        /// Which one.
        what: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
    /// A part cannot be built or learned.
    #[error("the part `{name}` {problem}")]
    Part {
        /// Its name or label.
        name: String,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// The examples of a part agree on no ON bit.
    #[error("the examples of `{0}` have nothing in common")]
    NothingInCommon(String),
    /// A class was asked for that the top layer does not have.
    #[error("there is no class `{0}`")]
    UnknownClass(String),
    /// An operation on bits failed.
    #[error(transparent)]
    Bits(#[from] aog_bits::Error),
    /// A graph could not be built.
    #[error(transparent)]
    Graph(#[from] aog_graph::Error),
    /// A mixture could not be learned.
    #[error(transparent)]
    Mixture(#[from] aog_mixture::Error),
    /// An error rate could not be computed.
    #[error(transparent)]
    Bound(#[from] aog_pac::Error),
}

pub(crate) fn require(holds: bool, what: &'static str, requirement: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, requirement }) }
}

pub(crate) fn require_of(name: &str, holds: bool, problem: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Part { name: name.into(), problem }) }
}

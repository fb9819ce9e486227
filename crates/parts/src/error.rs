//! The errors of training, parsing and loading.

/// What can go wrong.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a parameter is out of range.
    #[error("{name} must be {requirement}")]
    Setting {
        /// Which one.
        name: &'static str,
        /// What it must be.
        requirement: &'static str,
    },
    /// A part cannot be built or learned.
    #[error("the part `{name}` {fault}")]
    Part {
        /// Its name or label.
        name: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// The examples of a part agree on no ON bit.
    #[error("the examples of `{0}` have nothing in common")]
    NothingInCommon(String),
    /// A class was asked for that the top layer does not have.
    #[error("there is no class `{0}`")]
    UnknownClass(String),
    /// There is nothing to learn from.
    #[error("no example has a usable box; draw a box of 6 pixels or more around at least one object")]
    NoObjects,
    /// Every box or crop is blank.
    #[error("the examples have no structure: there are no edges in them to learn from, or none in common")]
    NoStructure,
    /// The search was too large or cancelled, or its settings are out of range.
    #[error(transparent)]
    Search(#[from] aog_detect::Error),
    /// A stored model breaks a rule that every trained model keeps.
    #[error("the parts model is invalid: {0}")]
    InvalidModel(&'static str),
    /// An image or its features are invalid.
    #[error(transparent)]
    Vision(#[from] aog_vision::Error),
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
    Pac(#[from] aog_pac::Error),
}

pub(crate) fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, requirement }) }
}

pub(crate) fn require_of(name: &str, holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Part { name: name.into(), fault }) }
}

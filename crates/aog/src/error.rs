/// Why a model could not be loaded, saved, trained or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] aog_io::Error),
    /// An object model refused its data or settings.
    #[error(transparent)]
    Object(#[from] aog_object::Error),
    /// A parts model refused its data or settings.
    #[error(transparent)]
    Parts(#[from] aog_parts::Error),
    /// A mixture refused its data or settings.
    #[error(transparent)]
    Mixture(#[from] aog_mixture::Error),
    /// A mixture was asked to parse an image.
    #[error("a mixture clusters rows of bits, and cannot find objects in images")]
    NotForImages,
    /// The parts of a model do not fit together.
    #[error("the model is invalid: {0}")]
    Invalid(&'static str),
}

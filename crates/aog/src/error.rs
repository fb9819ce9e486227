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
}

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
    /// A scene model refused its data or settings.
    #[error(transparent)]
    Scene(#[from] aog_scene::Error),
    /// Discovery found nothing, or refused its data or settings.
    #[error(transparent)]
    Discover(#[from] aog_discover::Error),
    /// A mixture refused its data or settings.
    #[error(transparent)]
    Mixture(#[from] aog_mixture::Error),
    /// A mixture was asked to parse an image.
    #[error("a mixture clusters rows of bits, and cannot find objects in images")]
    NotForImages,
    /// A file does not state a graph over the keypoints.
    #[error("{}, {mistake}", path.display())]
    GraphFile {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong, and in which line.
        mistake: crate::GraphMistake,
    },
    /// The photos cannot be dealt into so many folds.
    #[error("{folds} is out of range: there must be at least 2 folds, and no more than photos with objects ({photos})")]
    Folds {
        /// The number of folds asked for.
        folds: usize,
        /// The number of photos with objects.
        photos: usize,
    },
    /// The parts of a model do not fit together.
    #[error("the model is invalid: {0}")]
    InvalidModel(&'static str),
}

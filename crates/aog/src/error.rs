//! The errors of the product.

use std::path::Path;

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
    /// A pretrained network could not be loaded.
    #[error(transparent)]
    Pretrained(#[from] aog_pretrained::Error),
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
        mistake: GraphMistake,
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
    /// A run will not do what it was asked, such as to replace someone's labels. The text says why, and what to do.
    #[error("{0}")]
    Refused(String),
    /// Something failed at a file, or in one step of a run.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    At {
        /// The file or the step.
        place: String,
        /// What failed.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The session's observer asked to stop.
    #[error("the run was cancelled")]
    Cancelled,
}

/// What is wrong in the text of a graph, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct GraphMistake {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Says where an error happened.
pub(crate) trait Context<T>: Sized {
    fn with_context(self, place: impl FnOnce() -> String) -> Result<T>;

    fn context(self, place: &str) -> Result<T> {
        self.with_context(|| place.to_owned())
    }

    fn in_file(self, file: &Path) -> Result<T> {
        self.with_context(|| file.display().to_string())
    }
}

impl<T, E: std::error::Error + Send + Sync + 'static> Context<T> for Result<T, E> {
    fn with_context(self, place: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::At { place: place(), cause: Box::new(cause) })
    }
}

/// Returns [`Error::Refused`] with this text.
macro_rules! bail {
    ($($text:tt)*) => { return Err($crate::Error::Refused(format!($($text)*))) };
}

/// The same unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($text:tt)*) => { if !$holds { $crate::error::bail!($($text)*) } };
}

pub(crate) use {bail, ensure};

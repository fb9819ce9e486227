//! The errors of this crate.

use std::path::PathBuf;

/// Why a network could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The weights are not on this machine, and could not be fetched.
    #[error(
        "the weights of DINOv2 could not be fetched: {cause}. Download {url} elsewhere, and {}",
        place.as_ref().map_or(ELSEWHERE.to_owned(), |it| format!("save it as {}, or {ELSEWHERE}", it.display()))
    )]
    #[non_exhaustive]
    Unavailable {
        /// What failed.
        cause: String,
        /// What to fetch.
        url: String,
        /// Where the cache would hold it.
        place: Option<PathBuf>,
    },
    /// A file could not be read, or does not hold the network.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// The observer asked to stop.
    #[error("the download was cancelled")]
    Cancelled,
}

const ELSEWHERE: &str = "name its folder with --weights or AOG_WEIGHTS";

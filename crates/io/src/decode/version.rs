//! Tells whether a file is still the one whose tables were kept.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Version {
    path: PathBuf,
    length: u64,
    changed: Option<SystemTime>,
}

impl Version {
    pub(super) fn of(path: &Path) -> std::io::Result<Self> {
        let metadata = path.metadata()?;
        Ok(Self { path: path.to_owned(), length: metadata.len(), changed: metadata.modified().ok() })
    }
}

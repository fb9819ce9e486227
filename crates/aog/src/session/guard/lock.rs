//! One run at a time in an output folder. The system holds the lock, so it ends with the process however that ends.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::error::{Context, Result, bail};

const LOCK: &str = ".aog-lock";

pub(super) struct Lock {
    path: PathBuf,
    _file: File,
    /// The folders that were made for it, innermost first.
    made: Vec<PathBuf>,
}

impl Lock {
    pub(super) fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK);
        let made = folder.ancestors().take_while(|it| !it.exists()).map(Path::to_owned).collect();
        loop {
            fs::create_dir_all(folder).context("the folder could not be made")?;
            let opened = File::options().write(true).create(true).truncate(false).open(&path);
            let file = opened.context("the folder cannot be written to")?;
            // Any other error is of a file system without locks, which is no reason to do no work.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                bail!("another run of aog is writing to this folder; wait for it, or choose another output folder");
            }
            // A run that ended meanwhile has removed the file that was opened.
            if !is_removed(&file) {
                return Ok(Self { path, _file: file, made });
            }
        }
    }
}

/// A run that wrote nothing leaves nothing.
impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
        _ = self.made.iter().try_for_each(fs::remove_dir);
    }
}

#[cfg(unix)]
fn is_removed(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|it| it.nlink() == 0)
}

#[cfg(not(unix))]
fn is_removed(_: &File) -> bool {
    false
}

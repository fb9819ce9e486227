//! Small chores on paths and files.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};

pub(crate) fn create_parent(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder).with_context(|| format!("{}: the folder could not be made", folder.display()))
}

/// Writes a file that can be made again, and its folders.
pub(crate) fn write(file: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create_parent(file)?;
    std::fs::write(file, bytes).in_file(file)
}

/// Makes a file's folder and tries it out, so that long work does not end in a refusal.
pub(crate) fn check_writable(file: &Path) -> Result<()> {
    create_parent(file)?;
    if file.exists() && !file.is_file() {
        return Ok(());
    }
    let trial = file.with_file_name(format!(".aog-trial-{}", std::process::id()));
    let tried = File::create(&trial).and_then(|_| std::fs::remove_file(&trial));
    tried.with_context(|| format!("{}: its folder cannot be written to", file.display()))
}

/// Removes files, and the folders below `root` that this empties.
pub(crate) fn remove(files: &[PathBuf], root: &Path) -> Result<()> {
    for file in files {
        std::fs::remove_file(file).with_context(|| format!("{}: it could not be removed", file.display()))?;
        _ = file.ancestors().skip(1).take_while(|&folder| folder != root).try_for_each(std::fs::remove_dir);
    }
    Ok(())
}

/// That of a file's bytes, as it is written down.
pub(crate) fn checksum(file: &Path) -> Option<String> {
    aog_io::file_checksum(file).map(|checksum| format!("{checksum:08x}"))
}

/// An absolute path without `..`. A link keeps its own name, which is the one that the user knows.
pub(crate) fn locate(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    resolved().unwrap_or(absolute)
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

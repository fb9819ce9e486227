//! Finding and reading the files of a published set.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

pub(super) fn holds(folder: &Path, names: &[&str]) -> bool {
    names.iter().all(|name| folder.join(name).exists())
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn read_text(file: &Path) -> Result<String> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The files whose names are `prefix`, a number, anything, and `extension`, by number and then by name. Splits go by
/// these numbers, so a missing file moves no other.
pub(super) fn numbered(folder: &Path, prefix: &str, extension: &str) -> Result<Vec<(usize, PathBuf)>> {
    let number = |path: &Path| {
        let name = file_name(path);
        name.strip_prefix(prefix)?.strip_suffix(extension)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    let listing = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files: Vec<_> =
        listing.flatten().filter_map(|entry| Some((number(&entry.path())?, entry.path()))).collect();
    files.sort();
    Ok(files)
}

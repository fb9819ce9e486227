//! Finding and reading the files of a published set.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use aog::Example;
use aog::io::{Dataset, write_atomically};

pub(super) fn holds(folder: &Path, names: &[&str]) -> bool {
    names.iter().all(|name| folder.join(name).exists())
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

pub(super) fn read_text(file: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(file)?).into_owned())
}

pub(super) fn copy(from: &Path, to: &Path) -> Result<()> {
    Ok(write_atomically(to, &read(from)?)?)
}

/// What a folder holds, in name order.
pub(super) fn listed(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// A photo with its labels. Faults in the files of other photos do not count, as those may never be used.
pub(super) fn labelled(dataset: &Dataset, photo: &Path) -> Result<Example> {
    if let Some(problem) = dataset.problems().iter().find(|it| it.path.file_stem() == photo.file_stem()) {
        bail!("{problem}");
    }
    let entry = dataset.entries().iter().find(|entry| entry.path().file_name() == photo.file_name());
    Ok(entry.with_context(|| format!("{} is missing, or has no labels", photo.display()))?.load()?)
}

/// The files whose names are `prefix`, a number, anything, and `extension`, by number and then by name. Splits go by
/// these numbers, so a missing file moves no other.
pub(super) fn numbered(folder: &Path, prefix: &str, extension: &str) -> Result<Vec<(usize, PathBuf)>> {
    let number = |path: &Path| {
        let name = file_name(path);
        name.strip_prefix(prefix)?.strip_suffix(extension)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    let mut files: Vec<_> = listed(folder)?.into_iter().filter_map(|path| Some((number(&path)?, path))).collect();
    files.sort();
    Ok(files)
}

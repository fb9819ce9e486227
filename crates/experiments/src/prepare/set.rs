//! A published data set: where it was found, and where it is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::files::{copy, file_name};

/// One published set.
pub(super) struct Set {
    /// Its folder in the layout.
    pub(super) name: &'static str,
    /// Whether a folder is the top of the set, by what it holds. Its own name depends on how it was unpacked.
    pub(super) is_in: fn(&Path) -> bool,
    pub(super) convert: fn(&Source, &mut Target) -> Result<()>,
}

/// Where a set was found.
pub(super) struct Source<'a> {
    pub(super) top: &'a Path,
    /// All that were searched, for a set that comes in two archives.
    pub(super) folders: &'a [PathBuf],
}

/// A set's folder while it is written.
pub(super) struct Target {
    pub(super) top: PathBuf,
    pub(super) counts: BTreeMap<String, usize>,
}

impl Target {
    /// The path of a file to write, whose folder is made.
    pub(super) fn file(&self, folder: &str, name: &str) -> Result<PathBuf> {
        let folder = self.top.join(folder);
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder.join(name))
    }

    /// Copies a file into a folder, under its own name.
    pub(super) fn copy(&self, file: &Path, folder: &str) -> Result<()> {
        copy(file, &self.file(folder, &file_name(file))?)
    }

    pub(super) fn count(&mut self, split: &str) {
        *self.counts.entry(split.to_owned()).or_default() += 1;
    }
}

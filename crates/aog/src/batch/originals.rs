//! The lines that corrected files were made from. Those files outlive their parse, and an export must still tell what a
//! person changed in them from what the model of that time found.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folder::{IMAGEJ, LABELME, PARSES};
use super::journal::each_line;
use super::leftovers::is_untouched;
use super::manifest::Manifest;
use crate::error::{Context, Result};
use crate::files::{remove, write};
use crate::pages::Page;

const FOLDER: &str = ".aog-originals";

/// The file for the line of an image, by the name of its own files.
pub(crate) fn file_of(root: &Path, name: &str) -> PathBuf {
    root.join(FOLDER).join(Path::new(name).with_extension("json").to_string_lossy().replace(['/', '\\'], "%"))
}

/// Keeps them before a run replaces the lines, and drops those whose corrections are gone.
pub(super) fn keep(root: &Path) -> Result<()> {
    let is_corrected = |name: &str| {
        let files = [(LABELME, "json"), (IMAGEJ, "zip")]
            .map(|(folder, kind)| root.join(folder).join(name).with_extension(kind));
        files.iter().any(|file| file.is_file() && !is_untouched(file))
    };
    let Ok(manifest) = Manifest::read(root) else { return Ok(()) };
    let (corrected, others): (HashSet<_>, HashSet<_>) = manifest.names().partition(|name| is_corrected(name));
    remove(&others.iter().map(|name| file_of(root, name)).filter(|file| file.is_file()).collect::<Vec<_>>(), root)?;
    if corrected.is_empty() {
        return Ok(());
    }
    let mut lines = Vec::new();
    // A damaged line is the reason for many a new run.
    _ = each_line(&root.join(PARSES), |_, _, line| {
        let listing = manifest.listing(&Page { file: line.image.clone().into(), number: line.page });
        let file = listing.filter(|it| corrected.contains(it.name.as_str())).map(|it| file_of(root, &it.name));
        lines.extend(file.filter(|file| !file.exists()).map(|file| (file, line)));
        Ok(())
    });
    lines.into_iter().try_for_each(|(file, line)| write(&file, serde_json::to_vec(&line).in_file(&file)?))
}

//! The files that commands write. `docs/formats.md` is their reference.

mod clusters;
mod coco;
mod corrections;
mod folder;
mod graphs;
mod journal;
mod json;
mod labels;
mod leftovers;
mod names;
mod record;
mod restore;
mod table;
mod writer;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

pub(crate) use self::clusters::ClusterFiles;
pub(crate) use self::coco::CocoIds;
pub(crate) use self::folder::{Extras, Input, OutputFolder, locate};
pub(crate) use self::graphs::export;
pub(crate) use self::journal::{Earlier, Journal, Span};
pub(crate) use self::labels::label_line;
pub(crate) use self::leftovers::Leftovers;
pub(crate) use self::names::output_names;
pub(crate) use self::record::Record;
pub(crate) use self::writer::Writer;

pub(crate) fn create_parent(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder).with_context(|| format!("{}: the folder could not be made", folder.display()))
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
    aog::io::file_checksum(file).map(|checksum| format!("{checksum:08x}"))
}

/// A number cut to the decimals that mean something, and never minus zero.
pub(crate) fn rounded(number: impl Into<f64>, decimals: i32) -> f64 {
    let unit = 10f64.powi(decimals);
    (number.into() * unit).round() / unit + 0.0
}

/// The figures of each class as a list, in the order given, in which each has its `label`.
pub(crate) fn by_class(classes: impl IntoIterator<Item = (String, Value)>) -> Value {
    let labelled = |(label, mut figures): (String, Value)| {
        figures["label"] = label.into();
        figures
    };
    classes.into_iter().map(labelled).collect()
}

/// Writes a command's one file, and names it in the summary's JSON.
pub(crate) fn write_file(file: &Path, bytes: &[u8], json: &mut Value) -> Result<()> {
    create_parent(file)?;
    aog::io::write_atomically(file, bytes)?;
    json["output"] = file.to_string_lossy().into();
    Ok(())
}

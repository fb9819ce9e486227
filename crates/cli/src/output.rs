//! The files that commands write. `docs/formats.md` is their reference.

mod clusters;
mod coco;
mod folder;
mod json;
mod mask_names;
mod table;
mod writer;

use std::path::Path;

use anyhow::{Context, Result};

pub(crate) use self::clusters::ClusterFiles;
pub(crate) use self::coco::CocoIds;
pub(crate) use self::folder::{Input, OutputFolder};
pub(crate) use self::writer::{Record, Writer};

pub(crate) fn create_parent(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder).with_context(|| format!("{}: the folder could not be made", folder.display()))
}

/// A number cut to the decimals that mean something, and never minus zero.
pub(crate) fn rounded(number: impl Into<f64>, decimals: i32) -> f64 {
    let unit = 10f64.powi(decimals);
    (number.into() * unit).round() / unit + 0.0
}

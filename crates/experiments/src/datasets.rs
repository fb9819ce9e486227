//! Real data sets, if the run was given them.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use aog::Example;
use aog::io::{Dataset, ReadSettings};
use rayon::prelude::*;

use crate::Context;

/// The folder of that name under `--data`, if there is one.
pub(crate) fn folder(context: &Context, name: &str) -> Option<PathBuf> {
    Some(context.data.as_ref()?.join(name)).filter(|folder| folder.is_dir())
}

/// Up to `most` of a folder's examples, evenly spaced in name order.
pub(crate) fn spread(folder: PathBuf, most: usize) -> Result<Vec<Example>> {
    let dataset = Dataset::open(&folder, &ReadSettings::default())?;
    let entries = dataset.entries();
    ensure!(!entries.is_empty(), "{} has no labelled photos", folder.display());
    let count = most.min(entries.len());
    (0..count).into_par_iter().map(|index| Ok(entries[index * entries.len() / count].load()?)).collect()
}

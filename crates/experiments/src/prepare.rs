//! From the public data sets, as their authors publish them, to the layout that `--data` takes.

mod animals;
mod bench;
mod blood;
mod caltech;
mod cars;
mod coco;
mod faces;
mod files;
mod horses;
mod mnist;
mod music;
mod nuclei;
mod people;
mod piping;
mod scenes;
mod set;
mod wings;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use walkdir::WalkDir;

use self::set::{Set, Source, Target};

/// Archives unpack into a folder or two of their own, and people sort those into more.
const DEPTH: usize = 4;

const SETS: [Set; 14] = [
    horses::SET,
    cars::SET,
    faces::SET,
    people::SET,
    scenes::SET,
    caltech::SET,
    mnist::SET,
    animals::SET,
    wings::SET,
    nuclei::SET,
    blood::SET,
    piping::SET,
    music::SET,
    bench::SET,
];

/// What became of a set.
#[derive(Debug)]
pub enum Prepared {
    /// So many images or files went to each split.
    Written(BTreeMap<String, usize>),
    /// Its folder was there already, and was left as it is.
    Kept,
    /// It is not among the published sets.
    Absent,
    /// Nothing of it was written.
    Failed(anyhow::Error),
}

/// Converts each set that lies under `published`. A set appears under `output` whole, or not at all.
pub fn prepare(published: &Path, output: &Path) -> Result<Vec<(&'static str, Prepared)>> {
    ensure!(published.is_dir(), "{} is not a folder; unpack the archives into one", published.display());
    let walk = WalkDir::new(published).max_depth(DEPTH).follow_links(true).sort_by_file_name().into_iter();
    let folders: Vec<_> = walk.flatten().filter(|entry| entry.file_type().is_dir()).map(|it| it.into_path()).collect();
    let outcome = |set: &Set| match folders.iter().find(|folder| (set.is_in)(folder)) {
        _ if output.join(set.name).exists() => Prepared::Kept,
        None => Prepared::Absent,
        Some(top) => write(set, &Source { top, folders: &folders }, output).unwrap_or_else(Prepared::Failed),
    };
    Ok(SETS.iter().map(|set| (set.name, outcome(set))).collect())
}

fn write(set: &Set, source: &Source, output: &Path) -> Result<Prepared> {
    let unwritable = || format!("cannot write in {}", output.display());
    fs::create_dir_all(output).with_context(unwritable)?;
    let draft = tempfile::Builder::new().prefix(".draft").tempdir_in(output).with_context(unwritable)?;
    let mut target = Target { top: draft.path().join(set.name), counts: BTreeMap::new() };
    (set.convert)(source, &mut target)?;
    ensure!(!target.counts.is_empty(), "{} holds none of the set's images", source.top.display());
    fs::rename(&target.top, output.join(set.name)).with_context(unwritable)?;
    Ok(Prepared::Written(target.counts))
}

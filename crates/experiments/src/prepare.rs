//! From the public data sets, as their authors publish them, to the layout that `--data` takes.

mod caltech;
mod cars;
mod coco;
mod faces;
mod horses;
mod mnist;
mod people;
mod scenes;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use walkdir::WalkDir;

/// Archives unpack into a folder or two of their own, and people sort those into more.
const DEPTH: usize = 4;

/// One published set.
struct Set {
    /// Its folder in the layout.
    name: &'static str,
    /// Whether a folder is the top of the set, by what it holds. Its own name depends on how it was unpacked.
    is_in: fn(&Path) -> bool,
    convert: fn(&Source, &mut Target) -> Result<()>,
}

const SETS: [Set; 7] = [horses::SET, cars::SET, faces::SET, people::SET, scenes::SET, caltech::SET, mnist::SET];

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

/// Where a set was found.
struct Source<'a> {
    top: &'a Path,
    /// All that were searched, for a set that comes in two archives.
    folders: &'a [PathBuf],
}

/// A set's folder while it is written.
struct Target {
    top: PathBuf,
    counts: BTreeMap<String, usize>,
}

impl Target {
    /// The path of a file to write, whose folder is made.
    fn file(&self, folder: &str, name: &str) -> Result<PathBuf> {
        let folder = self.top.join(folder);
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder.join(name))
    }

    /// Copies a file into a folder, under its own name.
    fn copy(&self, file: &Path, folder: &str) -> Result<()> {
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(aog::io::write_atomically(self.file(folder, &file_name(file))?, &bytes)?)
    }

    fn count(&mut self, split: &str) {
        *self.counts.entry(split.to_owned()).or_default() += 1;
    }
}

fn holds(folder: &Path, names: &[&str]) -> bool {
    names.iter().all(|name| folder.join(name).exists())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_text(file: &Path) -> Result<String> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The files whose names are `prefix`, a number, anything, and `extension`, by number and then by name. Splits go by
/// these numbers, so a missing file moves no other.
fn numbered(folder: &Path, prefix: &str, extension: &str) -> Result<Vec<(usize, PathBuf)>> {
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

//! YOLO: a text file for each photo with a line for each object, and a YAML file that names classes and splits.

mod config;
mod form;
mod lines;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use self::config::Config;
pub(super) use self::config::is_config;
pub(super) use self::lines::is_lines;
use super::labelling::Labelling;

use super::mark::Marks;
use super::photos::{PhotoFinder, composed, folded, portable, unlabelled};
use crate::listing::is_foreign;
use crate::paths::{above, files_below, has_extension};
use crate::text;
use crate::{Cause, Error, Note, ReadSettings, Split, list_images};

/// A folder of labels lies at most this far below the file that names its classes, as in `labels/train/`.
const LEVELS_ABOVE: usize = 3;

/// The photos of the splits that the YAML file names.
pub(super) fn read_configured(file: &Path, settings: &ReadSettings) -> Result<Labelling, Cause> {
    let config = Config::read(file)?;
    let mut labelling = Labelling::new("YOLO");
    let preferred: &[&str] = match settings.split {
        Some(Split::Training) => &["train"],
        Some(Split::Validation) => &["val", "test", "train"],
        None => &["train", "val", "test"],
    };
    let mut photos = BTreeSet::new();
    let mut missing = Vec::new();
    for (split, sources) in preferred.iter().filter_map(|&split| Some((split, config.splits.get(split)?))) {
        for source in sources {
            match config.locate(source, None) {
                Some(found) => photos.extend(list(&found, &config, &mut labelling)),
                None => missing.push(format!("its `{split}`, {source}, does not exist")),
            }
        }
        if settings.split.is_some() && !photos.is_empty() {
            labelling.notes.push(Note::new(file, format!("the photos of its `{split}` are read")));
            break;
        }
    }
    if config.splits.is_empty() {
        photos.extend(list(
            Some(&*config.home).filter(|it| it.is_dir()).unwrap_or(Path::new(".")),
            &config,
            &mut labelling,
        ));
    } else {
        let unread = |key| Note::new(file, format!("its `{key}` is not read; call it `train`, `val` or `test`"));
        labelling.notes.extend(config.other_lists.iter().map(unread));
    }
    if photos.is_empty() {
        return Err(Cause::not(config::FORMAT, missing.first().map_or("it names no photos to read", String::as_str)));
    }
    labelling.notes.extend(missing.into_iter().map(|words| Note::new(file, words)));
    let mut index = TextFiles::default();
    let paired: Vec<_> = photos.into_iter().map(|photo| (index.take(&photo), Ok(photo))).collect();
    index.take_foreign(&labelling.problems);
    for stray in index.0.into_values().flat_map(BTreeMap::into_values).filter(|it| is_lines(&text::start(it))) {
        // A list of photos may leave some out on purpose.
        if config.splits.values().flatten().all(|source| !source.ends_with(".txt")) {
            labelling.report(&stray, Err(Cause::at("the file", "no photo has its name")));
        }
    }
    add_all(&mut labelling, file, paired, &config);
    Ok(labelling)
}

/// Text files that were found in a folder. With `is_whole`, its other photos are read too.
pub(super) fn read_folder(folder: &Path, files: &[PathBuf], is_whole: bool) -> Result<Labelling, Error> {
    let folders: Vec<_> =
        std::iter::successors(Some(folder.to_owned()), |it| Some(above(it))).take(LEVELS_ABOVE).collect();
    let near = files.first().and_then(|file| file.parent()).into_iter().chain(folders.iter().map(PathBuf::as_path));
    let config = Config::find(near)?;
    let mut labelling = Labelling::new("YOLO");
    let photos = swapped(folder, "labels", "images").filter(|it| it.is_dir()).unwrap_or(Path::new(".").join(folder));
    let photos = photos.strip_prefix(".").ok().filter(|it| it.is_dir()).unwrap_or(&photos);
    let mut index = TextFiles::default();
    let mut paired = Vec::new();
    if is_whole {
        for listed in list_images(photos) {
            match listed {
                Ok(photo) => paired.push((index.take(&photo), Ok(photo))),
                // Photos may yet be found beside the folder.
                Err(error) => labelling.problems.extend((error.path != photos).then_some(error)),
            }
        }
    }
    let of_foreign = index.take_foreign(&labelling.problems);
    let taken = paired.iter().filter_map(|(file, _)| file.as_ref()).chain(&of_foreign);
    let taken: BTreeSet<_> = taken.filter_map(|file| file.canonicalize().ok()).collect();
    let finder = PhotoFinder::of_folder(photos);
    let others = files.iter().filter(|file| !file.canonicalize().is_ok_and(|file| taken.contains(&file)));
    let others: Vec<_> = others.map(|file| (Some(file.clone()), finder.find_for(file, None, false))).collect();
    let found: BTreeSet<_> = others.iter().filter_map(|(_, photo)| photo.as_ref().ok()?.canonicalize().ok()).collect();
    paired.retain(|(file, photo)| {
        file.is_some() || !photo.iter().flat_map(|it| it.canonicalize()).any(|it| found.contains(&it))
    });
    paired.extend(others);
    let named: BTreeSet<_> = labelling.problems.iter().map(|problem| &problem.path).collect();
    labelling.notes.extend(finder.notes().into_iter().filter(|note| !named.contains(&note.path)));
    add_all(&mut labelling, folder, paired, &config);
    Ok(labelling)
}

type Pair = (Option<PathBuf>, Result<PathBuf, Cause>);

fn add_all(labelling: &mut Labelling, data: &Path, mut paired: Vec<Pair>, config: &Config) {
    let bare = paired.iter().filter(|(file, _)| file.is_none()).count();
    // To YOLO a photo without a file is empty. Where most are such, they are likelier yet to be labelled.
    if config.skips_bare_photos || 2 * bare > paired.len() {
        paired.retain(|(file, _)| file.is_some());
        labelling.notes.extend(unlabelled(data, bare));
    } else if bare > 0 {
        labelling
            .notes
            .push(Note::new(data, format!("photos without a text file are taken to hold no object: {bare}")));
    }
    let read = |(file, _): &Pair| file.as_deref().map_or(Ok(String::new()), text::read_any);
    let texts: Vec<_> = paired.iter().map(read).collect();
    let mut reader = lines::Reader::new(config, texts.iter().flatten());
    for ((file, photo), text) in paired.into_iter().zip(texts) {
        let mut marks = Marks { in_fractions: true, ..Marks::new(file.as_deref().unwrap_or(data), None) };
        match text {
            Ok(text) => reader.add(&text, &mut marks, labelling),
            Err(cause) => {
                marks.holds_more = true;
                labelling.report(&marks.file, Err(cause));
            }
        }
        labelling.photos.push((photo, marks));
    }
    reader.finish(data, labelling);
}

/// The photos in a folder, or in a text file that lists them.
fn list(source: &Path, config: &Config, labelling: &mut Labelling) -> Vec<PathBuf> {
    let listed = |text: String| {
        let names = text::lines(&text).map(|(_, line)| line).filter(|line| !line.is_empty());
        let lost = |name: &str| Error::new(source, Cause::PhotoNotFound(portable(name).display().to_string()));
        names.map(|name| config.locate(name, source.parent()).ok_or_else(|| lost(name))).collect()
    };
    let found = match has_extension(source, &["txt"]) {
        true => text::read(source).map_or_else(|cause| vec![Err(Error::new(source, cause))], listed),
        false => list_images(source),
    };
    found.into_iter().filter_map(|photo| photo.map_err(|error| labelling.problems.push(error)).ok()).collect()
}

/// The path with its last folder of one name renamed.
fn swapped(path: &Path, from: &str, to: &str) -> Option<PathBuf> {
    let mut names: Vec<_> = path.iter().collect();
    *names.iter_mut().rfind(|name| name.eq_ignore_ascii_case(from))? = to.as_ref();
    Some(names.into_iter().collect())
}

/// The text files of each folder that has been asked about, by stem.
#[derive(Default)]
struct TextFiles(BTreeMap<PathBuf, BTreeMap<String, PathBuf>>);

impl TextFiles {
    /// The files of photos that have been named as of a kind that is not read.
    fn take_foreign(&mut self, problems: &[Error]) -> Vec<PathBuf> {
        problems.iter().filter(|it| is_foreign(it)).filter_map(|it| self.take(&it.path)).collect()
    }

    /// A photo's file lies in `labels/` as the photo does in `images/`, or else beside it.
    fn take(&mut self, photo: &Path) -> Option<PathBuf> {
        let own = photo.parent()?;
        let stem = photo.file_stem()?;
        // Case counts only between files that differ in nothing else; the later of those gets its exact name and a slash.
        let exact = |stem: &OsStr| composed(stem) + "/";
        let list = |folder: &PathBuf| {
            let mut files = BTreeMap::new();
            for file in files_below(folder, 1).filter(|file| has_extension(file, &["txt"])) {
                let stem = file.file_stem().unwrap_or_default();
                files.insert(if files.contains_key(&folded(stem)) { exact(stem) } else { folded(stem) }, file.clone());
            }
            files
        };
        let folders = [swapped(own, "images", "labels"), swapped(own, "images", "Labels"), Some(own.to_owned())];
        folders.into_iter().flatten().find_map(|folder| {
            let files = self.0.entry(folder).or_insert_with_key(list);
            files.remove(&exact(stem)).or_else(|| files.remove(&folded(stem)))
        })
    }
}

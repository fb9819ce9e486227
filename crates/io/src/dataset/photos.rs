//! Finds the photos that annotation files name.

mod listing;
mod namesakes;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use self::listing::Listing;
use self::namesakes::{Folders, Namesakes};
use crate::decode::ImageFile;
use crate::paths::{above, is_image};
use crate::{Cause, Note, foreign};

pub(super) struct PhotoFinder {
    /// Where names usually start from, likeliest first. The first is the labels' own folder.
    folders: Vec<PathBuf>,
    /// Listed only if a name leads nowhere.
    index: OnceCell<Index>,
    /// The folders beside the labels' own in which photos were found by searching.
    neighbours: RefCell<BTreeSet<PathBuf>>,
    /// The best two for each choice, since many stale paths may lead to the same long one.
    chosen: RefCell<HashMap<Choice, Vec<usize>>>,
}

/// A stem, the places among its namesakes that fit equally by their folders, and the file name that is wanted.
type Choice = (String, Range<usize>, Option<OsString>);

struct Index {
    /// By their folded names without extensions.
    by_stem: BTreeMap<String, Namesakes>,
    is_of_neighbours: bool,
    /// Images and videos that are not read, by the same.
    foreign: BTreeMap<String, PathBuf>,
    /// Those of them in and below the labels' folder that no fault has named yet.
    unnamed: RefCell<BTreeSet<PathBuf>>,
}

/// A name as it is on every system: macOS stores accents apart from their letters.
pub(super) fn composed(name: impl AsRef<OsStr>) -> String {
    name.as_ref().to_string_lossy().nfc().collect()
}

pub(super) fn folded(name: &OsStr) -> String {
    composed(name).to_lowercase()
}

fn folders_of(file: &Path) -> Folders {
    file.iter().rev().skip(1).map(folded).collect()
}

/// A path that may have been written on Windows.
pub(super) fn portable(name: &str) -> PathBuf {
    let path = PathBuf::from(name.trim().replace('\\', "/"));
    path.strip_prefix(".").map_or(path.clone(), Path::to_owned)
}

/// Without steps down and up again, so that one photo has one path; unless a link makes that another file.
pub(super) fn shortened(path: PathBuf) -> PathBuf {
    let mut short = PathBuf::new();
    for step in path.components() {
        if !(step == Component::ParentDir && short.file_name().is_some() && short.pop()) {
            short.push(step);
        }
    }
    if short == path || short.canonicalize().ok() == path.canonicalize().ok() { short } else { path }
}

/// People label a few photos of many, so the others are neither faults nor known to be empty.
pub(super) fn unlabelled(folder: &Path, count: usize) -> Option<Note> {
    (count > 0).then(|| Note::new(folder, format!("photos without a file of labels are left out: {count}")))
}

impl Index {
    /// Why the file of a stem is not read, if there is one.
    fn unread(&self, stem: &str) -> Option<Cause> {
        let file = self.foreign.get(stem)?;
        self.unnamed.borrow_mut().remove(file);
        Some(Cause::at(file.display().to_string(), foreign::refusal(file)?.to_string()))
    }
}

impl PhotoFinder {
    /// For a file that labels many photos.
    pub(super) fn of_file(file: &Path) -> Self {
        // COCO itself keeps the photos of `annotations/instances_val2017.json` in `val2017/`.
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        Self::new(file.parent().unwrap_or(Path::new("")), stem.rsplit('_').next().unwrap_or_default())
    }

    /// For a folder with a file for each photo.
    pub(super) fn of_folder(folder: &Path) -> Self {
        Self::new(folder, "JPEGImages")
    }

    fn new(home: &Path, split: &str) -> Self {
        let parent = above(home);
        let images = above(home).join("images");
        let own = [home.to_owned(), home.join("images"), home.join("JPEGImages")];
        let folders = own.into_iter().chain([parent.join(split), images.join(split), images, parent]).collect();
        Self { folders, index: OnceCell::new(), neighbours: RefCell::default(), chosen: RefCell::default() }
    }

    pub(super) fn find(&self, name: &str) -> Result<PathBuf, Cause> {
        let path = portable(name);
        if let Some(found) = self.folders.iter().map(|folder| folder.join(&path)).find(|path| path.is_file()) {
            return Ok(self.converted(found));
        }
        // Only the end of another machine's path can be expected to match, but a relative one must match whole:
        // `train/1.jpg` is not `test/1.jpg`.
        let is_foreign = path.has_root() || path.starts_with("..") || name.get(1..2) == Some(":");
        let least = if is_foreign { 0 } else { path.iter().count().saturating_sub(1) };
        // The photo may have been converted since, or the name may lack its extension.
        let has_extension = is_image(&path) || foreign::refusal(&path).is_some();
        let stem = if has_extension { path.file_stem() } else { path.file_name() };
        match self.best(stem.unwrap_or_default(), &path, least, name) {
            // Tools that run in a browser write addresses.
            Err(Cause::PhotoNotFound(_)) if name.contains("%20") => self.find(&name.replace("%20", " ")),
            found => found,
        }
    }

    /// The photo of a file that labels only that one, and may name it. Renaming both leaves that name stale.
    pub(super) fn find_for(&self, file: &Path, name: Option<&str>, trusts_name: bool) -> Result<PathBuf, Cause> {
        let stem = file.file_stem().unwrap_or_default();
        let direct =
            name.map(|name| file.with_file_name("").join(portable(name))).filter(|it| it.is_file()).map(shortened);
        let is_twin = |photo: &PathBuf| photo.file_stem() == Some(stem);
        if let Some(photo) = direct.as_ref().filter(|photo| trusts_name || is_twin(photo)) {
            return Ok(self.converted(photo.clone()));
        }
        // As `a.jpg.json` is to `a.jpg`.
        let stem = Some(Path::new(stem)).filter(|it| is_image(it)).and_then(Path::file_stem).unwrap_or(stem);
        let extension = name.map(portable).and_then(|name| Some(name.extension()?.to_owned()));
        let like = file.with_file_name(stem).with_added_extension(extension.unwrap_or_default());
        match (self.best(stem, &like, 0, name.unwrap_or(&stem.to_string_lossy())), name) {
            (Err(_), Some(name)) => direct.map_or_else(|| self.find(name), Ok),
            (found, _) => found,
        }
    }

    /// The image beside a file that cannot be read, once that has been converted; or else the file.
    fn converted(&self, file: PathBuf) -> PathBuf {
        let is_unread = || matches!(ImageFile::read(&file, 0), Err(Cause::Foreign { .. }));
        if foreign::refusal(&file).is_none() || !is_unread() {
            return file;
        }
        let twin = self.best(file.file_stem().unwrap_or_default(), &file, 0, "").ok();
        twin.filter(|twin| twin.parent() == file.parent()).unwrap_or(file)
    }

    /// Says where photos were taken from that no name led to, and names what a search could not read.
    pub(super) fn notes(&self) -> Vec<Note> {
        let note = |folder| Note::new(folder, "photos are taken from this folder, as the labels' own folder has none");
        let mut notes: Vec<_> = self.neighbours.borrow().iter().map(note).collect();
        if let Some(index) = self.index.get() {
            let unread = |file: &PathBuf| Some(Note::new(file, foreign::refusal(file)?.to_string()));
            notes.extend(index.unnamed.borrow().iter().filter_map(unread));
        }
        notes
    }

    /// The photos in and below the labels' folder.
    pub(super) fn count_own(&self) -> usize {
        let index = self.index.get_or_init(|| self.list());
        if index.is_of_neighbours { 0 } else { index.by_stem.values().map(Namesakes::count).sum() }
    }

    /// The photo of a stem whose folders end most like those of `like`, and in at least `least` names.
    fn best(&self, stem: &OsStr, like: &Path, least: usize, name: &str) -> Result<PathBuf, Cause> {
        let index = self.index.get_or_init(|| self.list());
        let stem = folded(stem);
        let lost = || index.unread(&stem).unwrap_or_else(|| Cause::PhotoNotFound(name.to_owned()));
        let namesakes = index.by_stem.get(&stem).ok_or_else(lost)?;
        let places = namesakes.nearest(&folders_of(like), least).ok_or_else(lost)?;
        let is_usual = |other: &Path| self.folders.iter().any(|folder| other.parent() == Some(folder));
        let extension = like.extension().map(folded);
        let fit = |place: usize| {
            let other = namesakes.path(place);
            (other.file_name() == like.file_name(), other.extension().map(folded) == extension, is_usual(other))
        };
        let choose = || {
            let most = places.clone().map(fit).max();
            places.clone().filter(|&place| Some(fit(place)) == most).take(2).collect()
        };
        let choice = (stem.clone(), places.clone(), like.file_name().map(OsStr::to_owned));
        match self.chosen.borrow_mut().entry(choice).or_insert_with(choose)[..] {
            [] => Err(lost()),
            [only] => {
                let only = namesakes.path(only);
                let unusual = only.parent().filter(|_| index.is_of_neighbours && !is_usual(only));
                self.neighbours.borrow_mut().extend(unusual.map(Path::to_owned));
                Ok(only.clone())
            }
            [first, second, ..] => {
                let places = [first, second].map(|place| namesakes.path(place).clone());
                Err(Cause::AmbiguousPhoto { name: name.to_owned(), places })
            }
        }
    }

    fn list(&self) -> Index {
        let Listing { photos, is_of_neighbours, foreign, foreign_beside } = Listing::of(&self.folders[0]);
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        for neighbours in photos.chunk_by(|one, other| one.parent() == other.parent()) {
            let folders = folders_of(&neighbours[0]);
            for path in neighbours {
                let stem = folded(path.file_stem().unwrap_or_default());
                by_stem.entry(stem).or_default().push((folders.clone(), path.clone()));
            }
        }
        let by_stem = by_stem.into_iter().map(|(stem, photos)| (stem, Namesakes::new(photos))).collect();
        let unnamed = RefCell::new(foreign.iter().cloned().collect());
        let with_stem = |file: PathBuf| (folded(file.file_stem().unwrap_or_default()), file);
        let foreign = foreign_beside.into_iter().chain(foreign).map(with_stem).collect();
        Index { by_stem, is_of_neighbours, foreign, unnamed }
    }
}

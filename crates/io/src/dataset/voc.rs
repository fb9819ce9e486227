//! Pascal VOC: for each photo an XML file of boxes, and perhaps pictures of its classes and of its objects.

mod boxes;
mod names;
mod pictures;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use self::names::Names;
use super::labelling::Labelling;

use super::mark::Marks;
use super::photos::{PhotoFinder, composed, portable, unlabelled};
use crate::paths::{above, files_below, has_extension, is_image, subfolder};
use crate::text;
use crate::{Cause, ReadSettings};

/// CVAT keeps the folders that the photos were uploaded in.
const LISTED_DEPTH: usize = 4;
pub(super) const PICTURE_FOLDERS: [&str; 2] = ["SegmentationClass", "SegmentationObject"];

/// The files of one photo.
#[derive(Default)]
struct Files {
    boxes: Option<PathBuf>,
    /// Of classes, and of objects.
    pictures: [Option<PathBuf>; 2],
}

pub(super) fn has_pictures(folder: &Path) -> bool {
    PICTURE_FOLDERS.iter().any(|name| subfolder(folder, name).is_some())
}

/// The data set that a list such as `ImageSets/Main/train.txt` belongs to.
pub(super) fn root_of_list(file: &Path) -> Option<PathBuf> {
    let is_sets = |folder: &&Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("ImageSets"));
    file.ancestors().skip(1).take(2).find(is_sets).map(above)
}

/// With `is_whole`, all pictures in the folder are read too.
pub(super) fn read(folder: &Path, boxes: &[PathBuf], is_whole: bool, settings: &ReadSettings) -> Labelling {
    let photos = gather(folder, boxes, is_whole);
    let finder = PhotoFinder::of_folder(folder);
    let mut labelling = read_files(folder, &finder, photos.values(), settings);
    labelling
        .notes
        .extend(is_whole.then(|| unlabelled(folder, finder.count_own().saturating_sub(photos.len()))).flatten());
    labelling
}

/// The photos of a list, which has one name on each line.
pub(super) fn read_listed(list: &Path, settings: &ReadSettings) -> Result<Labelling, Cause> {
    let text = text::read(list)?;
    let root = root_of_list(list).unwrap_or_default();
    let annotations = subfolder(&root, "Annotations").into_iter().flat_map(|folder| files_below(&folder, LISTED_DEPTH));
    let photos = gather(&root, &annotations.filter(|file| has_extension(file, &["xml"])).collect::<Vec<_>>(), true);
    let mut chosen = BTreeSet::new();
    let mut unknown = Vec::new();
    for (number, line) in text::lines(&text).filter(|(_, line)| !line.is_empty()) {
        // The list of one class has 1, 0 or -1 after each name.
        let names = [line, line.rsplit_once(char::is_whitespace).map_or(line, |(name, _)| name)].map(portable);
        let in_full = |name: &PathBuf| composed(root.join("Annotations").join(name).with_added_extension("xml"));
        let last = |name: &PathBuf| composed(name.file_name().unwrap_or_default());
        match names
            .iter()
            .flat_map(|name| [in_full(name), last(name), stem(name)])
            .find(|name| photos.contains_key(name))
        {
            Some(name) => _ = chosen.insert(name),
            None => unknown.push(Cause::at(format!("line {number}"), format!("{} has no labels", text::quoted(line)))),
        }
    }
    let mut labelling =
        read_files(&root, &PhotoFinder::of_folder(&root), chosen.iter().map(|it| &photos[it]), settings);
    unknown.into_iter().for_each(|cause| labelling.report(list, Err(cause)));
    Ok(labelling)
}

fn stem(file: &Path) -> String {
    composed(file.file_stem().unwrap_or_default())
}

fn gather(folder: &Path, boxes: &[PathBuf], with_pictures: bool) -> BTreeMap<String, Files> {
    let mut photos = BTreeMap::<_, Files>::new();
    for file in boxes {
        // Files in different folders may share a stem.
        let key = if photos.contains_key(&stem(file)) { composed(file) } else { stem(file) };
        photos.entry(key).or_default().boxes = Some(file.clone());
    }
    for (kind, name) in PICTURE_FOLDERS.iter().enumerate().filter(|_| with_pictures) {
        let Some(pictures) = subfolder(folder, name) else { continue };
        for file in files_below(&pictures, 1).filter(|file| is_image(file)) {
            let files = photos.entry(stem(&file)).or_default();
            files.pictures[kind] = Some(file);
        }
    }
    photos
}

fn read_files<'a>(
    folder: &Path,
    finder: &PhotoFinder,
    photos: impl Iterator<Item = &'a Files>,
    settings: &ReadSettings,
) -> Labelling {
    let mut labelling = Labelling::new("Pascal VOC");
    let names = match Names::find(folder) {
        Ok(names) => names,
        // Only pictures need the names.
        Err(_) if !has_pictures(folder) => Names::default(),
        Err(error) => {
            labelling.problems.push(error);
            return labelling;
        }
    };
    for Files { boxes, pictures } in photos {
        let Some(file) = boxes.as_ref().or(pictures.iter().flatten().next()) else { continue };
        let read = boxes.as_ref().map_or(Ok((None, Marks::new(file, None))), |file| boxes::read(file, &mut labelling));
        let (name, mut marks) = match read {
            Ok(read) => read,
            Err(cause) => {
                labelling.report(file, Err(cause));
                continue;
            }
        };
        labelling.sources.extend(pictures.iter().flatten().cloned());
        if let Err(error) = pictures::add(&mut marks, pictures, &names, settings.max_pixels) {
            marks.holds_more = true;
            labelling.problems.push(error);
        }
        labelling.photos.push((finder.find_for(file, name.as_deref(), false), marks));
    }
    labelling.notes.extend(finder.notes());
    labelling
}

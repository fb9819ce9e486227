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
    let left_out = is_whole.then(|| unlabelled(folder, finder.count_own().saturating_sub(photos.len())));
    let mut labelling = read_files(folder, &finder, photos.values(), settings);
    labelling.notes.extend(left_out.flatten());
    labelling
}

/// The photos of a list, which has one name on each line.
pub(super) fn read_listed(list: &Path, settings: &ReadSettings) -> Result<Labelling, Cause> {
    let text = text::read(list)?;
    let root = root_of_list(list).unwrap_or_default();
    let annotations = subfolder(&root, "Annotations").into_iter().flat_map(|folder| files_below(&folder, LISTED_DEPTH));
    let photos = gather(&root, &annotations.filter(|file| has_extension(file, &["xml"])).collect::<Vec<_>>(), true);
    let ids = endings(photos.keys());
    let mut chosen = BTreeSet::new();
    let mut unknown = Vec::new();
    for (number, line) in text::lines(&text).filter(|(_, line)| !line.is_empty()) {
        // The list of one class has 1, 0 or -1 after each name.
        let names = [line, line.rsplit_once(char::is_whitespace).map_or(line, |(name, _)| name)].map(portable);
        let forms = |name: &PathBuf| {
            let last = PathBuf::from(name.file_name().unwrap_or_default());
            [name.clone(), name.with_extension(""), last.clone(), last.with_extension("")]
        };
        match names.iter().flat_map(forms).find_map(|name| ids.get(Path::new(&composed(name)))?.as_ref()) {
            Some(name) => _ = chosen.insert(name),
            None => unknown.push(Cause::at(format!("line {number}"), format!("{} has no labels", text::quoted(line)))),
        }
    }
    let mut labelling =
        read_files(&root, &PhotoFinder::of_folder(&root), chosen.iter().map(|&it| &photos[it]), settings);
    unknown.into_iter().for_each(|cause| labelling.report(list, Err(cause)));
    Ok(labelling)
}

/// A file's path within a folder and without its extension, which CVAT gives alike to all files of a photo.
fn id(file: &Path, folder: &Path) -> PathBuf {
    composed(file.strip_prefix(folder).unwrap_or(file).with_extension("")).into()
}

/// The id that a name stands for: itself, or the only one that ends in it.
fn endings<'a>(ids: impl Iterator<Item = &'a PathBuf> + Clone) -> BTreeMap<PathBuf, Option<PathBuf>> {
    let mut found = BTreeMap::new();
    for id in ids.clone() {
        for end in (1..id.iter().count()).map(|skipped| id.iter().skip(skipped).collect()) {
            found.entry(end).and_modify(|only| *only = None).or_insert_with(|| Some(id.clone()));
        }
    }
    found.extend(ids.map(|id| (id.clone(), Some(id.clone()))));
    found
}

fn gather(folder: &Path, boxes: &[PathBuf], with_pictures: bool) -> BTreeMap<PathBuf, Files> {
    let mut photos = BTreeMap::<_, Files>::new();
    let annotations = subfolder(folder, "Annotations");
    for file in boxes {
        let own = id(file, annotations.as_deref().filter(|it| file.starts_with(it)).unwrap_or(folder));
        let own = if photos.contains_key(&own) { file.clone() } else { own };
        photos.entry(own).or_default().boxes = Some(file.clone());
    }
    for (kind, name) in PICTURE_FOLDERS.iter().enumerate().filter(|_| with_pictures) {
        let Some(home) = subfolder(folder, name) else { continue };
        let pictures = files_below(&home, LISTED_DEPTH).filter(|file| is_image(file));
        let pictures: BTreeMap<_, _> = pictures.map(|file| (id(&file, &home), file)).collect();
        // Other tools keep all pictures in one folder, wherever the boxes are.
        let bare = endings(photos.keys().filter(|id| !pictures.contains_key(*id)));
        for (own, file) in pictures {
            let other = bare.get(&own).cloned().flatten().filter(|_| !photos.contains_key(&own));
            photos.entry(other.unwrap_or(own)).or_default().pictures[kind] = Some(file);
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

//! Which files and folders belong to labelled data, for those who must not write there.

use std::path::{Path, PathBuf};

use super::found::results_folder;
use super::kind::kind_by_extension;
use super::layout::{self, SPLIT_NAMES};
use super::source::has_labels;
use super::survey::SEARCH_DEPTH;
use super::{Dataset, folders, voc};
use crate::paths::{files_below, is_hidden, is_image, is_named, subfolder};
use crate::results::{has_export, has_parses};
use crate::{Cause, ReadSettings, instances, list_images};

const PHOTO_FOLDERS: [&str; 2] = ["images", "JPEGImages"];
const ANNOTATION_FOLDERS: [&str; 5] = ["labels", "annotations", "labelme", "imagej", "rois"];
/// A photo may lie in `photos/SPLIT/` below its annotation file.
const FOLDERS_ABOVE: usize = 3;

/// A file or folder of labels that makes `folder` a data set. Whole data sets in its subfolders do not.
pub fn labels_in(folder: &Path) -> Option<PathBuf> {
    if has_export(folder) {
        return None;
    }
    if let Some(masks) = folders::masks_of(folder).or_else(|| folders::mask_beside_photo(folder)) {
        return Some(masks);
    }
    if layout::has_label_images(folder) {
        return subfolder(folder, "labels");
    }
    // People keep tables of their own among results.
    annotations_in(folder).filter(|_| !has_parses(folder) || has_photos(folder))
}

fn annotations_in(folder: &Path) -> Option<PathBuf> {
    let photos = PHOTO_FOLDERS.iter().any(|name| subfolder(folder, name).is_some());
    let is_part = |child: &PathBuf| {
        let has_images = || files_below(child, SEARCH_DEPTH - 1).any(|file| is_image(&file));
        is_named(child, &PHOTO_FOLDERS) || is_named(child, &ANNOTATION_FOLDERS) || photos && !has_images()
    };
    let mut children: Vec<_> = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).collect();
    children.retain(|child| child.is_dir() && !child.file_name().is_some_and(is_hidden));
    children.sort();
    let below = children.iter().filter(|child| is_part(child)).flat_map(|child| files_below(child, SEARCH_DEPTH - 1));
    let is_own = |file: &PathBuf| results_folder(file).is_none_or(|results| !results.starts_with(folder));
    let pictures = || voc::PICTURE_FOLDERS.iter().find_map(|name| subfolder(folder, name));
    files_below(folder, 1).chain(below).filter(is_own).find(|file| has_labels(file)).or_else(pictures)
}

/// The labels of the data set in whose folder of photos or of labels an absolute path lies, or would lie.
pub fn labels_around(path: &Path) -> Option<PathBuf> {
    let is_part = |folder: &&Path| {
        [&PHOTO_FOLDERS[..], &ANNOTATION_FOLDERS, &voc::PICTURE_FOLDERS, &["masks", instances::FOLDER]]
            .iter()
            .any(|names| is_named(folder, names))
            || is_named(folder, &SPLIT_NAMES) && files_below(folder, 1).any(|file| is_image(&file))
    };
    path.ancestors().filter(is_part).find_map(|part| labels_in(part.parent()?))
}

/// Whether a file is one that `aog parse` wrote in a format of labels.
pub fn is_result_file(file: &Path) -> bool {
    results_folder(file).is_some()
}

/// Whether a file has annotations, and is no result of `aog parse`.
pub fn is_label_file(file: &Path) -> bool {
    file.is_file() && !is_result_file(file) && has_labels(file)
}

/// The labels of the data set that a picture belongs to, as a photo or as a label, or that it would join.
/// Its path must be absolute and have no links.
pub fn labels_of_picture(file: &Path) -> Option<PathBuf> {
    if !is_image(file) {
        return None;
    }
    let naming = |folder: &Path| labels_in(folder).filter(|_| reads(folder, file));
    labels_around(file)
        .or_else(|| file.ancestors().skip(1).take(FOLDERS_ABOVE).filter(|_| file.exists()).find_map(naming))
}

/// Whether a file is named as photos and labels are.
pub fn has_data_extension(file: &Path) -> bool {
    is_image(file) || kind_by_extension(file).is_some()
}

fn reads(data: &Path, file: &Path) -> bool {
    match Dataset::open(data, &ReadSettings::default()).map_err(|error| error.cause) {
        Ok(dataset) => dataset.files().any(|read| read.canonicalize().is_ok_and(|read| read == file)),
        Err(Cause::Splits(sets) | Cause::SeveralSets(sets)) => sets.iter().any(|set| reads(set, file)),
        Err(_) => false,
    }
}

fn has_photos(folder: &Path) -> bool {
    list_images(folder).iter().any(Result::is_ok)
}

//! The ids of a COCO file, which results must repeat if they are to be scored against it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use aog_vision::Detection;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::item::{Item, declared_size};
use super::keypoints::names;
use super::{FORMAT, annotation_file};
use crate::dataset::frame::{Frame, is_crosswise};
use crate::dataset::json::{self, key};
use crate::dataset::photos::{PhotoFinder, composed};
use crate::decode::read_photo;
use crate::{Cause, Error, ReadSettings};

/// A photo may lie in `images/SPLIT/` below its annotation file.
const FOLDERS_ABOVE: usize = 3;

/// Files of test photos have no annotations.
#[derive(Deserialize)]
struct Lists<'a> {
    images: Vec<Item>,
    #[serde(default)]
    categories: Vec<Item>,
    #[serde(default, borrow)]
    annotations: Option<Vec<&'a RawValue>>,
}

/// All that is read of an annotation.
#[derive(Deserialize)]
struct Use {
    category_id: Value,
}

/// The photos and categories of a COCO file. Each id is JSON text, since it may be a number or a string.
#[derive(Debug)]
#[non_exhaustive]
pub struct CocoIndex {
    /// The photos in the file's order, or why one was not found.
    pub photos: Vec<Result<CocoPhoto, Error>>,
    /// The name and the id of each category that objects may have. Of namesakes, the most used comes first.
    pub categories: Vec<(String, String)>,
    /// By a category's id, the names of its keypoints in their order.
    pub keypoints: HashMap<String, Vec<String>>,
}

/// A photo that a COCO file lists.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CocoPhoto {
    /// Where it was found.
    pub path: PathBuf,
    /// Its id, as JSON text.
    pub id: String,
    /// The width and height that the file gives it, in which its labels are.
    pub size: Option<(usize, usize)>,
}

impl CocoPhoto {
    /// Moves the boxes, masks and keypoints of objects from the `upright` photo's pixels to those of its labels: the
    /// inverse of what [`Entry::load`](crate::Entry::load) does. The photo is read if EXIF may have turned it.
    pub fn move_to_labels(&self, objects: &mut [Detection], upright: (usize, usize), settings: &ReadSettings) {
        let fits = |&(width, height): &(usize, usize)| width.saturating_mul(height) as u64 <= settings.max_pixels;
        let Some(declared) = self.size.filter(fits).filter(|&size| size != upright) else { return };
        let is_in_doubt = !objects.is_empty() && is_crosswise(declared, upright);
        let read = is_in_doubt.then(|| read_photo(&self.path, 1, settings.max_pixels).ok()).flatten();
        let frame = Frame::back(declared, upright, read.map(|(_, exif)| exif).unwrap_or_default());
        objects.iter_mut().for_each(|object| frame.carry(object));
    }
}

impl Lists<'_> {
    /// Without the root that Roboflow adds, which has no objects and often the name of a class.
    fn classes(&self) -> Vec<&Item> {
        let mut counts = HashMap::<_, usize>::new();
        for annotation in self.annotations.iter().flatten() {
            if let Ok(Use { category_id }) = serde_json::from_str(annotation.get()) {
                *counts.entry(key(&category_id, "")).or_default() += 1;
            }
        }
        let count = |item: &Item| counts.get(&key(&item.id, "")).copied().unwrap_or(0);
        let parents: HashSet<_> = self.categories.iter().filter_map(|item| item.supercategory.as_str()).collect();
        let is_root = |item: &Item| {
            item.supercategory == "none" && item.name.as_str().is_some_and(|it| it != "none" && parents.contains(it))
        };
        let mut classes: Vec<_> = self.categories.iter().filter(|item| item.id != Value::Null).collect();
        classes.retain(|item| count(item) > 0 || !is_root(item));
        classes.sort_by_cached_key(|item| Reverse(count(item)));
        classes
    }
}

impl CocoIndex {
    /// Reads the file and finds its photos, as [`Dataset::open`](crate::Dataset::open) does.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Error> {
        let file = file.as_ref();
        let text = json::read(file).map_err(|cause| Error::new(file, cause))?;
        let lists: Lists = json::parse(&text, FORMAT).map_err(|cause| Error::new(file, cause))?;
        let finder = PhotoFinder::of_file(file);
        let photo = |(index, item): (usize, &Item)| {
            let bad = |fault| Cause::BadAnnotation { place: format!("images[{index}]"), fault };
            let name = key(&item.id, "id").and_then(|_| key(&item.file_name, "file_name")).map_err(bad)?;
            Ok(CocoPhoto { path: finder.find(&name)?, id: item.id.to_string(), size: declared_size(item) })
        };
        let photos =
            lists.images.iter().enumerate().map(|it| photo(it).map_err(|cause: Cause| Error::new(file, cause)));
        let classes = lists.classes();
        let named = |item: &&Item| Some((composed(key(&item.name, "name").ok()?), item.id.to_string()));
        let points = |item: &&Item| Some((item.id.to_string(), names(item.keypoints.as_array()?)));
        Ok(Self {
            photos: photos.collect(),
            categories: classes.iter().filter_map(named).collect(),
            keypoints: classes.iter().filter_map(points).filter(|(_, names)| !names.is_empty()).collect(),
        })
    }

    /// The annotation file of the data folder that a photo or a folder lies in, or is.
    pub fn file_beside(path: impl AsRef<Path>) -> Option<PathBuf> {
        let path = std::path::absolute(path).ok()?;
        path.ancestors().filter(|folder| folder.is_dir()).take(FOLDERS_ABOVE).find_map(annotation_file)
    }
}

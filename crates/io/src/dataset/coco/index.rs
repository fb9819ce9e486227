//! The ids of a COCO file, which results must repeat if they are to be scored against it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{FORMAT, Item, annotation_file, declared_size};
use crate::dataset::json::{self, key};
use crate::dataset::photos::PhotoFinder;

use crate::{Cause, Error};

/// A photo may lie in `images/SPLIT/` below its annotation file.
const FOLDERS_ABOVE: usize = 3;

/// Files of test photos have no annotations.
#[derive(Deserialize)]
struct Lists {
    images: Vec<Item>,
    #[serde(default)]
    categories: Vec<Item>,
}

/// The photos and categories of a COCO file. Each id is JSON text, since it may be a number or a string.
#[derive(Debug)]
#[non_exhaustive]
pub struct CocoIndex {
    /// The photos in the file's order, or why one was not found.
    pub photos: Vec<Result<CocoPhoto, Error>>,
    /// The name and the id of each category.
    pub categories: Vec<(String, String)>,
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

impl CocoIndex {
    /// Reads the file and finds its photos, as [`Dataset::open`](crate::Dataset::open) does.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Error> {
        let file = file.as_ref();
        let lists: Lists =
            json::read(file).and_then(|text| json::parse(&text, FORMAT)).map_err(|cause| Error::new(file, cause))?;
        let finder = PhotoFinder::of_file(file);
        let photo = |(index, item): (usize, &Item)| {
            let bad = |fault| Cause::BadAnnotation { place: format!("images[{index}]"), fault };
            let name = key(&item.id, "id").and_then(|_| key(&item.file_name, "file_name")).map_err(bad)?;
            Ok(CocoPhoto { path: finder.find(&name)?, id: item.id.to_string(), size: declared_size(item) })
        };
        let photos =
            lists.images.iter().enumerate().map(|it| photo(it).map_err(|cause: Cause| Error::new(file, cause)));
        let identified = lists.categories.iter().filter(|item| item.id != Value::Null);
        let categories = identified.filter_map(|item| Some((key(&item.name, "name").ok()?, item.id.to_string())));
        Ok(Self { photos: photos.collect(), categories: categories.collect() })
    }

    /// The annotation file of the data folder that a photo or a folder lies in, or is.
    pub fn file_beside(path: impl AsRef<Path>) -> Option<PathBuf> {
        let path = std::path::absolute(path).ok()?;
        path.ancestors().filter(|folder| folder.is_dir()).take(FOLDERS_ABOVE).find_map(annotation_file)
    }
}

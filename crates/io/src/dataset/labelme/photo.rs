//! Which photo a LabelMe file is of.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::document::{Document, embedded_photo};
use crate::dataset::mark::Marks;
use crate::dataset::photos::{PhotoFinder, portable, shortened};
use crate::decode::read_photo;
use crate::paths::is_named;
use crate::{Cause, Results, file_checksum};

pub(super) struct Photos {
    pub(super) finder: PhotoFinder,
    max_pixels: u64,
    /// Of the parses that the files lie in, by their folders.
    results: RefCell<HashMap<PathBuf, Results>>,
}

impl Photos {
    pub(super) fn new(folder: &Path, max_pixels: u64) -> Self {
        Self { finder: PhotoFinder::of_folder(folder), max_pixels, results: RefCell::default() }
    }

    /// The file itself stands for a photo that is only embedded in it.
    pub(super) fn find(&self, document: &Document, marks: &mut Marks) -> Result<PathBuf, Cause> {
        let file = &marks.file;
        let name = document.image_path.as_str().filter(|name| !name.trim().is_empty());
        let named = name.map(|name| shortened(file.with_file_name("").join(portable(name)))).filter(|it| it.is_file());
        let Some(checksum) = document.aog_parse.checksum else {
            return match marks.is_embedded {
                // Pages of one scan, or photos since renamed, may all give the same name.
                true => Ok(named.filter(|it| it.file_stem() == file.file_stem()).unwrap_or(file.into())),
                false => self.finder.find_for(file, name, true),
            };
        };
        let page = document.aog_parse.page.max(1);
        let is_same = |photo: &PathBuf| file_checksum(photo) == Some(checksum);
        // A PDF may have gained a page.
        let looks_same = |photo: &PathBuf| {
            let pixels = [read_photo(photo, page, self.max_pixels), embedded_photo(file, self.max_pixels)];
            matches!(pixels, [Ok((one, _)), Ok((other, _))] if one == other)
        };
        let found = named.clone().filter(is_same).or_else(|| self.parsed(file, checksum));
        let found = found.or_else(|| self.finder.find_for(file, name, true).ok().filter(is_same));
        match found.or_else(|| named.clone().filter(|photo| marks.is_embedded && looks_same(photo))) {
            Some(photo) => {
                marks.page = page;
                Ok(photo)
            }
            None if marks.is_embedded => Ok(file.into()),
            None => Err(Cause::PhotoReplaced(self.finder.find_for(file, name, true)?)),
        }
    }

    /// The parse may have been moved, or run again on renamed photos.
    fn parsed(&self, file: &Path, checksum: u32) -> Option<PathBuf> {
        let folder = file.ancestors().find(|folder| is_named(folder, &["labelme"]))?.parent()?;
        self.results.borrow_mut().entry(folder.to_owned()).or_insert_with(|| Results::open(folder)).photo(checksum)
    }
}

//! LabelMe's JSON: a file for each photo, with a list of shapes and perhaps the photo itself.

mod document;
mod figure;
mod grouping;
mod showing;
mod writing;

use std::path::{Path, PathBuf};

pub(super) use self::document::embedded_photo;
use self::document::{Document, FORMAT};
use self::figure::Figure;
pub use self::showing::opens_in_labelme;
pub(super) use self::writing::is_from_parse;
pub use self::writing::{is_untouched_labelme, write_labelme};
use super::json::{self, number};
use super::labelling::Labelling;
use super::mark::{Marks, declared_size};
use super::photos::{PhotoFinder, portable, unlabelled};
use crate::{Cause, ReadSettings};

pub(super) fn read(folder: &Path, files: &[PathBuf], settings: &ReadSettings) -> Labelling {
    let mut labelling = Labelling::new("LabelMe");
    let finder = PhotoFinder::of_folder(folder);
    for file in files {
        let added = add(&mut labelling, file, &finder, settings.max_pixels);
        labelling.report(file, added);
    }

    if files.len() > 1 {
        labelling.notes.extend(unlabelled(folder, finder.count_own().saturating_sub(files.len())));
    }
    labelling.notes.extend(finder.notes());
    labelling
}

fn add(labelling: &mut Labelling, file: &Path, finder: &PhotoFinder, max_pixels: u64) -> Result<(), Cause> {
    let document: Document = json::parse(&json::read(file)?, FORMAT)?;
    let mut marks = Marks::new(file, declared_size(number(&document.image_width), number(&document.image_height)));
    marks.is_embedded = document.image_data.as_str().is_some_and(|data| !data.is_empty());
    let mut figures = Vec::new();
    for (index, shape) in document.shapes.iter().enumerate() {
        match Figure::read(shape, index, marks.size, max_pixels) {
            Ok(figure) => figures.push(figure),
            Err(fault) => labelling.report(file, marks.add(Err(fault), || format!("shapes[{index}]"))),
        }
    }
    for (place, mark) in grouping::marks(figures) {
        labelling.report(file, marks.add(mark, || place));
    }
    let name = document.image_path.as_str().filter(|name| !name.trim().is_empty());
    let photo = match marks.is_embedded {
        // Pages of one scan, or photos since renamed, may all give the same name.
        true => {
            let twin = name.map(|name| file.with_file_name("").join(portable(name)));
            Ok(twin
                .filter(|it| it.is_file() && it.with_extension("") == file.with_extension(""))
                .unwrap_or(file.into()))
        }
        false => finder.find_for(file, name, true),
    };
    labelling.photos.push((photo, marks));
    Ok(())
}

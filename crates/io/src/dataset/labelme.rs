//! LabelMe's JSON: a file for each photo, with a list of shapes and perhaps the photo itself.

mod document;
mod figure;
mod grouping;
mod review;
mod showing;
mod writing;

use std::path::{Path, PathBuf};

use self::document::Document;
pub(super) use self::document::embedded_photo;
use self::figure::Figure;
pub use self::showing::{is_plain_photo, opens_in_labelme};
pub(super) use self::writing::is_from_parse;
pub use self::writing::{Draft, as_polygons, is_untouched_labelme, write_labelme};
use super::json::number;
use super::labelling::Labelling;
use super::mark::{Marks, declared_size};
use super::photos::{PhotoFinder, portable, unlabelled};
use crate::{Cause, ReadSettings};

/// `is_alone` if no other labels are read beside these, so that a photo without a file is left out.
pub(super) fn read(folder: &Path, files: &[PathBuf], is_alone: bool, settings: &ReadSettings) -> Labelling {
    let mut labelling = Labelling::new("LabelMe");
    let finder = PhotoFinder::of_folder(folder);
    for file in files {
        let added = add(&mut labelling, file, &finder, settings.max_pixels);
        labelling.report(file, added);
    }
    if is_alone && files.len() > 1 {
        labelling.notes.extend(unlabelled(folder, finder.count_own().saturating_sub(files.len())));
    }
    labelling.notes.extend(finder.notes());
    labelling
}

fn add(labelling: &mut Labelling, file: &Path, finder: &PhotoFinder, max_pixels: u64) -> Result<(), Cause> {
    let document = Document::read(file)?;
    labelling.labels.extend(document.aog_parse.classes.iter().cloned());
    if document.is_untouched() {
        labelling.reviews.untouched += 1;
        return Ok(());
    }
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
    let is_review = document.aog_checksum.is_some();
    if is_review {
        labelling.reviews.reviewed += 1;
        review::apply(&document.aog_parse, &mut marks);
    }
    let name = document.image_path.as_str().filter(|name| !name.trim().is_empty());
    let named = name.map(|name| file.with_file_name("").join(portable(name))).filter(|it| it.is_file());
    let photo = match marks.is_embedded {
        true if document.aog_parse.page > 0 && named.is_some() => {
            marks.page = document.aog_parse.page;
            Ok(named.unwrap_or_default())
        }
        // Pages of one scan, or photos since renamed, may all give the same name.
        true => Ok(named.filter(|it| it.with_extension("") == file.with_extension("")).unwrap_or(file.into())),
        false => finder.find_for(file, name, true),
    };
    labelling.photos.push((photo, marks));
    Ok(())
}

//! LabelMe's JSON: a file for each photo, with a list of shapes and perhaps the photo itself.

mod document;
mod figure;
mod grouping;
mod photo;
mod review;
mod showing;
mod writing;

use std::path::{Path, PathBuf};

use self::document::Document;
pub(super) use self::document::embedded_photo;
use self::figure::Figure;
use self::photo::Photos;
pub use self::showing::{is_plain_photo, opens_in_labelme};
pub(super) use self::writing::is_from_parse;
pub use self::writing::{Draft, as_polygons, is_untouched_labelme, write_labelme};
use super::json::number;
use super::labelling::Labelling;
use super::mark::{Marks, declared_size};
use super::photos::unlabelled;
use crate::{Cause, Note, ReadSettings};

/// `is_alone` if no other labels are read beside these, so that a photo without a file is left out.
pub(super) fn read(folder: &Path, files: &[PathBuf], is_alone: bool, settings: &ReadSettings) -> Labelling {
    let mut labelling = Labelling::new("LabelMe");
    let photos = Photos::new(folder, settings.max_pixels);
    for file in files {
        let added = add(&mut labelling, file, &photos, settings.max_pixels);
        labelling.report(file, added);
    }
    if is_alone && files.len() > 1 {
        labelling.notes.extend(unlabelled(folder, photos.finder.count_own().saturating_sub(files.len())));
    }
    labelling.notes.extend(photos.finder.notes());
    labelling
}

fn add(labelling: &mut Labelling, file: &Path, photos: &Photos, max_pixels: u64) -> Result<(), Cause> {
    let mut document = Document::read(file)?;
    labelling.labels.extend(document.aog_parse.classes.iter().cloned());
    labelling.searched.extend(document.aog_parse.classes.iter().cloned());
    if document.is_untouched() {
        labelling.reviews.untouched += 1;
        return Ok(());
    }
    let parse = document.aog_checksum.map(|_| &document.aog_parse);
    if parse.is_some() {
        labelling.reviews.reviewed += 1;
        review::set_copies_apart(&mut document.shapes);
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
    for (place, mut mark) in grouping::marks(figures) {
        if let Some(parse) = parse {
            mark = mark.and_then(|mark| review::complete(mark, parse, &document.shapes));
        }
        labelling.report(file, marks.add(mark, || place));
    }
    if let Some(parse) = parse {
        labelling.notes.extend(review::novelties(parse, &marks).into_iter().map(|words| Note::new(file, words)));
        review::apply(parse, &mut marks);
    }
    labelling.photos.push((photos.find(&document, &mut marks), marks));
    Ok(())
}

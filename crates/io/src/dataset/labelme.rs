//! LabelMe's JSON: a file for each photo, with a list of shapes and perhaps the photo itself.

mod figure;
mod grouping;
mod writing;

use std::path::{Path, PathBuf};

use aog_vision::Image;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde::Deserialize;
use serde_json::Value;

use self::figure::Figure;
pub(super) use self::writing::is_from_parse;
pub use self::writing::{is_untouched_labelme, write_labelme};
use super::json::{self, number};
use super::labelling::Labelling;
use super::mark::{Marks, declared_size};
use super::photos::{PhotoFinder, portable, unlabelled};
use crate::decode::{ImageFile, photo_of};
use crate::turn::Turn;
use crate::{Cause, ReadSettings};

const FORMAT: &str = "a LabelMe file";
/// LabelMe's own names for what is void, and for what is cut out of earlier shapes.
const IGNORE: &str = "__ignore__";
const BACKGROUND: &str = "_background_";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    shapes: Vec<Value>,
    #[serde(default)]
    image_path: Value,
    #[serde(default)]
    image_data: Value,
    #[serde(default)]
    image_width: Value,
    #[serde(default)]
    image_height: Value,
}

pub(super) fn read(folder: &Path, files: &[PathBuf], settings: &ReadSettings) -> Labelling {
    let mut labelling = Labelling::new("LabelMe");
    let finder = PhotoFinder::of_folder(folder);
    for file in files {
        let added = add(&mut labelling, file, &finder, settings.max_pixels);
        labelling.report(file, added);
    }
    labelling.notes.extend(finder.notes());
    if files.len() > 1 {
        labelling.notes.extend(unlabelled(folder, finder.count_own().saturating_sub(files.len())));
    }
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

/// As in LabelMe, this comes before the photo's own file: it is what the shapes were drawn on.
pub(super) fn embedded_photo(file: &Path, max_pixels: u64) -> Result<(Image, Turn), Cause> {
    let document: Document = json::parse(&json::read(file)?, FORMAT)?;
    let photo = embedded(&document.image_data).and_then(|image| photo_of(&image, max_pixels));
    photo.map_err(|cause| Cause::at("imageData", cause.to_string()))
}

/// Base64 may come in lines, or as a `data:` address.
fn embedded(value: &Value) -> Result<ImageFile, Cause> {
    let text = value.as_str().unwrap_or_default().rsplit(',').next().unwrap_or_default();
    let digits: Vec<u8> = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
    ImageFile::new(STANDARD_NO_PAD.decode(digits).map_err(|_| Cause::BadImage("it is not base64".to_owned()))?)
}

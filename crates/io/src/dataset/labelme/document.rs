//! The fields of a LabelMe file, and the pictures that it embeds.

use std::collections::BTreeSet;
use std::path::Path;

use aog_vision::Image;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Cause;
use crate::dataset::json;
use crate::decode::{ImageFile, photo_of};
use crate::turn::Turn;

pub(super) const FORMAT: &str = "a LabelMe file";
/// LabelMe's own names for what is void, and for what is cut out of earlier shapes.
pub(super) const IGNORE: &str = "__ignore__";
pub(super) const BACKGROUND: &str = "_background_";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) shapes: Vec<Value>,
    #[serde(default)]
    pub(super) image_path: Value,
    #[serde(default)]
    pub(super) image_data: Value,
    #[serde(default)]
    pub(super) image_width: Value,
    #[serde(default)]
    pub(super) image_height: Value,
    #[serde(default)]
    pub(super) flags: Value,
    /// That of the shapes as a parse wrote them, by which a correction shows. LabelMe keeps keys that it does not know.
    pub(super) aog_checksum: Option<u32>,
    #[serde(default)]
    pub(super) aog_parse: Parse,
}

/// The flag that a person ticks to confirm a file as it is.
pub(super) const CHECKED: &str = "checked";

/// How the description of a find's first shape begins.
pub(super) const SCORE: &str = "score ";

/// What a parse says of itself.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Parse {
    /// Those that it looked for.
    pub(super) classes: Vec<String>,
    /// The names of their keypoints.
    pub(super) points: BTreeSet<String>,
    /// That of the photo's file, by which it is known under another name, and another photo under its own.
    pub(super) checksum: Option<u32>,
    pub(super) page: usize,
    /// The class and box of each find, by which a deleted one is known.
    pub(super) finds: Vec<(String, [f32; 4])>,
}

pub(super) fn checksum(shapes: &[Value]) -> u32 {
    let mut shapes = shapes.to_vec();
    // LabelMe adds this whenever it saves, though nothing has changed.
    for shape in shapes.iter_mut().filter_map(Value::as_object_mut) {
        shape.retain(|key, value| key != "mask" || !value.is_null());
    }
    crc32fast::hash(&serde_json::to_vec(&shapes).unwrap_or_default())
}

impl Document {
    pub(super) fn read(file: &Path) -> Result<Self, Cause> {
        json::parse(&json::read(file)?, FORMAT)
    }

    /// Whether it is a parse's, and no person has corrected or confirmed it.
    pub(super) fn is_untouched(&self) -> bool {
        self.aog_checksum == Some(checksum(&self.shapes)) && !json::flag(&self.flags[CHECKED])
    }
}

/// As in LabelMe, this comes before the photo's own file: it is what the shapes were drawn on.
pub(crate) fn embedded_photo(file: &Path, max_pixels: u64) -> Result<(Image, Turn), Cause> {
    let document = Document::read(file)?;
    let photo = embedded(&document.image_data).and_then(|image| photo_of(&image, max_pixels));
    photo.map_err(|cause| match cause {
        Cause::OutOfMemory(_) => cause,
        _ => Cause::at("imageData", cause.to_string()),
    })
}

/// Base64 may come in lines, or as a `data:` address.
pub(super) fn embedded(value: &Value) -> Result<ImageFile, Cause> {
    let text = value.as_str().unwrap_or_default().rsplit(',').next().unwrap_or_default();
    let digits: Vec<u8> = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
    ImageFile::new(STANDARD_NO_PAD.decode(digits).map_err(|_| Cause::BadImage("it is not base64".to_owned()))?)
}

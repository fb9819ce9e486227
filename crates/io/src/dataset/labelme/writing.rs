//! What was found in a photo, as a file to correct in LabelMe.

use std::path::Path;

use aog_vision::{Detection, Image, Mask, Point, Rect};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::document::{BACKGROUND, CHECKED, Document, IGNORE, Parse, SCORE, checksum};
use crate::dataset::json;
use crate::dataset::shape::fill;
use crate::encode::compact_png;
use crate::outlines::{Outline, outlines};
use crate::paths::seen_from;
use crate::region::Region;
use crate::{Error, write_atomically};

/// The version of LabelMe whose format this is.
const VERSION: &str = "5.5.0";
const CHECKSUM: &str = "aogChecksum";

/// A file for LabelMe. Start from [`new`](Self::new) and change fields.
///
/// Each object is a group: its mask or its turned box as polygons, or else its box; and its keypoints.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draft<'a> {
    /// The photo's file, which is named by a relative path.
    pub photo: &'a Path,
    /// Which page of that, from 1.
    pub page: usize,
    /// Its upright width and height.
    pub size: (usize, usize),
    /// Its pixels, if LabelMe [cannot open](crate::opens_in_labelme) the file.
    pub embedded: Option<&'a Image>,
    /// The objects.
    pub objects: &'a [Detection],
    /// Boxes of which nothing is known, each with the class that this holds for, or else an empty name.
    pub ignored: Vec<(&'a str, Rect)>,
    /// The classes that were looked for.
    pub classes: Vec<&'a str>,
    /// The [checksum](crate::file_checksum) of the photo's file, if corrections are to hold for no other.
    pub checksum: Option<u32>,
    /// Whether the objects are a model's, which count as labels only once a person corrects or confirms them.
    pub is_prediction: bool,
}

impl<'a> Draft<'a> {
    /// Of a model's finds in the first page of a photo.
    pub fn new(photo: &'a Path, size: (usize, usize), objects: &'a [Detection]) -> Self {
        Self {
            photo,
            page: 1,
            size,
            embedded: None,
            objects,
            ignored: Vec::new(),
            classes: Vec::new(),
            checksum: None,
            is_prediction: true,
        }
    }

    /// Writes it, replacing any file of that name. The file's folder must exist.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let data = self.embedded.map(compact_png).transpose().map_err(|cause| Error::new(path, cause))?;
        let objects =
            self.objects.iter().zip(1..).flat_map(|(object, group)| shapes(object, group, self.is_prediction));
        let shapes: Vec<_> = objects.chain(self.ignored.iter().map(ignored)).collect();
        let mut document = json!({
            "version": VERSION,
            "flags": {},
            "shapes": shapes,
            "imagePath": seen_from(path, self.photo).to_string_lossy(),
            "imageData": data.map(|bytes| STANDARD.encode(bytes)),
            "imageWidth": self.size.0,
            "imageHeight": self.size.1,
        });
        if self.is_prediction {
            let find = |Detection { label, bounds: Rect { x, y, width, height }, .. }: &Detection| {
                (label.clone(), [x, y, width, height].map(|length| (length * 4.0).round() / 4.0))
            };
            let skeletons = self.objects.iter().filter_map(|object| Some(object.keypoints.as_ref()?.skeleton()));
            document[CHECKSUM] = checksum(&shapes).into();
            document["aogParse"] = json!(Parse {
                classes: self.classes.iter().map(|&class| class.to_owned()).collect(),
                points: skeletons.flat_map(|skeleton| skeleton.names()).cloned().collect(),
                checksum: self.checksum,
                page: self.page,
                finds: self.objects.iter().map(find).collect(),
            });
            document["flags"][CHECKED] = false.into();
        }
        write_atomically(path, format!("{document}\n").as_bytes())
    }
}

/// Writes the objects of a photo as labels. A [`Draft`] can say more.
pub fn write_labelme(
    path: impl AsRef<Path>,
    photo: impl AsRef<Path>,
    size: (usize, usize),
    objects: &[Detection],
    embedded: Option<&Image>,
) -> Result<(), Error> {
    Draft { embedded, is_prediction: false, ..Draft::new(photo.as_ref(), size, objects) }.write(path)
}

/// Whether a file holds a model's finds just as they were written, so that replacing it loses no one's work.
pub fn is_untouched_labelme(path: &Path) -> bool {
    Document::read(path).is_ok_and(|document| document.is_untouched())
}

/// Whether a file was written with a model's finds, which may have been corrected since.
pub(crate) fn is_from_parse(path: &Path) -> bool {
    json::read(path).is_ok_and(|text| text.contains(CHECKSUM))
}

/// The pixels that a mask has once it is written as polygons and read again.
pub fn as_polygons(mask: &Mask) -> Mask {
    let size = (mask.width(), mask.height());
    let layers: Vec<_> = outlines(mask).iter().map(|it| (fill(&it.corners, size), !it.is_hole)).collect();
    Region::paint(layers.iter().map(|(region, is_on)| (region, *is_on)), size)
}

fn shape(label: &str, kind: &str, points: &[Point], group: Option<usize>) -> Value {
    let pair = |point: &Point| json!([point.x, point.y].map(|at| (f64::from(at) * 100.0).round() / 100.0));
    let points: Value = points.iter().map(pair).collect();
    json!({"label": label, "shape_type": kind, "points": points, "group_id": group, "flags": {}, "description": ""})
}

fn ignored(&(label, bounds): &(&str, Rect)) -> Value {
    let [start, _, end, _] = bounds.corners();
    let mut shape = shape(if label.is_empty() { IGNORE } else { label }, "rectangle", &[start, end], None);
    shape["flags"]["ignore"] = true.into();
    shape
}

fn shapes(object: &Detection, group: usize, is_prediction: bool) -> Vec<Value> {
    /// A box that is turned by less, in degrees from a right angle, is a rectangle, which is easier to correct.
    const UPRIGHT: f32 = 2.0;

    let shape = |label: &str, kind: &str, points: &[Point]| shape(label, kind, points, Some(group));
    let polygon = |it: Outline| shape(if it.is_hole { BACKGROUND } else { &object.label }, "polygon", &it.corners);
    let mut shapes: Vec<_> = object.mask.iter().flat_map(outlines).map(polygon).collect();
    if shapes.is_empty() {
        let [start, _, end, _] = object.bounds.corners();
        let is_turned = (object.parse.angle + UPRIGHT).rem_euclid(90.0) > 2.0 * UPRIGHT;
        shapes.push(match object.corners.as_ref().filter(|_| is_turned) {
            Some(corners) => shape(&object.label, "polygon", corners),
            None => shape(&object.label, "rectangle", &[start, end]),
        });
    }
    if is_prediction {
        shapes[0]["description"] = format!("{SCORE}{:.2}", object.score).into();
    }
    if let Some(keypoints) = &object.keypoints {
        let names = keypoints.skeleton().names();
        let bones = keypoints.skeleton().bones().iter().map(|bone| json!(bone.map(|end| &names[end])));
        shapes[0]["bones"] = bones.collect();
        for (name, point) in names.iter().zip(keypoints.points()).filter_map(|(name, it)| Some((name, (*it)?))) {
            let mut shape = shape(name, "point", &[point.position]);
            shape["flags"]["hidden"] = (!point.visible).into();
            shapes.push(shape);
        }
    }
    shapes
}

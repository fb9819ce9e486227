//! What was found in a photo, as a file to correct in LabelMe.

use std::path::Path;

use aog_vision::{Detection, Image, Point};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::document::{BACKGROUND, FORMAT};
use crate::dataset::json;
use crate::encode::compact_png;
use crate::outlines::{Outline, outlines};
use crate::paths::seen_from;
use crate::{Error, write_atomically};

/// The version of LabelMe whose format this is.
const VERSION: &str = "5.5.0";
/// The key of the shapes' checksum, by which a correction shows.
const CHECKSUM: &str = "aogChecksum";

/// Writes objects as LabelMe's shapes, replacing any file of that name. The file's folder must exist.
///
/// Each object is a group: its mask or its corners as polygons, or else its box; and its keypoints. `photo` is named in the file, with
/// its upright width and height. One that LabelMe [cannot open](crate::opens_in_labelme) must be `embedded`.
pub fn write_labelme(
    path: impl AsRef<Path>,
    photo: impl AsRef<Path>,
    (width, height): (usize, usize),
    objects: &[Detection],
    embedded: Option<&Image>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let data = embedded.map(compact_png).transpose();
    let shapes: Value = objects.iter().zip(1..).flat_map(|(object, group)| shapes(object, group)).collect();
    let document = json!({
        CHECKSUM: checksum(&shapes),
        "version": VERSION,
        "flags": {},
        "shapes": shapes,
        "imagePath": seen_from(path, photo.as_ref()).to_string_lossy(),
        "imageData": data.map_err(|cause| Error::new(path, cause))?.map(|bytes| STANDARD.encode(bytes)),
        "imageWidth": width,
        "imageHeight": height,
    });
    write_atomically(path, format!("{document}\n").as_bytes())
}

/// Whether a file's shapes are just those that [`write_labelme`] gave it, so that replacing it loses no one's work.
pub fn is_untouched_labelme(path: &Path) -> bool {
    let document = json::read(path).and_then(|text| json::parse::<Value>(&text, FORMAT));
    document.is_ok_and(|document| document[CHECKSUM] == checksum(&document["shapes"]))
}

/// Whether [`write_labelme`] wrote a file, which may have been corrected since.
pub(crate) fn is_from_parse(path: &Path) -> bool {
    json::read(path).is_ok_and(|text| text.contains(CHECKSUM))
}

fn checksum(shapes: &Value) -> u32 {
    crc32fast::hash(shapes.to_string().as_bytes())
}

fn shapes(object: &Detection, group: usize) -> Vec<Value> {
    let shape = |label: &str, kind: &str, points: &[Point]| {
        let pair = |point: &Point| json!([point.x, point.y].map(|at| (f64::from(at) * 100.0).round() / 100.0));
        let points: Value = points.iter().map(pair).collect();
        json!({"label": label, "shape_type": kind, "points": points, "group_id": group, "flags": {}, "description": ""})
    };
    let polygon = |it: Outline| shape(if it.is_hole { BACKGROUND } else { &object.label }, "polygon", &it.corners);
    let mut shapes: Vec<_> = object.mask.iter().flat_map(outlines).map(polygon).collect();
    if shapes.is_empty() {
        let [start, _, end, _] = object.bounds.corners();
        shapes.push(match &object.corners {
            Some(corners) => shape(&object.label, "polygon", corners),
            None => shape(&object.label, "rectangle", &[start, end]),
        });
    }
    shapes[0]["description"] = format!("score {:.2}", object.score).into();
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

//! The items of COCO's lists.

use aog_vision::{Keypoints, Point, Rect};
use serde::Deserialize;
use serde_json::Value;

use crate::dataset::json::{flag, number};
use crate::dataset::mark;
use crate::turn::Size;

/// The fields of all three kinds of item. Tools differ on their types, so each is judged where it is used.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Item {
    pub(super) id: Value,
    pub(super) name: Value,
    pub(super) supercategory: Value,
    pub(super) file_name: Value,
    pub(super) width: Value,
    pub(super) height: Value,
    pub(super) image_id: Value,
    pub(super) category_id: Value,
    pub(super) bbox: Value,
    pub(super) segmentation: Value,
    pub(super) iscrowd: Value,
    pub(super) ignore: Value,
    pub(super) attributes: Value,
    pub(super) keypoints: Value,
    pub(super) skeleton: Value,
    pub(super) segments_info: Option<Vec<Item>>,
}

impl Item {
    /// Whether something other than `iscrowd` has it ignored. In CVAT that can only be an attribute.
    pub(super) fn is_ignored_by_name(&self) -> bool {
        flag(&self.ignore) || ["ignore", "iscrowd"].iter().any(|&name| flag(&self.attributes[name]))
    }
}

pub(super) fn declared_size(image: &Item) -> Option<Size> {
    mark::declared_size(number(&image.width), number(&image.height))
}

/// An object's box. Tools for keypoints may leave it out, or write zeros.
pub(super) fn bounds(bbox: &Value, keypoints: Option<&Keypoints>) -> Result<Rect, &'static str> {
    let values: Vec<_> = bbox.as_array().into_iter().flatten().map(number).collect();
    match (&values[..], keypoints) {
        ([] | [Some(_), Some(_), Some(0.0), Some(0.0)], Some(keypoints)) => {
            let around = Rect::around(keypoints.points().iter().flatten().map(|point| point.position));
            (around.area() > 0.0).then_some(around).ok_or("it has no `bbox`, and its keypoints span no area")
        }
        ([], None) => Err("it has no `bbox`, no `segmentation` and no labelled keypoints"),
        (&[Some(x), Some(y), Some(width), Some(height)], _) => {
            Ok(Rect::around([Point::new(x, y), Point::new(x + width, y + height)]))
        }
        _ => Err("its `bbox` is not four finite numbers"),
    }
}

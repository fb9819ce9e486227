//! Images and their labels, gathered into one COCO file for each split.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use aog::io::{read_image, write_atomically};
use serde_json::{Value, json};

use super::files::file_name;
use super::set::Target;

/// The labels of a set with one class.
#[derive(Default)]
pub(super) struct Labels {
    /// The images and the annotations of each split.
    splits: BTreeMap<String, [Vec<Value>; 2]>,
}

impl Labels {
    /// Copies an image to a split. `objects` is given its width and height.
    pub(super) fn add(
        &mut self,
        target: &mut Target,
        split: &str,
        file: &Path,
        objects: impl FnOnce([f64; 2]) -> Vec<Value>,
    ) -> Result<()> {
        let image = read_image(file)?;
        let [images, annotations] = self.splits.entry(split.to_owned()).or_default();
        let id = images.len() + 1;
        let name = format!("images/{}", file_name(file));
        images.push(json!({"id": id, "file_name": name, "width": image.width(), "height": image.height()}));
        for mut object in objects([image.width() as f64, image.height() as f64]) {
            object["id"] = (annotations.len() + 1).into();
            object["image_id"] = id.into();
            annotations.push(object);
        }
        target.count(split);
        target.copy(file, &format!("{split}/images"))
    }

    pub(super) fn write(self, target: &Target, mut category: Value) -> Result<()> {
        category["id"] = 1.into();
        for (split, [images, annotations]) in self.splits {
            let file = json!({"images": images, "annotations": annotations, "categories": [category]});
            write_atomically(target.file(&split, "annotations.json")?, file.to_string().as_bytes())?;
        }
        Ok(())
    }
}

/// An object with the box x, y, width, height.
pub(super) fn boxed(bounds: [f64; 4]) -> Value {
    json!({"category_id": 1, "iscrowd": 0, "bbox": bounds.map(rounded), "area": rounded(bounds[2] * bounds[3])})
}

/// An object with visible keypoints, in the box around them.
pub(super) fn pointed(points: &[[f64; 2]]) -> Value {
    let extreme = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or_default())
    };
    let [left, top] = extreme(f64::min);
    let [right, bottom] = extreme(f64::max);
    let mut object = boxed([left, top, right - left, bottom - top]);
    object["keypoints"] = points.iter().flat_map(|&[x, y]| [json!(rounded(x)), json!(rounded(y)), json!(2)]).collect();
    object["num_keypoints"] = points.len().into();
    object
}

fn rounded(pixels: f64) -> f64 {
    (100.0 * pixels).round() / 100.0
}

//! Images and their labels, gathered into one COCO file for each split.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use aog::io::{read_image, run_lengths, write_atomically};
use aog::vision::Rect;
use aog::{Image, Mask};
use serde_json::{Value, json};

use super::files::{copy, file_name};
use super::set::Target;

/// The labels of a set.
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
        let objects = objects([image.width() as f64, image.height() as f64]);
        copy(file, &self.list(target, split, &file_name(file), &image, objects)?)
    }

    /// Enters an image under a name, and returns the path to which it must be written.
    pub(super) fn list(
        &mut self,
        target: &mut Target,
        split: &str,
        name: &str,
        image: &Image,
        objects: Vec<Value>,
    ) -> Result<PathBuf> {
        let [images, annotations] = self.splits.entry(split.to_owned()).or_default();
        let id = images.len() + 1;
        let path = format!("images/{name}");
        images.push(json!({"id": id, "file_name": path, "width": image.width(), "height": image.height()}));
        for mut object in objects {
            object["id"] = (annotations.len() + 1).into();
            object["image_id"] = id.into();
            annotations.push(object);
        }
        target.count(split);
        target.file(&format!("{split}/images"), name)
    }

    /// For a set with one class.
    pub(super) fn write(self, target: &Target, mut category: Value) -> Result<()> {
        category["id"] = 1.into();
        self.write_with(target, |_| vec![category.clone()])
    }

    /// For objects that are [`named`]. Each split numbers its own classes, in name order.
    pub(super) fn write_named(self, target: &Target) -> Result<()> {
        self.write_with(target, |objects| {
            let names: BTreeSet<_> = objects.iter().filter_map(|it| it["category_id"].as_str()).collect();
            let classes: Vec<_> = names.iter().zip(1..).map(|(name, id)| json!({"id": id, "name": name})).collect();
            for class in &classes {
                for object in objects.iter_mut().filter(|it| it["category_id"] == class["name"]) {
                    object["category_id"] = class["id"].clone();
                }
            }
            classes
        })
    }

    fn write_with(self, target: &Target, categories: impl Fn(&mut [Value]) -> Vec<Value>) -> Result<()> {
        for (split, [images, mut annotations]) in self.splits {
            let categories = categories(&mut annotations);
            let file = json!({"images": images, "annotations": annotations, "categories": categories});
            write_atomically(target.file(&split, "annotations.json")?, file.to_string().as_bytes())?;
        }
        Ok(())
    }
}

/// An object with the box x, y, width, height.
pub(super) fn boxed(bounds: [f64; 4]) -> Value {
    json!({"category_id": 1, "iscrowd": 0, "bbox": bounds.map(rounded), "area": rounded(bounds[2] * bounds[3])})
}

/// An object of one of several classes, whose name stands for its number until all are known.
pub(super) fn named(class: &str, bounds: Rect) -> Value {
    let mut object = within(bounds);
    object["category_id"] = class.into();
    object
}

/// An object with a mask, unless that is empty.
pub(super) fn masked(mask: &Mask) -> Option<Value> {
    let mut object = within(mask.bounds()?);
    object["area"] = mask.area().into();
    object["segmentation"] = json!({"size": [mask.height(), mask.width()], "counts": run_lengths(mask)});
    Some(object)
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

fn within(Rect { x, y, width, height }: Rect) -> Value {
    boxed([x, y, width, height].map(f64::from))
}

fn rounded(pixels: f64) -> f64 {
    (100.0 * pixels).round() / 100.0
}

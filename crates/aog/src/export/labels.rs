//! A line of `labels.jsonl`: a photo's labels as they were read, in the form of a parse.

use std::collections::BTreeMap;
use std::path::Path;

use aog_vision::Annotation;
use serde_json::{Value, json};

use super::json::{RunLengths, SHARE_DECIMALS, numbers, triple};
use super::rounded;
use crate::Example;
use crate::pages::Page;

pub(crate) fn label_line(page: &Page, example: &Example, picture: &Path) -> Value {
    let (width, height) = (example.image.width(), example.image.height());
    let item = |Annotation { label, bounds, mask, keypoints, .. }: &Annotation| {
        let mut item = json!({"label": label, "box": numbers(*bounds)});
        if let Some(keypoints) = keypoints {
            item["keypoints"] = keypoints.points().iter().map(|point| json!(point.as_ref().map(triple))).collect();
        }
        if let Some(mask) = mask.as_ref().map(|mask| mask.resized(width, height)) {
            item["area"] = mask.area().into();
            item["mask"] = json!(RunLengths::new(&mask));
        }
        item
    };
    let image = page.file.to_string_lossy();
    let picture = picture.to_string_lossy();
    let mut line = json!({"image": image, "page": page.number, "width": width, "height": height, "picture": picture});
    if let Some(scene) = &example.scene {
        let shares = scene.shares().into_iter().map(|(class, share)| (&class.name, rounded(share, SHARE_DECIMALS)));
        line["classes"] = json!(shares.collect::<BTreeMap<_, _>>());
    } else {
        line["objects"] = example.objects.iter().map(item).collect();
        line["ignored"] = example.ignored.iter().map(item).collect();
        line["counter_examples"] = example.placed_counter_examples().map(item).collect();
    }
    line
}

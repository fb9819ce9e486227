//! A COCO annotation file.

use aog_vision::Keypoint;
use serde_json::{Value, json};

use super::labelled::Labelled;
use crate::classes::Classes;
use crate::export::json::{self, LENGTH_DECIMALS, numbers};
use crate::export::rounded;

pub(super) fn document(photos: &[(String, &Labelled)], classes: &Classes) -> String {
    // Parts, such as `dog/ear`, are categories too.
    let mut classes = classes.clone();
    photos.iter().flat_map(|(_, photo)| &photo.objects).for_each(|object| classes.add(&object.label, None));
    let categories = || classes.labels.iter().zip(1usize..);
    let mut images = Vec::new();
    let mut annotations = Vec::new();
    for ((path, photo), image_id) in photos.iter().zip(1usize..) {
        images.push(json!({"id": image_id, "file_name": path, "width": photo.size.0, "height": photo.size.1}));
        let item = |category_id: usize, bounds: aog_vision::Rect, is_crowd: bool| {
            json!({"image_id": image_id, "category_id": category_id, "bbox": numbers(bounds),
                   "area": rounded(bounds.area(), LENGTH_DECIMALS), "iscrowd": u8::from(is_crowd)})
        };
        for (object, runs) in photo.objects.iter().zip(&photo.runs) {
            let id = categories().find(|(label, _)| **label == object.label).map_or(0, |(_, id)| id);
            let mut item = item(id, object.bounds, false);
            if let Some((area, runs)) = runs {
                item["area"] = (*area).into();
                item["segmentation"] = json!(runs);
            }
            if let Some(points) = object.keypoints.as_ref().map(|all| all.points()) {
                item["keypoints"] = points.iter().flat_map(triple).collect();
                item["num_keypoints"] = points.iter().flatten().count().into();
            }
            annotations.push(item);
        }
        for region in &photo.ignored {
            let own = categories().filter(|(label, _)| region.label.is_empty() || **label == region.label);
            annotations.extend(own.map(|(_, id)| item(id, region.bounds, true)));
        }
    }
    annotations.iter_mut().zip(1usize..).for_each(|(item, id)| item["id"] = id.into());
    let category = |(label, id): (&String, usize)| {
        let mut category = json!({"id": id, "name": label});
        if let Some(skeleton) = classes.skeletons.get(label) {
            category["keypoints"] = skeleton.names().into();
            category["skeleton"] = skeleton.bones().iter().map(|bone| json!(bone.map(|end| end + 1))).collect();
        }
        category
    };
    let categories: Value = categories().map(category).collect();
    // Photos first, by which the format is told; pycocotools wants an `info`.
    format!(
        "{{\"images\":{},\"info\":{{}},\"categories\":{categories},\"annotations\":{}}}\n",
        json!(images),
        json!(annotations)
    )
}

/// x, y, and 0 for unlabelled, 1 for hidden or 2 for visible.
pub(crate) fn triple(point: &Option<Keypoint>) -> [Value; 3] {
    let Some((x, y, visible)) = point.as_ref().map(json::triple) else { return [0, 0, 0].map(Value::from) };
    [x.into(), y.into(), (1 + visible).into()]
}

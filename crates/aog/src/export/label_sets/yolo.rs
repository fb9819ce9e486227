//! Ultralytics' YOLO: a line for each object in fractions of the photo's sides, and the YAML file of a set.

use aog_vision::{Keypoint, Point, Rect};
use serde_json::json;

use super::labelled::Labelled;
use crate::Detection;
use crate::classes::Classes;

/// All lines of a set have one form. Ultralytics refuses what lies outside the photo.
pub(super) fn lines(photo: &Labelled, classes: &Classes) -> String {
    let frame = Rect::new(0.0, 0.0, photo.size.0 as f32, photo.size.1 as f32);
    let pair = |at: Point| format!(" {:.6} {:.6}", at.x / frame.width, at.y / frame.height);
    let point = |point: Option<Keypoint>| match point.filter(|point| frame.holds(point.position)) {
        Some(point) => format!("{} {}", pair(point.position), 1 + u8::from(point.visible)),
        None => " 0 0 0".to_owned(),
    };
    let line = |object: &Detection| {
        let class = classes.labels.iter().position(|label| *label == object.label)?;
        let bounds = object.bounds.intersection(&frame);
        let boxed = pair(bounds.centre()) + &pair(Point::new(bounds.width, bounds.height));
        let numbers = match classes.point_count() {
            Some(count) => {
                let points = object.keypoints.as_ref().map_or(&[][..], |all| all.points());
                boxed + &(0..count).map(|at| point(points.get(at).copied().flatten())).collect::<String>()
            }
            None if classes.segments => {
                let polygon = object.mask.as_ref().map(aog_io::polygon).filter(|corners| !corners.is_empty());
                polygon.unwrap_or_else(|| bounds.corners().into()).into_iter().map(pair).collect()
            }
            None => boxed,
        };
        Some(format!("{class}{numbers}\n"))
    };
    photo.objects.iter().filter_map(line).collect()
}

/// Names are written as JSON, which is YAML too.
pub(super) fn config(classes: &Classes) -> String {
    let mut text = format!("train: images\nval: images\nnames: {}\n", json!(classes.labels));
    if let Some(count) = classes.point_count() {
        text += &format!("kpt_shape: [{count}, 3]\nkpt_names:\n");
        let named =
            classes.labels.iter().enumerate().filter_map(|(at, label)| Some((at, classes.skeletons.get(label)?)));
        text.extend(named.map(|(at, skeleton)| format!("  {at}: {}\n", json!(skeleton.names()))));
    }
    text
}

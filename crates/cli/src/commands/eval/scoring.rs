//! An evaluation's figures, in words and as JSON.

use std::collections::BTreeMap;

use aog::Evaluation;
use aog::vision::Skeleton;
use aog::vision::metrics::{BoxScores, KeypointErrors, KeypointScores, MaskScores, Yardstick};
use serde_json::{Map, Value, json};

use super::yardsticks;
use crate::arguments::Measure;
use crate::console::{Summary, counted};
use crate::output::{self, rounded};

pub(crate) const DECIMALS: i32 = 4;

/// Which figures are given. It is settled on all photos, so that any subset of them is measured alike.
pub(crate) struct Scoring<'a> {
    /// None if the data's one class has no name.
    classes: &'a [&'a str],
    with_masks: bool,
    /// For each class whose keypoints were both labelled and found.
    yardsticks: BTreeMap<&'a str, (Yardstick, &'a Skeleton)>,
}

impl<'a> Scoring<'a> {
    pub(crate) fn new(total: &'a Evaluation, classes: &'a [&'a str], segments: bool, measure: &Measure) -> Self {
        let yardstick = |(class, errors): (&'a String, &'a KeypointErrors)| {
            let skeleton: &Skeleton = errors.skeleton().filter(|_| errors.has_candidates())?;
            Some((class.as_str(), (yardsticks::choose(errors, skeleton, measure), skeleton)))
        };
        let yardsticks = total.keypoints_by_class.iter().filter_map(yardstick).collect();
        Self { classes, with_masks: segments && total.masks.images() > 0, yardsticks }
    }

    pub(crate) fn summarise(&self, total: &Evaluation) -> Summary {
        if !total.scenes.classes().is_empty() {
            return super::scenes::summarise(&total.scenes);
        }
        let (classes, mut lines, mut json, mut by_class) = (self.classes, Vec::new(), json!({}), Map::new());
        if self.with_masks {
            let remark = if classes.is_empty() { "" } else { ", whatever class each object was given" };
            lines.push(format!("{}{remark}", add_masks(&mut json, &total.masks)));
            for (class, scores) in total.masks_by_class.iter().filter(|(class, _)| classes.contains(&class.as_str())) {
                lines.push(format!("  {class}: {}", add_masks(by_class.entry(class).or_insert(json!({})), scores)));
            }
        }
        lines.push(format!("Boxes: {}", add_boxes(&mut json, &total.boxes)));
        for (class, scores) in total.boxes_by_class.iter().filter(|_| !classes.is_empty()) {
            let words = add_boxes(by_class.entry(class).or_insert(json!({})), scores);
            lines.extend((total.boxes_by_class.len() > 1).then(|| format!("  {class}: {words}")));
        }
        lines.extend(self.keypoint_lines(total, &mut json, &mut by_class));
        json["classes"] = output::by_class(by_class);
        Summary { text: lines.join("\n"), json }
    }

    fn keypoint_lines(&self, total: &Evaluation, json: &mut Value, by_class: &mut Map<String, Value>) -> Vec<String> {
        let (mut all, mut lines) = (KeypointScores::default(), Vec::new());
        for (&class, (yardstick, skeleton)) in &self.yardsticks {
            let Some(scores) = total.keypoints_by_class.get(class).map(|it| it.scores(yardstick)) else { continue };
            all.merge(&scores);
            let json = by_class.entry(class).or_insert(json!({}));
            let words = add_keypoints(json, &scores);
            lines.extend((self.yardsticks.len() > 1).then(|| format!("  {class}: {words}")));
            lines.extend(add_yardstick(json, yardstick, skeleton));
        }
        if all.objects() > 0 {
            lines.insert(0, format!("Keypoints: {}", add_keypoints(json, &all)));
        }
        lines
    }
}

/// Adds the scores to a JSON object, and returns them in words.
fn add_masks(json: &mut Value, scores: &MaskScores) -> String {
    json["images"] = scores.images().into();
    for (key, value) in [("iou", scores.iou()), ("pixel_accuracy", scores.pixel_accuracy()), ("found", scores.found())]
    {
        json[key] = rounded(value, DECIMALS).into();
    }
    let (iou, pixels, found) = (scores.iou(), 100.0 * scores.pixel_accuracy(), 100.0 * scores.found());
    format!("IoU {iou:.3}, {pixels:.1}% of pixels right, found in {found:.0}% of {}", counted(scores.images(), "image"))
}

/// Adds the scores to a JSON object, and returns them in words.
fn add_boxes(json: &mut Value, scores: &BoxScores) -> String {
    let (ap, equal_error) = (scores.average_precision(), scores.equal_error_recall());
    let (precision, recall, f1) = (scores.precision(), scores.recall(), scores.f1());
    (json["objects"], json["accepted"]) = (scores.objects().into(), scores.accepted().into());
    let keys = ["ap", "equal_error_recall", "precision", "recall", "f1"];
    for (key, value) in keys.into_iter().zip([ap, equal_error, precision, recall, f1]) {
        json[key] = rounded(value, DECIMALS).into();
    }
    format!(
        "AP {ap:.3}, equal-error recall {equal_error:.3}; {} accepted for {}: precision {precision:.3}, \
         recall {recall:.3}, F1 {f1:.3}",
        scores.accepted(),
        counted(scores.objects(), "object")
    )
}

/// Adds the scores to a JSON object, and returns them in words.
fn add_keypoints(json: &mut Value, scores: &KeypointScores) -> String {
    (json["keypoint_objects"], json["matched"]) = (scores.objects().into(), scores.matched().into());
    let mut words = Vec::new();
    for (key, name, value) in [
        ("landmark_error", "landmark error", scores.mean_error()),
        ("median_landmark_error", "median", scores.median_error()),
        ("pck", "PCK", scores.pck()),
        ("pcp", "PCP", scores.pcp()),
    ] {
        json[key] = value.map(|value| rounded(value, DECIMALS)).into();
        words.extend(value.map(|value| format!("{name} {value:.3}")));
    }
    format!("{}; {} of {} matched", words.join(", "), scores.matched(), counted(scores.objects(), "object"))
}

/// Adds what was counted to a JSON object, and returns it as lines.
fn add_yardstick(json: &mut Value, yardstick: &Yardstick, skeleton: &Skeleton) -> Vec<String> {
    let (unit, limbs) = (yardsticks::spell_unit(yardstick, skeleton), yardsticks::spell_limbs(yardstick, skeleton));
    (json["unit"], json["limbs"]) = (json!(unit), json!(limbs));
    let unit = unit.map_or("the object's size".to_owned(), |unit| format!("the distance {unit}"));
    let mut lines = vec![format!("    The error's unit is {unit}")];
    if !limbs.is_empty() {
        lines.push(format!("    PCP counts {}: {}", counted(limbs.len(), "limb"), limbs.join(", ")));
    }
    lines
}

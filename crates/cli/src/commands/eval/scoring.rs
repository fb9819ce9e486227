//! An evaluation's figures, in words and as JSON.

use std::collections::BTreeMap;

use aog::export::rounded;
use aog::vision::Skeleton;
use aog::vision::metrics::{BoxScores, KeypointErrors, KeypointProtocol, KeypointScores, MaskScores};
use aog::{CountErrors, Evaluation, counted};
use serde_json::{Map, Value, json};

use super::protocols;
use crate::arguments::Measure;
use crate::summary::{self, DECIMALS, Summary, in_order};

/// Which figures are given. It is settled on all photos, so that any subset of them is measured alike.
pub(crate) struct Scoring<'a> {
    /// None if the data's one class has no name.
    classes: &'a [&'a str],
    with_masks: bool,
    with_counts: bool,
    /// For each class whose keypoints were both labelled and found.
    protocols: BTreeMap<&'a str, (KeypointProtocol, &'a Skeleton)>,
}

impl<'a> Scoring<'a> {
    pub(crate) fn new(total: &'a Evaluation, classes: &'a [&'a str], segments: bool, measure: &Measure) -> Self {
        let protocol = |(class, errors): (&'a String, &'a KeypointErrors)| {
            let skeleton: &Skeleton = errors.skeleton().filter(|_| errors.has_candidates())?;
            Some((class.as_str(), (protocols::choose(errors, skeleton, measure), skeleton)))
        };
        let protocols = total.keypoints_by_class.iter().filter_map(protocol).collect();
        Self {
            classes,
            with_masks: segments && total.masks.images() > 0,
            with_counts: total.counts.has_several(),
            protocols,
        }
    }

    pub(crate) fn summarise(&self, total: &Evaluation) -> Summary {
        if !total.scenes.classes().is_empty() {
            return super::scenes::summarise(&total.scenes);
        }
        let classes = self.classes;
        let mut lines = Vec::new();
        let mut json = json!({});
        let mut by_class = Map::new();
        if self.with_masks {
            let remark = if classes.is_empty() { "" } else { ", whatever class each object was given" };
            lines.push(format!("{}{remark}", add_masks(&mut json, &total.masks)));
            for (class, scores) in
                in_order(total.masks_by_class.iter().filter(|(class, _)| classes.contains(&class.as_str())), |it| it.0)
            {
                lines.push(format!("  {class}: {}", add_masks(by_class.entry(class).or_insert(json!({})), scores)));
            }
        }
        lines.push(format!("Boxes: {}", add_boxes(&mut json, &total.boxes)));
        for (class, scores) in in_order(total.boxes_by_class.iter().filter(|_| !classes.is_empty()), |it| it.0) {
            let words = add_boxes(by_class.entry(class).or_insert(json!({})), scores);
            lines.extend((total.boxes_by_class.len() > 1).then(|| format!("  {class}: {words}")));
        }
        if self.with_counts {
            lines.extend(add_counts(&mut json, &total.counts).map(|words| format!("Counts: {words}")));
            for (class, errors) in in_order(total.counts_by_class.iter().filter(|_| !classes.is_empty()), |it| it.0) {
                let words = add_counts(by_class.entry(class).or_insert(json!({})), errors);
                lines.extend(
                    words.filter(|_| total.counts_by_class.len() > 1).map(|words| format!("  {class}: {words}")),
                );
            }
        }
        lines.extend(self.keypoint_lines(total, &mut json, &mut by_class));
        json["classes"] = summary::by_class(by_class);
        Summary { text: lines.join("\n"), json }
    }

    fn keypoint_lines(&self, total: &Evaluation, json: &mut Value, by_class: &mut Map<String, Value>) -> Vec<String> {
        let mut all = KeypointScores::default();
        let mut lines = Vec::new();
        for (&class, (protocol, skeleton)) in &self.protocols {
            let Some(scores) = total.keypoints_by_class.get(class).map(|it| it.scores(protocol)) else { continue };
            all.merge(&scores);
            let json = by_class.entry(class).or_insert(json!({}));
            let words = add_keypoints(json, &scores);
            lines.extend((self.protocols.len() > 1).then(|| format!("  {class}: {words}")));
            lines.extend(add_protocol(json, protocol, skeleton));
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
    let iou = scores.iou();
    let pixels = 100.0 * scores.pixel_accuracy();
    let found = 100.0 * scores.found();
    format!("IoU {iou:.3}, {pixels:.1}% of pixels right, found in {found:.0}% of {}", counted(scores.images(), "image"))
}

/// Adds the scores to a JSON object, and returns them in words.
fn add_boxes(json: &mut Value, scores: &BoxScores) -> String {
    let ap = scores.average_precision();
    let equal_error = scores.equal_error_recall();
    let precision = scores.precision();
    let recall = scores.recall();
    let f1 = scores.f1();
    json["objects"] = scores.objects().into();
    json["accepted"] = scores.accepted().into();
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
    json["keypoint_objects"] = scores.objects().into();
    json["matched"] = scores.matched().into();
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

/// Adds the error to a JSON object, and returns it in words if anything is labelled.
fn add_counts(json: &mut Value, errors: &CountErrors) -> Option<String> {
    json["count_error"] = errors.error().map(|error| rounded(error, DECIMALS)).into();
    errors.error().map(|error| format!("count error {:.1}%", 100.0 * error))
}

/// Adds what was counted to a JSON object, and returns it as lines.
fn add_protocol(json: &mut Value, protocol: &KeypointProtocol, skeleton: &Skeleton) -> Vec<String> {
    let unit = protocols::spell_unit(protocol, skeleton);
    let limbs = protocols::spell_limbs(protocol, skeleton);
    (json["unit"], json["limbs"]) = (json!(unit), json!(limbs));
    let unit = unit.map_or("the object's size".to_owned(), |unit| format!("the distance {unit}"));
    let mut lines = vec![format!("    The error's unit is {unit}")];
    if !limbs.is_empty() {
        lines.push(format!("    PCP counts {}: {}", counted(limbs.len(), "limb"), limbs.join(", ")));
    }
    lines
}

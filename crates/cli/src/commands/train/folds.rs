//! The figures of `--folds`, and their spread.

use std::collections::BTreeSet;

use aog::export::rounded;
use aog::numeric::Spread;
use aog::{Evaluation, counted};
use serde_json::{Map, Value};

use crate::arguments::Measure;
use crate::commands::eval::Scoring;
use crate::summary::{DECIMALS, Summary};

/// The key of each figure that has a spread, and its name if the text gives it.
const FIGURES: [(&str, Option<&str>); 15] = [
    ("mean_iou", Some("mean IoU")),
    ("class_mean", Some("class mean")),
    ("iou", Some("IoU")),
    ("pixel_accuracy", Some("share of pixels right")),
    ("found", None),
    ("ap", Some("AP")),
    ("equal_error_recall", None),
    ("precision", None),
    ("recall", None),
    ("f1", Some("F1")),
    ("count_error", Some("count error")),
    ("landmark_error", Some("landmark error")),
    ("median_landmark_error", None),
    ("pck", Some("PCK")),
    ("pcp", Some("PCP")),
];

pub(crate) fn summarise(evaluations: &[Evaluation], segments: bool) -> Summary {
    let count = evaluations.len();
    let total: Evaluation = evaluations.iter().sum();
    let labels: BTreeSet<_> = total.boxes_by_class.keys().map(String::as_str).collect();
    let classes: Vec<_> = labels.iter().copied().filter(|_| labels.len() > 1).collect();
    let scoring = Scoring::new(&total, &classes, segments, &Measure::default());
    let each: Vec<_> = evaluations.iter().map(|evaluation| scoring.summarise(evaluation).json).collect();
    let Summary { text, mut json } = scoring.summarise(&total);
    let (spread, words) = spread(&each);
    let images = total.images;
    json["images"] = images.into();
    json["spread"] = spread;
    json["folds"] = each.into();
    let heading = format!("In {count} folds of {}, each parsed by a model of the others:", counted(images, "image"));
    Summary { text: format!("{heading}\n{text}\nStandard deviation between folds: {words}"), json }
}

/// The sample standard deviation of each figure, as JSON and in words.
fn spread(folds: &[Value]) -> (Value, String) {
    let mut json = Map::new();
    let mut words = Vec::new();
    for (key, name) in FIGURES {
        let values: Vec<f32> = folds.iter().filter_map(|fold| Some(fold[key].as_f64()? as f32)).collect();
        if let Some(Spread { deviation, .. }) = Spread::of(values.iter().copied()).filter(|_| values.len() > 1) {
            json.insert(key.to_owned(), rounded(deviation, DECIMALS).into());
            words.extend(name.map(|name| format!("{name} {deviation:.3}")));
        }
    }
    (json.into(), words.join(", "))
}

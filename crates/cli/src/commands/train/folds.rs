//! `--folds`: cross-validation, and the spread of its figures.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use aog::{Evaluation, Example, Folds, Model, ParseSettings};
use serde_json::{Map, Value};

use crate::arguments::{Measure, Training};
use crate::commands::eval::{DECIMALS, Scoring};
use crate::console::{Summary, counted};
use crate::output::rounded;
use crate::session::Session;
use crate::stream;

/// The key of each figure that has a spread, and its name if the text gives it.
const FIGURES: [(&str, Option<&str>); 14] = [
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
    ("landmark_error", Some("landmark error")),
    ("median_landmark_error", None),
    ("pck", Some("PCK")),
    ("pcp", Some("PCP")),
];

/// Deals the folds that are asked for. It comes before training, so that a wrong number costs no time.
pub(super) fn deal<'a>(examples: &'a [Example], arguments: &Training, session: &Session) -> Result<Option<Folds<'a>>> {
    let folds = arguments.folds.map(|count| Folds::new(examples, count, session.seed)).transpose();
    folds.with_context(|| format!("{}: --folds", arguments.data.display()))
}

pub(super) fn cross_validate(
    folds: &Folds<'_>,
    train: impl Fn(&[Example], &str) -> Result<Model, aog::Error> + Sync,
    segments: bool,
    session: &Session,
) -> Result<Summary> {
    let pool = stream::pool(session.threads)?;
    let count = folds.count();
    let mut total = Evaluation::default();
    let evaluate = |fold: usize| {
        let name = format!("fold {} of {count}", fold + 1);
        let train = |others: &[Example]| train(others, &format!("{name}, "));
        pool.install(|| folds.evaluate(fold, train, &ParseSettings::default())).context(name.clone())
    };
    let evaluations = (0..count).map(evaluate).collect::<Result<Vec<_>>>()?;
    evaluations.iter().for_each(|evaluation| total.merge(evaluation));

    let labels: BTreeSet<_> = total.boxes_by_class.keys().map(String::as_str).collect();
    let classes: Vec<_> = labels.iter().copied().filter(|_| labels.len() > 1).collect();
    let scoring = Scoring::new(&total, &classes, segments, &Measure::default());
    let each: Vec<_> = evaluations.iter().map(|evaluation| scoring.summarise(evaluation).json).collect();
    let Summary { text, mut json } = scoring.summarise(&total);
    let (spread, words) = spread(&each);
    let images: usize = (0..count).map(|fold| folds.held_out(fold).count()).sum();
    json["images"] = images.into();
    json["spread"] = spread;
    json["folds"] = each.into();
    let heading = format!("In {count} folds of {}, each parsed by a model of the others:", counted(images, "image"));
    Ok(Summary { text: format!("{heading}\n{text}\nStandard deviation between folds: {words}"), json })
}

/// The sample standard deviation of each figure, as JSON and in words.
fn spread(folds: &[Value]) -> (Value, String) {
    let mut json = Map::new();
    let mut words = Vec::new();
    for (key, name) in FIGURES {
        let values: Vec<_> = folds.iter().filter_map(|fold| fold[key].as_f64()).collect();
        let count = values.len() as f64;
        if count > 1.0 {
            let mean = values.iter().sum::<f64>() / count;
            let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
            json.insert(key.to_owned(), rounded(deviation, DECIMALS).into());
            words.extend(name.map(|name| format!("{name} {deviation:.3}")));
        }
    }
    (json.into(), words.join(", "))
}

//! `aog eval`.

use std::path::Path;

use anyhow::{Result, ensure};
use aog::vision::metrics::{BoxScores, MaskScores};
use aog::{Evaluation, Model, ParseSettings};
use serde_json::{Map, Value, json};

use crate::arguments::Eval;
use crate::console::{Skip, Summary, counted};
use crate::output::rounded;
use crate::session::Session;

const DECIMALS: i32 = 4;

pub(super) fn run(arguments: &Eval, session: &Session) -> Result<Summary> {
    let (model, settings) = (super::parse::load_parser(&arguments.model)?, arguments.search.settings());
    super::parse::announce_search(&model, &settings, session);
    evaluate(&model, &arguments.data, &settings, session)
}

pub(super) fn evaluate(model: &Model, data: &Path, settings: &ParseSettings, session: &Session) -> Result<Summary> {
    let dataset = session.open_dataset(data, &[])?;
    let classes = dataset.classes();
    for class in classes.iter().filter(|class| !model.labels().contains(class)) {
        session.console.warn(format_args!("the model has no class {class:?}, only {}", model.labels().join(", ")));
    }
    let photos = session.collect("measuring", dataset.entries(), |entry| {
        let example = entry.load()?;
        let mut findings = model.parse(&example.image, settings).map_err(|error| Skip::new(&example.name, error))?;
        // Data whose one class has no name is taken to show whatever the model finds.
        if let Some(object) = example.objects.first().filter(|_| classes.is_empty()) {
            let found = findings.objects.iter_mut().chain(&mut findings.near_misses);
            found.for_each(|found| found.label.clone_from(&object.label));
        }
        Ok(Evaluation::of_example(&example, &findings))
    })?;
    ensure!(!photos.is_empty(), "{}: no photo with usable labels is left to measure on", data.display());
    let mut total = Evaluation::default();
    photos.iter().for_each(|photo| total.merge(photo));
    let mut summary = summarise(&total, &classes, model.segments() && dataset.has_masks());
    summary.json["images"] = photos.len().into();
    Ok(summary)
}

fn summarise(total: &Evaluation, classes: &[&str], with_masks: bool) -> Summary {
    let (mut lines, mut json, mut by_class) = (Vec::new(), json!({}), Map::new());
    if with_masks {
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
    json["classes"] = by_class.into();
    Summary { text: lines.join("\n"), json }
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

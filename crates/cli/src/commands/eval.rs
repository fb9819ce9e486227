//! `aog eval`.

use std::path::Path;

use anyhow::{Result, ensure};
use aog::vision::metrics::MaskScores;
use aog::{Evaluation, Model, ParseSettings};
use serde_json::{Map, Value, json};

use crate::arguments::Eval;
use crate::console::{Skip, Summary, counted};
use crate::output::rounded;
use crate::session::Session;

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
        let findings = model.parse(&example.image, settings).map_err(|error| Skip::new(&example.name, error))?;
        Ok(Evaluation::of_example(&example, &findings))
    })?;
    ensure!(!photos.is_empty(), "{}: no photo with a usable mask is left to measure on", data.display());
    let mut total = Evaluation::default();
    photos.iter().for_each(|photo| total.merge(photo));

    let (mut text, mut json, mut by_class) = (describe(&total.masks), to_json(&total.masks), Map::new());
    if !classes.is_empty() {
        text += ", whatever class each object was given";
    }
    for (class, scores) in total.masks_by_class.iter().filter(|(class, _)| classes.contains(&class.as_str())) {
        text += &format!("\n  {class}: {}", describe(scores));
        by_class.insert(class.clone(), to_json(scores));
    }
    json["classes"] = by_class.into();
    Ok(Summary { text, json })
}

fn describe(scores: &MaskScores) -> String {
    let (iou, pixels, found) = (scores.iou(), 100.0 * scores.pixel_accuracy(), 100.0 * scores.found());
    format!("IoU {iou:.3}, {pixels:.1}% of pixels right, found in {found:.0}% of {}", counted(scores.images(), "image"))
}

fn to_json(scores: &MaskScores) -> Value {
    json!({
        "images": scores.images(),
        "iou": rounded(scores.iou(), 4),
        "pixel_accuracy": rounded(scores.pixel_accuracy(), 4),
        "found": rounded(scores.found(), 4),
    })
}

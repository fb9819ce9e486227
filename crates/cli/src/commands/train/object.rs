//! `aog train object`.

use anyhow::{Result, bail};
use aog::export::rounded;
use aog::object::{ClassReport, LabelKind, TrainReport, TrainSettings};
use aog::{Model, counted};
use serde_json::{Value, json};

use crate::arguments::{Method, Training};
use crate::summary::{Summary, in_order};

pub(super) fn settings(arguments: &Training, method: &Method, seed: u64) -> Result<TrainSettings> {
    let mut settings = TrainSettings::default();
    settings.seed = seed;
    settings.examples = arguments.examples.map(usize::from);
    settings.learner = method.learner.map(Into::into);
    settings.kernel = method.kernel.into();
    if let Some(file) = &method.add_to {
        settings.add_to = match Model::load(file)? {
            Model::Object(model) => Some(model),
            other => bail!(
                "{}: --add-to needs a model from `aog train object`, and this one is of the kind `{}`",
                file.display(),
                other.kind()
            ),
        };
    }
    Ok(settings)
}

pub(super) fn summarise(report: &TrainReport) -> Summary {
    let text = in_order(&report.classes, |it| &it.label).into_iter().map(describe).collect();
    Summary { text, json: json!({"classes": report.classes.iter().map(to_json).collect::<Value>()}) }
}

fn describe(class: &ClassReport) -> String {
    let objects = counted(class.objects, "object");
    if let Some(unlabelled) = class.unlabelled {
        let more =
            if unlabelled > 0 { format!("; about {unlabelled} more seem to have no label") } else { String::new() };
        return format!("Learned {} from the {} of {objects}, as cells{more}\n", class.label, labels(class));
    }
    let parts = counted(class.parts, "part");
    let types = counted(class.types, "type");
    let mirrored = if class.mirrored > 0 { format!(" ({} mirrored)", class.mirrored) } else { String::new() };
    let looks = if class.looks > 1 { format!("{} looks, ", class.looks) } else { String::new() };
    let held_out = class.held_out_iou.map(|iou| format!("; held-out IoU {iou:.3}")).unwrap_or_default();
    format!(
        "Learned {} from the {} of {objects}{mirrored}: {looks}{parts}, {types}{held_out}\n",
        class.label,
        labels(class)
    )
}

fn labels(class: &ClassReport) -> &'static str {
    match class.learned_from {
        LabelKind::Masks => "masks",
        LabelKind::Keypoints => "keypoints",
        _ => "boxes",
    }
}

fn to_json(class: &ClassReport) -> Value {
    json!({
        "label": class.label,
        "learned_from": labels(class),
        "objects": class.objects,
        "mirrored": class.mirrored,
        "parts": class.parts,
        "types": class.types,
        "unlabelled": class.unlabelled,
        "held_out_iou": class.held_out_iou.map(|iou| rounded(iou, 4)),
    })
}

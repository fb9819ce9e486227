//! `aog train object`.

use anyhow::{Context, Result, ensure};
use aog::Example;
use aog::object::{self, ClassReport, Progress, TrainSettings};
use serde_json::{Value, json};

use super::{Trained, load_backgrounds};
use crate::arguments::{ObjectTraining, Training};
use crate::console::{Summary, counted};
use crate::output::{create_parent, rounded};
use crate::session::Session;
use crate::stream;

pub(crate) fn run(
    ObjectTraining { training: arguments, method }: &ObjectTraining,
    session: &Session,
) -> Result<Summary> {
    let Training { data, output, .. } = arguments;
    session.claim(output)?;
    let (examples, backgrounds) =
        (load_examples(arguments, session)?, load_backgrounds(arguments, object::compact_background, session)?);
    create_parent(output)?;

    let mut settings = TrainSettings::default();
    settings.seed = session.seed;
    settings.examples = arguments.examples.map(usize::from);
    (settings.learner, settings.kernel) = (method.learner.map(Into::into), method.kernel.into());
    let observer = |progress: Progress<'_>| {
        session.console.progress(&format!("{}: {}", progress.class, progress.stage), progress.done, progress.total);
    };
    let trained =
        stream::pool(session.threads)?.install(|| object::train(&examples, &backgrounds, &settings, &observer));
    let (model, report) = trained.with_context(|| data.display().to_string())?;
    let summary = Summary {
        text: report.classes.iter().map(describe).collect(),
        json: json!({"classes": report.classes.iter().map(to_json).collect::<Value>()}),
    };
    let trained =
        Trained { examples: &examples, backgrounds: &backgrounds, model: model.into(), warnings: &report.warnings };
    trained.save(summary, arguments, session)
}

fn load_examples(Training { data, classes, .. }: &Training, session: &Session) -> Result<Vec<Example>> {
    let dataset = session.open_dataset(data, classes)?;
    let examples = session.collect("reading", dataset.entries(), |entry| Ok(object::compact(entry.load()?)))?;
    let has_objects = examples.iter().any(|example| !example.objects.is_empty());
    ensure!(has_objects, "{}: no photo with usable labels is left to learn from", data.display());
    Ok(examples)
}

fn describe(class: &ClassReport) -> String {
    let (objects, parts, types) =
        (counted(class.objects, "object"), counted(class.parts, "part"), counted(class.types, "type"));
    let mirrored = if class.mirrored > 0 { format!(" ({} mirrored)", class.mirrored) } else { String::new() };
    let held_out = class.held_out_iou.map(|iou| format!("; held-out IoU {iou:.3}")).unwrap_or_default();
    format!("Learned {} from {objects}{mirrored}: {parts}, {types}{held_out}\n", class.label)
}

fn to_json(class: &ClassReport) -> Value {
    json!({
        "label": class.label,
        "objects": class.objects,
        "mirrored": class.mirrored,
        "parts": class.parts,
        "types": class.types,
        "held_out_iou": class.held_out_iou.map(|iou| rounded(iou, 4)),
    })
}

//! `aog train object`.

use anyhow::{Context, Result, ensure};
use aog::io::{list_images, read_image_with};
use aog::object::{self, ClassReport, Progress, TrainSettings};
use aog::{Example, Image, Model};
use serde_json::{Value, json};

use crate::arguments::Training;
use crate::console::{Summary, counted};
use crate::output::{create_parent, rounded};
use crate::session::Session;
use crate::stream;

pub(super) fn run(arguments: &Training, session: &Session) -> Result<Summary> {
    let Training { data, output, .. } = arguments;
    session.claim(output)?;
    let (examples, backgrounds) = (load_examples(arguments, session)?, load_backgrounds(arguments, session)?);
    create_parent(output)?;

    let mut settings = TrainSettings::default();
    settings.seed = session.seed;
    settings.examples = arguments.examples.map(usize::from);
    let observer = |progress: Progress<'_>| {
        session.console.progress(&format!("{}: {}", progress.class, progress.stage), progress.done, progress.total);
    };
    let trained =
        stream::pool(session.threads)?.install(|| object::train(&examples, &backgrounds, &settings, &observer));
    let (model, report) = trained.with_context(|| data.display().to_string())?;
    report.warnings.iter().for_each(|warning| session.console.warn(warning));
    Model::from(model).save(output)?;

    let lines: String = report.classes.iter().map(describe).collect();
    Ok(Summary {
        text: format!("{lines}Wrote {}", output.display()),
        json: json!({
            "model": output.to_string_lossy(),
            "images": examples.len(),
            "backgrounds": backgrounds.len(),
            "classes": report.classes.iter().map(to_json).collect::<Value>(),
            "warnings": report.warnings,
        }),
    })
}

pub(super) fn run_parts(arguments: &Training, session: &Session) -> Result<Summary> {
    let Training { data, output, classes, .. } = arguments;
    session.claim(output)?;
    let dataset = session.open_dataset(data, classes)?;
    let examples = session.collect("reading", dataset.entries(), |entry| Ok(entry.load()?))?;
    let backgrounds = load_backgrounds(arguments, session)?;
    create_parent(output)?;
    let mut settings = aog::parts::TrainSettings::default();
    (settings.seed, settings.examples) = (session.seed, arguments.examples.map(usize::from));
    let trained =
        stream::pool(session.threads)?.install(|| aog::parts::train(&examples, &backgrounds, &settings, &|_| {}));
    let (model, report) = trained.with_context(|| data.display().to_string())?;
    report.warnings.iter().for_each(|warning| session.console.warn(warning));
    Model::from(model).save(output)?;
    let json = json!({"model": output.to_string_lossy(), "parts": report.parts});
    Ok(Summary { text: format!("Learned {} on {} terminals", counted(report.parts, "part"), report.terminals), json })
}

fn load_examples(Training { data, classes, .. }: &Training, session: &Session) -> Result<Vec<Example>> {
    let dataset = session.open_dataset(data, classes)?;
    ensure!(
        dataset.has_masks() || dataset.entries().is_empty(),
        "{}: an object model needs masks, and only boxes were read; `aog train parts` learns from boxes",
        data.display()
    );
    let examples = session.collect("reading", dataset.entries(), |entry| Ok(object::compact(entry.load()?)))?;
    ensure!(!examples.is_empty(), "{}: no photo with a usable mask is left to learn from", data.display());
    Ok(examples)
}

fn load_backgrounds(arguments: &Training, session: &Session) -> Result<Vec<Image>> {
    let mut backgrounds = Vec::new();
    for folder in &arguments.backgrounds {
        let images = session.collect("reading backgrounds", &list_images(folder), |file| {
            Ok(object::compact_background(read_image_with(file.as_ref()?, &session.reading)?))
        })?;
        // A model trained without them would look sound, and accept too much.
        ensure!(!images.is_empty(), "{}: no background image could be read", folder.display());
        backgrounds.extend(images);
    }
    Ok(backgrounds)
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

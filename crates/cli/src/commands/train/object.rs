//! `aog train object`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use aog::Example;
use aog::graph::Graph;
use aog::io::Dataset;
use aog::object::{self, ClassReport, LabelKind, TrainSettings};
use serde_json::{Value, json};

use super::Observer;
use crate::arguments::{Method, ObjectTraining, Training};
use crate::console::{Summary, counted};
use crate::output::rounded;
use crate::session::Session;

pub(crate) fn run(
    ObjectTraining { training: arguments, method }: &ObjectTraining,
    session: &Session,
) -> Result<Summary> {
    session.guard.reads(std::iter::once(&arguments.data).chain(&method.graph))?;
    session.guard.claim_model(&arguments.output)?;
    let dataset = arguments.selection().objects(session)?;
    let settings = settings(arguments, method, &dataset, session)?;
    let (examples, backgrounds) = arguments.read(&dataset, object::compact, object::compact_image, session)?;
    let learn = |examples: &[Example], observer: Observer| {
        let (model, report) = object::train(examples, &backgrounds, &settings, observer)?;
        let text = report.classes.iter().map(describe).collect();
        let json = json!({"classes": report.classes.iter().map(to_json).collect::<Value>()});
        Ok((model.into(), Summary { text, json }, report.warnings))
    };
    arguments.run(&examples, &backgrounds, learn, session)
}

fn settings(arguments: &Training, method: &Method, dataset: &Dataset, session: &Session) -> Result<TrainSettings> {
    let mut settings = TrainSettings::default();
    settings.seed = session.seed;
    settings.examples = arguments.examples.map(usize::from);
    settings.learner = method.learner.map(Into::into);
    settings.kernel = method.kernel.into();
    settings.graph = method.graph.as_deref().map(|file| load_graph(file, &arguments.data, dataset)).transpose()?;
    Ok(settings)
}

/// The one graph serves every class that has keypoints, so it must fit each.
fn load_graph(file: &Path, data: &Path, dataset: &Dataset) -> Result<Graph> {
    let skeletons = dataset.skeletons();
    let mut graph = None;
    for (class, skeleton) in &skeletons {
        graph = Some(match aog::read_graph(file, skeleton) {
            Err(error @ aog::Error::GraphFile { .. }) if skeletons.len() > 1 => {
                bail!("for the class {class:?} (--class picks classes): {error}")
            }
            read => read?,
        });
    }
    graph.with_context(|| format!("{}: --graph joins keypoints, and none are labelled", data.display()))
}

fn describe(class: &ClassReport) -> String {
    let objects = counted(class.objects, "object");
    let parts = counted(class.parts, "part");
    let types = counted(class.types, "type");
    let mirrored = if class.mirrored > 0 { format!(" ({} mirrored)", class.mirrored) } else { String::new() };
    let held_out = class.held_out_iou.map(|iou| format!("; held-out IoU {iou:.3}")).unwrap_or_default();
    format!("Learned {} from the {} of {objects}{mirrored}: {parts}, {types}{held_out}\n", class.label, labels(class))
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
        "held_out_iou": class.held_out_iou.map(|iou| rounded(iou, 4)),
    })
}

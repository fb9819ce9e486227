//! Training: from labelled objects to a tree of typed parts, its weights and a threshold.

mod boxes;
mod clutter;
mod compact;
mod estimate;
mod joint;
mod keypoints;
mod lesson;
mod linear;
mod masks;
mod node;
mod random;
mod sample;
mod selection;
mod weights;
mod whitening;

use std::cell::Cell;

use aog_vision::{Example, Image, Pyramid};

pub use compact::{compact, compact_background};
use selection::{Labelled, Material, select};

use crate::model::Class;
use crate::{Error, ObjectModel, TrainSettings};

/// No class has more stages.
const STAGES: usize = 6;
/// Below this many pixels, an object has no shape to learn.
pub(crate) const LEAST_AREA: usize = 64;

/// How far training has come.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The class being learned.
    pub class: &'a str,
    /// What is being done, in words.
    pub stage: &'static str,
    /// Stages finished, over all classes.
    pub done: usize,
    /// Stages in all.
    pub total: usize,
}

/// What training did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TrainReport {
    /// In the order of the model's classes.
    pub classes: Vec<ClassReport>,
    /// What the user should know, such as objects that were left out.
    pub warnings: Vec<String>,
}

/// The kind of label that a class was learned from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Labels {
    /// The objects' pixels.
    Masks,
    /// Named points.
    Keypoints,
    /// Boxes alone.
    Boxes,
}

/// What was learned of one class.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClassReport {
    /// The class.
    pub label: String,
    /// What it was learned from.
    pub labels: Labels,
    /// The objects that it was learned from.
    pub objects: usize,
    /// How many of them face the other way than the model.
    pub mirrored: usize,
    /// Its parts, at all levels.
    pub parts: usize,
    /// The types of all its parts.
    pub types: usize,
    /// The mean IoU of its objects' masks when parsed by templates that have not seen them; `None` without two masks.
    /// It runs a little high, since the search is near the true size and the pixel classifier has seen the objects.
    pub held_out_iou: Option<f32>,
    /// The branches of the user's graph that no object took, and which were left out.
    pub idle_branches: Vec<String>,
    /// The share of the backgrounds and of generated clutter in which the model accepts an object.
    pub false_alarms: f32,
}

impl ClassReport {
    fn new(class: &Class, labels: Labels, objects: usize) -> Self {
        let (label, parts) = (class.label.clone(), &class.hierarchy.parts);
        let (parts, types) = (parts.len(), parts.iter().map(|part| part.types.len()).sum());
        Self {
            label,
            labels,
            objects,
            mirrored: 0,
            parts,
            types,
            held_out_iou: None,
            idle_branches: Vec::new(),
            false_alarms: 0.0,
        }
    }
}

/// Learns a model of each class: from its keypoints if it has any, else from its masks, else from its boxes.
///
/// `backgrounds`, and examples without objects, are taken to hold no object. They sharpen the threshold, which is
/// otherwise set on held-out objects and generated clutter. The work runs on the current rayon
/// pool, and the same seed gives the same model at any number of threads.
///
/// # Errors
///
/// If no object has a usable label, `settings.examples` is zero, or `settings.graph` does not fit the keypoints.
pub fn train(
    examples: &[Example],
    backgrounds: &[Image],
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(ObjectModel, TrainReport), Error> {
    if settings.examples == Some(0) {
        return Err(Error::Setting { name: "examples", requirement: "at least 1" });
    }
    let mut report = TrainReport::default();
    let pyramids: Vec<Pyramid> = examples.iter().map(|example| Pyramid::new(&example.image)).collect();
    let by_class = select(examples, &pyramids, settings, &mut report.warnings);
    if by_class.is_empty() {
        return Err(Error::NoObjects);
    }
    if settings.graph.is_some() && !by_class.values().any(|material| matches!(material, Material::Keypoints(..))) {
        return Err(Error::Blueprint("it is over keypoints, and no object has any".into()));
    }
    let unlabelled = examples.iter().filter(|example| example.objects.is_empty()).map(|example| &example.image);
    let backgrounds: Vec<&Image> = backgrounds.iter().chain(unlabelled).collect();
    let (mut classes, total) = (Vec::new(), by_class.len() * STAGES);
    for (&label, material) in &by_class {
        let done = Cell::new(classes.len() * STAGES);
        let begin = |stage| observer(Progress { class: label, stage, done: done.replace(done.get() + 1), total });
        let (class, class_report) = match material {
            Material::Masks(specimens) => masks::learn(label, specimens, &backgrounds, settings, &begin),
            Material::Keypoints(skeleton, objects) => {
                keypoints::learn((label, skeleton), objects, &backgrounds, settings, &begin)
            }
            Material::Boxes(objects) => boxes::learn(label, objects, &backgrounds, settings, &begin),
        }?;
        if class_report.false_alarms > 0.5 {
            report.warnings.push(format!(
                "`{label}` is hard to tell from clutter, and will be found in many images that lack it; \
                 label more objects, or add background images for a stricter threshold"
            ));
        }
        let idle = class_report.idle_branches.iter();
        report.warnings.extend(idle.map(|branch| format!("left out the branch `{branch}`, which no `{label}` takes")));
        classes.push(class);
        report.classes.push(class_report);
    }
    Ok((ObjectModel { classes }, report))
}

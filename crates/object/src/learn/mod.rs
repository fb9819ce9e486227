//! Training: from masks to true states, a tree of typed parts, its weights, a segmenter and a threshold.

mod alignment;
mod backpropagation;
mod calibration;
mod class;
mod clutter;
mod compact;
mod disguise;
mod estimate;
mod folds;
mod lesson;
mod linear;
mod matching;
mod node;
mod random;
mod rehearsal;
mod sample;
mod specimen;
mod structure;
mod turning;
mod types;
mod weights;
mod whitening;

use std::collections::BTreeMap;

use aog_vision::{Example, Image};
use rand::seq::SliceRandom;
use rayon::prelude::*;

pub use compact::{compact, compact_background};
use random::{Stream, generator};
use specimen::Specimen;

use crate::{Error, ObjectModel, TrainSettings};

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

/// What was learned of one class.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClassReport {
    /// The class.
    pub label: String,
    /// The objects that it was learned from.
    pub objects: usize,
    /// How many of them face the other way than the model.
    pub mirrored: usize,
    /// Its parts, at all levels.
    pub parts: usize,
    /// The types of all its parts.
    pub types: usize,
    /// The mean IoU of its objects' masks when parsed by templates that have not seen them; `None` for one object.
    /// It runs a little high, since the search is near the true size and the pixel classifier has seen the objects.
    pub held_out_iou: Option<f32>,
    /// The share of the backgrounds and of generated clutter in which the model accepts an object.
    pub false_alarms: f32,
}

/// Learns a model of each class that the examples have masks of.
///
/// `backgrounds`, and examples without objects, are taken to hold no object. They sharpen the threshold, which is
/// otherwise set on held-out objects and generated clutter. The work runs on the current rayon
/// pool, and the same seed gives the same model at any number of threads.
///
/// # Errors
///
/// If no object has a usable mask, or `settings.examples` is zero.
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
    let by_class = specimens(examples, settings, &mut report.warnings);
    if by_class.is_empty() {
        return Err(Error::NoObjects);
    }
    let unlabelled = examples.iter().filter(|example| example.objects.is_empty()).map(|example| &example.image);
    let backgrounds: Vec<&Image> = backgrounds.iter().chain(unlabelled).collect();
    let (mut classes, total) = (Vec::new(), by_class.len() * class::STAGES.len());
    for (&label, specimens) in &by_class {
        let before = classes.len() * class::STAGES.len();
        let begin = |stage: usize| {
            observer(Progress { class: label, stage: class::STAGES[stage], done: before + stage, total })
        };
        let (class, class_report) = class::learn(label, specimens, &backgrounds, settings, &begin)?;
        if class_report.false_alarms > 0.5 {
            report.warnings.push(format!(
                "`{label}` is hard to tell from clutter, and will be found in many images that lack it; \
                 label more objects, or add background images for a stricter threshold"
            ));
        }
        classes.push(class);
        report.classes.push(class_report);
    }
    Ok((ObjectModel { classes }, report))
}

/// The usable objects of each class, in random order, and no more than the settings keep.
fn specimens<'a>(
    examples: &'a [Example],
    settings: &TrainSettings,
    warnings: &mut Vec<String>,
) -> BTreeMap<&'a str, Vec<Specimen<'a>>> {
    let objects: Vec<_> = examples
        .iter()
        .enumerate()
        .flat_map(|(photo, example)| example.objects.iter().map(move |object| (photo, object)))
        .collect();
    let traced = objects.par_iter().map(|&(photo, object)| {
        let mask = object.mask.as_ref().filter(|mask| mask.area() >= LEAST_AREA)?;
        Specimen::new(&examples[photo].image, photo, mask)
    });
    let mut by_class = BTreeMap::<_, Vec<_>>::new();
    for (specimen, (photo, object)) in traced.collect::<Vec<_>>().into_iter().zip(objects) {
        match specimen {
            Some(specimen) => by_class.entry(object.label.as_str()).or_default().push(specimen),
            None => warnings.push(format!(
                "{}: left out one `{}`, whose mask is too thin or has fewer than {LEAST_AREA} pixels",
                examples[photo].name, object.label
            )),
        }
    }
    for specimens in by_class.values_mut() {
        specimens.shuffle(&mut generator(settings.seed, Stream::Selection, 0));
        specimens.truncate(settings.examples.unwrap_or(usize::MAX));
    }
    by_class
}

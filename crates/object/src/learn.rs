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
mod report;
mod sample;
mod selection;
mod weights;
mod whitening;

use std::cell::Cell;

use aog_vision::{Example, Image, Progress, Pyramid, Rect};
use rayon::prelude::*;

pub use compact::{compact, compact_image};
use compact::{compacted, compacted_image};
pub use report::{ClassReport, LabelKind, TrainReport};
use selection::{Labelled, Material, select, strangers};

use crate::model::span;
use crate::{Error, ObjectModel, TrainSettings};

/// No class has more stages.
const STAGES: usize = 6;
/// Below this many pixels, an object has no shape to learn.
pub(crate) const LEAST_AREA: usize = 64;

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
    let examples: &[_] = &examples.par_iter().map(compacted).collect::<Vec<_>>();
    let backgrounds: Vec<_> = backgrounds.par_iter().map(compacted_image).collect();
    let pyramids: Vec<Pyramid> = examples.iter().map(|example| Pyramid::new(&example.image)).collect();
    let by_class = select(examples, &pyramids, settings, &mut report.warnings);
    if by_class.is_empty() {
        return Err(Error::NoObjects);
    }
    if settings.graph.is_some() && !by_class.values().any(|material| matches!(material, Material::Keypoints(..))) {
        return Err(Error::UnusableGraph("it is over keypoints, and no object has any".into()));
    }
    let unlabelled = examples.iter().filter(|example| example.is_background()).map(|example| &example.image);
    let backgrounds: Vec<&Image> = backgrounds.iter().map(AsRef::as_ref).chain(unlabelled).collect();
    let mut classes = Vec::new();
    let total = by_class.len() * STAGES;
    for (&label, material) in &by_class {
        let done = Cell::new(classes.len() * STAGES);
        let begin = |stage| observer(Progress::new(Some(label), stage, done.replace(done.get() + 1), total));
        let (mut class, class_report) = match material {
            Material::Masks(specimens) => {
                masks::learn(label, specimens, &strangers(examples, label), &backgrounds, settings, &begin)
            }
            Material::Keypoints(skeleton, objects) => {
                keypoints::learn((label, skeleton), objects, &backgrounds, settings, &begin)
            }
            Material::Boxes(objects) => boxes::learn(label, objects, &backgrounds, settings, &begin),
        }?;
        let length =
            |(photo, bounds): (usize, Rect)| bounds.width.max(bounds.height).max(1.0) * examples[photo].shrunk_by;
        class.sizes.pixels = span(material.boxes().into_iter().map(length));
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

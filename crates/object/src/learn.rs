//! Training: from labelled objects to a tree of typed parts, its weights and a threshold.
//!
//! | Labels | Module | Size in model pixels | What a structured learner trains |
//! |---|---|---|---|
//! | Masks | [`masks`] | 80 | One weight for each term of each part |
//! | Keypoints | [`keypoints`] | 60, or 100 with limbs | Every template, spring and prior ([`joint`]) |
//! | Boxes | [`boxes`] | 80 | The same, with the parts latent |
//!
//! All start from the closed form of [`estimate`]. With a pretrained network they get [`terminals`], and joint training is
//! left out unless a learner is asked for.

mod boxes;
mod cells;
mod clutter;
mod compact;
mod compass;
mod disc;
mod estimate;
mod instance;
mod joint;
mod keypoints;
mod linear;
mod looks;
mod masks;
mod node;
mod progress;
mod random;
mod report;
mod sample;
mod selection;
mod terminals;
mod training_set;
mod usual_shape;
mod weights;
mod whitening;

use aog_detect::{CounterExamples, Mistakes};
use aog_numeric::{par_map, try_par_map};
use aog_vision::{Example, FeatureSlot, Image, ParseSettings, Progress, Pyramid, Rect};

pub use compact::{compact, compact_image};
use compact::{compacted, compacted_image};
use progress::Stages;
pub use report::{ClassReport, LabelKind, TrainReport};
use selection::{TrainingData, other_objects, select};

use crate::model::span;
use crate::{Error, ObjectModel, TrainSettings};

/// Learns a model of each class: from its keypoints if it has any, else from its masks, else from its boxes. A class
/// of many small objects is [left to `aog_cells`](aog_cells::suited_classes).
///
/// What the model still finds on counter-examples, or beside the labels of complete examples, it
/// [learns to reject](CounterExamples). `backgrounds`, and examples without objects, are taken to hold no object. They sharpen the threshold, which is
/// otherwise set on held-out objects and generated clutter. The work runs on the current rayon
/// pool, and the same seed gives the same model at any number of threads.
///
/// # Errors
///
/// If no object has a usable label, `settings.examples` is zero, `settings.graph` does not fit the keypoints, or
/// `settings.add_to` has one of the classes.
pub fn train(
    examples: &[Example],
    backgrounds: &[Image],
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(ObjectModel, TrainReport), Error> {
    if settings.examples == Some(0) {
        return Err(Error::Setting { name: "examples", requirement: "at least 1" });
    }
    let known = settings.add_to.iter().flat_map(ObjectModel::labels).collect::<Vec<_>>();
    if examples.iter().flat_map(|example| &example.objects).any(|object| known.contains(&object.label.as_str())) {
        return Err(Error::Setting { name: "add_to", requirement: "a model of other classes" });
    }
    let theirs = settings.add_to.as_ref().and_then(ObjectModel::features);
    if settings.features.as_ref().zip(theirs).is_some_and(|(own, theirs)| own.name() != theirs) {
        return Err(Error::Setting { name: "features", requirement: "those of the model that the classes join" });
    }
    let (mut model, mut report) = learn_classes(examples, backgrounds, settings, observer)?;
    model.features = settings.features.clone().filter(|_| !model.classes.is_empty()).map(FeatureSlot::new);
    if settings.features.is_some() {
        let unused = |cells: &aog_cells::CellModel| {
            format!("`{}` is learned as cells, which use no pretrained features", cells.label())
        };
        report.warnings.extend(model.cells.iter().map(unused));
    }
    let reviewed = try_par_map(examples.iter().filter(|example| Mistakes::can_show(example)), |example| {
        model.parse(&example.image, &ParseSettings::default()).map(|findings| (example, findings))
    })?;
    model.counter_examples = CounterExamples::learn(&model.labels(), examples, &reviewed);
    report.counter_examples = model.counter_examples.len();
    Ok((settings.add_to.iter().fold(model, ObjectModel::joined), report))
}

fn learn_classes(
    examples: &[Example],
    backgrounds: &[Image],
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(ObjectModel, TrainReport), Error> {
    let mut report = TrainReport::default();
    let examples: &[_] = &par_map(examples, compacted);
    let backgrounds = par_map(backgrounds, compacted_image);
    let pyramids: Vec<Pyramid> = examples.iter().map(|example| Pyramid::new(&example.image)).collect();
    let plain: Vec<&Example> = examples.iter().map(AsRef::as_ref).collect();
    let of_cells = aog_cells::suited_classes(&plain);
    let by_class = select(examples, &pyramids, &of_cells, settings, &mut report.warnings);
    let count = by_class.len() + of_cells.len();
    if count == 0 {
        return Err(Error::NoObjects);
    }
    if settings.graph.is_some()
        && !by_class.values().any(|training_data| matches!(training_data, TrainingData::Keypoints(..)))
    {
        return Err(Error::UnusableGraph("it is over keypoints, and no object has any".into()));
    }
    let backgrounds: Vec<&Image> = backgrounds.iter().map(AsRef::as_ref).collect();
    let mut cells = Vec::new();
    for (number, label) in of_cells.iter().enumerate() {
        let stages = Stages::new(observer, label, [number, count], [0, 1]);
        cells.push(cells::learn(label, &plain, &backgrounds, settings, &stages, &mut report)?);
    }
    let unlabelled = examples.iter().filter(|example| example.is_background()).map(|example| &example.image);
    let backgrounds: Vec<&Image> = backgrounds.into_iter().chain(unlabelled).collect();
    let mut classes = Vec::new();
    for (number, (&label, training_data)) in by_class.iter().enumerate() {
        report.photos.extend(training_data.boxes().into_iter().map(|(photo, _)| photo));
        let looks = looks::looks(training_data, settings);
        let mut reports = Vec::new();
        for (look, training_data) in looks.iter().enumerate() {
            let stages = Stages::new(observer, label, [cells.len() + number, count], [look, looks.len()]);
            let (mut class, look_report) = match training_data {
                TrainingData::Masks(instances) => {
                    masks::learn(label, instances, &other_objects(examples, label), &backgrounds, settings, &stages)
                }
                TrainingData::Keypoints(skeleton, objects) => {
                    keypoints::learn((label, skeleton), objects, &backgrounds, settings, &stages)
                }
                TrainingData::Boxes(objects) => boxes::learn(label, objects, &backgrounds, settings, &stages),
            }?;
            let length =
                |(photo, bounds): (usize, Rect)| bounds.width.max(bounds.height).max(1.0) * examples[photo].shrunk_by;
            class.sizes.pixels = span(training_data.boxes().into_iter().map(length));
            classes.push(class);
            reports.push(look_report);
        }
        let class_report = reports.into_iter().reduce(ClassReport::joined).ok_or(Error::NoObjects)?;
        if class_report.false_alarms > 0.5 {
            report.warnings.push(format!(
                "`{label}` is hard to tell from clutter, and will be found in many images that lack it; \
                 label more objects, or add background images for a stricter threshold"
            ));
        }
        let idle = class_report.idle_branches.iter();
        report.warnings.extend(idle.map(|branch| format!("left out the branch `{branch}`, which no `{label}` takes")));
        report.classes.push(class_report);
    }
    report.classes.sort_by(|a, b| a.label.cmp(&b.label));
    report.photos.sort_unstable();
    report.photos.dedup();
    Ok((ObjectModel::new(classes, cells)?, report))
}

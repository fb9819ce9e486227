//! Training: the pixel classifier in folds, and then the tree on its held-out evidence.

mod classifier;
pub(crate) mod compact;
mod pretrained;
mod priors;
mod random;
pub(crate) mod report;
mod training_set;
mod weights;

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

use aog_numeric::par_map;
use aog_vision::metrics::LabelScores;
use aog_vision::{Example, Image, LabelMap, Progress, Scene};
use ndarray::Axis;

use self::report::{TrainReport, warnings};
use self::training_set::TrainingSet;
use crate::error::{Error, require};
use crate::evidence::Evidence;
use crate::model::SceneModel;
use crate::model::quadtree::Quadtree;
use crate::model::snapping::Snapping;
use crate::search::ground_truth::GroundTruth;
use crate::settings::TrainSettings;

/// Learns a pixel classifier, and the tree on its cross-validated evidence, on the current rayon pool.
///
/// Examples without a labelled pixel of a [`scene`](Example::scene) are passed over. All pixels of the `backgrounds`
/// have the class called `background`.
///
/// # Errors
///
/// If a setting is out of range, no pixel is labelled, or the examples differ in their classes.
pub fn train(
    examples: &[Example],
    backgrounds: &[Image],
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(SceneModel, TrainReport), Error> {
    let are_compact = examples.iter().all(|example| compact::shrinking(&example.image).is_none());
    let examples = if are_compact { Cow::from(examples) } else { par_map(examples, compact::compacted).into() };
    let backgrounds = par_map(backgrounds, compact::compacted_image);
    let background_labels = training_set::background_labels(&examples);
    let training_set = TrainingSet::gather(&examples, (&backgrounds, &background_labels), settings)?;
    let quadtree = Quadtree::new(settings.depth, &settings.templates, training_set.classes.len())?;
    if let Some(map) = &settings.features {
        let (done, photos) = (Mutex::new(0), training_set.photos.len());
        let begin = |stage| {
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            observer(Progress::new(None, stage, *done, photos + photos.div_ceil(2)));
            *done += 1;
        };
        let (pretrained, evidence) = pretrained::learn(&training_set, map, &|| begin("measuring features"))?;
        begin("training the tree");
        let (model, report) = train_tree(quadtree, &training_set, evidence, settings)?;
        return Ok((SceneModel { pretrained: Some(Box::new(pretrained)), ..model }, report));
    }
    let done = Cell::new(0);
    let total = classifier::STAGES + 1;
    let begin = |stage| observer(Progress::new(None, stage, done.replace(done.get() + 1), total));
    let (classifier, evidence) = classifier::learn(&training_set, settings.seed, &begin)?;
    begin("training the tree");
    let (model, report) = train_tree(quadtree, &training_set, evidence, settings)?;
    Ok((SceneModel { classifier: Some(Box::new(classifier)), ..model }, report))
}

/// Learns only the tree, on one [`Evidence`] for each example. The model then needs [`SceneModel::parse_with`].
///
/// The evidence should come from a classifier that has not seen the photo, or the tree learns to trust it too much.
///
/// # Errors
///
/// As for [`train`], and if the evidence does not fit the examples.
pub fn train_on_evidence(
    examples: &[Example],
    evidence: &[Evidence],
    settings: &TrainSettings,
) -> Result<(SceneModel, TrainReport), Error> {
    require(evidence.len() == examples.len(), "evidence", "given once for each example")?;
    let background_labels = training_set::background_labels(examples);
    let training_set = TrainingSet::gather(examples, (&[], &background_labels), settings)?;
    let classes = training_set.classes.len();
    if let Some(photo) = training_set.photos.iter().find(|photo| evidence[photo.index].classes() != classes) {
        let name = examples[photo.index].name.clone();
        return Err(Error::Example { name, fault: "its evidence is for another number of classes" });
    }
    let evidence = training_set.photos.iter().map(|photo| evidence[photo.index].clone()).collect();
    train_tree(Quadtree::new(settings.depth, &settings.templates, classes)?, &training_set, evidence, settings)
}

fn train_tree(
    quadtree: Quadtree,
    training_set: &TrainingSet,
    mut evidence: Vec<Evidence>,
    settings: &TrainSettings,
) -> Result<(SceneModel, TrainReport), Error> {
    let TrainingSet { classes, photos, areas, pixels, .. } = training_set;
    let tree = weights::learn(quadtree, training_set, &evidence, settings)?;
    let photos = &photos[..training_set.examples];
    evidence.truncate(photos.len());
    let mut evidence_scores = LabelScores::default();
    for (photo, evidence) in photos.iter().zip(&evidence) {
        let [truth, found] = [photo.labels.clone(), evidence.likeliest()].map(|it| Scene::new(classes.clone(), it));
        evidence_scores.merge(&LabelScores::of_image(&truth, &found));
    }
    let class_photos = areas.map_axis(Axis(0), |areas| areas.iter().filter(|&&area| area > 0.0).count()).to_vec();
    let warnings = warnings(classes, &class_photos);
    let photos = photos.iter().map(|photo| photo.index).collect();
    let model = SceneModel {
        classes: classes.clone(),
        pixels: *pixels,
        classifier: None,
        pretrained: None,
        tree,
        snapping: Snapping::default(),
    };
    Ok((model, TrainReport { photos, evidence, evidence_scores, class_photos, warnings }))
}

/// The best that each level of the tree can do for known labels, from the root down. These are the training targets.
///
/// # Errors
///
/// If the depth or the templates are out of range.
pub fn approximate(labels: &LabelMap, settings: &TrainSettings) -> Result<Vec<LabelMap>, Error> {
    let quadtree = Quadtree::new(settings.depth, &settings.templates, labels.areas().len().max(1))?;
    Ok(quadtree.paint(&GroundTruth::new(&quadtree, labels, |_| 1.0).parse(&quadtree)))
}

//! Held-out parses of the training objects, plain and augmented.

use aog_detect::Range;
use aog_numeric::try_par_map;
use aog_vision::{FeatureMap, Point, Pyramid, Rect};
use ndarray::Array2;

use super::alignment::Aligned;
use super::augmentation::augment;
use super::folds::FoldModels;
use crate::Error;
use crate::features::Sight;
use crate::learn::instance::Instance;
use crate::learn::random::{Stream, generator};
use crate::learn::terminals::LearnedTerminals;
use crate::model::Output;
use crate::model::{Class, Observation};
use crate::search::ObjectDetector;
use crate::search::{ANGLE_STEP, Canvas, Hypothesis, ensemble};

/// How an object was shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Augmentation {
    Plain,
    Photometric,
    Occluded,
}

/// What a model that has not seen an object makes of it.
pub(super) struct HeldOutParse {
    /// Objects that are held out together have the same.
    pub(super) group: usize,
    pub(super) augmentation: Augmentation,
    pub(super) observation: Observation,
    pub(super) evidence: f32,
    /// Its points, in model pixels.
    pub(super) outline: Vec<Point>,
    pub(super) canvas: Canvas,
    /// The true mask on the canvas.
    pub(super) truth: Array2<f32>,
}

/// Parses each object as it is, and then augmented. Misses are left out. Without folds, the class has seen it.
pub(super) fn parse_held_out(
    objects: &[Aligned],
    folds: Option<&FoldModels>,
    class: &Class,
    seed: u64,
) -> Result<Vec<HeldOutParse>, Error> {
    /// Held-out parses of augmented copies: in all, and of one object.
    const AUGMENTED_COPIES: usize = 130;
    const MOST_AUGMENTED_COPIES: usize = 8;

    let count = objects.len() + AUGMENTED_COPIES.min(MOST_AUGMENTED_COPIES * objects.len());
    let models = folds.map_or_else(|| vec![class.clone()], |folds| folds.classes(class));
    let parse_copy = |index: usize| {
        let instance = &objects[index % objects.len()].instance;
        let group = folds.map_or(0, |it| it.groups[index % objects.len()]);
        let model = &models[folds.map_or(0, |it| it.folds.fold(index % objects.len()))];
        if index < objects.len() {
            return parse_instance(instance, instance.pose.angle, (model, None), group, Augmentation::Plain);
        }
        let (image, mask, is_covered) = augment(instance, &mut generator(seed, Stream::Augmentation, index));
        let augmentation = if is_covered { Augmentation::Occluded } else { Augmentation::Photometric };
        Instance::new(&image, instance.photo, &mask)
            .map_or(Ok(None), |one| parse_instance(&one, instance.pose.angle, (model, None), group, augmentation))
    };
    Ok(try_par_map(0..count, parse_copy)?.into_iter().flatten().collect())
}

/// The same with terminals, in the close-ups that they were learned from. A network bears other light and covers by
/// itself, so there are no augmented copies.
pub(super) fn parse_close_ups(
    objects: &[Aligned],
    folds: &FoldModels,
    class: &Class,
    (map, learned): (&dyn FeatureMap, &LearnedTerminals),
) -> Result<Vec<HeldOutParse>, Error> {
    let mut models = folds.classes(class);
    models.iter_mut().zip(&learned.of_folds).for_each(|(model, own)| model.terminals = Some(own.clone()));
    let seen = learned.close_ups.iter().enumerate().filter_map(|(index, view)| Some((index, view.clone()?)));
    let parses = try_par_map(seen, |(index, view)| {
        let (instance, sight) = (&objects[index].instance, Sight::of_view(map, view));
        let model = (&models[folds.folds.fold(index)], Some(&sight));
        parse_instance(instance, instance.pose.angle, model, folds.groups[index], Augmentation::Plain)
    });
    Ok(parses?.into_iter().flatten().collect())
}

fn parse_instance(
    instance: &Instance,
    angle: f32,
    (class, sight): (&Class, Option<&Sight>),
    group: usize,
    augmentation: Augmentation,
) -> Result<Option<HeldOutParse>, Error> {
    /// Sizes within this factor of the true one are searched.
    const SIZE_DOUBT: f32 = 1.4;
    /// A parse whose box overlaps the true one less than this has found something else.
    const LEAST_OVERLAP: f32 = 0.4;

    let pyramid = Pyramid::new(instance.image);
    let scale = instance.pose.scale;
    let range = Range {
        scales: (scale / SIZE_DOUBT, scale * SIZE_DOUBT),
        headings: vec![(angle / ANGLE_STEP).round() * ANGLE_STEP],
        turn: if class.sizes.turn > 0.0 { ANGLE_STEP } else { 0.0 },
        angle_step: ANGLE_STEP,
        mirror: true,
        area: Some(Rect::around([instance.bounds().centre()]).grown(scale * class.sizes.length / 8.0)),
    };
    let mut detector = ObjectDetector::new(std::slice::from_ref(class), &pyramid, false).with(sight);
    let found = detector.best_within(&range, 2)?;
    let searcher = detector.searcher(0);
    let is_it = |found: &Hypothesis| found.placement.bounds.iou(&instance.bounds()) > LEAST_OVERLAP;
    let Some(candidate) = found.into_iter().find(is_it) else { return Ok(None) };
    let members = ensemble(&searcher, &candidate)?;
    let Output::Mask(_, segmenter) = &class.output else { return Ok(None) };
    let canvas = Canvas::for_mask(&searcher, &members, segmenter.zoom);
    let truth = instance.coverage(&canvas.crop.frame(), canvas.size().1, canvas.size().0);
    Ok(candidate.region.map(|region| HeldOutParse {
        group,
        augmentation,
        observation: region.observation,
        evidence: candidate.evidence,
        outline: members[0].outline(&class.hierarchy),
        canvas,
        truth,
    }))
}

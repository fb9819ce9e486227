//! Sorts the labelled objects into classes, and settles which kind of label each class is learned from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use aog_numeric::par_map;
use aog_vision::{Annotation, Example, Image, Pyramid, Rect, Skeleton};
use rand::seq::SliceRandom;

use super::instance::Instance;
use super::random::{Stream, generator};
use crate::TrainSettings;
use crate::error::LEAST_AREA;

/// A keypoint this many box lengths from the middle of its box is a slip of the hand.
const FARTHEST: f32 = 2.0;

/// A box of fewer pixels across holds no shape, and would get a branch of its own.
const LEAST_SIDE: f32 = 3.0;

/// An object in its photo.
#[derive(Clone, Copy)]
pub(super) struct Labelled<'a> {
    pub(super) pyramid: &'a Pyramid<'a>,
    /// Which example it comes from.
    pub(super) photo: usize,
    pub(super) annotation: &'a Annotation,
}

/// An object of another class.
#[derive(Clone, Copy)]
pub(super) struct OtherObject<'a> {
    pub(super) image: &'a Image,
    pub(super) bounds: Rect,
}

/// The objects of other classes, and the counter-examples, that lie clear of every object of this one.
pub(super) fn other_objects<'a>(examples: &'a [Cow<'a, Example>], label: &str) -> Vec<OtherObject<'a>> {
    let of_example = |example: &'a Cow<Example>| {
        let is_clear =
            |bounds: &Rect| example.objects.iter().all(|it| it.label != label || it.bounds.iou(bounds) == 0.0);
        let denied = example.counter_examples.iter().filter(|it| it.label.is_empty() || it.label == label);
        let whole =
            example.objects.iter().chain(denied).filter(|it| !it.is_part() && it.bounds.area() >= LEAST_AREA as f32);
        let clear: Vec<Rect> = whole.map(|it| it.bounds).filter(is_clear).collect();
        clear.into_iter().map(|bounds| OtherObject { image: &example.image, bounds })
    };
    examples.iter().flat_map(of_example).collect()
}

/// The usable objects of a class: at least one.
#[derive(Clone)]
pub(super) enum TrainingData<'a> {
    Masks(Vec<Instance<'a>>),
    Keypoints(&'a Arc<Skeleton>, Vec<Labelled<'a>>),
    Boxes(Vec<Labelled<'a>>),
}

impl TrainingData<'_> {
    /// Each object's example and box.
    pub(super) fn boxes(&self) -> Vec<(usize, Rect)> {
        match self {
            Self::Masks(instances) => instances.iter().map(|one| (one.photo, one.bounds())).collect(),
            Self::Keypoints(_, objects) | Self::Boxes(objects) => {
                objects.iter().map(|one| (one.photo, one.annotation.bounds)).collect()
            }
        }
    }
}

/// The classes that have usable objects. Keypoints are preferred to masks, and masks to boxes.
pub(super) fn select<'a>(
    examples: &'a [Cow<'a, Example>],
    pyramids: &'a [Pyramid<'a>],
    left_out: &[&str],
    settings: &TrainSettings,
    warnings: &mut Vec<String>,
) -> BTreeMap<&'a str, TrainingData<'a>> {
    let mut by_class = BTreeMap::<&str, Vec<Labelled>>::new();
    for (photo, (example, pyramid)) in examples.iter().zip(pyramids).enumerate() {
        // A mask's label may hold a slash by chance, but such a box marks a part of an object.
        for annotation in example.objects.iter().filter(|object| object.mask.is_some() || !object.is_part()) {
            by_class.entry(&annotation.label).or_default().push(Labelled { pyramid, photo, annotation });
        }
    }
    by_class.retain(|label, _| !left_out.contains(label));
    let mut selector = Selector { examples, settings, warnings };
    by_class.into_iter().filter_map(|(label, objects)| Some((label, selector.training_data(&objects)?))).collect()
}

struct Selector<'a> {
    examples: &'a [Cow<'a, Example>],
    settings: &'a TrainSettings,
    warnings: &'a mut Vec<String>,
}

impl Selector<'_> {
    fn training_data<'a>(&mut self, objects: &[Labelled<'a>]) -> Option<TrainingData<'a>> {
        let labelled = |object: &Labelled<'a>| {
            object.annotation.keypoints.as_ref().filter(|keypoints| keypoints.points().iter().any(Option::is_some))
        };
        let is_large = |object: &Labelled| {
            let bounds = object.annotation.bounds;
            is_usable(object, LEAST_AREA as f32) && bounds.width.min(bounds.height) >= LEAST_SIDE
        };
        if let Some(skeleton) = objects.iter().find_map(labelled).map(|keypoints| keypoints.skeleton()) {
            let usable = |object: &Labelled<'a>| {
                let is_alike = labelled(object).is_some_and(|keypoints| keypoints.skeleton() == skeleton);
                (is_alike && is_usable(object, 0.0)).then_some(*object)
            };
            let fault = "which lies outside its photo, has no keypoints like the others, or has one far from its box";
            return self.keep(objects, usable, fault).map(|kept| TrainingData::Keypoints(skeleton, kept));
        }
        let (outlined, boxed): (Vec<_>, Vec<Labelled>) = objects.iter().partition(|it| it.annotation.mask.is_some());
        if let Some(first) = outlined.first() {
            if let Some(other) = boxed.first() {
                let label = &first.annotation.label;
                let name = &self.examples[other.photo].name;
                self.warnings.push(format!(
                    "`{label}` is learned from masks, so {} with only a box are left out; the first is in {name}",
                    boxed.len()
                ));
            }
            let traced = |object: &Labelled<'a>| {
                let mask = object.annotation.mask.as_ref().filter(|mask| mask.area() >= LEAST_AREA)?;
                Instance::new(object.pyramid.image(), object.photo, mask)
            };
            let fault = format!("whose mask is too thin or scattered, or has fewer than {LEAST_AREA} pixels");
            return self.keep(&outlined, traced, &fault).map(TrainingData::Masks);
        }
        let fault = format!("whose box is only a line, or has fewer than {LEAST_AREA} pixels in its photo");
        self.keep(objects, |object| is_large(object).then_some(*object), &fault).map(TrainingData::Boxes)
    }

    /// The usable objects in random order, and no more than the settings keep. It warns of the others.
    fn keep<'a, T: Send>(
        &mut self,
        objects: &[Labelled<'a>],
        usable: impl Fn(&Labelled<'a>) -> Option<T> + Sync,
        fault: &str,
    ) -> Option<Vec<T>> {
        let mut kept = Vec::new();
        for (outcome, object) in par_map(objects, usable).into_iter().zip(objects) {
            let name = &self.examples[object.photo].name;
            let label = &object.annotation.label;
            match outcome {
                Some(outcome) => kept.push(outcome),
                None => self.warnings.push(format!("{name}: left out one `{label}`, {fault}")),
            }
        }
        kept.shuffle(&mut generator(self.settings.seed, Stream::Selection, 0));
        kept.truncate(self.settings.examples.unwrap_or(usize::MAX));
        (!kept.is_empty()).then_some(kept)
    }
}

/// Whether the object's box has `area` pixels in its photo, and more than none, and no keypoint is far from the box.
fn is_usable(Labelled { pyramid, annotation, .. }: &Labelled, area: f32) -> bool {
    let bounds = annotation.bounds;
    let mut points = annotation.keypoints.iter().flat_map(|all| all.points().iter().flatten());
    let is_near =
        points.all(|point| (point.position - bounds.centre()).length() <= FARTHEST * bounds.width.max(bounds.height));
    is_near && bounds.intersection(&pyramid.image().bounds()).area() >= area.max(f32::MIN_POSITIVE)
}

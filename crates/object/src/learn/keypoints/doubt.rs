//! Learns how far to trust each keypoint, by cross-validation: each object is searched for with templates, regressors and
//! a shape that have not seen it.
//!
//! The templates of a fold are in closed form, as for the threshold, since training them would double the time.

use aog_detect::Range;
use aog_numeric::{KFold, mean, median, try_par_map};
use aog_vision::{FeatureMap, Point, Rect};

use super::alignment::ordered;
use super::bent_copies::BentCopy;
use super::error_model::{ErrorPrior, Miss, fit_errors};
use super::patches::Patches;
use super::shape_regression::{Cascade, FOLDS};
use crate::Error;
use crate::features::Sight;
use crate::learn::joint::{Positive, Visibility, WeightedHierarchy};
use crate::learn::selection::Labelled;
use crate::learn::terminals::LearnedTerminals;
use crate::learn::usual_shape::{aligned, usual_shape};
use crate::model::{Class, Doubt, Landmarks, Output, UsualShape};
use crate::search::{ANGLE_STEP, ObjectDetector};

/// The variance with which a keypoint is found, in square model pixels.
const NOISE: f64 = 0.1;

/// The fold of each of so many positives: the objects, their `copies`, and perhaps the mirror images of both.
///
/// Photos that follow each other are often of one individual, and so are held out together. In too few photos, each
/// object stands for itself.
pub(super) fn folds(objects: &[Labelled], copies: &[BentCopy], positives: usize) -> KFold {
    let sources = (0..objects.len()).chain(copies.iter().map(|copy| copy.object)).cycle().take(positives);
    let by_photo = KFold::blocked(&sources.clone().map(|object| objects[object].photo).collect::<Vec<_>>(), FOLDS);
    if by_photo.count() == FOLDS { by_photo } else { KFold::blocked(&sources.collect::<Vec<_>>(), FOLDS) }
}

/// The positives of a class in folds. The labelled objects come first, and then their copies.
pub(super) struct CrossValidation<'a> {
    pub(super) positives: &'a [Positive<'a>],
    pub(super) objects: usize,
    pub(super) folds: &'a KFold,
    pub(super) terminals: Option<(&'a dyn FeatureMap, &'a LearnedTerminals)>,
}

/// What a fold's model makes of an object that it has not seen.
struct HeldOut {
    misses: Vec<Miss>,
    /// From the usual shape.
    distance: f32,
}

impl CrossValidation<'_> {
    /// `fold_model` gives the parts and the stages that have not seen a fold.
    pub(super) fn doubt(
        &self,
        (class, landmarks): (&Class, &Landmarks),
        fold_model: impl Fn(usize) -> Result<(WeightedHierarchy, Cascade), Error>,
        prior: &ErrorPrior,
    ) -> Result<Doubt, Error> {
        /// More would only cost time.
        const MOST_HELD_OUT: usize = 64;

        let shape = |one: &Positive| aligned(&landmarks.mean, &one.in_image(), one.pose.mirrored);
        let shapes: Vec<Vec<Point>> = self.positives.iter().map(shape).collect();
        let tried = self.objects.min(MOST_HELD_OUT);
        let mut held_out = Vec::new();
        for fold in (0..self.folds.count()).filter(|_| self.folds.count() == FOLDS) {
            let (WeightedHierarchy { hierarchy, weights }, Cascade { mean, stages }) = fold_model(fold)?;
            let kept = (0..shapes.len()).filter(|&positive| self.folds.trains_on(positive, fold));
            let shape = usual_shape(&kept.map(|positive| shapes[positive].clone()).collect::<Vec<_>>(), NOISE)?;
            let landmarks = Landmarks { mean, stages, ..landmarks.clone() };
            let terminals = self.terminals.map(|(_, learned)| learned.of_folds[fold].clone());
            let output = Output::Keypoints(landmarks.clone());
            let class = Class { hierarchy, weights, output, terminals, ..class.clone() };
            let objects = (0..tried).map(|at| at * self.objects / tried).filter(|&at| self.folds.fold(at) == fold);
            let found = try_par_map(objects, |object| {
                let sight = self.terminals.map(|(map, it)| Some(Sight::of_view(map, it.close_ups[object].clone()?)));
                match sight {
                    Some(None) => Ok(None),
                    sight => search(&self.positives[object], (&class, sight.flatten().as_ref()), &landmarks, &shape),
                }
            })?;
            held_out.extend(found.into_iter().flatten());
        }
        let usual_distance = (!held_out.is_empty()).then(|| median(held_out.iter().map(|one| one.distance)));
        let misses: Vec<Miss> = held_out.into_iter().flat_map(|one| one.misses).collect();
        let points = 0..landmarks.mean.len();
        let kind = |point: usize| if landmarks.symmetric { point.min(landmarks.twins[point]) } else { point };
        let seen = Patches::new(&self.positives[..self.objects], landmarks);
        let patches: Vec<_> = points.clone().map(|point| seen.usual(point)).collect();
        Ok(Doubt {
            shape: UsualShape { usual_distance, ..usual_shape(&shapes, NOISE)? },
            errors: fit_errors(&misses, &points.map(kind).collect::<Vec<_>>(), prior),
            blank: seen.blank(&patches),
            patches,
        })
    }
}

/// `None` if it finds something else.
fn search(
    object: &Positive,
    (class, sight): (&Class, Option<&Sight>),
    landmarks: &Landmarks,
    shape: &UsualShape,
) -> Result<Option<HeldOut>, Error> {
    /// Sizes within this factor of the true one are searched, since many misses come from a wrong size.
    const SIZE_DOUBT: f32 = 1.6;
    /// A parse whose points are off by this share of the object's length, on average, is not of it.
    const ELSEWHERE: f32 = 0.4;

    let scale = object.pose.scale;
    let range = Range {
        scales: (scale / SIZE_DOUBT, scale * SIZE_DOUBT),
        headings: vec![(object.pose.angle / ANGLE_STEP).round() * ANGLE_STEP],
        turn: 0.0,
        angle_step: ANGLE_STEP,
        mirror: !landmarks.symmetric || object.pose.mirrored,
        area: Some(Rect::around([object.bounds.centre()]).grown(scale * class.sizes.length / 8.0)),
    };
    let mut detector = ObjectDetector::new(std::slice::from_ref(class), object.pyramid, false).with(sight);
    let Some(found) = detector.best_within(&range, 1)?.into_iter().next() else { return Ok(None) };
    let searcher = detector.searcher(0);
    let pose = found.placement.pose;
    let estimate = landmarks.estimate(&searcher, &found)?;
    let labels: Vec<_> = object.in_image().into_iter().zip(object.visibilities.iter().copied()).collect();
    let labels = ordered(&labels, &landmarks.twins, pose.mirrored != object.pose.mirrored);
    let miss = |(point, cues): (usize, _)| {
        let (truth, visibility) = labels[point];
        let error = (estimate.points[point] - truth).length() / pose.scale;
        (visibility != Visibility::Unlabelled).then_some(Miss { point, cues, error })
    };
    let cues = landmarks.error_cues(&searcher, &found.placement, &estimate, shape);
    let misses: Vec<Miss> = cues.into_iter().enumerate().filter_map(miss).collect();
    let is_it = mean(misses.iter().map(|miss| miss.error)) * pose.scale < ELSEWHERE * class.sizes.length * scale;
    let is_sound = misses.iter().flat_map(|miss| miss.cues).all(f32::is_finite);
    Ok((is_it && is_sound).then(|| HeldOut { misses, distance: shape.distance(&estimate.points, pose.mirrored) }))
}

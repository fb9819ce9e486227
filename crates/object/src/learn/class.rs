//! The stages of learning one class.

use aog_vision::{Image, Point, Pose, Pyramid};
use rand::RngExt;
use rayon::prelude::*;

use super::ClassReport;
use super::alignment::{Aligned, align};
use super::calibration::{calibrate, false_alarm_rate, rival_evidence};
use super::clutter::dead_leaves;
use super::estimate::Evidence;
use super::folds::Folds;
use super::lesson::Lesson;
use super::node::Node;
use super::random::{Stream, generator};
use super::rehearsal::{Rehearsal, rehearse, train_segmenter};
use super::sample::{Sample, frame, jittered};
use super::specimen::Specimen;
use super::structure::structure;
use super::turning::straighten;
use super::types::assign_types;
use super::weights::train_weights;
use super::whitening::{Source, Whitening};
use crate::features::Centre;
use crate::model::{Class, Finish, Form, Sizes, starting_weights};
use crate::segment::Segmenter;
use crate::{Error, Learner, TrainSettings};

pub(super) const STAGES: [&str; 6] = [
    "matching outlines",
    "measuring features",
    "learning parts",
    "training weights",
    "learning to segment",
    "setting the threshold",
];

/// Few objects are seen from more poses each, up to about this many samples in all.
const SAMPLES: usize = 300;
const MOST_POSES: usize = 30;
/// Restaged samples weigh as much as this many real objects.
const RESTAGED: f32 = 4.0;
/// Views of photos, and of generated clutter, that the statistics of ordinary photos come from.
const VIEWS: usize = 60;
const CLUTTER_VIEWS: usize = 10;
/// Objects that are parsed held out. More would only cost time and memory.
const MOST_HELD_OUT: usize = 100;

/// Learns a class from at least one specimen, and calls `begin` with the number of each stage.
pub(super) fn learn(
    label: &str,
    specimens: &[Specimen],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    begin: &dyn Fn(usize),
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    begin(0);
    let straightened = straighten(specimens);
    let (specimens, turn) = straightened.as_ref().map_or((specimens, 0.0), |(specimens, turn)| (specimens, *turn));
    let (objects, sizes) = (align(specimens), sizes(specimens, turn));
    let nodes = structure(&objects);

    begin(1);
    let whitening = whitening(specimens, backgrounds, seed)?;
    let samples = samples(&objects, &nodes, &whitening.centre, seed);

    begin(2);
    let types: Vec<_> =
        (0..nodes.len()).into_par_iter().map(|part| assign_types(&nodes, part, &samples, seed)).collect();
    let sample_weight = objects.len() as f32 / samples.len() as f32;
    let evidence = Evidence {
        label,
        form: Form::Outline,
        nodes: &nodes,
        samples: &samples,
        sample_weight,
        types: &types,
        whitening: &whitening,
    };
    let (hierarchy, folds) = (evidence.estimate(|_| true)?, Folds::new(&evidence, &objects)?);
    drop(samples);

    begin(3);
    let held_out = &objects[..objects.len().min(MOST_HELD_OUT)];
    let mut weights = starting_weights(&hierarchy.parts, settings.triplets);
    if let Some(folds) = &folds {
        let learner = settings.learner.unwrap_or(Learner::Perceptron);
        weights = train_weights(lessons(held_out, &nodes, folds, seed), &weights, learner, settings.kernel, seed)?;
    }

    begin(4);
    let mut rehearsals =
        folds.as_ref().map_or(Ok(Vec::new()), |folds| rehearse(held_out, folds, &weights, &sizes, seed))?;
    let segmenter = train_segmenter(&rehearsals, seed);
    rehearsals.retain(|rehearsal| !rehearsal.disguised);
    let held_out_iou = folds.is_some().then(|| total_iou(&segmenter, &rehearsals) / held_out.len() as f32);

    begin(5);
    let held_out_evidence: Vec<f32> = rehearsals.into_iter().map(|rehearsal| rehearsal.evidence).collect();
    let rivals = rival_evidence(&hierarchy, &weights, &sizes, specimens, backgrounds, seed)?;
    let calibration = calibrate(&held_out_evidence, &rivals, backgrounds.len());

    let report = ClassReport {
        label: label.to_owned(),
        labels: super::Labels::Masks,
        objects: objects.len(),
        mirrored: objects.iter().filter(|object| object.specimen.pose.mirrored).count(),
        parts: nodes.len(),
        types: hierarchy.parts.iter().map(|part| part.types.len()).sum(),
        held_out_iou,
        idle_branches: Vec::new(),
        false_alarms: false_alarm_rate(&calibration, &rivals),
    };
    Ok((
        Class { label: label.to_owned(), hierarchy, weights, finish: Finish::Mask(segmenter), calibration, sizes },
        report,
    ))
}

fn sizes(specimens: &[Specimen], turn: f32) -> Sizes {
    Sizes { turn, ..Sizes::of(specimens.iter().map(|one| (one.image, one.bounds(), one.pose.scale))) }
}

/// The statistics of the training photos, the backgrounds, and some clutter in case those are few or plain.
fn whitening(specimens: &[Specimen], backgrounds: &[&Image], seed: u64) -> Result<Whitening, Error> {
    let clutter: Vec<Image> = (0..CLUTTER_VIEWS)
        .into_par_iter()
        .map(|index| {
            dead_leaves(
                256,
                256,
                specimens[index % specimens.len()].image,
                &mut generator(seed, Stream::Clutter, index),
            )
        })
        .collect();
    let photos = specimens
        .iter()
        .cycle()
        .take(VIEWS.min(8 * specimens.len()))
        .map(|one| Source { image: one.image, pose: one.pose });
    let others = backgrounds.iter().copied().take(VIEWS / 2).chain(&clutter).map(|image| {
        let middle = Point::new(image.width() as f32, image.height() as f32) * 0.5;
        Source { image, pose: Pose { origin: middle, ..Pose::scaled((middle.x * middle.y).sqrt() / 96.0) } }
    });
    Whitening::new(&photos.chain(others).collect::<Vec<_>>(), seed)
}

/// Each object as it is, and from poses around that.
fn samples(objects: &[Aligned], nodes: &[Node], centre: &Centre, seed: u64) -> Vec<Sample> {
    let poses = (SAMPLES / objects.len()).clamp(1, MOST_POSES);
    let samples = objects.par_iter().enumerate().flat_map_iter(|(index, object)| {
        let (pyramid, mut random) = (Pyramid::new(object.specimen.image), generator(seed, Stream::Jitter, index));
        let sample = |copy: usize| {
            let pose = if copy == 0 { object.specimen.pose } else { jittered(&object.specimen.pose, &mut random) };
            let restaged = copy > 0 && random.random::<f32>() < RESTAGED / (RESTAGED + objects.len() as f32);
            Sample::new(index, object, nodes, &pose, &pyramid, centre, restaged.then_some(&mut random))
        };
        (0..poses).map(sample).collect::<Vec<_>>()
    });
    samples.collect()
}

/// Each object from a pose near its own, for the model that has not seen it.
fn lessons<'a>(objects: &[Aligned], nodes: &[Node], folds: &'a Folds, seed: u64) -> Vec<Lesson<'a>> {
    let lessons = objects.par_iter().enumerate().map(|(index, object)| {
        let pose = jittered(&object.specimen.pose, &mut generator(seed, Stream::Lessons, index));
        let ((view, positions), hierarchy) = (frame(object, nodes, &pose), folds.without(index));
        let maps = view.features(&Pyramid::new(object.specimen.image), &hierarchy.centre).maps(1, false);
        Lesson { hierarchy, maps, positions: positions.into_iter().map(Some).collect() }
    });
    lessons.collect()
}

fn total_iou(segmenter: &Segmenter, rehearsals: &[Rehearsal]) -> f32 {
    let iou = |Rehearsal { canvas, truth, .. }: &Rehearsal| {
        let segment = segmenter.segment(canvas);
        let pairs = || segment.soft.iter().zip(truth).map(|(&got, &wanted)| (got > 0.5, wanted > 0.5));
        pairs().filter(|&(a, b)| a && b).count() as f32 / pairs().filter(|&(a, b)| a || b).count().max(1) as f32
    };
    rehearsals.par_iter().map(iou).collect::<Vec<_>>().into_iter().sum()
}

//! Learning a class from masks.

mod alignment;
mod backpropagation;
mod calibration;
mod disguise;
mod folds;
mod matching;
mod rehearsal;
mod sampling;
mod specimen;
mod structure;
mod turning;
mod types;

use aog_vision::{Image, Point, Pose};
use rayon::prelude::*;

use alignment::align;
use calibration::{calibrate, false_alarm_rate, rival_evidence};
use folds::Folds;
use rehearsal::{Rehearsal, rehearse, train_segmenter};
use sampling::{lessons, samples};
pub(super) use specimen::Specimen;
use structure::structure;
use turning::straighten;
use types::assign_types;

use super::clutter::dead_leaves;
use super::estimate::Evidence;
use super::random::{Stream, generator};
use super::weights::train_weights;
use super::whitening::{Source, Whitening};
use super::{ClassReport, LabelKind};
use crate::model::{Class, Finish, Form, Sizes, starting_weights};
use crate::segment::Segmenter;
use crate::{Error, Learner, TrainSettings};

/// Views of photos, and of generated clutter, that the statistics of ordinary photos come from.
const VIEWS: usize = 60;
const CLUTTER_VIEWS: usize = 10;
/// Objects that are parsed held out. More would only cost time and memory.
const MOST_HELD_OUT: usize = 100;

/// Learns a class from at least one specimen, and calls `begin` with each stage.
pub(super) fn learn(
    label: &str,
    specimens: &[Specimen],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    begin: &dyn Fn(&'static str),
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    begin("matching outlines");
    let straightened = straighten(specimens);
    let (specimens, turn) = straightened.as_ref().map_or((specimens, 0.0), |(specimens, turn)| (specimens, *turn));
    let (objects, sizes) = (align(specimens), sizes(specimens, turn));
    let nodes = structure(&objects);

    begin("measuring features");
    let whitening = whitening(specimens, backgrounds, seed)?;
    let samples = samples(&objects, &nodes, &whitening.centre, seed);

    begin("learning parts");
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

    begin("training weights");
    let held_out = &objects[..objects.len().min(MOST_HELD_OUT)];
    let mut weights = starting_weights(&hierarchy.parts, settings.triplets);
    if let Some(folds) = &folds {
        let learner = settings.learner.unwrap_or(Learner::Perceptron);
        weights = train_weights(lessons(held_out, &nodes, folds, seed), &weights, learner, settings.kernel, seed)?;
    }

    begin("learning to segment");
    let mut rehearsals =
        folds.as_ref().map_or(Ok(Vec::new()), |folds| rehearse(held_out, folds, &weights, &sizes, seed))?;
    let segmenter = train_segmenter(&rehearsals, seed);
    rehearsals.retain(|rehearsal| !rehearsal.disguised);
    let held_out_iou = folds.is_some().then(|| total_iou(&segmenter, &rehearsals) / held_out.len() as f32);

    begin("setting the threshold");
    let held_out_evidence: Vec<f32> = rehearsals.into_iter().map(|rehearsal| rehearsal.evidence).collect();
    let rivals = rival_evidence(&hierarchy, &weights, &sizes, specimens, backgrounds, seed)?;
    let calibration = calibrate(&held_out_evidence, &rivals);

    let report = ClassReport {
        label: label.to_owned(),
        learned_from: LabelKind::Masks,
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

fn total_iou(segmenter: &Segmenter, rehearsals: &[Rehearsal]) -> f32 {
    let iou = |Rehearsal { canvas, truth, .. }: &Rehearsal| {
        let segment = segmenter.segment(canvas);
        let pairs = || segment.soft().iter().zip(truth).map(|(&got, &wanted)| (got > 0.5, wanted > 0.5));
        pairs().filter(|&(a, b)| a && b).count() as f32 / pairs().filter(|&(a, b)| a || b).count().max(1) as f32
    };
    rehearsals.par_iter().map(iou).collect::<Vec<_>>().into_iter().sum()
}

//! Learning a class from masks.

mod alignment;
mod backpropagation;
mod calibration;
mod disguise;
mod folds;
mod matching;
mod negatives;
mod rehearsal;
mod sampling;
mod specimen;
mod structure;
mod turning;
mod types;
mod verification;

use aog_detect::Calibration;
use aog_vision::{Image, Point, Pose};
use rayon::prelude::*;

use alignment::align;
use calibration::{calibrate, grey_allowance};
use folds::Folds;
use negatives::mine;
use rehearsal::{Guise, Rehearsal, rehearse, train_segmenter};
use sampling::{lessons, samples};
pub(super) use specimen::Specimen;
use structure::structure;
use turning::straighten;
use types::assign_types;
use verification::{learn_verifier, plain_verifier};

use super::clutter::dead_leaves;
use super::estimate::Evidence;
use super::random::{Stream, generator};
use super::selection::Stranger;
use super::weights::train_weights;
use super::whitening::{Source, Whitening};
use super::{ClassReport, LabelKind};
use crate::model::{Class, Finish, Form, Sizes, Verifier, starting_weights};
use crate::segment::Segmenter;
use crate::{Error, Learner, TrainSettings};

/// Views of photos, and of generated clutter, that the statistics of ordinary photos come from.
const VIEWS: usize = 60;
const CLUTTER_VIEWS: usize = 10;
/// Objects that are parsed held out. More would only cost time and memory.
const MOST_HELD_OUT: usize = 100;
/// About the spread of the plain verifier's evidence, which is all that a search for the best parses needs.
const UNCALIBRATED: Calibration = Calibration { threshold: 0.0, usual: 8.0 };

/// Learns a class from at least one specimen, and calls `begin` with each stage.
pub(super) fn learn(
    label: &str,
    specimens: &[Specimen],
    strangers: &[Stranger],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    begin: &dyn Fn(&'static str),
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    begin("matching outlines");
    let straightened = straighten(specimens);
    let (specimens, turn) = straightened.as_ref().map_or((specimens, 0.0), |(specimens, turn)| (specimens, *turn));
    let objects = align(specimens);
    let sizes = sizes(specimens, turn);
    let nodes = structure(&objects);

    begin("measuring features");
    let whitening = whitening(specimens, backgrounds, seed)?;
    let samples = samples(&objects, &nodes, &whitening.extractor, seed);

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
    let hierarchy = evidence.estimate(|_| true)?;
    let folds = Folds::new(&evidence, &objects)?;
    drop(samples);

    begin("training weights");
    let held_out = &objects[..objects.len().min(MOST_HELD_OUT)];
    let mut weights = starting_weights(&hierarchy.parts, settings.triplets);
    if let Some(folds) = &folds {
        let learner = settings.learner.unwrap_or(Learner::Perceptron);
        weights = train_weights(lessons(held_out, &nodes, folds, seed), &weights, learner, settings.kernel, seed)?;
    }

    begin("learning to segment");
    let label = label.to_owned();
    let finish = Finish::Mask(plain_verifier(), Segmenter::default());
    let mut class = Class { label, hierarchy, weights, finish, calibration: UNCALIBRATED, sizes };
    let rehearsals = rehearse(held_out, folds.as_ref(), &class, seed)?;
    let segmenter = train_segmenter(&rehearsals, seed);

    begin("setting the threshold");
    let mut verifier = learn_verifier(&rehearsals, None);
    class.finish = Finish::Mask(verifier.clone(), Segmenter::default());
    let negatives = mine(&class, specimens, strangers, backgrounds, seed)?;
    let allowance = grey_allowance(&negatives);
    let unseen = |guise: Guise| -> (Vec<&Rehearsal>, Vec<f32>) {
        let evidence = |one: &Rehearsal| {
            Verifier { grey_allowance: allowance, ..learn_verifier(&rehearsals, Some(one.unit)) }
                .evidence(&one.observation)
        };
        rehearsals
            .par_iter()
            .filter(|one| one.guise == guise && folds.is_some())
            .map(|one| (one, evidence(one)))
            .unzip()
    };
    let (plain, evidence) = unseen(Guise::Plain);
    let (calibration, false_alarms) = calibrate(&evidence, &unseen(Guise::Disguised).1, &negatives);
    let accepted = plain.into_iter().zip(evidence).filter(|(_, evidence)| *evidence >= calibration.threshold);
    let accepted: Vec<&Rehearsal> = accepted.map(|(one, _)| one).collect();
    let held_out_iou = folds.is_some().then(|| total_iou(&segmenter, &accepted) / held_out.len() as f32);
    verifier.grey_allowance = allowance;
    class.finish = Finish::Mask(verifier, segmenter);
    class.calibration = calibration;

    let mirrored = objects.iter().filter(|object| object.specimen.pose.mirrored).count();
    let report = ClassReport::new(&class, LabelKind::Masks, objects.len());
    Ok((class, ClassReport { mirrored, held_out_iou, false_alarms, ..report }))
}

fn sizes(specimens: &[Specimen], turn: f32) -> Sizes {
    Sizes { turn, ..Sizes::of(specimens.iter().map(|one| (one.image, one.bounds(), one.pose.scale))) }
}

/// The statistics of the training photos in colour and grey, the backgrounds, and some clutter in case those are few or plain.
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
    let greys: Vec<Image> = specimens.par_iter().take(VIEWS / 2).map(|one| one.image.without_colour()).collect();
    let photos = specimens
        .iter()
        .cycle()
        .take(VIEWS.min(8 * specimens.len()))
        .map(|one| Source { image: one.image, pose: one.pose });
    let others = backgrounds.iter().copied().take(VIEWS / 2).chain(&clutter).map(|image| {
        let middle = Point::new(image.width() as f32, image.height() as f32) * 0.5;
        Source { image, pose: Pose { origin: middle, ..Pose::scaled((middle.x * middle.y).sqrt() / 96.0) } }
    });
    Whitening::new(
        &photos
            .chain(greys.iter().zip(specimens).map(|(image, one)| Source { image, pose: one.pose }))
            .chain(others)
            .collect::<Vec<_>>(),
        seed,
    )
}

fn total_iou(segmenter: &Segmenter, rehearsals: &[&Rehearsal]) -> f32 {
    let iou = |Rehearsal { canvas, truth, .. }: &&Rehearsal| {
        let segment = segmenter.segment(canvas);
        let pairs = || segment.soft().iter().zip(truth).map(|(&got, &wanted)| (got > 0.5, wanted > 0.5));
        pairs().filter(|&(a, b)| a && b).count() as f32 / pairs().filter(|&(a, b)| a || b).count().max(1) as f32
    };
    rehearsals.par_iter().map(iou).collect::<Vec<_>>().into_iter().sum()
}

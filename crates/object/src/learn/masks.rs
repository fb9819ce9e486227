//! Learning a class from masks.
//!
//! 1. [`orientation`] and [`alignment`] put the outlines in correspondence, which gives each part's true place.
//! 2. [`structure`] groups the parts, and [`types`] clusters each one's types by k-means.
//! 3. Templates and springs come in closed form, from the augmented copies of [`sampling`].
//! 4. A structured learner trains the weights of the terms.
//! 5. [`held_out`] parses each object with the [`folds`] that have not seen it. The [`segmenter`] and the [`verifier`] learn
//!    from those parses, and [`calibration`] sets the threshold between them and the hard [`negatives`].

mod alignment;
mod augmentation;
mod calibration;
mod folds;
mod held_out;
mod matching;
mod mlp;
mod negatives;
mod orientation;
mod sampling;
mod segmenter;
mod structure;
mod types;
mod verifier;

use aog_detect::Calibration;
use aog_numeric::{KFold, par_map};
use aog_vision::{FeatureMap, Image, Point, Pose};

use alignment::{Aligned, align};
use calibration::{calibrate, grey_allowance};
use folds::FoldModels;
use held_out::{Augmentation, HeldOutParse, parse_close_ups, parse_held_out};
use negatives::mine;
use orientation::straighten;
use sampling::{examples, samples};
use segmenter::train_segmenter;
use structure::{simplify, structure};
use types::assign_types;
use verifier::{learn_verifier, leave_one_out, plain_verifier};

use super::clutter::dead_leaves;
use super::estimate::Estimator;
use super::instance::Instance;
use super::node::Node;
use super::progress::Stages;
use super::random::{Stream, generator};
use super::selection::OtherObject;
use super::terminals::{Subject, Subjects, learn_terminals};
use super::usual_shape::usual_outline;
use super::weights::train_weights;
use super::whitening::{Source, Whitening};
use super::{ClassReport, LabelKind};
use crate::model::{Class, Form, Output, Segmenter, Sizes, Verifier, starting_weights};
use crate::{Error, Kernel, Learner, TrainSettings};

/// Objects that are parsed held out. More would only cost time and memory.
const MOST_HELD_OUT: usize = 100;
/// Horses reach 0.9 with the built-in features, and elephants 0.8.
const POOR_IOU: f32 = 0.85;
/// About the spread of the plain verifier's evidence, which is all that a search for the best parses needs.
const UNCALIBRATED: Calibration = Calibration { threshold: 0.0, usual: 8.0 };

/// Learns a class from at least one instance.
pub(super) fn learn(
    label: &str,
    instances: &[Instance],
    other_objects: &[OtherObject],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    stages: &Stages,
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    stages.begin("matching outlines");
    let straightened = straighten(instances);
    let (instances, turn) = straightened.as_ref().map_or((instances, 0.0), |(instances, turn)| (instances, *turn));
    let mut objects = align(instances);
    simplify(&mut objects);
    let sizes = sizes(instances, turn);
    let nodes = structure(&objects);

    stages.begin("measuring features");
    let whitening = whitening(instances, backgrounds, seed)?;
    let samples = samples(&objects, &nodes, &whitening.extractor, seed);

    stages.begin("learning parts");
    let types = par_map(0..nodes.len(), |part| match settings.types {
        true => assign_types(&nodes, part, &samples, seed),
        false => vec![Some(0); samples.len()],
    });
    let sample_weight = objects.len() as f32 / samples.len() as f32;
    let estimator = Estimator {
        label,
        form: Form::Outline,
        nodes: &nodes,
        samples: &samples,
        sample_weight,
        types: &types,
        whitening: &whitening,
    };
    let hierarchy = estimator.estimate(&|_| true)?;
    let folds = FoldModels::new(&estimator, &objects)?;
    drop(samples);

    stages.begin("training weights");
    let held_out = &objects[..objects.len().min(MOST_HELD_OUT)];
    let mut weights = starting_weights(&hierarchy.parts, settings.triplets);
    // A mask follows its pixels wherever the outline lands, so learned weights gain nothing that can be measured.
    let learner = settings.learner.unwrap_or(Learner::ClosedForm);
    if let Some(folds) = folds.as_ref().filter(|_| (learner, settings.kernel) != (Learner::ClosedForm, Kernel::Linear))
    {
        weights = train_weights(examples(held_out, &nodes, folds, seed), &weights, learner, settings.kernel, seed)?;
    }

    let label = label.to_owned();
    let zoom = if settings.features.is_some() { Segmenter::FINE_ZOOM } else { Segmenter::ZOOM };
    let output = Output::Mask(plain_verifier(), Segmenter::plain(zoom));
    let calibration = UNCALIBRATED;
    let mut class =
        Class { label, hierarchy, weights, output, calibration, sizes, compass: None, outline: None, terminals: None };
    let Validation { parses, evidence, tried, false_alarms } = match settings.features.as_deref() {
        Some(map) => add_terminals(&mut class, map, (&objects, &nodes), folds.as_ref(), backgrounds, seed, stages)?,
        None => {
            stages.begin("learning to segment");
            let parses = parse_held_out(held_out, folds.as_ref(), &class, seed)?;
            let segmenter = train_segmenter(&parses, zoom, seed);

            stages.begin("setting the threshold");
            let mut verifier = learn_verifier(&parses, None);
            class.output = Output::Mask(verifier.clone(), Segmenter::plain(zoom));
            let negatives = mine(&class, instances, other_objects, backgrounds, seed)?;
            verifier.grey_allowance = grey_allowance(&negatives);
            let evidence = if folds.is_some() { leave_one_out(&parses, verifier.grey_allowance) } else { Vec::new() };
            let [plain, changed] = [Augmentation::Plain, Augmentation::Photometric].map(|kind| {
                parses.iter().zip(&evidence).filter(|it| it.0.augmentation == kind).map(|it| *it.1).collect::<Vec<_>>()
            });
            let (calibration, false_alarms) = calibrate(&plain, &changed, &negatives);
            class.output = Output::Mask(verifier, segmenter);
            class.calibration = calibration;
            Validation { parses, evidence, tried: held_out.len(), false_alarms }
        }
    };

    let accepted = parses
        .iter()
        .zip(evidence)
        .filter(|(one, evidence)| one.augmentation == Augmentation::Plain && *evidence >= class.calibration.threshold);
    let accepted: Vec<&HeldOutParse> = accepted.map(|(one, _)| one).collect();
    let held_out_iou = match &class.output {
        Output::Mask(_, segmenter) if folds.is_some() => Some(total_iou(segmenter, &accepted) / tried as f32),
        _ => None,
    };
    let whole = parses.iter().filter(|one| one.augmentation != Augmentation::Occluded);
    let (outlines, groups): (Vec<_>, Vec<_>) = whole.map(|one| (&one.outline[..], one.group)).unzip();
    class.outline = usual_outline(&outlines, &groups)?;

    let mirrored = objects.iter().filter(|object| object.instance.pose.mirrored).count();
    let validates_poorly = held_out_iou.is_some_and(|iou| iou < POOR_IOU);
    let report = ClassReport::new(&class, LabelKind::Masks, objects.len());
    Ok((class, ClassReport { mirrored, held_out_iou, false_alarms, validates_poorly, ..report }))
}

/// What a class makes of objects that it has not seen, and of images without any.
struct Validation {
    parses: Vec<HeldOutParse>,
    /// Of each parse, unless the class has seen them.
    evidence: Vec<f32>,
    /// The objects that were searched for.
    tried: usize,
    false_alarms: f32,
}

/// Gives a class terminals, and the segmenter and threshold that go with them.
fn add_terminals(
    class: &mut Class,
    map: &dyn FeatureMap,
    (objects, nodes): (&[Aligned], &[Node]),
    folds: Option<&FoldModels>,
    backgrounds: &[&Image],
    seed: u64,
    stages: &Stages,
) -> Result<Validation, Error> {
    stages.begin("training terminals");
    let all = objects.iter().map(|Aligned { instance, points }| {
        let parts = nodes.iter().map(|node| instance.pose.to_image(node.position(points))).collect();
        Subject { image: instance.image, pose: instance.pose, parts, mask: Some(instance) }
    });
    let alone = KFold::grouped(&vec![0; objects.len()], 1);
    let own_folds = folds.map_or(&alone, |it| &it.folds);
    let subjects =
        Subjects { all: all.collect(), folds: own_folds, symmetric: false, turn: class.sizes.turn, is_loose: false };
    let learned = learn_terminals(map, &class.hierarchy, &subjects, backgrounds, seed, stages)?;
    let false_alarms = learned.install(class, map, backgrounds)?;

    stages.begin("learning to segment");
    let parses = folds.map_or(Ok(Vec::new()), |folds| parse_close_ups(objects, folds, class, (map, &learned)))?;
    // The terminals see covers, whatever their hue.
    class.output = Output::Mask(
        Verifier::default(),
        Segmenter { oddest_hue: None, ..train_segmenter(&parses, Segmenter::FINE_ZOOM, seed) },
    );
    Ok(Validation {
        evidence: parses.iter().map(|one| one.evidence).collect(),
        parses,
        tried: learned.close_ups.iter().flatten().count(),
        false_alarms,
    })
}

fn sizes(instances: &[Instance], turn: f32) -> Sizes {
    Sizes { turn, ..Sizes::of(instances.iter().map(|one| (one.image, one.bounds(), one.pose.scale))) }
}

/// The statistics of the training photos in colour and grey, the backgrounds, and some clutter in case those are few or plain.
fn whitening(instances: &[Instance], backgrounds: &[&Image], seed: u64) -> Result<Whitening, Error> {
    /// Views of photos, and of generated clutter, that the statistics of ordinary photos come from.
    const VIEWS: usize = 60;
    const CLUTTER_VIEWS: usize = 10;

    let clutter = par_map(0..CLUTTER_VIEWS, |index| {
        let palette = instances[index % instances.len()].image;
        dead_leaves(256, 256, palette, &mut generator(seed, Stream::Clutter, index))
    });
    let greys: Vec<Image> = par_map(instances.iter().take(VIEWS / 2), |one| one.image.without_colour());
    let photos = instances
        .iter()
        .cycle()
        .take(VIEWS.min(8 * instances.len()))
        .map(|one| Source { image: one.image, pose: one.pose });
    let others = backgrounds.iter().copied().take(VIEWS / 2).chain(&clutter).map(|image| {
        let middle = Point::new(image.width() as f32, image.height() as f32) * 0.5;
        Source { image, pose: Pose { origin: middle, ..Pose::scaled((middle.x * middle.y).sqrt() / 96.0) } }
    });
    Whitening::new(
        &photos
            .chain(greys.iter().zip(instances).map(|(image, one)| Source { image, pose: one.pose }))
            .chain(others)
            .collect::<Vec<_>>(),
        seed,
    )
}

fn total_iou(segmenter: &Segmenter, parses: &[&HeldOutParse]) -> f32 {
    let iou = |HeldOutParse { canvas, truth, .. }: &&HeldOutParse| {
        let segment = segmenter.segment(canvas);
        let pairs = || segment.soft().iter().zip(truth).map(|(&got, &wanted)| (got > 0.5, wanted > 0.5));
        pairs().filter(|&(a, b)| a && b).count() as f32 / pairs().filter(|&(a, b)| a || b).count().max(1) as f32
    };
    par_map(parses, iou).into_iter().sum()
}

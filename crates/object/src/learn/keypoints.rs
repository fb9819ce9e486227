//! Learning a class from keypoints.
//!
//! Points that keep their places, as in a face, are nested into triplets and groups. Points whose bones swing hang from
//! each other, as in the pictorial structures of Yang and Ramanan. A user's graph replaces either. A body
//! that is [`bending`] is nested too, with more types, and a class that is [`turning`] gets a [`compass`](super::compass).

mod alignment;
mod bending;
mod bent_copies;
mod constraints;
mod doubt;
mod error_model;
mod patches;
mod positives;
mod preset;
mod shape_regression;
mod structure;
mod symmetry;
mod turning;
mod types;
mod user_graph;

use std::sync::Arc;

use aog_detect::Calibration;
use aog_numeric::{mean, par_map};
use aog_vision::{Image, Point, Pyramid, Rect, Skeleton};
use ndarray::{Axis, aview1};

use constraints::constraints;
use doubt::{CrossValidation, folds};
use positives::AlignedPositives;
use preset::{BENDING, JOINTED, Preset, RIGID};
use shape_regression::Cascade;
use structure::Plan;
pub(super) use symmetry::twins_by_name;
use types::{Types, assign_types};

use super::compass::learn_compass;
use super::estimate::Estimator;
use super::joint::{
    Constraint, NegativeImages, Negatives, POOR_SHARE, Positive, WeightedHierarchy, held_out_share, trains_jointly,
    warps,
};
use super::progress::Stages;

use super::sample::Sample;
use super::selection::Labelled;
use super::terminals::{Subjects, learn_terminals};
use super::{ClassReport, LabelKind};
use crate::level::Level;
use crate::model::{Class, Form, Hierarchy, Landmarks, Output, Sizes, Term};
use crate::{Error, TrainSettings};

/// Model pixels by which a view without objects is larger than the object.
const ROOM: f32 = 48.0;

/// Learns a class from at least one object. All objects have this skeleton.
pub(super) fn learn(
    (label, skeleton): (&str, &Arc<Skeleton>),
    objects: &[Labelled],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    stages: &Stages,
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    stages.begin("aligning keypoints");
    let (aligned, preset, mut plan) = prepare(objects, skeleton, settings)?;
    let copies = if preset.bends { bent_copies::bent_copies(objects) } else { Vec::new() };
    let pyramids: Vec<Pyramid> = copies.iter().map(|copy| Pyramid::new(&copy.image)).collect();
    let bent = copies.iter().zip(&pyramids).map(|(copy, pyramid)| Labelled {
        pyramid,
        photo: objects[copy.object].photo,
        annotation: &copy.annotation,
    });
    let all: Vec<Labelled> = objects.iter().copied().chain(bent).collect();
    let aligned = if copies.is_empty() { aligned } else { AlignedPositives::new(&all, skeleton, &preset) };
    let positives = &aligned.positives[..];
    let sizes = Sizes { turn: aligned.turn, ..Positive::sizes(&aligned.positives) };
    let mut warps = warps(positives, &plan.nodes, preset.warps, preset.jitter, seed);
    let mut types = assign_types(&plan, &warps, &preset, seed);
    let idle_branches = types::prune(&mut plan, &mut types, &mut warps);

    stages.begin("measuring features");
    let images = NegativeImages::new(backgrounds, positives, seed);
    let nodes = &plan.nodes;
    let whitening =
        &images.whitening(positives, &nodes.iter().map(|node| node.level).collect::<Vec<Level>>(), preset.ridge)?;

    stages.begin("learning parts");
    let samples = &par_map(&warps, |warp| warp.sample(nodes, &whitening.extractor));
    let form = preset.form.clone();
    let sample_weight = positives.len() as f32 / warps.len() as f32;
    let estimator = Estimator { label, form, nodes, samples, sample_weight, types: &types.of_warps, whitening };
    let closed_form = |keep: &dyn Fn(usize) -> bool| -> Result<WeightedHierarchy, Error> {
        Ok(WeightedHierarchy::new(named(estimator.estimate(keep)?, &plan, &types)?, preset.appearance, preset.prior))
    };
    let start = closed_form(&|_| true)?;

    let pyramids = images.pyramids();
    let room = Point::new(1.0, 1.0) * (sizes.length + ROOM);
    let negatives = Negatives::new(&pyramids, &start, &warps, room, aligned.turn)?;
    let turns = aligned.turn > 0.0;
    let (mut model, mut calibration, mut false_alarms) = (start, Calibration::RAW, 0.0);
    let mut validates_poorly = false;
    if trains_jointly(settings) {
        stages.begin("training weights");
        let mut constraints = constraints(&plan, &types, &warps, &negatives, &preset, turns, seed);
        let around =
            if turns { turning::surroundings(&warps, &model, &negatives, sizes.length, seed)? } else { Vec::new() };
        constraints.extend(around.iter().map(|&(pyramid, view)| Constraint::Negative(pyramid, view)));
        model = model.trained(&constraints, preset.steps, whitening, settings, stages)?;

        if settings.features.is_none() {
            stages.begin("setting the threshold");
            let held_out = held_out_share(&warps, &negatives, &around, closed_form)?;
            validates_poorly = held_out < POOR_SHARE;
            (calibration, false_alarms) =
                model.calibrate(&constraints, &negatives, objects.len(), held_out, preset.strictness)?;
        }
    }
    let WeightedHierarchy { hierarchy, weights } = model;

    let folds = &folds(objects, &copies, positives.len());
    let learn_with = |map| {
        stages.begin("training terminals");
        let all = positives.iter().map(|one| one.subject(nodes)).collect();
        let is_loose = preset.bends || preset.form == Form::Jointed;
        let subjects = Subjects { all, folds, symmetric: aligned.symmetric, turn: aligned.turn, is_loose };
        learn_terminals(map, &hierarchy, &subjects, backgrounds, seed, stages)
    };
    let learned = settings.features.as_deref().map(learn_with).transpose()?;

    stages.begin("learning to place keypoints");
    let mirrored = positives[..objects.len()].iter().filter(|positive| positive.pose.mirrored).count();
    let cascades = match preset.form {
        Form::Rigid => shape_regression::learn_cascades(positives, folds, &aligned.mean, preset.bends, seed, stages)?,
        _ => vec![Cascade { mean: aligned.mean.clone(), stages: Vec::new() }; 1 + folds.count()],
    };
    let responses = usual_responses(&hierarchy, &types, samples, &|_| true);
    let usual =
        |part: usize| learned.as_ref().map_or(responses[part], |it| it.whole.usual_response(part, responses[part]));
    let mut landmarks = Landmarks {
        skeleton: skeleton.clone(),
        of_part: plan.keypoints.iter().enumerate().map(|(part, &point)| Some((point?, usual(part)))).collect(),
        stages: cascades[0].stages.clone(),
        doubt: None,
        bends: preset.bends,
        margins: aligned.margins(),
        mean: aligned.mean.clone(),
        twins: aligned.twins.clone(),
        // Where a mirror image fits as well but the twins were not found, a mirrored parse would swap the sides.
        // But objects that faced both ways in training will do so again.
        symmetric: aligned.symmetric || negatives.fits_mirrored && mirrored == 0,
    };
    let output = Output::Keypoints(landmarks.clone());
    let label = label.to_owned();
    let mut class =
        Class { label, hierarchy, weights, output, calibration, sizes, compass: None, outline: None, terminals: None };
    let pretrained = settings.features.as_deref().zip(learned.as_ref());
    if let Some((map, learned)) = pretrained {
        false_alarms = learned.install(&mut class, map, backgrounds)?;
    }
    let fold_model = |fold: usize| {
        let keep = |warp: usize| folds.trains_on(warp % positives.len(), fold);
        let hierarchy = estimator.of_samples(&keep)?;
        // Training makes templates respond more strongly, and so be surer of their places.
        let mut weights = class.weights.clone();
        let own = usual_responses(&hierarchy, &types, samples, &keep);
        for (part, own) in own.into_iter().enumerate().filter(|_| learned.is_none()) {
            weights[Term::Appearance.index(part)] *= f64::from(responses[part] / own);
        }
        Ok((WeightedHierarchy { hierarchy, weights }, cascades[1 + fold].clone()))
    };
    let validation = CrossValidation { positives, objects: objects.len(), folds, terminals: pretrained };
    landmarks.doubt = Some(validation.doubt((&class, &landmarks), fold_model, &preset.errors)?);
    class.output = Output::Keypoints(landmarks);
    let centred =
        positives.iter().map(|one| (one.pyramid, one.pose.shifted(Rect::around(one.points.iter().copied()).centre())));
    class.compass = turns.then(|| learn_compass(&centred.collect::<Vec<_>>(), sizes.length, seed)).transpose()?;

    let report = ClassReport::new(&class, LabelKind::Keypoints, objects.len());
    Ok((class, ClassReport { mirrored, false_alarms, validates_poorly, idle_branches, ..report }))
}

/// The aligned objects, the preset that suits them, and their parts.
fn prepare<'a>(
    objects: &[Labelled<'a>],
    skeleton: &Skeleton,
    settings: &TrainSettings,
) -> Result<(AlignedPositives<'a>, Preset, Plan), Error> {
    /// The cost of shape regression grows with the square of their number, and a model's parts are limited.
    const MOST_KEYPOINTS: usize = 500;

    if skeleton.names().len() > MOST_KEYPOINTS {
        let count = skeleton.names().len();
        return Err(Error::Learning(format!("a class has {count} keypoints, above the limit of {MOST_KEYPOINTS}")));
    }
    let aligned = AlignedPositives::new(objects, skeleton, &RIGID);
    let jointed = structure::is_jointed(&aligned.positives, skeleton);
    let other =
        if jointed { Some(JOINTED) } else { bending::bends(&aligned.positives, &aligned.mean).then_some(BENDING) };
    let (aligned, preset) =
        other.map_or((aligned, RIGID), |preset| (AlignedPositives::new(objects, skeleton, &preset), preset));
    let preset = if settings.types { preset } else { Preset { types: [1; 4], ..preset } };
    let chained = || jointed.then(|| structure::chained(&aligned.positives, skeleton)).flatten();
    let plan = match &settings.graph {
        Some(graph) => user_graph::follow(graph, skeleton)?,
        None => chained().unwrap_or_else(|| structure::nested(&aligned.positives, skeleton, preset.bends)),
    };
    Ok((aligned, preset, plan))
}

/// The hierarchy, with its types named after the user's branches.
fn named(
    Hierarchy { mut parts, extractor, form, .. }: Hierarchy,
    plan: &Plan,
    types: &Types,
) -> Result<Hierarchy, Error> {
    for (part, model) in parts.iter_mut().enumerate() {
        for (kind, &branch) in model.types.iter_mut().zip(&types.branches[part]) {
            kind.name = plan.branches[part].get(branch).map(|branch| branch.name.clone());
        }
    }
    Hierarchy::new(parts, extractor, form)
}

/// For each part, its template's mean response in the samples that `keep` accepts, where it is seen.
fn usual_responses(hierarchy: &Hierarchy, types: &Types, samples: &[Sample], keep: &dyn Fn(usize) -> bool) -> Vec<f32> {
    let usual = |part: usize| {
        let response = |sample: usize| {
            let templates = &hierarchy.parts[part].appearance.as_ref()?.templates;
            let template = templates.index_axis(Axis(0), types.of_warps[part][sample]?);
            Some(aview1(template.as_slice()?).dot(&aview1(samples[sample].patches[part].as_ref()?)))
        };
        mean((0..samples.len()).filter(|&sample| keep(sample)).filter_map(response)).max(1.0)
    };
    (0..hierarchy.parts.len()).map(usual).collect()
}

//! Learning a class from keypoints.

mod alignment;
mod blueprint;
mod polishing;
mod recipe;
mod structure;
mod subjects;
mod symmetry;
mod types;

use std::sync::Arc;

use aog_vision::{Image, Point, Pose, Skeleton};
use ndarray::{Axis, aview1};
use rand::RngExt;
use rayon::prelude::*;

use recipe::{JOINTED, RIGID, Recipe};
use structure::Plan;
use subjects::Cast;
use types::{Types, assign_types};

use super::estimate::Evidence;
use super::joint::{
    Grounds, Lesson, Negatives, Shot, Sight, Subject, TruePart, Truth, Weighted, held_out_share, mean, shots,
};
use super::random::{Stream, generator};
use super::sample::{Sample, view_around};
use super::{ClassReport, LabelKind, Labelled};
use crate::model::{Class, Finish, Form, Hierarchy, Landmarks, Level, Sizes};
use crate::{Error, TrainSettings};

/// The cost of polishing grows with the square of their number, and a model's parts are limited.
const MOST_KEYPOINTS: usize = 500;
/// Model pixels by which a view without objects is larger than the object.
const ROOM: f32 = 48.0;
/// Wrong parses are sought at sizes up to e to this power from the true one.
const SIZE_DOUBT: f32 = 0.3;
/// Cells by which an unlabelled point may lie off the guess.
const UNLABELLED_SLACK: usize = 3;

/// Learns a class from at least one object, and calls `begin` with each stage. All objects have this skeleton.
pub(super) fn learn(
    (label, skeleton): (&str, &Arc<Skeleton>),
    objects: &[Labelled],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    begin: &dyn Fn(&'static str),
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    begin("aligning keypoints");
    let (cast, recipe, mut plan) = prepare(objects, skeleton, settings)?;
    let subjects = &cast.subjects[..];
    let sizes = Sizes { turn: cast.turn, ..Subject::sizes(&cast.subjects) };
    let mut shots = shots(subjects, &plan.nodes, recipe.shots, recipe.jitter, seed);
    let mut types = assign_types(&plan, &shots, recipe.types, seed);
    let idle_branches = types::prune(&mut plan, &mut types, &mut shots);

    begin("measuring features");
    let grounds = Grounds::new(backgrounds, subjects, seed);
    let nodes = &plan.nodes;
    let whitening =
        &grounds.whitening(subjects, &nodes.iter().map(|node| node.level).collect::<Vec<Level>>(), recipe.ridge)?;

    begin("learning parts");
    let samples = &shots.par_iter().map(|shot| shot.sample(nodes, &whitening.extractor)).collect::<Vec<_>>();
    let form = recipe.form.clone();
    let sample_weight = subjects.len() as f32 / shots.len() as f32;
    let evidence = Evidence { label, form, nodes, samples, sample_weight, types: &types.of_shots, whitening };
    let closed_form = |keep: &dyn Fn(usize) -> bool| -> Result<Weighted, Error> {
        Ok(Weighted::new(named(evidence.estimate(keep)?, &plan, &types)?, recipe.appearance, recipe.prior))
    };
    let start = closed_form(&|_| true)?;

    begin("training weights");
    let pyramids = grounds.pyramids();
    let room = Point::new(1.0, 1.0) * (sizes.length + ROOM);
    let negatives = Negatives::new(&pyramids, &start, &shots, room, cast.turn)?;
    let lessons = lessons(&plan, &types, &shots, &negatives, &recipe, seed);
    let mut model = start.trained(&lessons, recipe.effort, whitening, settings)?;

    begin("setting the threshold");
    let held_out = held_out_share(&shots, &negatives, closed_form)?;
    let (calibration, false_alarms) = model.calibrate(&lessons, &negatives, objects.len(), held_out)?;
    let Weighted { hierarchy, weights } = model;

    begin("learning to place keypoints");
    let mirrored = subjects[..objects.len()].iter().filter(|subject| subject.pose.mirrored).count();
    let finish = Finish::Keypoints(Landmarks {
        skeleton: skeleton.clone(),
        of_part: usual_responses(&hierarchy, &plan, &types, samples),
        stages: if recipe.form == Form::Rigid {
            polishing::learn_stages(subjects, &cast.mean, seed)?
        } else {
            Vec::new()
        },
        margins: cast.margins(),
        mean: cast.mean.clone(),
        twins: cast.twins.clone(),
        // Where a mirror image fits as well but the twins were not found, a mirrored parse would swap the sides.
        // But objects that faced both ways in training will do so again.
        symmetric: cast.symmetric || negatives.fits_mirrored && mirrored == 0,
    });
    let class = Class { label: label.to_owned(), hierarchy, weights, finish, calibration, sizes };
    let report = ClassReport::new(&class, LabelKind::Keypoints, objects.len());
    Ok((class, ClassReport { mirrored, false_alarms, idle_branches, ..report }))
}

/// The aligned objects, the recipe that suits them, and their parts.
fn prepare<'a>(
    objects: &[Labelled<'a>],
    skeleton: &Skeleton,
    settings: &TrainSettings,
) -> Result<(Cast<'a>, Recipe, Plan), Error> {
    if skeleton.names().len() > MOST_KEYPOINTS {
        let count = skeleton.names().len();
        return Err(Error::Learning(format!("a class has {count} keypoints, above the limit of {MOST_KEYPOINTS}")));
    }
    let cast = Cast::new(objects, skeleton, RIGID.size);
    let jointed = structure::is_jointed(&cast.subjects, skeleton);
    let (cast, recipe) = if jointed { (Cast::new(objects, skeleton, JOINTED.size), JOINTED) } else { (cast, RIGID) };
    let chained = || jointed.then(|| structure::chained(&cast.subjects, skeleton)).flatten();
    let plan = match &settings.graph {
        Some(graph) => blueprint::follow(graph, skeleton)?,
        None => chained().unwrap_or_else(|| structure::nested(&cast.subjects, skeleton)),
    };
    Ok((cast, recipe, plan))
}

fn lessons<'a>(
    plan: &Plan,
    types: &Types,
    shots: &[Shot<'a>],
    negatives: &Negatives<'a>,
    recipe: &Recipe,
    seed: u64,
) -> Vec<Lesson<'a>> {
    let absent = negatives.views(0..recipe.empty_views).into_iter();
    let mut lessons: Vec<Lesson> = absent.map(|(pyramid, view)| Lesson::Absent(pyramid, view)).collect();
    for (index, shot) in shots.iter().enumerate() {
        let truth = truth(plan, types, shot, index);
        let mut random = generator(seed, Stream::Lessons, index);
        if random.random_bool(recipe.contested) {
            let scale = shot.view.pose.scale * (SIZE_DOUBT * (random.random::<f32>() - random.random::<f32>())).exp();
            let view = view_around(&Pose { scale, ..shot.view.pose }, &shot.subject.in_image(), recipe.around);
            lessons.push(Lesson::Placed(shot.subject.pyramid, truth.clone(), view));
        }
        if index < recipe.shown {
            lessons.push(Lesson::Present(shot.subject.pyramid, vec![truth]));
        }
    }
    lessons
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

/// The labels fix the places and the user's branches. The types within a branch are latent.
fn truth(plan: &Plan, types: &Types, shot: &Shot, index: usize) -> Truth {
    let part = |(part, &position): (usize, &Point)| {
        let labelled = shot.subject.sight(&plan.nodes[part]) != Sight::Unlabelled;
        let branches = &types.branches[part];
        let own = types.of_shots[part][index].map(|kind| branches[kind]);
        let allowed = (0..branches.len()).filter(|&kind| Some(branches[kind]) == own).map(|kind| 1 << kind);
        TruePart { position, slack: if labelled { 0 } else { UNLABELLED_SLACK }, labelled, types: allowed.sum() }
    };
    Truth { view: shot.view, parts: shot.positions.iter().enumerate().map(part).collect() }
}

/// For each part that is a keypoint: which, and its template's mean response where it is seen.
fn usual_responses(hierarchy: &Hierarchy, plan: &Plan, types: &Types, samples: &[Sample]) -> Vec<Option<(usize, f32)>> {
    let usual = |part: usize| {
        let response = |(sample, kind): (&Sample, &Option<usize>)| {
            let template = hierarchy.parts[part].looks.as_ref()?.templates.index_axis(Axis(0), (*kind)?);
            Some(aview1(template.as_slice()?).dot(&aview1(sample.patches[part].as_ref()?)))
        };
        mean(samples.iter().zip(&types.of_shots[part]).filter_map(response)).max(1.0)
    };
    plan.keypoints.iter().enumerate().map(|(part, point)| Some(((*point)?, usual(part)))).collect()
}

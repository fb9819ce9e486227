//! Learning a class from keypoints.

mod alignment;
mod blueprint;
mod polishing;
mod structure;
mod subjects;
mod symmetry;
mod types;

use std::sync::Arc;

use aog_vision::{Image, Point, Pose, Skeleton};
use ndarray::{Axis, aview1};
use rand::RngExt;
use rayon::prelude::*;

use structure::Plan;
use subjects::Cast;
use types::{Types, assign_types};

use super::estimate::Evidence;
use super::joint::{Effort, Grounds, Lesson, Shot, Sight, TruePart, Truth, Weighted, mean};
use super::random::{Stream, generator};
use super::sample::{Sample, view_around};
use super::{ClassReport, Labelled, Labels};
use crate::model::{Class, Finish, Form, Hierarchy, Landmarks, Level, Sizes};
use crate::{Error, TrainSettings, tune};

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
    let mut cast = Cast::new(objects, skeleton, tune("RSIZE", 60.0));
    let jointed = structure::is_jointed(&cast.subjects, skeleton);
    if jointed {
        cast = Cast::new(objects, skeleton, tune("SIZE", 100.0));
    }
    let subjects = &cast.subjects[..];
    let mut plan = match &settings.graph {
        Some(graph) => blueprint::follow(graph, skeleton)?,
        None => (jointed.then(|| structure::chained(subjects, skeleton)).flatten())
            .unwrap_or_else(|| structure::nested(subjects, skeleton)),
    };
    let pick = |name: &str, rigid: f32, loose: f32| tune(name, if jointed { loose } else { rigid });
    let poses = (pick("SHOTS", 240.0, 1000.0) as usize).div_ceil(subjects.len());
    let mut shots: Vec<Shot> = (0..poses * subjects.len())
        .map(|index| {
            let (subject, mut random) = (&subjects[index % subjects.len()], generator(seed, Stream::Jitter, index));
            subject.shot(&plan.nodes, &subject.jittered(pick("JS", 0.1, 0.1), pick("JA", 8.0, 15.0), &mut random))
        })
        .collect();
    let counts = [pick("T0", 1.0, 6.0), pick("T1", 1.0, 6.0), pick("T2", 2.0, 6.0), pick("T3", 3.0, 3.0)]
        .map(|count| count as usize);
    let mut types = assign_types(&plan, &shots, counts, seed);
    let idle = types::prune(&mut plan, &mut types, &mut shots);

    begin("measuring features");
    let sizes = Sizes::of(subjects.iter().map(|one| (one.pyramid.image(), one.bounds, one.pose.scale)));
    let sizes = Sizes { turn: cast.turn, ..sizes };
    let grounds = Grounds::new(backgrounds, subjects, &sizes, seed);
    let negatives = grounds.pyramids();
    let levels: Vec<Level> = plan.nodes.iter().filter(|node| node.has_looks).map(|node| node.level).collect();
    let whitening = negatives.whitening(subjects, &levels, seed)?;

    begin("learning parts");
    let samples: Vec<_> = shots.par_iter().map(|shot| shot.sample(&plan.nodes, &whitening.centre)).collect();
    let (form, sample_weight) = (if jointed { Form::Jointed } else { Form::Rigid }, 1.0 / poses as f32);
    let (nodes, whitening) = (&plan.nodes, &whitening);
    let evidence = Evidence { label, form, nodes, samples: &samples, sample_weight, types: &types.of_shots, whitening };
    let hierarchy = named(evidence.estimate(|_| true)?, &plan, &types)?;
    let start = Weighted::new(
        hierarchy,
        [pick("W0", 1.0, 1.0), pick("W1", 2.0, 1.0), pick("W2", 6.0, 1.0), pick("W3", 12.0, 2.0)],
        pick("PRIOR", 1.1, 0.7),
    );

    begin("training weights");
    let room = Point::new(1.0, 1.0) * (sizes.length + 48.0);
    let clutter = negatives.views(12, room, (subjects, &[]), seed);
    let turns = if cast.turn > 0.0 { Vec::new() } else { start.foreign_turns(&shots, &clutter)? };
    // Where a mirror image fits as well but the twins are not known, a mirrored parse would swap the sides.
    let symmetric = cast.symmetric || start.resemblances(&shots, &clutter, [(0.0, true)])?[0] > tune("SELF", 0.7);
    let absent = negatives.views(pick("NEG", 100.0, 300.0) as usize, room, (subjects, &turns), seed);
    let mut lessons: Vec<Lesson> = absent.iter().map(|&(pyramid, view)| Lesson::Absent(pyramid, view)).collect();
    for (index, shot) in shots.iter().enumerate() {
        let (truth, mut random) = (
            truth(&plan, &types, shot, index, pick("SLACK", 0.0, 0.0) as usize),
            generator(seed, Stream::Lessons, index),
        );
        if random.random::<f32>() < pick("PLACED", 0.3, 1.0) {
            let scale =
                shot.view.pose.scale * (tune("RS", 0.3) * (random.random::<f32>() - random.random::<f32>())).exp();
            let view =
                view_around(&Pose { scale, ..shot.view.pose }, &shot.subject.in_image(), pick("AROUND", 28.0, 36.0));
            lessons.push(Lesson::Placed(shot.subject.pyramid, truth.clone(), view));
        }
        if random.random::<f32>() < tune("PRESENT", 1.0) {
            lessons.push(Lesson::Present(shot.subject.pyramid, vec![truth]));
        }
    }
    let effort = Effort { passes: pick("PASSES", 2.0, 3.0) as usize, boldness: pick("C", 0.3, 0.3).into() };
    let mut model = start.trained(&lessons, whitening, &effort, settings)?;
    let fresh = negatives.views(100, room, (subjects, &turns), !seed);
    let (calibration, false_alarms) = model.calibrate(&lessons, &fresh, objects.len())?;
    let Weighted { hierarchy, weights } = model;

    begin("learning to place keypoints");
    let landmarks = Landmarks {
        skeleton: skeleton.clone(),
        of_part: usual_responses(&hierarchy, &plan, &types, &samples),
        stages: if jointed { Vec::new() } else { polishing::learn_stages(subjects, &cast.mean, seed)? },
        margins: cast.margins(),
        mean: cast.mean.clone(),
        twins: cast.twins.clone(),
        symmetric,
    };
    let mirrored = subjects[..objects.len()].iter().filter(|subject| subject.pose.mirrored).count();
    let finish = Finish::Keypoints(landmarks);
    let class = Class { label: label.to_owned(), hierarchy, weights, finish, calibration, sizes };
    let report = ClassReport {
        mirrored,
        false_alarms,
        idle_branches: idle,
        ..ClassReport::new(&class, Labels::Keypoints, objects.len())
    };
    Ok((class, report))
}

/// The hierarchy, with its types named after the user's branches.
fn named(Hierarchy { mut parts, centre, form, .. }: Hierarchy, plan: &Plan, types: &Types) -> Result<Hierarchy, Error> {
    for (part, model) in parts.iter_mut().enumerate() {
        for (kind, &branch) in model.types.iter_mut().zip(&types.branches[part]) {
            kind.name = plan.branches[part].get(branch).map(|branch| branch.name.clone());
        }
    }
    Hierarchy::new(parts, centre, form)
}

fn truth(plan: &Plan, types: &Types, shot: &Shot, index: usize, slack: usize) -> Truth {
    let part = |(part, &position): (usize, &Point)| {
        let labelled = shot.subject.sight(&plan.nodes[part]) != Sight::Unlabelled;
        let own = types.of_shots[part][index];
        let is_allowed = |&kind: &usize| {
            own.is_some_and(|own| {
                types.branches[part][own] == types.branches[part][kind]
                    && (kind == own || !labelled || tune("FIXED", 0.0) == 0.0)
            })
        };
        let allowed = (0..types.branches[part].len()).filter(is_allowed).map(|kind| 1 << kind).sum();
        TruePart { position, slack: if labelled { slack } else { 3 }, labelled, types: allowed }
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
        mean(&samples.iter().zip(&types.of_shots[part]).filter_map(response).collect::<Vec<_>>()).max(1.0)
    };
    plan.keypoints.iter().enumerate().map(|(part, point)| Some(((*point)?, usual(part)))).collect()
}

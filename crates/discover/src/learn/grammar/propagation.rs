//! Knowledge propagation: the points say which images show an aspect and at what pose, and from that a mask model and
//! an edgelet model are learned. Those find the aspect in the images that the points missed, and the points are then
//! grown again on all of them.

use aog_numeric::sort_by_number;
use aog_vision::{Point, Pose, Rect};

use super::growth::{GrownAspect, regrow};
use super::triplets::{Entry, PointSets, benefit};
use crate::error::Error;
use crate::features::frame::Frame;
use crate::learn::calibration::Member;
use crate::learn::completion::{Completed, best_completion, try_seeds};
use crate::learn::hypothesis::{Hypothesis, SEED_PHOTOS, Seed};
use crate::learn::training_set::{TrainingSet, covers};
use crate::model::aspect::{Aspect, label};
use crate::model::constellation::{MOST_ASPECTS, extent};

/// Something that the points found: its box, and its frame and evidence in each image.
struct SeedCandidate {
    bounds: Rect,
    instances: Vec<Option<(Frame, f32)>>,
}

/// Frames that differ by fewer degrees have one turn.
const SAME_TURN: f32 = 25.0;

impl SeedCandidate {
    fn best<'a>(&'a self, is_open: &'a [bool]) -> Vec<(usize, Frame, f32)> {
        let all = self
            .instances
            .iter()
            .enumerate()
            .filter_map(|(photo, one)| Some((photo, one.as_ref()?.0, one.as_ref()?.1)));
        let mut open: Vec<_> = all.filter(|one| is_open[one.0]).collect();
        sort_by_number(&mut open, |&(_, _, evidence)| -evidence);
        open.truncate(SEED_PHOTOS);
        open
    }

    /// The seed's frame is turned so that it is upright in most of its images. If most agree on a turn, the others are
    /// taken for mistakes, and all start upright.
    fn seed(&self, is_open: &[bool]) -> Seed {
        let best = self.best(is_open);
        let turn = usual_turn(best.iter().map(|one| one.1));
        let mut poses: Vec<(usize, Pose)> =
            best.iter().map(|(photo, frame, _)| (*photo, frame.then(turn).pose(false))).collect();
        if 2 * poses.iter().filter(|(_, pose)| pose.angle.abs() < SAME_TURN).count() >= poses.len() {
            poses
                .iter_mut()
                .for_each(|(_, pose)| *pose = Pose { angle: 0.0, ..pose.shifted(turn.sees(middle(self.bounds)).at) });
        } else {
            poses.iter_mut().for_each(|(_, pose)| *pose = pose.shifted(turn.sees(middle(self.bounds)).at));
        }
        Seed { poses, bounds: Rect::default().grown(self.bounds.area().sqrt() / 2.0) }
    }
}

fn middle(bounds: Rect) -> Frame {
    Frame { at: bounds.centre(), ..Frame::UNIT }
}

/// The turn that makes most of these frames upright.
pub(super) fn usual_turn(frames: impl Iterator<Item = Frame>) -> Frame {
    let directions: Vec<Point> = frames.map(|frame| frame.axis * frame.size().recip()).collect();
    let near = |to: Point| directions.iter().copied().filter(move |other| other.dot(to) > SAME_TURN.to_radians().cos());
    let mode = directions.iter().max_by_key(|direction| near(**direction).count());
    let usual = mode.map_or(Frame::UNIT.axis, |mode| Point::mean(near(*mode)));
    Frame { axis: usual * usual.length().recip(), ..Frame::UNIT }.inverse()
}

fn candidates(dictionary: &[Entry], grown: &[GrownAspect]) -> Vec<SeedCandidate> {
    let aspects = grown.iter().map(|grown| SeedCandidate {
        bounds: extent(&grown.constellation.triplets),
        instances: grown.instances.iter().map(|one| one.as_ref().map(|one| (one.frame, one.evidence))).collect(),
    });
    // Where the points are too weak to grow an aspect, a single triplet can still show the edgelets the way.
    let triplets = dictionary.iter().map(|entry| SeedCandidate {
        bounds: extent(&[(entry.triplet.clone(), Frame::UNIT)]),
        instances: entry
            .occurrences
            .iter()
            .map(|one| one.as_ref().map(|one| (one.frame, one.evidence - entry.cost)))
            .collect(),
    });
    aspects.chain(triplets).collect()
}

/// A photo shows an aspect if it stands this many standard deviations above the decoys.
const THRESHOLD: f32 = 0.75;

/// The aspects that all three models describe, each with its members.
pub(super) fn propagate(
    training_set: &TrainingSet,
    point_sets: &PointSets,
    dictionary: &[Entry],
    objects: Vec<Completed>,
) -> Result<Vec<(Aspect, Vec<Member>)>, Error> {
    let photos = 0..training_set.photos.len();
    let z_scores: Vec<Vec<f32>> =
        objects.iter().map(|object| photos.clone().map(|photo| object.hypothesis.z_score(photo)).collect()).collect();
    let count = objects.len();
    let finish = |(index, mut object): (usize, Completed)| {
        let threshold_of = |photo: usize| {
            (0..count).filter(|&other| other != index).map(|other| z_scores[other][photo]).fold(THRESHOLD, f32::max)
        };
        object.hypothesis.admit(&photos.clone().map(threshold_of).collect::<Vec<_>>());
        let (aspect, members) = object.finish(training_set, label(index, count))?;
        let mut frames = vec![None; photos.len()];
        members.iter().filter(|one| !one.pose.mirrored).for_each(|one| frames[one.photo] = Some(Frame::of(&one.pose)));
        Ok((Aspect { points: regrow(point_sets, dictionary, &frames)?, ..aspect }, members))
    };
    objects.into_iter().enumerate().map(finish).collect()
}

/// The search ends after so many aspects that came to nothing.
const PATIENCE: usize = 2;
/// The contrast that each aspect after the first needs, since each adds its own false alarms.
const FURTHER_CONTRAST: f32 = 4.0;
/// An aspect must explain at least so many photos that no other does, and this share of all.
const LEAST_MEMBERS: (usize, f32) = (5, 0.06);
/// A photo that stands this many standard deviations above chance needs no further aspect.
const EXPLAINED: f32 = 2.5;

/// Adds one aspect after another, each from the best candidates in the photos that the others leave unexplained.
pub(super) fn find_objects(
    training_set: &TrainingSet,
    dictionary: &[Entry],
    grown: &[GrownAspect],
) -> Result<Vec<Completed>, Error> {
    let mut candidates = candidates(dictionary, grown);
    let mut objects = Vec::new();
    let photos = training_set.photos.len();
    let mut thresholds = vec![THRESHOLD; photos];
    let least = (LEAST_MEMBERS.1 * photos as f32).max(LEAST_MEMBERS.0 as f32);
    let mut failures = 0;
    while objects.len() < MOST_ASPECTS && failures < PATIENCE {
        let is_open: Vec<bool> = thresholds.iter().map(|own| *own < EXPLAINED).collect();
        let open_count = is_open.iter().filter(|open| **open).count();
        if (open_count as f32) < least {
            break;
        }
        // Once most photos are explained, the rest hold odd members more often than a further aspect.
        let tail = if 4 * open_count < photos { FURTHER_CONTRAST } else { 0.0 };
        let seeds = take_seeds(&mut candidates, &is_open, objects.is_empty());
        let hypotheses =
            try_seeds(training_set, &seeds)?.into_iter().filter(|(_, hypothesis)| hypothesis.contrast > tail);
        let complete = |hypothesis: Hypothesis| {
            hypothesis.complete(training_set, &thresholds)?.purify(training_set, &thresholds, least as usize)
        };
        let merit = |object: &Completed| merit(object, &thresholds);
        let Some((_, object)) = best_completion(training_set, hypotheses, &complete, &merit)? else { break };
        let gained =
            (0..photos).filter(|&photo| is_open[photo] && object.hypothesis.z_score(photo) > EXPLAINED).count();
        if (gained as f32) < least || !is_significant(&object.hypothesis, photos, objects.is_empty()) {
            failures += 1;
            continue;
        }
        for (photo, threshold) in thresholds.iter_mut().enumerate() {
            *threshold = threshold.max(object.hypothesis.z_score(photo));
        }
        objects.push(object);
    }
    let explained = thresholds.iter().filter(|own| **own >= EXPLAINED).count();
    Ok(if covers(explained, photos) { objects } else { Vec::new() })
}

/// The seeds that are tried for each aspect.
const SEEDS: usize = 8;

/// Takes out the candidates that have the most evidence in the open photos.
fn take_seeds(candidates: &mut Vec<SeedCandidate>, is_open: &[bool], is_first: bool) -> Vec<Seed> {
    let promise = |candidate: &SeedCandidate| {
        let open = candidate.instances.iter().zip(is_open).filter_map(|(one, open)| one.filter(|_| *open));
        open.map(|(_, evidence)| benefit(evidence)).sum::<f32>()
    };
    sort_by_number(candidates, |candidate| -promise(candidate));
    let count = if is_first { 2 * SEEDS } else { SEEDS };
    candidates.drain(..count.min(candidates.len())).map(|candidate| candidate.seed(is_open)).collect()
}

/// A piece, such as a fuselage, varies less than its whole and so stands out more. But it is the whole that is wanted,
/// so size counts too.
fn merit(object: &Completed, thresholds: &[f32]) -> f32 {
    let gain = |(photo, threshold): (usize, &f32)| (object.hypothesis.z_score(photo) - threshold).max(0.0);
    if object.hypothesis.is_convincing() {
        object.size() * thresholds.iter().enumerate().map(gain).sum::<f32>()
    } else {
        0.0
    }
}

/// The best of many seeds flatters a few photos: `n` of dense clutter reach a contrast of up to 17 / √n by luck.
const LUCK: f32 = 18.0;

fn is_significant(hypothesis: &Hypothesis, photos: usize, is_first: bool) -> bool {
    let least_contrast = (LUCK / (photos as f32).sqrt()).max(if is_first { 0.0 } else { FURTHER_CONTRAST });
    hypothesis.is_convincing() && hypothesis.contrast >= least_contrast
}

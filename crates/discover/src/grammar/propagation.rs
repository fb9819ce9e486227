//! Knowledge propagation: the points say which images show an aspect and at what pose, and from that a mask model and
//! an edgelet model are learned. Those find the aspect in the images that the points missed, and the points are then
//! grown again on all of them.

use aog_vision::{Point, Pose, Rect};

use super::growth::{Grown, MOST_ASPECTS, regrow};
use super::triplets::{Entry, Sample, benefit};
use super::{extent, label};
use crate::Error;
use crate::calibration::Member;
use crate::completion::{Seed, TRIAL_PHOTOS, Trial, Whole, best_whole, try_seeds};
use crate::corpus::{Corpus, covers};
use crate::model::Aspect;
use crate::points::Frame;

/// The seeds that are tried for each aspect.
const SEEDS: usize = 8;
/// The search ends after so many aspects that came to nothing.
const PATIENCE: usize = 2;
/// The contrast that each aspect after the first needs, since each adds its own false alarms.
const FURTHER_CONTRAST: f32 = 4.0;
/// The best of many seeds flatters a few photos: `n` of dense clutter reach a contrast of up to 17 / √n by luck.
const LUCK: f32 = 18.0;
/// A photo shows an aspect if it stands this many standard deviations above the decoys.
const BAR: f32 = 0.75;
/// An aspect must explain at least so many photos that no other does, and this share of all.
const LEAST_MEMBERS: (usize, f32) = (5, 0.06);
/// Frames that differ by fewer degrees have one turn.
const SAME_TURN: f32 = 25.0;
/// A photo that stands this many standard deviations above chance needs no further aspect.
const EXPLAINED: f32 = 2.5;

/// Something that the points found: its box, and its frame and evidence in each image.
struct Lead {
    bounds: Rect,
    sightings: Vec<Option<(Frame, f32)>>,
}

impl Lead {
    fn best<'a>(&'a self, is_open: &'a [bool]) -> Vec<(usize, Frame, f32)> {
        let all = self
            .sightings
            .iter()
            .enumerate()
            .filter_map(|(photo, one)| Some((photo, one.as_ref()?.0, one.as_ref()?.1)));
        let mut open: Vec<_> = all.filter(|one| is_open[one.0]).collect();
        open.sort_by(|a, b| b.2.total_cmp(&a.2));
        open.truncate(TRIAL_PHOTOS);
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

fn leads(dictionary: &[Entry], grown: &[Grown]) -> Vec<Lead> {
    let aspects = grown.iter().map(|grown| Lead {
        bounds: extent(&grown.constellation.triplets),
        sightings: grown.sightings.iter().map(|one| one.as_ref().map(|one| (one.frame, one.evidence))).collect(),
    });
    // Where the points are too weak to grow an aspect, a single triplet can still show the edgelets the way.
    let triplets = dictionary.iter().map(|entry| Lead {
        bounds: extent(&[(entry.triplet.clone(), Frame::UNIT)]),
        sightings: entry
            .occurrences
            .iter()
            .map(|one| one.as_ref().map(|one| (one.frame, one.evidence - entry.cost)))
            .collect(),
    });
    aspects.chain(triplets).collect()
}

/// The aspects that all three models describe, each with its members.
pub(super) fn propagate(
    corpus: &Corpus,
    sample: &Sample,
    dictionary: &[Entry],
    wholes: Vec<Whole>,
) -> Result<Vec<(Aspect, Vec<Member>)>, Error> {
    let photos = 0..corpus.photos.len();
    let standings: Vec<Vec<f32>> =
        wholes.iter().map(|whole| photos.clone().map(|photo| whole.trial.standing(photo)).collect()).collect();
    let count = wholes.len();
    let finish = |(index, mut whole): (usize, Whole)| {
        let rivals = |photo: usize| {
            (0..count).filter(|&other| other != index).map(|other| standings[other][photo]).fold(BAR, f32::max)
        };
        whole.trial.admit(&photos.clone().map(rivals).collect::<Vec<_>>());
        let (aspect, members) = whole.finish(corpus, label(index, count))?;
        let mut frames = vec![None; photos.len()];
        members.iter().filter(|one| !one.pose.mirrored).for_each(|one| frames[one.photo] = Some(Frame::of(&one.pose)));
        Ok((Aspect { points: regrow(sample, dictionary, &frames)?, ..aspect }, members))
    };
    wholes.into_iter().enumerate().map(finish).collect()
}

/// Adds one aspect after another, each from the best leads in the photos that the others leave unexplained.
pub(super) fn find_wholes(corpus: &Corpus, dictionary: &[Entry], grown: &[Grown]) -> Result<Vec<Whole>, Error> {
    let mut leads = leads(dictionary, grown);
    let mut wholes = Vec::new();
    let photos = corpus.photos.len();
    let mut bars = vec![BAR; photos];
    let least = (LEAST_MEMBERS.1 * photos as f32).max(LEAST_MEMBERS.0 as f32);
    let mut failures = 0;
    while wholes.len() < MOST_ASPECTS && failures < PATIENCE {
        let is_open: Vec<bool> = bars.iter().map(|own| *own < EXPLAINED).collect();
        if (is_open.iter().filter(|open| **open).count() as f32) < least {
            break;
        }
        // Once most photos are explained, the rest hold odd members more often than a further aspect.
        let tail = if 4 * is_open.iter().filter(|open| **open).count() < photos { FURTHER_CONTRAST } else { 0.0 };
        let promise = |lead: &Lead| {
            let open = lead.sightings.iter().zip(&is_open).filter_map(|(one, open)| one.filter(|_| *open));
            open.map(|(_, evidence)| benefit(evidence)).sum::<f32>()
        };
        leads.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        let count = if wholes.is_empty() { 2 * SEEDS } else { SEEDS };
        let seeds: Vec<Seed> = leads.drain(..count.min(leads.len())).map(|lead| lead.seed(&is_open)).collect();
        let trials = try_seeds(corpus, &seeds)?.into_iter().filter(|(_, trial)| trial.contrast > tail);
        let complete = |trial: Trial| trial.complete(corpus, &bars)?.purify(corpus, &bars, least as usize);
        // A piece, such as a fuselage, varies less than its whole and so stands out more. But it is the whole that is wanted.
        let merit = |whole: &Whole| {
            let gain = |(photo, bar): (usize, &f32)| (whole.trial.standing(photo) - bar).max(0.0);
            if whole.trial.is_convincing() {
                whole.size() * bars.iter().enumerate().map(gain).sum::<f32>()
            } else {
                0.0
            }
        };
        let Some((_, whole)) = best_whole(corpus, trials, complete, merit)? else { break };
        let gained = (0..photos).filter(|&photo| is_open[photo] && whole.trial.standing(photo) > EXPLAINED).count();
        if (gained as f32) < least
            || !whole.trial.is_convincing()
            || whole.trial.contrast < LUCK / (photos as f32).sqrt()
            || !wholes.is_empty() && whole.trial.contrast < FURTHER_CONTRAST
        {
            failures += 1;
            continue;
        }
        bars.iter_mut().enumerate().for_each(|(photo, bar)| *bar = bar.max(whole.trial.standing(photo)));
        wholes.push(whole);
    }
    let explained = bars.iter().filter(|own| **own >= EXPLAINED).count();
    Ok(if covers(explained, photos) { wholes } else { Vec::new() })
}

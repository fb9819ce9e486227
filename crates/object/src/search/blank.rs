//! Keypoints that belong on blank ground, as at the tip of a torn wing.
//!
//! Such a point is seldom found there: it slides to the torn edge, where a vein ends much as it did at the margin. So the
//! points whose patches are unlike their usual ones are placed from the others, and the contrast is measured there too.

use aog_numeric::{median, quantile, sort_by_number};
use aog_vision::{Point, Pose, Pyramid};

use super::Searcher;
use crate::features::Patch;
use crate::model::{Doubt, Guess, Landmarks, frame_of, local_turn, misfit};

impl Landmarks {
    /// The frame of each keypoint's patch.
    pub(crate) fn patch_frames(&self, points: &[Point], mirrored: bool) -> Vec<Pose> {
        let pose = frame_of(&self.mean, points, mirrored);
        let shape: Vec<Point> = points.iter().map(|&point| pose.to_model(point)).collect();
        let turn = |point: usize| if self.bends { local_turn(&self.mean, &shape, point) } else { 0.0 };
        let frame = |point: usize| pose.compose(&Pose { angle: turn(point), ..Pose::scaled(1.0) });
        (0..points.len()).map(|point| Pose { origin: points[point], ..frame(point) }).collect()
    }
}

/// How the keypoints of one object look, against their usual patches.
struct Inspection<'a> {
    doubt: &'a Doubt,
    pyramid: &'a Pyramid<'a>,
    frames: Vec<Pose>,
    /// For each, the standard deviations by which it is more unlike its usual patch than the object's better points are.
    unlikeness: Vec<f32>,
    /// For each, the logarithm of its contrast over the usual one.
    contrasts: Vec<f32>,
    /// Below this, that is blank.
    faintest: f32,
}

impl<'a> Inspection<'a> {
    fn new(doubt: &'a Doubt, pyramid: &'a Pyramid<'a>, frames: Vec<Pose>) -> Self {
        /// This share of the points is taken to be in sight. They tell how dim the photo is, and how unlike the others.
        const IN_SIGHT: f32 = 0.35;

        let (unlikeness, contrasts): (Vec<f32>, Vec<f32>) = (frames.iter().zip(&doubt.patches))
            .map(|(frame, usual)| {
                let Patch { pattern, contrast } = Patch::new(pyramid, frame);
                let misfit = misfit(&pattern, &usual.pattern);
                ((misfit - usual.misfit.mean) / usual.misfit.deviation, contrast - usual.contrast)
            })
            .unzip();
        let overall = quantile(unlikeness.iter().copied(), IN_SIGHT).max(0.0);
        let faintest = quantile(contrasts.iter().copied(), 1.0 - IN_SIGHT).min(0.0) - doubt.blank;
        let unlikeness = unlikeness.into_iter().map(|own| own - overall).collect();
        Self { doubt, pyramid, frames, unlikeness, contrasts, faintest }
    }

    /// The keypoints that lie on blank ground, or would if they were where the others put them.
    fn blank(&self) -> Vec<usize> {
        /// A point is suspect from this unlikeness on.
        const SUSPECT: f32 = 1.0;
        /// It is cleared if it lies within this many standard deviations of where the others put it.
        const IN_PLACE: f32 = 2.0;

        let points: Vec<Point> = self.frames.iter().map(|frame| frame.origin).collect();
        let is_faint = |point: usize| self.contrasts[point] < self.faintest;
        let least = median(self.unlikeness.iter().copied()).max(SUSPECT);
        let mut suspects: Vec<usize> =
            (0..points.len()).filter(|&point| is_faint(point) || self.unlikeness[point] > least).collect();
        while !suspects.is_empty() {
            let Some(guesses) = self.doubt.shape.given(&points, self.frames[0].mirrored, &suspects) else { break };
            let guessed = || suspects.iter().copied().zip(guesses.iter().copied());
            let mut cleared: Vec<_> =
                guessed().filter(|(point, it)| it.surprise < IN_PLACE && !is_faint(*point)).collect();
            if cleared.is_empty() {
                let is_blank =
                    |&(point, guess): &(usize, Guess)| is_faint(point) || self.is_blank_at(point, guess.position);
                return guessed().filter(is_blank).map(|(point, _)| point).collect();
            }
            // Each that is cleared makes the guesses at the others surer, so only the best few are at a time.
            sort_by_number(&mut cleared, |(point, guess)| 2.0 * guess.surprise + self.unlikeness[*point]);
            cleared.truncate(cleared.len().div_ceil(4));
            suspects.retain(|point| cleared.iter().all(|(other, _)| other != point));
        }
        Vec::new()
    }

    fn is_blank_at(&self, point: usize, origin: Point) -> bool {
        let patch = Patch::new(self.pyramid, &Pose { origin, ..self.frames[point] });
        patch.contrast - self.doubt.patches[point].contrast < self.faintest
    }
}

/// Keypoints of which some were on blank ground.
pub(super) struct Mended {
    pub(super) points: Vec<Point>,
    /// Those, with the error of each in pixels.
    pub(super) hidden: Vec<(usize, f32)>,
}

impl Landmarks {
    /// The points with those on blank ground placed from the others, and the others, which they had dragged along, placed
    /// again without them.
    pub(super) fn mended(&self, doubt: &Doubt, searcher: &Searcher, parsed: &Pose, points: &[Point]) -> Mended {
        /// On a torn object, a point that is this unlike its usual patch has slid to the tear from just beyond it.
        const ASTRAY: f32 = 4.75;

        let inspect =
            |points: &[Point]| Inspection::new(doubt, searcher.pyramid, self.patch_frames(points, parsed.mirrored));
        let guessed = |mut points: Vec<Point>, lost: &[usize]| {
            let guesses = doubt.shape.given(&points, parsed.mirrored, lost).unwrap_or_default();
            lost.iter().zip(&guesses).for_each(|(&point, guess)| points[point] = guess.position);
            Mended { points, hidden: lost.iter().zip(guesses).map(|(&point, guess)| (point, guess.error)).collect() }
        };
        let mut lost = inspect(points).blank();
        if lost.is_empty() {
            return Mended { points: points.to_vec(), hidden: Vec::new() };
        }
        let photo = (searcher.pyramid, &searcher.hierarchy.extractor.parameters);
        let points = self.regressed(photo, parsed, guessed(points.to_vec(), &lost).points, &lost);
        let again = inspect(&points);
        lost.extend(again.blank());
        lost.extend((0..points.len()).filter(|&point| again.unlikeness[point] > ASTRAY));
        lost.sort_unstable();
        lost.dedup();
        guessed(points, &lost)
    }
}

//! The search of a photo, from coarse to fine.
//!
//! Each octave of smaller sizes costs four times the one before it, so the search goes in passes. A size or turn that
//! training never showed pays a penalty, since it has so many more places to get lucky in.
//!
//! | Pass | When | Penalty, in points of score |
//! |---|---|---|
//! | From two thirds of the least share of the frame that training saw, to three times the greatest size | Always | |
//! | For keypoints, the other right angles | No candidate scores 1 | 0.3 |
//! | For keypoints, the other turns of one object, where it lies | It scores from 1 to 2 | 0.3 |
//! | Smaller sizes, an octave at a time, down to a third of the least seen | No candidate scores 0.25, or an object is small or has an unusual share of the frame | 0.2 an octave below two thirds of the least size in pixels |
//! | For keypoints that keep their places, every turn | Still no candidate scores 1 | 0.3 |
//!
//! A pass over many turns goes by [`headings`](super::headings) if the model can tell them.

use std::collections::BTreeSet;

use aog_vision::{ParseSettings, Rect, Rotation};

use super::headings::{aim, headings};
use crate::calibration::GOOD_FIT;
use crate::class::NEAR;
use crate::range::WIDENING;
use crate::search::{Search, Sweep};
use crate::{Candidate, Class, Detector, Range, USUAL_SCORE};

/// In points of score: for each octave below the sizes near those seen, and for any turn that training never showed.
const OCTAVE_PENALTY: f32 = 0.2;
const TURN_PENALTY: f32 = 0.3;

/// What is searched for one class in one image.
struct Plan {
    /// The first pass.
    usual: Range,
    /// The greatest scale that is near those of training. Levels fall alike below it, however far the pass reaches
    /// above.
    near: f32,
    /// The least scale that pays no penalty: as a share of the frame, or in pixels, it is near one that training saw.
    free: f32,
    /// The least scale that later passes may reach.
    floor: f32,
    /// The least scale that has been searched.
    reached: f32,
    other_turns: Rotation,
}

impl Plan {
    fn new(class: &Class, frame: &Rect, settings: &ParseSettings) -> Self {
        /// The most model pixels, in millions, of a level that only widens the search.
        const MOST_WIDENED_MEGAPIXELS: f32 = 16.0;

        let side = frame.area().sqrt();
        let shares = class.seen.shares.map(|(least, greatest)| (least * side, greatest * side));
        let (least, greatest) = [shares, class.seen.pixels]
            .into_iter()
            .flatten()
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((class.length, class.length));
        let first =
            (class.seen.least_usual(frame).unwrap_or(least), shares.map_or(f32::INFINITY, |_| greatest * WIDENING));
        let usual = Range::new(class, settings.size.unwrap_or(first), frame, settings);
        let affordable = side / (1e6 * MOST_WIDENED_MEGAPIXELS).sqrt();
        let widest = (least / WIDENING / class.length).max(class.least_legible()).max(affordable);
        Self {
            floor: if settings.size.is_some() { usual.scales.0 } else { widest.min(usual.scales.0) },
            near: shares.filter(|_| settings.size.is_none()).map_or(f32::INFINITY, |it| NEAR * it.1 / class.length),
            free: usual.scales.0.min(class.seen.pixels.map_or(f32::INFINITY, |it| it.0 / NEAR / class.length)),
            reached: usual.scales.0,
            other_turns: if settings.rotation == Rotation::AsTrained { class.other_turns } else { Rotation::None },
            usual,
        }
    }

    /// Refinement may reach every size of the plan.
    fn sweep(&self, class: usize, range: Range) -> Sweep {
        Sweep { class, limits: Range { scales: (self.floor, self.usual.scales.1), ..range.clone() }, range }
    }

    /// The sizes near those of training, and the larger ones.
    fn first(&self, class: usize) -> impl Iterator<Item = Sweep> {
        let (least, greatest) = self.usual.scales;
        let near = self.near.max(least);
        let spans = [Some((least, near.min(greatest))), (near < greatest).then_some((near, greatest))];
        spans.into_iter().flatten().map(move |scales| self.sweep(class, Range { scales, ..self.usual.clone() }))
    }

    /// The next octave down, but not far below `wanted`.
    fn widen(&mut self, class: usize, wanted: f32, step: f32) -> Option<Sweep> {
        let wanted = wanted.max(self.floor);
        // The last level bears half a step itself.
        if wanted * step.sqrt() >= self.reached {
            return None;
        }
        let scales = (wanted.min(self.reached / step).max(self.reached / 2.0), self.reached);
        self.reached = scales.0;
        let scales = (scales.0, scales.1.min(self.usual.scales.1));
        Some(self.sweep(class, Range { scales, ..self.usual.clone() }))
    }

    /// The usual sizes at these of its other turns, if it has any.
    fn turn(&self, class: usize, turns: Rotation) -> Option<Sweep> {
        /// Other turns are scanned this many times as far apart as usual ones. Refinement climbs from there.
        const COARSER_TURNS: f32 = 2.0;

        let range = Range { angle_step: COARSER_TURNS * self.usual.angle_step, ..self.usual.turned(turns) };
        let limits = self.sweep(class, self.usual.turned(self.other_turns)).limits;
        (self.other_turns != Rotation::None && self.usual.turn < 180.0).then_some(Sweep { class, range, limits })
    }

    fn penalty<P>(&self, Candidate { pose, .. }: &Candidate<P>) -> f32 {
        let is_turned = self.other_turns != Rotation::None && self.usual.degrees_beyond(pose.angle) > 1.0;
        OCTAVE_PENALTY * (self.free / pose.scale).log2().max(0.0) + TURN_PENALTY * f32::from(is_turned)
    }
}

pub(crate) fn run<D: Detector>(search: &mut Search<D>) -> Result<(), D::Error> {
    let classes = search.detector.classes();
    let mut plans: Vec<Plan> = classes.iter().map(|class| Plan::new(class, &search.frame(), search.settings)).collect();
    let first = plans.iter().enumerate().flat_map(|(class, plan)| plan.first(class)).collect();
    pass(search, &plans, first)?;
    try_turns(search, &plans, |_| Rotation::Quarters)?;
    turn_in_place(search, &plans)?;
    loop {
        let wanted = smallest_wanted(search, &plans);
        let widen =
            |(class, plan): (usize, &mut Plan)| plan.widen(class, wanted[class], classes[class].sampling.scale_step);
        let sweeps: Vec<Sweep> = plans.iter_mut().enumerate().filter_map(widen).collect();
        if sweeps.is_empty() {
            return try_turns(search, &plans, |plan| plan.other_turns);
        }
        pass(search, &plans, sweeps)?;
    }
}

fn pass<D: Detector>(search: &mut Search<D>, plans: &[Plan], sweeps: Vec<Sweep>) -> Result<(), D::Error> {
    let penalty = |candidate: &Candidate<D::Parse>| plans[candidate.class].penalty(candidate);
    sweeps.iter().try_for_each(|sweep| search.check_size(sweep))?;
    let (aimed, plain): (Vec<_>, Vec<_>) = sweeps.into_iter().partition(|sweep| headings(search, sweep).is_some());
    aim(search, &aimed, &penalty)?;
    search.pass(&plain, &penalty)
}

/// Searches other turns of the classes that have no good fit.
fn try_turns<D: Detector>(
    search: &mut Search<D>,
    plans: &[Plan],
    turns: fn(&Plan) -> Rotation,
) -> Result<(), D::Error> {
    let poor = plans.iter().enumerate().filter(|&(class, _)| fitting_looks(search, class, GOOD_FIT).is_empty());
    let sweeps = poor.filter_map(|(class, plan)| plan.turn(class, turns(plan))).collect();
    pass(search, plans, sweeps)
}

/// Tries the other turns of each object that fits worse than usual, where it lies. A specimen that looks somewhat like
/// itself upside down fits well enough the wrong way round.
fn turn_in_place<D: Detector>(search: &mut Search<D>, plans: &[Plan]) -> Result<(), D::Error> {
    let doubtful = search.found.iter().filter(|found| (GOOD_FIT..USUAL_SCORE).contains(&found.score));
    let sweep = |Candidate { class, pose, bounds, .. }: &Candidate<D::Parse>| {
        let mut sweep = plans[*class].turn(*class, plans[*class].other_turns)?;
        sweep.range.scales = (pose.scale, pose.scale);
        sweep.range.area = Some(Rect::around([bounds.centre()]).grown(bounds.width.min(bounds.height) / 4.0));
        Some(sweep)
    };
    let sweeps: Vec<Sweep> = doubtful.filter_map(|found| sweep(&found.candidate)).collect();
    sweeps.into_iter().try_for_each(|sweep| pass(search, plans, vec![sweep]))
}

/// The classes with the label of this one that have a candidate of at least this score.
fn fitting_looks<D: Detector>(search: &Search<D>, class: usize, least: f32) -> Vec<usize> {
    let classes = search.detector.classes();
    let fitting = search.found.iter().filter(|found| found.score >= least).map(|found| found.candidate.class);
    let looks: BTreeSet<usize> = fitting.filter(|&look| classes[look].label == classes[class].label).collect();
    looks.into_iter().collect()
}

/// For each class, the scale down to which the search should go, given what it has found.
fn smallest_wanted<D: Detector>(search: &Search<D>, plans: &[Plan]) -> Vec<f32> {
    /// An object that scores less may be clutter, and does not keep the search from widening.
    const SURE: f32 = 0.25;
    /// Sizes are searched down to this factor below the smallest object found.
    const BELOW_FOUND: f32 = 1.6;
    /// An object up to this factor above the shares of the frame that training saw is framed as usual.
    const ABOVE_SHARES: f32 = 1.25;

    let wanted = |index: usize| {
        let class = &search.detector.classes()[index];
        let plan = &plans[index];
        let objects = search.found.iter().filter(|found| found.candidate.class == index && found.score >= 0.0);
        let scales = objects.map(|object| object.candidate.pose.scale);
        let (smallest, largest) = scales.fold((f32::INFINITY, 0.0f32), |span, it| (span.0.min(it), span.1.max(it)));
        // A photo that is framed otherwise than those of training says nothing of what else it holds.
        let is_framed_as_usual = class.seen.shares.is_none_or(|(_, greatest)| {
            let side = search.frame().area().sqrt();
            smallest >= plan.usual.scales.0 && largest * class.length <= ABOVE_SHARES * greatest * side
        });
        if is_framed_as_usual { smallest / BELOW_FOUND } else { 0.0 }
    };
    let of_label = |class| fitting_looks(search, class, SURE).into_iter().map(wanted).reduce(f32::min).unwrap_or(0.0);
    (0..plans.len()).map(of_label).collect()
}

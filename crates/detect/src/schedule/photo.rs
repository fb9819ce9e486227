//! The search of a photo, from coarse to fine.
//!
//! Each octave of smaller sizes costs four times the one before it. So the sizes that training saw, and all larger
//! ones, come first. Smaller sizes and other turns follow only while nothing fits well, or while the objects that were
//! found are among the smallest searched. A size or turn that training never showed pays a price, since it has so many
//! more places to get lucky in.

use aog_vision::{ParseSettings, Rect, Rotation};

use crate::class::BELOW_SHARES;
use crate::range::WIDENING;
use crate::search::{GOOD_FIT, Search, Sweep};
use crate::{Candidate, Class, Detector, Range};

/// Sizes are searched down to this factor below the smallest object found.
const BELOW_FOUND: f32 = 1.6;
/// Below this many image pixels per model pixel, an object that training saw larger has lost too much to be told from
/// clutter.
const LEAST_WIDENED_SCALE: f32 = 0.5;
/// The most model pixels, in millions, of a level that only widens the search.
const MOST_WIDENED_MEGAPIXELS: f32 = 16.0;
/// In points of score: for each octave below the first pass, and for any turn that training never showed.
const OCTAVE_PRICE: f32 = 0.2;
const TURN_PRICE: f32 = 0.3;
/// Other turns are scanned this many times as far apart as usual ones. Refinement climbs from there.
const COARSER_TURNS: f32 = 2.0;

/// What is searched for one class in one image.
struct Plan {
    /// The first pass.
    usual: Range,
    /// The least scale that later passes may reach.
    floor: f32,
    /// The least scale that has been searched.
    reached: f32,
    other_turns: Rotation,
}

impl Plan {
    fn new(class: &Class, frame: &Rect, settings: &ParseSettings) -> Self {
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
        let legible =
            LEAST_WIDENED_SCALE.min(class.seen.pixels.map_or(1.0, |seen| seen.0 / BELOW_SHARES / class.length));
        let affordable = side / (1e6 * MOST_WIDENED_MEGAPIXELS).sqrt();
        let widest = (least / WIDENING / class.length).max(legible).max(affordable).max(class.sampling.least_scale);
        Self {
            floor: if settings.size.is_some() { usual.scales.0 } else { widest.min(usual.scales.0) },
            reached: usual.scales.0,
            other_turns: if settings.rotation == Rotation::AsTrained { class.other_turns } else { Rotation::None },
            usual,
        }
    }

    /// Refinement may reach every size of the plan.
    fn sweep(&self, class: usize, range: Range) -> Sweep {
        Sweep { class, limits: Range { scales: (self.floor, self.usual.scales.1), ..range.clone() }, range }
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
        let range = Range { angle_step: COARSER_TURNS * self.usual.angle_step, ..self.usual.turned(turns) };
        let limits = self.sweep(class, self.usual.turned(self.other_turns)).limits;
        (self.other_turns != Rotation::None && self.usual.turn < 180.0).then_some(Sweep { class, range, limits })
    }

    fn price<P>(&self, Candidate { pose, .. }: &Candidate<P>) -> f32 {
        let is_turned = self.other_turns != Rotation::None && self.usual.degrees_beyond(pose.angle) > 1.0;
        OCTAVE_PRICE * (self.usual.scales.0 / pose.scale).log2().max(0.0) + TURN_PRICE * f32::from(is_turned)
    }
}

pub(crate) fn run<D: Detector>(search: &mut Search<D>) -> Result<(), D::Error> {
    let classes = search.detector.classes();
    let mut plans: Vec<Plan> = classes.iter().map(|class| Plan::new(class, &search.frame(), search.settings)).collect();
    let first = plans.iter().enumerate().map(|(class, plan)| plan.sweep(class, plan.usual.clone())).collect();
    pass(search, &plans, first)?;
    try_turns(search, &plans, |_| Rotation::Quarters)?;
    loop {
        let wanted = smallest_wanted(search);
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
    search.pass(&sweeps, &|candidate| plans[candidate.class].price(candidate))
}

/// Searches other turns of the classes that have no good fit.
fn try_turns<D: Detector>(
    search: &mut Search<D>,
    plans: &[Plan],
    turns: fn(&Plan) -> Rotation,
) -> Result<(), D::Error> {
    let poor = plans.iter().enumerate().filter(|&(class, _)| !has_good_fit(search, class));
    let sweeps = poor.filter_map(|(class, plan)| plan.turn(class, turns(plan))).collect();
    pass(search, plans, sweeps)
}

fn has_good_fit<D: Detector>(search: &Search<D>, class: usize) -> bool {
    search.found.iter().any(|found| found.candidate.class == class && found.score >= GOOD_FIT)
}

/// For each class, the scale down to which the search should go, given what it has found.
fn smallest_wanted<D: Detector>(search: &Search<D>) -> Vec<f32> {
    let wanted = |class: usize| {
        let objects = search.found.iter().filter(|found| found.candidate.class == class && found.score >= 0.0);
        let smallest = objects.map(|object| object.candidate.pose.scale).fold(f32::INFINITY, f32::min);
        if has_good_fit(search, class) { smallest / BELOW_FOUND } else { 0.0 }
    };
    (0..search.detector.classes().len()).map(wanted).collect()
}

//! The search of a sheet, on which objects share one scale.
//!
//! A sheet's *zoom* is its scale over that of the examples. A sample of it is first searched at zoom 1, and if the
//! strongest matches there are beyond chance, no other zoom is tried. Otherwise growing samples are searched at every
//! zoom. The strongest matches of the best one tell by the places of their parts how far off it is, and
//! the whole sheet is searched at the zoom that they agree on. An enlarged detail does not hide the drawing around it.

mod coverage;
mod leaders;
mod turns;

use aog_numeric::sort_by_number;
use rayon::prelude::*;

use self::coverage::{Coverage, range};
use self::leaders::Leaders;
use crate::calibration::GOOD_FIT;
use crate::range::WIDENING;
use crate::search::{Search, Sweep};
use crate::{Detector, Scored};

/// The model pixels of the first sample: at zoom 1, and at each other zoom.
const FIRST_LOOK: f32 = 1e6;
const FIRST_PROBE: f32 = 1.5e5;
/// With less than this share of the strength that convinces, matches say nothing of the zoom.
const CREDIBLE: f32 = 0.25;

pub(crate) fn run<D: Detector>(search: &mut Search<D>) -> Result<(), D::Error> {
    match search.settings.size {
        Some(lengths) => {
            let sweep = |(class, own)| {
                let range = range(search, own, lengths);
                Sweep { class, limits: range.clone(), range }
            };
            let sweeps: Vec<_> = search.detector.classes().iter().enumerate().map(sweep).collect();
            search.pass(&sweeps, &|_| 0.0)?;
        }
        None => search.found = at_best_zoom(search)?,
    }
    search.detector.explain_away(&mut search.found);
    turns::drop_implausible(search);
    Ok(())
}

fn at_best_zoom<D: Detector>(search: &Search<D>) -> Result<Vec<Scored<D::Parse>>, D::Error> {
    /// Samples differ by luck. With this share of the strength of zoom 1's, another zoom is worth a whole search.
    const PROMISING: f32 = 0.7;

    let mut usual = first_look(search, 1.0)?;
    if is_crop(search) {
        return Ok(usual.finished(search)?.found);
    }
    let strength = Leaders::of(search, &usual).strength();
    if strength >= usual.chance() {
        return Ok(settled(search, usual)?.finished(search)?.found);
    }
    let mut rival = None;
    if let Some(zoom) = likeliest_other(search, &mut usual)? {
        let other = settled(search, first_look(search, zoom)?)?;
        // Small marks, such as letters, can pass for objects in numbers. So they always face all that zoom 1 has.
        if other.zoom > 1.0 && merit(search, &other) >= other.chance() {
            return with_surroundings(search, other.finished(search)?, usual);
        }
        if merit(search, &other) > PROMISING * strength {
            let other = other.finished(search)?;
            // Zoom 1 has the most to search, which a sheet that convinces as a whole is spared.
            if other.zoom > 1.0 && merit(search, &other) >= other.chance() {
                return with_surroundings(search, other, usual);
            }
            rival = Some(other);
        }
    }
    let usual = usual.finished(search)?;
    let strength = Leaders::of(search, &usual).strength();
    match rival.filter(|rival| merit(search, rival) > strength.max(CREDIBLE * rival.chance())) {
        Some(rival) => Ok(rival.found),
        None if strength > CREDIBLE * usual.chance() => Ok(settled(search, usual)?.finished(search)?.found),
        None => Ok(usual.found),
    }
}

/// What a larger zoom has found. That may be an enlarged detail, so what convinces elsewhere at zoom 1 joins it.
fn with_surroundings<D: Detector>(
    search: &Search<D>,
    mut larger: Coverage<D::Parse>,
    mut usual: Coverage<D::Parse>,
) -> Result<Vec<Scored<D::Parse>>, D::Error> {
    /// A nearer zoom finds the same objects.
    const APART: f32 = 1.4;
    /// A sample with this share of the strength that convinces is worth a whole search.
    const PROMISING: f32 = 0.5;

    let taken: Vec<_> = larger.found.iter().filter(|it| it.score >= GOOD_FIT).map(|it| it.candidate.bounds).collect();
    let elsewhere = |usual: &mut Coverage<D::Parse>| {
        usual.found.retain(|it| taken.iter().all(|other| other.iou(&it.candidate.bounds) == 0.0));
        Leaders::of(search, usual).strength() / usual.chance()
    };
    if larger.zoom >= APART && elsewhere(&mut usual) >= PROMISING {
        usual = usual.finished(search)?;
        if elsewhere(&mut usual) >= 1.0 {
            larger.found.append(&mut usual.found);
        }
    }
    Ok(larger.found)
}

/// An image of the very size of an object was cut to hold one.
fn is_crop<D: Detector>(search: &Search<D>) -> bool {
    /// A crop is longer or shorter than its object by less than this factor.
    const CROP_ROOM: f32 = 1.25;

    let length = search.frame().width.max(search.frame().height);
    let mut seen = search.detector.classes().iter().filter_map(|class| class.seen.pixels);
    seen.any(|(least, greatest)| (least / CROP_ROOM..=greatest * CROP_ROOM).contains(&length))
}

fn first_look<D: Detector>(search: &Search<D>, zoom: f32) -> Result<Coverage<D::Parse>, D::Error> {
    let mut coverage = Coverage::whole(search, zoom);
    coverage.extend(search, FIRST_LOOK)?;
    Ok(coverage)
}

/// A sample at the zoom that its matches suggest. Those that a wrong zoom finds lean towards it, so it looks again.
fn settled<D: Detector>(search: &Search<D>, mut sample: Coverage<D::Parse>) -> Result<Coverage<D::Parse>, D::Error> {
    /// The first look is taken again at most so often.
    const MOST_LOOKS: usize = 2;

    for _ in 0..MOST_LOOKS {
        let zoom = Leaders::of(search, &sample).tuned(search)?.zoom;
        if zoom == sample.zoom {
            break;
        }
        sample = first_look(search, zoom)?;
    }
    Ok(sample)
}

/// The strength of another zoom than 1, less its penalty.
fn merit<D: Detector>(search: &Search<D>, coverage: &Coverage<D::Parse>) -> f32 {
    Leaders::of(search, coverage).strength() - penalty(coverage.zoom)
}

fn penalty(zoom: f32) -> f32 {
    /// The strength that a zoom which training never showed gives up: at all, and for each octave below 1, where there
    /// are so many more places to get lucky in.
    const ZOOM_PENALTY: f32 = 0.8;
    const OCTAVE_PENALTY: f32 = 0.5;

    ZOOM_PENALTY + OCTAVE_PENALTY * (-zoom.log2()).max(0.0)
}

/// Samples every zoom, 1 among them, until one convinces or the budget is spent.
fn likeliest_other<D: Detector>(search: &Search<D>, usual: &mut Coverage<D::Parse>) -> Result<Option<f32>, D::Error> {
    /// Each sample is this many times the one before it.
    const GROWTH: f32 = 3.0;
    /// The other zooms together get as many model pixels as the sheet has at zoom 1, and so many more.
    const SPARE: f32 = 2e6;
    /// So many of the best zooms are tuned after each sample.
    const FINALISTS: usize = 2;

    // A match that is a step off its size still stands out, so every second step will do.
    let steps = search.detector.classes().iter().map(|class| class.sampling.scale_step);
    let step = steps.fold(WIDENING, f32::min).powi(2);
    let count = WIDENING.log(step).round() as i32;
    let zooms = (-count..=count).filter(|&power| power != 0).map(|power| step.powi(power));
    let mut probes: Vec<_> = zooms.map(|zoom| Coverage::probe(search, zoom)).collect();
    let budget = usual.area + SPARE;
    let mut sample = FIRST_PROBE;
    let mut best = None;
    let mut best_merit = 0.0;
    let mut is_convincing = false;
    loop {
        probes.par_iter_mut().try_for_each(|probe| probe.extend(search, sample))?;
        let mut ranked: Vec<_> = probes.iter().map(|probe| (Leaders::of(search, probe), probe)).collect();
        sort_by_number(&mut ranked, |it| -it.0.promise());
        for (leaders, probe) in ranked.into_iter().take(FINALISTS) {
            let tuned = leaders.tuned(search)?;
            let merit = tuned.strength() - penalty(tuned.zoom);
            if merit > f32::max(best_merit, CREDIBLE * probe.chance()) {
                best = Some(tuned.zoom);
                best_merit = merit;
                is_convincing = merit >= probe.chance();
            }
        }
        let open = probes.iter().filter(|probe| !probe.is_done()).count() as f32;
        let left = budget - probes.iter().map(|probe| probe.spent).sum::<f32>();
        if is_convincing || open == 0.0 || left < open * FIRST_PROBE {
            return Ok(best);
        }
        sample += (left / open).min((GROWTH - 1.0) * sample);
        usual.extend(search, sample * FIRST_LOOK / FIRST_PROBE)?;
        if Leaders::of(search, usual).strength() >= usual.chance() {
            return Ok(best);
        }
    }
}

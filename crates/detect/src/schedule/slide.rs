//! The search of a micrograph, in which all objects share one magnification.
//!
//! Its *zoom* is that magnification over training's. It is searched at zoom 1 first. If its objects fit poorly there, or
//! are all large or small, hill climbing on samples of it finds the zoom at which they fit best, and it is searched again.

use aog_numeric::median;
use aog_vision::{Point, Rect};

use crate::range::WIDENING;
use crate::search::{Search, Sweep};
use crate::view::levels;
use crate::{Detector, Range, Scored, USUAL_SCORE};

/// How well the candidates of one zoom fit.
struct Fit {
    /// Their mean score, weighted by area, so that the fragments of a wrong zoom do not count by their number.
    score: f32,
    /// The same with a few scores of zero added, so that one lucky find does not move the zoom.
    strength: f32,
    /// Their usual size, over the size that the zoom expects.
    size: f32,
}

impl Fit {
    fn of<D: Detector>(detector: &D, found: &[Scored<D::Parse>]) -> Option<Self> {
        const ZEROS: f32 = 3.0;

        let size = |it: &Scored<D::Parse>| detector.suggested_scale(&it.candidate) / it.candidate.pose.scale;
        let credible = found.iter().filter(|it| it.score > -USUAL_SCORE);
        let area: f32 = credible.clone().map(|it| size(it).powi(2)).sum();
        // Kish's effective number, since one large find may outweigh the rest.
        let count = area * area / credible.clone().map(|it| size(it).powi(4)).sum::<f32>();
        let score = credible.clone().map(|it| it.score * size(it).powi(2)).sum::<f32>() / area;
        (area > 0.0).then(|| Self {
            score,
            strength: score * count / (count + ZEROS),
            size: median(credible.map(size)),
        })
    }
}

pub(crate) fn run<D: Detector>(search: &mut Search<D>) -> Result<(), D::Error> {
    pass(search, 1.0)?;
    let zoom = best_zoom(search)?;
    if sweeps(search, zoom, None).iter().zip(sweeps(search, 1.0, None)).any(|(new, old)| new.range != old.range) {
        search.restart();
        pass(search, zoom)?;
    }
    if let Some((least, greatest)) = search.settings.size {
        search
            .found
            .retain(|it| (least..=greatest).contains(&it.candidate.bounds.width.max(it.candidate.bounds.height)));
    }
    Ok(())
}

fn pass<D: Detector>(search: &mut Search<D>, zoom: f32) -> Result<(), D::Error> {
    search.pass(&sweeps(search, zoom, None), &|_| 0.0)
}

fn best_zoom<D: Detector>(search: &Search<D>) -> Result<f32, D::Error> {
    /// From this mean score on, and within these sizes, the first zoom is right.
    const FAIR_FIT: f32 = 1.2;
    const USUAL_SIZES: (f32, f32) = (0.6, 1.5);
    /// The factor from one zoom to the next. Three steps reach the widest search.
    const STEP: f32 = 1.5;
    /// The strength that another zoom must gain. One step off the right zoom can gain half a point by chance.
    const LEAST_GAIN: f32 = 0.8;
    /// And reach, since an image without objects fits no zoom.
    const LEAST_STRENGTH: f32 = 0.7;

    let Some(first) = Fit::of(search.detector, &search.found) else { return Ok(1.0) };
    let Some(leader) = search.found.iter().max_by(|a, b| a.score.total_cmp(&b.score)) else { return Ok(1.0) };
    let is_poor = first.score < FAIR_FIT;
    let mut best = (1.0, (first.strength + LEAST_GAIN).max(LEAST_STRENGTH));
    for (step, is_likely) in [(STEP, first.size > USUAL_SIZES.1), (STEP.recip(), first.size < USUAL_SIZES.0)] {
        let mut last = first.strength;
        for power in (1..=WIDENING.log(STEP).ceil() as i32).filter(|_| is_poor || is_likely) {
            let zoom = step.powi(power);
            let Some(fit) = probe(search, zoom, leader.candidate.bounds.centre())? else { break };
            if fit.strength > best.1 {
                best = (zoom, fit.strength);
            }
            // Far from the right zoom, the fit is poor and flat.
            if fit.strength <= std::mem::replace(&mut last, fit.strength) && last > 0.0 {
                break;
            }
        }
    }
    Ok(best.0)
}

fn probe<D: Detector>(search: &Search<D>, zoom: f32, middle: Point) -> Result<Option<Fit>, D::Error> {
    let classes = search.detector.classes();
    let sweeps = sweeps(search, zoom, Some(middle));
    let levels = levels(classes, sweeps.iter().map(|sweep| (sweep.class, &sweep.range)));
    let mut views: Vec<_> = levels.iter().flat_map(|level| level.tiles(classes, &search.frame())).collect();
    views.iter_mut().for_each(|view| view.is_probe = true);
    let found: Vec<_> = search.scan(&views)?.into_iter().map(|it| search.scored(it, &|_| 0.0)).collect();
    Ok(Fit::of(search.detector, &found))
}

/// Each class at one scale: everywhere, or in a sample around a point.
fn sweeps<D: Detector>(search: &Search<D>, zoom: f32, middle: Option<Point>) -> Vec<Sweep> {
    /// The side of a sample, in model pixels.
    const SAMPLE: f32 = 256.0;

    let frame = search.frame();
    let sweep = |(class, own): (usize, &crate::Class)| {
        let scale = own.scale_at(zoom, search.settings.size);
        let side = SAMPLE * scale;
        let start = |middle: f32, length: f32| (middle - side / 2.0).min(length - side).max(0.0);
        let area = middle.map(|at| Rect::new(start(at.x, frame.width), start(at.y, frame.height), side, side));
        let range = Range { area, ..Range::upright(scale) };
        Sweep { class, limits: range.clone(), range }
    };
    search.detector.classes().iter().enumerate().map(sweep).collect()
}

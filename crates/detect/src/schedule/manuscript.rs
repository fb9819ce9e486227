//! The search of a handwritten page, on which all symbols share about one scale.
//!
//! Its *zoom* is that scale over training's. Loose shapes find something at any zoom, so the number of finds says
//! little. But they are surest at the right one, so samples of the page are searched at several.

use aog_numeric::{argmax, median, sort_by_number};
use aog_vision::Rect;

use crate::search::{Search, Sweep};
use crate::view::levels;
use crate::{Class, Detector, Range, Scored};

/// The factor from one zoom to the next, and the steps each way that reach the widest search.
const STEP: f32 = 1.45;
const STEPS: usize = 3;

pub(crate) fn run<D: Detector>(search: &mut Search<D>) -> Result<(), D::Error> {
    let zoom = best_zoom(search)?;
    search.pass(&sweeps(search, zoom), &|_| 0.0)?;
    if let Some((least, greatest)) = search.settings.size {
        search
            .found
            .retain(|it| (least..=greatest).contains(&it.candidate.bounds.width.max(it.candidate.bounds.height)));
    }
    Ok(())
}

fn best_zoom<D: Detector>(search: &Search<D>) -> Result<f32, D::Error> {
    /// A page is at least this sure at its right zoom, and two steps off hardly ever. One without symbols is at none, and keeps zoom 1.
    const SURE: f32 = 0.7;
    /// Writers differ by more than this factor, so a zoom that is so near 1 is taken to be.
    const SAME: f32 = 1.12;
    /// Another zoom must be so much surer than training's. A small hand fits a step below, and then mostly as other
    /// symbols.
    const LEAD: f32 = 0.2;

    let zoom = |index: f32| STEP.powf(index - STEPS as f32);
    let first = probe(search, 1.0, None)?;
    let written: Vec<Rect> = first.iter().map(|found| found.candidate.bounds).collect();
    let mut fits = [0.0; 2 * STEPS + 1];
    fits[STEPS] = sureness(search.detector, &first);
    for distance in 1..=STEPS {
        for index in [STEPS - distance, STEPS + distance] {
            fits[index] = sureness(search.detector, &probe(search, zoom(index as f32), Some(&written))?);
        }
        let best = argmax(fits);
        if best.abs_diff(STEPS) < distance && fits[best] >= SURE {
            break;
        }
    }
    let best = argmax(fits);
    if fits[best] < SURE || best != STEPS && fits[best] < fits[STEPS] + LEAD {
        return Ok(1.0);
    }
    let between = match fits.get(best.wrapping_sub(1)..best + 2) {
        Some(&[below, top, above]) => 0.5 * (above - below) / (2.0 * top - below - above).max(1e-3),
        _ => 0.0,
    };
    Ok(Some(zoom(best as f32 + between)).filter(|zoom| zoom.max(zoom.recip()) > SAME).unwrap_or(1.0))
}

/// The mean score of the accepted candidates, less a price if they are all large or all small.
fn sureness<D: Detector>(detector: &D, found: &[Scored<D::Parse>]) -> f32 {
    /// Scores of zero that are added, so that one lucky find does not move the zoom.
    const ZEROS: usize = 5;
    /// For each factor e in size. Symbols that are a step too large score nearly as well as at the right zoom.
    const OFF_SIZE: f32 = 1.5;

    let accepted = found.iter().filter(|found| found.score > 0.0);
    let size = |it: &Scored<D::Parse>| (detector.suggested_scale(&it.candidate) / it.candidate.pose.scale).ln();
    let mean = accepted.clone().map(|it| it.score).sum::<f32>() / (accepted.clone().count() + ZEROS) as f32;
    mean - OFF_SIZE * median(accepted.map(size)).abs()
}

/// A quick look at the whole page, or at the tiles with most of what is `written`.
fn probe<D: Detector>(
    search: &Search<D>,
    zoom: f32,
    written: Option<&[Rect]>,
) -> Result<Vec<Scored<D::Parse>>, D::Error> {
    /// The tiles of a sample, at each level.
    const TILES: usize = 6;

    let classes = search.detector.classes();
    let sweeps = sweeps(search, zoom);
    sweeps.iter().try_for_each(|sweep| search.check_size(sweep))?;
    let mut views = Vec::new();
    for level in levels(classes, sweeps.iter().map(|sweep| (sweep.class, &sweep.range))) {
        let mut tiles = level.tiles(classes, &search.frame());
        if let Some(written) = written {
            sort_by_number(&mut tiles, |tile| {
                let area = tile.in_image();
                -(written.iter().filter(|bounds| area.holds(bounds.centre())).count() as f32)
            });
            tiles.truncate(TILES);
        }
        views.extend(tiles);
    }
    views.iter_mut().for_each(|view| view.is_probe = true);
    Ok(search.scan(&views)?.into_iter().map(|candidate| search.scored(candidate, &|_| 0.0)).collect())
}

/// Each class at one scale.
fn sweeps<D: Detector>(search: &Search<D>, zoom: f32) -> Vec<Sweep> {
    let sweep = |(class, own): (usize, &Class)| {
        let range = Range::upright(own.scale_at(zoom, search.settings.size)).turned(search.settings.rotation);
        let range = Range { angle_step: own.sampling.angle_step, ..range };
        Sweep { class, limits: range.clone(), range }
    };
    search.detector.classes().iter().enumerate().map(sweep).collect()
}

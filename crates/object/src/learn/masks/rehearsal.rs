//! Held-out parses of the training objects, and the segmenter that is learned from them.

use aog_vision::Pyramid;
use ndarray::Array2;
use rand::RngExt;
use rayon::prelude::*;

use super::alignment::Aligned;
use super::backpropagation::{Pixel, fit_network};
use super::disguise::disguise;
use super::folds::Folds;
use super::specimen::Specimen;
use crate::learn::random::{Stream, generator};
use crate::model::{Hierarchy, Sizes};
use crate::search::{Candidate, Range, Searcher};
use crate::segment::{Canvas, Cues, ROUNDS, Segmenter, ZOOM, ensemble};
use crate::{Error, Rotation};

/// Sizes within this factor of the true one are searched.
const SIZE_DOUBT: f32 = 1.4;
/// Objects that are turned are searched at the nearest multiple of this many degrees, and at the two beside it.
const TURN_DOUBT: f32 = 15.0;
/// Held-out parses in all, the disguised ones included.
const REHEARSALS: usize = 125;
const MOST_DISGUISES: usize = 8;
/// Pixels that each network learns from.
const PIXELS: usize = 300_000;
/// A network learned from fewer objects does worse on new ones than the plain rule.
const LEAST_OBJECTS: usize = 10;
/// A network learned from this many objects is believed by half.
const DISTRUST: f32 = 15.0;
/// A parse whose box overlaps the true one less than this has found something else.
const LEAST_OVERLAP: f32 = 0.4;

/// What a model that has not seen an object makes of it.
pub(super) struct Rehearsal {
    pub(super) disguised: bool,
    pub(super) evidence: f32,
    pub(super) canvas: Canvas,
    /// The true mask on the canvas.
    pub(super) truth: Array2<f32>,
}

/// Parses each object as it is, and then in disguises, up to about `REHEARSALS` in all. Misses are left out.
pub(super) fn rehearse(
    objects: &[Aligned],
    folds: &Folds,
    weights: &[f64],
    sizes: &Sizes,
    seed: u64,
) -> Result<Vec<Rehearsal>, Error> {
    let count = REHEARSALS.clamp(objects.len(), MOST_DISGUISES * objects.len());
    let rehearse = |index: usize| {
        let (object, disguised) = (index % objects.len(), index >= objects.len());
        let (specimen, hierarchy) = (&objects[object].specimen, folds.without(object));
        if !disguised {
            return parse_held_out(specimen, specimen.pose.angle, hierarchy, weights, sizes, false);
        }
        let (image, mask) = disguise(specimen, &mut generator(seed, Stream::Disguises, index));
        Specimen::new(&image, specimen.photo, &mask)
            .map_or(Ok(None), |one| parse_held_out(&one, specimen.pose.angle, hierarchy, weights, sizes, true))
    };
    (0..count).into_par_iter().map(rehearse).filter_map(Result::transpose).collect()
}

fn parse_held_out(
    specimen: &Specimen,
    angle: f32,
    hierarchy: &Hierarchy,
    weights: &[f64],
    sizes: &Sizes,
    disguised: bool,
) -> Result<Option<Rehearsal>, Error> {
    let (pyramid, scale) = (Pyramid::new(specimen.image), specimen.pose.scale);
    let area = Some(specimen.bounds().grown(scale * sizes.length / 4.0));
    let scales = (scale / SIZE_DOUBT, scale * SIZE_DOUBT);
    let rotation = if sizes.turn > 0.0 { Rotation::Within(TURN_DOUBT) } else { Rotation::None };
    let range = Range { scales, heading: (angle / TURN_DOUBT).round() * TURN_DOUBT, rotation, mirror: true, area };
    let searcher = Searcher::new(hierarchy, weights, sizes, &pyramid, range);
    let found = searcher.search(f32::INFINITY, 2)?;
    let is_it = |found: &Candidate| found.placement.bounds.iou(&specimen.bounds()) > LEAST_OVERLAP;
    let Some(candidate) = found.into_iter().find(is_it) else { return Ok(None) };
    let canvas = Canvas::new(&searcher, &ensemble(&searcher, &candidate)?, ZOOM);
    let truth = specimen.coverage(&canvas.crop.frame(), canvas.size().1, canvas.size().0);
    Ok(Some(Rehearsal { disguised, evidence: candidate.evidence, canvas, truth }))
}

/// Learns a network for each round, each from the guesses that those before it make.
pub(super) fn train_segmenter(rehearsals: &[Rehearsal], seed: u64) -> Segmenter {
    let mut segmenter = Segmenter::default();
    let objects = rehearsals.iter().filter(|rehearsal| !rehearsal.disguised).count();
    for round in (0..ROUNDS).filter(|_| objects >= LEAST_OBJECTS) {
        let pixels = rehearsals.par_iter().enumerate().flat_map_iter(|(index, Rehearsal { canvas, truth, .. })| {
            let cues = Cues::new(canvas);
            let reading = cues.read(&segmenter.guess(canvas, &cues, round).0);
            let (planes, mut random) = (reading.planes(), generator(seed, Stream::Pixels, index * ROUNDS + round));
            let pixel = |_| {
                let at = random.random_range(0..truth.len());
                let place = (at / truth.ncols(), at % truth.ncols());
                Pixel {
                    cues: std::array::from_fn(|cue| planes[cue][at]),
                    plain_odds: reading.plain_odds[place],
                    truth: truth[place],
                }
            };
            (0..(PIXELS / rehearsals.len()).min(truth.len())).map(pixel).collect::<Vec<_>>()
        });
        let mut network =
            fit_network(&pixels.collect::<Vec<_>>(), objects, &mut generator(seed, Stream::Network, round));
        network.layers[2] *= objects as f32 / (objects as f32 + DISTRUST);
        segmenter.networks.push(network);
    }
    segmenter
}

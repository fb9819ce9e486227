//! Held-out parses of the training objects, and the segmenter that is learned from them.

use aog_vision::Pyramid;
use ndarray::Array2;
use rand::RngExt;
use rayon::prelude::*;

use super::alignment::Aligned;
use super::backpropagation::{Pixel, fit_network};
use super::folds::Folds;
use super::random::{Stream, generator};
use crate::model::Sizes;
use crate::search::{Placement, Range, Searcher};
use crate::segment::{Canvas, Cues, ROUNDS, Segmenter, ensemble};
use crate::{Error, Rotation};

/// Sizes within this factor of the true one are searched.
const SIZE_DOUBT: f32 = 1.4;
/// Pixels that each network learns from.
const PIXELS: usize = 300_000;
/// A parse whose box overlaps the true one less than this has found something else.
const LEAST_OVERLAP: f32 = 0.4;

/// What a model that has not seen an object makes of it.
pub(super) struct Rehearsal {
    pub(super) placement: Placement,
    pub(super) canvas: Canvas,
    /// The true mask on the canvas.
    pub(super) truth: Array2<f32>,
}

/// One for each object that its held-out model finds.
pub(super) fn rehearse(objects: &[Aligned], folds: &Folds, weights: &[f64], sizes: &Sizes) -> Result<Vec<Rehearsal>, Error> {
    let rehearse = |(index, Aligned { specimen, .. }): (usize, &Aligned)| {
        let (pyramid, scale) = (Pyramid::new(specimen.image), specimen.pose.scale);
        let area = Some(specimen.bounds().grown(scale * sizes.length / 4.0));
        let range = Range { scales: (scale / SIZE_DOUBT, scale * SIZE_DOUBT), rotation: Rotation::None, mirror: true, area };
        let searcher = Searcher { hierarchy: folds.without(index), weights, pyramid: &pyramid, range, length: sizes.length, exact: false };
        let found = searcher.search(f32::NEG_INFINITY, 3)?;
        let Some(placement) = found.into_iter().find(|found| found.bounds.iou(&specimen.bounds()) > LEAST_OVERLAP) else {
            return Ok(None);
        };
        let canvas = Canvas::new(&searcher, &ensemble(&searcher, &placement)?);
        let truth = specimen.coverage(&canvas.frame, canvas.size().1, canvas.size().0);
        Ok(Some(Rehearsal { placement, canvas, truth }))
    };
    objects.par_iter().enumerate().map(rehearse).filter_map(Result::transpose).collect()
}

/// Learns a network for each round, each from the guesses that those before it make.
pub(super) fn train_segmenter(rehearsals: &[Rehearsal], seed: u64) -> Segmenter {
    let mut segmenter = Segmenter::default();
    for round in (0..ROUNDS).filter(|_| rehearsals.len() >= LEAST_REHEARSALS) {
        let pixels = rehearsals.par_iter().enumerate().flat_map_iter(|(index, Rehearsal { canvas, truth, .. })| {
            let cues = Cues::new(canvas);
            let reading = cues.read(&segmenter.guess(canvas, &cues, round).0);
            let (planes, mut random) = (reading.planes(), generator(seed, Stream::Pixels, index * ROUNDS + round));
            let pixel = |_| {
                let at = random.random_range(0..truth.len());
                let place = (at / truth.ncols(), at % truth.ncols());
                Pixel { cues: std::array::from_fn(|cue| planes[cue][at]), plain_odds: reading.plain_odds[place], truth: truth[place] }
            };
            (0..(PIXELS / rehearsals.len()).min(truth.len())).map(pixel).collect::<Vec<_>>()
        });
        let network = fit_network(&pixels.collect::<Vec<_>>(), rehearsals.len(), &mut generator(seed, Stream::Network, round));
        segmenter.networks.push(network);
    }
    segmenter
}
const LEAST_REHEARSALS: usize = 3;

//! Held-out parses of the training objects, and the segmenter that is learned from them.

use aog_detect::Range;
use aog_vision::{Pyramid, Rect};
use ndarray::Array2;
use rand::RngExt;
use rayon::prelude::*;

use super::alignment::Aligned;
use super::backpropagation::{Pixel, fit_network};
use super::disguise::disguise;
use super::folds::Folds;
use super::specimen::Specimen;
use crate::Error;
use crate::detector::ObjectDetector;
use crate::learn::random::{Stream, generator};
use crate::model::{Class, Observation};
use crate::search::{ANGLE_STEP, Reading};
use crate::segment::{Canvas, Cues, ROUNDS, Segmenter, ZOOM, ensemble};

/// Sizes within this factor of the true one are searched.
const SIZE_DOUBT: f32 = 1.4;
/// Held-out parses of disguises: in all, and of one object.
const DISGUISES: usize = 130;
const MOST_DISGUISES: usize = 8;
/// Pixels that each network learns from.
const PIXELS: usize = 300_000;
/// A network learned from fewer objects does worse on new ones than the plain rule.
const LEAST_OBJECTS: usize = 10;
/// A network learned from this many objects is believed by half.
const DISTRUST: f32 = 15.0;
/// Few objects may all be plain, and the next have a white blaze. Up to this oddness, no hue is taken for a cover.
const LEAST_ODD_HUE: f32 = 3.2;
/// A parse whose box overlaps the true one less than this has found something else.
const LEAST_OVERLAP: f32 = 0.4;

/// How an object was shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Guise {
    Plain,
    Disguised,
    Covered,
}

/// What a model that has not seen an object makes of it.
pub(super) struct Rehearsal {
    /// Objects that are held out together have the same.
    pub(super) unit: usize,
    pub(super) guise: Guise,
    pub(super) observation: Observation,
    pub(super) canvas: Canvas,
    /// The true mask on the canvas.
    pub(super) truth: Array2<f32>,
}

/// Parses each object as it is, and then in disguises. Misses are left out. Without folds, the class has seen it.
pub(super) fn rehearse(
    objects: &[Aligned],
    folds: Option<&Folds>,
    class: &Class,
    seed: u64,
) -> Result<Vec<Rehearsal>, Error> {
    let count = objects.len() + DISGUISES.min(MOST_DISGUISES * objects.len());
    let models = folds.map_or_else(|| vec![class.clone()], |folds| folds.classes(class));
    let rehearse = |index: usize| {
        let specimen = &objects[index % objects.len()].specimen;
        let unit = folds.map_or(0, |it| it.units[index % objects.len()]);
        let model = &models[unit % models.len()];
        if index < objects.len() {
            return parse_held_out(specimen, specimen.pose.angle, model, unit, Guise::Plain);
        }
        let (image, mask, is_covered) = disguise(specimen, &mut generator(seed, Stream::Disguises, index));
        let guise = if is_covered { Guise::Covered } else { Guise::Disguised };
        Specimen::new(&image, specimen.photo, &mask)
            .map_or(Ok(None), |one| parse_held_out(&one, specimen.pose.angle, model, unit, guise))
    };
    (0..count).into_par_iter().map(rehearse).filter_map(Result::transpose).collect()
}

fn parse_held_out(
    specimen: &Specimen,
    angle: f32,
    class: &Class,
    unit: usize,
    guise: Guise,
) -> Result<Option<Rehearsal>, Error> {
    let pyramid = Pyramid::new(specimen.image);
    let scale = specimen.pose.scale;
    let range = Range {
        scales: (scale / SIZE_DOUBT, scale * SIZE_DOUBT),
        headings: vec![(angle / ANGLE_STEP).round() * ANGLE_STEP],
        turn: if class.sizes.turn > 0.0 { ANGLE_STEP } else { 0.0 },
        angle_step: ANGLE_STEP,
        mirror: true,
        area: Some(Rect::around([specimen.bounds().centre()]).grown(scale * class.sizes.length / 8.0)),
    };
    let detector = ObjectDetector::new(std::slice::from_ref(class), &pyramid, false);
    let searcher = detector.searcher(0);
    let found = detector.best_within(&range, 2)?;
    let is_it = |found: &Reading| found.placement.bounds.iou(&specimen.bounds()) > LEAST_OVERLAP;
    let Some(candidate) = found.into_iter().find(is_it) else { return Ok(None) };
    let canvas = Canvas::new(&searcher, &ensemble(&searcher, &candidate)?, ZOOM);
    let truth = specimen.coverage(&canvas.crop.frame(), canvas.size().1, canvas.size().0);
    Ok(candidate.region.map(|region| Rehearsal { unit, guise, observation: region.observation, canvas, truth }))
}

/// The oddest hue that the objects show themselves, but for the few pixels that a loose mask takes in.
fn oddest_hue(rehearsals: &[Rehearsal]) -> f32 {
    let oddest = |Rehearsal { canvas, truth, .. }: &Rehearsal| {
        let cues = Cues::new(canvas);
        let mut own: Vec<f32> = cues.odd_hue().iter().zip(truth).filter(|it| *it.1 > 0.9).map(|it| *it.0).collect();
        own.sort_by(|a, b| b.total_cmp(a));
        own.get(own.len() / 25).copied().unwrap_or(0.0)
    };
    rehearsals.par_iter().filter(|one| one.guise == Guise::Plain).map(oddest).reduce(|| LEAST_ODD_HUE, f32::max)
}

/// Learns a network for each round, each from the guesses that those before it make.
pub(super) fn train_segmenter(rehearsals: &[Rehearsal], seed: u64) -> Segmenter {
    let mut segmenter = Segmenter { oddest_hue: Some(oddest_hue(rehearsals)), ..Segmenter::default() };
    let objects = rehearsals.iter().filter(|rehearsal| rehearsal.guise == Guise::Plain).count();
    for round in (0..ROUNDS).filter(|_| objects >= LEAST_OBJECTS) {
        let pixels = rehearsals.par_iter().enumerate().flat_map_iter(|(index, Rehearsal { canvas, truth, .. })| {
            let cues = Cues::new(canvas);
            let reading = cues.read(&segmenter.guess(canvas, &cues, round).0);
            let planes = reading.planes();
            let mut random = generator(seed, Stream::Pixels, index * ROUNDS + round);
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

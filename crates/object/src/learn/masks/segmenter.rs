//! Trains the pixel classifiers of a class on held-out parses.

use aog_numeric::{par_map, quantile};
use rand::RngExt;

use super::held_out::{Augmentation, HeldOutParse};
use super::mlp::{Pixel, fit_network};
use crate::learn::random::{Stream, generator};
use crate::model::{ROUNDS, Segmenter};
use crate::search::Cues;

/// The oddest hue that the objects show themselves, but for the few pixels that a loose mask takes in.
fn oddest_hue(parses: &[HeldOutParse]) -> f32 {
    /// Few objects may all be plain, and the next have a white blaze. Up to this oddness, no hue is taken for a cover.
    const LEAST_ODD_HUE: f32 = 3.2;

    let oddest = |HeldOutParse { canvas, truth, .. }: &HeldOutParse| {
        let cues = Cues::new(canvas);
        let own = cues.odd_hue().iter().zip(truth).filter(|it| *it.1 > 0.9).map(|it| *it.0);
        quantile(own, 0.96)
    };
    par_map(parses.iter().filter(|one| one.augmentation == Augmentation::Plain), oddest)
        .into_iter()
        .fold(LEAST_ODD_HUE, f32::max)
}

/// Learns a network for each round, each from the guesses that those before it make.
pub(super) fn train_segmenter(parses: &[HeldOutParse], zoom: f32, seed: u64) -> Segmenter {
    /// Pixels that each network learns from.
    const PIXELS: usize = 300_000;
    /// A network learned from fewer objects does worse on new ones than the plain rule.
    const LEAST_OBJECTS: usize = 10;
    /// A network learned from this many objects is believed by half.
    const DISTRUST: f32 = 15.0;

    let mut segmenter = Segmenter { oddest_hue: Some(oddest_hue(parses)), ..Segmenter::plain(zoom) };
    let objects = parses.iter().filter(|parse| parse.augmentation == Augmentation::Plain).count();
    for round in (0..ROUNDS).filter(|_| objects >= LEAST_OBJECTS) {
        let pixels = par_map(parses.iter().enumerate(), |(index, HeldOutParse { canvas, truth, .. })| {
            let cues = Cues::new(canvas);
            let all_cues = cues.read(&segmenter.guess(canvas, &cues, round).0);
            let planes = all_cues.slices();
            let mut random = generator(seed, Stream::Pixels, index * ROUNDS + round);
            let pixel = |_| {
                let at = random.random_range(0..truth.len());
                let place = (at / truth.ncols(), at % truth.ncols());
                Pixel {
                    cues: std::array::from_fn(|cue| planes[cue][at]),
                    plain_odds: all_cues.plain_odds[place],
                    truth: truth[place],
                }
            };
            (0..(PIXELS / parses.len()).min(truth.len())).map(pixel).collect::<Vec<_>>()
        });
        let mut network = fit_network(&pixels.concat(), objects, &mut generator(seed, Stream::Network, round));
        network.layers[2] *= objects as f32 / (objects as f32 + DISTRUST);
        segmenter.networks.push(network);
    }
    segmenter
}
